"""Choosing a move by trying each in worlds that explain what the other seats have done.

Worlds are sampled, and weighed by how likely a good player was to act as the others did in them.
Each move is played out in the same worlds, by a network that sees only what each seat would. Near
the end the open-card solver values the moves too, as a second model of good play.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.core.compiled import engine
from cardhall.core.view import View
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.intrinsics import call_by_address
from cardhall.jit.streams import stream, uniform
from cardhall.tricks import network as net
from cardhall.tricks.open_cards import NO_SIDES, first_side, solve, solver_stacks
from cardhall.tricks.race import Floats, Race

_MOST_DRAWN = 4  # worlds drawn for each that is played out
_LIGHT = 2.0  # a world under this many times the mean weight is kept only by chance
_OPEN_SHARE = 0.25  # of a move's value, once the solver is in use
_SOLVER_LIMIT = 10**6

_WEIGHING = np.dtype(
    [
        ("rewind", np.int64),
        ("sharpness", np.float64),
        ("random_share", np.float64),
        ("drawn", np.int64),
        ("total", np.float64),  # of the weights so far
    ],
    align=True,
)


@dataclass(frozen=True, kw_only=True)
class Player:
    """What a game supplies."""

    network: Path
    describe: Callable[[Record, Record], int]
    rewind: Callable[[Record, Record], int]
    """Winds a world back to before `scratch.actions`, fills in any hidden, and counts them."""
    score_worth: float
    """The payoff that one unit of the network's score stands for."""
    sharpness: float
    """How closely other seats are taken to follow the network: see `fill_chances`."""
    random_share: float
    """The share of their moves that are taken to be random."""


@compiled
def _weight(
    past: Record, viewer: int, least: float, network: Record, scratch: Record, weighing: Record
) -> float:
    """The chance that the other seats would act as they did, or 0 once that is under `least`."""
    chance = 1.0
    for step in range(call_by_address(weighing.rewind, past, scratch)):
        if past.turn != viewer:
            best, count = net.score_moves(past, network, scratch), past.move_count
            net.fill_chances(scratch, count, best, weighing.sharpness)
            usual = 0.0
            for index in range(count):
                usual += scratch.chances[index] * (past.moves[index] == scratch.actions[step])
            chance *= (1 - weighing.random_share) * usual + weighing.random_share / count
            if chance < least:
                return 0.0
        engine.apply(past, scratch.actions[step])
    return chance


@compiled
def _draw_worlds(
    position: Record,
    worlds: NDArray[Any],
    weights: Floats,
    network: Record,
    scratch: Record,
    weighing: Record,
    rng: Record,
) -> int:
    """Fill some of `worlds` and `weights`, and return how many.

    A light world is kept with a chance in proportion to its weight, and then weighs `enough`.
    """
    past, kept = engine.blank_like(position), 0
    for _ in range(_MOST_DRAWN * len(worlds)):
        engine.copy_position(position, worlds[kept])
        engine.resample(worlds[kept], position.turn, rng)
        engine.copy_position(worlds[kept], past)
        enough = min(_LIGHT * weighing.total / max(weighing.drawn, 1), 1.0)
        weight = _weight(past, position.turn, uniform(rng) * enough, network, scratch, weighing)
        weighing.drawn += 1
        if weight:
            weights[kept] = max(weight, enough)
            weighing.total += weights[kept]
            kept += 1
            if kept == len(worlds):
                break
    return kept


@compiled
def _play_outs(
    worlds: NDArray[Any], lines: NDArray[np.int64], out: Floats, network: Record, scratch: Record
) -> None:
    start, state = engine.blank_like(worlds[0]), engine.blank_like(worlds[0])
    last = lines.shape[1] - 1
    for row in range(len(out)):
        for index in range(len(lines)):
            engine.copy_position(worlds[row], start)
            for step in range(last):
                engine.apply(start, lines[index, step])
            out[row, index] = net.play_out(start, lines[index, last], state, network, scratch)


@compiled
def _solve_all(
    worlds: NDArray[Any],
    moves: NDArray[np.int64],
    out: Floats,
    side: int,
    positions: NDArray[Any],
    frames: NDArray[Any],
) -> None:
    for row in range(len(out)):
        for index in range(len(moves)):
            out[row, index] = solve(
                worlds[row], moves[index], side, positions, frames, _SOLVER_LIMIT
            )


class Lookahead(Race):
    """One decision. `actions` are the hand's so far, from where the player's `rewind` goes."""

    def __init__(
        self,
        player: Player,
        view: View,
        actions: Sequence[int],
        *,
        seed: int | None,
        open_cards: bool,
        worth: Callable[[Floats], Floats] = lambda payoffs: payoffs,
    ) -> None:
        """`open_cards` adds the solver. `worth` turns payoffs into what the seat plays for."""
        game = self.game = view.game
        self.score_worth, self._open_cards, self._worth = player.score_worth, open_cards, worth
        self._position, self._network = view.position(), net.load_network(player.network)
        self._rng = stream(seed, "best", hashlib.blake2b(bytes(view)).hexdigest())
        self._scratch = scratch = net.new_scratch(player.describe, game.rules)
        scratch["actions"][: len(actions)], scratch["action_count"] = actions, len(actions)
        rewind = net.scratch_function(player.rewind, game.rules)
        self._weighing = np.array(
            [(rewind, player.sharpness, player.random_share, 0, 0)], _WEIGHING
        )[0]
        net.score_moves(self._position, self._network, scratch)
        self.moves = self._position["moves"][: self._position["move_count"]].copy()
        self.priors = player.score_worth * scratch["scores"][: len(self.moves)].astype(float)

    def outcomes(self, size: int, moves: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """Up to `size` new worlds' weights, and each move's worth in each.

        Without the solver, a move may be a row of actions that the seat takes one after another.
        """
        game, scorer = self.game, (self._network, self._scratch)
        worlds, weights = np.empty(size, game.layout.dtype), np.empty(size)
        kept = _draw_worlds(self._position, worlds, weights, *scorer, self._weighing, self._rng)
        payoffs = np.empty((kept, len(moves)))
        _play_outs(worlds, moves.reshape(len(moves), -1), payoffs, *scorer)
        values = self._worth(payoffs.copy())
        if self._open_cards:
            side = first_side(game) if len(game.teams) == 2 else NO_SIDES
            _solve_all(worlds, moves.ravel(), payoffs, side, *solver_stacks(game))
            values += _OPEN_SHARE * (self._worth(payoffs) - values)
        return weights[:kept], values
