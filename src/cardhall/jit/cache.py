"""A disk cache of machine code that cannot go stale.

Numba's own cache watches one file's date and shares an index between processes. Here each entry
is a file named after a digest of everything that went into it, and is written atomically.
"""

import contextlib
import functools
import hashlib
import importlib
import logging
import os
import pickle
import sys
import time
import uuid
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import compiler, config, entrypoints, serialize, sigutils
from numba.core.runtime import rtsys

from cardhall.jit.callees import Callee, is_mutually_recursive
from cardhall.jit.fingerprint import fingerprint

_DAY = 24 * 3600
# How long an unused entry stays. Another toolchain's may still serve another environment.
_KEEP_SECONDS, _KEEP_FOREIGN_SECONDS = 30 * _DAY, 7 * _DAY
_CHECKSUM_BYTES = 64
_log = logging.getLogger("cardhall.compile")


def cache_folder() -> Path:
    chosen = os.environ.get("CARDHALL_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("cardhall", appauthor=False)


class CodeCache:
    """What a Numba dispatcher expects of its `_cache`."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    @property
    def cache_path(self) -> str:
        return str(cache_folder())

    def load_overload(self, signature: Any, context: Any) -> Any:
        stored = self._load(self._path(signature, "entry"))
        if stored is None:
            return None
        return compiler.CompileResult._rebuild(context, *stored)

    def save_overload(self, signature: Any, result: Any) -> None:
        if _can_be_stored(result.library):
            _save(self._path(signature, "entry"), result._reduce())

    def load_callee(self, argument_types: Any) -> Callee | None:
        stored = self._load(self._path(argument_types, "callee"))
        return stored and Callee.restore(self._dispatcher.targetctx, stored)

    def save_callee(self, argument_types: Any, callee: Callee) -> None:
        starts_threads = getattr(callee.library, "_reload_init", None)  # as `parallel=True` does
        if _can_be_stored(callee.library) and not starts_threads:
            _save(self._path(argument_types, "callee"), callee.stored())

    def _load(self, path: Path) -> Any:
        try:
            stored = path.read_bytes()
        except OSError:
            stored = b""
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.blake2b(payload).digest() != checksum:
            _log.info("compiling %s", self._dispatcher.__name__)
            return None
        with contextlib.suppress(OSError):  # the cache may be read-only
            path.touch()  # marks it as still in use
        _define_symbols(self._dispatcher.targetctx)
        return pickle.loads(payload)

    def flush(self) -> None:
        """Nothing to drop: changed code has a new name."""

    def _path(self, signature: Any, kind: str) -> Path:
        key = fingerprint(
            self._dispatcher,
            kind,
            str(sigutils.normalize_signature(signature)[0]),
            self._dispatcher.targetctx.codegen().magic_tuple(),
            (config.BOUNDSCHECK, int(config.OPT), config.SLP_VECTORIZE, config.LOOP_VECTORIZE),
        )
        name = self._dispatcher.__name__.strip("<>")
        return cache_folder() / f"{_toolchain()}-{name}-{key}.code"


@functools.cache
def _toolchain() -> str:
    """Names what every entry depends on. Entries of another toolchain are of no use to this."""
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    names = ("compiler.py", "callees.py", "shortcuts.py")
    ours = [Path(__file__).with_name(name).read_bytes() for name in names]
    return fingerprint(versions, ours)[:8]


def _can_be_stored(library: Any) -> bool:
    """Not code that holds addresses, which die with this process."""
    return not (library.has_dynamic_globals or is_mutually_recursive(library))


def _save(path: Path, content: tuple[Any, ...]) -> None:
    payload = serialize.dumps(content)
    scratch = path.with_name(f"{uuid.uuid4().hex}.code")
    with contextlib.suppress(OSError):  # with no place to write, compile again next time
        _prepare(path.parent)
        scratch.write_bytes(hashlib.blake2b(payload).digest() + payload)
        scratch.replace(path)


@functools.cache
def _define_symbols(context: Any) -> None:
    """All that stored code can link to. A whole `refresh` would be a third of a warm start."""
    rtsys.initialize(context)
    importlib.import_module("numba.cpython.hashing")  # defines the secret of `hash`
    entrypoints.init_all()


@functools.cache
def _prepare(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for entry in folder.glob("*.code"):
        with contextlib.suppress(OSError):  # another worker may be clearing it too
            keep = _KEEP_SECONDS if entry.name.startswith(_toolchain()) else _KEEP_FOREIGN_SECONDS
            if time.time() - entry.stat().st_mtime > keep:
                entry.unlink()
