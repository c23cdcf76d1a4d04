"""What a player won, in all and by row, with the intervals that a match would give."""

import math

import numpy as np
from numpy.typing import NDArray

from cardhall.analysis.leaks.profile import MOST_LABELS, Facts, Ints, LeakProfile
from cardhall.analysis.leaks.units import PlacedHand, sequential_test, sum_by
from cardhall.arena.plan import WIN_RATE
from cardhall.arena.results.score_bounds import deal_bounds, usable_bounds
from cardhall.arena.stats.intervals import Bounds, Estimate, Floats, sample_of
from cardhall.arena.stats.sequential import SequentialTest

_GROUPS = 256
"""A row's units are merged into so many, which keeps its memory flat and its interval true."""


class Winnings:
    def __init__(self, profile: LeakProfile) -> None:
        self._profile, rows = profile, (len(profile.breakdowns), MOST_LABELS)
        self._is_rate = profile.game.unit == WIN_RATE
        self._deals: list[Ints] = []
        self._units: list[tuple[Ints, Floats]] = []
        """For each batch: its units, then each one's seats, winnings, and winnings at equity."""
        self._by_row = np.zeros((2, *rows, _GROUPS))
        self._lowest, self._highest = np.full(rows, np.inf), np.full(rows, -np.inf)
        self._rotations: set[int] = set()
        self._seats_at_tables, self._constant_sum = 0, True
        self._test: SequentialTest | None = None
        self.all_ins = np.zeros(3)
        """How many there were, what they won, and what their equity was worth."""

    def add(
        self, sources: list[PlacedHand], facts: Facts, results: Floats, mine: NDArray[np.bool_]
    ) -> None:
        """`results` are in the game's unit, and `mine` marks the player's seats."""
        hands = np.nonzero(mine)[0]
        if not len(hands):
            return
        deals, units, rotations = np.array([source[2:] for source in sources])[hands].T
        won = expected = results[mine]
        if facts.at_equity is not None:
            due = (facts.at_equity * facts.scale)[mine]
            all_in = ~np.isnan(due)
            expected = np.where(all_in, due, won)
            self.all_ins += all_in.sum(), won[all_in].sum(), due[all_in].sum()
        self._deals.append(np.unique(deals))
        self._units.append(sum_by(units, np.array([np.ones(len(won)), won, expected])))
        self._rotations.update(rotations.tolist())
        self._seats_at_tables += mine.shape[1] * len(set(hands.tolist()))
        even = self._profile.game.even_payoff * self._profile.game.unit_scale
        self._constant_sum &= bool(np.allclose(results.mean(axis=1), even))
        self._test = self._test or sequential_test(sources[0].hand)
        for breakdown, rows in enumerate(facts.rows[mine].T):
            seats, totals = self._by_row[:, breakdown].reshape(2, -1)
            np.add.at(seats, rows * _GROUPS + units % _GROUPS, 1.0)
            np.add.at(totals, rows * _GROUPS + units % _GROUPS, won)
            np.minimum.at(self._lowest[breakdown], rows, won)
            np.maximum.at(self._highest[breakdown], rows, won)

    def by_unit(self) -> tuple[Ints, Floats]:
        """The units, then each one's seats, winnings, and winnings with all-ins at equity."""
        units, sums = zip(*self._units, strict=True)
        return sum_by(np.concatenate(units), np.hstack(sums))

    def whole(self, *, at_equity: bool = False) -> Estimate:
        seats, won, expected = self.by_unit()[1]
        totals, deals = expected if at_equity else won, len(np.unique(np.concatenate(self._deals)))
        bounds: Bounds | None = self._hand_bounds()
        if rotations := min(self._rotations):
            bounds = deal_bounds(
                self._profile.game,
                share=seats.sum() / self._seats_at_tables,
                rotations=rotations,
                highest=(totals / seats).max(),
                constant_sum=self._constant_sum,
            )
        sample = sample_of(totals, seats, deals=deals, bounds=bounds)
        if self._test and rotations:
            return _within(self._test.interval(sample), self.limits())
        return _within(sample.estimate(is_rate=self._is_rate), self.limits())

    def row(self, breakdown: int, row: int) -> Estimate:
        seats, totals = self._by_row[:, breakdown, row]
        about, (least, most) = self._profile.breakdowns[breakdown], self.limits()
        if about.rows[row] in about.limits:  # what was seen allows for antes and the like
            low, high = about.limits[about.rows[row]]
            least = max(least, min(low, self._lowest[breakdown, row]))
            most = min(most, max(high, self._highest[breakdown, row]))
        low, high = self._hand_bounds()
        bounds = max(low, least), min(high, most)
        used = seats > 0
        sample = sample_of(totals[used], seats[used], bounds=bounds)
        return _within(sample.estimate(is_rate=self._is_rate), (least, most))

    def _hand_bounds(self) -> Bounds:
        """How far one hand may well go: as far as the game's largest loss, or any that was seen."""
        least, most = usable_bounds(self._profile.game) or (0.0, 0.0)
        return min(least, self._lowest.min()), max(min(most, abs(least)), self._highest.max())

    def limits(self) -> Bounds:
        """What no mean can lie beyond."""
        least, most = usable_bounds(self._profile.game) or (-math.inf, math.inf)
        return min(least, self._lowest.min()), max(most, self._highest.max())


def _within(found: Estimate, limits: Bounds) -> Estimate:
    if math.isinf(found.low) and limits[0] < limits[1]:
        return found
    low, high = np.clip([found.low, found.high], *limits).tolist()
    return Estimate(found.mean, min(low, found.mean), max(high, found.mean))
