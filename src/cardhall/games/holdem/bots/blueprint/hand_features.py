"""How strong each of the 1,326 two-card hands is on a board, and how strong it may become."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.jit.bits import count_bits
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.poker.evaluator.hands import CARD_BITS, mask_of
from cardhall.poker.evaluator.scoring import ALL_RANKS, card_bit, score_mask
from cardhall.poker.ranges.combos import COMBO_CARDS, COMBOS

GRADES = 32
"""On the river a hand has a grade: 0 if no hand beats it, then finest among the strong hands."""
BLOCKED = 255
"""Stands for the grade or bucket of a hand that shares a card with the board."""
CERTAIN = 255

_RIVALS = 1081
_ON_BOARD = 26  # cards of other kinds are alike if they share a rank, and the flush suit or not
_KINDS = _ON_BOARD + 1
_PAIRS = _KINDS**2
# Arrays that are made in compiled code take longer to compile than all the rest of this file.
_SCRATCH = np.dtype(
    [
        ("kinds", np.uint8, (52,)),
        ("counts", np.int32, (_KINDS,)),
        ("members", np.int64, (_KINDS, 5)),
        ("scores", np.int32, (_PAIRS,)),  # this and the next two are by pair of kinds in use
        ("weights", np.int32, (_PAIRS,)),
        ("pairs", np.uint8, (_PAIRS, 2)),
        ("by_kinds", np.uint8, (_KINDS, _KINDS)),
        ("grades", np.uint8, (COMBOS,)),
    ],
    align=True,
)


@compiled
def _grade(pair: int, used: int, scratch: Record) -> int:
    scores, weights = scratch.scores, scratch.weights
    score, better, tied = scores[pair], np.int32(0), np.int32(0)
    for rival in range(used):
        weight = weights[rival]
        better = np.int32(better + (weight if scores[rival] > score else np.int32(0)))
        tied = np.int32(tied + (weight if scores[rival] == score else np.int32(0)))
    return 1 + widen((GRADES - 1) * math.sqrt((better + tied / 2) / _RIVALS)) if better else 0


@compiled
def _grade_hands(board: int, scratch: Record) -> None:
    """Only one hand is scored for each pair of kinds, which is 91 on most boards."""
    kinds, counts, members = scratch.kinds, scratch.counts, scratch.members
    by_kinds, used = scratch.by_kinds, 0
    for kind in range(_KINDS):
        counts[kind] = 0
        by_kinds[kind, _ON_BOARD] = by_kinds[_ON_BOARD, kind] = BLOCKED
    for card in range(52):
        flushing = count_bits(board >> 16 * (card & 3) & ALL_RANKS) >= 3
        kind = kinds[card] = _ON_BOARD if board & card_bit(card) else (card >> 2) + 13 * flushing
        members[kind, counts[kind]] = card_bit(card)
        counts[kind] += 1
    for high in range(_ON_BOARD):
        for low in range(high + 1):
            same = widen(low == high)
            weight = scratch.weights[used] = counts[high] * (counts[low] - same) >> same
            if weight:
                scratch.scores[used] = score_mask(board | members[high, 0] | members[low, same])
                scratch.pairs[used, 0], scratch.pairs[used, 1] = high, low
                used += 1
    for pair in range(used):
        first, second = scratch.pairs[pair, 0], scratch.pairs[pair, 1]
        by_kinds[first, second] = by_kinds[second, first] = _grade(pair, used, scratch)
    for hand in range(COMBOS):
        scratch.grades[hand] = by_kinds[kinds[COMBO_CARDS[hand, 0]], kinds[COMBO_CARDS[hand, 1]]]


@compiled
def _count_grades(rivers: Any, scratch: Record, counts: Any) -> None:
    """By hand, on how many of the boards it has each grade."""
    for river in range(len(rivers)):
        _grade_hands(rivers[river], scratch)
        for hand in range(COMBOS):
            if scratch.grades[hand] != BLOCKED:
                counts[hand, scratch.grades[hand]] += 1


def river_grades(board: Sequence[int]) -> NDArray[np.uint8]:
    scratch = np.empty(1, _SCRATCH)[0]
    _grade_hands(mask_of(board), scratch)
    grades: NDArray[np.uint8] = scratch["grades"].copy()
    return grades


def prospects(board: Sequence[int]) -> NDArray[np.uint8]:
    """For each hand and grade, the chance out of CERTAIN of that grade or better by the river.

    The row of a hand that the board blocks is all zeros.
    """
    mask = mask_of(board)
    rest = [bit for bit in CARD_BITS if not bit & mask]
    rivers = [mask + sum(more) for more in itertools.combinations(rest, 5 - len(board))]
    counts = np.zeros((COMBOS, GRADES), np.int32)
    _count_grades(np.array(rivers, np.int64), np.empty(1, _SCRATCH)[0], counts)
    so_far = counts.cumsum(axis=1)
    scale = CERTAIN / np.maximum(so_far[:, -1:], 1)
    return np.asarray(so_far * scale + 0.5, np.uint8)
