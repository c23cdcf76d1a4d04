"""What a network is told of an Omaha or short-deck position."""

import numpy as np

from cardhall.jit.bits import count_bits, has_bit, highest_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.jit.streams import mix
from cardhall.poker.evaluator.scoring import ALL_RANKS, CATEGORY_SHIFT
from cardhall.poker.variants.scoring import HI_LO, HOLE_CARDS
from cardhall.poker_parts.features import CARDS, OWN, describe_betting, ranks_of
from cardhall.poker_parts.variants.outlook import outlook, starting_place
from cardhall.poker_table import hands
from cardhall.search.learning.notes import POSITION, inlined, note

_ROUNDS = 2
_LOW_RANKS = 0x107F  # the ace, and the deuce to the eight


@inlined
def _near_the_top(share: float) -> int:
    """Fine steps near 1, where the nuts and the next best hands lie."""
    return widen(15.99 * (1 - share) ** 0.5)


@compiled(_nrt=False)
def _judge(position: Record, hole: int, board: int) -> int:
    """A hand's features, at four bits each."""
    ranking = hands.ranking_of(position)
    place = starting_place(ranking, hole)
    found = _near_the_top(1 - place / 100) | place * 16 // 100 << 4
    if board:
        ahead, high, share, low = outlook(ranking, hole, board, _ROUNDS)
        found |= widen(15.99 * share) << 8 | _near_the_top(share) << 12
        found |= widen(15.99 * high) << 16 | _near_the_top(ahead) << 20
        found |= widen(max(min(6 + 24 * (high - ahead), 15), 0)) << 24 | widen(31.9 * low) << 28
        found |= hands.score(position, hole, board, False) >> CATEGORY_SHIFT << 32
    return found


@inlined
def _remembered(position: Record, notes: Record, hole: int, board: int) -> int:
    """Play-outs of one deal meet the same few hands again and again."""
    key = hole | hands.ranking_of(position) % 8 << 13 | hands.ranking_of(position) // 8 << 29
    slot = notes.memo[mix(key ^ board * 3) % np.uint64(len(notes.memo))]
    if slot[0] != key or slot[1] != board:
        slot[0], slot[1], slot[2] = key, board, _judge(position, hole, board)
    return widen(slot[2])


@compiled(_nrt=False)
def describe(position: Record, notes: Record) -> None:
    seat, ranking = widen(position.turn), hands.ranking_of(position)
    hole = hands.hole_mask(position, seat)
    board = hands.board_mask(position) if has_bit(position.in_hand, seat) else 0
    n = _remembered(position, notes, hole, board) if has_bit(position.dealt_in, seat) else 0
    if board:
        ranks, suited = ranks_of(board), 0
        for shift in range(0, 64, 16):
            suited = max(suited, count_bits(board >> shift & ALL_RANKS))
        paired = min(position.board_count - count_bits(ranks), 2)
        lows = min(count_bits(ranks & _LOW_RANKS), 4) + 1 if ranking & HI_LO else 0
        strength = n >> 8 & 15, n >> 12 & 15, n >> 16 & 15, n >> 20 & 15, n >> 24 & 15
        shape = n >> 28 & 15, n >> 32, min(suited, 4) + 5 * paired, lows, highest_bit(ranks)
        note(notes, POSITION, CARDS + position.street, strength + shape)
        note(notes, POSITION, OWN, (*strength, n & 15))  # the same on every street
    else:
        note(notes, POSITION, CARDS, (n & 15, n >> 4 & 15))
    table = (
        (ranking & HOLE_CARDS) + 8 * (ranking > 15),
        widen(position.betting),
        count_bits(position.dealt_in),
        count_bits(position.in_hand & ~position.pending),
        8 * position.bets[seat] // max(position.price, 1),
    )
    note(notes, POSITION, OWN + 1, table)
    describe_betting(position, notes)
