"""Discounted CFR over whole ranges (Brown and Sandholm, 2019), with alternating updates.

This is the solver as bots and reviews use it: cards are ids, and all that is by hand is an array
over the 1,326 combinations. A place in the game is a `TreeNode` and the cards dealt since the root.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardhall.cfr import NEGLIGIBLE, WIDTH, discounts
from cardhall.jit.packed import unpacked_averages
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.combos import COMBO_MASKS, COMBOS, HIGH_CARDS, LOW_CARDS
from cardhall.poker.solver.decisions import LOCKED
from cardhall.poker.solver.gadget import Gadget, GadgetChoice
from cardhall.poker.solver.memory import taking_memory
from cardhall.poker.solver.passes import Passes
from cardhall.poker.solver.plan import MemoryPlan
from cardhall.poker.solver.runouts import DISTINCT_SUITS, Runout, find_runout, interchangeable_suits
from cardhall.poker.solver.traversal import BEST_RESPONSE, EVALUATE, LOCKED_BEST_RESPONSE, UPDATE
from cardhall.poker.solver.tree import DECISION, Tree, TreeNode
from cardhall.support.errors import CardhallError

__all__ = ["Floats", "Gadget", "Lock", "Solver", "Strategies", "opposing"]

Floats: TypeAlias = NDArray[np.float64]

_LEAST_WEIGHT = 1e-12
_ROUNDING = 1e-5  # of the opponent's reach: less than this is lost in 32-bit sums
_UNDERFLOW = 1e-30
_REGRETS_A_THREAD = 100_000


class Lock(NamedTuple):
    """Fixes a decision's strategy: chances by action and combination, NaN for a free hand."""

    node: TreeNode
    cards: tuple[int, ...]
    strategy: Floats


def opposing(reach: Floats) -> Floats:
    """For each combination, the reach of the hands that share no card with it."""
    by_card = np.bincount(HIGH_CARDS, reach, 52) + np.bincount(LOW_CARDS, reach, 52)
    total = reach.sum()
    met: Floats = total - by_card[HIGH_CARDS] - by_card[LOW_CARDS] + reach
    met[met < 1e-13 * total] = 0  # what rounding leaves of nothing
    return met


class Strategies(ABC):
    """Of one spot. A value is the chips that a hand collects from a node on, less those it adds."""

    def __init__(self, board: Sequence[int], ranges: Sequence[Floats], tree: Tree) -> None:
        self.board, self.tree, self.iterations = tuple(map(int, board)), tree, 0
        if len(self.board) != 3 + tree.root.street:
            raise CardhallError(f"a board of {len(self.board)} cards does not fit the betting tree")
        given = np.array(ranges, float) * (COMBO_MASKS & mask_of(self.board) == 0)
        self.top_weights = given.max(axis=1, keepdims=True)
        self.ranges = _scaled(given, self.top_weights)
        self._met = [opposing(self.ranges[1]), opposing(self.ranges[0])]
        self._pairs = float(self.ranges[0] @ self._met[0])
        if not self._pairs:
            raise CardhallError("the ranges conflict: every pair of their hands shares a card")

    @property
    @abstractmethod
    def memory(self) -> int:
        """The bytes that it takes."""

    @abstractmethod
    def strategy(self, node: TreeNode, cards: Sequence[int] = ()) -> Floats:
        """By action and combination. It is 0 for hands not in the range."""

    @abstractmethod
    def values(self, node: TreeNode, cards: Sequence[int], player: int) -> Floats:
        """Each hand's value at a node.

        It is NaN for a hand that is not in the range, or that no hand of the opponent meets here.
        """

    @abstractmethod
    def action_values(self, node: TreeNode, cards: Sequence[int] = ()) -> Floats:
        """The same for the player who acts, by action and combination. A fold is worth 0."""

    @abstractmethod
    def range_value(self, player: int) -> float:
        """A player's mean value at the root."""

    @abstractmethod
    def exploitability(self) -> float:
        """The mean of what the two best responses gain, in chips."""

    def reach(self, node: TreeNode, cards: Sequence[int] = ()) -> Floats:
        """Both ranges at a node: `ranges` times the chance that each hand plays this way."""
        reach: Floats = self.ranges * (COMBO_MASKS & mask_of(cards) == 0)
        while node is not self.tree.root and (parent := node.parent):
            if parent.kind == DECISION:
                chances = self.strategy(parent, cards[: parent.street - self.tree.root.street])
                reach[parent.player] *= chances[parent.children.index(node)]
            node = parent
        return reach

    def met(self, node: TreeNode, cards: Sequence[int], player: int) -> Floats:
        """By hand, the opponent's reach that it meets at a node, or NaN for next to none."""
        reach = self.reach(node, cards)[1 - player]
        met = opposing(reach)
        met[met <= max(_ROUNDING * reach.sum(), _UNDERFLOW)] = np.nan
        return met


class Solver(Strategies):
    """The average strategies of the iterations so far."""

    def __init__(
        self,
        board: Sequence[int],
        ranges: Sequence[Floats],
        tree: Tree,
        *,
        gadget: Gadget | None = None,
        locks: Sequence[Lock] = (),
        threads: int = 1,
        max_memory: int | None = None,
        isomorphism: bool = True,
        packed_above: float = math.inf,
        optimism: float = 0.0,
    ) -> None:
        """`packed_above` is that of a `MemoryPlan`, and `optimism` that of an `Update`."""
        self._optimism = float(optimism)
        super().__init__(board, ranges, tree)
        suits = DISTINCT_SUITS
        if isomorphism and len(self.board) < 5:
            arrays = [self.ranges, *(lock.strategy for lock in locks)]
            if gadget:
                arrays += [gadget.values, np.broadcast_to(gadget.forced, COMBOS)]
            fixed = [card for lock in locks for card in lock.cards]
            suits = interchangeable_suits(self.board, arrays, fixed)
        locked = [lock.cards for lock in locks]
        self._plan = plan = MemoryPlan(
            self.board, self.ranges > 0, tree, suits, packed_above, locked
        )
        threads = max(1, min(threads, len(plan.tasks), plan.regret_count // _REGRETS_A_THREAD))
        self._memory = plan.memory(threads)
        with taking_memory(self.memory, max_memory):
            self.passes = Passes(plan, self.ranges > 0, threads)
        self._kept_rows: dict[tuple[int, bool], NDArray[np.float32]] = {}
        self._root_combos = [self._combos(plan.runouts[0], player) for player in (0, 1)]
        self._root_reach = [np.zeros(plan.stride, np.float32) for _ in (0, 1)]
        for player, combos in enumerate(self._root_combos):
            self._root_reach[player][: len(combos)] = self.ranges[player, combos]

        self._best_response = LOCKED_BEST_RESPONSE if locks else BEST_RESPONSE
        self._locked = {(lock.node, tuple(lock.cards)): lock.strategy for lock in locks}
        for lock in locks:
            self._lock(lock)
        self._choices = {gadget.player: self._gadget_choice(gadget)} if gadget else {}

    @property
    def memory(self) -> int:
        return self._memory

    def run(self, iterations: int) -> None:
        """Improve both strategies so many times."""
        self._kept_rows.clear()
        reach, choices = list(self._root_reach), self._choices
        for player, choice in choices.items():
            reach[player] = choice.reach
        for _ in range(iterations):
            factors = discounts(self.iterations + 1)
            update = (self.iterations + 1, self._optimism, *factors)
            for player in (0, 1):
                self.passes.run(reach[1 - player], player, UPDATE, update)
                if player in choices:
                    choices[player].update(self.passes.rows, factors)
            self.iterations += 1

    def settle_gadget(self) -> Floats:
        """Narrow the gadget player's range to what plays the spot, so that values count only that.

        It returns the share of each combination that is left.
        """
        self._kept_rows.clear()
        player, choice = self._choices.popitem()
        combos, playing = self._root_combos[player], np.zeros(COMBOS)
        reach = np.maximum(choice.mean_reach[: len(combos)], _LEAST_WEIGHT)
        playing[combos] = reach / self.ranges[player, combos]
        self.ranges[player, combos] = self._root_reach[player][: len(combos)] = reach
        self._met[1 - player] = opposing(self.ranges[player])
        self._pairs = float(self.ranges[0] @ self._met[0])
        return playing

    def range_value(self, player: int, *, best: bool = False) -> float:
        """With `best`, that of their best response."""
        combos = self._root_combos[player]
        total = float(self._root_rows(player, best)[0, : len(combos)] @ self.ranges[player, combos])
        return total / self._pairs + self.tree.spent(self.tree.root, player)

    def exploitability(self) -> float:
        """It ignores a gadget."""
        root = self.tree.root
        shared: float = root.pot + sum(root.bets)
        if self.tree.rake.share:
            shared = self.range_value(0) + self.range_value(1)
        best = self.range_value(0, best=True) + self.range_value(1, best=True)
        return max(best - shared, 0) / 2

    def strategy(self, node: TreeNode, cards: Sequence[int] = ()) -> Floats:
        runout, renamed = find_runout(self._plan.runouts[0], cards)
        combos, actions = self._combos(runout, node.player), len(node.children)
        chances = np.zeros((actions, COMBOS))
        if actions == 1:
            chances[0, combos] = 1
        else:
            stored = unpacked_averages(*self._stored(node, runout))
            weights = stored.reshape(actions, -1)[:, : len(combos)].astype(float)
            weights[:, weights.sum(axis=0) <= NEGLIGIBLE] = 1
            chances[:, combos] = weights / weights.sum(axis=0)
        chances = chances[:, renamed]
        if (fixed := self._locked.get((node, tuple(cards)))) is not None:
            return np.where(np.isnan(fixed) | ~chances.any(axis=0), chances, fixed)
        return chances

    def values(
        self, node: TreeNode, cards: Sequence[int], player: int, *, best: bool = False
    ) -> Floats:
        """With `best`, if the hand plays a best response from there on."""
        values: Floats = self._values(node, [node], cards, player, best)[0]
        return values

    def action_values(
        self, node: TreeNode, cards: Sequence[int] = (), *, best: bool = False
    ) -> Floats:
        return self._values(node, node.children, cards, node.player, best)

    def _values(
        self, node: TreeNode, read: list[TreeNode], cards: Sequence[int], player: int, best: bool
    ) -> Floats:
        plan = self._plan
        runout, renamed = find_runout(plan.runouts[0], cards)
        if cards:
            rows = self._rows(player, best, plan.steps_to(runout, plan.layout.part[node]))
        else:
            rows = self._root_rows(player, best)
        combos = self._combos(runout, player)
        totals = np.full((len(read), COMBOS), np.nan)
        totals[:, combos] = rows[[plan.layout.row[each] for each in read], : len(combos)]
        values: Floats = totals[:, renamed] / self.met(node, cards, player)
        return values + self.tree.spent(node, player)

    def _rows(self, player: int, best: bool, steps: Any = None) -> NDArray[np.float32]:
        mode = self._best_response if best else EVALUATE
        self.passes.run(self._root_reach[1 - player], player, mode, steps=steps)
        return self.passes.rows.reshape(-1, self._plan.stride)

    def _root_rows(self, player: int, best: bool) -> NDArray[np.float32]:
        """Those of the first street. They take a whole pass, so they are kept."""
        if (player, best) not in self._kept_rows:
            stop = self._plan.layout.parts[0]["stop_row"]
            self._kept_rows[player, best] = self._rows(player, best)[:stop].copy()
        return self._kept_rows[player, best]

    def _combos(self, runout: Runout, player: int) -> NDArray[np.uint16]:
        return self.passes.order[self._plan.hands_of(runout, player)]

    def _stored(self, node: TreeNode, runout: Runout) -> list[NDArray[Any]]:
        """Views of a decision's regrets and averages, as `[actions, hands / 16, 16]`."""
        board, actions = self._plan.boards[runout.index], len(node.children)
        size = board["size"][node.player]
        at = board["regrets"][node.player] + self._plan.layout.actions_before[node] * size
        return [
            array[at : at + actions * size].reshape(-1, actions, WIDTH).swapaxes(0, 1)
            for array in self.passes.weights[board["packed"]]
        ]

    def _gadget_choice(self, gadget: Gadget) -> GadgetChoice:
        player, combos = gadget.player, self._root_combos[gadget.player]
        chips = np.nan_to_num(gadget.values[combos]) - self.tree.spent(self.tree.root, player)
        forced = np.broadcast_to(gadget.forced, COMBOS)[combos]
        return GadgetChoice(self._root_reach[player], chips * self._met[player][combos], forced)

    def _lock(self, lock: Lock) -> None:
        if len(lock.node.children) > 1:
            runout, _ = find_runout(self._plan.runouts[0], lock.cards)  # whose suits stay apart
            combos = self._combos(runout, lock.node.player)
            stored = self._stored(lock.node, runout)[0]
            regrets = np.zeros((len(stored), stored[0].size))
            regrets[:, : len(combos)] = np.nan_to_num(lock.strategy[:, combos]) * LOCKED
            stored[:] = regrets.reshape(stored.shape)


def _scaled(ranges: Floats, tops: Floats) -> Floats:
    """Each range with a top weight of 1, and with no weight too small for 32 bits."""
    if not (np.isfinite(tops).all() and tops.all() and ranges.min() >= 0):
        raise CardhallError("each range needs a hand that misses the board, and no negative weight")
    scaled: Floats = np.where(ranges > 0, np.maximum(ranges / tops, _LEAST_WEIGHT), 0)
    return scaled
