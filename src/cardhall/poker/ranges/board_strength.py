"""How strong each of the 1,326 combinations looks on a board, as a player would judge it."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.jit.bits import count_bits
from cardhall.jit.compiler import compiled
from cardhall.poker.evaluator.scoring import ALL_RANKS, score_mask, straight_tops
from cardhall.poker.ranges.combos import CELLS, COMBO_CELLS, COMBO_MASKS, COMBOS
from cardhall.poker.ranges.starting_hands import STARTING_HANDS

LEVELS = 256
# By the cards on the board: the share of made hands that a draw passes for, and more for each out.
_DRAW_WORTH = {3: (0.3, 0.045), 4: (0.25, 0.035)}


@compiled
def draw_outs(hole: int, board: int) -> int:
    """Roughly how many cards would give the hole cards a flush or a straight."""
    outs = ranks = board_ranks = 0
    for shift in range(0, 64, 16):
        suited, shared = (hole | board) >> shift & ALL_RANKS, board >> shift & ALL_RANKS
        outs += 9 * (count_bits(suited) == 4 and suited != shared)
        ranks, board_ranks = ranks | suited, board_ranks | shared
    for rank in range(13):
        outs += 4 * (straight_tops(ranks | 1 << rank) > straight_tops(board_ranks | 1 << rank))
    return min(outs, 13)


@compiled
def share_beaten(hole: int, board: int) -> float:
    """One hand's place on the scale of `strength_levels`, from 0 to 1, leaving its draws aside."""
    own, beaten, possible = score_mask(hole | board), 0, 0
    for combo in range(COMBOS):
        if COMBO_MASKS[combo] & board == 0:
            possible += 1
            beaten += score_mask(COMBO_MASKS[combo] | board) < own
    return beaten / possible


@compiled
def _assess(board: int, scores: Any, outs: Any) -> None:
    for combo in range(COMBOS):
        if COMBO_MASKS[combo] & board == 0:
            scores[combo] = score_mask(COMBO_MASKS[combo] | board)
            outs[combo] = draw_outs(COMBO_MASKS[combo], board)


@functools.lru_cache(maxsize=16)
def scores_and_outs(board: int) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """By combination. A higher score is a better hand, and 0 one that the board blocks."""
    scores, outs = np.zeros(COMBOS, np.int32), np.zeros(COMBOS)
    if board:
        _assess(board, scores, outs)
    else:
        places = np.argsort([CELLS[name] for name in reversed(STARTING_HANDS)])
        scores[:] = places[COMBO_CELLS] + 1
    return scores, outs


@functools.lru_cache(maxsize=128)
def strength_levels(board: int) -> NDArray[np.intp]:
    """From 0 up to `LEVELS`, for a mask of 0, 3, 4 or 5 cards. The caller must not change it."""
    scores, outs = scores_and_outs(board)
    blocked = COMBOS - np.count_nonzero(scores)
    beaten = (np.sort(scores).searchsorted(scores) - blocked) / (COMBOS - blocked)
    least, each = _DRAW_WORTH.get(board.bit_count(), (0, 0))
    return (np.maximum(beaten, (outs > 0) * (least + each * outs)) * LEVELS).astype(np.intp)


def beaten_by(board: int) -> NDArray[np.float64]:
    """The share of all hands that look stronger than each combination."""
    return 1 - (strength_levels(board) + 0.5) / LEVELS


def places_in_range(weights: NDArray[Any], board: int) -> NDArray[np.float64]:
    """The share of a range that looks weaker than each combination. Equals count half.

    >>> places = places_in_range(np.full(COMBOS, 1 / COMBOS), 0)
    >>> round(float(places[COMBO_CELLS == CELLS["AA"]].mean()), 3)
    0.998
    """
    levels = strength_levels(board)
    return places_of_levels(weights, levels)[levels]


def places_of_levels(weights: NDArray[Any], levels: NDArray[np.intp]) -> NDArray[np.float64]:
    """The same for each level."""
    at_level = np.bincount(levels, weights, LEVELS)
    places: NDArray[np.float64] = at_level.cumsum() - at_level / 2
    return places
