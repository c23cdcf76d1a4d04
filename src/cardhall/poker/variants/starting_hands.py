"""Every hand that a deck allows, and the order that `top 10%` goes by."""

import functools
import itertools
import math
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardhall.jit.bits import lowest_bit
from cardhall.jit.compiler import compiled
from cardhall.poker.evaluator.hands import CARD_BITS
from cardhall.poker.ranges.combos import FULL_DECK
from cardhall.poker.variants.rankings import Ranking

Masks: TypeAlias = NDArray[np.int64]

STRENGTHS = Path(__file__).with_name("strengths.npz")
"""Equities against three random hands, in 65,535ths, by `suit_classes` of two cards or four."""
_SAMPLED_HANDS = 200_000
_CHOOSE = np.array([[math.comb(cards, count) for cards in range(52)] for count in range(1, 5)])


def all_hands(deck: int, size: int) -> Masks:
    """In rising order."""
    bits, hands = sorted(bit for bit in CARD_BITS if bit & deck), np.zeros(1, np.int64)
    for count in range(size):
        lower, hands = hands, np.empty(math.comb(len(bits), count + 1), np.int64)
        for place, bit in enumerate(bits):
            start, length = math.comb(place, count + 1), math.comb(place, count)
            np.bitwise_or(lower[:length], bit, out=hands[start : start + length])
    return hands


@functools.cache
def suit_classes(size: int) -> tuple[Masks, NDArray[np.intp]]:
    """One of each kind of hand, whatever its suits are called, and the kind of every hand."""
    suits = all_hands(FULL_DECK, size).view(np.uint16).reshape(-1, 4)
    return np.unique(np.sort(suits).view(np.int64).ravel(), return_inverse=True)


def strengths(ranking: Ranking, hands: Masks) -> NDArray[np.int32]:
    """A hand of five or six cards counts as the sum of the four-card hands within it."""
    size = min(ranking.hole_cards, 4)
    table = _table("short" if ranking.short_deck else "hi_lo" if ranking.hi_lo else "high", size)
    parts = np.array(list(itertools.combinations(range(ranking.hole_cards), size)))
    found = np.zeros(len(hands), np.int32)
    _add_parts(hands, parts, table, found)
    return found


def least_strength(ranking: Ranking, share: float) -> float:
    """That of the worst hand in this best share of all hands."""
    ordered = _ordered(ranking)
    count = round(share * len(ordered))
    return 0 if count == len(ordered) else ordered[-count] if count else math.inf


@functools.cache
def _table(name: str, size: int) -> NDArray[np.uint16]:
    with np.load(STRENGTHS) as stored:
        table: NDArray[np.uint16] = stored[name][suit_classes(size)[1]]
    return table


@functools.cache
def _ordered(ranking: Ranking) -> NDArray[np.int32]:
    """The strengths of all hands, or of a fixed sample where there are millions."""
    deck = [CARD_BITS[card.id] for card in ranking.deck]
    if ranking.hole_cards <= 4:
        return np.sort(strengths(ranking, all_hands(sum(deck), ranking.hole_cards)))
    dealt = np.random.default_rng(0).choice(deck, (_SAMPLED_HANDS, ranking.hole_cards))
    hands = np.bitwise_or.reduce(dealt, axis=1)
    return np.sort(strengths(ranking, hands[hands == dealt.sum(axis=1)]))  # without repeats


@compiled
def _add_parts(hands: Any, parts: Any, table: Any, found: Any) -> None:
    cards = np.empty(6, np.uint64)
    for index in range(len(hands)):
        rest, count = hands[index], 0
        while rest:
            bit = lowest_bit(rest)
            cards[count], rest, count = bit - 3 * (bit >> 4), rest & rest - 1, count + 1
        for part in range(len(parts)):
            place = 0  # among `all_hands`
            for card in range(parts.shape[1]):
                place += _CHOOSE[card, cards[np.uint64(parts[part, card])]]
            found[index] += table[np.uint64(place)]
