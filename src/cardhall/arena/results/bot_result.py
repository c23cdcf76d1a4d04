"""What a match or a tournament reports."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from cardhall.arena.outcome import BotStats, Incident
from cardhall.arena.plan import Plan
from cardhall.arena.results import wording
from cardhall.arena.results.accumulator import Stop
from cardhall.arena.results.learning import Stage
from cardhall.arena.stats.intervals import Estimate
from cardhall.core.catalog import game_description
from cardhall.support.tables import text_table
from cardhall.support.templates import notebook_html


@dataclass(frozen=True)
class BotResult(Estimate):
    """A bot's mean result in the run's unit, with its 95% interval from `low` to `high`."""

    name: str
    faults: Mapping[str, int]
    """Counts of illegal moves, crashes and timeouts."""
    adjusted: Estimate | None
    """The same with less luck, if that was asked for."""
    forfeit: str | None
    """Why it forfeited, if it did."""
    _stats: BotStats = field(repr=False, compare=False)
    _history: Sequence[tuple[int, Estimate]] = field(repr=False, compare=False)
    spec: str | None = field(default=None, kw_only=True)
    """What it was entered as, if its name does not tell."""
    remembers: bool = field(default=False, kw_only=True)
    """Whether it gained from meeting deals again, so that only new deals were scored."""
    places: tuple[Estimate, ...] = field(default=(), kw_only=True)
    """In whole games for prizes, how often it finished first, second and so on."""
    by_hands: tuple[Stage, ...] = field(default=(), kw_only=True)
    """Its result in each fifth of its lives, in a match with `block` or a bot that observes."""
    usage: Mapping[str, Any] | None = field(default=None, kw_only=True)
    """A language model's `requests`, `input_tokens`, `output_tokens`, `median_seconds`,
    `slowest_seconds` and `illegal_share`, with those of hands that were not finished."""

    @property
    def mostly_faults(self) -> bool:
        """Whether it faulted on most of its moves, so that its result is the safe action's."""
        return 0 < self._stats.decisions < 2 * sum(self.faults.values())

    def _flagged_name(self) -> str:
        return f"{self.name} (!)" if self.mostly_faults else self.name

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            **super().to_dict(),
            "faults": dict(self.faults),
            "adjusted": self.adjusted and self.adjusted.to_dict(),
            "forfeit": self.forfeit,
            "mostly_faults": self.mostly_faults,
            "spec": self.spec,
            "remembers": self.remembers,
            "places": [each.to_dict() for each in self.places],
            **({"by_hands": [each.to_dict() for each in self.by_hands]} if self.by_hands else {}),
            **({"usage": dict(self.usage)} if self.usage else {}),
        }

    def _details(self) -> dict[str, Any]:
        stats = self._stats
        return {
            **{key: getattr(stats, key) for key in ("decisions", "seconds", "slowest")},
            "incidents": [asdict(incident) for incident in stats.incidents],
            "history": [[deals, *then.to_dict().values()] for deals, then in self._history],
        }


def fault_notes(bots: Sequence[BotResult]) -> list[str]:
    return [
        f"(!) {bot.name} faulted on most of its moves, so its result says little about its play."
        for bot in bots
        if bot.mostly_faults and not bot.forfeit
    ]


@dataclass(frozen=True, repr=False)
class RunResult:
    """What matches and tournaments both report."""

    game: str
    """The game's name."""
    unit: str
    """Of every mean and interval: bb/100, points/hand, win rate or prize share."""
    seed: int
    """What repeats the run."""
    deals: int
    """How many deals, or whole games, are behind each result."""
    bots: Sequence[BotResult]
    """In a match as they were entered, and in a tournament by place."""
    stopped: Stop | None
    """Why the run ended before its last deal, if it did."""
    _plan: Plan = field(compare=False)
    _seconds: float = field(compare=False)
    _verdict: Sequence[str]
    _notes: Sequence[str]

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON. The same seed gives the same dictionary."""
        return {
            "game": self.game,
            "deals": self.deals,
            "unit": self.unit,
            "seed": self.seed,
            "stopped": self.stopped,
            "bots": [bot.to_dict() for bot in self.bots],
            "verdict": [*self._verdict, *self._notes],
        }

    def _stored(self) -> dict[str, Any]:
        plan, summary = self._plan, self.to_dict()
        for listed, bot in zip(summary["bots"], self.bots, strict=True):
            listed.update(bot._details())
        return {
            "kind": plan.kind,
            **game_description(plan.game),
            "planned": plan.deals,
            "whole_games": plan.table is not None,
            "table": plan.table,
            "duplicate": plan.duplicate,
            "even": plan.even,
            **summary,
        }

    def _first_fault(self) -> Incident | None:
        return min((each for bot in self.bots for each in bot._stats.incidents), default=None)

    def _tables(self) -> list[list[list[str]]]:
        return [[wording.score_heading(self._plan), *map(self._row, self.bots)]]

    def _row(self, bot: BotResult) -> list[str]:
        estimates = [bot, bot.adjusted] if bot.adjusted else [bot]
        cells = [cell for each in estimates for cell in wording.score_cells(each, self.unit)]
        return [bot._flagged_name(), *cells, *(f"{count:,}" for count in bot.faults.values())]

    def _all_tables(self) -> list[list[list[str]]]:
        """With prizes, the last shows how often each bot took each place that pays."""
        paid, rows = len(self._plan.prizes), []
        for bot in self.bots:
            if bot.places:
                rows.append([bot.name, *map(wording.rate_cell, bot.places[:paid])])
        heading = ["place (95% interval)", *(str(place + 1) for place in range(paid))]
        return [*self._tables(), [heading, *rows]] if rows else self._tables()

    def _opening(self) -> list[str]:
        heading = wording.heading(self._plan, self.deals, self._seconds)
        return [heading, "\n".join(self._verdict)]

    def _closing(self) -> list[str]:
        key = [f"{name} is {spec}" for name, spec in self._plan.unclear_names.items()]
        return ["\n".join(lines) for lines in (key, self._notes) if lines]

    def __str__(self) -> str:
        tables = map(text_table, self._all_tables())
        return "\n\n".join([*self._opening(), *tables, *self._closing()])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return notebook_html([*self._opening(), *self._all_tables(), *self._closing()])
