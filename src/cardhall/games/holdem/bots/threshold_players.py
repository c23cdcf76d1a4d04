"""Players who decide by two thresholds on a hand's equity against a random one.

Many bots and beginners play so. `best` expects them in a small share of hands, which makes it
choose, among lines that are nearly as sound, those that win more from them (compare Johanson,
Zinkevich and Bowling, 2007). Their habits are drawn from wide bounds that were fitted to nobody.
"""

import random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.games.holdem.bots.vectors import LANES, fill, kernel, load
from cardhall.jit.compiler import Record
from cardhall.jit.vectors import store, where_above

SHARE_SHORT, SHARE_DEEP, SHARE_AT_LARGER_TABLES = 0.2, 0.1, 0.3
"""Of the opponents that `best` expects. The first two are heads-up."""

HEADS_UP, LARGER_TABLE, AFTER_THE_FLOP = range(3)
"""The stages, each with its own habits. The first two are before the flop."""
_BOUNDS = {
    "raises_from": ((0.42, 0.64), (0.5, 0.7), (0.58, 0.85)),
    "margin": ((0, 0.18), (0.05, 0.33), (0, 0.3)),  # over the pot odds, to call
    "fear": ((0, 0.8), (0, 0.8), (0, 2)),  # each raise adds this share to the odds against a hand
    "bet_size": ((0.4, 1.3), (0.4, 1.3), (0.35, 1.1)),  # of the pot
    "traps": ((0, 0.25), (0, 0.25), (0, 0.25)),  # how often a strong hand does not raise
    "bluffs": ((0, 0.05), (0, 0.02), (0, 0.4)),  # how often a weak hand bets
}
HABITS = np.dtype([(name, np.float64) for name in _BOUNDS])
_LOWS, _HIGHS = np.array(list(_BOUNDS.values())).T
_MORE_TO_RERAISE = 0.06
_BLUFF_RAISES = 0.1  # for each bluff that bets
_BLUR = 0.15  # the equity over which one action gives way to the next


def players(count: int) -> NDArray[Any]:
    """Habits by player and stage. Each is spread evenly over its bounds, in an order of its own."""
    rng = random.Random(count)
    orders = [sorted(range(count), key=lambda _: rng.random()) for _ in _BOUNDS]
    shares = (np.array(orders).T[:, None] + 0.5) / count
    habits: NDArray[Any] = np.ascontiguousarray(_LOWS + shares * (_HIGHS - _LOWS)).view(HABITS)
    return habits[..., 0]


@kernel
def _above(equity: Any, least: float) -> Any:
    part = (equity - least) / _BLUR + 0.5
    return where_above(part, 1, 1, where_above(part, 0, part, 0))


@kernel
def _liking(habits: Record, size: float) -> float:
    return float(min(size / habits.bet_size, habits.bet_size / size) ** 4) if size > 0 else 0.0


@kernel
def choose(
    habits: Record, equities: Any, width: int, odds: float, raises: int, sizes: Any, chances: Any
) -> None:
    """Fill in `chances` by action and hand, at these pot odds and after so many bets and raises.

    `sizes` has a share of the pot for each action: below 0 it folds, and 0 checks or calls.
    """
    likings = 0.0
    for action in range(len(sizes)):
        likings += _liking(habits, sizes[action])
    bluffs = habits.bluffs * (_BLUFF_RAISES if raises else 1.0)
    for at in range(0, width, LANES):
        equity = load(equities, at)
        equity /= equity + (1 - equity) * (1 + habits.fear * raises)
        strong = _above(equity, habits.raises_from + _MORE_TO_RERAISE * raises)
        raising = (strong * (1 - habits.traps) + (1 - strong) * bluffs) * (1.0 if likings else 0.0)
        staying = _above(equity, odds + habits.margin) if odds else fill(1)
        for action in range(len(sizes)):
            if sizes[action] > 0:
                chance = raising * (_liking(habits, sizes[action]) / (likings + 1e-300))
            else:
                chance = (1 - raising) * (1 - staying if sizes[action] else staying)
            store(chances[action], at, chance)
