"""Saying that compiling is under way, and doing more of it while a person reads or plays."""

import logging
import subprocess
import sys
from typing import Any


class CompileNotice(logging.Handler):
    """On a terminal it also counts the functions done."""

    count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += 1
        if self.count == 1:
            print("Compiling for this machine. This happens once...", file=sys.stderr, flush=True)
        elif sys.stderr.isatty():
            # The cursor returns to the start, so that whatever comes next overwrites the count.
            print(f"{self.count:>3}", end="\r", file=sys.stderr, flush=True)


NOTICE = CompileNotice()


def compile_ahead(game: str) -> "subprocess.Popen[bytes] | None":
    """Have a built-in game's `best` play a few hands in a process that may outlive this one.

    A script, which has no terminal, leaves no process behind.
    """
    from cardhall.core.catalog import GAMES

    if game not in GAMES or not sys.stderr.isatty():
        return None
    match = ["match", game, "best", "best", "--deals", "4", "--seed", "1"]
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    command = [sys.executable, "-P", "-m", "cardhall", *match]
    return subprocess.Popen(command, start_new_session=True, **quiet)
