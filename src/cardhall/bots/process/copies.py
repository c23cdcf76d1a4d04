"""Loading a slow bot once, and forking a copy for each start.

A copy must play as a new load would, so this is done only if the load drew no fresh randomness.
"""

import contextlib
import gc
import io
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import psutil

from cardhall.bots.loading.global_generators import (
    ENTROPY,
    RandomSource,
    global_sources,
    seed_globals,
)
from cardhall.bots.process.tree import adopt_orphans

_CLOSED = 113  # the exit status of a copy that has done its work
_SEED_FUNCTIONS = {"random": "seed", "numpy.random": "seed", "torch": "manual_seed"}
_MAX_DESCRIPTORS = 256


class DrawWatch(contextlib.ExitStack):
    """Around a load with this seed. Draws that follow the author's own seed are no fresh ones."""

    def __init__(self, seed: int, *, uses_numba: bool) -> None:
        super().__init__()
        seed_globals(seed)
        self._before = {name: _state(source) for name, source in global_sources().items()}
        self._fixed: set[str] = set()
        # Numba would not know the stand-ins.
        for name in () if uses_numba else self._before.keys() & _SEED_FUNCTIONS.keys():
            module, attribute = sys.modules[name], _SEED_FUNCTIONS[name]
            self.callback(setattr, module, attribute, real := getattr(module, attribute))
            setattr(module, attribute, self._noting(name, real))

    def _noting(self, name: str, real: Callable[..., Any]) -> Callable[..., Any]:
        def seed(*arguments: Any, **keywords: Any) -> Any:
            is_given = any(each is not None for each in (*arguments, *keywords.values()))
            if is_given and not self._moved(name):
                self._fixed.add(name)
            return real(*arguments, **keywords)

        return seed

    def _moved(self, name: str) -> bool:
        return _state(global_sources()[name]) != self._before.get(name)

    def drew(self, held: Iterable[RandomSource]) -> bool:
        """Each generator that was made without a seed must be among `held`, and still unused."""
        entropy = ENTROPY.get()
        assert entropy is not None
        unaccounted = set(entropy.given)
        for source in held:
            state = source.state()
            for seed in list(unaccounted):
                source.seed(seed)
                if _state(source) == pickle.dumps(state):
                    unaccounted.remove(seed)
            source.restore(state)
        return bool(unaccounted) or any(map(self._moved, global_sources().keys() - self._fixed))


def _state(source: RandomSource) -> bytes:
    return pickle.dumps(source.state())


def is_alone() -> bool:
    """Whether this process has no other thread and no child, which a copy would lack."""
    return psutil.Process().num_threads() == 1 and not has_children()


def has_children() -> bool:
    if sys.platform == "win32":
        return bool(psutil.Process().children())
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


class Copies:
    """This process's copies, which take over its input and output one after another."""

    def __init__(self) -> None:
        self._files = _open_files()
        _flush(self._files)

    def serve(self) -> bool:
        """Returns only in a copy: True in the first. If one dies, this process dies alike."""
        assert sys.platform != "win32"
        gc.freeze()  # or each copy's collector would touch, and so duplicate, every page
        offsets, is_first = _reading_offsets(), True
        while pid := os.fork():
            status, is_first = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), False
            if status < 0:
                with contextlib.suppress(OSError):
                    signal.signal(-status, signal.SIG_DFL)
                os.kill(os.getpid(), -status)
            if status != _CLOSED:
                os._exit(status)
            for descriptor, offset in offsets.items():
                os.lseek(descriptor, offset, os.SEEK_SET)
        adopt_orphans()
        return is_first

    def flush(self) -> None:
        """In a copy that is about to leave: write out what the bot has left in buffers."""
        _flush([*self._files, *_open_files()])

    def leave(self) -> NoReturn:
        os._exit(_CLOSED)


def _open_files() -> list[Any]:
    return [
        each for each in gc.get_objects() if type(each) in (io.TextIOWrapper, io.BufferedWriter)
    ]


def _flush(files: Iterable[Any]) -> None:
    for file in files:
        with contextlib.suppress(OSError, ValueError):
            file.flush()


def _reading_offsets() -> dict[int, int]:
    """Copies share each open file's position."""
    import fcntl

    offsets = {}
    for descriptor in range(3, _MAX_DESCRIPTORS):
        with contextlib.suppress(OSError):
            if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
                offsets[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
    return offsets
