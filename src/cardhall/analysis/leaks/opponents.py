"""Where a player's choices differ from those of the others at its tables."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import NormalDist

from cardhall.analysis.leaks.tally import PlayerTally

_FEW_SPOTS = 0.25
_LEAST_GAP = 0.05
_MANY, _FAR_FEWER = 20, 0.25


def play_alike(tally: PlayerTally) -> bool:
    """Whether the others play most spots as the player does, as versions of one bot would.

    Spots count equally. By decisions, any two tight players would seem alike for all their folds.
    """
    if not tally.others.cards_are_known or tally.profile.compares_moves:
        return False
    pairs = [(tally.own.kinds(spot), tally.others.kinds(spot)) for spot in tally.own.spots]
    differing = [_differ(own, others) for own, others in pairs if own.total() >= _MANY]
    return sum(differing) < _FEW_SPOTS * len(differing)


def _differ(own: Counter[int], others: Counter[int]) -> bool:
    """By more than chance would make them, roughly."""
    if not others:
        return True
    gap = sum(abs(own[k] / own.total() - others[k] / others.total()) for k in own | others) / 2
    return gap > _LEAST_GAP + 1 / math.sqrt(min(own.total(), others.total()))


def unlike_others(tally: PlayerTally, spots: Sequence[int], kind: int, risk: float) -> list[int]:
    """Of one situation's spots, those where the player chooses this kind more than the others.

    Chance alone gives any with a probability of about `risk`. A spot that the others seldom reach
    is always among them, since nothing shows that they play it alike.
    """
    pairs = {spot: (tally.own.kinds(spot), tally.others.kinds(spot)) for spot in spots}
    seldom = [
        spot
        for spot, (own, others) in pairs.items()
        if own.total() >= _MANY and others.total() < _FAR_FEWER * own.total()
    ]
    scores = {spot: _z_score([pair], kind) for spot, pair in pairs.items()}
    needed = NormalDist().inv_cdf(1 - risk / (len(spots) + 1))
    differs = max(_z_score(pairs.values(), kind), *scores.values()) > needed
    return [spot for spot in spots if spot in seldom or (differs and scores[spot] > 1)]


def _z_score(pairs: Iterable[tuple[Counter[int], Counter[int]]], kind: int) -> float:
    """Cochran, Mantel and Haenszel's test. A gap too small to matter scores 0."""
    excess = variance = weight = 0.0
    for own, others in pairs:
        mine, theirs = own.total(), others.total()
        if mine and theirs:
            rate, size = (own[kind] + others[kind]) / (mine + theirs), mine * theirs
            excess += own[kind] - mine * rate
            variance += rate * (1 - rate) * size / (mine + theirs - 1)
            weight += size / (mine + theirs)
    return excess / math.sqrt(variance) if excess > _LEAST_GAP * weight and variance else 0.0
