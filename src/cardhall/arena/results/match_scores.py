"""A match's scores so far, and their intervals."""

import numpy as np

from cardhall.arena.outcome import Outcome
from cardhall.arena.plan import Plan
from cardhall.arena.results.learning import LearningCurve, Stage
from cardhall.arena.results.score_bounds import ScoreBounds
from cardhall.arena.stats.intervals import Batches, Estimate, Floats, Moments, Sample


class MatchScores:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.bounds, self.shares = plan, ScoreBounds(plan), plan.seat_shares
        bots, unit = len(plan.entries), plan.deals_per_unit()
        self._raw, self._batches = Moments(bots, unit), Batches(bots, unit)
        self._adjusted = Moments(bots, unit) if plan.adjust else self._raw
        self._places = [Moments(bots, unit) for _ in range(plan.places)]
        self._alone = np.eye(bots)
        self.curve = LearningCurve(plan)

    @property
    def deals(self) -> int:
        return self._raw.deals

    def add(self, outcome: Outcome, adjusted: Floats) -> None:
        self._raw.add(outcome.scores)
        self._batches.add(outcome.scores)
        self.bounds.add(outcome.scores, self.shares)
        if self.plan.adjust:
            self._adjusted.add(adjusted)
        # A plain bot's blocks are so short that the curve would slow its match.
        if self.plan.block_is_given or any(stats.learns for stats in outcome.stats):
            self.curve.add(adjusted)
        if outcome.places is not None:
            for place, moments in enumerate(self._places):
                moments.add(outcome.places[:, :, place])

    def score(self, bot: int, *, adjusted: bool = True) -> Sample:
        sample = (self._adjusted if adjusted else self._raw).sample(self._alone[bot])
        return sample.bounded(self.bounds.of_bot(self.shares[bot]))

    def above_table(self, bot: int) -> Sample:
        """How far a bot is above the mean of all the seats."""
        sample = self._adjusted.sample(self._alone[bot] - self.shares)
        return sample.bounded(self.bounds.of_lead(self.shares[bot]))

    def lead(self, bot: int, rival: int) -> Sample:
        """Of two bots, how far one is above the table's mean. Among more, above the other."""
        if len(self.shares) == 2:
            return self.above_table(bot)
        sample = self._adjusted.sample(self._alone[bot] - self._alone[rival])
        return sample.bounded(self.bounds.of_difference(self.shares[[bot, rival]].min(), 1))

    def estimate(self, sample: Sample, *, is_rate: bool = False) -> Estimate:
        # An ordinary interval is too narrow for a match that stops when it likes the look.
        if self.plan.test:
            return self.plan.test.interval(sample)
        return sample.estimate(is_rate=is_rate)

    def result(self, bot: int, *, adjusted: bool = True) -> Estimate:
        return self.estimate(self.score(bot, adjusted=adjusted), is_rate=self.plan.is_rate)

    def places(self, bot: int) -> tuple[Estimate, ...]:
        samples = (each.sample(self._alone[bot]) for each in self._places if each.deals)
        return tuple(sample.estimate(is_rate=True) for sample in samples)

    def stages(self, bot: int) -> tuple[Stage, ...]:
        return self.curve.stages(bot, self.bounds.of_bot(self.shares[bot]))

    def history(self, bot: int) -> list[tuple[int, Estimate]]:
        sums, bounds = self._batches.mean_of([bot]), self.bounds.of_bot(self.shares[bot])
        return self._batches.history(sums, bounds, is_rate=self.plan.is_rate)
