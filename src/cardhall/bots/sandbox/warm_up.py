"""Loading once, in the forker, what confined bots would otherwise load or compile at each start.

A bot's text only picks from a fixed list here. None of its code runs outside the sandbox.
"""

import contextlib
import functools
import importlib
import itertools
import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

from cardhall.bots.catalog import built_in_bots
from cardhall.bots.loading.entry import Entry
from cardhall.bots.loading.outline import outline
from cardhall.bots.sandbox.access import Access
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.support.errors import CardhallError
from cardhall.support.user_code import read_source

_LIBRARIES = ("numba", "torch")
_POKER_CALLS: dict[str, tuple[Any, dict[str, Any]]] = {
    "chances": ("As Ks", {"board": "Qs 7d 2c"}),
    "equity": (["As Ks", "random"], {"trials": 10, "threads": 1}),
    "evaluate": ("As Ks Qs 7d 2c 3h 9d", {}),
    "outs": ("As Ks", {"board": "Qs 7d 2c"}),
}
_MAX_MODULES = 200
_HANDS, _MOVES = 8, 12


@functools.lru_cache(1024)
def needs_of(access: Access, source: str | None) -> frozenset[str]:
    """The libraries, functions and built-in bots (as `bot:NAME`) that a bot's files mention."""
    folder, sources = Path(access.folder), [source or ""]
    if str(folder.resolve()) in (*access.readable, *access.listable):
        for path in itertools.islice(folder.rglob("*.py"), _MAX_MODULES):
            with contextlib.suppress(CardhallError):
                sources += [read_source(path)] if path.is_file() else []
    needs = set()
    for text in sources:
        needs |= outline(text).packages.intersection(_LIBRARIES)
        needs |= outline(text).words.intersection(_POKER_CALLS)
        named = re.findall(r"""\bbot\(\s*["'](\w+)""", text)
        needs |= {f"bot:{name}" for name in named if name in built_in_bots()}
    return frozenset(needs)


def load(game: Game, needs: frozenset[str]) -> None:
    for need in sorted(needs):
        with contextlib.suppress(Exception):  # the bot will meet the same fault
            _load(game, need)


@functools.cache
def _load(game: Game, need: str) -> None:
    if need == "numba":
        numba.njit(lambda number: number + 1)(1)
    elif need in _LIBRARIES:
        importlib.import_module(need)
    elif need in _POKER_CALLS:
        if hasattr(game.view_type, need):
            _show(game, getattr(game.view_type, need))
        cards, options = _POKER_CALLS[need]
        getattr(importlib.import_module("cardhall.poker"), need)(cards, **options)
    else:
        _show(game, Entry(need.removeprefix("bot:")).make(game, 0).act)


def _show(game: Game, ask: Callable[[View], object]) -> None:
    """Put the first views of a few random hands to a function."""
    rng = random.Random(0)
    for seed in range(_HANDS):
        state = game.deal(seed=seed)
        while not state.over and len(state.actions) < _MOVES:
            view = state.view(state.turn)
            ask(view)
            state.play(rng.choice(view.legal[:2]))
