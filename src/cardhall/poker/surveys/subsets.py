"""The 1,755 flops that differ by more than their suits' names, their textures, and subsets."""

import functools
import itertools
from collections import Counter

import numpy as np

from cardhall.core.cards import CARD_NAMES, RANKS

FLOPS = 1755

Flop = tuple[int, ...]

_SPREAD = (5**0.5 - 1) / 2
_ROUNDS, _STEP, _PULL = 300, 0.5, 0.015


@functools.cache
def all_flops() -> dict[Flop, int]:
    """Each with how many of the 22,100 it stands for. Its highest card is first, and a spade."""
    counts = Counter[Flop]()
    for cards in itertools.combinations(range(51, -1, -1), 3):
        by_suit = sorted([card // 4 for card in cards if card % 4 == suit] for suit in range(4))
        renamed = (4 * rank + suit for suit, ranks in enumerate(by_suit) for rank in ranks)
        counts[tuple(sorted(renamed, reverse=True))] += 1
    return dict(counts)


def flop_name(flop: Flop) -> str:
    return "".join(CARD_NAMES[card] for card in flop)


def textures(flop: Flop) -> dict[str, str]:
    """By each way to sort flops, this one's group."""
    ranks = {card // 4 for card in flop}
    spans = [max(each) - min(each) for each in (ranks, {-1 if r == 12 else r for r in ranks})]
    connected = len(ranks) == 3 and min(spans) <= 4
    return {
        "suits": ("monotone", "two-tone", "rainbow")[len({card % 4 for card in flop}) - 1],
        "pairing": ("trips", "paired", "unpaired")[len(ranks) - 1],
        "straights": "straight possible" if connected else "no straight",
        "high card": f"{RANKS[max(ranks)]} high" if max(ranks) > 6 else "8 high or lower",
    }


def subset(count: int) -> dict[Flop, float]:
    """So many flops, with weights that add up to 1.

    They are spread evenly over the textures and ranks. Their weights are then tilted until each
    texture and each rank is about as common as among all flops.
    """
    counts = all_flops()
    flops = sorted(counts, key=lambda flop: (*textures(flop).values(), flop))
    whole = np.array([counts[flop] for flop in flops]) / 22_100
    chances = whole * count
    while chances.max() > 1:  # a flop can be chosen only once
        free = chances < 1
        chances = np.where(
            free, chances * (count - (~free).sum()) / max(chances[free].sum(), 1e-9), 1
        )
    chosen = np.flatnonzero(np.diff(np.floor(chances.cumsum() + _SPREAD), prepend=0))
    groups = sorted({group for flop in flops for group in textures(flop).values()})
    features = np.array(
        [
            [group in own for group in groups]
            + [sum(card // 4 == rank for card in flop) for rank in range(13)]
            for flop, own in ((flop, textures(flop).values()) for flop in flops)
        ],
        float,
    )
    own, wanted = features[chosen], whole @ features
    tilts = np.zeros(len(wanted))
    for _ in range(_ROUNDS):
        weights = whole[chosen] / chances[chosen] * np.exp(own @ tilts)
        weights /= weights.sum()
        tilts += _STEP * (wanted - weights @ own - _PULL * tilts)
    found = {flops[at]: float(weight) for at, weight in zip(chosen, weights, strict=True)}
    return dict(sorted(found.items(), key=lambda pair: [-(card // 4) for card in pair[0]]))
