"""Starting a confined process: a copy of a forker that has never run an entrant's code."""

import contextlib
import functools
import importlib
import os
import pickle
import re
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

import numba

from cardhall.bots import protocol
from cardhall.bots.process import host
from cardhall.bots.process.child import Child
from cardhall.bots.process.pool import POOL
from cardhall.bots.process.watchdog import Caps
from cardhall.bots.sandbox import warm_up
from cardhall.bots.sandbox.access import Access
from cardhall.bots.turns import Fault
from cardhall.jit.cache import cache_folder
from cardhall.support.errors import quoted

_LENGTH_BYTES = 4
_MAX_CACHED_BYTES = 2**30


def start_confined(
    access: Access, memory: int, pickled_game: bytes | None = None, source: str | None = None
) -> Child:
    """A host for a Python bot with this source, or else the program of `access`."""
    _fill_page_cache(access.own)
    needs = warm_up.needs_of(access, source) if pickled_game else frozenset[str]()
    # PyTorch would count towards the memory of bots that do not use it.
    forker = POOL.forker(("sandbox", "torch" in needs), _environment())
    launch = functools.partial(forker.fork, functools.partial(_prepare, pickled_game, needs), _run)
    scratch = tempfile.mkdtemp(prefix="cardhall-scratch-", dir=POOL.temporary_folder)
    try:
        child = POOL.start(launch, Caps(memory, None, scratch, True), is_host=not access.command)
    except BaseException:
        with contextlib.suppress(OSError):
            Path(scratch).rmdir()
        raise
    # Only now that it is watched does it learn what to run. The forker never does.
    orders = pickle.dumps((access, scratch))
    child.pipes.send(len(orders).to_bytes(_LENGTH_BYTES) + orders)
    return child


@functools.lru_cache(1024)
def _fill_page_cache(paths: tuple[str, ...]) -> None:
    """Read a bot's files, so that it cannot signal to itself by which parts it reads first."""
    room = _MAX_CACHED_BYTES
    inside = [
        Path(root, name) for top in paths for root, _, names in os.walk(top) for name in names
    ]
    for path in (*map(Path, paths), *inside):
        if path.is_file() and not path.is_symlink():
            with contextlib.suppress(OSError), path.open("rb") as file:
                while room > 0 and (part := file.read(2**20)):
                    room -= len(part)


def with_advice(reason: str) -> str:
    """Why a bot could not start, with the likely cause if that is the sandbox."""
    if not re.search("PermissionError|ModuleNotFoundError", reason):
        return reason
    return (
        f"{reason} (the sandbox has only the packages installed beside Cardhall, "
        "and a bot with helpers or data must be bot.py in its own folder)"
    )


def _environment() -> dict[str, str]:
    kept = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
    threads = {f"{library}_NUM_THREADS": "1" for library in ("MKL", "NUMBA", "OMP", "OPENBLAS")}
    return {
        **kept,
        **threads,
        "CARDHALL_CACHE": str(cache_folder().absolute()),
        "LANG": "C.UTF-8",
        "PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin",
        "PYTHONHASHSEED": "0",
        "PYTHONIOENCODING": "utf-8:replace",
        "PYTHONUNBUFFERED": "1",
        "USER": "bot",
    }


def _prepare(pickled_game: bytes | None, needs: frozenset[str]) -> None:
    """In the forker."""
    importlib.import_module("cardhall.bots.sandbox.confine").system_calls.prepare()
    if pickled_game:
        host.prepare(pickled_game)
        warm_up.load(pickle.loads(pickled_game), needs)


def _run() -> None:
    """In the copy. Any failure ends it before the bot's code has run."""
    from cardhall.bots.sandbox.confine import confine

    access, scratch = pickle.loads(_read(int.from_bytes(_read(_LENGTH_BYTES))))
    os.chdir(access.folder)
    os.environ.update(HOME=scratch, TMPDIR=scratch, NUMBA_CACHE_DIR=scratch)
    confine(access.readable, access.listable, scratch)
    if access.command:
        _become(access.command)
    tempfile.tempdir, sys.dont_write_bytecode = None, True
    # No file's mode or dates may be changed, so copies do without them.
    vars(shutil).update(dict.fromkeys(["copymode", "copystat"], lambda *paths, **options: None))
    numba.config.CACHE_DIR = scratch
    sys.path_importer_cache.clear()  # it lists folders that are now closed
    host.main(confined=True)


def _read(size: int) -> bytes:
    """No more than this, since the rest of the input is the bot's."""
    data = b""
    while len(data) < size:
        data += os.read(0, size - len(data)) or os._exit(1)
    return data


def _become(command: tuple[str, ...]) -> NoReturn:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        reason = f"cannot run {quoted(Path(command[0]).name)}: {error.strerror or error}"
        os.write(1, protocol.line(protocol.error(None, Fault("crash", reason))))
    os._exit(1)
