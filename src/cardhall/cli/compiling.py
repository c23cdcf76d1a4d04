"""Saying that compiling is under way, and doing more of it in other processes."""

import atexit
import logging
import os
import subprocess
import sys
from typing import Any

_CALL_EACH = """import gc, os, sys
gc.disable()  # it is short-lived, and collecting would take a twentieth of its time
from cardhall.core.spec import resolve
for part in sys.argv[1:]:
    resolve(part)()
os._exit(0)
"""


class CompileNotice(logging.Handler):
    """On a terminal it also counts the functions done."""

    count = 0

    def __init__(self) -> None:
        super().__init__()
        self._shared: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        self.count += 1
        if self.count == 1:
            print("Compiling for this machine. This happens once...", file=sys.stderr, flush=True)
        elif sys.stderr.isatty():
            # The cursor returns to the start, so that whatever comes next overwrites the count.
            print(f"{self.count:>3}", end="\r", file=sys.stderr, flush=True)
        self._share_the_work()

    def _share_the_work(self) -> None:
        """Other cores compile the parts of a `best` that this process has imported."""
        from cardhall.core.catalog import built_in_specs

        spare = (os.cpu_count() or 1) - 1
        for name, spec in built_in_specs().items():
            if name not in self._shared and str(spec.best).partition(":")[0] in sys.modules:
                self._shared.add(name)
                for first in range(min(spare, len(spec.warm_ups))):
                    helper = _in_the_background("-c", _CALL_EACH, *spec.warm_ups[first::spare])
                    atexit.register(helper.wait)
                    atexit.register(helper.kill)  # the last registered runs first


NOTICE = CompileNotice()


def compile_ahead(game: str) -> "subprocess.Popen[bytes] | None":
    """Have a built-in game's `best` play a few hands in a process that may outlive this one.

    A script, which has no terminal, leaves no process behind.
    """
    from cardhall.core.catalog import GAMES

    if game not in GAMES or not sys.stderr.isatty():
        return None
    match = ["match", game, "best", "best", "--deals", "4", "--seed", "1"]
    return _in_the_background("-m", "cardhall", *match)


def _in_the_background(*arguments: str) -> "subprocess.Popen[bytes]":
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    return subprocess.Popen([sys.executable, "-P", *arguments], start_new_session=True, **quiet)
