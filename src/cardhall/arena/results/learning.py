"""A bot's result by how long it has been alive, which shows whether it learns."""

import dataclasses
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardhall.arena.plan import Plan
from cardhall.arena.results import wording
from cardhall.arena.stats.intervals import Bounds, Estimate, Floats, Moments, Sample

STAGES = 5
_FALSE_ALARMS = 25  # as `comparisons`: one end of an interval is then wrong once in 1,000
_LIKELY = 1.65  # standard errors, which a level bot exceeds once in 20
_PLOT_WIDTH = 31


@dataclass(frozen=True)
class Stage(Estimate):
    """A bot's result over one stretch of each of its lives."""

    first: int
    """The stretch's first hand, or whole game, counted from 1."""
    last: int
    """Its last."""

    def to_dict(self) -> dict[str, Any]:
        return {"first": self.first, "last": self.last, **super().to_dict()}


class LearningCurve:
    """Over whole lives. Each is one unit, so a stage's interval is as honest as the match's."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._life = plan, min(plan.block_size, plan.deals)
        self._edges = [self._life * stage // STAGES for stage in range(STAGES + 1)]
        self._lengths = np.diff(self._edges)[:, None]
        self._means = Moments(STAGES * len(plan.entries))

    def add(self, scores: Floats) -> None:
        if len(scores) == self._life >= 2 * STAGES:
            totals = np.add.reduceat(scores, self._edges[:-1])
            self._means.add((totals / self._lengths).reshape(1, -1))

    def _sample(self, bot: int, by_stage: Sequence[float] | Floats) -> Sample:
        weights = np.outer(by_stage, np.eye(len(self._plan.entries))[bot]).ravel()
        sample = self._means.sample(weights)
        return dataclasses.replace(sample, deals=sample.count * (self._life // STAGES))

    def stages(self, bot: int, bounds: Bounds | None) -> tuple[Stage, ...]:
        if not self._means.deals:
            return ()
        found = []
        for only, (before, last) in zip(
            np.eye(STAGES), itertools.pairwise(self._edges), strict=True
        ):
            estimate = self._sample(bot, only).bounded(bounds).estimate(is_rate=self._plan.is_rate)
            found.append(Stage(**vars(estimate), first=before + 1, last=last))
        return tuple(found)

    def has_improved(self, bot: int) -> bool:
        """Whether it does clearly better late in its lives than early."""
        gains = (self._sample(bot, weights) for weights in ([-1, -1, 0, 1, 1], [-4, 1, 1, 1, 1]))
        return any(gain.estimate(comparisons=2 * _FALSE_ALARMS).low > 1e-9 for gain in gains)

    def has_levelled_off(self, bot: int) -> bool:
        """Whether nothing shows that it does better at the end than in the middle."""
        late = self._sample(bot, [0, 0, -1, 0, 1])
        return bool(self._means.deals) and late.mean <= _LIKELY * late.error + 1e-9


def learning_table(name: str, stages: Sequence[Stage], plan: Plan) -> list[list[str]]:
    """Its last column plots each interval, on one scale."""
    ends = [end for each in stages for end in (each.low, each.mean, each.high) if np.isfinite(end)]
    least, span = min(ends), (max(ends) - min(ends)) or 1.0
    rows = [[f"{name}, by {'hands' if plan.table is None else 'games'} played"]]
    rows[0] += [f"{'adjusted ' * plan.adjust}{plan.unit}", "95% interval", ""]
    for stage in stages:
        low, mean, high = (
            round((_PLOT_WIDTH - 1) * ((end if np.isfinite(end) else stage.mean) - least) / span)
            for end in (stage.low, stage.mean, stage.high)
        )
        plot = f"{' ' * low}{'-' * (mean - low)}o{'-' * (high - mean)}".ljust(_PLOT_WIDTH)
        cells = wording.score_cells(stage, plan.unit)
        rows.append([f"{stage.first:,} to {stage.last:,}", *cells, f"|{plot}|"])
    return rows
