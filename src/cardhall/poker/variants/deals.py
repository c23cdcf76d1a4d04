"""The deals of an Omaha or short-deck spot: every one, or a sample.

Boards are listed and dealt as hold'em's are. Omaha's ranges are lists of hands, laid end to end in
`masks`, and `spans` give the start and the end of each.
"""

from typing import Any

import numpy as np

from cardhall.jit.bits import count_bits, lowest_bit
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.intrinsics import blank_like
from cardhall.jit.simd import scratch
from cardhall.jit.streams import below
from cardhall.poker.equities import runouts
from cardhall.poker.equities.dealing import DEALER, deal, seed_dealer
from cardhall.poker.equities.sampling import draw_hands, fill_cards, set_aside
from cardhall.poker.equities.showdown import BOARD, LANES, set_cards
from cardhall.poker.equities.spots import FROM_RANGE
from cardhall.poker.evaluator.scoring import ALL_RANKS
from cardhall.poker.ranges.combos import FULL_DECK
from cardhall.poker.variants.scoring import HOLE_CARDS, SHORT_DECK
from cardhall.poker.variants.showdown import BLANK, collect_all, show_down

_FITS, _MOST_DRAWS = 4, 2048
_SURVEYED_DEALS, _SURVEYED_DRAWS = 64, 4_000_000


@compiled
def _play(table: Record, ranking: int, players: int, lists: Record, which: int, board: int) -> None:
    runouts.pad(lists, lists.ends[which])
    for at in range(runouts.STARTS[which], lists.ends[which], LANES):
        runouts.deal_listed(table, lists, at, board)
        if which == runouts.FLUSHES:
            show_down(table, ranking, players, True)
            runouts.negate(table)
        show_down(table, ranking, players, False)


@compiled
def play_matchups(
    ranking: int, hands: Any, weights: Any, board: int, dead: int, totals: Any
) -> None:
    """Add every runout of each row of hands to the totals, by the row's weight."""
    table, lists = blank_like(BLANK[0]), np.empty(1, runouts.LISTS)
    players, to_come = len(totals), 5 - count_bits(board)
    for row in range(len(hands)):
        deck = FULL_DECK & ~(board | dead)
        for player in range(players):
            set_cards(table, player, hands[row, player])
            deck &= ~hands[row, player]
        runouts.list_by_rank(lists[0], 0, deck, to_come)
        _play(table, ranking, players, lists[0], to_come, board)
        for shift in range(0, 64, 16):
            suit, held = ALL_RANKS << shift, 0
            for player in range(players):
                held = max(held, min(count_bits(hands[row, player] & suit), 2))
            lacking = 5 - held - count_bits(board & suit)
            if lacking <= to_come and (held == 2 or ranking & SHORT_DECK):
                runouts.list_flushes(lists[0], deck, suit, max(lacking, 0), to_come)
                _play(table, ranking, players, lists[0], runouts.FLUSHES, board)
        collect_all(table, weights[row], totals)


@compiled(forceinline=True)
def _draw(masks: Any, spans: Any, player: int, rng: Record) -> int:
    hand: int = masks[spans[player, 0] + below(rng, spans[player, 1] - spans[player, 0])]
    return hand


@compiled
def _draw_freely(masks: Any, spans: Any, rng: Record, drawn: Any) -> None:
    """Start again after each clash."""
    player = used = 0
    while player < len(spans):
        drawn[player] = hand = _draw(masks, spans, player, rng)
        player, used = (0, 0) if hand & used else (player + 1, used | hand)


@compiled
def _draw_in_turn(masks: Any, spans: Any, rng: Record, drawn: Any) -> Any:
    """Draw from what is left of each range. Returns the deal's weight, and the draws that it took.

    The weight is how much was left. That is estimated without bias, by drawing on until a few fit.
    """
    used, weight, total = 0, 1.0, 0
    for player in range(len(spans)):
        fits = draws = 0
        while fits < _FITS and draws < _MOST_DRAWS:
            hand = _draw(masks, spans, player, rng)
            draws += 1
            if not hand & used:
                drawn[player], fits = hand, fits + 1
        total += draws
        if not fits:
            return 0.0, total
        weight *= (fits - 1) / (draws - 1) if fits == _FITS else fits / draws
        used |= drawn[player]
    return weight, total


@compiled
def survey(masks: Any, spans: Any, rng: Record) -> tuple[float, float]:
    """Roughly: the chance that free draws do not clash, and the draws that a deal in turn takes."""
    drawn, chance, attempts, deals, draws = np.empty(len(spans), np.int64), 0.0, 0, 0, 0
    while deals < _SURVEYED_DEALS and draws < _SURVEYED_DRAWS:
        weight, more = _draw_in_turn(masks, spans, rng, drawn)
        chance, attempts = chance + weight, attempts + 1
        deals, draws = deals + (weight > 0), draws + more
    return chance / attempts, draws / max(deals, 1)


@compiled
def _draw_listed(
    dealer: Record, first: int, table: Record, lists: Any, rarity: float, rng: Record, drawn: Any
) -> None:
    """As `draw_hands`, from Omaha's lists."""
    masks, spans = lists
    for lane in range(LANES):
        weight, row = 0.0, first
        while rarity and not weight:
            weight = table.weights[lane] = rarity * _draw_in_turn(masks, spans, rng, drawn)[0]
        if not rarity:
            _draw_freely(masks, spans, rng, drawn)
        for player in range(len(drawn)):
            rest = drawn[player]
            while rest:
                bit = lowest_bit(rest)
                dealer.cards[row, lane] = (bit & 15) << 2 | bit >> 4
                row, rest = row + 1, rest & rest - 1


@compiled
def sample(
    ranking: int,
    hands: Any,
    board: int,
    dead: int,
    ranges: Any,
    lists: Any,
    rarity: float,
    trials: int,
    rng: Record,
    totals: Any,
) -> None:
    """As hold'em's `sample`. Short deck has `ranges`, and Omaha `lists`: its masks and spans."""
    table, dealer = blank_like(BLANK[0]), scratch(DEALER)
    drawn = np.empty(max(len(ranges), len(lists[1])), np.int64)
    players, size, gone = len(hands), ranking & HOLE_CARDS, board | dead
    for player in range(players):
        gone |= max(hands[player], 0)
    fixed = set_aside(dealer, gone)
    chosen, count = fixed + size * len(drawn), count_bits(dead) + size * players + 5
    seed_dealer(dealer, rng)
    for lane in range(LANES):
        table.weights[lane] = 1

    for done in range(0, trials, LANES):
        if len(ranges):
            draw_hands(dealer, fixed, table, ranges, rarity, rng, drawn)
        elif len(drawn):
            _draw_listed(dealer, fixed, table, lists, rarity, rng, drawn)
        for lane in range(trials - done, LANES):
            table.weights[lane] = 0
        deal(dealer, fixed, chosen, count)
        range_row, row = fixed, fill_cards(dealer, chosen, table, BOARD, board, 5)
        for player in range(players):
            if hands[player] == FROM_RANGE:
                range_row = fill_cards(dealer, range_row, table, player, 0, size)
            else:
                row = fill_cards(dealer, row, table, player, hands[player], size)
        show_down(table, ranking, players, True)
    collect_all(table, 1.0, totals)
