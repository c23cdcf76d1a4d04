"""A spot's first street as plain tables. What follows a card is solved when it is asked for."""

import math
from collections.abc import Sequence

import numpy as np

from cardhall.poker.solver.cfr import Floats, Lock, Solver, Strategies
from cardhall.poker.solver.locks import Locks
from cardhall.poker.solver.solving import Means, solve_to
from cardhall.poker.solver.spot import Spot
from cardhall.poker.solver.tree import DECISION, Tree, TreeNode

LATER_TARGET = 0.0025

_TRACE = 1e-5  # of each hand, so that one which never comes this way has a strategy too
_KEPT_BYTES = 120_000_000


class FirstStreet(Strategies):
    """Its tables are for the caller to fill."""

    def __init__(self, spot: Spot, locks: Locks, means: Means) -> None:
        super().__init__(spot.cards, spot.weights, spot.tree)
        self.nodes = list(spot.tree.root.walk(one_street=True))
        self.decisions = [node for node in self.nodes if node.kind == DECISION]
        self.strategies: dict[TreeNode, Floats] = {}
        self.worth: dict[TreeNode, Floats] = {}
        """By node, player and combination, the values."""
        self.gap = math.nan
        """The exploitability of the solve that gave the tables. An estimate has none."""
        self._locks, self._means = list(locks.values()), means
        self._later: dict[tuple[TreeNode, int], Solver] = {}

    def copy_from(self, other: Strategies) -> None:
        self.strategies = {node: other.strategy(node) for node in self.decisions}
        for node in self.nodes:
            self.worth[node] = np.array([other.values(node, (), player) for player in (0, 1)])
        self.gap, self.iterations = other.exploitability(), other.iterations

    @property
    def memory(self) -> int:
        tables = sum(each.nbytes for each in (*self.strategies.values(), *self.worth.values()))
        return tables + sum(solver.memory for solver in self._later.values())

    def later(self, node: TreeNode, card: int) -> Solver:
        """The solver of the street after a card, from the ranges there. It may be new."""
        while node.parent and node.parent.street > self.tree.root.street:
            node = node.parent
        solver = self._later.pop((node, card), None) or self._start(node, card)
        self._later[node, card] = solver
        while len(self._later) > 1 and self.memory > _KEPT_BYTES:
            del self._later[next(iter(self._later))]
        return solver

    def strategy(self, node: TreeNode, cards: Sequence[int] = ()) -> Floats:
        if cards:
            return self._solved(node, cards[0]).strategy(node, cards[1:])
        return self.strategies[node]

    def values(self, node: TreeNode, cards: Sequence[int], player: int) -> Floats:
        if cards:
            return self._solved(node, cards[0]).values(node, cards[1:], player)
        values: Floats = self.worth[node][player]
        return values

    def action_values(self, node: TreeNode, cards: Sequence[int] = ()) -> Floats:
        if cards:
            return self._solved(node, cards[0]).action_values(node, cards[1:])
        player = node.player
        values = [self.worth[child][player] - child.bets[player] for child in node.children]
        from_here: Floats = np.array(values) + node.bets[player]
        return from_here

    def range_value(self, player: int) -> float:
        values = self.worth[self.tree.root][player]
        weights = self.ranges[player] * self._met[player] * ~np.isnan(values)
        return float(np.average(np.nan_to_num(values), weights=weights))

    def exploitability(self) -> float:
        return self.gap

    def _start(self, root: TreeNode, card: int) -> Solver:
        reach = self.reach(root, (card,))
        tops = reach.max(axis=1, keepdims=True)
        ranges = reach / np.where(tops > 0, tops, 1) + _TRACE * self.ranges
        below = set(root.walk())
        locks = [
            Lock(lock.node, lock.cards[1:], lock.strategy)
            for lock in self._locks
            if lock.node in below and lock.cards[0] == card
        ]
        tree = Tree(root, self.tree.rake, self.tree.scale)
        return self._means.solver((*self.board, card), list(ranges), tree, locks)

    def _solved(self, node: TreeNode, card: int) -> Solver:
        if not (solver := self.later(node, card)).iterations:
            try:
                solve_to(solver, LATER_TARGET)
            except KeyboardInterrupt:  # or it would pass for solved
                self._later.clear()
                raise
        return solver
