"""A solver for one street, which estimates the later ones. It answers as `Solver` does.

Checking a hand down is valued with blockers, over the runouts of `hand_classes`. What later
betting adds to that comes from `last_round`. On the turn this is some fifty times as quick as
solving every river, which makes it affordable in play.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardhall.poker.depth_limited.hand_classes import HandClasses, hand_classes
from cardhall.poker.depth_limited.last_round import GRADES, LINES, ROUND, RUNOUTS, places_of
from cardhall.poker.depth_limited.passes import BATCH, NODE, iterate
from cardhall.poker.solver.cfr import Gadget
from cardhall.poker.solver.decisions import LOCKED
from cardhall.poker.solver.tree import DEAL, DECISION, FOLD, Tree, TreeNode
from cardhall.poker.vectors import Vector, aligned_zeros

LaterBets: TypeAlias = Callable[[int, int], Sequence[float]]
_UNBLOCKED = 0.915  # about how often two hands share no card
_FINER_AT_THE_TOP = 0.7
_EVERY_RUNOUT = 49 * 48 // 2
_TINY = np.float32(1e-30)


class DepthLimitedSolver:
    """`later_bets` gives the last round's two bets, from the pot and the stack behind.

    Only the `most_lines` with the fewest bets get that round; the others are checked down. On a
    flop, it may be played on several `samples` of runouts; checking down then counts them all.
    """

    def __init__(
        self,
        board: tuple[int, ...],
        ranges: Sequence[Vector],
        tree: Tree,
        later_bets: LaterBets,
        gadget: Gadget | None = None,
        most_lines: int | None = None,
        samples: int = 1,
    ) -> None:
        classes = hand_classes(board) if samples == 1 else HandClasses(board, sample=_EVERY_RUNOUT)
        self._classes, runouts = classes, samples * RUNOUTS
        self._unit = float(tree.root.pot + sum(tree.root.bets))  # keeps the numbers near 1
        self._lay_out(tree.root, later_bets, most_lines, samples)
        self._ranges = [classes.total(each / each.sum()) for each in ranges]
        place = 1 - classes.beaten(self._ranges[0] + self._ranges[1])[:runouts]
        grades = (GRADES * place.clip(0, 1) ** _FINER_AT_THE_TOP).astype(np.uint8)
        self._grades = np.minimum(grades, GRADES - 1)
        live = classes.live[:runouts]
        missing = np.average(live.mean(0), weights=self._ranges[0])
        self._pairs, edges = classes.matrices()
        scale = np.float32(_UNBLOCKED / (runouts * missing**2))
        places = np.array([places_of(each) for each in np.split(self._grades, samples)])
        live = live.reshape(samples, RUNOUTS, -1).swapaxes(1, 2).copy()
        self._cards = (self._pairs, edges, places, live, scale)
        rows = aligned_zeros(7 * len(self._index) * classes.width)
        rows = rows.reshape(7, -1, classes.width)
        self._reached, self._won = rows[3:5], rows[5:]
        by_line = aligned_zeros(2 * classes.width * LINES).reshape(2, -1, LINES)
        self._rows = (*rows[:3], self._reached, self._won, by_line)
        self._root = np.zeros((7, classes.width), np.float32)
        self._root[:2], self._chooser = self._ranges, gadget.player if gadget else -1
        if gadget:
            theirs, weights = self._ranges[gadget.player], ranges[gadget.player]
            forced = classes.total(weights / weights.sum() * gadget.forced)
            chips = gadget.values - tree.root.pot / 2 - tree.root.bets[gadget.player]
            declining = classes.total(weights / weights.sum() * chips) / (theirs + _TINY)
            declining *= self._met(self._ranges[1 - gadget.player]) / self._unit
            self._root[2:5] = forced, np.maximum(theirs - forced, 0), declining

    def _lay_out(
        self, root: TreeNode, later_bets: LaterBets, most_lines: int | None, samples: int
    ) -> None:
        order, rows = [root], []
        for node in order:  # which grows as it is read
            children = node.children if node.kind == DECISION else []
            stake = (node.pot / 2 + min(node.bets)) / self._unit
            rows.append(
                (-1 if node.kind == DEAL else node.player, len(order), len(children), stake)
            )
            order += children
        self._index = {node: index for index, node in enumerate(order)}
        folds, deals = ([node for node in order if node.kind == kind] for kind in (FOLD, DEAL))
        self._tree = (np.array(rows, NODE), self._batches(folds), self._batches(deals))
        lines = [node for node in deals if node.bets[0] < node.stack]
        self._lines = sorted(lines, key=lambda node: node.raises)[:most_lines]
        self._rounds = aligned_zeros(-(-len(self._lines) // LINES) * samples, ROUND)
        self._rounds["nodes"] = -1
        for number, node in enumerate(self._lines):
            pot, behind = node.pot + sum(node.bets), node.stack - node.bets[0]
            stakes = [(pot / 2 + min(bet, behind)) for bet in (0, *later_bets(pot, behind))]
            group, line = divmod(number, LINES)
            for work in self._rounds[group * samples : (group + 1) * samples]:
                work["nodes"][line], work["stakes"].T[line] = self._index[node], stakes
        self._rounds["stakes"] /= self._unit

    def _batches(self, ends: list[TreeNode]) -> NDArray[Any]:
        indices = [self._index[node] for node in ends]
        return np.array(indices + indices[-1:] * (-len(ends) % BATCH), np.int64).reshape(-1, BATCH)

    def _met(self, reach: NDArray[Any]) -> Any:
        return np.einsum("t,to->o", reach, self._pairs)

    def lock(self, node: TreeNode, weights: Vector, strategy: NDArray[Any]) -> None:
        """Before `run`: a class plays as its hands do on average, leaving out those with NaN."""
        weights = weights * ~np.isnan(strategy[0])
        totals = np.array([self._classes.total(weights * np.nan_to_num(row)) for row in strategy])
        rows = [self._index[child] for child in node.children]
        self._rows[0][rows] = LOCKED * (totals / (totals.sum(0) + _TINY))

    def weigh_later(self, weight_at: Callable[[TreeNode], float]) -> None:
        """Before `run`: multiply what the last round adds to checking down, by where it starts."""
        weights = np.ones(len(self._index), np.float32)
        weights[[self._index[node] for node in self._lines]] = [*map(weight_at, self._lines)]
        self._rounds["stakes"] *= weights[self._rounds["nodes"]][:, None, None]

    def run(self, iterations: int) -> None:
        """Solve. Call it once."""
        arrays = (self._tree, self._cards, self._rounds, self._rows, self._root)
        iterate(*arrays, self._chooser, iterations)

    def playing(self, player: int) -> Vector:
        """The weight with which each hand plays the spot, as a multiple of its range's."""
        playing: Vector = self._reached[player, 0] / (self._ranges[player] + _TINY)
        return playing.take(self._classes.of_hand)

    def strategy(self, node: TreeNode) -> NDArray[Any]:
        """By action and combination."""
        taken = self._reached[node.player, [self._index[child] for child in node.children]] + _TINY
        chances: NDArray[Any] = (taken / taken.sum(0))[:, self._classes.of_hand]
        return chances

    def action_values(self, node: TreeNode) -> NDArray[Any]:
        """By action and combination, in chips over folding."""
        return np.array([self._chips(node, child, node.player) for child in node.children])

    def values(self, node: TreeNode, cards: Sequence[int], player: int) -> Vector:
        """What each hand collects from a node on: in this street, or once the river is dealt."""
        if not cards:
            return self._chips(node, node, player)
        assert node.parent
        number, line = divmod(self._lines.index(node.parent), LINES)
        work, runout = self._rounds[number], self._classes.runouts.tolist().index(list(cards))
        pair, half = divmod(runout, 2)
        met = work["met"][player, pair, half, line]
        won = work["won"][player, pair, :, half, line] / (met + _TINY)
        chips: Vector = won[self._grades[runout][self._classes.of_hand]] * self._unit + node.pot / 2
        return chips

    def _chips(self, start: TreeNode, node: TreeNode, player: int) -> Vector:
        met = self._met(self._reached[1 - player, self._index[start]])
        won = self._won[player, self._index[node]] / np.maximum(met, _TINY)
        chips: Vector = won * self._unit + start.pot / 2 + start.bets[player]
        return chips.take(self._classes.of_hand)
