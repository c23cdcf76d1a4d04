"""A search that a network guides: it weighs the sampled worlds, and plays each move out in them."""

import hashlib
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.core.compiled import engine
from cardhall.core.view import View
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import below, branch, stream, uniform
from cardhall.search.learning.declared import own_notes
from cardhall.search.learning.notes import start_counting
from cardhall.search.learning.self_play import fit_of, play_out
from cardhall.search.learning.trained import Network, events_of, new_lesson
from cardhall.tricks.race import Floats, Race

_DRAWN = 4  # worlds sampled for each that is played out


class GuidedSearch(Race):
    """One decision. With a seed, equal views give equal results."""

    def __init__(self, network: Network, view: View, seed: int | None) -> None:
        self.game, self.network = view.game, network
        self.position, self.events = view.position(), events_of(view)
        self.rng = stream(seed, "guided", hashlib.blake2b(bytes(view)).hexdigest())
        self.moves = self.position["moves"][: self.position["move_count"]].copy()
        self.score_worth = network.temperature
        self.priors = network.priors(view)

    def worlds(self, size: int) -> tuple[NDArray[Any], Floats]:
        """Up to `size` new worlds, and their weights. A game may read the others' play better."""
        worlds, weights = np.empty(size, self.game.layout.dtype), np.empty(size)
        scorer = (self.network.weights, own_notes(self.game)[0])
        _draw_worlds(self.position, self.events, worlds, weights, *scorer, self.rng)
        return worlds, weights

    def worth_in(self, worlds: NDArray[Any], moves: NDArray[np.int64]) -> Floats:
        """By world and move. A move may be a row of actions that the seat takes in turn."""
        payoffs = np.empty((len(worlds), len(moves)))
        lesson = new_lesson(self.game, self.network.scale)
        lesson["mixers"] = -1 if self.network.mixed else 0
        means = (self.network.weights, *own_notes(self.game), lesson, self.rng)
        _play_outs(worlds, self.events, moves.reshape(len(moves), -1), payoffs, *means)
        return payoffs

    def outcomes(self, size: int, moves: NDArray[np.int64]) -> tuple[Floats, Floats]:
        worlds, weights = self.worlds(size)
        return weights, self.worth_in(worlds, moves)


@compiled
def _draw_worlds(
    seen: Record, events: Any, worlds: Any, totals: Any, weights: Any, notes: Record, rng: Record
) -> None:
    """Of a few sampled worlds one is kept, by its weight, and then stands for them all."""
    drawn, position = engine.blank_like(seen), engine.blank_like(seen)
    start_counting(notes, events, len(events))
    for row in range(len(worlds)):
        totals[row] = 0
        for _ in range(_DRAWN):
            engine.copy_position(seen, drawn)
            engine.resample(drawn, seen.turn, rng)
            fit = fit_of(drawn, seen.turn, position, weights, notes)
            weight = math.exp(max(-50.0, min(fit, 50)))
            totals[row] += weight
            if uniform(rng) * totals[row] <= weight:
                engine.copy_position(drawn, worlds[row])


@compiled
def _play_outs(
    worlds: Any,
    events: Any,
    lines: Any,
    payoffs: Any,
    weights: Any,
    notes: Record,
    scratch: Record,
    lesson: Record,
    rng: Record,
) -> None:
    start, shared = engine.blank_like(worlds[0]), engine.blank_like(rng)
    last = lines.shape[1] - 1
    start_counting(notes, events, len(events))
    for row in range(len(worlds)):
        below(rng, 2)  # so that each world has other random numbers
        for index in range(len(lines)):
            engine.copy_position(worlds[row], start)
            for step in range(last):
                engine.apply(start, lines[index, step])
            branch(rng, 0, shared)
            payoffs[row, index] = play_out(
                start, lines[index, last], weights, weights, notes, scratch, lesson, shared
            )
