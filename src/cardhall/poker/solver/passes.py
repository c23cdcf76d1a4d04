"""A spot's memory, and passes over it on one thread or several."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from cardhall.cfr import NO_UPDATE
from cardhall.jit.compiler import entry_point
from cardhall.poker.solver.endings import sweep_floats
from cardhall.poker.solver.hands import list_hands
from cardhall.poker.solver.plan import MemoryPlan
from cardhall.poker.solver.traversal import run_steps

_CACHE_LINE = 64
_entry: list[Any] = []


class Passes:
    """The regrets and average strategies of a plan, and the means to run its steps."""

    def __init__(self, plan: MemoryPlan, held: NDArray[np.bool_], threads: int) -> None:
        self.plan, layout = plan, plan.layout
        hands, self.order = list_hands(plan.boards, held)
        self.regrets, self.averages = _zeros(plan.regret_count), _zeros(plan.regret_count)
        self.rows = _zeros(plan.float_count(threads))
        tables = (plan.boards, layout.parts, layout.decisions, layout.deals, layout.batches, hands)
        shared = (*tables, plan.link_twins(self.order), self.regrets, self.averages, self.rows)
        self._arguments = [
            (*shared, plan.stride, plan.own_rows(thread), _zeros(sweep_floats(plan.stride)))
            for thread in range(threads)
        ]
        self._pool = ThreadPoolExecutor(threads - 1, "solver") if threads > 1 else None
        if not _entry:  # finding the types of so many arguments takes longer than a river's pass
            example = (plan.steps, *self._arguments[0], 0, 0, NO_UPDATE, NO_UPDATE)
            _entry.append(entry_point(run_steps, *map(numba.typeof, example)))
        self._run = _entry[0]

    def run(
        self,
        reach: NDArray[np.float32],
        player: int,
        mode: int,
        discounts: tuple[float, float] = (NO_UPDATE, NO_UPDATE),
        steps: Any = None,
    ) -> None:
        """Take all steps or some, from the opponent's reach. The root's values end in row 0."""
        self.rows[: len(reach)] = reach
        settings, own = (player, mode, *discounts), self._arguments[0]
        if steps is not None or not self._pool:
            self._run(self.plan.steps if steps is None else steps, *own, *settings)
            return
        self._run(self.plan.steps[:1], *own, *settings)
        tasks = iter(self.plan.tasks)
        helpers = [
            self._pool.submit(self._take, tasks, (*arguments, *settings))
            for arguments in self._arguments[1:]
        ]
        try:
            self._take(tasks, (*own, *settings))
        finally:  # after Ctrl-C too, no thread may still be writing
            for helper in helpers:
                helper.result()
        self._run(self.plan.steps[-1:], *own, *settings)

    def _take(self, tasks: Iterator[slice], arguments: tuple[Any, ...]) -> None:
        for task in tasks:
            self._run(self.plan.steps[task], *arguments)


def _zeros(count: int) -> NDArray[np.float32]:
    """Zeros that start on a cache line, so that no vector spans two."""
    spare = np.zeros(count + _CACHE_LINE // 4, np.float32)
    skip = -spare.__array_interface__["data"][0] % _CACHE_LINE // 4
    return spare[skip : skip + count]
