"""A run's account. It takes outcomes in one fixed order, so workers and resuming change nothing."""

from collections.abc import Iterator
from typing import Generic, Literal, TypeAlias, TypeVar

from cardhall.arena.luck.fit import LuckFit
from cardhall.arena.outcome import Conduct, Outcome
from cardhall.arena.plan import Block, Plan
from cardhall.arena.stats import Floats

Stop: TypeAlias = Literal["interrupted", "fault", "decided"]
Result = TypeVar("Result")


class Ledger(Generic[Result]):
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.conduct = [Conduct() for _ in plan.entries]
        self.forfeits: dict[int, str] = {}
        """Why each entry that is out had to leave."""
        self.stopped: Stop | None = None
        self._fits: dict[tuple[int, ...], LuckFit] = {}

    def pending(self) -> Iterator[Block]:
        """The blocks still to play, if nobody else forfeits."""
        raise NotImplementedError

    def progress(self) -> float:
        """Deals played, out of the plan's."""
        raise NotImplementedError

    def result(self, seconds: float) -> Result:
        raise NotImplementedError

    def files(self, result: Result) -> dict[str, str]:
        """What to write into the run's folder at the end, by name."""
        raise NotImplementedError

    def add(self, outcome: Outcome) -> None:
        for entry, conduct in zip(outcome.block.entries, outcome.conduct, strict=True):
            total = self.conduct[entry]
            total.add(conduct)
            if total.start_failure:
                self.forfeits.setdefault(entry, total.start_failure)
            elif total.setbacks > self.plan.restarts:
                reason = f"it timed out or died more than {self.plan.restarts} times"
                self.forfeits.setdefault(entry, reason)

    def _adjusted(self, outcome: Outcome) -> Floats:
        if not self.plan.adjust:
            return outcome.scores
        if outcome.block.entries not in self._fits:
            self._fits[outcome.block.entries] = LuckFit(self.plan.game, len(outcome.block.entries))
        return self._fits[outcome.block.entries].adjust(outcome.scores, outcome.luck)
