"""The habits in which a player clearly departs from the baseline, and what each one costs."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cardhall.analysis.leaks.baseline import Answer, Baseline, Comparison
from cardhall.analysis.leaks.opponents import unlike_others
from cardhall.analysis.leaks.profile import OTHER_MOVE, Spot, Valuer
from cardhall.analysis.leaks.result import Example, Finding
from cardhall.analysis.leaks.tally import SAMPLE_SIZE, Tally
from cardhall.arena.stats.intervals import Estimate, Floats, Sample

RISK = 0.05
"""The most that the chance of any finding can be, for a player that plays as the baseline does."""
# Each round brings this many answers to this many spots: those that seem to matter most.
_ROUNDS = ((12, 100), (25, 20), (50, 12), (100, 8), (SAMPLE_SIZE, 6))
_SLOW_ROUNDS, _ASKED_QUICKLY = ((12, 5), (50, 3), (80, 1)), 30
MOST_ASKED = 2000
"""About how many answers the rounds take at most, for a progress bar."""
_LEAST_TIMES, _LEAST_GAP, _LEAST_EVIDENCE = 10, 0.05, 3
_EXAMPLES = 3


class _Suspicion(NamedTuple):
    """That the player is too fond of one kind of action in some spots of one situation."""

    kind: str
    spots: list[int]


def find(tally: Tally, baseline: Baseline, *, unshared_only: bool) -> list[Finding]:
    """`unshared_only` leaves out the habits that the other players have too."""
    suspicions = _suspicions(tally, unshared_only)
    spots = sorted({spot for each in suspicions for spot in each.spots})
    compared = {spot: Comparison(tally, spot, baseline) for spot in spots}
    slow = [spot for spot in spots if baseline.is_slow(spot)]
    # Comparing moves takes two answers a decision.
    rounds = _ROUNDS[:-1] if tally.profile.compares_moves else _ROUNDS
    _ask(suspicions, {s: compared[s] for s in spots if s not in slow}, rounds, unshared_only)
    if len(slow) > _SLOW_ROUNDS[0][1]:
        slow = _most_promising(tally, suspicions, slow, baseline.quick)
    _ask(suspicions, {spot: compared[spot] for spot in slow}, _SLOW_ROUNDS, unshared_only)
    others = tally.others.moves if tally.others.cards_are_known else None
    valuer = functools.cache(lambda: tally.profile.valuer(tally.own.moves, others))
    # A spot's cost is told once, under the kind of action that the evidence is strongest for.
    findings, told = [], set[int]()
    for evidence, (kind, spots) in sorted(
        ((_evidence(each, compared), each) for each in suspicions), reverse=True
    ):
        clear = [s for s in spots if s not in told and _is_clear(compared[s], kind)]
        if evidence >= len(suspicions) / RISK and clear:
            told.update(clear)
            findings.append(_finding(tally, kind, {s: compared[s] for s in clear}, valuer))
    # By about one standard error below the cost, so that a wild guess does not come first.
    return sorted(findings, key=lambda finding: -(finding.cost.mean + finding.cost.low))


def _suspicions(tally: Tally, unshared_only: bool) -> list[_Suspicion]:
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
    compared: dict[int, Comparison],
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
            if len(each.answers) < each.times and (promise or (patient and wanted < SAMPLE_SIZE)):
                ranked.append((promise * each.stake, spot))
        for _, spot in sorted(ranked, reverse=True)[:most]:
            compared[spot].ask(wanted)


def _most_promising(
    tally: Tally, suspicions: Sequence[_Suspicion], spots: Sequence[int], quick: Baseline
) -> list[int]:
    """The few spots to put to a slow baseline. The quick one's answers count for nothing else."""
    worth = {}
    for spot in spots:
        compared = Comparison(tally, spot, quick)
        compared.ask(_ASKED_QUICKLY)
        worth[spot] = _promise(suspicions, spot, compared, _LEAST_EVIDENCE) * compared.stake
    return sorted(filter(worth.get, spots), key=lambda spot: -worth[spot])[: _SLOW_ROUNDS[0][1]]


def _promise(
    suspicions: Sequence[_Suspicion], spot: int, compared: Comparison, least_evidence: float = 1
) -> float:
    """The widest gap in this spot for which there is some evidence."""
    kinds = [kind for kind, spots in suspicions if spot in spots]
    gaps = [_gap(compared, kind) for kind in kinds if compared.evidence(kind) > least_evidence]
    return max([0.0, *gaps])


def _gap(compared: Comparison, kind: str) -> float:
    return compared.rate([kind]) - compared.baseline_rate([kind]).mean


def _evidence(suspicion: _Suspicion, compared: dict[int, Comparison]) -> float:
    """The gambler takes the spots in turn, and risks a part of its wealth in each."""
    part = 1 / len(suspicion.spots)
    factors = (1 - part + part * compared[s].evidence(suspicion.kind) for s in suspicion.spots)
    return math.prod(factors)


def _is_clear(compared: Comparison, kind: str) -> bool:
    return compared.evidence(kind) >= _LEAST_EVIDENCE and _gap(compared, kind) >= _LEAST_GAP


def _finding(
    tally: Tally, kind: str, compared: dict[int, Comparison], valuer: Callable[[], Valuer]
) -> Finding:
    profile, parts = tally.profile, list(compared.values())
    spots, times = [profile.spots[spot] for spot in compared], sum(each.times for each in parts)
    losses = [np.array([_loss(answer, valuer()) for answer in each.answers]) for each in parts]
    # The best examples are those where the baseline would seldom do the same, and that cost most.
    ranked = sorted(
        (
            (answer.kinds.get(kind, 0) < 0.5, loss, answer)
            for each, lost in zip(parts, losses, strict=True)
            for answer, loss in zip(each.answers, lost, strict=True)
            if each.chose(answer, [kind]) > 0 and list(answer.actions) != [answer.played]
        ),
        key=lambda example: example[:2],
        reverse=True,
    )
    return Finding(
        habit=profile.habit(spots, kind),
        situation=spots[0].situation,
        holdings=_distinct([spot.holding for spot in spots]),
        places=_places(spots, profile.spots),
        action=kind,
        times=times,
        rate=sum(each.rate([kind]) * each.times for each in parts) / times,
        baseline_rate=sum(each.baseline_rate([kind]).mean * each.times for each in parts) / times,
        asked=sum(map(len, losses)),
        cost=_cost([each.times / tally.sides for each in parts], losses),
        examples=tuple(_example(tally, answer) for *_, answer in ranked[:_EXAMPLES]),
    )


def _loss(answer: Answer, valuer: Valuer) -> float:
    """What the baseline's mix of actions is worth, less the action that was played."""
    others = [action for action in answer.actions if action != answer.played]
    if not others:
        return 0.0
    played, *values = valuer(answer.state, [answer.played, *others])
    return sum(answer.actions[a] * (v - played) for a, v in zip(others, values, strict=True))


def _cost(frequencies: Sequence[float], losses: Sequence[Floats]) -> Estimate:
    """For each hand played. `frequencies` says how often each spot comes up in a hand."""
    pairs = list(zip(frequencies, losses, strict=True))
    mean = sum(frequency * lost.mean() for frequency, lost in pairs)
    variance = sum(frequency**2 * lost.var(ddof=1) / len(lost) for frequency, lost in pairs)
    # Losses are heavy-tailed: allow for more as large as the largest so far, either way.
    reach = sum(frequencies) * max(np.abs(lost).max() for lost in losses)
    count, bounds = sum(map(len, losses)), (float(-reach), float(reach))
    return Sample(float(mean), math.sqrt(variance), count, bounds=bounds).estimate()


def _distinct(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(words)))


def _places(spots: Sequence[Spot], every: Sequence[Spot]) -> tuple[str, ...]:
    """None, if the habit shows in all that the situation has."""
    places = _distinct([spot.place for spot in spots])
    possible = _distinct([spot.place for spot in every if spot.situation == spots[0].situation])
    return () if len(places) == len(possible) else places


def _example(tally: Tally, answer: Answer) -> Example:
    (file, hand, *_), state = answer.decision.source, answer.state
    position = tally.profile.position(state.view(state.turn))
    preferred = max(answer.actions, key=lambda a: (a != answer.played, answer.actions[a]))
    step, chance = answer.decision.step, answer.actions[preferred]
    choices = answer.played, preferred, chance
    return Example(file, hand.number, step, position, *choices, state.turn or 0, hand)
