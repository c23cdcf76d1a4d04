"""A run's stored result, checked, since anyone may have edited the file."""

import itertools
import re
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, Field, ValidationError

from cardhall.arena.plan import RATES
from cardhall.arena.results import wording
from cardhall.arena.storage.run_folder import read_result
from cardhall.bots.catalog import built_in_bots
from cardhall.core.catalog import built_in_specs
from cardhall.core.options import as_typed
from cardhall.core.spec import hands_in
from cardhall.report.charts import Curve, CurvePlot, Point, Span
from cardhall.support.errors import CardhallError, printable

Number = Annotated[float, Field(ge=-1e30, le=1e30)]
Count = Annotated[int, Field(ge=0, le=10**18)]


class Score(BaseModel):
    mean: Number | None
    low: Number | None
    high: Number | None

    @property
    def figures(self) -> list[float]:
        """The mean and its interval, or nothing if one of them is unknown."""
        known = [each for each in (self.mean, self.low, self.high) if each is not None]
        return known if len(known) == 3 else []


class StoredStage(Score):
    first: Count
    last: Count


class StoredIncident(BaseModel):
    deal: Count
    kind: str
    reason: str
    traceback: str = ""
    view: str = ""


class StoredBot(Score):
    name: str
    spec: str | None = None
    faults: dict[str, Count]
    adjusted: Score | None = None
    forfeit: str | None = None
    mostly_faults: bool = False
    remembers: bool = False
    places: list[Score] = []
    by_hands: list[StoredStage] = []
    decisions: Count = 0
    seconds: Number = 0
    slowest: Number = 0
    incidents: list[StoredIncident] = []
    history: list[tuple[Count, Number | None, Number | None, Number | None]] = []
    place: int | None = None
    level_with: list[str] = []

    @property
    def best(self) -> Score:
        return self.adjusted or self

    @property
    def built_in(self) -> bool:
        return re.split("[:,]", self.spec or self.name)[0].lower() in built_in_bots()

    @property
    def flag(self) -> str:
        if self.forfeit:
            return "forfeited"
        if self.mostly_faults:
            return "mostly faults"
        return "new deals only" if self.remembers else ""

    @property
    def troubled(self) -> bool:
        return bool(self.incidents or self.forfeit)


class Pairing(Score):
    bot: str
    against: str
    clear: bool | None = None
    """Allowing for every comparison in the table. Older results do not say."""


class Run(BaseModel):
    """With what the templates ask of it. Its intervals are the run's own: a page computes none."""

    COLOURS: ClassVar[int] = 8  # with more bots than this, each gets a chart of its own
    COLUMNS: ClassVar[int] = 10  # with more, a list of rivals for each replaces the cross-table

    kind: str
    game: str
    options: dict[str, Any]
    table: dict[str, Any] | None = None
    seed: int
    deals: Count
    whole_games: bool
    duplicate: bool
    unit: str
    even: Number
    verdict: list[str]
    bots: list[StoredBot] = Field(min_length=1)
    pairings: list[Pairing] = []

    @property
    def rounds(self) -> str:
        return "games" if self.whole_games else "deals"

    @property
    def is_rate(self) -> bool:
        return self.unit in RATES

    @property
    def winnings(self) -> str:
        """What the unit counts."""
        spec = built_in_specs().get(self.game)
        return (spec and spec.winnings) or self.unit.partition("/")[0]

    @property
    def adjusted(self) -> bool:
        return any(bot.adjusted for bot in self.bots)

    @property
    def settings(self) -> list[str]:
        return [
            f"{name} {as_typed(tuple(value) if isinstance(value, list) else value)}"
            for name, value in (self.options | (self.table or {})).items()
            if value not in (None, [], ())
        ]

    @property
    def own_bots_first(self) -> list[StoredBot]:
        return sorted(self.bots, key=lambda bot: bot.built_in)

    @cached_property
    def meetings(self) -> dict[tuple[str, str], Pairing]:
        return {(each.bot, each.against): each for each in self.pairings if each.mean is not None}

    @cached_property
    def largest_lead(self) -> float:
        return max(abs((each.mean or 0) - self.even) for each in self.pairings) or 1

    def is_clear(self, pairing: Pairing) -> bool:
        if pairing.clear is not None or pairing.low is None or pairing.high is None:
            return bool(pairing.clear)
        return not pairing.low <= self.even <= pairing.high

    def places_of(self, names: list[str]) -> str:
        """With runs of places joined, as in `2, 4–9`."""
        places = sorted({bot.place for bot in self.bots if bot.place and bot.name in names})
        runs = itertools.groupby(enumerate(places), lambda each: each[1] - each[0])
        spans = ([place for _, place in run] for _, run in runs)
        return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in spans)

    def colour(self, bot: StoredBot) -> str:
        """A class of the style sheet."""
        return f"c{self.bots.index(bot) if len(self.bots) <= self.COLOURS else 0}"

    def number(self, value: float | None, *, signed: bool = True) -> str:
        if value is None:
            return "–"
        return wording.number(value, self.unit, signed=signed).replace("-", "−")

    def interval(self, score: Score) -> str:
        if score.low is None:
            return "–"
        return " to ".join(self.number(end, signed=False) for end in (score.low, score.high))

    def span(self) -> Span:
        """Of the bots' intervals."""
        return Span.of([self.even, *(value for bot in self.bots for value in bot.best.figures)])

    def chart(self) -> CurvePlot | None:
        """The results over time, if there are any."""
        curves = [curve for curve in map(self._curve, self.bots) if len(curve.points) > 1]
        if not curves or not self.deals:
            return None
        even = self.even if self.is_rate else 0.0
        values = [value for curve in curves for point in curve.points for value in point[1:]]
        return CurvePlot(curves, self.deals, Span.of([even, *values]), even, self.is_rate)

    def learning_chart(self) -> CurvePlot | None:
        """The results by hands played, each at the middle of its stretch."""
        curves, life = [], 0
        for bot in self.bots:
            known = [stage for stage in bot.by_hands if stage.figures]
            if points := [Point((each.first + each.last) // 2, *each.figures) for each in known]:
                curves.append(Curve(bot.name, self.colour(bot), points))
                life = max(life, known[-1].last)
        values = [value for curve in curves for point in curve.points for value in point[1:]]
        span = Span.of([self.even, *values])
        return CurvePlot(curves, life, span, self.even, self.is_rate) if life else None

    def _curve(self, bot: StoredBot) -> Curve:
        points = [] if self.is_rate else [Point(0, 0, 0, 0)]
        for deals, *figures in bot.history:
            means = [each for each in figures if each is not None]
            if len(means) < len(figures):
                continue
            if self.is_rate:
                points.append(Point(deals, *(min(max(rate, 0), 1) for rate in means)))
            else:
                points.append(Point(deals, *(mean * deals / hands_in(self.unit) for mean in means)))
        return Curve(bot.name, self.colour(bot), points)


def read_run(folder: Path) -> Run:
    """With the bots best first."""
    try:
        run = Run.model_validate(read_result(folder))
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        problem = f"the result in {folder} is damaged at {field}: {first['msg']}"
        raise CardhallError(printable(problem)) from None
    if run.kind == "match":
        run.bots.sort(key=lambda bot: -(bot.best.mean or 0))
        means = [bot.best.mean or 0 for bot in run.bots]
        for bot, mean in zip(run.bots, means, strict=True):
            bot.place = means.index(mean) + 1
    return run
