"""Local best response (Lisý and Bowling, 2017): a lower bound on how beatable a hold'em bot is.

The responder knows the bot's range exactly, from its probabilities. It takes the action that
would be best if, after the bot's answer, the hand were checked down.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.games.holdem.analysis.range_match import RangeMatch, showdowns
from cardhall.games.holdem.bots.blueprint.tree import raise_total
from cardhall.poker.ranges.combos import COMBOS
from cardhall.poker.vectors import Vector
from cardhall.poker_table.record import STREETS

_RUNOUTS = 200  # sampled before the turn; from the turn on, all are counted


class Responder(RangeMatch):
    """`bets` are shares of the pot, beside all-in. Before the street `start` it only calls."""

    def __init__(self, game: Game, bot: Any, *, bets: Sequence[float], start: str, seed: int):
        super().__init__(game, bot, seed)
        self._bets, self._start = bets, STREETS.index(start)

    def _equities(self, view: View, weights: Vector) -> Vector:
        """Our share of the pot against each hand that has any weight."""
        outcomes, meets = showdowns(view, _RUNOUTS, self._runouts)
        equities: Vector = (1 + outcomes.sum(0) / np.maximum(meets.sum(0), 1)) / 2 * (weights > 0)
        return equities

    def _respond(self, state: State, view: View, weights: Vector) -> str:
        if view.read("street") < self._start:
            return "call"
        equities = self._equities(view, weights)
        ours, theirs = view.committed[view.seat], view.committed[1 - view.seat]  # type: ignore[operator]
        most = min(map(sum, zip(view.committed, view.stacks, strict=True)))
        edges = weights * (2 * equities - 1)
        values = {"call": edges.sum() * min(theirs, most)}
        if view.to_call:
            values["fold"] = -ours
        if view.max_raise:
            for total in sorted({view.max_raise, *(raise_total(view, bet) for bet in self._bets)}):
                after = state.copy()
                after.play(f"raise {total}")
                folds = self._chances(after, weights).get("fold", np.zeros(COMBOS))
                stake = min(ours - view.bets[view.seat] + total, most)
                values[f"raise {total}"] = weights @ folds * theirs + edges @ (1 - folds) * stake
        return max(values, key=values.__getitem__)
