"""Evaluating many hands at once."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardhall.core.jit import compiled
from cardhall.poker.scoring import card_bit, score_mask


@compiled
def _score_rows(ids: Any, scores: Any) -> None:
    for row in range(len(ids)):
        mask = 0
        for card in ids[row]:
            mask |= card_bit(card)
        scores[row] = score_mask(mask)


def evaluate_many(ids: ArrayLike) -> NDArray[np.int32]:
    """The score of each row of an (n, 5 to 7) array of card ids."""
    rows = np.ascontiguousarray(ids, np.uint8)
    scores = np.empty(len(rows), np.int32)
    _score_rows(rows, scores)
    return scores
