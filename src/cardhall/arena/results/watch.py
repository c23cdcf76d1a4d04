"""Noticing a gain that a bot which forgets could not have."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from statistics import NormalDist

import numpy as np

from cardhall.arena.stats.intervals import Floats, sample_of, student_t

FALSE_ALARMS = 0.001
"""The chance of an alarm in a run of honest bots."""
LEAST_UNITS = 5
"""A bot with two moods may draw the better one for its repeats in all of so many, once in 4⁵."""
_ROUNDING = 1e-9


def gain_with_age(scores: Floats) -> Floats:
    """The second half of a block less its first."""
    half = len(scores) // 2
    return scores[len(scores) - half :] - scores[:half]


class GainWatch:
    def __init__(self, watched: Collection[int]) -> None:
        self._watched = watched
        # By entry and unit: a total, its number of deals, and their squares. A bot that keeps what
        # it saw for good gains only in its first meeting on those deals, so that is kept apart.
        self._all: dict[int, dict[Hashable, Floats]] = defaultdict(dict)
        self._first: dict[int, dict[Hashable, Floats]] = defaultdict(dict)

    def add(self, unit: Hashable, entries: Sequence[int], gains: Floats) -> None:
        """A meeting's gains, by deal and entry, within one independent unit."""
        for entry, own in zip(entries, gains.T, strict=True):
            if entry in self._watched and len(own):
                sums = np.array([own.sum(), len(own), own @ own])
                self._first[entry].setdefault(unit, sums)
                self._all[entry][unit] = self._all[entry].get(unit, 0) + sums

    def alarms(self, false_alarms: float = FALSE_ALARMS) -> dict[int, float]:
        """The entries that gain more than chance allows, each with its gain."""
        gains = self.gains()
        chance = false_alarms / max(len(gains), 1)
        # Student's t is wider still, but it loads SciPy, which would slow every short match.
        least = -NormalDist().inv_cdf(chance)
        return {
            entry: mean
            for entry, mean, error, units in gains
            # One end of an interval is wrong half as often as the whole.
            if mean > error * least > 0 and mean > error * student_t(units - 1, 1 - 2 * chance)
        }

    def gains(self) -> list[tuple[int, float, float, int]]:
        """Entries, each with a mean gain, its standard error and its number of units."""
        found = []
        for entry, units in (*self._all.items(), *self._first.items()):
            totals, sizes, squares = np.array([*units.values()]).T
            if len(units) >= LEAST_UNITS:
                sample = sample_of(totals, sizes)
                # A few units may agree by chance, more closely than their deals allow.
                error = max(sample.error, math.sqrt(squares.sum()) / sizes.sum(), _ROUNDING)
                found.append((entry, sample.mean, error, len(units)))
        return [*dict.fromkeys(found)]


class MemoryWatch:
    """Seats are drawn at random, so a deal's last rotation should be like its first.

    Who held the better cards drowns a small gain. So the stakes are watched too: a bot that knows
    the cards wins larger pots and loses smaller ones, however often it wins.
    """

    def __init__(self, watched: Collection[int]) -> None:
        self._results, self._stakes = GainWatch(watched), GainWatch(watched)

    def add(self, unit: Hashable, entries: Sequence[int], by_rotation: Floats) -> None:
        """A meeting's scores, by deal, rotation and entry, within one independent unit."""
        sizes = np.abs(by_rotation)
        ordered = np.sort(sizes, axis=None)
        ranks = ordered.searchsorted(sizes, "left") + ordered.searchsorted(sizes, "right")
        stakes = np.sign(by_rotation) * (ranks / max(sizes.size, 1) - 1)
        self._results.add(unit, entries, by_rotation[:, -1] - by_rotation[:, 0])
        self._stakes.add(unit, entries, stakes[:, -1] - stakes[:, 0])

    def alarms(self, false_alarms: float = FALSE_ALARMS) -> dict[int, float]:
        """The entries that seem to remember, each with its gain on a repeat."""
        by_stakes = self._stakes.alarms(false_alarms / 2)
        # Its rivals' stakes change too, so a bot is named only if it also did better.
        gains = {e: mean for e, mean, error, _ in self._results.gains() if mean > error}
        named = {entry: gains[entry] for entry in by_stakes if entry in gains}
        return named | self._results.alarms(false_alarms / 2)
