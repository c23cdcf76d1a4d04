"""How readily a loose player calls or raises, going by a hand's equity against a random one.

Self-play seldom limps or sees a flop four ways, so its ranges there are far too narrow. This is
the wider reading that is mixed in at larger tables. Its bounds were fitted to nobody.
"""

import functools
import random

import numpy as np

from cardhall.games.holdem.bots.blueprint.buckets import STARTING_BUCKETS
from cardhall.games.holdem.bots.blueprint.matchups import starting_strengths
from cardhall.games.holdem.bots.search.hand_classes import hand_classes
from cardhall.games.holdem.bots.spots import BettingSpot
from cardhall.games.holdem.bots.vectors import Vector, above

_PLAYERS = 16
_BOUNDS = (  # before the flop, and after it
    ((0.5, 0.7), (0.58, 0.85)),  # the equity that raises
    ((0.05, 0.33), (0, 0.3)),  # the margin over the pot odds that calls
    ((0, 0.8), (0, 2)),  # fear: each raise adds this share to the odds against a hand
    ((0, 0.25), (0, 0.25)),  # how often a strong hand does not raise
    ((0, 0.02), (0, 0.4)),  # how often a weak hand bets
)
_MORE_TO_RERAISE = 0.06
_BLUFF_RAISES = 0.1  # for each bluff that bets
_BLUR = 0.15  # the equity over which one action gives way to the next
_USUAL_SIZE = 1.3  # of the pot: they seldom bet more


@functools.cache
def _habits(after_the_flop: bool) -> list[Vector]:
    """By habit and player. Each is spread evenly over its bounds, in an order of its own."""
    rng, habits = random.Random(_PLAYERS), []
    for bounds in _BOUNDS:
        low, high = bounds[after_the_flop]
        order = np.array(sorted(range(_PLAYERS), key=lambda _: rng.random()))
        habits.append(low + (order[:, None] + 0.5) / _PLAYERS * (high - low))
    return habits


@functools.lru_cache(16)
def _equities(board: tuple[int, ...]) -> tuple[Vector, Vector]:
    """Against a random hand, by class; and each hand's class."""
    if board:
        return hand_classes(board).equities(), hand_classes(board).of_hand
    return starting_strengths(), STARTING_BUCKETS


def loose_likelihood(spot: BettingSpot, action: str, board: tuple[int, ...]) -> Vector:
    """By hand, the chance of a check or call, or of a raise by any amount."""
    raises_from, margin, fear, traps, bluffs = _habits(bool(board))
    raises = max(spot.view.read("bet_count") - (not board), 0)
    equity, classes = _equities(board)
    equity = equity / (equity + (1 - equity) * (1 + fear * raises))
    strong = above(equity, raises_from + _MORE_TO_RERAISE * raises, _BLUR)
    raising = strong * (1 - traps) + (1 - strong) * bluffs * (_BLUFF_RAISES if raises else 1)
    if size := spot.size_of(action):
        chances = raising / max(size / _USUAL_SIZE, 1) ** 2
    else:
        chances = 1 - raising * bool(spot.most)
        if spot.to_call:
            chances = chances * above(equity, spot.view.pot_odds + margin, _BLUR)
    by_hand: Vector = chances.mean(0)[classes]
    return by_hand
