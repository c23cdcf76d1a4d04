"""How far one deal's score could lie from the rest, whether or not such a deal has come."""

import numpy as np

from cardhall.arena.plan import Plan
from cardhall.arena.stats.intervals import Bounds, Floats
from cardhall.core.game import Game

WIDEST = 1e6
"""In the run's unit, so 10,000 big blinds. Allowing for more would drown every result."""
_ROUNDING = 1e-9


def usable_bounds(game: Game) -> Bounds | None:
    """A seat's least and most from one hand, in the game's unit, unless unknown or too wide."""
    if game.payoff_bounds is None:
        return None
    least, most = (float(bound * game.unit_scale) for bound in game.payoff_bounds)
    return (least, most) if least < most and max(-least, most / game.seats) <= WIDEST else None


def deal_bounds(
    game: Game, *, share: float, rotations: int, highest: float, constant_sum: bool = True
) -> Bounds | None:
    """For the mean, over a deal's rotations, of a bot that has this share of the seats.

    `highest` is the best such mean that any bot has had.
    """
    if (declared := usable_bounds(game)) is None:
        return None
    (least, most), even = declared, game.even_payoff * game.unit_scale
    # Taking every stack needs the best cards, which come to a bot in one rotation only.
    once = (most - even) / rotations
    most = min(most, max(even + max(once, even - least), highest))
    return _shared((least, most), even, share) if constant_sum else (least, most)


def _shared(bounds: Bounds, even: float, share: float) -> Bounds:
    """A bot can gain no more than the other seats can lose, nor lose more than they can gain."""
    least, most = bounds
    low, high = ((even - (1 - share) * others) / share for others in (most, least))
    return float(max(least, low)), float(min(most, high))


class ScoreBounds:
    """The game's bounds on a payoff, narrowed by how a run shares out the seats."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._declared = (0.0, 1.0) if plan.is_rate else usable_bounds(plan.game)
        self._highest = -np.inf
        self._broken = False
        self._constant_sum = True
        """Whether, so far, each bot's gain has been the others' loss."""

    def add(self, scores: Floats, shares: Floats) -> None:
        """Some deals' scores, and the share of the seats that each column's bot has."""
        if self._declared and len(scores):
            least, most = self._declared
            slack = _ROUNDING * (most - least)
            self._highest = max(self._highest, float(scores.max()))
            self._broken |= bool(scores.min() < least - slack or self._highest > most + slack)
            self._constant_sum &= bool(abs(scores @ shares - self._plan.even).max() <= slack)

    def of_bot(self, share: float) -> Bounds | None:
        """For the score of a bot that has this share of the seats."""
        if self._declared is None or self._broken:
            return None
        plan, constant_sum = self._plan, self._constant_sum
        if plan.is_rate:
            return _shared(self._declared, plan.even, share) if constant_sum else self._declared
        return deal_bounds(
            plan.game,
            share=share,
            rotations=plan.rotations,
            highest=self._highest,
            constant_sum=constant_sum,
        )

    def of_lead(self, share: float) -> Bounds | None:
        """For how far one of two bots is above the table's mean."""
        if (bounds := self.of_bot(share)) is None:
            return None
        if self._constant_sum:
            return bounds[0] - self._plan.even, bounds[1] - self._plan.even
        reach = (1 - share) * (bounds[1] - bounds[0])
        return -reach, reach

    def of_difference(self, share: float, rivals: int | None) -> Bounds | None:
        """For one bot's score less another's, when either meets a bound.

        If they play each other, as one of `rivals` opponents each, the other feels it too.
        """
        if (bounds := self.of_bot(share)) is None:
            return None
        reach = max(abs(bound - self._plan.even) for bound in bounds)
        reach *= 1 + 1 / rivals if rivals else 1
        return -reach, reach

    def notes(self) -> list[str]:
        if self._broken:
            why = "a payoff lay outside the game's payoff_bounds"
        elif self._declared:
            return []
        elif self._plan.game.payoff_bounds is None:
            why = "the game declares no payoff_bounds"
        else:
            why = "its largest payoffs are too large to allow for"
        return [f"Intervals rest on the hands seen, and may miss a rare big result: {why}."]
