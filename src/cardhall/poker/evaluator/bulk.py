"""Evaluating many hands at once."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardhall.core.cards import parse_cards
from cardhall.jit.compiler import compiled
from cardhall.jit.simd import Lanes, Memory, lanewise, where
from cardhall.poker.evaluator.simd_scoring import HANDS_AT_ONCE, score_lanes, split_suits
from cardhall.poker.ranges.combos import FULL_DECK
from cardhall.support.errors import CardhallError

_EACH_BYTE = 0x0101010101010101


@lanewise
def _score_step(ids: Memory, row: Lanes, size: Lanes, scores: Memory) -> Lanes:
    """Score the hands from `row` on. True if one of them is no hand."""
    words = ids.load_words(HANDS_AT_ONCE, row * size, size)
    places = (words & 3 * _EACH_BYTE) << 4 | words >> 2 & 15 * _EACH_BYTE  # as in `card_bit`
    masks = words.like(0)
    for column in range(7):
        card = words.like(1) << (places >> 8 * column & 63)
        masks |= card if column < 5 else where(size > column, card, 0)
    scores.store(score_lanes(split_suits(masks), size), row)

    own_bytes = (size.like(1) << size * 8) - 1
    above_63 = words & own_bytes & 0xC0 * _EACH_BYTE
    faulty: Lanes = (((masks & FULL_DECK).count_bits() ^ size) | above_63) != 0
    return faulty.any()


@compiled
def _score_rows(ids: Any, size: int, count: int, scores: Any) -> int:
    """Returns the first row of the first step that holds a faulty hand, or -1."""
    for row in range(0, count, HANDS_AT_ONCE):
        if _score_step(ids, row, size, scores):
            return row
    return -1


def evaluate_many(ids: ArrayLike) -> NDArray[np.int32]:
    """The score of each row of an (n, 5 to 7) array of card ids, which are rank * 4 + suit.

    >>> scores = evaluate_many([[48, 49, 0, 5, 10], [44, 45, 0, 5, 10]])  # aces, and kings
    >>> bool(scores[0] > scores[1])
    True
    """
    rows = _as_rows(ids)
    count = len(rows)
    scores = np.empty(count + HANDS_AT_ONCE, np.int32)
    if count:
        # A step reads whole words of whole vectors, so the last rows go through a padded copy.
        body = (count - 1) // HANDS_AT_ONCE * HANDS_AT_ONCE
        tail = rows.take(np.arange(body, body + HANDS_AT_ONCE + 1), axis=0, mode="clip")
        for start, part, length in ((0, rows, body), (body, tail, HANDS_AT_ONCE)):
            flat = part.reshape(-1)
            flat.flags.writeable = False  # one type of array, so one compilation
            faulty = _score_rows(flat, rows.shape[1], length, scores[start:])
            if faulty >= 0:
                _refuse_rows(rows, start + faulty)
    return scores[:count]


def _as_rows(ids: ArrayLike) -> NDArray[np.uint8]:
    try:
        rows = np.asarray(ids)
    except ValueError:
        raise CardhallError("every hand in the array must have the same number of cards") from None
    if rows.ndim != 2 or not 5 <= rows.shape[1] <= 7 or rows.dtype.kind not in "iu":
        raise CardhallError(
            "hands must be an integer array of card ids with the shape (n, 5), (n, 6) or (n, 7), "
            f"not {rows.dtype} with the shape {rows.shape}"
        )
    if rows.dtype != np.uint8 and rows.size and not 0 <= rows.min() <= rows.max() < 52:
        _refuse_rows(rows, int(((rows < 0) | (rows > 51)).any(axis=1).argmax()))
    return np.ascontiguousarray(rows, np.uint8)


def _refuse_rows(rows: NDArray[Any], start: int) -> None:
    for row in range(start, len(rows)):
        try:
            parse_cards(rows[row].tolist())
        except CardhallError as error:
            raise CardhallError(f"row {row}: {error}") from None
