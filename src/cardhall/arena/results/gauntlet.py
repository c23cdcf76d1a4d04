"""The result of a gauntlet: several versions of a bot, against the same opponents."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from cardhall.arena.plan import Plan
from cardhall.arena.results import wording
from cardhall.arena.results.standings import TournamentResult, marked
from cardhall.arena.stats.intervals import Comparison, Estimate

_MOST_OPPONENTS_SHOWN = 8


@dataclass(frozen=True)
class Confirmation:
    """The winner's second trial, on fresh deals. The best of many owes some of its lead to luck."""

    bot: str
    """The winner's name."""
    baseline: str
    """The first bot that was entered, or the runner-up if that one won."""
    result: Estimate
    """The winner's mean against the opponents."""
    gain: Estimate
    """The winner's result less the baseline's."""

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        estimates = {"result": self.result.to_dict(), "gain": self.gain.to_dict()}
        return {"bot": self.bot, "baseline": self.baseline, **estimates}

    def in_words(self, plan: Plan) -> str:
        gain, bot, baseline = self.gain, self.bot, self.baseline
        size = f"{wording.amount(gain.mean, plan.unit)} over {baseline}"
        size += f" (95% interval {wording.interval(gain, plan.unit)})"
        opening = "Confirmed on" if gain.low > 0 else "Not confirmed on"
        return f"{opening} fresh deals: {bot} gains {size}."


@dataclass(frozen=True, repr=False)
class GauntletResult(TournamentResult):
    """`bots` are those on trial, and `pairings` has each one's result against each opponent.

    >>> result = cardhall.tournament("holdem", ["fold", "raise"], against=["a=fold"], seed=1)
    >>> result.gains["raise"].mean, result.confirmation.bot
    (75.0, 'raise')
    """

    differences: Mapping[tuple[str, str], Comparison] = field(default_factory=dict)
    """The first bot's result less the second's, paired deal by deal."""
    confirmation: Confirmation | None = None
    """None if it was not asked for, or could not be played."""

    @property
    def gains(self) -> dict[str, Comparison]:
        """Each other bot's result less that of the first one listed."""
        first = self._first()
        return {bot: gap for (bot, other), gap in self.differences.items() if other == first}

    def _first(self) -> str | None:
        """The first bot listed that has a result."""
        ranked = {bot.name for bot in self.bots if bot.place}
        return next((entry.name for entry in self._plan.entries if entry.name in ranked), None)

    def to_dict(self) -> dict[str, Any]:
        differences = [
            {"bot": bot, "less": other, **gap.to_dict()}
            for (bot, other), gap in self.differences.items()
        ]
        gains = [each for each in differences if each["less"] == self._first()]
        confirmation = self.confirmation and self.confirmation.to_dict()
        own = {"differences": differences, "gains": gains, "confirmation": confirmation}
        return super().to_dict() | own

    def _stored(self) -> dict[str, Any]:
        stored = super()._stored()
        # A stored result's pairings are among its own bots, which never meet here.
        return {**stored, "pairings": [], "against": stored["pairings"]}

    def _rivals(self) -> list[str]:
        return list(dict.fromkeys(rival for _, rival in self.pairings))

    def _cross_table(self) -> list[list[str]]:
        ranked = [bot for bot in self.bots if bot.place]
        rivals = self._rivals()[:_MOST_OPPONENTS_SHOWN]
        # If the first bot leads, one column serves for both.
        baselines = {ranked[0].name: "less the leader", self._first(): "gain on the first"}
        headings = [cell for label in baselines.values() for cell in (label, "95% interval")]
        rows = [["(~ is too close to call)", *headings, *rivals]]
        for bot in ranked:
            gaps = [cell for other in baselines for cell in self._gap_cells(bot.name, other)]
            rows.append([self._label(bot), *gaps, *(self._cell(bot.name, r) for r in rivals)])
        return rows

    def _gap_cells(self, bot: str, other: str | None) -> list[str]:
        if other is None or other == bot:
            return [".", "."]
        gap = self.differences[bot, other]
        return [marked(gap, self.unit), wording.interval(gap, self.unit)]
