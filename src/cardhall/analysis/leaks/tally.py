"""One player's results and decisions, added up a batch at a time."""

import heapq
from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardhall.analysis.leaks.profile import (
    MOST_LABELS,
    NO_SPOT,
    Facts,
    Ints,
    LeakProfile,
    Statistic,
)
from cardhall.analysis.leaks.units import PlacedHand
from cardhall.analysis.leaks.winnings import Winnings
from cardhall.arena.stats.intervals import Floats

_SAMPLE_SIZE = 200
_MOSTLY = 0.98


class KeptDecision(NamedTuple):
    """A decision that is kept to be put to the baseline."""

    priority: float
    """Random. The highest are kept, so any first few are a fair sample."""
    source: PlacedHand
    step: int
    kind: int
    swing: float
    """How much the seat won or lost in the hand."""

    def __hash__(self) -> int:
        return hash(self.priority)


class Side:
    """The player's own seats, or all the others at its tables."""

    def __init__(self, profile: LeakProfile) -> None:
        self._statistics = profile.statistics
        self.seats = 0
        self._rows = np.zeros((len(profile.breakdowns), 2, MOST_LABELS))
        self._by_spot = np.zeros((MOST_LABELS, MOST_LABELS), np.int64)
        self._by_statistics = np.zeros((1 << len(profile.statistics), MOST_LABELS), np.int64)
        self.moves = np.zeros(profile.model_size, np.int64)
        self.unknown = 0
        """Hands whose cards the record lacks."""

    @property
    def cards_are_known(self) -> bool:
        """Cards that only showdowns gave away would be a biased sample, so nearly all must be."""
        return self.seats - self.unknown >= _MOSTLY * self.seats > 0

    @property
    def spots(self) -> list[int]:
        """Those that it was in."""
        return np.flatnonzero(self._by_spot.any(axis=1)).tolist()

    def rows(self, breakdown: int) -> dict[int, tuple[int, float]]:
        """The count and the winnings of each row that has any hands."""
        counts, won = self._rows[breakdown].tolist()
        return {row: (int(count), won[row]) for row, count in enumerate(counts) if count}

    def kinds(self, group: int | Statistic) -> Counter[int]:
        """How often it chose each kind of action in a spot, or for a statistic."""
        if isinstance(group, Statistic):
            sets = np.arange(len(self._by_statistics))
            counts = self._by_statistics[sets >> self._statistics.index(group) & 1 > 0].sum(axis=0)
        else:
            counts = self._by_spot[group]
        return Counter({kind: int(counts[kind]) for kind in np.flatnonzero(counts).tolist()})

    def add(self, facts: Facts, results: Floats, seats: NDArray[np.bool_]) -> NDArray[np.intp]:
        """Returns the places of its decisions whose cards are known."""
        won = results[seats]
        self.seats += len(won)
        self.unknown += int(np.count_nonzero(~facts.known[seats]))
        for totals, rows in zip(self._rows, facts.rows[seats].T, strict=True):
            totals += np.bincount(rows, None, MOST_LABELS), np.bincount(rows, won, MOST_LABELS)
        made = facts.decisions
        places, kinds = made["hand"] * seats.shape[1] + made["seat"], made["kind"]
        own, known = seats.ravel()[places], (seats & facts.known).ravel()[places]
        _count(self._by_statistics, (made["statistics"] * MOST_LABELS + kinds)[own])
        _count(self._by_spot, (made["spot"] * MOST_LABELS + kinds)[known & (made["spot"] >= 0)])
        if len(self.moves):
            _count(self.moves, made["move"][known])
        return np.flatnonzero(known)


class PlayerTally:
    def __init__(self, profile: LeakProfile) -> None:
        self.profile = profile
        self.own, self.others = Side(profile), Side(profile)
        self.winnings = Winnings(profile)
        self.hands = self.sides = self.faults = 0
        """Partners that are both the player are one side, since they share a result."""
        # Each spot's sample, then each statistic's, and the priority that it takes to enter one.
        self._samples = defaultdict[int, list[KeptDecision]](list)
        self._least = np.zeros(MOST_LABELS + len(profile.statistics))
        self._rng = np.random.default_rng(0)

    def sample(self, group: int | Statistic) -> list[KeptDecision]:
        """In random order."""
        if isinstance(group, Statistic):
            group = MOST_LABELS + self.profile.statistics.index(group)
        return sorted(self._samples[group], reverse=True)

    def add(
        self, sources: list[PlacedHand], facts: Facts, payoffs: Floats, mine: NDArray[np.bool_]
    ) -> None:
        """`payoffs` are the records' own, and `mine` marks the player's seats."""
        results, seated = payoffs * facts.scale, facts.scale > 0
        mine = mine & seated
        theirs = seated & ~mine & mine.any(axis=1, keepdims=True)
        self.hands += int(mine.any(axis=1).sum())
        self.sides += sum(
            int(mine[:, team].any(axis=1).sum()) for team in sources[0].hand.game.teams
        )
        self.winnings.add(sources, facts, results, mine)
        self.others.add(facts, results, theirs)
        self._keep_some(facts.decisions, self.own.add(facts, results, mine), sources, results)
        for index, source in enumerate(sources):
            if isinstance(faults := source.hand.notes.get("faults"), list):
                own = np.flatnonzero(mine[index]).tolist()
                self.faults += sum(isinstance(f, dict) and f.get("seat") in own for f in faults)

    def _keep_some(
        self,
        decisions: NDArray[Any],
        own: NDArray[np.intp],
        sources: list[PlacedHand],
        results: Floats,
    ) -> None:
        priorities, spots = self._rng.random(len(own)), decisions["spot"][own]
        entering = [(priorities > self._least[spots]) & (spots != NO_SPOT)]
        bits = decisions["statistics"][own]
        for bit in range(len(self.profile.statistics)):
            entering.append((priorities > self._least[MOST_LABELS + bit]) & (bits >> bit & 1 > 0))
        for which, index in np.argwhere(entering).tolist():
            hand, step, seat, spot, kind, _, _ = decisions[own[index]].item()
            group = MOST_LABELS + which - 1 if which else spot
            swing, kept = abs(float(results[hand, seat])), self._samples[group]
            new = KeptDecision(float(priorities[index]), sources[hand], step, kind, swing)
            if len(kept) < _SAMPLE_SIZE:
                heapq.heappush(kept, new)
            else:
                heapq.heappushpop(kept, new)
                self._least[group] = kept[0].priority


def _count(counts: Ints, places: Ints) -> None:
    np.add.at(counts.reshape(-1), places, 1)
