"""Kuhn poker as numbers."""

from cardhall.core.game import Game
from cardhall.core.heard import event_at
from cardhall.core.jit import Record, compiled
from cardhall.games.kuhn.rules import DEALT, JACK
from cardhall.rl.encoders.design import Design, Ints, mark_seat


def design(game: Game) -> Design:
    parts = {"hand": (3,), "first": (2,), "to_act": (2,), "history": (3, len(game.actions))}
    return Design(parts, _encode, game.actions)


@compiled(forceinline=True)
def _encode(position: Record, seat: int, heard: Ints, settings: Ints, out: Record) -> None:
    out.hand[position.card[seat] - JACK] = 1
    mark_seat(out.first, 0, seat)
    mark_seat(out.to_act, position.turn + 0, seat)
    turn = 0
    for index in range(len(heard)):
        kind = event_at(heard, index)[0]
        if kind < DEALT:
            out.history[turn, kind] = 1
            turn += 1
