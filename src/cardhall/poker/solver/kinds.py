"""What players call a hand on a board: a set, top pair, a flush draw, air."""

import functools
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from cardhall.poker.evaluator import scoring
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.combos import COMBO_MASKS, COMBOS, HIGH_CARDS, LOW_CARDS

_MADE = {
    scoring.STRAIGHT_FLUSH: "straight flush",
    scoring.QUADS: "quads",
    scoring.FULL_HOUSE: "full house",
    scoring.FLUSH: "flush",
    scoring.STRAIGHT: "straight",
}
KINDS = (
    *_MADE.values(),
    *("set", "trips", "two pair", "overpair", "top pair", "middle pair", "low pair"),
    *("combo draw", "flush draw", "straight draw", "gutshot", "ace high", "air", "the board"),
)
"""A hand is the first of these that fits, so a pair with a draw counts as a pair."""

_ACE = 12
_STRAIGHTS = [{rank % 13 for rank in range(top - 4, top + 1)} for top in range(3, 13)]


@functools.lru_cache(64)
def hand_kinds(board: tuple[int, ...]) -> NDArray[np.int8]:
    """By combination, its place in `KINDS`, or -1 if the board blocks it."""
    kinds, mask = np.full(COMBOS, -1, np.int8), mask_of(board)
    shared = scoring.score_mask(mask) if len(board) == 5 else 0
    ranks = Counter(card // 4 for card in board)
    suits = Counter(card % 4 for card in board)
    for combo in np.flatnonzero(COMBO_MASKS & mask == 0).tolist():
        cards = int(HIGH_CARDS[combo]), int(LOW_CARDS[combo])
        score = scoring.score_mask(mask | int(COMBO_MASKS[combo]))
        category = score >> scoring.CATEGORY_SHIFT
        if category in _MADE:
            on_the_board = score == shared or max(ranks.values()) == 4
            kind = "the board" if on_the_board else _MADE[category]
        else:
            kind = _pair(cards, ranks) or (_draw(cards, ranks, suits) if len(board) < 5 else "")
        kinds[combo] = KINDS.index(kind or ("ace high" if cards[0] // 4 == _ACE else "air"))
    return kinds


def _pair(cards: tuple[int, int], ranks: Counter[int]) -> str:
    """What the hand's own cards make: a pair on the board is everyone's."""
    high, low = cards[0] // 4, cards[1] // 4
    matched = [rank for rank in (high, low) if rank in ranks]
    if high == low and matched:
        return "set"
    if any(ranks[rank] > 1 for rank in matched):
        return "trips"
    if len(matched) == 2:
        return "two pair"
    if high != low and not matched:
        return ""
    above = sum(rank > (matched or [high])[0] for rank in ranks)
    if not above:
        return "top pair" if matched else "overpair"
    return "middle pair" if above == 1 else "low pair"


def _draw(cards: tuple[int, int], ranks: Counter[int], suits: Counter[int]) -> str:
    own = [card % 4 for card in cards]
    flush = any(suits[suit] + own.count(suit) == 4 for suit in own)
    held = {*ranks, *(card // 4 for card in cards)}
    outs = _completing(held) - _completing(set(ranks))
    if flush:
        return "combo draw" if outs else "flush draw"
    return ("", "gutshot", "straight draw")[min(len(outs), 2)]


def _completing(ranks: set[int]) -> set[int]:
    return {rank for run in _STRAIGHTS if len(run - ranks) == 1 for rank in run - ranks}
