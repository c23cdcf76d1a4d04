"""Meetings on the same deals. A round is one block of deals for every meeting."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import TypeAlias

import numpy as np

from cardhall.arena.outcome import Outcome
from cardhall.arena.plan import Block, Plan
from cardhall.arena.stats.intervals import Batches, Floats

Group: TypeAlias = tuple[int, ...]
"""The entries that meet: a pair, or one entry and a field."""

_GOLDEN = 0.6180339887


def in_playing_order(groups: Iterable[Group]) -> list[Group]:
    """Along a Z-order curve, so that neighbouring meetings share bots, whose processes are warm."""
    return sorted(groups, key=lambda each: 2 * int(f"{each[0]:b}", 4) + int(f"{each[1]:b}", 4))


class Rounds:
    """Each meeting's scores are kept apart, so that a forfeit can be taken out of everyone's.

    A meeting with one of the `suspects` has deals of its own, and only their first rotation counts.
    """

    def __init__(
        self,
        plan: Plan,
        groups: Iterable[Group],
        first_block: int = 0,
        suspects: Collection[int] = (),
    ) -> None:
        self._plan, self._first, self._suspects = plan, first_block, frozenset(suspects)
        self._entered = in_playing_order(groups)
        seats = ((group, entry) for group in self._entered for entry in group)
        self._columns = {seat: column for column, seat in enumerate(seats)}
        self.number, self.end = first_block, first_block + plan.blocks
        layers = 2 if plan.adjust else 1 + plan.places
        self._layers = [Batches(len(self._columns), plan.deals_per_unit()) for _ in range(layers)]
        self.raw = self._layers[0]
        self.best = self._layers[1] if plan.adjust else self.raw
        """With less luck, if the run takes it out."""
        self.places = self._layers[1:] if plan.places else []
        self._keep(self._entered)
        self._start_round()

    def _keep(self, groups: list[Group]) -> None:
        self._groups = groups
        self.meetings_of: dict[int, list[Group]] = defaultdict(list)
        for group in sorted(groups):
            for entry in group:
                self.meetings_of[entry].append(group)

    def _order(self, number: int) -> list[Group]:
        """Memory shows in a bot's first meeting of a round, so each meeting is sometimes first."""
        groups = self._groups
        first = int(number * _GOLDEN % 1 * len(groups)) if self._plan.may_remember else 0
        return groups[first:] + groups[:first]

    def _start_round(self) -> None:
        self._waiting = dict.fromkeys(self._order(self.number) if self.number < self.end else ())
        self._deals = len(self._plan.deals_in(Block(self.number, ()))) if self._waiting else 0
        self._staged = np.zeros((len(self._layers), len(self._columns), self._deals))

    @property
    def finished(self) -> bool:
        return not self._waiting

    def pending(self, horizon: int) -> Iterator[tuple[int, Group]]:
        """The round and the entries of each block to play, up to that round."""
        now = [(self.number, group) for group in self._waiting]
        later = range(self.number + 1, min(horizon, self.end) if self._groups else 0)
        return itertools.chain(now, ((n, group) for n in later for group in self._order(n)))

    def has_suspect(self, group: Group) -> bool:
        return not self._suspects.isdisjoint(group)

    def block_number(self, round_number: int, group: Group) -> int:
        """Which deals a meeting gets. The first two series are the run's and its confirmation's."""
        series = 2 * (1 + self._columns[group, group[0]]) if self.has_suspect(group) else 0
        return series * self._plan.blocks + round_number

    def progress(self, under_way: float) -> float:
        waiting = (len(self._waiting) - under_way) / max(len(self._groups), 1)
        return self.raw.deals + self._deals * (1 - waiting)

    def add(self, outcome: Outcome, adjusted: Floats) -> None:
        group, layers = outcome.block.entries, [outcome.scores, adjusted]
        if outcome.places is not None:
            layers[1:] = np.moveaxis(outcome.places, 2, 0)
        del self._waiting[group]
        first = self._columns[group, group[0]]
        for staged, scores in zip(self._staged, layers, strict=False):
            staged[first : first + len(group)] = scores.T
        self._finish_round_if_due()

    def drop(self, entries: Collection[int]) -> None:
        self._keep([group for group in self._groups if set(group).isdisjoint(entries)])
        self._waiting = {each: None for each in self._waiting if set(each).isdisjoint(entries)}
        if self._groups and self.number < self.end:
            self._finish_round_if_due()

    def _finish_round_if_due(self) -> None:
        if self._waiting:
            return
        for batches, staged in zip(self._layers, self._staged, strict=True):
            batches.add(staged.T)
        self.number += 1
        self._start_round()

    def replay(self, suspects: Collection[int]) -> "Rounds":
        """These entries' meetings again, on deals that are new to them."""
        again = Rounds(self._plan, self._entered, self._first, suspects)
        again._keep([group for group in self._groups if again.has_suspect(group)])
        again._start_round()
        return again

    def take_over(self, replay: "Rounds") -> None:
        """Put a finished replay's scores in place of the first ones."""
        columns = [self._columns[group, entry] for group in replay._groups for entry in group]
        for batches, newer in zip(self._layers, replay._layers, strict=True):
            batches.copy_columns(newer, columns)

    def sums(self, batches: Batches, entry: int, group: Group | None = None) -> Floats:
        """By batch, an entry's scores in one meeting, or their mean over all its meetings."""
        groups = self.meetings_of[entry] if group is None else [group]
        return batches.mean_of([self._columns[each, entry] for each in groups])
