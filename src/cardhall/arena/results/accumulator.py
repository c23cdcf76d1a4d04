"""A run's account. It takes outcomes in one fixed order, so workers and resuming change nothing."""

from collections.abc import Collection, Iterator
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from cardhall.arena.outcome import BotStats, Outcome
from cardhall.arena.plan import Block, Plan, is_model, is_remote
from cardhall.arena.results import wording
from cardhall.arena.stats.intervals import Floats
from cardhall.bots.outages import Halt, HaltCause

Stop: TypeAlias = Literal["interrupted", "fault", "decided"] | HaltCause
Result = TypeVar("Result")


class ResultAccumulator(Generic[Result]):
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.stats = [BotStats() for _ in plan.entries]
        self.forfeits: dict[int, str] = {}
        """Why each entry that is out had to leave."""
        self.stopped: Stop | None = None
        self.stop_notes: list[str] = []
        """More about why it stopped."""
        self._luck = None
        if plan.adjust:
            from cardhall.arena.aivat.adjuster import LuckAdjuster

            self._luck = LuckAdjuster(plan)

    def pending(self) -> Iterator[Block]:
        """Blocks to play next, if nobody else forfeits. Ask again when they are done."""
        raise NotImplementedError

    def progress(self, under_way: float) -> float:
        """Deals played, out of the plan's, counting this many more blocks."""
        raise NotImplementedError

    def result(self, seconds: float) -> Result:
        raise NotImplementedError

    def files(self, result: Result) -> dict[str, str]:
        """What to write into the run's folder at the end, by name."""
        raise NotImplementedError

    def add(self, outcome: Outcome) -> None:
        for entry, stats in zip(outcome.block.entries, outcome.stats, strict=True):
            total = self.stats[entry]
            total.add(stats)
            if reason := total.forfeit(self.plan.restarts):
                self.forfeits.setdefault(entry, reason)

    def halt(self, halt: Halt) -> None:
        self.stopped = halt.cause
        advice = " To go on, raise its budget=." if halt.cause == "budget" else ""
        self.stop_notes.append(f"{halt}.{advice}")

    def _stop_and_usage_notes(self, played: str) -> list[str]:
        """`played` says when the run stopped, if it did."""
        notes = list(self.stop_notes)
        if self.stopped not in (None, "fault", "decided"):
            verb = "Interrupted" if self.stopped == "interrupted" else "Stopped"
            notes.insert(0, f"{verb} {played}.")
        usages = {each.name: each.model.usage() for each in filter(is_model, self.plan.entries)}
        return notes + [
            wording.usage(name, used) for name, used in usages.items() if used["requests"]
        ]

    def _about(self, entry: int) -> dict[str, Any]:
        """The fields of a bot's result that do not depend on its scores."""
        given, stats = self.plan.entries[entry], self.stats[entry]
        return {
            "name": given.name,
            "spec": self.plan.unclear_names.get(given.name),
            "faults": stats.faults,
            "forfeit": self.forfeits.get(entry),
            "usage": given.model.usage() if is_model(given) else None,
            "_stats": stats,
        }

    def _learner_notes(self, improving: Collection[int] = ()) -> list[str]:
        """`improving` are those that do better late in a block than early."""
        notes = []
        for number, (entry, stats) in enumerate(zip(self.plan.entries, self.stats, strict=True)):
            if is_remote(entry):
                continue
            if number in improving:
                notes.append(wording.cut_short(f"{entry.name} is still learning", self.plan))
            elif stats.learns and not self.plan.block_is_given:
                notes.append(wording.cut_short(f"{entry.name} may still be learning", self.plan))
        return notes

    def _adjusted(self, outcome: Outcome) -> Floats:
        return self._luck.adjusted(outcome) if self._luck else outcome.scores

    def _horizon(self, block: int) -> int:
        """The first later block that must wait for this one."""
        return (self._luck and self._luck.horizon(block)) or 2**62

    def _block(self, number: int, entries: tuple[int, ...]) -> Block:
        opponent_models = self._luck.opponent_models(number, entries) if self._luck else ()
        return Block(
            number, entries, frozenset(self.forfeits).intersection(entries), opponent_models
        )
