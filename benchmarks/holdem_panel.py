"""A panel of cheap hold'em bots, each out to exploit one weakness, and a search for their best."""

import dataclasses
import functools
import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import cardhall
from cardhall.games.holdem.bots.blueprint.buckets import STARTING_BUCKETS
from cardhall.games.holdem.bots.blueprint.matchups import starting_strengths
from cardhall.games.holdem.bots.blueprint.tree import raise_total
from cardhall.games.holdem.bots.vectors import board_mask
from cardhall.poker.ranges.board_strength import LEVELS, strength_levels
from cardhall.poker.ranges.combos import COMBO_INDEX, COMBOS

ALL_IN = 1000.0


@dataclass(frozen=True)
class Exploiter:
    """A strength is the share of hands that a hand beats. A size is a share of the pot."""

    family: str
    opens: float  # the share of hands that raises first in, with one seat behind
    limps: float  # and the share of the others that calls
    open_size: float
    defends: float  # the share of hands that calls a small raise
    reraises: float  # the part of those that raises instead
    bet_size: float
    value: float  # the strength that it bets
    bluffs: float  # how often it bets with less
    margin: float  # the strength over the pot odds that it calls with
    raises: float  # the strength that it raises with
    bluff_raises: float
    traps: float  # how often it only checks or calls with a strong hand before the river

    def act(self, view: cardhall.View, rng: random.Random) -> str:
        hand = COMBO_INDEX[view.hand[0].id, view.hand[1].id]
        if not view.board:
            return self._before_the_flop(view, _starting_places()[hand], rng)
        strength = strength_levels(board_mask([card.id for card in view.board]))[hand] / LEVELS
        strength **= (len(view.in_hand) - 1) ** 0.7
        waits = view.street != "river" and rng.random() < self.traps
        if not view.to_call:
            bets = not waits if strength > self.value else rng.random() < self.bluffs
            return _raise(view, self.bet_size) if bets else "check"
        raised = view.read("bet_count") - 1
        if (strength > self.raises ** (1 / (1 + 2 * raised)) and not waits) or (
            not raised and rng.random() < self.bluff_raises
        ):
            return _raise(view, self.bet_size)
        big_pot = min(view.pot / view.big_blind / 400, 0.15)
        needed = min(view.pot_odds + self.margin + big_pot + 0.1 * raised, 0.97)
        return "call" if strength > needed else "fold"

    def _before_the_flop(self, view: cardhall.View, place: float, rng: random.Random) -> str:
        raises, behind = view.read("bet_count") - 1, view.read("pending").bit_count() - 1
        crowd = max(behind, 1) ** 0.7
        if not raises:
            opens = self.opens / crowd / (1 if view.to_call else 2)
            if place < opens and not (place < 0.05 and rng.random() < self.traps):
                return _raise(view, self.open_size)
            limps = place < max(opens + self.limps * (1 - opens) / crowd**2, 0.05)
            return "call" if limps or not view.to_call else "fold"
        share = self.defends / max(view.to_call / view.big_blind, 1) ** 0.45 / raises**0.5
        share /= (1 + behind) * (1 if view.seats == 2 else 1.6)
        if place < share * self.reraises / raises:
            return _raise(view, self.open_size * 1.5)
        return "call" if place < share else "fold"

    def __str__(self) -> str:
        numbers = dataclasses.asdict(self)
        return f"{numbers.pop('family')}: " + ", ".join(f"{k} {v:.2g}" for k, v in numbers.items())


@functools.cache
def _starting_places() -> np.ndarray:
    """By combination, the share of hands with more equity against a random one."""
    equity = starting_strengths()[STARTING_BUCKETS]
    return (equity[:, None] < equity).sum(1) / COMBOS


def _raise(view: cardhall.View, size: float) -> str:
    return f"raise {raise_total(view, size)}" if view.min_raise else "call"


# The bounds of each parameter, and each family's own.
_SOUND = {
    "opens": (0.45, 1),
    "limps": (0, 0.6),
    "open_size": (0.5, 1.1),
    "defends": (0.55, 1.1),
    "reraises": (0.08, 0.3),
    "bet_size": (0.4, 0.9),
    "value": (0.65, 0.85),
    "bluffs": (0.05, 0.35),
    "margin": (0.25, 0.5),
    "raises": (0.9, 0.98),
    "bluff_raises": (0, 0.05),
    "traps": (0, 0.2),
}
FAMILIES = {
    "stabber": {"bluffs": (0.6, 1), "bet_size": (0.2, 0.8), "value": (0.4, 0.8)},
    "over-bettor": {"bet_size": (1.5, 5), "value": (0.82, 0.97), "open_size": (0.5, 2.5)},
    "calling station": {"margin": (0, 0.25), "bluffs": (0, 0.1), "limps": (0.5, 1)},
    "maniac": {"reraises": (0.3, 0.8), "bluffs": (0.5, 1), "bluff_raises": (0.1, 0.5)},
    "min-raiser": {"bet_size": (0, 0), "open_size": (0, 0), "bluff_raises": (0, 0.4)},
    "shover": {
        **dict.fromkeys(("open_size", "bet_size"), (ALL_IN, ALL_IN)),
        "opens": (0.03, 0.7),
        "reraises": (0.05, 0.7),
        "value": (0.8, 0.99),
        "bluffs": (0, 0.1),
    },
    "trapper": {"traps": (0.6, 1), "bluffs": (0, 0.2), "bet_size": (0.6, 2), "limps": (0.3, 1)},
}


def _drawn(family: str, rng: random.Random, near: Exploiter | None = None) -> Exploiter:
    numbers = {name: rng.uniform(*ends) for name, ends in (_SOUND | FAMILIES[family]).items()}
    if near:
        numbers = {name: 0.6 * getattr(near, name) + 0.4 * new for name, new in numbers.items()}
    return Exploiter(family, **numbers)


def search(winnings: Callable[[Exploiter, int, int], float], deals: int, seed: int) -> Exploiter:
    """The exploiter that wins most, by successive halving with new variants of the leaders.

    `winnings(exploiter, deals, seed)` is its mean result. Each of the four rounds plays about
    `deals` in all, and within a round all meet the same cards.
    """
    rng = random.Random(seed)
    field = [_drawn(family, rng) for family in FAMILIES for _ in range(4)]
    results: dict[Exploiter, list[tuple[float, int]]] = {}

    def mean(exploiter: Exploiter) -> float:
        means, counts = zip(*results[exploiter], strict=True)
        return float(np.average(means, weights=counts))

    for kept, variants in ((8, 4), (4, 2), (3, 0), (1, 0)):
        each, cards = max(deals // len(field), 2), rng.randrange(10**6, 10**9)
        for exploiter in field:
            results.setdefault(exploiter, []).append((winnings(exploiter, each, cards), each))
        field = sorted(field, key=mean, reverse=True)[:kept]
        field += [_drawn(leader.family, rng, leader) for leader in field[:variants]]
    return field[0]
