"""What a fresh start of a bot needs of Numba, for the functions that users compile themselves."""

import functools
import importlib
from collections.abc import Iterable
from typing import Any

from numba import _helperlib
from numba.core.caching import NullCache
from numba.core.registry import CPUDispatcher

from cardhall.jit.fingerprint import fingerprint

_MAX_KEPT = 256
_kept: dict[str, tuple[Any, Any]] = {}
"""Machine code by its digest, with its first function, whose end would unregister it."""


def generators() -> dict[str, tuple[Any, ...]]:
    """How to read, set and seed this thread's `random` and `numpy.random` of compiled code."""
    return {
        "numba's random": _calls(_helperlib.rnd_get_py_state_ptr()),
        "numba's numpy.random": _calls(_helperlib.rnd_get_np_state_ptr()),
    }


@functools.cache
def _calls(state: int) -> tuple[Any, ...]:
    calls = (_helperlib.rnd_get_state, _helperlib.rnd_set_state, _helperlib.rnd_seed)
    return tuple(functools.partial(call, state) for call in calls)


def learn_random_functions() -> None:
    """Numba knows those of `random` and NumPy by identity, so it must meet the real ones."""
    importlib.import_module("numba.cpython.randomimpl")


def share_machine_code(values: Iterable[Any]) -> None:
    """Spare the Numba functions among these from compiling what an exact copy has compiled."""
    for value in values:
        if type(value) is CPUDispatcher and type(value._cache) is NullCache:
            value._cache = _Shared(value)


class _Shared(NullCache):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        self._function = function

    def _key(self, signature: Any) -> str | None:
        try:
            return fingerprint(self._function, str(signature))
        except Exception:  # it reaches something that has no digest
            return None

    def load_overload(self, signature: Any, context: Any) -> Any:
        result, _ = _kept.get(self._key(signature) or "", (None, None))
        return result and result._replace(metadata={**result.metadata, "timers": {}})

    def save_overload(self, signature: Any, result: Any) -> None:
        # Such code would go on using the first module's objects.
        is_bound = result.objectmode or result.lifted or result.library.has_dynamic_globals
        if not is_bound and len(_kept) < _MAX_KEPT and (key := self._key(signature)):
            _kept[key] = result, self._function
