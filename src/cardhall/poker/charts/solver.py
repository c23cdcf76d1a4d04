"""Discounted CFR before the flop, over the 169 starting hands, one seat at a time.

Values are in big blinds. Prizes are scaled so that the pool is worth all the chips.
"""

import functools
from typing import Any

import numpy as np

from cardhall.cfr import discounts
from cardhall.poker.charts import matchups, passes
from cardhall.poker.charts.matchups import HANDS
from cardhall.poker.charts.passes import LOCKS, MASS, REACH, REGRETS, ROOM, SUMS, VALUES
from cardhall.poker.charts.payoffs import fill_payoffs
from cardhall.poker.charts.tree import MOST_ACTIONS, NODE, ROOT, grow, list_actions
from cardhall.poker.prizes import scratch_size
from cardhall.poker.ranges.combos import CELL_SIZES, COMBOS

DEALT = CELL_SIZES / COMBOS
"""The chance of each starting hand."""
TREMBLE = 1e-5


def _aligned_zeros(shape: tuple[int, ...], dtype: Any) -> Any:
    """An array that starts on a cache line, so that no vector spans two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


@functools.cache
def _model() -> Any:
    model, met = _aligned_zeros((1,), passes.MODEL)[0], matchups.meeting_chances()
    tables = met, met * matchups.preflop_equities(), met * matchups.premiums()
    padding = (0, 0), (0, 0), (0, ROOM - HANDS)
    model["tables"] = np.pad(np.transpose(tables, (0, 2, 1)), padding, "edge")
    model["dealt"][:HANDS], model["overlap"][:HANDS] = DEALT, matchups.model()["overlap"]
    for name in ("position", "initiative", "hands_half", "seats_half"):
        model[name] = matchups.model()[name]
    return model


def menu_at(rules: Any, node: Any) -> Any:
    """The totals that the seat to act may choose from."""
    totals = np.empty(MOST_ACTIONS)
    return totals[: list_actions(rules, node, totals) if node["turn"] >= 0 else 0]


def count_nodes(rules: Any, root: Any, opening: Any, most: int, *, whole: bool = True) -> int:
    """The size of a tree, or something over `most`."""
    return grow(rules, root, opening, whole, most, root[:0])


def build_nodes(rules: Any, root: Any, opening: Any, count: int, *, whole: bool = True) -> Any:
    """The tree that has been counted."""
    nodes = np.zeros(count, NODE)
    grow(rules, root, opening, whole, count, nodes)
    return nodes


def bytes_a_node(seats: int) -> int:
    return (LOCKS + 1) * ROOM * 4 + NODE.itemsize + 4 * seats**2


class ChartSolver:
    """One tree. `ranges` are the seats' at its root, and `locks` has strategies by node."""

    def __init__(
        self,
        rules: Any,
        nodes: Any,
        prizes: tuple[float, ...],
        *,
        ranges: Any = 1.0,
        locks: dict[int, Any] | None = None,
        tremble: float = TREMBLE,
    ) -> None:
        self.rules, self.nodes, self.seats, self.iterations = rules, nodes, int(rules["seats"]), 0
        self.rows = _aligned_zeros((LOCKS + bool(locks), len(nodes), ROOM), np.float32)
        self.numbers = np.zeros((len(nodes), 3))
        self._tremble, self._held = tremble, np.zeros(ROOM, np.uint32)
        self._spread_from: int | None = None
        self._evaluated: int | None = None

        chips = float(rules["stacks"].sum() + rules["antes"].sum())
        self.prize_a_chip = sum(prizes) / chips
        paid = np.array([prize / self.prize_a_chip for prize in prizes], float)
        shape = len(nodes), self.seats, int(nodes["live"][nodes["turn"] < 0].max())
        self._payoffs = np.zeros(shape, np.float32)
        fill_payoffs(rules, nodes, paid, np.empty(scratch_size(self.seats)), self._payoffs)

        self.rows[REACH, : self.seats, :HANDS] = ranges
        self.numbers[:ROOT, MASS] = self.numbers[:, passes.BUNCHING] = 1
        for seat in range(self.seats):
            passes.summarize(_model(), self.rows, seat, REACH, 0.0, self._held)
        for index, strategy in (locks or {}).items():
            self.rows[LOCKS, self.children(index), :HANDS] = np.nan_to_num(strategy + 1)

    def children(self, index: int) -> slice:
        first, actions = self.nodes[["first", "actions"]][index].item()
        return slice(first, first + actions)

    def adopt(self, sums: Any) -> None:
        """Take an average strategy from elsewhere: weights by node after the root, and by hand."""
        self.rows[SUMS, ROOT + 1 :, :HANDS] = sums
        self._spread_from = self._evaluated = None

    def run(self, iterations: int) -> None:
        """Improve every seat's strategy so many times."""
        seats = [seat for seat in range(self.seats) if (self.nodes["turn"] == seat).any()]
        self._spread_all(REGRETS)
        self._evaluated = None
        for _ in range(iterations):
            regrets_kept, average_kept = discounts(self.iterations + 1)
            for seat in seats:
                self._collect(seat, passes.LEARN, regrets_kept)
                self._spread(seat, REGRETS, average_kept)
            self.iterations += 1

    def strategy(self, index: int) -> Any:
        """The average strategy at a node, by action and starting hand."""
        sums = np.maximum(self.rows[SUMS, self.children(index), :HANDS].astype(float), 1e-20)
        chances = sums / sums.sum(axis=0)
        if len(self.rows) > LOCKS:
            fixed = self.rows[LOCKS, self.children(index), :HANDS]
            chances = np.where(fixed > 0, fixed - 1, chances)
        return np.where(chances > 1e-9, chances, 0)

    def values(self, nodes: int | slice, seat: int) -> Any:
        """By starting hand, a seat's gain from the start of the hand."""
        self._spread_all(SUMS)
        if self._evaluated != seat:
            self._collect(seat, passes.EVALUATE)
        return self.rows[VALUES, nodes, :HANDS].astype(float)

    def mean_value(self, seat: int) -> float:
        """A seat's mean gain. Unlike `values`, it counts how the others' cards block each other.

        That hardly changes which action is best, but without it every seat would seem to win more.
        """
        self._spread_all(SUMS)
        self._collect(seat, passes.EVALUATE_BUNCHED)
        self.numbers[:, passes.BUNCHING] = 1
        return float(self.rows[VALUES, ROOT, :HANDS] @ DEALT)

    def gain(self, seat: int) -> float:
        """What a seat's best response would add to its value."""
        value = self.values(ROOT, seat)
        self._collect(seat, passes.RESPOND)
        return max(float((self.rows[VALUES, ROOT, :HANDS] - value) @ DEALT), 0.0)

    def _spread_all(self, weights: int) -> None:
        if self._spread_from != weights:
            self._spread_from = None  # in case of Ctrl-C
            for seat in range(self.seats):
                self._spread(seat, weights, -1.0)
            self._spread_from = weights

    def _spread(self, seat: int, weights: int, kept: float) -> None:
        arrays = self.nodes, self.rows, self.numbers, self._held
        passes.spread(self.rules, _model(), *arrays, seat, weights, kept, self._tremble)

    def _collect(self, seat: int, mode: int, kept: float = 0.0) -> None:
        arrays = self.nodes, self.rows, self.numbers, self._payoffs
        passes.collect(self.rules, _model(), *arrays, self.prize_a_chip > 0, seat, mode, kept)
        self._evaluated = seat if mode == passes.EVALUATE else None
