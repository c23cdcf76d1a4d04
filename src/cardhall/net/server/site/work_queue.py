"""Running heavy requests off the event loop, with bounds on each request and each address."""

import asyncio
import contextvars
import threading
import time
import weakref
from collections import Counter
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import anyio.to_thread

from cardhall.net.server.refusal import Refusal
from cardhall.net.server.transport.caller import CALLER, Caller

_P = ParamSpec("_P")
_T = TypeVar("_T")

_LONGEST_STEP_SECONDS = 0.5  # a longer one waited for the compiler, which is not the client's doing


class _Budget:
    """The CPU time of one job, counted on its own thread."""

    def __init__(self, work: str, seconds: float) -> None:
        self._work, self._seconds = work, seconds
        self.spent = 0.0
        self.abandoned = threading.Event()
        self._counted_to = 0.0

    def run(self, job: Callable[[], _T]) -> _T:
        _BUDGET.set(self)  # in the worker's own copy of the context
        self._counted_to = time.thread_time()
        try:
            return job()
        finally:
            self._count()

    def _count(self) -> None:
        before, self._counted_to = self._counted_to, time.thread_time()
        self.spent += min(self._counted_to - before, _LONGEST_STEP_SECONDS)

    def check(self) -> None:
        self._count()
        if self.abandoned.is_set():
            raise OutOfTime("the client has left")
        if self.spent > self._seconds:
            raise OutOfTime(
                f"the server spends at most {self._seconds:g} s {self._work} for one request; "
                "ask for less, or use the command line"
            )


class OutOfTime(BaseException):
    """Ends a job. It is no Exception, so that a reader which skips bad input cannot skip it."""


_BUDGET: contextvars.ContextVar[_Budget] = contextvars.ContextVar("budget")


def checkpoint() -> None:
    """End the running job if its client has left or its time is spent. Call it between steps."""
    if budget := _BUDGET.get(None):
        budget.check()


def charge(seconds: float) -> None:
    """Count one long step against the client, which would pass for a wait for the compiler."""
    if budget := _BUDGET.get(None):
        budget.spent += seconds


class WorkQueue:
    """Serves one request at a time, and addresses in turn.

    Each kind of work has its own queue, so none starves another. `seconds` is a job's CPU time,
    which is enforced at each `checkpoint()`.
    """

    def __init__(self, work: str, *, queue: int, seconds: float = 5) -> None:
        self._work, self._queue, self._seconds = work, queue, seconds
        self._waiting: Counter[str | None] = Counter()
        self._turn = asyncio.Lock()
        self._own_turns: weakref.WeakValueDictionary[str | None, asyncio.Lock]
        self._own_turns = weakref.WeakValueDictionary()

    async def run(self, job: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        caller = CALLER.get(None) or Caller()
        self._admit(caller)
        budget = _Budget(self._work, self._seconds)
        self._waiting[caller.address] += 1
        working = asyncio.create_task(self._in_turn(caller, budget, lambda: job(*args, **kwargs)))
        working.add_done_callback(lambda _: self._release(caller))
        leaving = asyncio.ensure_future(caller.until_gone())
        try:
            await asyncio.wait((working, leaving), return_when=asyncio.FIRST_COMPLETED)
            if not working.done():
                raise Refusal("limit", "the client has left")
            return working.result()
        finally:
            budget.abandoned.set()
            leaving.cancel()
            working.cancel()

    def _admit(self, caller: Caller) -> None:
        if self._waiting.total() >= self._queue:
            raise Refusal("limit", f"the server is busy {self._work}; try again in a moment")
        if caller.address and self._waiting[caller.address] >= max(1, self._queue // 2):
            raise Refusal("limit", f"the server is busy {self._work} for this address")
        if caller.work and caller.work.empty:
            raise Refusal("limit", "this address has had its share of the server; wait a minute")

    def _release(self, caller: Caller) -> None:
        self._waiting -= Counter([caller.address])

    async def _in_turn(self, caller: Caller, budget: _Budget, job: Callable[[], _T]) -> _T:
        # An address waits behind itself first, so another waits for one of its jobs at most.
        async with self._own_turns.setdefault(caller.address, asyncio.Lock()), self._turn:
            # Not the loop's own small pool of threads, which the lobby needs.
            running = asyncio.ensure_future(anyio.to_thread.run_sync(_refusing, budget, job))
            try:
                return await asyncio.shield(running)
            finally:
                # A thread cannot be stopped from outside, so it keeps the turn until it ends.
                await asyncio.gather(running, return_exceptions=True)
                if caller.work:
                    caller.work.give(-budget.spent)


def _refusing(budget: _Budget, job: Callable[[], _T]) -> _T:
    try:
        return budget.run(job)
    except OutOfTime as error:
        raise Refusal("limit", str(error), 413) from None
