"""The card abstraction: each board has a texture, and each hand a bucket within that texture.

Before the flop the buckets are the 169 starting hands. On the flop and turn they are clusters of
hands with like prospects, and on the river they are grades. Textures are clusters of boards on
which typical ranges fare alike. Bucket 0 is the strongest.
"""

import functools
import itertools
import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardhall.games.holdem.bots.blueprint.hand_features import (
    BLOCKED,
    CERTAIN,
    GRADES,
    prospects,
    river_grades,
)
from cardhall.poker.ranges.combos import COMBO_CARDS, COMBO_INDEX, COMBOS, HOLDS_CARD
from cardhall.poker_table.record import FLOP, RIVER, STREETS, TURN
from cardhall.search.cfr.clustering import Points, cluster, nearest

STARTING_HANDS = 169
FLOPS = 1755  # those that differ by more than the names of their suits
_UNKNOWN = 255
_HANDS_TO_FIT = 20_000
_TURNS_TO_REMEMBER = 90_000  # all of them, in about 150 MB
_SUIT_SWAPS = [
    [card & ~3 | suits[card & 3] for card in range(52)]
    for suits in itertools.permutations(range(4))
]
_SWAPPED_HANDS = [COMBO_INDEX[tuple(np.array(swap)[COMBO_CARDS.T])] for swap in _SUIT_SWAPS]


class Bucketed(NamedTuple):
    """One street of one board."""

    texture: int
    buckets: NDArray[np.uint8]
    """By hand."""


def _starting_buckets() -> Bucketed:
    """The order only has to be rough: it weights the range of good starting hands."""
    low, high = (COMBO_CARDS.T >> 2).astype(int)
    suited = COMBO_CARDS[:, 0] % 4 == COMBO_CARDS[:, 1] % 4
    merit = 2 * high + low + 4 * suited + 20 * (high == low)
    identity = (high * 13 + low) * 2 + suited
    return Bucketed(0, np.unique(identity - 1000 * merit, return_inverse=True)[1].astype(np.uint8))


_PREFLOP = _starting_buckets()
STARTING_BUCKETS = _PREFLOP.buckets


@functools.cache
def _standard_flop(flop: tuple[int, ...]) -> tuple[tuple[int, ...], int]:
    """The flop that stands for all of its suit pattern, and the swap that leads to it."""
    return min(
        (tuple(sorted([swap[card] for card in flop])), number)
        for number, swap in enumerate(_SUIT_SWAPS)
    )


@functools.cache
def _flop_numbers() -> dict[tuple[int, ...], int]:
    # A standard flop's lowest card is a club, and only a third suit can be a heart.
    triples = itertools.combinations([card for card in range(52) if card % 4 < 3], 3)
    flops = np.array([flop for flop in triples if flop[0] % 4 == 0])
    codes = np.sort(np.array(_SUIT_SWAPS)[:, flops]) @ (52 * 52, 52, 1)
    standard = flops[codes[0] == codes.min(0)].tolist()
    return {tuple(flop): number for number, flop in enumerate(standard)}


def _standardized(board: Sequence[int]) -> tuple[tuple[int, ...], int]:
    flop, swap = _standard_flop(tuple(sorted(board[:3])))
    return (*flop, *[_SUIT_SWAPS[swap][card] for card in board[3:]]), swap


def _outlook(board: Sequence[int]) -> tuple[NDArray[np.uint8], Points | None]:
    """Each hand's mean grade on the river, and its prospects if cards are to come."""
    if len(board) == 5:
        return river_grades(board), None
    chances = prospects(board)
    means = GRADES - (chances.sum(1, np.int32) + CERTAIN // 2) // CERTAIN
    return np.where(means < GRADES, means, BLOCKED).astype(np.uint8), chances


def _profile(grades: NDArray[np.uint8], earlier: Sequence[Bucketed], widths: list[int]) -> Points:
    """How the grades are spread over all hands, and over those strong on each earlier street."""
    ranges = [np.ones(COMBOS)]
    for street, width in zip(earlier, widths, strict=False):
        lead = float(width) - street.buckets
        ranges.append(lead * lead * lead)
    spreads = np.array([np.bincount(grades, weights, GRADES)[:GRADES] for weights in ranges])
    running = spreads.astype(np.int64).cumsum(1)
    profile: Points = (running * CERTAIN // running[:, -1:]).astype(np.uint8).ravel()
    return profile


class CardAbstraction:
    """`arrays` holds the centres of the clusters, and the flops, which are slow to work out."""

    def __init__(self, arrays: Mapping[str, NDArray[np.uint8]]) -> None:
        self.arrays = dict(arrays)
        self._turn = functools.lru_cache(_TURNS_TO_REMEMBER)(self._classify)

    @staticmethod
    def shapes(textures: Sequence[int], buckets: int) -> dict[str, tuple[int, ...]]:
        """The arrays for these many textures on each street, and buckets on the flop and turn."""
        shapes: dict[str, tuple[int, ...]] = {"flops": (FLOPS, 1 + COMBOS)}
        for street in (FLOP, TURN, RIVER):
            shapes[f"{STREETS[street]}_textures"] = (textures[street], (street + 1) * GRADES)
            if street < RIVER:
                shapes[f"{STREETS[street]}_hands"] = (textures[street], buckets, GRADES)
        return shapes

    @property
    def textures(self) -> list[int]:
        return [1, *(len(self.arrays[f"{street}_textures"]) for street in STREETS[FLOP:])]

    @property
    def widths(self) -> list[int]:
        """The number of buckets on each street."""
        buckets = self.arrays["flop_hands"].shape[1]
        return [STARTING_HANDS, buckets, buckets, GRADES]

    def is_sound(self) -> bool:
        """Whether stored arrays name only textures and buckets that exist."""
        if not all(0 < count <= STARTING_HANDS for count in self.textures + self.widths):
            return False
        flops = self.arrays["flops"]
        in_range = (flops[:, 1:] < self.widths[FLOP]) | HOLDS_CARD[list(_flop_numbers())].any(1)
        sound = in_range.all(1) & (flops[:, 0] < self.textures[FLOP])
        return bool(np.all(sound | (flops[:, 0] == _UNKNOWN)))

    def streets(self, board: Sequence[int]) -> list[Bucketed]:
        """Every street up to this board's."""
        if not board:
            return [_PREFLOP]
        standard, swap = _standardized(board)
        hands = _SWAPPED_HANDS[swap]
        return [Bucketed(each.texture, each.buckets[hands]) for each in self._streets(standard)]

    def _streets(self, board: tuple[int, ...]) -> list[Bucketed]:
        streets = [_PREFLOP]
        if len(board) >= 3:
            streets.append(self._flop(board[:3]))
        if len(board) >= 4:
            streets.append(self._turn(board[:4]))
        if len(board) == 5:
            streets.append(self._classify(board))
        return streets

    def _flop(self, board: tuple[int, ...]) -> Bucketed:
        row = self.arrays["flops"][_flop_numbers()[board]]
        if row[0] == _UNKNOWN:
            texture, row[1:] = self._classify(board)
            row[0] = texture
        return Bucketed(int(row[0]), row[1:])

    def _describe(self, board: tuple[int, ...]) -> tuple[Points, NDArray[np.uint8], Points | None]:
        grades, chances = _outlook(board)
        return _profile(grades, self._streets(board[:-1]), self.widths), grades, chances

    def _classify(self, board: tuple[int, ...]) -> Bucketed:
        street = STREETS[len(board) - 2]
        profile, grades, chances = self._describe(board)
        texture = int(nearest(profile[None], self.arrays[f"{street}_textures"])[0])
        if chances is None:
            return Bucketed(texture, grades)
        buckets = nearest(chances, self.arrays[f"{street}_hands"][texture])
        buckets[grades == BLOCKED] = BLOCKED
        return Bucketed(texture, buckets)

    @classmethod
    def fit(
        cls,
        textures: Sequence[int],
        buckets: int,
        boards: Sequence[int],
        rng: random.Random,
        report: Callable[[float, float], None],
    ) -> "CardAbstraction":
        """Cluster a sample of this many `boards` for each street."""
        shapes = cls.shapes(textures, buckets)
        cards = cls({name: np.full(shape, _UNKNOWN, np.uint8) for name, shape in shapes.items()})
        for street in (FLOP, TURN, RIVER):
            sample = []
            for done in range(boards[street]):
                board = sorted(range(52), key=lambda _: rng.random())[: street + 2]
                sample.append(cards._describe(_standardized(board)[0]))
                report(street - FLOP + done / boards[street], 3)
            cards._fit_street(STREETS[street], sample, rng)
        return cards

    def _fit_street(self, street: str, sample: Sequence[Any], rng: random.Random) -> None:
        profiles = np.array([profile for profile, _, _ in sample])
        centres = self.arrays[f"{street}_textures"]
        centres[:] = cluster(profiles, len(centres), rng)
        labels = nearest(profiles, centres)
        for texture, found in enumerate(self.arrays.get(f"{street}_hands", ())):
            members = list(itertools.compress(sample, labels == texture)) or sample
            hands = np.concatenate([chances[grades != BLOCKED] for _, grades, chances in members])
            step = 1 + len(hands) // _HANDS_TO_FIT
            clusters = cluster(hands[::step].copy(), len(found), rng)
            found[:] = clusters[np.argsort(-clusters.sum(1, np.int64), kind="stable")]
