"""A panel of cheap hold'em bots, each out to exploit one weakness, and a search for their best."""

import dataclasses
import functools
import math
import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import cardhall
from cardhall.games.holdem.bots.blueprint.buckets import STARTING_BUCKETS
from cardhall.games.holdem.bots.blueprint.matchups import starting_strengths
from cardhall.games.holdem.bots.blueprint.tree import raise_total
from cardhall.poker.evaluator.hands import mask_of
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
    crowds: float = 1  # how much it tightens against more opponents
    delays: float = 0  # how often it saves a bluff until a street has been checked through
    squeezes: float = 0  # the share of hands that raises over a raise and a call

    def act(self, view: cardhall.View, rng: random.Random) -> str:
        hand = COMBO_INDEX[view.hand[0].id, view.hand[1].id]
        if not view.board:
            return self._before_the_flop(view, _starting_places()[hand], rng)
        strength = strength_levels(mask_of(view.board))[hand] / LEVELS
        strength **= (len(view.in_hand) - 1) ** (0.7 * self.crowds)
        waits = view.street != "river" and rng.random() < self.traps
        if not view.to_call:
            bluffs = self.bluffs * (1 if _was_checked_through(view) else 1 - self.delays)
            bets = not waits if strength > self.value else rng.random() < bluffs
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
        crowd = max(behind, 1) ** (0.7 * self.crowds)
        if not raises:
            opens = self.opens / crowd / (1 if view.to_call else 2)
            if place < opens and not (place < 0.05 and rng.random() < self.traps):
                return _raise(view, self.open_size)
            limps = place < max(opens + self.limps * (1 - opens) / crowd**2, 0.05)
            return "call" if limps or not view.to_call else "fold"
        share = self.defends / max(view.to_call / view.big_blind, 1) ** 0.45 / raises**0.5
        share /= ((1 + behind) * (1 if view.seats == 2 else 1.6)) ** self.crowds
        squeezing = raises == 1 and view.bets.count(max(view.bets)) > 1
        if place < max(share * self.reraises / raises, self.squeezes * squeezing):
            return _raise(view, self.open_size * 1.5)
        return "call" if place < share else "fold"


@dataclass(frozen=True)
class Gambler:
    """It has no threshold: a hand only shifts its odds of staying and of raising. Sizes vary."""

    family: str
    stays: float  # the log odds of a call, with a middling hand at no price
    raises: float  # and those of a bet or raise
    cards: float  # how far the best hand shifts both
    price: float  # how far a price of the whole pot shifts them back
    size: float  # of its usual bet

    def act(self, view: cardhall.View, rng: random.Random) -> str:
        hand = COMBO_INDEX[view.hand[0].id, view.hand[1].id]
        strength = strength_levels(mask_of(view.board))[hand] / LEVELS
        cost = math.log2(1 + view.to_call / (view.pot - view.to_call))
        shift = self.cards * (2 * strength - 1) - self.price * cost
        raised = view.read("bet_count")
        if rng.random() < 1 / (1 + math.exp(raised - self.raises - shift)):
            return _raise(view, self.size * rng.lognormvariate(0, 0.5))
        stays = rng.random() < 1 / (1 + math.exp(-self.stays - shift))
        return "call" if stays or not view.to_call else "fold"


Player = Exploiter | Gambler


def describe(player: Player) -> str:
    numbers = dataclasses.asdict(player)
    return f"{numbers.pop('family')}: " + ", ".join(f"{k} {v:.2g}" for k, v in numbers.items())


def acting(player: Player) -> Callable[[cardhall.View], str]:
    """Its choices follow from the view, so that two bots who play alike meet the same ones."""

    def act(view: cardhall.View) -> str:
        place = view.seat, view.button, view.read("bet_count")
        return player.act(view, random.Random(f"{place} {view.hand} {view.board}"))

    return act


def _was_checked_through(view: cardhall.View) -> bool:
    """Whether nobody bet on the street before this one, the flop or the turn."""
    betting = [event.kind for event in view.events if event.seat is None or event.kind == "bet"]
    return view.street != "flop" and "bet" not in betting[-2:]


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
    "delayed stabber": {"bluffs": (0.7, 1), "bet_size": (0.15, 0.7), "delays": (0.7, 1)},
    "limper": {"opens": (0, 0.25), "limps": (0.3, 1), "crowds": (0.3, 1), "traps": (0.2, 0.8)},
    "squeezer": {"squeezes": (0.2, 1), "reraises": (0.2, 0.6), "open_size": (0.6, 1.2)},
}
GAMBLERS = {
    "gambler": {"stays": (0, 2), "raises": (-2, 0), "cards": (1, 4), "price": (1, 3)},
    "careful gambler": {"stays": (-3, 0), "raises": (-4, -1), "cards": (4, 8), "price": (2, 5)},
}
LOOSE = (
    Exploiter("passive", 0.08, 0.5, 1, 0.7, 0.05, 0.6, 0.85, 0.05, 0.15, 0.96, 0, 0.2, crowds=0),
    Exploiter(
        "aggressive", 0.3, 0.3, 0.8, 0.7, 0.1, 0.7, 0.7, 0.3, 0.25, 0.92, 0.05, 0.1, crowds=0
    ),
    Gambler("gambler", stays=1.2, raises=-1.8, cards=2.5, price=1.8, size=0.6),
)
"""Tables of these see most flops three or more ways."""


def _drawn(family: str, rng: random.Random, near: Player | None = None) -> Player:
    if family in GAMBLERS:
        kind, bounds = Gambler, GAMBLERS[family] | {"size": (0.3, 1.2)}
    else:
        kind, bounds = Exploiter, _SOUND | FAMILIES[family]
    numbers = {name: rng.uniform(*ends) for name, ends in bounds.items()}
    if near:
        numbers = {name: 0.6 * getattr(near, name) + 0.4 * new for name, new in numbers.items()}
    return kind(family, **numbers)


def search(winnings: Callable[[Player, int, int], float], deals: int, seed: int) -> Player:
    """The exploiter that wins most, by successive halving with new variants of the leaders.

    `winnings(exploiter, deals, seed)` is its mean result. Each of the four rounds plays about
    `deals` in all, and within a round all meet the same cards.
    """
    rng = random.Random(seed)
    field = [_drawn(family, rng) for family in FAMILIES | GAMBLERS for _ in range(3)]
    results: dict[Player, list[tuple[float, int]]] = {}

    def mean(exploiter: Player) -> float:
        means, counts = zip(*results[exploiter], strict=True)
        return float(np.average(means, weights=counts))

    for kept, variants in ((8, 4), (4, 2), (3, 0), (1, 0)):
        each, cards = max(deals // len(field), 2), rng.randrange(10**6, 10**9)
        for exploiter in field:
            results.setdefault(exploiter, []).append((winnings(exploiter, each, cards), each))
        field = sorted(field, key=mean, reverse=True)[:kept]
        field += [_drawn(leader.family, rng, leader) for leader in field[:variants]]
    return field[0]
