"""Leduc poker as numbers."""

from cardhall.core.game import Game
from cardhall.core.heard import event_at
from cardhall.core.jit import Record, compiled
from cardhall.games.leduc import rules as r
from cardhall.rl.encoders.design import Design, Ints, mark_seat, place

_MOST_PAID = r.ANTE + r.MAX_BETS * (r.FIRST_BET + r.SECOND_BET)


def design(game: Game) -> Design:
    parts = {
        **dict.fromkeys(("hand", "board"), (r.DECK_SIZE,)),
        **dict.fromkeys(("first", "to_act", "paid"), (2,)),
        "history": (2, r.MAX_BETS + 2, len(game.actions)),
    }
    return Design(parts, _encode, game.actions)


@compiled(forceinline=True)
def _encode(position: Record, seat: int, heard: Ints, settings: Ints, out: Record) -> None:
    out.hand[position.card[seat] - 1] = 1
    if position.board:
        out.board[position.board - 1] = 1
    mark_seat(out.first, 0, seat)
    mark_seat(out.to_act, position.turn + 0, seat)
    for other in range(2):
        out.paid[place(other, seat, 2)] = position.paid[other] / _MOST_PAID
    street = turn = 0
    for index in range(len(heard)):
        kind = event_at(heard, index)[0]
        if kind == r.TURNS_BOARD:
            street, turn = 1, 0
        elif kind < r.DEALT:
            out.history[street, turn, kind] = 1
            turn += 1
