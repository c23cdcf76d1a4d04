"""The habits in which a player clearly departs from the baseline."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from cardhall.analysis.leaks.baseline import Baseline, BaselineAnswer, SpotComparison
from cardhall.analysis.leaks.opponents import unlike_others
from cardhall.analysis.leaks.profile import OTHER_MOVE
from cardhall.analysis.leaks.tally import PlayerTally

RISK = 0.05
"""The most that the chance of any finding can be, for a player that plays as the baseline does."""
# Each round brings this many answers to this many spots: those that seem to matter most.
_ROUNDS = ((12, 100), (25, 20), (50, 12), (100, 8), (200, 6))
_SLOW_ROUNDS, _ASKED_QUICKLY = ((12, 5), (50, 3), (80, 1)), 30
MOST_ASKED = 2000
"""About how many answers the rounds take at most, for a progress bar."""
_LEAST_TIMES, _LEAST_GAP, _LEAST_EVIDENCE = 10, 0.05, 3
_SECOND_LOOK = 50


class Habit(NamedTuple):
    """One kind of action, of which the player is too fond in some spots of one situation."""

    kind: str
    compared: dict[int, SpotComparison]
    """By spot."""

    @property
    def times(self) -> int:
        return sum(each.times for each in self.compared.values())

    @property
    def answers(self) -> list[BaselineAnswer]:
        return [answer for each in self.compared.values() for answer in each.answers]


class _Suspicion(NamedTuple):
    """A habit that is yet to be shown."""

    kind: str
    spots: list[int]


def find(
    tally: PlayerTally,
    baseline: Baseline,
    *,
    unshared_only: bool,
    risk: float,
    told: Collection[int],
) -> list[Habit]:
    """`unshared_only` leaves out the habits that the other players have too, and `told` spots."""
    suspicions = _suspicions(tally, unshared_only)
    spots = sorted({spot for each in suspicions for spot in each.spots})
    compared = {spot: SpotComparison(tally, spot, baseline) for spot in spots}
    slow = [spot for spot in spots if baseline.is_slow(spot)]
    # Comparing moves takes two answers a decision.
    rounds = _ROUNDS[:-1] if tally.profile.compares_moves else _ROUNDS
    _ask(suspicions, {s: compared[s] for s in spots if s not in slow}, rounds, unshared_only)
    if len(slow) > _SLOW_ROUNDS[0][1]:
        slow = _most_promising(tally, suspicions, slow, baseline.quick)
    _ask(suspicions, {spot: compared[spot] for spot in slow}, _SLOW_ROUNDS, unshared_only)
    # A spot's cost is told once, under the kind of action that the evidence is strongest for.
    habits, told = [], set(told)
    weighed = sorted(((_evidence(each, compared), each) for each in suspicions), reverse=True)
    for evidence, (kind, spots) in weighed:
        if evidence < len(suspicions) / risk:
            break
        untold = {spot: compared[spot] for spot in spots if spot not in told}
        if clear := _clear_spots(kind, untold, baseline, tally.profile.most_valued):
            told.update(clear)
            habits.append(Habit(kind, clear))
    return habits


def _clear_spots(
    kind: str, compared: dict[int, SpotComparison], baseline: Baseline, most_valued: int
) -> dict[int, SpotComparison]:
    """Of a habit that is shown. Each spot gets another look, lest a costly one be left out."""
    for spot, each in compared.items():
        if each.counts.get(kind, 0) >= _LEAST_TIMES and not baseline.is_slow(spot):
            each.ask(_SECOND_LOOK)
            if _gap(each, kind) >= _LEAST_GAP:
                each.ask(most_valued)
    return {spot: each for spot, each in compared.items() if _is_clear(each, kind)}


def _suspicions(tally: PlayerTally, unshared_only: bool) -> list[_Suspicion]:
    situations = defaultdict[str, list[int]](list)
    for spot in tally.own.spots:
        situations[tally.profile.spots[spot].situation].append(spot)
    counts = {spot: tally.own.kinds(spot) for spot in tally.own.spots}
    candidates = [
        (kind, spots)
        for spots in situations.values()
        for kind in sorted({kind for spot in spots for kind in counts[spot]})
        if sum(counts[spot][kind] for spot in spots) >= _LEAST_TIMES
    ]
    if unshared_only:
        risk = RISK / max(len(candidates), 1)
        candidates = [(kind, unlike_others(tally, spots, kind, risk)) for kind, spots in candidates]
    found = [_Suspicion(tally.profile.kinds[kind], spots) for kind, spots in candidates if spots]
    if tally.profile.compares_moves:
        found += [_Suspicion(OTHER_MOVE, spots) for spots in situations.values()]
    return found


def _ask(
    suspicions: Sequence[_Suspicion],
    compared: dict[int, SpotComparison],
    rounds: Sequence[tuple[int, int]],
    patient: bool,
) -> None:
    """Spend the baseline's time where it has begun to disagree, and the stakes are high.

    `patient` goes on without early disagreement, for spots that are under suspicion already.
    """
    for wanted, most in rounds:
        ranked = []
        for spot, each in compared.items():
            promise = _promise(suspicions, spot, each) if each.answers else 1
            if len(each.answers) < each.times and (
                promise or (patient and wanted < _ROUNDS[-1][0])
            ):
                ranked.append((promise * each.stake, spot))
        for _, spot in sorted(ranked, reverse=True)[:most]:
            compared[spot].ask(wanted)


def _most_promising(
    tally: PlayerTally, suspicions: Sequence[_Suspicion], spots: Sequence[int], quick: Baseline
) -> list[int]:
    """The few spots to put to a slow baseline. The quick one's answers count for nothing else."""
    worth, fresh = {}, {spot: SpotComparison(tally, spot, quick) for spot in spots}
    for spot in sorted(spots, key=lambda spot: -fresh[spot].stake)[: tally.profile.most_screened]:
        compared = fresh[spot]
        compared.ask(_ASKED_QUICKLY)
        worth[spot] = _promise(suspicions, spot, compared, _LEAST_EVIDENCE) * compared.stake
    return sorted(filter(worth.get, spots), key=lambda spot: -worth[spot])[: _SLOW_ROUNDS[0][1]]


def _promise(
    suspicions: Sequence[_Suspicion], spot: int, compared: SpotComparison, least_evidence: float = 1
) -> float:
    """The widest gap in this spot for which there is some evidence."""
    kinds = [kind for kind, spots in suspicions if spot in spots]
    gaps = [_gap(compared, kind) for kind in kinds if compared.evidence(kind) > least_evidence]
    return max([0.0, *gaps])


def _gap(compared: SpotComparison, kind: str) -> float:
    return compared.rate([kind]) - compared.baseline_rate([kind]).mean


def _evidence(suspicion: _Suspicion, compared: dict[int, SpotComparison]) -> float:
    """The gambler takes the spots in turn, and risks a part of its wealth in each."""
    part = 1 / len(suspicion.spots)
    factors = (1 - part + part * compared[s].evidence(suspicion.kind) for s in suspicion.spots)
    return math.prod(factors)


def _is_clear(compared: SpotComparison, kind: str) -> bool:
    return compared.evidence(kind) >= _LEAST_EVIDENCE and _gap(compared, kind) >= _LEAST_GAP
