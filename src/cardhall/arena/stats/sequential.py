"""Stopping as soon as a match is decided, without the errors that peeking would bring."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from cardhall.arena.stats.intervals import LEVEL, Bounds, Estimate, Sample

Decision: TypeAlias = Literal["better", "worse", "level"]

# Without bounds, or over blocks, the test leans on the measured variance, so it waits until that is
# worth something. Calling bots level takes longer, as the deals on which they differ may be rare.
LEAST_SAMPLES = 25
_LEAST_DEALS = 200
_LEAST_DEALS_FOR_LEVEL = 1000

# The bettors' stakes, each half the last, and the shares of the capital that they start with.
_BETTORS = np.arange(40)
_STAKES = 1.6 / 2.0**_BETTORS
_LOG_CAPITAL = -np.log((_BETTORS + 2) * (_BETTORS + 3) / 2)
_HALVINGS = 50


@dataclass(frozen=True)
class SequentialTest:
    margin: float
    """The smallest lead that matters."""
    error: float
    """The chance of naming a winner that is not better, and of missing a lead of `margin`."""

    def interval(self, lead: Sample) -> Estimate:
        """A 95% interval that holds at every look at once."""
        if lead.count < LEAST_SAMPLES:
            return lead.within(math.inf)
        if lead.bounds is None:
            return lead.within(self._normal_radius(lead, 1 - LEVEL))
        ends = []
        for ruled_out in lead.bounds:
            possible = lead.mean
            for _ in range(_HALVINGS):
                middle = (possible + ruled_out) / 2
                if self._rules_out(lead, middle, 1 - LEVEL):
                    ruled_out = middle
                else:
                    possible = middle
            ends.append(ruled_out)
        return Estimate(lead.mean, *ends)

    def decide(self, lead: Sample, deals: int) -> Decision | None:
        if lead.count < LEAST_SAMPLES or deals < _LEAST_DEALS:
            return None
        if self._rules_out(lead, 0, self.error):
            return "better" if lead.mean > 0 else "worse"
        if deals < _LEAST_DEALS_FOR_LEVEL or abs(lead.mean) >= self.margin:
            return None
        edges = (-self.margin, self.margin)
        return "level" if all(self._rules_out(lead, edge, self.error) for edge in edges) else None

    def _rules_out(self, lead: Sample, value: float, error: float) -> bool:
        """Whether the true mean is on this side of `value`, but for a chance of `error` / 2."""
        if lead.bounds is None:
            return abs(lead.mean - value) > self._normal_radius(lead, error)
        if not lead.bounds[0] <= value <= lead.bounds[1]:
            return True
        return _log_wealth(lead, lead.bounds, value) >= math.log(2) - math.log(error)

    def _normal_radius(self, lead: Sample, error: float) -> float:
        """Robbins's normal-mixture bound, which trusts the measured variance."""
        if not lead.error:
            return 0.0
        evidence = min(max(self.margin / lead.error, 1e-100), 1e100) ** 2
        surprise = math.log1p(evidence) - 2 * math.log(error)
        return lead.error * math.sqrt((1 + 1 / evidence) * surprise)


def _log_wealth(lead: Sample, bounds: Bounds, value: float) -> float:
    """At least what a capital of 1 would have grown to, betting on each deal to beat `value`.

    Were `value` the true mean, the bets would be fair, and the chance of ever reaching 1/p at most
    p (Waudby-Smith and Ramdas, 2024). Fan's inequality bounds each bettor's wealth by the sum and
    the squares of the scores. It needs the worst loss, which is how the bounds come in.
    Where the unit is a start, the squares are the starts' and the worst loss is still one deal's.
    """
    (least, most), deals, gap = bounds, lead.deals or lead.count, abs(lead.mean - value)
    worst = max(lead.mean - least if value < lead.mean else most - lead.mean, gap)
    if not gap or least == most:
        return 0.0
    stakes = _STAKES / (most - least)
    solvent = stakes * worst < 1
    stakes, at_risk = stakes[solvent], stakes[solvent] * worst
    squares = (deals * lead.error) ** 2 + (deals * gap) ** 2 / lead.count
    drag = (-np.log1p(-at_risk) - at_risk) * squares / worst**2
    return float(np.logaddexp.reduce(_LOG_CAPITAL[solvent] + stakes * deals * gap - drag))
