"""What a network is told of the betting in any poker game."""

from cardhall.jit.bits import count_bits, has_bit, highest_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.poker.evaluator.scoring import ALL_RANKS
from cardhall.poker_table import betting
from cardhall.poker_table import record as r
from cardhall.search.learning.features import describe_events
from cardhall.search.learning.notes import POSITION, inlined, note

# Groups. Those of the cards and of a move go on by street. From OWN on they are free for a game.
_BETTING, CARDS, _MOVE, OWN = 0, 1, 5, 10


@inlined
def _steps(amount: int, unit: int) -> int:
    """A ratio on a scale of two steps to each doubling: 0 is under an eighth, and 7 is 1."""
    eighths = 16 * amount // max(unit, 1)
    if eighths < 2:
        return 0
    octave: int = highest_bit(eighths)
    return 2 * octave - 1 + (eighths >> octave - 1 & 1)


@inlined
def ranks_of(mask: int) -> int:
    return (mask | mask >> 16 | mask >> 32 | mask >> 48) & ALL_RANKS


@compiled(_nrt=False)
def describe_betting(position: Record, notes: Record) -> None:
    seat, seats, pot = widen(position.turn), widen(position.seats), position.pot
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
