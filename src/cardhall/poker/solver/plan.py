"""Where everything of one spot lies in memory, and the order of the steps over it."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.cfr import WIDTH
from cardhall.jit.vectors import TILE
from cardhall.poker.solver.endings import sweep_floats
from cardhall.poker.solver.hands import HANDS, count_hands
from cardhall.poker.solver.layout import TreeLayout
from cardhall.poker.solver.runouts import (
    DISTINCT_SUITS,
    Runout,
    Suits,
    find_runout,
    list_runouts,
    lowest_twins,
)
from cardhall.poker.solver.traversal import BOARDS, STEPS
from cardhall.poker.solver.tree import Tree

TWINS = np.dtype([("first", "i4"), ("share", "f4")])
"""For a hand: the first slot among its twins, and 1 over their number."""

_TURN_TASKS = 12


@functools.lru_cache(32)
def _layout(tree: Tree) -> TreeLayout:
    return TreeLayout(tree)


class MemoryPlan:
    """The boards and steps of a spot. Making one allocates little, so its size can be checked.

    The cards that can come next are split into *tasks*, which threads may take in any order. Each
    task adds up its values in rows of its own, so the result does not depend on the threads.
    """

    def __init__(
        self,
        board: Sequence[int],
        held: NDArray[np.bool_],
        tree: Tree,
        suits: Suits,
        packed_above: float = math.inf,
        locked: Sequence[Sequence[int]] = (),
    ) -> None:
        """If floats would take over `packed_above` bytes, the later boards are packed.

        Those after the dealt cards in `locked` are not, as rounding would wear their locks away.
        """
        self.layout = layout = _layout(tree)
        self.runouts = runouts = list_runouts(board, suits)
        self.boards = boards = np.zeros(len(runouts), BOARDS)
        for name in ("mask", "parent", "depth"):
            boards[name] = [getattr(runout, name) for runout in runouts]
        boards["count"] = count_hands(runouts, held)
        boards["size"] = sizes = np.maximum(-(-boards["count"] // WIDTH), 1) * WIDTH
        boards["first"], self.hand_count = _starts(sizes)
        actions = np.array(layout.actions_at)[boards["depth"], :2]
        if 8 * (sizes * actions).sum() > packed_above:
            boards["packed"][1:] = True
            boards["packed"][[find_runout(runouts[0], each)[0].index for each in locked]] = False
        self.regret_counts = [0, 0]
        """Of those that are floats, and of those that are packed."""
        for packed in (0, 1):
            if (these := boards["packed"] == packed).any():
                starts, self.regret_counts[packed] = _starts((sizes * actions)[these])
                boards["regrets"][these] = starts
        self.regret_count = sum(self.regret_counts)
        boards["twins"] = -1
        self.stride = int(sizes[0].max()) | WIDTH  # an odd number of cache lines spreads the rows

        self.row_count = layout.row_count
        """One thread's rows. The first thread's are followed by the tasks', then by the others'."""
        self.task_rows = 0
        self.tasks: list[slice] = []
        self.spans: list[slice] = [slice(0)] * len(runouts)
        """By board, its steps and those of the boards that follow from it."""
        steps: list[tuple[int, int, bool]] = []
        self._add_steps(runouts[0], steps)
        self.steps = np.array(steps, STEPS)
        if len(board) < 5:
            self._plan_sums(len(board))

    def float_count(self, threads: int) -> int:
        """The size of all threads' rows."""
        return (self.row_count * threads + self.task_rows) * self.stride

    def own_rows(self, thread: int) -> int:
        """How much further on a thread's rows are than the first thread's."""
        return self.float_count(thread) if thread else 0

    def memory(self, threads: int) -> int:
        """The bytes that a solver of this plan takes."""
        scratch = self.float_count(threads) + threads * sweep_floats(self.stride)
        tables = self.hand_count * (HANDS.itemsize + 2) + self.boards.nbytes + self.steps.nbytes
        floats, packed = self.regret_counts
        return 8 * floats + 3 * packed + 4 * scratch + tables

    def work(self) -> int:
        """The size of one iteration: the numbers that it makes for decisions and for endings."""
        batches = np.diff(self.layout.parts["batches"])[:, 0]
        by_depth = np.array([batches[parts].sum() for parts in self.layout.parts_at])
        endings = TILE * by_depth[self.boards["depth"]] @ self.boards["size"].sum(axis=1)
        return self.regret_count + int(endings)

    def link_twins(self, order: NDArray[np.uint16]) -> Any:
        """The `TWINS` of the boards that have interchangeable suits and cards to come."""
        tables, count = [np.zeros(0, TWINS)], 0
        for runout in self.runouts:
            if runout.children and runout.suits != DISTINCT_SUITS:
                for player in (0, 1):
                    combos = order[self.hands_of(runout, player)]  # in rising order
                    table = np.zeros(len(combos), TWINS)
                    first = np.searchsorted(combos, lowest_twins(runout.suits)[combos])
                    table["first"], table["share"] = first, 1 / np.bincount(first)[first]
                    self.boards["twins"][runout.index, player] = count
                    tables.append(table)
                    count += len(table)
        return np.concatenate(tables) if count else tables[0]

    def hands_of(self, runout: Runout, player: int) -> slice:
        """Where a player's hands on a board are, among all `HANDS`."""
        first = self.boards["first"][runout.index, player]
        return slice(first, first + self.boards["count"][runout.index, player])

    def steps_to(self, runout: Runout, part: int) -> Any:
        """The fewest steps that leave the values of one part, on one board, in its rows."""
        own = self.steps[self.spans[runout.index]]
        if not runout.children:
            own = own[own["part"] == part]
        opening = []
        while runout.depth:
            runout = self.runouts[runout.parent]
            opening.append(self.spans[runout.index].start)
        return np.concatenate([self.steps[opening[::-1]], own])

    def _add_steps(self, runout: Runout, steps: list[tuple[int, int, bool]]) -> None:
        start = len(steps)
        for part in self.layout.parts_at[runout.depth]:
            steps.append((runout.index, part, False))
            for child in runout.children.values():
                self._add_steps(child, steps)
            steps.append((runout.index, part, True))
        self.spans[runout.index] = slice(start, len(steps))

    def _plan_sums(self, board_cards: int) -> None:
        """Give each board the rows that it adds its values to."""
        boards, root = self.boards, self.runouts[0]
        root_deals = int(self.layout.parts[0]["deals"][1])
        later_row = self.row_count - root_deals
        self.row_count += len(self.layout.deals) - root_deals
        unseen = 52 - 4 - board_cards + 1 - boards["depth"]  # before its last card, by both players
        boards["weight"] = [runout.copies for runout in self.runouts] / unseen
        boards["adds_to"] = later_row

        following = list(root.children.values())
        count = len(following) if board_cards == 3 else _TURN_TASKS
        for task in range(count):
            group = following[task * len(following) // count : (task + 1) * len(following) // count]
            boards["adds_to"][[each.index for each in group]] = self.row_count + task * root_deals
            boards["adds_first"][group[0].index] = True
            first, last = self.spans[group[0].index], self.spans[group[-1].index]
            self.tasks.append(slice(first.start, last.stop))
        self.task_rows = count * root_deals
        boards["sum_row"][0], boards["sum_count"][0] = self.row_count, count
        for runout in following:
            if runout.children:
                boards["sum_row"][runout.index], boards["sum_count"][runout.index] = later_row, 1
                boards["adds_first"][runout.index + 1] = True


def _starts(sizes: NDArray[np.int64]) -> tuple[NDArray[np.int64], int]:
    """Where each block starts if they lie end to end, player by player; and their total."""
    ends = sizes.T.cumsum()
    return ends.reshape(2, -1).T - sizes, int(ends[-1])
