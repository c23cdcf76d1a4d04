"""Making fresh bots from a user's file or module."""

import functools
import gc
import importlib
import inspect
import math
import os
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import psutil

from cardhall.bots.interface import Bot
from cardhall.bots.loading.global_generators import RandomSource, seed_globals
from cardhall.bots.loading.hooks import hooks_of
from cardhall.bots.loading.members import WrappedBot, fresh, instantiate, member_of, reseeded
from cardhall.bots.loading.modules import BotModules
from cardhall.bots.loading.outline import outline, top_of
from cardhall.bots.loading.own_generators import reseed, sources_in
from cardhall.bots.spec import Spec
from cardhall.jit.users_functions import share_machine_code
from cardhall.support.seeds import derive
from cardhall.support.user_code import UserCodeError, explain, module_name, run_file

SLOW_SECONDS = 0.01
"""A load that takes longer costs more than a fork."""
_PATIENCE_SECONDS = 0.3  # in all, so that a busy moment does not make a load seem slow
_GARBAGE_BYTES = 64 * 2**20
_LOOK_SECONDS = 0.02  # too short to fill that much
_least_memory, _next_look = math.inf, 0.0
_process = functools.cache(psutil.Process)


@dataclass
class Loaded:
    """A bot's file or module, just run, and all its modules by name."""

    main: ModuleType
    modules: dict[str, ModuleType]

    @functools.cached_property
    def sources(self) -> list[RandomSource]:
        """The generators that they hold."""
        return sources_in(self.modules.values(), self.modules)


def load_seed(seed: int) -> int:
    """What a start with this seed draws from while its modules run."""
    return derive(seed, "load")


class Loader:
    """Runs a bot's file, and its modules, anew for each bot."""

    def __init__(
        self,
        spec: Spec,
        name: str,
        place: Path,
        source: str | None,
        unused_hooks: Mapping[str, str],
        working_folder: Path | None,
    ) -> None:
        """`place` is the file, or the folder in which to look for the module."""
        self._spec, self._name, self._place, self._source = spec, name, place, source
        self._unused_hooks, self._working_folder = unused_hooks, working_folder
        self._idle: list[BotModules] = []
        self._alone = False
        self._outline = outline(f"import {spec.target}" if source is None else source)
        self._reloads, self._reload_seconds = -1, 0.0
        self.was_slow = False
        """Whether the last load was."""
        self.is_in_threads = False
        """Set for a bot that needs no modules of its own, so that its copies can wait at once."""

    def take_over_process(self) -> None:
        """For a process that holds one bot at a time: its modules stay imported between calls."""
        self._alone, self._idle = True, [self._new_modules()]
        self._idle[0].__enter__()

    @property
    def is_slow(self) -> bool:
        """The first load does not count, as it also imports libraries."""
        return self._reload_seconds > max(_PATIENCE_SECONDS, SLOW_SECONDS * self._reloads)

    def mentions(self, word: str) -> bool:
        return any(word in modules.words for modules in self._idle)

    def make(self, seed: int | None, *, reseeding: bool) -> Bot:
        """With `reseeding`, all its randomness comes from the seed."""
        # Two bots at one table never share modules: partners could pass their cards through them.
        modules = self._idle.pop() if self._idle else self._new_modules()
        try:
            with modules:
                loaded = self.load(seed if reseeding else None, modules)
                bot = self.build(loaded, seed, reseeding=reseeding)
        except BaseException:
            self._idle.append(modules)
            raise
        if modules.needed and not (self._alone or self.is_in_threads):
            return WrappedBot(bot, modules.around, lambda: self._idle.append(modules))
        self._idle.append(modules)
        return bot

    def _new_modules(self) -> BotModules:
        target, is_file = self._spec.target, self._source is not None
        return BotModules(
            self._place.parent if is_file else self._place,
            self._outline,
            package=None if is_file else top_of(target),
            working_folder=self._working_folder,
        )

    def load(self, seed: int | None, modules: BotModules | None = None) -> Loaded:
        """Without `modules`, it must have taken over the process."""
        modules, had_torch = modules or self._idle[0], "torch" in sys.modules
        modules.forget()
        sys.modules.pop(module_name(self._place), None)
        _collect_garbage()
        if seed is not None and not self._outline.is_inert:
            seed_globals(load_seed(seed))
        start, source = time.perf_counter(), self._source
        with modules.loading():
            imported_early = had_torch or "torch" in sys.modules
            main = _import(self._spec) if source is None else run_file(self._place, source)
        if seed is not None and not imported_early and "torch" in sys.modules:
            return self.load(seed, modules)  # it may have drawn from PyTorch before any seed
        share_machine_code(vars(main).values())
        seconds, self._reloads = time.perf_counter() - start, self._reloads + 1
        self._reload_seconds += seconds if self._reloads else 0
        self.was_slow = seconds > SLOW_SECONDS
        return Loaded(main, {**modules.own, main.__name__: main})

    def build(self, loaded: Loaded, seed: int | None, *, reseeding: bool) -> Bot:
        spec, module, hooks = self._spec, loaded.main, {}
        found = member_of(module, spec)
        if not hasattr(found, "act"):
            hooks = hooks_of(module, spec, self._unused_hooks)
            if self._source is None and found is not vars(module).get("act", found):
                hooks.pop("probabilities", None)  # they are those of `act`
        elif self._source is None:
            found = fresh(found)
        make = functools.partial(instantiate, found, spec.arguments, seed, self._name, hooks)
        if seed is None or not reseeding or self._outline.is_inert:
            return make()
        if inspect.isfunction(found):  # making it runs none of its code
            reseed(loaded.sources, seed)
            return make()
        return reseeded(make, found, seed, loaded.modules)


def _import(spec: Spec) -> ModuleType:
    try:
        return importlib.import_module(spec.target)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        is_policy = spec.target.endswith(".policy")
        hint = f"; a trained player is policy:{spec.target}" if is_policy else ""
        raise UserCodeError(f"cannot import {spec.target}: {explain(error)}{hint}") from error


def _collect_garbage() -> None:
    """An old bot's globals and functions hold each other, and Python is slow to notice that."""
    global _least_memory, _next_look
    if time.monotonic() < _next_look:
        return
    memory = _process(os.getpid()).memory_info().rss
    if memory > _least_memory + _GARBAGE_BYTES:
        gc.collect()
        _least_memory = _process(os.getpid()).memory_info().rss
    else:
        _least_memory = min(_least_memory, memory)
    _next_look = time.monotonic() + _LOOK_SECONDS
