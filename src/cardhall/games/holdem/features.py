"""What a network is told of a hold'em position, whose fields hold bare chips and card numbers."""

from cardhall.jit.bits import count_bits, highest_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.poker.evaluator.scoring import (
    ALL_RANKS,
    CATEGORY_SHIFT,
    MADE_SHIFT,
    card_bit,
    score_mask,
    straight_tops,
)
from cardhall.poker_parts.features import CARDS, describe_betting, ranks_of
from cardhall.search.learning.notes import POSITION, inlined, note


@inlined
def _straight_outs(ranks: int) -> int:
    """How many ranks would make a straight."""
    outs = 0
    for rank in range(13):
        outs += straight_tops(ranks | 1 << rank) != 0
    return outs


@compiled(_nrt=False)
def _describe_made_hand(position: Record, notes: Record, hole: int, high: int, low: int) -> None:
    board = 0
    for index in range(position.board_count):
        board |= card_bit(widen(position.board[index]))
    score, ranks = score_mask(hole | board), ranks_of(board)
    made = score >> MADE_SHIFT & ALL_RANKS
    own = made & ranks_of(hole)  # the ranks of the made hand that the seat holds
    suited = on_board = higher = 0
    for shift in range(0, 64, 16):
        held, shown = hole >> shift & ALL_RANKS, board >> shift & ALL_RANKS
        on_board = max(on_board, count_bits(shown))
        if held and count_bits(held | shown) > suited:
            suited = count_bits(held | shown)
            higher = count_bits(ALL_RANKS & ~shown & -2 << highest_bit(held))
    kicker = low if own >> high & 1 else high
    features = (
        score >> CATEGORY_SHIFT,
        count_bits(own) + 3 * (high == low) + 6 * min(position.board_count - count_bits(ranks), 2),
        1 + count_bits(ranks & -2 << highest_bit(own)) if own else 0,
        1 + highest_bit(own) if own else 0,
        kicker,
        count_bits(ranks & -1 << high) + 6 * (ranks & -1 << low == 0),
        (1 + min(higher, 3) + 4 * (suited > 4)) * (suited >= 4),
        on_board + 6 * (suited == 3),
        min(_straight_outs(ranks | ranks_of(hole)), 3) + 4 * min(_straight_outs(ranks), 3),
        highest_bit(ranks),
    )
    note(notes, POSITION, CARDS + position.street, features)


@compiled(_nrt=False)
def describe(position: Record, notes: Record) -> None:
    seat = widen(position.turn)
    first, second = widen(position.hole[seat, 0]), widen(position.hole[seat, 1])
    high, low = max(first, second) >> 2, min(first, second) >> 2
    if position.board_count:
        _describe_made_hand(position, notes, card_bit(first) | card_bit(second), high, low)
    else:
        suited = first & 3 == second & 3
        features = (high, low, min(high - low, 6) + 8 * suited, (high + 1) * (high == low))
        note(notes, POSITION, CARDS, features)
    describe_betting(position, notes)
