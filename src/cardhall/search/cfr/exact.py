"""Discounted CFR (Brown and Sandholm, 2019) over the whole tree of a small two-seat game."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cardhall.cfr import discounts, match_regrets, update_regrets
from cardhall.core.game import Game
from cardhall.jit.compiler import compiled
from cardhall.search.cfr.best_response import evaluate
from cardhall.search.cfr.game_tree import collect, realize, tree_of
from cardhall.search.cfr.information import check_shape, policy_arrays, shape_arrays
from cardhall.support.archive import Archive, Arrays

METHOD = "discounted-cfr"


@compiled
def _update(sets: Any, values: Any, regrets: Any, chances: Any, number: int) -> None:
    kept = discounts(number)[0]
    for index in range(len(sets) - 1, -1, -1):
        first, stop = int(sets[index].first), int(sets[index].stop)
        values[sets[index].parent] += update_regrets(regrets, first, stop, values, chances, kept)


@compiled
def _iterate(sets: Any, ends: Any, regrets: Any, sums: Any, done: int, until: int) -> None:
    chances, reach, values = np.zeros(len(sums)), np.zeros(len(sums)), np.zeros(len(sums))
    for seat in range(2):
        for each in sets[seat]:
            match_regrets(regrets, int(each.first), int(each.stop), chances, int(each.first))
        realize(sets[seat], chances, reach)
    for number in range(done + 1, until + 1):
        for seat in range(2):
            collect(ends[seat], reach, values)
            _update(sets[seat], values, regrets, chances, number)
            realize(sets[seat], chances, reach)
        for sequence in range(len(sums)):
            sums[sequence] += reach[sequence] * number * number


class ExactTrainer:
    method = METHOD
    seeded = False
    usual_iterations = 10_000

    def __init__(
        self,
        game: Game,
        seed: int = 0,
        saved: Archive | None = None,
        report: Callable[[float, float], None] | None = None,
    ) -> None:
        self.tree = tree = tree_of(game)
        self.batch = 1 + 10_000_000 // (tree.sequences + len(tree.ends[0]))
        self._regrets, self._sums = np.zeros((2, tree.sequences))
        if saved:
            check_shape(saved, game)
            if not np.array_equal(saved.array("keys", np.uint64, None), tree.keys):
                raise saved.refusal(f"this is for other rules of {game.name}; train it again")
            self._regrets[:] = saved.numbers("regrets", np.float64, tree.sequences)
            self._sums[:] = saved.numbers("sums", np.float64, tree.sequences)

    def advance(self, done: int, until: int) -> None:
        _iterate(self.tree.sets, self.tree.ends, self._regrets, self._sums, done, until)

    def checkpoint(self) -> Arrays:
        tables = {"keys": self.tree.keys, "regrets": self._regrets, "sums": self._sums}
        return {**tables, **shape_arrays(self.tree.game)}

    def policy(self) -> Arrays:
        return policy_arrays(self.tree.game, self.tree.keys, self.tree.starts, self._sums[1:])

    def figures(self) -> dict[str, float]:
        found = evaluate(self.tree, self.policy()["chances"])
        return {
            "information_sets": len(self.tree.keys),
            "value": found.values[0],
            "exploitability": found.exploitability,
        }
