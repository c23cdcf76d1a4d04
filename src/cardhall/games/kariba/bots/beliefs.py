"""Reading the other seats' hands from their last few moves.

A seat that passed up a chase probably lacked the cards for it. Each sampled world is wound back
through those moves, and weighed by how likely they were with the cards that it gives the seats.
"""

import math
from typing import Any

import numpy as np

from cardhall.core.compiled import engine
from cardhall.core.compiled.history import event_at
from cardhall.games.kariba.rules import DRAWS, HAND_SIZE, PLAYS, TAKES, ungroup
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import below
from cardhall.search.learning import network as net

_MOVES_READ = 4
_SHARPNESS, _RANDOM_SHARE = 0.6, 0.05  # of the other seats, as `chance_of` takes them
_WAYS = np.array([[math.comb(n, k) for k in range(HAND_SIZE + 1)] for n in range(HAND_SIZE + 1)])


@compiled(forceinline=True)
def _undo_draw(state: Record, seat: int, count: int, rng: Record) -> None:
    for _ in range(count):
        animal, place = 0, below(rng, state.hand_sizes[seat])
        while place >= state.hands[seat, animal]:
            place -= state.hands[seat, animal]
            animal += 1
        state.hands[seat, animal] -= 1
        state.hand_sizes[seat] -= 1
    state.drawn -= count


@compiled(forceinline=True)
def _undo_play(state: Record, seat: int, animal: int, count: int) -> None:
    state.turn = seat
    state.field[animal] -= count
    state.unplayed[animal] += count
    state.hands[seat, animal] += count
    state.hand_sizes[seat] += count


@compiled(_nrt=False)
def _weight(world: Record, history: Any, weights: Any, notes: Record, rng: Record) -> float:
    state, position, weight, moves_read = engine.blank_like(world), engine.blank_like(world), 1.0, 0
    engine.copy_position(world, state)
    for index in range(len(history) - 1, -1, -1):
        kind, seat, value = event_at(history, index)
        animal, count = ungroup(value)
        if kind == DRAWS:
            _undo_draw(state, seat, value, rng)
        elif kind == TAKES:
            state.field[animal] = count
        elif kind == PLAYS:
            _undo_play(state, seat, animal, count)
            if seat != world.turn:
                net.score_moves(state, position, weights, notes)
                weight *= net.chance_of(value, position, notes, _SHARPNESS, _RANDOM_SHARE)
                # The more copies it held, the less likely that it played these very cards.
                weight /= _WAYS[state.hands[seat, animal], count]
                moves_read += 1
        if moves_read == _MOVES_READ:
            break
    return weight


@compiled
def weigh_worlds(
    seen: Record, history: Any, worlds: Any, shares: Any, weights: Any, notes: Record, rng: Record
) -> None:
    """Fill `worlds` with samples, and `shares` with how much each counts."""
    for index in range(len(worlds)):
        engine.copy_position(seen, worlds[index])
        engine.resample(worlds[index], seen.turn, rng)
        shares[index] = _weight(worlds[index], history, weights, notes, rng)
