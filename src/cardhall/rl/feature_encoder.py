"""Version 2 of the observations: the features that `cardhall train` learns from, for any game."""

import numpy as np

from cardhall.core.compiled import engine
from cardhall.core.game import Game
from cardhall.jit.compiler import Record, compiled
from cardhall.rl.encoder import Encoder, Ints
from cardhall.search.learning.declared import new_notes, row_count
from cardhall.search.learning.network import describe
from cardhall.search.learning.notes import NOTES, POSITION, start_counting

_OF_POSITION, _OF_MOVE = 128, 32  # features at most


def encoder(game: Game) -> Encoder:
    moves = game.rules.max_moves
    return Encoder(
        {"position": (_OF_POSITION,), "moves": (moves, _OF_MOVE)},
        _encode,
        [f"move {place}" for place in range(moves)],
        _menu,
        settings=np.frombuffer(new_notes(game).tobytes(), np.int64).tolist(),
        bounds=(0, row_count(game)),
    )


@compiled(forceinline=True)
def _copy_rows(notes: Record, move: int, out: Ints) -> None:
    for index in range(min(notes.sizes[move], len(out))):
        out[index] = notes.rows[move, index] + 1


@compiled
def _encode(seen: Record, seat: int, history: Ints, settings: Ints, out: Record) -> None:
    """`settings` holds the network's notes."""
    notes, position = settings.view(NOTES)[0], engine.blank_like(seen)
    engine.copy_position(seen, position)
    position.turn, position.move_count = seat, 0
    if seen.turn == seat:
        engine.list_moves(position)
    start_counting(notes, history, len(history))
    describe(position, notes)
    _copy_rows(notes, POSITION, out.position)
    for move in range(position.move_count):
        _copy_rows(notes, move, out.moves[move])


@compiled(forceinline=True)
def _menu(position: Record, settings: Ints, codes: Ints) -> None:
    for move in range(position.move_count):
        codes[move] = position.moves[move]
