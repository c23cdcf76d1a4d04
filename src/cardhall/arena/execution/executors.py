"""Who plays the blocks: this process, or local workers. Outcomes always come back in order."""

import contextlib
import itertools
import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

from cardhall.arena.execution.block_runner import BlockRunner, Tick
from cardhall.arena.execution.worker_slot import WorkerSlot
from cardhall.arena.outcome import Outcome
from cardhall.arena.plan import Block, Plan
from cardhall.bots.loading.global_generators import restoring_globals
from cardhall.bots.process.pool import POOL

_TASK_SECONDS = 0.25
_MAX_BLOCKS_IN_A_TASK = 64


class Executor(Protocol):
    def play(self, blocks: Iterator[Block], tick: Tick) -> Generator[Outcome, None, None]:
        """Closing the generator abandons the work in hand."""

    def close(self) -> None: ...


class InProcess:
    def __init__(self, plan: Plan) -> None:
        self._runner = BlockRunner(plan)

    def play(self, blocks: Iterator[Block], tick: Tick) -> Generator[Outcome, None, None]:
        with restoring_globals():
            yield from (self._runner.play(block, tick) for block in blocks)

    def close(self) -> None:
        self._runner.close()


class Workers:
    def __init__(self, plan: Plan, jobs: int) -> None:
        POOL.watchdog()  # it starts on another core while the game's code loads
        plan.game.kernels.warm_up()
        self._slots = [WorkerSlot(plan) for _ in range(jobs)]
        self._idle: queue.SimpleQueue[WorkerSlot] = queue.SimpleQueue()
        for slot in self._slots:
            self._idle.put(slot)

    def play(self, blocks: Iterator[Block], tick: Tick) -> Generator[Outcome, None, None]:
        cancelled = threading.Event()

        def task(some: list[Block]) -> list[Outcome]:
            slot = self._idle.get()
            try:
                return slot.play(some, cancelled)
            finally:
                self._idle.put(slot)

        def waiting() -> None:
            tick(sum(slot.under_way for slot in self._slots))

        jobs = len(self._slots)
        with ThreadPoolExecutor(jobs) as threads:
            try:
                yield from in_order(
                    blocks, lambda some: threads.submit(task, some), 3 * jobs, waiting
                )
            finally:
                cancelled.set()

    def close(self) -> None:
        for slot in self._slots:
            slot.close()


def in_order(
    blocks: Iterator[Block],
    submit: Callable[[list[Block]], Any],
    window: int,
    waiting: Callable[[], None],
) -> Generator[Outcome, None, None]:
    """Keep `window` futures under way, each with enough blocks to be worth sending."""
    futures: deque[Any] = deque()
    size = 1
    try:
        while True:
            while len(futures) < window and (some := list(itertools.islice(blocks, size))):
                futures.append(submit(some))
            if not futures:
                return
            outcomes = _awaited(futures[0], waiting)
            futures.popleft()
            each = sum(outcome.seconds for outcome in outcomes) / len(outcomes)
            size = max(1, min(2 * size, _MAX_BLOCKS_IN_A_TASK, int(_TASK_SECONDS / (each + 1e-9))))
            yield from outcomes
    finally:
        for future in futures:
            future.cancel()


def _awaited(future: Any, waiting: Callable[[], None]) -> list[Outcome]:
    while True:  # in short waits, because Windows delivers no Ctrl-C during a long one
        with contextlib.suppress(TimeoutError):
            return list(future.result(timeout=0.5))
        waiting()
