"""Calling a bot's coroutines as if they were plain functions.

They all run on one event loop, so they can share a client or a semaphore. It has a thread only
while somebody waits for it, which leaves an idle process free to fork.
"""

import functools
import inspect
import os
import threading
from collections.abc import Awaitable, Callable
from typing import Any

from cardhall.jit.compile_watch import BOT_THREAD


class _Loop:
    def __init__(self) -> None:
        import asyncio  # which most runs never need

        self._loop, self._submit = asyncio.new_event_loop(), asyncio.run_coroutine_threadsafe
        self._lock, self._waiting = threading.Lock(), 0
        self._thread = threading.Thread()

    @property
    def is_running_here(self) -> bool:
        """So that one bot's coroutine, which asks another bot, awaits it as usual."""
        return threading.current_thread() is self._thread

    def wait_for(self, awaitable: Awaitable[Any]) -> Any:
        async def outcome() -> tuple[Any, BaseException | None]:
            try:
                return await awaitable, None
            except BaseException as error:  # SystemExit would end the loop
                return None, error

        with self._lock:
            self._waiting += 1
            if self._waiting == 1:
                run = self._loop.run_forever
                self._thread = threading.Thread(target=run, name=BOT_THREAD, daemon=True)
                self._thread.start()
        future = self._submit(outcome(), self._loop)
        try:
            while True:  # in short waits, because Windows delivers no Ctrl-C during a long one
                try:
                    answer, error = future.result(0.5)
                    break
                except TimeoutError:
                    continue
        finally:
            future.cancel()
            self._leave()
        if error is not None:
            raise error
        return answer

    def _leave(self) -> None:
        with self._lock:
            self._waiting -= 1
            if not self._waiting:
                self._loop.call_soon_threadsafe(self._loop.stop)
                self._thread.join()


_LOOPS: dict[int, _Loop] = {}
"""By process: a forked copy must not use its parent's."""


def is_coroutine(method: object) -> bool:
    """Whether it is an `async def`, or an object whose `__call__` is one."""
    if code := getattr(method, "__code__", None):  # as is usual, and this is asked at every start
        return bool(code.co_flags & inspect.CO_COROUTINE)
    return callable(method) and any(map(inspect.iscoroutinefunction, (method, method.__call__)))


def blocking(method: Callable[..., Any]) -> Callable[..., Any]:
    """The method, which returns only when any coroutine that it gives has."""

    @functools.wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        answer = method(*arguments, **keywords)
        if not inspect.isawaitable(answer):
            return answer
        loop = _LOOPS.get(os.getpid()) or _LOOPS.setdefault(os.getpid(), _Loop())
        return answer if loop.is_running_here else loop.wait_for(answer)

    return call
