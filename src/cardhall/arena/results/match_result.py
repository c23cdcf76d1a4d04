"""The account of a match, and its verdict."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from cardhall.arena.outcome import Outcome
from cardhall.arena.plan import Block, Plan, is_built_in, is_remote
from cardhall.arena.results import wording
from cardhall.arena.results.accumulator import ResultAccumulator
from cardhall.arena.results.bot_result import BotResult, RunResult, fault_notes
from cardhall.arena.results.rotation_watch import RotationWatch
from cardhall.arena.results.score_bounds import ScoreBounds
from cardhall.arena.stats.intervals import Batches, Estimate, Moments, Sample
from cardhall.arena.stats.sequential import Decision
from cardhall.arena.storage.run_folder import result_file
from cardhall.support.user_code import UserCodeError


@dataclass(frozen=True, repr=False)
class MatchResult(RunResult):
    """Each bot's result, in the order in which they were given."""

    decision: Decision | None = field(default=None)
    """What a sequential test found the first bot to be: better, worse or level."""

    def to_dict(self) -> dict[str, object]:
        return {**super().to_dict(), "decision": self.decision}

    def _closing(self) -> list[str]:
        if (fault := self._first_fault()) is None:
            return super()._closing()
        place = f"{'deal' if self._plan.table is None else 'game'} {fault.deal:,}"
        told = f"First fault: {place}, {fault.bot} ({fault.kind}): {fault.reason}"
        return [*super()._closing(), f"{told}\n{fault.details()}".rstrip()]


class MatchAccumulator(ResultAccumulator[MatchResult]):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        bots = len(plan.entries)
        self._raw, self._batches = Moments(bots), Batches(bots)
        self._best = Moments(bots) if plan.adjust else self._raw
        self._alone = np.eye(bots)
        (lineup,) = plan.lineups(Block(0, tuple(range(bots))))
        self._shares = np.bincount(lineup) / len(lineup)
        self._bounds, self._watch = ScoreBounds(plan), RotationWatch(plan)
        self._blocks = 0
        self._decision: Decision | None = None

    def pending(self) -> Iterator[Block]:
        everyone = tuple(range(len(self.plan.entries)))
        numbers = range(self._blocks, min(self.plan.blocks, self._horizon(self._blocks)))
        return (self._block(number, everyone) for number in numbers)

    def progress(self, under_way: float) -> float:
        return self._raw.deals + under_way * min(self.plan.block_size, self.plan.deals)

    def add(self, outcome: Outcome) -> None:
        if not len(outcome.scores):
            raise UserCodeError(next(c.start_failure for c in outcome.stats if c.start_failure))
        super().add(outcome)
        self._blocks += 1
        self._raw.add(outcome.scores)
        self._batches.add(outcome.scores)
        self._bounds.add(outcome.scores, self._shares)
        self._watch.add(outcome)
        if self.plan.adjust:
            self._best.add(self._adjusted(outcome))
        if self.plan.strict and any(stats.incidents for stats in outcome.stats):
            self.stopped = "fault"
        elif self.plan.test:
            self._decision = self.plan.test.decide(self._lead(0, 1), self._raw.deals)
            self.stopped = "decided" if self._decision else None

    @property
    def _by_blocks(self) -> bool:
        """Whether a bot may learn, which would tie the deals of a block together."""
        if self._blocks < 2:
            return False
        users = [place for place, entry in enumerate(self.plan.entries) if not is_built_in(entry)]
        learns = any(self.stats[place].learns for place in users)
        drifts = any(self._raw.drifts(self._alone[place]) for place in users)
        return self.plan.learning or learns or drifts

    def _score(self, moments: Moments, bot: int) -> Sample:
        sample = moments.sample(self._alone[bot], by_blocks=self._by_blocks)
        return sample.bounded(self._bounds.of_bot(self._shares[bot]))

    def _lead(self, bot: int, rival: int) -> Sample:
        """Of two bots, how far one is above the table's mean. Among more, above the other."""
        share = self._shares[bot]
        if len(self.plan.entries) > 2:
            weights = self._alone[bot] - self._alone[rival]
            bounds = self._bounds.of_difference(min(share, self._shares[rival]), 1)
        else:
            weights, bounds = self._alone[bot] - self._shares, self._bounds.of_lead(share)
        return self._best.sample(weights, by_blocks=self._by_blocks).bounded(bounds)

    def _estimate(self, sample: Sample, *, is_rate: bool = False) -> Estimate:
        # An ordinary interval is too narrow for a match that stops when it likes the look.
        if self.plan.test:
            return self.plan.test.interval(sample)
        return sample.estimate(is_rate=is_rate)

    def result(self, seconds: float) -> MatchResult:
        plan = self.plan
        bots = tuple(map(self._bot_result, range(len(plan.entries))))
        facts = (plan.game.name, plan.unit, plan.seed, self._raw.deals, bots, self.stopped)
        words = [*self._verdict(), *self._watch.warnings()], [*fault_notes(bots), *self._notes()]
        return MatchResult(*facts, plan, seconds, *words, self._decision)

    def _bot_result(self, bot: int) -> BotResult:
        plan, stats, name = self.plan, self.stats[bot], self.plan.entries[bot].name
        score, is_rate = self._score(self._raw, bot), plan.is_rate
        raw = self._estimate(score, is_rate=is_rate)
        best = self._estimate(self._score(self._best, bot), is_rate=is_rate)
        history = self._batches.history(self._batches.mean_of([bot]), score.bounds, is_rate=is_rate)
        about = (
            stats.faults,
            best if plan.adjust else None,
            self.forfeits.get(bot),
            stats,
            history,
        )
        return BotResult(
            raw.mean, raw.low, raw.high, name, *about, spec=plan.unclear_names.get(name)
        )

    def files(self, result: MatchResult) -> dict[str, str]:
        return result_file(result._stored())

    def _verdict(self) -> list[str]:
        plan, deals = self.plan, self._raw.deals
        if not deals:
            return ["No block of deals was finished."]
        means = [self._best.sample(weights, by_blocks=False).mean for weights in self._alone]
        rivals = (0, 1) if plan.test else range(len(means))
        first, second, *_ = sorted(rivals, key=lambda bot: -means[bot])
        ahead, behind = plan.entries[first].name, plan.entries[second].name
        sample = self._lead(first, second)
        lead = self._estimate(sample)
        clear = not lead.holds(0)
        if plan.is_rate and len(means) == 2:
            share = self._estimate(self._score(self._best, first), is_rate=True)
            clear = not share.holds(plan.even)
            size = f"with a win rate of {wording.number(share.mean, plan.unit)}"
        else:
            share, size = lead, f"by {wording.number(lead.mean, plan.unit)} {plan.unit}"
        size += f" (95% interval {wording.interval(share, plan.unit)})"
        if self._decision == "level" and plan.test:
            within = f"{plan.test.margin:g} {plan.unit}"
            return [f"{ahead} and {behind} are level to within {within}: {ahead} leads {size}"]
        if self._decision or (clear and not plan.test):
            return [f"{ahead} beats {behind} {size}"]
        if sample.error == 0 and abs(sample.mean) < 1e-12:
            return [f"Too close to call: {ahead} and {behind} did the same on every deal."]
        return [f"Too close to call: {ahead} leads {behind} {size}", self._advice(sample)]

    def _advice(self, lead: Sample) -> str:
        if abs(lead.mean) < 1e-12 or not math.isfinite(lead.error):
            return "More deals may settle it."
        growth = lead.growth_to_settle()
        deals = wording.counted(int(float(f"{growth * self._raw.deals:.1e}")), self.plan)
        if growth > 2 * lead.bounded(None).growth_to_settle():
            return f"One rare big loss could undo that lead; ruling it out takes about {deals}."
        fewer = ", or fewer with --adjust" * (self.plan.unit == "bb/100" and not self.plan.adjust)
        return f"A lead of that size takes about {deals} to settle{fewer}."

    def _notes(self) -> list[str]:
        plan, notes = self.plan, []
        if self.stopped == "interrupted":
            notes.append(
                f"Interrupted after {self._raw.deals:,} of {wording.counted(plan.deals, plan)}."
            )
        if self.stopped == "fault":
            notes.append("Stopped at the first fault.")
        if plan.test:
            notes.append(
                f"Sequential test: at most a {100 * plan.test.error:g}% chance of a wrong winner, "
                f"or of calling a lead of {plan.test.margin:g} {plan.unit} level."
            )
        if plan.adjust and self._raw.deals:
            errors = (self._score(each, 0).error for each in (self._raw, self._best))
            notes.append(wording.saving(*errors))
        if not plan.duplicate and any(map(is_remote, plan.entries)):
            notes.append("A remote bot cannot be made to forget, so the deals are independent.")
        if self._by_blocks:
            size = wording.counted(plan.block_size, plan)
            notes.append(f"Intervals are over blocks of {size}, as a bot may learn within one.")
        for entry, reason in self.forfeits.items():
            notes.append(
                f"{plan.entries[entry].name} forfeits, and played safe moves since: {reason}"
            )
        return notes + self._bounds.notes()
