"""The generators that a bot holds, in a module, a class, a closure or itself."""

import contextlib
import functools
import gc
import random
import sys
import types
from collections import deque
from collections.abc import Container, Iterable, Iterator
from typing import Any

import numpy as np

from cardhall.bots.loading.global_generators import RandomSource, torch_source
from cardhall.bots.loading.outline import is_installed, is_standard
from cardhall.core.compiled.policy import CompiledBot
from cardhall.core.game import Game
from cardhall.jit.streams import stream_bytes
from cardhall.support.seeds import derive

MAX_ITEMS = 256
"""A longer container is taken for a table of data, and is not searched."""

_ATOMS = {type(None), bool, int, float, str, bytes, np.ndarray, types.CodeType, types.FrameType}
_CONTAINERS = (dict, list, tuple, set, frozenset, deque)
# Their objects lead to much that is not the bot's.
_NOT_SEARCHED = (
    *("asyncio", "logging", "numba", "threading", "cardhall.bots.process"),
    *("cardhall.bots.loading.loader", "cardhall.bots.loading.modules"),
)


def reseed(sources: Iterable[RandomSource], seed: int) -> None:
    """Give each of these generators a stream of its own."""
    for number, source in enumerate(sources):
        with contextlib.suppress(Exception):  # a user's own kind, which `check` will name
            source.seed(derive(seed, "generator", number))


def sources_in(roots: Iterable[Any], own: Container[str] = ()) -> list[RandomSource]:
    """Every generator that these lead to. Of installed modules, only `own` are searched.

    >>> len(sources_in([{"dice": [random.Random(1), np.random.default_rng()]}]))
    2
    """
    found: list[RandomSource] = []
    waiting = list(roots)
    seen = {id(random._inst), id(np.random.mtrand._rand)}
    while waiting:
        thing = waiting.pop()
        if type(thing) not in _ATOMS and id(thing) not in seen:
            seen.add(id(thing))
            try:
                found += filter(None, [_as_source(thing, type(thing))])
                waiting += _held_by(thing, type(thing), own)
            except Exception:  # as a proxy may raise for any question
                continue
    return found


def _as_source(thing: Any, kind: type) -> RandomSource | None:
    if kind.__module__ == "builtins":
        return None
    if issubclass(kind, random.Random) and not issubclass(kind, random.SystemRandom):
        return RandomSource(thing.getstate, thing.setstate, thing.seed)
    if issubclass(kind, np.random.BitGenerator):
        return _attribute(thing, "state", lambda seed: type(thing)(seed).state)
    if issubclass(kind, np.random.RandomState):  # it may hold a normal variate in reserve
        state, bits = functools.partial(thing.get_state, legacy=False), type(thing._bit_generator)
        return RandomSource(state, thing.set_state, lambda seed: thing.__init__(bits(seed)))
    if (kind.__module__, kind.__name__) == ("torch._C", "Generator"):
        return torch_source(thing)
    if issubclass(kind, CompiledBot):
        return _attribute(thing, "stream", stream_bytes)
    if str(kind.__module__).startswith("cardhall.") and (
        hasattr(kind, "act") or hasattr(kind, "search")
    ):
        names = [name for name in ("seed", "_seed") if name in getattr(thing, "__dict__", ())]
        return _attribute(thing, names[0], int) if names else None
    return None


def _attribute(thing: Any, name: str, from_seed: Any) -> RandomSource:
    restore = functools.partial(setattr, thing, name)
    return RandomSource(
        lambda: getattr(thing, name), restore, lambda seed: restore(from_seed(seed))
    )


def _held_by(thing: Any, kind: type, own: Container[str]) -> Iterable[Any]:
    if kind is types.FunctionType:
        held = [thing.__defaults__, thing.__kwdefaults__, thing.__closure__, thing.__dict__]
        if _is_users(thing.__globals__, own):
            held += map(thing.__globals__.get, _names_in(thing.__code__))
        return held
    if issubclass(kind, types.ModuleType):
        names = vars(thing) if _is_users(vars(thing), own) else {}
        return [value for name, value in names.items() if not name.startswith("__")]
    if issubclass(kind, type):
        home = getattr(sys.modules.get(thing.__module__), "__dict__", {})
        return [*vars(thing).values(), *thing.__bases__] if _is_users(home, own) else ()
    if issubclass(kind, _CONTAINERS) and len(thing) > MAX_ITEMS:
        return ()
    if issubclass(kind, Game | np.random.RandomState):
        return ()
    return () if str(kind.__module__).startswith(_NOT_SEARCHED) else gc.get_referents(thing)


def _is_users(module: dict[str, Any], own: Container[str]) -> bool:
    name, file = module.get("__name__") or "", module.get("__file__")
    return name in own or not (is_standard(name) or (file and is_installed(file)))


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)
