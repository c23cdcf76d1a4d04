"""Equity by sampling: dealing what is unknown, and showing down, 64 trials at a time."""

from typing import Any

import numpy as np

from cardhall.jit.bits import count_bits
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.simd import scratch
from cardhall.poker.equities.dealing import DEALER, deal, give_card, seed_dealer
from cardhall.poker.equities.range_draws import draw_freely, draw_in_turn
from cardhall.poker.equities.showdown import (
    BOARD,
    COLUMNS,
    LANES,
    SHOWDOWNS,
    SQUARES,
    add_outcomes,
    clear_sums,
    collect,
    set_cards,
    show_down,
)
from cardhall.poker.equities.spots import FROM_RANGE
from cardhall.poker.evaluator.scoring import card_bit
from cardhall.poker.ranges.combos import HIGH_CARDS, LOW_CARDS


@compiled
def set_aside(dealer: Record, gone: int) -> int:
    """Put these cards in the dealer's first rows, and count them."""
    rows = 0
    for card in range(51, -1, -1):
        if gone & card_bit(card):
            for lane in range(LANES):
                dealer.cards[rows, lane] = card
            rows += 1
    return rows


@compiled
def draw_hands(
    dealer: Record, row: int, table: Record, ranges: Any, rarity: float, rng: Record, drawn: Any
) -> None:
    """Fill two rows from each range. With a `rarity`, the deals are weighted."""
    lane = 0
    while lane < LANES:
        if rarity:
            table.weights[lane] = draw_in_turn(ranges, rng, drawn) * rarity
            usable = table.weights[lane] > 0
        else:
            usable = draw_freely(ranges, rng, drawn)
        for player in range(len(ranges)):
            dealer.cards[row + 2 * player, lane] = HIGH_CARDS[np.uint64(drawn[player])]
            dealer.cards[row + 2 * player + 1, lane] = LOW_CARDS[np.uint64(drawn[player])]
        lane += usable


@compiled
def fill_cards(dealer: Record, row: int, table: Record, holder: int, known: int, size: int) -> int:
    """Complete a hand or the board from the dealer's rows. Returns the next unused row."""
    set_cards(table, holder, known)
    end: int = row + size - count_bits(known)
    for card in range(row, end):
        give_card(dealer, card, table, holder)
    return end


@compiled
def sample(
    hands: Any,
    board: int,
    dead: int,
    ranges: Any,
    rarity: float,
    trials: int,
    rng: Record,
    totals: Any,
) -> None:
    """Add up to a few million trials to the totals.

    `hands` holds each player's known cards, or `FROM_RANGE`. `ranges` are `DRAWS` records without
    the known cards. `rarity` is 0, or, for ranges that seldom fit together, one over that chance.
    """
    table, dealer, drawn = scratch(SHOWDOWNS), scratch(DEALER), np.empty(len(ranges), np.int64)
    players, gone = len(hands), board | dead
    for player in range(players):
        gone |= max(hands[player], 0)
    fixed = set_aside(dealer, gone)
    chosen, count = fixed + 2 * len(ranges), count_bits(dead) + 2 * players + 5
    seed_dealer(dealer, rng)
    clear_sums(table, players)
    for lane in range(LANES):
        table.weights[lane] = 1

    for done in range(0, trials, LANES):
        if len(ranges):
            draw_hands(dealer, fixed, table, ranges, rarity, rng, drawn)
        for lane in range(trials - done, LANES):
            table.weights[lane] = 0
        deal(dealer, fixed, chosen, count)
        range_row, row = fixed, fill_cards(dealer, chosen, table, BOARD, board, 5)
        for player in range(players):
            if hands[player] == FROM_RANGE:
                range_row = fill_cards(dealer, range_row, table, player, 0, 2)
            else:
                row = fill_cards(dealer, row, table, player, hands[player], 2)
        show_down(table, players, 5)
        if rarity:
            for lane in range(LANES):
                table.weights[lane] *= table.weights[lane]
            add_outcomes(table, players, SQUARES)
    collect(table, COLUMNS, 1.0, totals)
