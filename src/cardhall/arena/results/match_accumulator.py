"""The account of a match."""

import dataclasses
from collections.abc import Iterator

from cardhall.arena.outcome import Outcome
from cardhall.arena.plan import Block, Plan, is_remote
from cardhall.arena.results import wording
from cardhall.arena.results.accumulator import ResultAccumulator
from cardhall.arena.results.bot_result import BotResult, fault_notes
from cardhall.arena.results.headline import headline
from cardhall.arena.results.match_result import MatchResult
from cardhall.arena.results.match_scores import MatchScores
from cardhall.arena.results.watch import GainWatch, MemoryWatch, gain_with_age
from cardhall.arena.stats.sequential import Decision, SequentialTest
from cardhall.arena.storage.run_folder import result_file
from cardhall.support.user_code import UserCodeError

# A lead that comes from memory shows sooner than the memory does. So while the watch has a doubt
# of this size, a sequential test plays on, for up to so many times the deals.
_DOUBT, _PATIENCE = 0.1, 5


class MatchAccumulator(ResultAccumulator[MatchResult]):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._all = self._scores = MatchScores(plan)
        self._new = MatchScores(dataclasses.replace(plan, duplicate=False))
        """Each deal's first rotation, which no bot can have seen before."""
        self._memory, self._learning = MemoryWatch(plan.may_remember), GainWatch(plan.may_remember)
        self._remembering: dict[int, float] = {}
        self._mortal = [n for n in sorted(plan.may_remember) if not is_remote(plan.entries[n])]
        """The bots that may learn, and that start afresh with each block."""
        self._blocks = self._first_decided = 0
        self._decision: Decision | None = None

    def pending(self) -> Iterator[Block]:
        everyone = tuple(range(len(self.plan.entries)))
        numbers = range(self._blocks, min(self.plan.blocks, self._horizon(self._blocks)))
        return (self._block(number, everyone) for number in numbers)

    def progress(self, under_way: float) -> float:
        return self._all.deals + under_way * min(self.plan.block_size, self.plan.deals)

    def add(self, outcome: Outcome) -> None:
        if not len(outcome.scores):
            raise UserCodeError(next(c.start_failure for c in outcome.stats if c.start_failure))
        super().add(outcome)
        self._blocks += 1
        self._all.add(outcome, self._adjusted(outcome))
        if self.plan.may_remember:
            self._watch(outcome)
        if self.plan.strict and any(stats.incidents for stats in outcome.stats):
            self.stopped = "fault"
        elif self.plan.test:
            self._decision = self._decide(self.plan.test)
            self.stopped = "decided" if self._decision else None

    def _watch(self, outcome: Outcome) -> None:
        number, entries = outcome.block.number, outcome.block.entries
        self._learning.add(number, entries, gain_with_age(outcome.scores))
        if outcome.by_rotation is not None:
            self._memory.add(number, entries, outcome.by_rotation)
            new = outcome.first_rotation()
            self._new.add(new, new.scores)

    def _heed_alarms(self) -> None:
        self._remembering = self._remembering or self._memory.alarms()
        self._scores = self._new if self._remembering else self._all

    def _decide(self, test: SequentialTest) -> Decision | None:
        decision = test.decide(self._scores.lead(0, 1), self._scores.deals)
        if decision is None or self._remembering:
            return decision
        self._heed_alarms()
        if self._remembering:
            return self._decide(test)
        self._first_decided = self._first_decided or self._blocks
        last_block = min(_PATIENCE * self._first_decided, self.plan.blocks)
        return None if self._blocks < last_block and self._memory.alarms(_DOUBT) else decision

    def result(self, seconds: float) -> MatchResult:
        plan = self.plan
        self._heed_alarms()
        bots = tuple(map(self._bot_result, range(len(plan.entries))))
        memory_notes = [
            f"{wording.remembers(plan.entries[entry].name, gain, plan.unit)} So each deal counts "
            "only from its first rotation, when it was new."
            for entry, gain in self._remembering.items()
        ]
        return MatchResult(
            game=plan.game.name,
            unit=plan.unit,
            seed=plan.seed,
            deals=self._scores.deals,
            bots=bots,
            stopped=self.stopped,
            decision=self._decision,
            _plan=plan,
            _seconds=seconds,
            _verdict=headline(self._scores, self._decision) + memory_notes,
            _notes=fault_notes(bots) + self._notes(),
        )

    def _bot_result(self, bot: int) -> BotResult:
        scores = self._scores
        return BotResult(
            **vars(scores.result(bot, adjusted=False)),
            **self._about(bot),
            adjusted=scores.result(bot) if self.plan.adjust else None,
            remembers=bot in self._remembering,
            places=scores.places(bot),
            by_hands=scores.stages(bot) if bot in self._mortal else (),
            _history=scores.history(bot),
        )

    def files(self, result: MatchResult) -> dict[str, str]:
        return result_file(result._stored())

    def _learning_notes(self) -> list[str]:
        curve, alarms = self._scores.curve, self._learning.alarms()
        improved = [bot for bot in self._mortal if bot in alarms or curve.has_improved(bot)]
        level = [
            bot for bot in improved if self.plan.block_is_given and curve.has_levelled_off(bot)
        ]
        notes = [wording.levelled_off(self.plan.entries[bot].name, self.plan) for bot in level]
        return notes + self._learner_notes({*improved} - {*level})

    def _notes(self) -> list[str]:
        plan, scores = self.plan, self._scores
        planned = wording.counted(plan.deals, plan)
        notes = self._stop_and_usage_notes(f"after {self._all.deals:,} of {planned}")
        if self.stopped == "fault":
            notes.append("Stopped at the first fault.")
        if plan.test:
            notes.append(
                f"Sequential test: at most a {100 * plan.test.error:g}% chance of a wrong winner, "
                f"or of calling a lead of {plan.test.margin:g} {plan.unit} level."
            )
        if plan.adjust and scores.deals:
            errors = scores.score(0, adjusted=False).error, scores.score(0).error
            notes.append(wording.saving(*errors))
        if not plan.duplicate and any(map(is_remote, plan.entries)):
            notes.append("A remote bot cannot be made to forget, so the deals are independent.")
        notes += self._learning_notes()
        for entry, reason in self.forfeits.items():
            name = plan.entries[entry].name
            notes.append(f"{name} forfeits, and played safe moves since: {reason}")
        return notes + scores.bounds.notes()
