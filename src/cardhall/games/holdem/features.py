"""What a network is told of a hold'em position, whose fields hold bare chips and card numbers."""

from cardhall.jit.bits import count_bits, has_bit, highest_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.poker.evaluator.scoring import (
    ALL_RANKS,
    CATEGORY_SHIFT,
    MADE_SHIFT,
    card_bit,
    score_mask,
    straight_tops,
)
from cardhall.poker_table import betting
from cardhall.poker_table import record as r
from cardhall.search.learning.features import describe_events
from cardhall.search.learning.notes import POSITION, inlined, note

# Groups. Those of the cards and of a move go on by street.
_BETTING, _CARDS, _MOVE = 0, 1, 5


@inlined
def _steps(amount: int, unit: int) -> int:
    """A ratio on a scale of two steps to each doubling: 0 is under an eighth, and 7 is 1."""
    eighths = 16 * amount // max(unit, 1)
    if eighths < 2:
        return 0
    octave: int = highest_bit(eighths)
    return 2 * octave - 1 + (eighths >> octave - 1 & 1)


@inlined
def _ranks(mask: int) -> int:
    return (mask | mask >> 16 | mask >> 32 | mask >> 48) & ALL_RANKS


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
    score, ranks = score_mask(hole | board), _ranks(board)
    made = score >> MADE_SHIFT & ALL_RANKS
    own = made & _ranks(hole)  # the ranks of the made hand that the seat holds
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
        min(_straight_outs(ranks | _ranks(hole)), 3) + 4 * min(_straight_outs(ranks), 3),
        highest_bit(ranks),
    )
    note(notes, POSITION, _CARDS + position.street, features)


@compiled(_nrt=False)
def describe(position: Record, notes: Record) -> None:
    seat, seats, pot = widen(position.turn), widen(position.seats), position.pot
    first, second = widen(position.hole[seat, 0]), widen(position.hole[seat, 1])
    high, low = max(first, second) >> 2, min(first, second) >> 2
    if position.board_count:
        _describe_made_hand(position, notes, card_bit(first) | card_bit(second), high, low)
    else:
        suited = first & 3 == second & 3
        features = (high, low, min(high - low, 6) + 8 * suited, (high + 1) * (high == low))
        note(notes, POSITION, _CARDS, features)
    later = deepest = 0  # the rivals who act after this seat once the flop is out
    own_place = (seat - position.button - 1) % seats
    for other in range(seats):
        if other != seat and has_bit(position.in_hand, other):
            later += (other - position.button - 1) % seats > own_place
            deepest = max(deepest, position.stacks[other] + position.bets[other])
    owed = min(max(betting.to_call(position, seat), 0), position.stacks[seat])
    behind = min(position.stacks[seat], deepest - position.bets[seat])
    of_betting = (
        position.street + 4 * min(position.bet_count, 3),
        32 * owed // (pot + owed) + (owed > 0),
        _steps(behind, pot),
        _steps(pot, 8 * position.small_bet),
        count_bits(position.in_hand),
        later,
        count_bits(position.pending),
        own_place,
        has_bit(position.acted, seat) + 2 * has_bit(position.raised, seat) + 4 * (owed >= behind),
    )
    note(notes, POSITION, _BETTING, of_betting)
    describe_events(position, notes)
    for move in range(position.move_count):
        action = position.moves[move]
        total = betting.all_in_total(position, seat) if action == r.ALL_IN else action - r.RAISE
        size = _steps(total - position.price, pot + owed) if action >= r.ALL_IN else 0
        of_move = (min(action, r.RAISE) + 5 * (owed > 0), size)
        note(notes, move, _MOVE + position.street, of_move)
        note(notes, move, _MOVE + len(r.STREETS), of_move)
