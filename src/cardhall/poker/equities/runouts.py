"""Every way to finish the board for known hands, without visiting each one.

Suits matter only where somebody makes a flush. So all runouts are first counted by their ranks
alone: 6,175 sets before the flop, in place of 1.7 million boards. Those with a flush are then
taken out again and counted properly, and there too only the cards of that suit need a suit.
"""

from typing import Any

import numpy as np

from cardhall.jit.bits import count_bits
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.simd import Lanes, lanewise, scratch
from cardhall.poker.equities.showdown import (
    BOARD,
    LANES,
    OUTCOMES,
    SHOWDOWNS,
    clear_sums,
    collect,
    set_cards,
    show_down,
)
from cardhall.poker.evaluator.scoring import ALL_RANKS
from cardhall.poker.evaluator.simd_scoring import split_suits
from cardhall.poker.ranges.combos import FULL_DECK

BY_RANK, ALL_PIECES = 0b10000, 0b11111
"""Sets of the pieces of a count. Each of the four lower bits is the flushes of one suit."""

_DEUCES = 0x0001_0001_0001_0001
_FLUSH, _NO_FLUSHES = 5, 8  # the cards that a flush takes
_STEP = 16

# Lists of runouts share one record. An entry is a mask, and how many runouts play as it does.
# Lists 0 to 5 hold runouts of that many cards, then come those of 0 to 2 cards outside a suit.
_OFF_SUIT, FLUSHES = 6, 9
_LONGEST = np.array([0, 1, 13, 91, 455, 1820, 6175, 1, 13, 91, 286 * 91 + 715 * 13 + 1287])
STARTS = np.cumsum((_LONGEST // LANES + 2) * LANES)
LISTS = np.dtype(
    [
        ("masks", np.int64, (STARTS[-1],)),
        ("ways", np.float32, (STARTS[-1],)),
        ("ends", np.int64, (FLUSHES + 1,)),
    ]
)


@lanewise
def _copy(lists: Any, source: Lanes, target: Lanes, cards: Lanes, ways: Lanes) -> None:
    lists.masks.store(lists.masks.load(_STEP, source) | cards, target)
    lists.ways.store(lists.ways.load(_STEP, source) * ways, target)


@compiled
def _extend(lists: Record, target: int, source: int, cards: int, ways: float) -> None:
    """Add to one list the runouts of another, each with some more cards."""
    start, end = STARTS[source], lists.ends[target]
    length = lists.ends[source] - start
    for offset in range(0, length, _STEP):
        _copy(lists, start + offset, end + offset, cards, np.float32(ways))
    lists.ends[target] = end + length


@compiled
def list_by_rank(lists: Record, first: int, deck: int, longest: int) -> None:
    """From list `first` on, the draws of 0 to `longest` cards that differ in their ranks."""
    for size in range(longest + 1):
        lists.ends[first + size] = STARTS[first + size]
    lists.masks[STARTS[first]], lists.ways[STARTS[first]] = 0, 1
    lists.ends[first] += 1
    for rank in range(13):
        for size in range(longest, 0, -1):
            left = available = deck & _DEUCES << rank
            ways = 1
            for copies in range(1, min(count_bits(available), size) + 1):
                ways = ways * count_bits(left) // copies
                left &= left - 1
                _extend(lists, first + size, first + size - copies, available ^ left, ways)


@compiled
def list_flushes(lists: Record, deck: int, suit: int, fewest: int, to_come: int) -> None:
    """The runouts with at least `fewest` cards of the suit."""
    list_by_rank(lists, 0, deck & suit, to_come)
    list_by_rank(lists, _OFF_SUIT, deck & ~suit, to_come - fewest)
    lists.ends[FLUSHES] = STARTS[FLUSHES]
    for others in range(to_come - fewest + 1):
        for at in range(STARTS[_OFF_SUIT + others], lists.ends[_OFF_SUIT + others]):
            _extend(lists, FLUSHES, to_come - others, lists.masks[at], float(lists.ways[at]))


@lanewise
def deal_listed(table: Any, lists: Any, at: Lanes, board: Lanes) -> None:
    for suit, cards in enumerate(split_suits(lists.masks.load(LANES, at) | board)):
        table.cards.store(cards, BOARD, suit)
    table.weights.store(lists.ways.load(LANES, at))


@lanewise
def negate(table: Any) -> None:
    table.weights.store(table.weights.load(LANES) * -1.0)


@lanewise
def pad(lists: Any, end: Lanes) -> None:
    lists.ways.store(lists.ways.load(LANES, end).like(0.0), end)


@compiled
def _play(table: Record, players: int, lists: Record, which: int, board: int) -> None:
    pad(lists, lists.ends[which])
    for at in range(STARTS[which], lists.ends[which], LANES):
        deal_listed(table, lists, at, board)
        if which == FLUSHES:
            show_down(table, players, _FLUSH)
            negate(table)
        show_down(table, players, _NO_FLUSHES)


@compiled
def play_matchups(
    hands: Any, weights: Any, board: int, dead: int, pieces: int, totals: Any
) -> None:
    """Add every runout of each row of hands (masks) to the totals, by the row's weight."""
    table, store = scratch(SHOWDOWNS), np.empty(1, LISTS)
    players, to_come = len(totals), 5 - count_bits(board)
    clear_sums(table, players)
    for row in range(len(hands)):
        deck = FULL_DECK & ~(board | dead)
        for player in range(players):
            set_cards(table, player, hands[row, player])
            deck &= ~hands[row, player]
        if pieces & BY_RANK:
            list_by_rank(store[0], 0, deck, to_come)
            _play(table, players, store[0], to_come, board)
        for shift in range(0, 64, 16):
            suit, held = ALL_RANKS << shift, 0
            for player in range(players):
                held = max(held, count_bits((hands[row, player] | board) & suit))
            if pieces >> shift // 16 & 1 and held + to_come >= _FLUSH:
                list_flushes(store[0], deck, suit, max(_FLUSH - held, 0), to_come)
                _play(table, players, store[0], FLUSHES, board)
        collect(table, OUTCOMES + players + 1, weights[row], totals)
