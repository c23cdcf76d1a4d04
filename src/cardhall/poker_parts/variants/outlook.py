"""How good an Omaha or short-deck hand is, quickly enough to ask at every decision."""

from typing import Any

import numpy as np

from cardhall.jit.bits import count_bits, lowest_bit
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.intrinsics import blank_like
from cardhall.jit.simd import Lanes, lanewise, scratch, where
from cardhall.jit.streams import STREAM, mix
from cardhall.poker.equities.dealing import DEALER, deal, seed_dealer
from cardhall.poker.equities.sampling import fill_cards, set_aside
from cardhall.poker.equities.showdown import BOARD, LANES, SUM_LANES, add_weights, set_cards
from cardhall.poker.evaluator.scoring import ALL_RANKS, CATEGORY_SHIFT
from cardhall.poker.variants import showdown
from cardhall.poker.variants.scoring import HI_LO, HOLE_CARDS, SHORT_DECK, SIX, score
from cardhall.poker.variants.starting_hands import STRENGTHS, suit_classes

RIVALS = 3
_AHEAD, _HIGH, _SHARE, _LOW = range(4)
_BELOW_SIX = 0x0001_0001_0001_0001 * ((1 << SIX) - 1)
_STREAM = np.zeros(1, STREAM)
_LOW_WORTH = 2 << CATEGORY_SHIFT  # so a pair with a low looks as good as three of a kind

with np.load(STRENGTHS) as _stored:
    _STRENGTHS = np.concatenate([_stored[name] for name in ("high", "hi_lo", "short")])
    _PERCENTILES = _stored["percentiles"]
_FOURS, _TWOS = suit_classes(4)[0], suit_classes(2)[0]


@compiled(forceinline=True)
def seed_from(rng: Record, hole: int, board: int, more: int) -> None:
    for word in range(4):
        rng.words[word] = mix(mix(mix(hole + word) + np.uint64(board)) + np.uint64(more))


@compiled
def _class_of(cards: int, classes: Any) -> int:
    a, b, c, d = cards & ALL_RANKS, cards >> 16 & ALL_RANKS, cards >> 32 & ALL_RANKS, cards >> 48
    a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    a, c, b, d = min(a, c), max(a, c), min(b, d), max(b, d)
    key, place, width = a | min(b, c) << 16 | max(b, c) << 32 | d << 48, 0, len(classes)
    while width > 1:
        place += (width >> 1) * (classes[place + (width >> 1)] <= key)
        width -= width >> 1
    return place


@compiled
def _starting_strength(ranking: int, hole: int) -> int:
    """As `starting_hands.strengths` gives it."""
    if ranking & SHORT_DECK:
        return int(_STRENGTHS[2 * len(_FOURS) + _class_of(hole, _TWOS)])
    table, spare, total = len(_FOURS) * (ranking & HI_LO > 0), count_bits(hole) - 4, 0
    if not spare:
        return int(_STRENGTHS[table + _class_of(hole, _FOURS)])
    first = hole
    while first:  # leave out each card, or each two
        one, second = 1 << lowest_bit(first), first & first - 1
        first = second
        if spare == 1:
            total += _STRENGTHS[table + _class_of(hole ^ one, _FOURS)]
        while spare == 2 and second:
            total += _STRENGTHS[table + _class_of(hole ^ one ^ second & -second, _FOURS)]
            second &= second - 1
    return total


@compiled
def starting_place(ranking: int, hole: int) -> int:
    """The percentage of all hands that are better before the flop, from 0 to 99."""
    strength, better = _starting_strength(ranking, hole), 0
    for place in range(_PERCENTILES.shape[1]):
        better += _PERCENTILES[ranking, place] > strength
    return better


@compiled
def present_strength(ranking: int, hole: int, board: int) -> int:
    """Orders hands as they stand, without their draws."""
    if not board:
        return _starting_strength(ranking, hole)
    has_low = ranking & HI_LO > 0 and score(ranking, hole, board, True) > 0
    return score(ranking, hole, board, False) + _LOW_WORTH * has_low


@lanewise
def _add_lead(table: Any, column: Lanes) -> None:
    ours = table.scores.load(LANES, 0)
    for rival in range(1, RIVALS + 1):
        theirs = table.scores.load(LANES, rival)
        points = where(ours > theirs, 2, ours.like(1)).floats()
        add_weights(table, column.like(0), column, ours >= theirs, points)


@lanewise
def _add_prizes(table: Any, player: Lanes) -> None:
    high, low = (showdown.prize_of(table, half, player) for half in (showdown.HIGH, showdown.LOW))
    showdown.add_lanes(table.sums, high + low, 0, _SHARE)
    showdown.add_lanes(table.sums, low, 0, _LOW)


@compiled
def _mean(table: Record, column: int, whole: int) -> float:
    total = 0.0
    for lane in range(SUM_LANES):
        total += table.sums[0, column, lane]
    return total / whole


@compiled
def outlook(ranking: int, hole: int, board: int, rounds: int) -> tuple[float, float, float, float]:
    """From the flop on, over `rounds` of 64 deals that depend on these cards alone.

    How often the high beats a random hand now, and at a showdown; the share of the pot against
    three such hands; and the part of that which a low brings.
    """
    table, dealer, rng = blank_like(showdown.BLANK[0]), scratch(DEALER), blank_like(_STREAM[0])
    size, shown = ranking & HOLE_CARDS, count_bits(board)
    fixed = set_aside(dealer, hole | board | (_BELOW_SIX if ranking & SHORT_DECK else 0))
    seed_from(rng, hole, board, 0)
    seed_dealer(dealer, rng)
    set_cards(table, 0, hole)
    for _ in range(rounds):
        deal(dealer, fixed, fixed, fixed + RIVALS * size + 5 - shown)
        row = fixed
        for rival in range(1, RIVALS + 1):
            row = fill_cards(dealer, row, table, rival, 0, size)
        for cards in range(shown, 6, max(5 - shown, 1)):  # as the board stands, and then complete
            fill_cards(dealer, row, table, BOARD, board, cards)
            showdown.score_hands(table, ranking, RIVALS + 1, cards, True)
            _add_lead(table, _HIGH if cards == 5 else _AHEAD)
        showdown.find_winners(table, ranking, RIVALS + 1)
        _add_prizes(table, 0)
    leads, pots = 2 * RIVALS * LANES * rounds, showdown.POT * LANES * rounds
    ahead, high = _mean(table, _HIGH if shown == 5 else _AHEAD, leads), _mean(table, _HIGH, leads)
    return ahead, high, _mean(table, _SHARE, pots), _mean(table, _LOW, pots)
