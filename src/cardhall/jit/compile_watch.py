"""Noticing when Numba compiles, which is no bot's fault and so stops its clock."""

import functools
import threading
from collections.abc import Callable
from typing import Any

from numba.core import event

BOT_THREAD = "cardhall-bot"
"""The name of a thread, other than the main one, on which a bot is asked."""
_COMPILER = "numba:compiler_lock"


class _Watch(event.Listener):  # type: ignore[misc]
    def __init__(self, pause: Callable[[], None], resume: Callable[[], None]) -> None:
        self._pause, self._resume, self._depth = pause, resume, 0
        self._lock = threading.Lock()

    def on_start(self, _: Any) -> None:
        if _is_watched():
            with self._lock:
                self._depth += 1
                if self._depth == 1:
                    self._pause()

    def on_end(self, _: Any) -> None:
        if _is_watched() and self._depth:
            with self._lock:
                self._depth -= 1
                if self._depth == 0:
                    self._resume()


def _is_watched() -> bool:
    thread = threading.current_thread()
    return thread is threading.main_thread() or thread.name == BOT_THREAD


def watch_compiler(pause: Callable[[], None], resume: Callable[[], None]) -> Callable[[], None]:
    """Returns what ends the watch."""
    event.register(_COMPILER, watch := _Watch(pause, resume))
    return functools.partial(event.unregister, _COMPILER, watch)
