"""The ways to work out a spot: what each would cost, and its work cut into jobs.

Costs are counts of work times a fixed price, in seconds of one recent core. No clock is read, so
the same call makes the same choices on any machine and with any number of threads.
"""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardhall.jit.streams import stream
from cardhall.poker.equities.listing import list_matchups, list_runouts
from cardhall.poker.equities.pieces import merge_pieces
from cardhall.poker.equities.range_draws import DRAWS, draws_of, survey
from cardhall.poker.equities.runouts import ALL_PIECES, play_matchups
from cardhall.poker.equities.sampling import sample
from cardhall.poker.equities.showdown import COLUMNS
from cardhall.poker.equities.spots import FROM_RANGE, ImpossibleDeal, Matchup
from cardhall.poker.equities.sweep import Sweep
from cardhall.poker.equities.symmetry import relabellings, twin_suits
from cardhall.poker.evaluator.hands import CARD_BITS
from cardhall.poker.ranges.combos import COMBO_MASKS

Totals: TypeAlias = NDArray[np.float64]

JOB_SECONDS = 0.01
_SURVEY_ATTEMPTS = 30_000
_MERGE_SECONDS, _MERGED_AT_ONCE = 0.002, 1 << 15
_FIRST_TRIALS = 4096
_NO_DRAWS = np.empty(0, DRAWS)

_HAND_RUNOUTS = (0.4e-6, 0.7e-6, 2e-6, 7e-6, 25e-6, 90e-6)  # by the number of cards to come
_LISTED_DEAL = 10e-9
_SWEPT_HAND, _SWEPT_BOARD, _SWEEP_START = 10e-9, 0.2e-6, 100e-6
_TRIAL_HAND, _FREE_DRAW, _SCANNED_COMBO = 2e-9, 4e-9, 2e-9


class Job(NamedTuple):
    run: Callable[[], Totals]
    deals: int
    """The trials that it makes, or the part of an enumeration's `size` that it covers."""


def _survey(draws: NDArray[np.void]) -> tuple[float, float]:
    if len(draws) < 2:
        return 1.0, 1.0
    chances = survey(draws, stream(0, "survey"), _SURVEY_ATTEMPTS)
    if not chances[0]:
        raise ImpossibleDeal(
            "these ranges cannot all be dealt together: too many of them need the same cards"
        )
    return chances


class Sampler:
    def __init__(self, spot: Matchup) -> None:
        self._spot, self._hands = spot, np.array(spot.hands, np.int64)
        self._draws, self._rarity = _NO_DRAWS, 0.0
        self.trial_seconds = _TRIAL_HAND * len(spot.hands)
        if spot.ranges:
            self._draws = draws_of(spot.ranges)
            no_clash, no_dead_end = _survey(self._draws)
            freely = _FREE_DRAW * len(spot.ranges) / no_clash
            in_turn = _SCANNED_COMBO * (self._draws["size"] + 20).sum() / no_dead_end
            if freely > 2 * in_turn:  # a weighted trial says less than a plain one
                self._rarity = 1 / no_clash
            self.trial_seconds += in_turn if self._rarity else freely

    def jobs(self, trials: int, seed: int, *, start_small: bool) -> Iterator[Job]:
        full = max(64, int(JOB_SECONDS / self.trial_seconds) // 64 * 64)
        done = 0
        while done < trials:
            size = min(trials - done, full, max(_FIRST_TRIALS, done // 2) if start_small else full)
            yield Job(functools.partial(self._run, size, seed, done), size)
            done += size

    def _run(self, trials: int, seed: int, first: int) -> Totals:
        spot, rng = self._spot, stream(seed, "equity", first)
        totals = np.zeros((len(spot.hands), COLUMNS))
        sample(self._hands, spot.board, spot.dead, self._draws, self._rarity, trials, rng, totals)
        return totals


class Matchups:
    """Every runout of every way to give each player a hand."""

    def __init__(self, spot: Matchup) -> None:
        self._spot, players = spot, len(spot.hands)
        self._row_seconds = _HAND_RUNOUTS[spot.to_come] * players
        left = 52 - (spot.board | spot.dead).bit_count() - 2 * players
        self._runouts = math.comb(left, spot.to_come)
        self._all_known = all(hand.bit_count() == 2 for hand in spot.hands)
        self.size, self.seconds = 1.0, self._row_seconds
        if not self._all_known:
            self._ranges = spot.all_ranges()
            self._twins = twin_suits((spot.board, spot.dead), self._ranges)
            self.size = _count_matchups(spot)
            self.seconds = self.size * (
                self._row_seconds / relabellings(self._twins) + _LISTED_DEAL
            )

    def jobs(self) -> Iterator[Job]:
        if self._all_known:
            yield Job(functools.partial(self._run, np.array([self._spot.hands]), np.ones(1)), 1)
            return
        draws, cursor = draws_of(self._ranges), np.zeros(len(self._ranges) + 1, np.int64)
        batch, more = math.ceil(JOB_SECONDS / self._row_seconds), True
        merges = self._spot.to_come == 5 and self.seconds > _MERGE_SECONDS
        listed = _MERGED_AT_ONCE if merges else batch
        while more:
            hands, weights = np.empty((listed, len(draws)), np.int64), np.empty(listed)
            rows, deals, more = list_matchups(draws, self._twins, cursor, hands, weights)
            if merges and rows:
                yield from self._merged_jobs(hands[:rows], weights[:rows], deals, batch)
            else:
                yield Job(functools.partial(self._run, hands[:rows], weights[:rows]), deals)

    def showdowns(self, covered: int) -> int:
        return covered * self._runouts

    def _merged_jobs(self, hands: Any, weights: Any, deals: int, batch: int) -> Iterator[Job]:
        runs = [
            functools.partial(self._run, some[at : at + batch], merged[at : at + batch], piece)
            for piece, some, merged in merge_pieces(
                hands, weights, self._spot.board, self._spot.dead
            )
            for at in range(0, len(some), batch)
        ]
        for done, run in enumerate(runs):
            yield Job(run, deals * (done + 1) // len(runs) - deals * done // len(runs))

    def _run(self, hands: Any, weights: Any, pieces: int = ALL_PIECES) -> Totals:
        totals = np.zeros((len(self._spot.hands), COLUMNS))
        play_matchups(hands, weights, self._spot.board, self._spot.dead, pieces, totals)
        return totals


def _count_matchups(spot: Matchup) -> float:
    """Exact but for the clashes between ranges, which are estimated."""
    count = math.prod(float(np.count_nonzero(weights)) for weights in spot.ranges)
    count *= _survey(draws_of([np.sign(weights) for weights in spot.ranges]))[0]
    left = spot.deck.bit_count() - 2 * len(spot.ranges)
    for hand in spot.hands:
        unknown = 0 if hand == FROM_RANGE else 2 - hand.bit_count()
        count, left = count * math.comb(left, unknown), left - unknown
    return count


class Sweeps:
    """Two players: both ranges at once, on every board."""

    def __init__(self, spot: Matchup) -> None:
        self._spot, self._ranges = spot, spot.all_ranges()
        self._twins = twin_suits((spot.board, spot.dead), self._ranges)
        narrow, wide = sorted(np.count_nonzero(weights) for weights in self._ranges)
        self._row_seconds = _SWEPT_BOARD + _SWEPT_HAND * (2 * narrow + wide)
        self.size = float(math.comb(spot.deck.bit_count(), spot.to_come))
        per_deal = self._row_seconds / relabellings(self._twins) + _LISTED_DEAL
        self.seconds = float(_SWEEP_START + self.size * per_deal)

    def jobs(self) -> Iterator[Job]:
        spot, sweep, cards = self._spot, Sweep(*self._ranges), self._spot.deck
        deck = np.array([bit for bit in CARD_BITS if bit & cards], np.int64)
        cursor = np.arange(spot.to_come, dtype=np.int64)
        batch, more = math.ceil(JOB_SECONDS / self._row_seconds), True
        while more:
            runouts, weights = np.empty(batch, np.int64), np.empty(batch)
            rows, deals, more = list_runouts(deck, self._twins, cursor, runouts, weights)
            yield Job(functools.partial(sweep.play, runouts[:rows] | spot.board, weights), deals)

    def showdowns(self, covered: int) -> int:
        first, second = (weights > 0 for weights in self._ranges)
        holds = (COMBO_MASKS & np.array(CARD_BITS)[:, None]) != 0
        clashes = (holds & first).sum(axis=1) @ (holds & second).sum(axis=1) - (
            first & second
        ).sum()
        left = 48 - (self._spot.board | self._spot.dead).bit_count()
        return int(first.sum() * second.sum() - clashes) * math.comb(left, self._spot.to_come)


class Enumeration(Protocol):
    size: float
    seconds: float

    def jobs(self) -> Iterator[Job]: ...
    def showdowns(self, covered: int) -> int: ...


def cheapest_enumeration(spot: Matchup) -> Enumeration:
    matchups = Matchups(spot)
    if len(spot.hands) != 2 or matchups.seconds < _SWEEP_START:
        return matchups
    sweeps = Sweeps(spot)
    return sweeps if sweeps.seconds < matchups.seconds else matchups
