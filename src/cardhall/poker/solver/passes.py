"""A spot's memory, and passes over it on one thread or several."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from cardhall.jit.compiler import entry_point
from cardhall.poker.solver.endings import sweep_floats
from cardhall.poker.solver.hands import list_hands
from cardhall.poker.solver.plan import MemoryPlan
from cardhall.poker.solver.traversal import run_steps
from cardhall.poker.vectors import aligned_zeros

_NO_UPDATE = (1, 0.0, 1.0, 1.0)
_entries: dict[int, Any] = {}


class Passes:
    """The regrets and average strategies of a plan, and the means to run its steps."""

    def __init__(self, plan: MemoryPlan, held: NDArray[np.bool_], threads: int) -> None:
        self.plan, layout = plan, plan.layout
        hands, self.order = list_hands(plan.boards, held)
        floats, packed = plan.regret_counts
        self.weights = [(aligned_zeros(floats), aligned_zeros(floats))]
        """The regrets and the averages: as floats, and then packed if any board is."""
        if plan.boards["packed"].any():
            self.weights.append((aligned_zeros(packed, np.uint16), aligned_zeros(packed, np.uint8)))
        self.rows = aligned_zeros(plan.float_count(threads))
        tables = (plan.boards, layout.parts, layout.decisions, layout.deals, layout.batches, hands)
        shared = (*tables, plan.link_twins(self.order), self.rows, plan.stride)
        self._arguments = [
            (*shared, plan.own_rows(thread), aligned_zeros(sweep_floats(plan.stride)))
            for thread in range(threads)
        ]
        self._pool = ThreadPoolExecutor(threads - 1, "solver") if threads > 1 else None
        # Finding the types of so many arguments takes longer than a river's pass.
        for kind, weights in enumerate(self.weights):
            if kind not in _entries:
                example = (plan.steps, *self._arguments[0], *weights, 0, 0, *_NO_UPDATE)
                _entries[kind] = entry_point(run_steps, *map(numba.typeof, example))

    def run(
        self,
        reach: NDArray[np.float32],
        player: int,
        mode: int,
        update: tuple[int, float, float, float] = _NO_UPDATE,
        steps: Any = None,
    ) -> None:
        """Take all steps or some, from the opponent's reach. The root's values end in row 0.

        An `update` is the last four arguments of `run_steps`.
        """
        self.rows[: len(reach)] = reach
        settings, own = (player, mode, *update), self._arguments[0]
        if steps is not None or not self._pool:
            self._run(self.plan.steps if steps is None else steps, own, settings)
            return
        self._run(self.plan.steps[:1], own, settings)
        tasks = iter(self.plan.tasks)
        helpers = [
            self._pool.submit(self._take, tasks, arguments, settings)
            for arguments in self._arguments[1:]
        ]
        try:
            self._take(tasks, own, settings)
        finally:  # after Ctrl-C too, no thread may still be writing
            for helper in helpers:
                helper.result()
        self._run(self.plan.steps[-1:], own, settings)

    def _take(self, tasks: Iterator[slice], arguments: Any, settings: Any) -> None:
        for task in tasks:
            self._run(self.plan.steps[task], arguments, settings)

    def _run(self, steps: Any, arguments: Any, settings: Any) -> None:
        if len(self.weights) == 1:
            _entries[0](steps, *arguments, *self.weights[0], *settings)
            return
        packed = self.plan.boards["packed"]
        for run in np.split(steps, np.flatnonzero(np.diff(packed[steps["board"]])) + 1):
            kind = packed[run[0]["board"]]
            _entries[kind](run, *arguments, *self.weights[kind], *settings)
