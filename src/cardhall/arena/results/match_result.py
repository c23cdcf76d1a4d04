"""A match's result."""

from dataclasses import dataclass, field

from cardhall.arena.results.bot_result import RunResult
from cardhall.arena.results.learning import learning_table
from cardhall.arena.stats.sequential import Decision


@dataclass(frozen=True, repr=False)
class MatchResult(RunResult):
    """Each bot's result, in the order in which they were given.

    >>> print(cardhall.match("holdem", ["raise", "fold"], seed=1))
    holdem · 100 bb · seed 1 · 1,000 deals from both seats · ...
    raise beats fold by 75.0 bb/100 (95% interval 44.9 to 105)
    ...
    """

    decision: Decision | None = field(default=None)
    """What a sequential test found the first bot to be: better, worse or level."""

    def to_dict(self) -> dict[str, object]:
        return {**super().to_dict(), "decision": self.decision}

    def _all_tables(self) -> list[list[list[str]]]:
        """Lives of the default length are too short to show much."""
        shown = [bot for bot in self.bots if bot.by_hands and self._plan.block_is_given]
        curves = (learning_table(bot.name, bot.by_hands, self._plan) for bot in shown)
        return [*super()._all_tables(), *curves]

    def _closing(self) -> list[str]:
        if (fault := self._first_fault()) is None:
            return super()._closing()
        place = f"{'deal' if self._plan.table is None else 'game'} {fault.deal:,}"
        told = f"First fault: {place}, {fault.bot} ({fault.kind}): {fault.reason}"
        return [*super()._closing(), f"{told}\n{fault.details()}".rstrip()]
