"""The geometry of a report's drawings. The templates turn it into SVG."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple


class Point(NamedTuple):
    deals: int
    value: float
    low: float
    high: float


class Curve(NamedTuple):
    name: str
    colour: str
    """A class of the style sheet."""
    points: Sequence[Point]


@dataclass(frozen=True)
class Span:
    low: float
    high: float

    @classmethod
    def of(cls, values: Iterable[float]) -> "Span":
        """With a little room at each end."""
        listed = list(values)
        low, high = min(listed), max(listed)
        room = max((high - low) * 0.04, abs(high) * 1e-6) if high - low > 1e-9 else 1 + abs(high)
        return cls(low - room, high + room)

    def fraction(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def percent(self, value: float) -> str:
        return f"{self.fraction(value):.2%}"

    def ticks(self, most: int) -> list[float]:
        """Round numbers."""
        least_step = (self.high - self.low) / most
        power = 10.0 ** math.floor(math.log10(least_step))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= least_step)
        return [
            step * n for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        ]


def _short_number(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:zg}"


@dataclass(frozen=True)
class CurvePlot:
    """Curves with their bands, over the deals of a run."""

    curves: Sequence[Curve]
    deals: int
    values: Span
    even: float
    of_rates: bool
    width: int = 960
    height: int = 380

    def sized(self, width: int, height: int) -> "CurvePlot":
        return replace(self, width=width, height=height)

    def x(self, deals: float) -> float:
        return round(46 + (self.width - 62) * deals / self.deals, 1)

    def y(self, value: float) -> float:
        return round(6 + (self.height - 30) * (1 - self.values.fraction(value)), 1)

    def levels(self) -> list[tuple[float, str]]:
        """The places and labels of the upright axis."""
        label = "{:z.0%}".format if self.of_rates else _short_number
        ticks = self.values.ticks(max(4, self.height // 45))
        return [(self.y(value), label(value)) for value in ticks]

    def marks(self) -> list[tuple[float, str]]:
        """The places and labels of the axis of deals."""
        ticks = Span(0, self.deals).ticks(min(self.deals, max(4, self.width // 100)))
        return [(self.x(deals), _short_number(deals)) for deals in ticks]

    def band(self, curve: Curve) -> str:
        top = [(point.deals, point.high) for point in curve.points]
        bottom = [(point.deals, point.low) for point in reversed(curve.points)]
        return self._path(top + bottom)

    def line(self, curve: Curve) -> str:
        return self._path((point.deals, point.value) for point in curve.points)

    def _path(self, points: Iterable[tuple[int, float]]) -> str:
        return " ".join(f"{self.x(deals)},{self.y(value)}" for deals, value in points)
