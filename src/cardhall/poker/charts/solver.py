"""Discounted CFR before the flop, over the 169 starting hands, one seat at a time.

Values are in big blinds. Prizes are scaled so that the pool is worth all the chips.
"""

import functools
from typing import Any

import numpy as np

from cardhall.poker.charts import groups, matchups, passes
from cardhall.poker.charts.matchups import HANDS
from cardhall.poker.charts.passes import LOCKS, MASS, REACH, REGRETS, ROOM, SUMS, VALUES
from cardhall.poker.charts.payoffs import fill_payoffs
from cardhall.poker.charts.tree import MOST_ACTIONS, NODE, ROOT, grow, list_actions
from cardhall.poker.prizes import scratch_size
from cardhall.poker.ranges.combos import CELL_SIZES, COMBOS
from cardhall.poker.vectors import aligned_zeros

DEALT = CELL_SIZES / COMBOS
"""The chance of each starting hand."""
TREMBLE = 1e-5


@functools.cache
def _model(grouped: bool) -> Any:
    model, met = aligned_zeros(1, passes.MODEL)[0], matchups.meeting_chances()
    tables = np.array([met, met * matchups.preflop_equities(), met * matchups.premiums()])
    dealt, overlap = DEALT, matchups.model()["overlap"]
    if grouped:
        members, averaging = groups.members(), groups.averaging()
        tables, dealt, overlap = (
            averaging @ tables @ members.T,
            members @ dealt,
            averaging @ overlap,
        )
    hands = len(dealt)
    padding = (0, 0), (0, HANDS - hands), (0, ROOM - hands)
    model["tables"] = np.pad(np.transpose(tables, (0, 2, 1)), padding, "edge")
    model["dealt"][:hands], model["overlap"][:hands] = dealt, overlap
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
    """One tree. `ranges` are the seats' at its root, and `locks` has strategies by node.

    If it is `grouped`, its hands are the `groups`. That serves `strategy` and `values` alone.
    """

    def __init__(
        self,
        rules: Any,
        nodes: Any,
        prizes: tuple[float, ...],
        *,
        ranges: Any = 1.0,
        locks: dict[int, Any] | None = None,
        tremble: float = TREMBLE,
        grouped: bool = False,
    ) -> None:
        self.rules, self.nodes, self.seats, self.iterations = rules, nodes, int(rules["seats"]), 0
        self._model, self._hands = _model(grouped), len(groups.members()) if grouped else HANDS
        kinds, room = LOCKS + bool(locks), self._hands if grouped else ROOM
        self.rows = aligned_zeros(kinds * len(nodes) * room).reshape(kinds, len(nodes), room)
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

        self.rows[REACH, : self.seats, : self._hands] = ranges
        self.numbers[:ROOT, MASS] = self.numbers[:, passes.BUNCHING] = 1
        for seat in range(self.seats):
            passes.summarize(self._model, self.rows, seat, REACH, 0.0, self._held)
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
        seats = np.flatnonzero(np.bincount(self.nodes["turn"][ROOT:] + 1)[1:])
        arrays = self.nodes, self.rows, self.numbers, self._held, self._payoffs, seats
        self._spread_all(REGRETS)
        self._evaluated, prizes = None, self.prize_a_chip > 0
        for _ in range(iterations):
            self.iterations += 1
            passes.iterate(self.rules, self._model, arrays, prizes, self.iterations, self._tremble)

    def strategy(self, index: int) -> Any:
        """The average strategy at a node, by action and starting hand."""
        sums = np.maximum(self.rows[SUMS, self.children(index), : self._hands].astype(float), 1e-20)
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
        return self.rows[VALUES, nodes, : self._hands].astype(float)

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
            arrays = self.nodes, self.rows, self.numbers, self._held
            for seat in range(self.seats):
                passes.spread(self.rules, self._model, *arrays, seat, weights, -1.0, self._tremble)
            self._spread_from = weights

    def _collect(self, seat: int, mode: int) -> None:
        arrays = self.nodes, self.rows, self.numbers, self._payoffs
        passes.collect(self.rules, self._model, *arrays, self.prize_a_chip > 0, seat, mode, 0.0)
        self._evaluated = seat if mode == passes.EVALUATE else None
