"""Choosing a move: try each in the same sampled worlds, and drop those that fall behind."""

import abc
import math
from collections.abc import Collection
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardhall.core.game import Game

Floats: TypeAlias = NDArray[np.float64]

_FIRST_ROUND, _LARGEST_ROUND = 48, 50_000  # in worlds; each round doubles the total
_PRIOR_WORLDS = 48  # the network's own opinion counts as so many worlds
_STANDARD_ERRORS = 2.0
# In units of `score_worth`: a result that no world has shown yet, and a gain too small to look for.
_SURPRISE, _TOLERANCE = 30, 0.5


class MoveValue(NamedTuple):
    action: str
    value: float
    """The mean payoff."""
    error: float
    """The standard error of its gap to the best move."""
    worlds: int


class Race(abc.ABC):
    """One decision."""

    game: Game
    moves: NDArray[np.int64]
    priors: Floats
    """What the network alone makes of each move. Only the gaps mean anything."""
    score_worth: float
    """The payoff that one unit of the network's score stands for."""

    @abc.abstractmethod
    def outcomes(self, size: int, moves: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """Up to `size` new worlds' weights, and each move's worth in each."""

    def values(self, worlds: int, barred: Collection[int] = ()) -> list[MoveValue]:
        """Each move that is not barred, the best first, after at most so many worlds."""
        unit, moves = self.score_worth, self.moves
        live = np.flatnonzero([move not in barred for move in moves.tolist()])
        weights, results = np.empty(0), np.empty((0, len(live)))
        # A dropped move is known by its gap to the move that then led.
        dropped: list[tuple[int, int, float, float, int]] = []
        spent = 0
        while True:
            size = min(max(spent, _FIRST_ROUND), worlds - spent, _LARGEST_ROUND)
            new_weights, new_results = self.outcomes(size, moves[live])
            weights, results = np.append(weights, new_weights), np.vstack([results, new_results])
            spent += size
            # A few heavy worlds would decide everything, so weights are capped.
            shares = np.minimum(weights, weights.mean() * max(math.sqrt(len(weights)) / 2, 1))
            shares /= shares.sum()
            effective = 1 / (shares**2).sum()
            means = (shares[:, None] * results).sum(axis=0)
            merits = (effective * means + _PRIOR_WORLDS * self.priors[live]) / (
                effective + _PRIOR_WORLDS
            )
            top = int(merits.argmax())
            spread = results - results[:, [top]] - (means - means[top])
            errors = np.sqrt(((shares[:, None] * spread) ** 2).sum(axis=0))
            gaps = merits - merits[top]
            hope = gaps + _STANDARD_ERRORS * errors + unit * (_SURPRISE / effective - _TOLERANCE)
            stays = (hope > 0) & (spent < worlds)
            stays[top] = True
            for index in np.flatnonzero(~stays):
                dropped.append((live[index], live[top], gaps[index], errors[index], len(weights)))
            live, results = live[stays], results[:, stays]
            if len(live) == 1:
                break
        text = self.game.action_text
        found = {live[0]: MoveValue(text(moves[live[0]]), float(means[top]), 0.0, len(weights))}
        for move, leader, gap, error, count in reversed(dropped):
            value, unsure = found[leader].value + gap, math.hypot(error, found[leader].error)
            found[move] = MoveValue(text(moves[move]), float(value), unsure, count)
        return sorted(found.values(), key=lambda move: -move.value)
