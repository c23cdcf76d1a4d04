"""Noticing a gain that a bot which forgets could not have."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence

import numpy as np

from cardhall.arena.stats.intervals import LEVEL, Floats, sample_of

FALSE_ALARMS = 0.001
"""The chance of an alarm in a run of honest bots."""
_ROUNDING = 1e-9


def gain_on_repeats(by_rotation: Floats) -> Floats:
    """By deal and entry. Seats are drawn at random, so the last rotation should equal the first."""
    gains: Floats = by_rotation[:, -1] - by_rotation[:, 0]
    return gains


def gain_with_age(scores: Floats) -> Floats:
    """The second half of a block less its first."""
    half = len(scores) // 2
    return scores[len(scores) - half :] - scores[:half]


class GainWatch:
    def __init__(self, watched: Collection[int]) -> None:
        self._watched = watched
        # By entry and unit, a total and its number of deals. A bot that keeps what it saw for
        # good gains only in its first meeting on those deals, so that one is also kept apart.
        self._all: dict[int, dict[Hashable, Floats]] = defaultdict(dict)
        self._first: dict[int, dict[Hashable, Floats]] = defaultdict(dict)

    def add(self, unit: Hashable, entries: Sequence[int], gains: Floats) -> None:
        """A meeting's gains, by deal and entry, within one independent unit."""
        for entry, total in zip(entries, gains.sum(axis=0), strict=True):
            if entry in self._watched and len(gains):
                sums = np.array([total, len(gains)])
                self._first[entry].setdefault(unit, sums)
                self._all[entry][unit] = self._all[entry].get(unit, 0) + sums

    def alarms(self, false_alarms: float = FALSE_ALARMS) -> dict[int, float]:
        """The entries that gain more than chance allows, each with its gain."""
        samples = dict.fromkeys(
            (entry, sample_of(*np.array([*units.values()]).T))
            for sums in (self._all, self._first)
            for entry, units in sums.items()
        )
        # One end of an interval is wrong half as often as the whole.
        caution = round(len(samples) * (1 - LEVEL) / 2 / false_alarms) or 1
        return {
            entry: sample.mean
            for entry, sample in samples
            if sample.mean > 0 and sample.estimate(comparisons=caution).low > _ROUNDING
        }
