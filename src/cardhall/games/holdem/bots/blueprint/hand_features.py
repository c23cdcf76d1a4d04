"""How strong each of the 1,326 two-card hands is on a board, and how strong it may become."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.jit.bits import count_bits
from cardhall.jit.compiler import compiled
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


@compiled
def _sort_cards(board: int, kinds: Any, members: Any, counts: Any) -> None:
    counts[:] = 0
    for card in range(52):
        flushing = count_bits(board >> 16 * (card & 3) & ALL_RANKS) >= 3
        kind = kinds[card] = _ON_BOARD if board & card_bit(card) else (card >> 2) + 13 * flushing
        members[kind, counts[kind]] = card_bit(card)
        counts[kind] += 1


@compiled
def _grade(score: Any, scores: Any, weights: Any) -> int:
    better = tied = np.int32(0)
    for rival in range(len(scores)):
        weight = weights[rival]
        better = np.int32(better + (weight if scores[rival] > score else np.int32(0)))
        tied = np.int32(tied + (weight if scores[rival] == score else np.int32(0)))
    return 1 + int((GRADES - 1) * np.sqrt((better + tied / 2) / _RIVALS)) if better else 0


@compiled
def _grade_hands(board: int, grades: Any) -> None:
    """Only one hand is scored for each pair of kinds, which is 91 on most boards."""
    kinds, counts = np.empty(52, np.uint8), np.empty(_KINDS, np.int32)
    members = np.empty((_KINDS, 5), np.int64)
    _sort_cards(board, kinds, members, counts)
    scores, weights = np.empty(_KINDS**2, np.int32), np.empty(_KINDS**2, np.int32)
    pairs, used = np.empty((_KINDS**2, 2), np.uint8), 0
    for high in range(_ON_BOARD):
        for low in range(high + 1):
            same = int(low == high)
            weights[used] = counts[high] * (counts[low] - same) >> same
            if weights[used]:
                scores[used] = score_mask(board | members[high, 0] | members[low, same])
                pairs[used, 0], pairs[used, 1] = high, low
                used += 1
    by_kinds = np.full((_KINDS, _KINDS), BLOCKED, np.uint8)
    scores, weights = scores[:used], weights[:used]
    for pair in range(used):
        grade = _grade(scores[pair], scores, weights)
        by_kinds[pairs[pair, 0], pairs[pair, 1]] = by_kinds[pairs[pair, 1], pairs[pair, 0]] = grade
    for hand in range(COMBOS):
        grades[hand] = by_kinds[kinds[COMBO_CARDS[hand, 0]], kinds[COMBO_CARDS[hand, 1]]]


@compiled
def _fill_prospects(rivers: Any, prospects: Any) -> None:
    grades = np.empty(COMBOS, np.uint8)
    counts = np.zeros((COMBOS, GRADES + 1), np.int32)
    for board in rivers:
        _grade_hands(board, grades)
        for hand in range(COMBOS):
            counts[hand, min(grades[hand], GRADES)] += 1
    for hand in range(COMBOS):
        scale, so_far = CERTAIN / max(1, len(rivers) - counts[hand, GRADES]), 0
        for grade in range(GRADES):
            so_far += counts[hand, grade]
            prospects[hand, grade] = int(so_far * scale + 0.5)


_BITS = [int(card_bit.py_func(card)) for card in range(52)]  # type: ignore[attr-defined]


def river_grades(board: Sequence[int]) -> NDArray[np.uint8]:
    grades = np.empty(COMBOS, np.uint8)
    _grade_hands(sum(_BITS[card] for card in board), grades)
    return grades


def prospects(board: Sequence[int]) -> NDArray[np.uint8]:
    """For each hand and grade, the chance out of CERTAIN of that grade or better by the river.

    The row of a hand that the board blocks is all zeros.
    """
    mask = sum(_BITS[card] for card in board)
    rest = [bit for bit in _BITS if not bit & mask]
    rivers = [mask + sum(more) for more in itertools.combinations(rest, 5 - len(board))]
    result = np.empty((COMBOS, GRADES), np.uint8)
    _fill_prospects(np.array(rivers, np.int64), result)
    return result
