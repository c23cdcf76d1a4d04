"""Kariba's hints, insight and review: each move is tried as `best` tries it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.analysis.review.comparison import Floats, Line, Sampler
from cardhall.analysis.review.reviewer import Glance
from cardhall.analysis.review.sampling import SamplingReviewer
from cardhall.core.view import View
from cardhall.games.kariba.bots.beliefs import style_in, weigh_worlds
from cardhall.games.kariba.bots.best import ENDGAME_PILE, try_out
from cardhall.games.kariba.bots.heuristics import SKILLED, quick_move, worth_of
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import stream

_SUSPECT = 3.0  # the gap, in cards, from which a long review studies a move
_OVERLOOKED = 0.05  # nine in ten of the moves that it does not study lose less


@compiled
def _outcomes(
    position: Record,
    history: NDArray[np.int64],
    worlds: NDArray[Any],
    actions: NDArray[np.int64],
    chances: Floats,
    rng: Record,
) -> Floats:
    """Fill in each action's chance of winning in each world. Gives the running total of weights."""
    totals = weigh_worlds(position, history, worlds, rng)
    for row in range(len(worlds)):
        for index in range(len(actions)):
            chances[row, index] = try_out(worlds[row], actions[index], style_in(row))
    return totals


@compiled
def _gap(position: Record, action: int) -> float:
    """How far the rule of thumb puts an action below its own choice, in cards."""
    best = worth_of(position, quick_move(position, SKILLED), SKILLED)
    gap: float = best - worth_of(position, action, SKILLED)
    return gap


class KaribaReviewer(SamplingReviewer):
    about = (
        "Every move is played three rounds on in the same deals, and those that fit the others' "
        "last moves count for more. Near the end a tree search plays them out."
    )
    worlds, doubt = (64, 256), 0.02

    def glance(self, view: View, line: Line) -> Glance:
        if view.pile <= ENDGAME_PILE:
            return super().glance(view, line)
        gap = _gap(view.position(), self.game.read_action(*line))
        return Glance(gap >= _SUSPECT, gap < _SUSPECT / 4, _OVERLOOKED)

    def samplers(self, view: View, worlds: int) -> list[Sampler]:
        if view.pile <= ENDGAME_PILE:
            return super().samplers(view, worlds)
        game, position, rng = self.game, view.position(), stream(0, "review", view.pack())
        history = np.frombuffer(view.history(), np.int64).reshape(-1, 2)

        def sample(size: int, lines: Sequence[Line]) -> tuple[Floats, Floats]:
            actions = np.array([game.read_action(action) for (action,) in lines])
            drawn, chances = np.empty(size, game.layout.dtype), np.empty((size, len(lines)))
            totals = _outcomes(position, history, drawn, actions, chances, rng)
            return np.diff(totals, prepend=0), chances

        return [sample]
