"""Poker as numbers. Chips are in units of 100 big blinds."""

from collections.abc import Iterable

from cardhall.core.compiled.history import event_at
from cardhall.core.game import Game
from cardhall.jit.bits import has_bit
from cardhall.jit.compiler import Record, compiled
from cardhall.poker_table import betting
from cardhall.poker_table import record as r
from cardhall.poker_table.hands import hole_count
from cardhall.rl.encoder import Encoder, Ints, mark_seat, place
from cardhall.support.errors import CardhallError, quoted

USUAL_BETS = (0.5, 1)
_MAX_BETS = 50
_TURNS = 4  # kept for each seat on each street; a later one replaces the last
_FOLDED, _CALLED, _RAISED, _CHIPS = range(4)
_FOLD, _CALL, _MIN_RAISE, _FIRST_SIZE = range(4)


def encoder(game: Game, bets: Iterable[float] = USUAL_BETS) -> Encoder:
    seats, percents = game.seats, _percents(bets)
    parts = {
        **dict.fromkeys(("hand", "flop", "turn", "river"), (52,)),
        "street": (len(r.STREETS),),
        **dict.fromkeys(("button", "to_act", "in_hand", "stacks", "bets", "committed"), (seats,)),
        **dict.fromkeys(("pot", "to_call", "last_raise"), (1,)),
        "history": (len(r.STREETS), seats, _TURNS, 4),
    }
    sizes = [f"raise {percent}% pot" for percent in percents]
    actions = ["fold", "call", "min raise", *sizes, "max raise"]
    stacks = max(int(game.template["stacks"].sum()), int(game.template["blinds"].max()))
    most = stacks / (100 * int(game.template["small_bet"]))
    return Encoder(parts, _encode, actions, _menu, percents, (0, max(1, most)))


def _percents(bets: Iterable[float]) -> list[int]:
    try:
        percents = sorted({round(float(bet) * 100) for bet in bets})
    except (TypeError, ValueError, OverflowError):
        percents = [0]
    if (
        isinstance(bets, str)
        or len(percents) > _MAX_BETS
        or any(not 0 < p <= 10_000 for p in percents)
    ):
        raise CardhallError(
            f"bets must list at most {_MAX_BETS} shares of the pot from 0.01 to 100, "
            f"such as (0.5, 1), not {quoted(bets)}"
        )
    return percents


@compiled(forceinline=True)
def _menu(position: Record, percents: Ints, codes: Ints) -> None:
    """A size that comes to the same chips as another is masked, so no action appears twice."""
    seat = position.turn
    passive = betting.passive_action(position, seat)
    if passive != r.CHECK:
        codes[_FOLD] = r.FOLD
    if passive != r.FOLD:
        codes[_CALL] = passive
    least, most = betting.raise_range(position, seat)
    if least < most:
        codes[_MIN_RAISE] = r.RAISE + least
    for index in range(len(percents)):
        total = betting.pot_raise(position, seat, percents[index])
        if least < total < most:
            codes[_FIRST_SIZE + index], least = r.RAISE + total, total
    if most:
        codes[len(codes) - 1] = betting.raise_action(position, seat, most)


@compiled(forceinline=True)
def _encode(position: Record, seat: int, history: Ints, settings: Ints, out: Record) -> None:
    unit = 0.01 / position.small_bet
    if has_bit(position.dealt_in, seat):
        for index in range(hole_count(position)):
            out.hand[position.hole[seat, index]] = 1
    for index in range(position.board_count):
        cards = out.flop if index < 3 else out.turn if index == 3 else out.river
        cards[position.board[index]] = 1
    out.street[position.street] = 1
    mark_seat(out.button, position.button, seat)
    mark_seat(out.to_act, position.turn, seat)
    for other in range(position.seats):
        at = place(other, seat, position.seats)
        out.in_hand[at] = has_bit(position.in_hand, other)
        out.stacks[at] = position.stacks[other] * unit
        out.bets[at] = position.bets[other] * unit
        out.committed[at] = position.committed[other] * unit
    out.pot[0] = position.pot * unit
    out.to_call[0] = max(0, betting.to_call(position, seat)) * unit
    out.last_raise[0] = position.last_raise * unit
    _encode_history(history, seat, position.seats, unit, out)


@compiled(forceinline=True)
def _encode_history(history: Ints, seat: int, seats: int, unit: float, out: Record) -> None:
    street = 0
    for index in range(len(history)):
        kind, actor, chips = event_at(history, index)
        street += kind >= r.TURNS_FLOP
        if kind > r.RAISES:
            continue
        turns, turn = out.history[street, place(actor, seat, seats)], 0
        while turn < _TURNS - 1 and turns[turn, _CALLED] + turns[turn, _RAISED]:
            turn += 1
        turns[turn, _FOLDED] = kind == r.FOLDS
        turns[turn, _CALLED] = r.CHECKS <= kind <= r.CALLS
        turns[turn, _RAISED] = kind >= r.BETS
        turns[turn, _CHIPS] = chips * unit
