"""A search that a network guides: it weighs the sampled worlds, and plays each move out in them."""

import hashlib
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.core.compiled import engine
from cardhall.core.view import View
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import branch, stream, uniform
from cardhall.search.learning.self_play import LESSON, fit_of, play_out
from cardhall.search.learning.trained import Network
from cardhall.tricks.race import Floats, Race

_DRAWN = 4  # worlds sampled for each that is played out
_LEAST_WORTH = 0.02  # of a usual payoff: a sharper network is no surer of its moves


class GuidedSearch(Race):
    def __init__(
        self, network: Network, view: View, notes: Record, scratch: Record, seed: int | None
    ) -> None:
        self.game, self._position = view.game, view.position()
        network.score(view, notes)
        self.moves = self._position["moves"][: self._position["move_count"]].copy()
        self.priors = network.temperature * notes["scores"][: len(self.moves)].astype(float)
        self.score_worth = max(network.temperature, _LEAST_WORTH * network.scale)
        lesson = np.zeros(1, LESSON)[0]
        lesson["scale"], lesson["even"] = network.scale, self.game.even_payoff
        rng = stream(seed, "guided", hashlib.blake2b(bytes(view)).hexdigest())
        self._means = (network.weights, notes, scratch, lesson, rng)

    def outcomes(self, size: int, moves: NDArray[np.int64]) -> tuple[Floats, Floats]:
        weights, payoffs = np.empty(size), np.empty((size, len(moves)))
        _try_moves(self._position, moves.ravel(), weights, payoffs, *self._means)
        return weights, payoffs


@compiled
def _try_moves(
    seen: Record,
    moves: Any,
    world_weights: Any,
    payoffs: Any,
    weights: Any,
    notes: Record,
    scratch: Record,
    lesson: Record,
    rng: Record,
) -> None:
    """Of a few sampled worlds one is kept, by its weight, and then stands for them all."""
    world, drawn = engine.blank_like(seen), engine.blank_like(seen)
    position, shared = engine.blank_like(seen), engine.blank_like(rng)
    for row in range(len(payoffs)):
        total = 0.0
        for _ in range(_DRAWN):
            engine.copy_position(seen, drawn)
            engine.resample(drawn, seen.turn, rng)
            weight = math.exp(
                max(-50.0, min(fit_of(drawn, seen.turn, position, weights, notes), 50))
            )
            total += weight
            if uniform(rng) * total <= weight:
                engine.copy_position(drawn, world)
        world_weights[row] = total
        for index in range(len(moves)):
            branch(rng, 0, shared)
            action = moves[index]
            payoffs[row, index] = play_out(
                world, action, weights, weights, notes, scratch, lesson, shared
            )
