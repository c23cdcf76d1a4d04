"""What a run of training made, in words, as JSON and as a page."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cardhall
from cardhall.arena.stats.intervals import Estimate
from cardhall.core.game import Game
from cardhall.report.charts import Curve, CurvePlot, Point, Span
from cardhall.report.viewer import Viewer
from cardhall.search.learning.trained import SELF_PLAY
from cardhall.support.errors import printable
from cardhall.support.templates import render
from cardhall.training.network_trainer import CurvePoint


@dataclass(frozen=True)
class TrainResult:
    game: Game
    policy: Path
    """The file, which plays as `policy:FILE`."""
    method: str
    iterations: int
    """For a network, the CPU seconds that it has learned for."""
    seed: int | None
    figures: Mapping[str, float]
    """What the method has to tell, such as `exploitability` or `hands`."""
    baseline: str | None = None
    curve: Sequence[CurvePoint] = ()
    """Results against the baseline, each with `seconds`, `mean`, `low` and `high`."""
    page: Path | None = None
    """The file that draws the curve."""

    def to_dict(self) -> dict[str, Any]:
        facts = {"game": self.game.name, "method": self.method, "policy": str(self.policy)}
        found = {**facts, "iterations": self.iterations, "seed": self.seed or 0, **self.figures}
        if self.method != SELF_PLAY:
            return found
        curve = [{"seconds": at, **Estimate(*rest).to_dict()} for at, *rest in self.curve]
        measured = {"baseline": self.baseline, "unit": self.game.unit, "curve": curve}
        return {**found, **measured, "page": self.page and str(self.page)}

    def __str__(self) -> str:
        count = "CPU seconds" if self.method == SELF_PLAY else "iterations"
        seed = "" if self.seed is None else f" · seed {self.seed}"
        lines = [f"{self.game.name} · {self.method} · {self.iterations:,} {count}{seed}"]
        for figure, number in self.figures.items():
            label = "value for seat 0" if figure == "value" else figure.replace("_", " ")
            if figure != "table_full":
                lines.append(f"{label}: {number:{',' if type(number) is int else '.6f'}}")
            elif number:
                lines.append("The table filled up: this game needs a network, with --minutes.")
        if self.curve:
            lines.append(measure_text(self.game, self.baseline, self.curve[-1]))
        lines.append(f"Wrote {self.policy}, which plays as policy:{self.policy}")
        if self.page:
            lines.append(f"Its learning curve is in {self.page}")
        lines.append(f"Keep {self.policy}.checkpoint only if you may train further.")
        return "\n".join(map(printable, lines))

    def _html(self) -> str:
        points = [Point(int(at), *rest) for at, *rest in self.curve if math.isfinite(sum(rest))]
        even = self.game.even_payoff * self.game.unit_scale
        values = Span.of([even, *(value for point in points for value in point[1:])])
        chart = CurvePlot([Curve("learned", "c0", points)], self.iterations, values, even, False)
        lines = [measure_text(self.game, self.baseline, measure) for measure in self.curve]
        return render(
            "training/curve.html",
            title=f"{self.game.name} training",
            verdict=lines[-1:],
            version=cardhall.__version__,
            viewer=Viewer(),
            chart=chart,
            unit=self.game.unit,
            lines=lines,
        )


def measure_text(game: Game, baseline: str | None, measure: CurvePoint) -> str:
    width = measure.high - measure.low
    digits = max(0, min(1 - math.floor(math.log10(width)), 4)) if 0 < width < math.inf else 2
    mean, low, high = (f"{number:z.{digits}f}" for number in measure[1:])
    interval = f" (95% interval {low} to {high})" if math.isfinite(width) else ""
    return f"after {measure.seconds:,.0f} s: {mean} {game.unit} against {baseline}{interval}"
