"""Reading recorded hands into tallies, a batch at a time."""

import contextlib
import dataclasses
import functools
import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cardhall.analysis.leaks.profile import Facts, LeakProfile
from cardhall.analysis.leaks.tally import PlayerTally
from cardhall.analysis.leaks.units import HandPlacer, PlacedHand, remembering
from cardhall.arena.stats.intervals import Floats
from cardhall.core.spec import resolve
from cardhall.records.details import details_of
from cardhall.records.replay import replay
from cardhall.records.selection import Selection
from cardhall.support.errors import CardhallError

_BATCH = 512
_Chosen = tuple[PlacedHand, Sequence[int]]


@contextlib.contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Or the garbage collector would walk each batch, which is freed whole, several times over."""
    usual = gc.get_threshold()
    gc.set_threshold(100 * _BATCH)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class Reading:
    """Tallies each of `names`. Without any, the seats that the selection chose are one player."""

    def __init__(
        self, selection: Selection, names: Sequence[str], started: Callable[[LeakProfile], object]
    ) -> None:
        self._selection, self._names, self._started = selection, names, started
        self._profile: LeakProfile | None = None
        self.tallies: dict[str, PlayerTally] = {}
        self.left_out = Counter[str]()
        """Hands, by the reason."""
        self.players: set[str] = set()
        """Those of runs' logs."""

    @_collecting_seldom()
    def read(self, progress: Callable[[int], object]) -> None:
        batches, sources, done = defaultdict[int, list[_Chosen]](list), HandPlacer(), 0
        suspects = functools.lru_cache(1)(remembering)
        for hand, seats in self._selection:
            if self._profile is None:
                self._profile = resolve(hand.game.spec.leaks)(hand.game)
                self._started(self._profile)
                names = self._names or [hand.players[seats[0]]]
                self.tallies = {name: PlayerTally(self._profile) for name in names}
            if hand.game.name != self._profile.game.name:
                games = f"{self._profile.game.name} and {hand.game.name}"
                raise CardhallError(f"the records hold both {games}; give one game at a time")
            if hand.payoffs is None:
                self.left_out["the records do not decide them"] += 1
                continue
            if why := details_of(hand.game).why_not_judged(hand):
                self.left_out[why] += 1
                continue
            if hand.notes.get("rotation") and suspects(self._selection.file) & {*hand.players}:
                self.left_out["a bot in them remembered the deal from another seat"] += 1
                continue
            hand = dataclasses.replace(hand, checked=None) if hand.checked else hand  # for memory
            batch = batches[hand.game.seats]
            batch.append((sources.of(self._selection.file, hand), seats))
            if len(batch) == _BATCH:
                self._add(batches.pop(hand.game.seats))
                progress(done := done + _BATCH)
        for batch in batches.values():
            self._add(batch)

    def _add(self, batch: list[_Chosen]) -> None:
        """A run's hands come unchecked, so a batch that holds a wrong one is read again without."""
        try:
            facts, payoffs = self._facts(batch)
            doubtful = np.flatnonzero((facts.payoffs != payoffs).any(axis=1)).tolist()
        except CardhallError:
            facts, doubtful = None, list(range(len(batch)))
        wrong = {index for index in doubtful if self._is_wrong(batch[index][0])}
        batch = [each for index, each in enumerate(batch) if index not in wrong]
        if not batch:
            return
        if wrong or facts is None:
            facts, payoffs = self._facts(batch)
        sources = [source for source, _ in batch]
        self.players.update(*{each.hand.players for each in sources if each.hand.header})
        width = payoffs.shape[1]
        places = [width * index + seat for index, (_, seats) in enumerate(batch) for seat in seats]
        chosen = np.zeros(payoffs.shape, bool)
        chosen.flat[places] = True
        names = np.array([each.hand.players for each in sources], object) if self._names else None
        for name, tally in self.tallies.items():
            mine = chosen if names is None else chosen & (names == name)
            tally.add(sources, facts, payoffs, mine)

    def _facts(self, batch: list[_Chosen]) -> tuple[Facts, Floats]:
        """With the payoffs that the records give."""
        assert self._profile is not None
        hands = [source.hand for source, _ in batch]
        return self._profile.read(hands), np.array([hand.payoffs for hand in hands], float)

    def _is_wrong(self, source: PlacedHand) -> bool:
        if source.hand.adjustments:  # its reader has checked it, rake and all
            return False
        if problem := replay(source.hand).problem:
            self._selection.skip(source.hand.number, problem, source.file)
        return bool(problem)
