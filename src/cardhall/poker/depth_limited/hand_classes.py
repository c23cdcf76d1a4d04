"""The hands on a board, merged where no card to come can tell them apart, and how they fare.

Hands are alike if they have the same ranks, and the same cards of each suit that can still make
them a flush. That leaves 90 to 360 classes of the 1,326.
"""

import functools
import itertools
import random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.jit.vectors import filler, loader, store, where_above
from cardhall.poker.evaluator.scoring import score_mask
from cardhall.poker.ranges.combos import COMBO_MASKS, COMBOS, HIGH_CARDS, LOW_CARDS
from cardhall.poker.vectors import (
    CARD_MASKS,
    Vector,
    aligned_zeros,
    board_mask,
    kernel,
    live_hands,
    multiply,
    padded,
)

_FLOP_RUNOUTS = 96
_load, _fill = loader(16), filler(16)


@kernel
def _score_classes(boards: Any, masks: Any, classes: Any, scores: Any, live: Any) -> None:
    for runout in range(len(boards)):
        for hand in range(len(masks)):
            if not boards[runout] & masks[hand]:
                if not live[runout, classes[hand]]:
                    scores[runout, classes[hand]] = score_mask(boards[runout] | masks[hand])
                live[runout, classes[hand]] += 1


@kernel
def _sweep(order: Any, scores: Any, live: Any, weights: Any, beaten: Any) -> None:
    for runout in range(len(order)):
        weaker, start, count = 0.0, 0, order.shape[1]
        while start < count:
            end, tied, score = start, 0.0, scores[runout, order[runout, start]]
            while end < count and scores[runout, order[runout, end]] == score:
                tied += weights[order[runout, end]] * live[runout, order[runout, end]]
                end += 1
            for place in range(start, end):
                beaten[runout, order[runout, place]] = weaker + tied / 2
            weaker, start = weaker + tied, end
        for each in range(count):
            beaten[runout, each] /= max(weaker, 1e-30)


@kernel
def _compare(holding: Any, sizes: Any, places: Any, live: Any, pairs: Any, edges: Any) -> None:
    width = len(sizes)
    for theirs in range(width):
        cards = edges[theirs]  # which is free until it is filled below
        for card in range(52):
            cards[card] = holding[card, theirs]
        multiply(cards, 52, holding, width, pairs[theirs])
        pairs[theirs, theirs] -= 1 / sizes[theirs]  # a hand blocks itself by both cards
        for at in range(0, width, 16):
            won, met = _fill(0), _fill(1e-9)
            for runout in range(len(places)):
                ours, place = _load(places, runout * width + at), places[runout, theirs]
                both = _load(live, runout * width + at) * live[runout, theirs]
                won += where_above(ours, place, both, 0) - where_above(place, ours, both, 0)
                met += both
            unblocked = 1 - _load(pairs, theirs * width + at)
            store(pairs, theirs * width + at, unblocked)
            store(edges, theirs * width + at, unblocked * won / met)


def _runouts(board: tuple[int, ...], every: bool, count: int) -> list[tuple[int, ...]]:
    """From the flop, unless `every`, a sample in which each card comes about equally often."""
    rest = [card for card in range(52) if card not in board]
    if every or len(board) > 3:
        return list(itertools.combinations(rest, 5 - len(board)))
    rng = random.Random(board_mask(board))
    rest.sort(key=lambda _: rng.random())
    return [(rest[at % 49], rest[(at + 1 + at // 49) % 49]) for at in range(count)]


class HandClasses:
    """Arrays by class are padded to `width`. A hand that the board blocks is in the last."""

    def __init__(
        self, board: tuple[int, ...], *, every_runout: bool = False, sample: int = _FLOP_RUNOUTS
    ) -> None:
        suited = np.bincount(np.array(board) & 3, minlength=4) + 5 - len(board)
        same_suit = HIGH_CARDS % 4 == LOW_CARDS % 4
        high, low = (
            np.where(suited[cards % 4] + same_suit >= 4, cards % 4 + 1, 0) + cards // 4 * 5
            for cards in (HIGH_CARDS, LOW_CARDS)
        )
        self._hands = hands = np.flatnonzero(live_hands(board))
        kinds = np.maximum(high, low) * 65 + np.minimum(high, low)
        classes = np.unique(kinds[hands], return_inverse=True)[1]
        self.width = padded(int(classes.max()) + 2)
        self.of_hand = np.full(COMBOS, self.width - 1)
        self.of_hand[hands] = classes
        self.sizes = np.maximum(np.bincount(classes, minlength=self.width), 1).astype(np.float32)
        self.runouts = np.array(_runouts(board, every_runout, sample), np.int64)
        shape = len(self.runouts), self.width
        self._scores, self.live = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        """By runout and class, the share of the class's hands that the runout misses."""
        self.runout_masks = CARD_MASKS[self.runouts].sum(1)
        boards = board_mask(board) + self.runout_masks
        _score_classes(boards, COMBO_MASKS[hands], classes, self._scores, self.live)
        self.live /= self.sizes
        self._order = self._scores.argsort()
        self._matrices: NDArray[np.float32] | None = None

    def total(self, weights: Vector) -> NDArray[np.float32]:
        """By class, the sum of its hands' weights."""
        hands = self._hands
        return np.bincount(self.of_hand[hands], weights[hands], self.width).astype(np.float32)

    def beaten(self, weights: NDArray[np.float32]) -> NDArray[np.float32]:
        """By runout and class, the share of a range that it beats. Ties count half."""
        beaten = np.empty_like(self.live)
        _sweep(self._order, self._scores, self.live, weights, beaten)
        return beaten

    def mean(self, by_runout: NDArray[Any]) -> Any:
        """By class, the mean over the runouts that miss it."""
        return (by_runout * self.live).sum(0) / (self.live.sum(0) + 1e-9)

    @functools.cached_property
    def holding(self) -> NDArray[np.float32]:
        """By card and class, how many of its hands hold the card."""
        hands, cells = self._hands, 52 * self.width
        places = [
            cards[hands] * self.width + self.of_hand[hands] for cards in (HIGH_CARDS, LOW_CARDS)
        ]
        counts = np.bincount(np.concatenate(places), minlength=cells)
        return counts.astype(np.float32).reshape(52, self.width)

    def matrices(self) -> NDArray[np.float32]:
        """At [theirs, ours]: how often two classes share no card; our wins less our losses."""
        if self._matrices is None:
            both = aligned_zeros(2 * self.width**2).reshape(2, self.width, self.width)
            places = self.beaten(self.sizes)
            _compare(self.holding / self.sizes, self.sizes, places, self.live, *both)
            self._matrices = both
        return self._matrices


hand_classes = functools.lru_cache(16)(HandClasses)
