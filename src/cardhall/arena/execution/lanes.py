"""Several hands in play at once, for bots that wait.

A lane is a thread, which plays one start of the bots after another. Starts share nothing, so their
order cannot change a result. Only the lane that holds the baton runs Cardhall's code, and it hands
the baton on whenever it asks a bot that is not built in.
"""

import contextlib
import functools
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any

from cardhall.arena.execution.block_runner import BlockRunner, BlockStart, Played, Tick, starts_of
from cardhall.arena.outcome import BotStats, Outcome
from cardhall.arena.plan import Block, Plan, is_python
from cardhall.bots.loading.thread_generators import generators_by_thread, take_own_generators
from cardhall.bots.outages import Halt
from cardhall.bots.process.process_bot import START_SECONDS
from cardhall.core.view import View
from cardhall.jit.compile_watch import BOT_THREAD, watch_compiler
from cardhall.support.errors import CardhallError
from cardhall.support.seeds import derive

_BLOCKS_A_LANE = 4  # how far the others may get ahead of a slow one
_GLANCE, _GRACE = 0.1, 1.0


class _Dropped(KeyboardInterrupt):
    """Ends a lane's work. Like Ctrl-C, it is taken for no bot's fault."""


@dataclass
class _Job:
    start: BlockStart
    isolate: bool = False
    share_done: float = 0.0
    played: Future[Played] = field(default_factory=Future)


class ThreadLanes:
    """An `Executor`."""

    def __init__(self, plan: Plan, count: int) -> None:
        self._plan, self._count = plan, count
        self._gatherer = BlockRunner(plan)

    def play(self, blocks: Iterator[Block], tick: Tick) -> Generator[Outcome, None, None]:
        under_way: deque[list[_Job]] = deque()

        def played(start: BlockStart, _: object) -> Played:
            future = under_way[0][start.rotation].played
            while not wait([future], _GLANCE).done:
                crew.replace_stuck_lanes()
                tick(sum(job.share_done / len(jobs) for jobs in under_way for job in jobs))
            if isinstance(future.exception(), Halt):
                crew.wind_down()
            return future.result()

        plan, crew = self._plan, _Crew(self._gatherer, self._count, self._plan.clock is not None)
        has_python = not plan.isolate and any(map(is_python, plan.entries))
        shared = generators_by_thread(derive(plan.seed, "shared"))
        with shared if has_python else contextlib.nullcontext(), crew:
            while True:
                while len(under_way) < _BLOCKS_A_LANE * self._count and (new := next(blocks, None)):
                    under_way.append([crew.add(_Job(each)) for each in starts_of(plan, new)])
                if not under_way:
                    return
                yield self._gatherer.gather(under_way[0][0].start.block, played)
                under_way.popleft()

    def close(self) -> None:
        self._gatherer.close()


class _Crew:
    """The lanes, and the starts that wait for one."""

    def __init__(self, runner: BlockRunner, count: int, has_clock: bool) -> None:
        self.runner, self._count, self._has_clock = runner, count, has_clock
        self.baton = threading.Lock()
        self.halt: Halt | None = None
        self._lock = threading.Lock()
        self._jobs: deque[_Job] = deque()
        self._lanes: list[_Lane] = []
        self._compiling_since: float | None = None

    def __enter__(self) -> "_Crew":
        self._end_watch = watch_compiler(self._stop_clocks, self._start_clocks)
        return self

    def __exit__(self, *_: object) -> None:
        """A lane that is still waiting for its bot is left behind."""
        self._end_watch()
        with self._lock:
            lanes, self._lanes = self._lanes, []
            self._jobs.clear()
        for lane in lanes:
            lane.is_dropped = True
        end = time.monotonic() + _GRACE
        for lane in lanes:
            lane.join(max(end - time.monotonic(), 0))

    def add(self, job: _Job, *, first: bool = False) -> _Job:
        with self._lock:
            self._jobs.insert(0 if first else len(self._jobs), job)
            if len(self._lanes) < self._count:
                self._lanes.append(lane := _Lane(self))
                lane.start()
        return job

    def job_for(self, lane: "_Lane") -> _Job | None:
        """Without one, the lane ends."""
        with self._lock:
            if lane in self._lanes:
                if self._jobs:
                    return self._jobs.popleft()
                self._lanes.remove(lane)
        return None

    def wind_down(self) -> None:
        """Wait for the answers that are on their way: they may be paid for, and end a hand."""
        while self._lanes:
            time.sleep(_GLANCE / 5)
            self.replace_stuck_lanes()

    def replace_stuck_lanes(self) -> None:
        """Such a start is played again with its bots isolated, where a clock can end them."""
        if not self._has_clock or self._compiling_since:
            return
        for lane in list(self._lanes):
            with self._lock:
                overdue = time.perf_counter() - lane.deadline[0]
                if overdue > START_SECONDS and not lane.is_waiting:
                    raise CardhallError("a bot hangs as it starts; add --isolate to find it")
                if overdue < _GRACE or not lane.is_waiting or lane not in self._lanes:
                    continue
                lane.is_dropped = True
                self._lanes.remove(lane)
            self.add(_Job(lane.job.start, isolate=True, played=lane.job.played), first=True)

    def _stop_clocks(self) -> None:
        self._compiling_since = time.perf_counter()

    def _start_clocks(self) -> None:
        excused = time.perf_counter() - (self._compiling_since or math.inf)
        for lane in list(self._lanes):
            lane.deadline[0] += max(excused, 0)
        self._compiling_since = None


class _Lane(threading.Thread):
    job: _Job

    def __init__(self, crew: _Crew) -> None:
        super().__init__(name=BOT_THREAD, daemon=True)
        self._crew = crew
        self.deadline = [math.inf]
        self.is_waiting = self.is_dropped = False
        self._seconds_queued = 0.0

    def run(self) -> None:
        take_own_generators()
        crew, runner = self._crew, self._crew.runner.for_lane(self)
        while job := crew.job_for(self):
            self.job = job
            try:
                with crew.baton:
                    self._check()
                    tick = functools.partial(setattr, job, "share_done")
                    played = runner.play_start(job.start, {}, tick, isolate=job.isolate)
                job.share_done = 1.0
                self._settle(job.played.set_result, played)
            except BaseException as error:
                self.deadline[0] = math.inf
                crew.halt = crew.halt or (error if isinstance(error, Halt) else None)
                cause = crew.halt if isinstance(error, _Dropped) and crew.halt else error
                self._settle(job.played.set_exception, cause)

    def _settle(self, tell: Callable[[Any], None], outcome: Any) -> None:
        if not self.is_dropped:
            tell(outcome)

    def _check(self) -> None:
        if self.is_dropped or self._crew.halt:
            raise _Dropped

    def waiting(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            with self._without_baton():
                return method(*arguments)

        return call

    def moving(self, act: Callable[[View], Any], stats: BotStats) -> Callable[[View], Any]:
        def call(view: View) -> Any:
            self._check()
            self._seconds_queued = 0.0
            try:
                return act(view)
            finally:
                stats.seconds -= self._seconds_queued

        return call

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._check()
            self.waiting(time.sleep)(min(left, _GLANCE))

    @contextlib.contextmanager
    def _without_baton(self) -> Iterator[None]:
        self.is_waiting = True
        self._crew.baton.release()
        try:
            yield
        finally:
            answered, deadline = time.perf_counter(), self.deadline[0]
            self.deadline[0] = math.inf
            self._crew.baton.acquire()
            self._seconds_queued = time.perf_counter() - answered  # which is no bot's fault
            self.deadline[0], self.is_waiting = deadline + self._seconds_queued, False
            if self.is_dropped:
                raise _Dropped
