"""Means and intervals from running sums, so that memory does not grow with a run."""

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
_SERIES_FROM = 8
_SMALL_T = (12.7062047, 4.3026527, 3.1824463, 2.7764451, 2.5705818, 2.4469119, 2.3646243)
_MAX_BATCHES = 256
_DRIFT_Z = NormalDist().inv_cdf(0.99)
_POWER_Z = NormalDist().inv_cdf(0.8)


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval, which is infinite until there are two samples."""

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
class Sample:
    """A mean, its standard error, and how many independent deals or blocks are behind them."""

    mean: float
    error: float
    count: int
    deals: int = 0
    """How many deals in all, if `count` is of blocks."""
    bounds: Bounds | None = None
    """The least and the most that one deal could score, if that is known."""

    def bounded(self, bounds: Bounds | None) -> "Sample":
        return Sample(self.mean, self.error, self.count, self.deals, bounds)

    def within(self, radius: float) -> Estimate:
        return Estimate(self.mean, self.mean - radius, self.mean + radius)

    def estimate(self, *, is_rate: bool = False, level: float = LEVEL) -> Estimate:
        """Student's interval, widened on each side for a deal at the bound that has not come yet.

        Such deals could make up about 3/n of all and still be missing from n (the rule of three).
        That allowance shrinks as 1/n and Student's radius as 1/√n, so it fades from a long run.
        """
        if self.count < 2:
            return self.within(math.inf)
        critical_value = student_t(self.count - 1, level)
        radius = self.error * critical_value
        unseen = 1 - (1 - level) ** (1 / (self.deals or self.count))
        least, most = (0, 1) if is_rate else self.bounds or (self.mean, self.mean)
        down, up = unseen * max(self.mean - least, 0), unseen * max(most - self.mean, 0)
        if is_rate:  # Wilson's interval has such an allowance, unless every deal was a tie
            low, high = self._wilson(critical_value)
            return Estimate(self.mean, min(low, self.mean - down), max(high, self.mean + up))
        down, up = math.hypot(radius, down), math.hypot(radius, up)
        return Estimate(self.mean, self.mean - down, self.mean + up)

    def growth_to_settle(self) -> float:
        """How many times as many deals give four chances in five of an interval clear of 0.

        It is at least 2. The mean must not be 0, and the error must be finite.
        """
        growth = 2.0
        while True:
            error = self.error / math.sqrt(growth)
            unlucky = self.mean - math.copysign(_POWER_Z * error, self.mean)
            count, deals = round(growth * self.count), round(growth * self.deals)
            later = Sample(unlucky, error, count, deals, self.bounds)
            if unlucky * self.mean > 0 and not later.estimate().holds(0):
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


def weighted_sum(samples: Sequence[Sample], weight: float) -> Sample:
    """Of independent samples, each times `weight`, with Satterthwaite's degrees of freedom."""
    mean = weight * math.fsum(each.mean for each in samples)
    deals = sum(each.deals or each.count for each in samples)
    if any(each.count < 2 for each in samples):
        return Sample(mean, math.inf, 1, deals)
    variance = sum(each.error**2 for each in samples)
    unevenness = sum(each.error**4 / (each.count - 1) for each in samples)
    count = 1 + round(variance**2 / unevenness) if unevenness else deals
    return Sample(mean, weight * math.sqrt(variance), count, deals)


@functools.lru_cache(1024)
def student_t(freedom: int, level: float = LEVEL) -> float:
    """How many standard errors an interval reaches to each side."""
    if freedom < _SERIES_FROM and level == LEVEL:
        return _SMALL_T[freedom - 1]
    if freedom < _SERIES_FROM:
        from scipy.special import stdtrit

        return float(stdtrit(freedom, (1 + level) / 2))
    # Fisher's series is good to four decimals at 95%, and spares a short match SciPy's import.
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
    """Several bots' scores on the same deals, added a block at a time."""

    def __init__(self, bots: int) -> None:
        self.deals = self.blocks = self._squared_sizes = 0
        # Sums are taken about the first deal's scores, so that a constant score has no error.
        self._origin, self._sum, self._sized_sum = np.zeros((3, bots))
        self._deal_products, self._block_products = np.zeros((2, bots, bots))

    def add(self, scores: Floats) -> None:
        """One block: a row a deal, a column a bot."""
        if not self.deals:
            self._origin = scores[0].copy()
        shifted, size = scores - self._origin, len(scores)
        total = np.ones(size) @ shifted
        self.deals += size
        self.blocks += 1
        self._squared_sizes += size * size
        self._sum += total
        self._sized_sum += size * total
        self._deal_products += shifted.T @ shifted
        self._block_products += total[:, None] * total

    def sample(self, weights: Floats, *, by_blocks: bool) -> Sample:
        """Of a weighted sum of the bots' scores, such as one bot's less another's."""
        if not self.deals:
            return Sample(0.0, math.inf, 0)
        mean = float(weights @ self._sum) / self.deals
        if by_blocks:
            count = self.blocks
            squares = weights @ self._block_products @ weights
            squares += mean * (mean * self._squared_sizes - 2 * weights @ self._sized_sum)
        else:
            count = self.deals
            squares = weights @ self._deal_products @ weights - count * mean * mean
        variance = max(float(squares), 0) * count / (count - 1) if count > 1 else math.inf
        mean += float(weights @ self._origin)
        return Sample(mean, math.sqrt(variance) / self.deals, count, self.deals)

    def drifts(self, weights: Floats) -> bool:
        """Whether blocks differ more than independent deals would make them, at the 1% level."""
        if self.blocks < 2:
            return False
        freedom = self.blocks - 1
        spread = 2 / (9 * freedom)  # Wilson and Hilferty's form of the chi-squared quantile
        limit = (1 - spread + _DRIFT_Z * math.sqrt(spread)) ** 3
        between, within = (self.sample(weights, by_blocks=by).error for by in (True, False))
        return between**2 > limit * within**2


class Batches:
    """Sums over runs of neighbouring deals, for any number of columns in bounded memory."""

    def __init__(self, columns: int, width: int = 1) -> None:
        self.deals, self._width = 0, width
        self._sums = np.zeros((_MAX_BATCHES, columns))

    def add(self, scores: Floats) -> None:
        while self.deals + len(scores) > _MAX_BATCHES * self._width:
            half = _MAX_BATCHES // 2
            self._sums[:half] = self._sums[0::2] + self._sums[1::2]
            self._sums[half:] = 0
            self._width *= 2
        first, filled = divmod(self.deals, self._width)
        starts = np.arange(-filled, len(scores), self._width).clip(0)
        self._sums[first : first + len(starts)] += np.add.reduceat(scores, starts)
        self.deals += len(scores)

    def mean_of(self, columns: list[int]) -> Floats:
        """By batch, the mean of these columns' sums."""
        used: Floats = self._sums[: -(-self.deals // self._width), columns].mean(axis=1)
        return used

    def sample(self, sums: Floats) -> Sample:
        """Of one number a batch, such as `mean_of` gives, from the first batch on."""
        count = len(sums)
        if not count:
            return Sample(0.0, math.inf, 0)
        sizes = np.minimum(self._width, self.deals - self._width * np.arange(count))
        deals = int(sizes.sum())
        mean = float(sums.sum()) / deals
        squares = float(((sums - mean * sizes) ** 2).sum())
        variance = squares * count / (count - 1) if count > 1 else math.inf
        return Sample(mean, math.sqrt(variance) / deals, count, deals)

    def history(
        self, sums: Floats, bounds: Bounds | None = None, *, is_rate: bool = False
    ) -> list[tuple[int, Estimate]]:
        """The estimate as it stood after more and more deals."""
        ends = sorted({*range(len(sums), _SERIES_FROM, -max(1, len(sums) // 50))})
        samples = (self.sample(sums[:end]).bounded(bounds) for end in ends)
        return [(each.deals, each.estimate(is_rate=is_rate)) for each in samples]
