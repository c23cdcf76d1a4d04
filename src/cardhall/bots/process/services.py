"""Starting Cardhall's own background processes."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

from cardhall.bots.process.tree import adopt_orphans

_BOOT = (
    "import importlib, json, sys; sys.path[:] = json.loads(sys.argv.pop()); "
    "importlib.import_module(sys.argv.pop()).main()"
)

# In a group of its own, a process can be ended with its descendants, and gets no Ctrl-C.
OWN_GROUP: dict[str, Any]
if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    OWN_GROUP = {"start_new_session": True}


def import_path() -> list[str]:
    return [str(Path(folder).absolute()) for folder in sys.path]


def python_command(module: str) -> list[str]:
    """The command that runs `main` of a module, from this copy of Cardhall."""
    return [sys.executable, "-P", "-c", _BOOT, module, json.dumps(import_path())]


def python_environment() -> dict[str, str]:
    # A fixed hash seed makes a bot that loops over a set play the same in every run.
    defaults = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return {**defaults, **os.environ, "PYTHONIOENCODING": "utf-8:replace", "PYTHONUNBUFFERED": "1"}


def spawn(
    command: Sequence[str],
    environment: dict[str, str] | None,
    folder: Path | None,
    streams: Sequence[int],
) -> "subprocess.Popen[bytes]":
    """Start a command in a group of its own, with these three standard streams."""
    stdin, stdout, stderr = streams
    is_users = _BOOT not in command  # our own processes adopt orphans by themselves
    return subprocess.Popen(
        command,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        env=environment,
        cwd=folder,
        preexec_fn=adopt_orphans if sys.platform == "linux" and is_users else None,
        **OWN_GROUP,
    )


def adopt_streams(streams: Sequence[int]) -> None:
    """In a forked copy: become what `spawn` would have started."""
    assert sys.platform != "win32"
    os.setsid()
    adopt_orphans()
    for target, stream in enumerate(streams):
        os.dup2(stream, target)
        os.close(stream)


def private_streams() -> tuple[BinaryIO, BinaryIO]:
    """Take standard input and output away, so that `print` and `input` cannot disturb them."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies
