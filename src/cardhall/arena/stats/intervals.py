"""The one rule for intervals.

Scores are added up within each independent unit, and the interval rests on how those totals vary.
The unit is a start of the bots, which is a block of deals, unless they are known to keep nothing
from one deal to the next. Then it is a deal.
"""

import dataclasses
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Bounds: TypeAlias = tuple[float, float]

LEVEL = 0.95
LEAST_STARTS = 10
"""Fewer may all have gone the same way by chance, so their spread says nothing."""
_SERIES_FROM = _HISTORY_FROM = 8
_FEWEST_BATCHES, _MOST_BATCHES, _MOST_SUMS = 2**8, 2**14, 2**22
_POWER_Z = NormalDist().inv_cdf(0.8)


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval, which is infinite if there are too few samples.

    >>> Estimate(12.5, -3.0, 28.0).to_dict()
    {'mean': 12.5, 'low': -3.0, 'high': 28.0}
    """

    mean: float
    low: float
    """The interval's lower end."""
    high: float
    """The interval's upper end."""

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def to_dict(self) -> dict[str, Any]:
        """JSON has no infinity, so an unknown bound is null."""
        numbers = {"mean": self.mean, "low": self.low, "high": self.high}
        return {key: value if math.isfinite(value) else None for key, value in numbers.items()}


@dataclass(frozen=True)
class Comparison(Estimate):
    """One of the many differences in a result."""

    clear: bool = dataclasses.field(compare=False)
    """Whether it is beyond chance, allowing for all the others."""

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "clear": self.clear}


@dataclass(frozen=True)
class Sample:
    """A mean, its standard error, and how many independent units are behind them."""

    mean: float
    error: float
    count: int
    deals: int = 0
    """How many deals in all, if a unit has several."""
    bounds: Bounds | None = None
    """The least and the most that one deal could score, if that is known."""
    freedom: int | None = None
    """Student's degrees of freedom, if they are not one less than the count."""

    @property
    def too_few_starts(self) -> bool:
        return self.count < min(LEAST_STARTS, self.deals)

    def bounded(self, bounds: Bounds | None) -> "Sample":
        return dataclasses.replace(self, bounds=bounds)

    def within(self, radius: float) -> Estimate:
        return Estimate(self.mean, self.mean - radius, self.mean + radius)

    def estimate(self, *, is_rate: bool = False, comparisons: int = 1) -> Estimate:
        """Student's interval, widened on each side for a deal at the bound that has not come yet.

        Such deals could make up about 3/n of all and still be missing from n (the rule of three).
        That allowance shrinks as 1/n and Student's radius as 1/√n, so it fades from a long run.
        With `comparisons`, so many intervals all hold at once 95 times in 100 (Bonferroni).
        """
        if self.count < 2 or self.too_few_starts or self.error == math.inf:
            return self.within(math.inf)
        level = 1 - (1 - LEVEL) / comparisons
        critical_value = student_t(self.freedom or self.count - 1, level)
        radius = self.error * critical_value
        unseen = 1 - (1 - level) ** (1 / (self.deals or self.count))
        least, most = (0, 1) if is_rate else self.bounds or (self.mean, self.mean)
        down, up = unseen * max(self.mean - least, 0), unseen * max(most - self.mean, 0)
        if is_rate:  # Wilson's interval has such an allowance, unless every deal was a tie
            low, high = self._wilson(critical_value)
            return Estimate(self.mean, min(low, self.mean - down), max(high, self.mean + up))
        down, up = math.hypot(radius, down), math.hypot(radius, up)
        return Estimate(self.mean, self.mean - down, self.mean + up)

    def compared(self, even: float, comparisons: int, *, is_rate: bool = False) -> Comparison:
        """Its own interval, and whether it clearly differs from `even`, as one of so many."""
        alone = self.estimate(is_rate=is_rate)
        together = self.estimate(is_rate=is_rate, comparisons=comparisons)
        return Comparison(alone.mean, alone.low, alone.high, not together.holds(even))

    def growth_to_settle(self, comparisons: int = 1) -> float:
        """How many times as many deals give four chances in five of an interval clear of 0.

        It is at least 2. The mean must not be 0, and the error must be finite.
        """
        growth = 2.0
        while True:
            error = self.error / math.sqrt(growth)
            unlucky = self.mean - math.copysign(_POWER_Z * error, self.mean)
            count, deals = round(growth * self.count), round(growth * self.deals)
            later = Sample(unlucky, error, count, deals, self.bounds)
            if unlucky * self.mean > 0 and not later.estimate(comparisons=comparisons).holds(0):
                return growth
            growth *= 1.02

    def _wilson(self, critical_value: float) -> Bounds:
        """Wilson's interval, which stays within 0 and 1, and is not a point after a clean sweep."""
        rate = min(max(self.mean, 0.0), 1.0)
        variance = rate * (1 - rate)
        # As many coin flips as would give this error; after a sweep, one a sample.
        pull = critical_value**2 * (
            self.error**2 / variance if variance > 1e-12 else 1 / self.count
        )
        centre = (rate + pull / 2) / (1 + pull)
        radius = math.sqrt(pull * variance + pull**2 / 4) / (1 + pull)
        return min(centre - radius, rate), max(centre + radius, rate)


def sample_of(
    totals: Floats, sizes: NDArray[Any], *, deals: int | None = None, bounds: Bounds | None = None
) -> Sample:
    """The mean score, from each independent unit's total and its number of scores.

    `deals` is how many different deals those scores come from, if not one each.

    >>> ten_starts = sample_of(np.array([30.0, 10.0] * 5), np.full(10, 20))
    >>> ten_starts.mean, round(ten_starts.estimate().high, 2)
    (1.0, 1.38)
    """
    scores = float(sizes.sum())
    if not scores:
        return Sample(0.0, math.inf, 0)
    mean = float(totals.sum()) / scores
    error = _error(float(((totals - mean * sizes) ** 2).sum()), len(totals), scores)
    return Sample(mean, error, len(totals), round(scores) if deals is None else deals, bounds)


def _error(squares: float, units: int, scores: float) -> float:
    """`squares` adds up how far each unit's total lies from what the mean would give it."""
    return math.sqrt(max(squares, 0) * units / (units - 1)) / scores if units > 1 else math.inf


def by_unit(scores: Floats, size: int) -> tuple[Floats, Floats]:
    """The total of every `size` deals, and how many deals each total has."""
    if size == 1:
        return scores, np.ones(len(scores))
    firsts = np.arange(0, len(scores), size)
    return np.add.reduceat(scores, firsts), np.minimum(float(size), len(scores) - firsts)


def weighted_sum(samples: Sequence[Sample], weight: float) -> Sample:
    """Of independent samples, each times `weight`, with Satterthwaite's degrees of freedom."""
    mean = weight * math.fsum(each.mean for each in samples)
    count, deals = sum(each.count for each in samples), sum(each.deals for each in samples)
    if any(each.count < 2 for each in samples):
        return Sample(mean, math.inf, 1, deals)
    variance = sum(each.error**2 for each in samples)
    unevenness = sum(each.error**4 / (each.count - 1) for each in samples)
    freedom = round(variance**2 / unevenness) if unevenness else None
    if few := [each for each in samples if each.too_few_starts]:
        # The others' many units must not vouch for a spread that these hardly measure.
        count = sum(each.count for each in few)
        freedom = min(freedom or count, count - len(few))
    return Sample(mean, weight * math.sqrt(variance), count, deals, freedom=freedom)


@functools.lru_cache(1024)
def student_t(freedom: int, level: float = LEVEL) -> float:
    """How many standard errors an interval reaches to each side."""
    if freedom < _SERIES_FROM or not math.isclose(level, LEVEL):
        from scipy.special import stdtrit

        return float(stdtrit(freedom, (1 + level) / 2))
    # Importing SciPy would slow a short match. Fisher's series has four decimals here.
    z = NormalDist().inv_cdf((1 + level) / 2)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return float(sum(term / freedom**power for power, term in enumerate(terms)))


class Moments:
    """What `sample_of` gives, from running sums, so that memory does not grow with a run."""

    def __init__(self, columns: int, deals_per_unit: int = 1) -> None:
        self._deals_per_unit = deals_per_unit
        self.deals = self._units = self._squared_sizes = 0
        # Sums are taken about the first deal's scores, so that a constant score has no error.
        self._origin, self._sum, self._sized_sum = np.zeros((3, columns))
        self._products = np.zeros((columns, columns))

    def add(self, scores: Floats) -> None:
        """Whole units: a row a deal, a column a bot."""
        if not self.deals:
            self._origin = scores[0].copy()
        totals, sizes = by_unit(scores - self._origin, self._deals_per_unit)
        self.deals += len(scores)
        self._units += len(sizes)
        self._squared_sizes += int(sizes @ sizes)
        self._sum += np.ones(len(sizes)) @ totals
        self._sized_sum += sizes @ totals
        self._products += totals.T @ totals

    def sample(self, weights: Floats) -> Sample:
        """Of a weighted sum of the columns, such as one bot's score less another's."""
        if not self.deals:
            return Sample(0.0, math.inf, 0)
        mean = float(weights @ self._sum) / self.deals
        squares = weights @ self._products @ weights
        squares += mean * (mean * self._squared_sizes - 2 * weights @ self._sized_sum)
        error = _error(float(squares), self._units, self.deals)
        return Sample(mean + float(weights @ self._origin), error, self._units, self.deals)


class Batches:
    """Each unit's totals, for any number of columns. When memory is full, neighbours merge."""

    def __init__(self, columns: int, deals_per_unit: int = 1) -> None:
        self.deals, self._width = 0, deals_per_unit
        batches = min(max(_MOST_SUMS >> columns.bit_length(), _FEWEST_BATCHES), _MOST_BATCHES)
        self._sums = np.zeros((batches, columns))

    def add(self, scores: Floats) -> None:
        while self.deals + len(scores) > len(self._sums) * self._width:
            half = len(self._sums) // 2
            self._sums[:half] = self._sums[0::2] + self._sums[1::2]
            self._sums[half:] = 0
            self._width *= 2
        first, filled = divmod(self.deals, self._width)
        starts = np.arange(-filled, len(scores), self._width).clip(0)
        self._sums[first : first + len(starts)] += np.add.reduceat(scores, starts)
        self.deals += len(scores)

    def copy_columns(self, other: "Batches", columns: list[int]) -> None:
        """From batches of the same shape, which hold as many deals."""
        self._sums[:, columns] = other._sums[:, columns]

    def mean_of(self, columns: list[int]) -> Floats:
        """By batch, the mean of these columns' sums."""
        used: Floats = self._sums[: -(-self.deals // self._width), columns].mean(axis=1)
        return used

    def sample(self, sums: Floats) -> Sample:
        """Of one number a batch, such as `mean_of` gives, from the first batch on."""
        firsts = self._width * np.arange(len(sums))
        return sample_of(sums, np.minimum(self._width, self.deals - firsts))

    def history(
        self, sums: Floats, bounds: Bounds | None = None, *, is_rate: bool = False
    ) -> list[tuple[int, Estimate]]:
        """The estimate as it stood after more and more deals."""
        ends = sorted({*range(len(sums), _HISTORY_FROM, -max(1, len(sums) // 50))})
        samples = (self.sample(sums[:end]).bounded(bounds) for end in ends)
        known = (each for each in samples if not each.too_few_starts)
        return [(each.deals, each.estimate(is_rate=is_rate)) for each in known]
