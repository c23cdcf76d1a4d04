"""Training the strategy before the flop for three to ten seats."""

from collections.abc import Callable

import numpy as np

from cardhall.core.game import Game
from cardhall.games.holdem.bots.blueprint import matchups
from cardhall.games.holdem.bots.blueprint.buckets import STARTING_BUCKETS, STARTING_HANDS
from cardhall.games.holdem.bots.preflop import situations as s
from cardhall.games.holdem.bots.preflop.flop_values import playability
from cardhall.games.holdem.bots.preflop.iteration import (
    ROOM,
    WORKSPACE,
    keep_range,
    new_bettings,
    walk,
)
from cardhall.games.holdem.bots.vectors import aligned_zeros
from cardhall.jit.streams import stream
from cardhall.poker.ranges.combos import COMBO_CARDS, COMBOS
from cardhall.support.archive import Archive, Arrays

_SHARES = 20  # a stored probability is a whole number of these
_LEAST = 0.07  # rarer actions are dropped
_LEAST_UPDATES = 15  # of a situation that is kept
_TABLES = ("regrets", "sums", "prices", "effects")


class PreflopTrainer:
    method = s.METHOD
    seeded = True
    usual_iterations = 1500
    batch = 1

    def __init__(
        self, game: Game, seed: int, saved: Archive | None, report: Callable[[float, float], None]
    ) -> None:
        situations = (len(s.DEPTHS), s.SITUATIONS)
        self._seed = seed
        self.regrets, self.sums = np.zeros((2, *situations, s.ACTIONS, ROOM), np.float32)
        self.prices = np.zeros((*situations, 3))  # sums of pot odds, of their weights, of updates
        self.effects = np.zeros((*situations, s.POSITIONS, ROOM), np.float32)
        if saved:
            met = saved.array("met", np.bool_, *situations)
            for name in _TABLES:
                table = getattr(self, name)
                table[met] = saved.array(name, table.dtype, int(met.sum()), *table.shape[2:])
        self._work = work = aligned_zeros(1, WORKSPACE)[0]
        hands, pairs = slice(STARTING_HANDS), matchups.unblocked_pairs()
        work["wins"], work["per_combination"][hands] = 0.4, 1 / matchups.SIZES  # finite padding
        work["ranks"][hands] = COMBO_CARDS[np.unique(STARTING_BUCKETS, return_index=True)[1]] // 4
        work["wins"][hands, hands] = pairs * matchups.starting_equities()
        work["playability"][hands], work["reach"][0, hands] = playability(), matchups.SIZES / COMBOS
        keep_range(work, 0, True)

    def advance(self, done: int, until: int) -> None:
        for number in range(done + 1, until + 1):
            rng, self._work["weight"] = stream(self._seed, "lines", number), number
            for level, depth in enumerate(s.DEPTHS):
                self._work["stack"] = depth
                tables = tuple(getattr(self, name)[level] for name in _TABLES)
                walk(self._work, new_bettings(), tables, rng, 0, 1.0)

    def checkpoint(self) -> Arrays:
        met = self.prices[..., 2] > 0
        return {"met": met} | {name: getattr(self, name)[met] for name in _TABLES}

    def policy(self) -> Arrays:
        """For each situation that was learned: the mean strategy, and the mean pot odds."""
        kept = self.prices[..., 2] >= _LEAST_UPDATES
        weights, prices = self.sums[kept][..., :STARTING_HANDS].astype(float), self.prices[kept]
        weights[weights < _LEAST * weights.sum(1, keepdims=True)] = 0
        shares = np.rint(_SHARES * weights / (weights.sum(1, keepdims=True) + 1e-300))
        odds = prices[:, 0] / prices[:, 1]
        return {"kept": kept, "shares": shares.astype(np.uint8), "odds": odds.astype(np.float16)}

    def figures(self) -> dict[str, float]:
        return {"situations": int((self.prices[..., 2] >= _LEAST_UPDATES).sum())}
