"""The guided search for a game of tricks that can wind a hand back to its start.

A world is weighed by how likely the network was to act as the other seats did in it. Near the end
the open-card solver values the moves too, as a second model of good play.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from cardhall.core.compiled import engine
from cardhall.core.view import View
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.intrinsics import address_of, call_by_address
from cardhall.jit.streams import uniform
from cardhall.search.learning import network as net
from cardhall.search.learning.declared import own_notes
from cardhall.search.learning.guided import GuidedSearch
from cardhall.search.learning.trained import shipped_network
from cardhall.tricks.open_cards import NO_SIDES, first_side, solve, solver_stacks
from cardhall.tricks.race import Floats

_MOST_DRAWN = 4  # worlds drawn for each that is played out
_LIGHT = 2.0  # a world under this many times the mean weight is kept only by chance
_OPEN_SHARE = 0.25  # of a move's value, once the solver is in use
_SOLVER_LIMIT = 10**6
_MAX_ACTIONS = 64

_PAST = np.dtype(
    [
        ("actions", np.int64, _MAX_ACTIONS),
        ("action_count", np.int64),
        ("rewind", np.int64),  # the function's address
        ("sharpness", np.float64),
        ("random_share", np.float64),
        ("drawn", np.int64),
        ("total", np.float64),  # of the weights so far
    ],
    align=True,
)
_PAST_TYPE = numba.from_dtype(_PAST)


@dataclass(frozen=True, kw_only=True)
class LookaheadParts:
    """What a game supplies."""

    policy: Path
    rewind: Callable[[Record, Record], int]
    """Winds a world back to before `past.actions`, fills in any hidden, and counts them."""
    sharpness: float
    """How closely other seats are taken to follow the network: see `fill_chances`."""
    random_share: float
    """The share of their moves that are taken to be random."""


@compiled(_nrt=False)
def _weight(world: Record, least: float, weights: Any, notes: Record, past: Record) -> float:
    """The chance that the other seats would act as they did, or 0 once that is under `least`."""
    state, position, chance = engine.blank_like(world), engine.blank_like(world), 1.0
    engine.copy_position(world, state)
    for step in range(call_by_address(past.rewind, state, past)):
        action = past.actions[step]
        if state.turn != world.turn:
            net.score_moves(state, position, weights, notes)
            chance *= net.chance_of(action, position, notes, past.sharpness, past.random_share)
            if chance < least:
                return 0.0
        engine.apply(state, action)
    return chance


@compiled
def _draw_worlds(
    seen: Record, worlds: Any, shares: Any, weights: Any, notes: Record, past: Record, rng: Record
) -> int:
    """Fill some of `worlds` and their `shares`, and return how many.

    A light world is kept with a chance in proportion to its weight, and then weighs `enough`.
    """
    kept = 0
    for _ in range(_MOST_DRAWN * len(worlds)):
        engine.copy_position(seen, worlds[kept])
        engine.resample(worlds[kept], seen.turn, rng)
        enough = min(_LIGHT * past.total / max(past.drawn, 1), 1.0)
        weight = _weight(worlds[kept], uniform(rng) * enough, weights, notes, past)
        past.drawn += 1
        if weight:
            shares[kept] = max(weight, enough)
            past.total += shares[kept]
            kept += 1
            if kept == len(worlds):
                break
    return kept


@compiled
def _solve_all(worlds: Any, moves: Any, out: Any, side: int, positions: Any, frames: Any) -> None:
    for row in range(len(out)):
        for index in range(len(moves)):
            out[row, index] = solve(
                worlds[row], moves[index], side, positions, frames, _SOLVER_LIMIT
            )


class Lookahead(GuidedSearch):
    """`actions` are the hand's so far, from where the player's `rewind` goes."""

    def __init__(
        self,
        player: LookaheadParts,
        view: View,
        actions: Sequence[int],
        *,
        seed: int | None,
        open_cards: bool,
        worth: Callable[[Floats], Floats] = lambda payoffs: payoffs,
    ) -> None:
        """`open_cards` adds the solver. `worth` turns payoffs into what the seat plays for."""
        super().__init__(shipped_network(player.policy, type(view.game)), view, seed)
        self._open_cards, self._worth = open_cards, worth
        self._past = past = np.zeros(1, _PAST)[0]
        past["actions"][: len(actions)], past["action_count"] = actions, len(actions)
        past["rewind"] = address_of(player.rewind, self.game.rules.record_type, _PAST_TYPE)
        past["sharpness"], past["random_share"] = player.sharpness, player.random_share

    def worlds(self, size: int) -> tuple[NDArray[Any], Floats]:
        worlds, shares = np.empty(size, self.game.layout.dtype), np.empty(size)
        scorer = (self.network.weights, own_notes(self.game)[0])
        kept = _draw_worlds(self.position, worlds, shares, *scorer, self._past, self.rng)
        return worlds[:kept], shares[:kept]

    def worth_in(self, worlds: NDArray[Any], moves: NDArray[np.int64]) -> Floats:
        values = self._worth(super().worth_in(worlds, moves))
        if self._open_cards:
            side = first_side(self.game) if len(self.game.teams) == 2 else NO_SIDES
            payoffs = np.empty_like(values)
            _solve_all(worlds, moves.ravel(), payoffs, side, *solver_stacks(self.game))
            values += _OPEN_SHARE * (self._worth(payoffs) - values)
        return values
