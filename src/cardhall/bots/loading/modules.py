"""A bot's own modules, which no other bot shares and which are run anew for each start.

They keep their real names, so that `pickle` and `importlib` find them, but they are in
`sys.modules` only while the bot's code runs. Installed libraries are shared.
"""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from importlib.machinery import ExtensionFileLoader, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from cardhall.bots.loading.global_generators import ENTROPY, import_torch, seed_globals
from cardhall.bots.loading.leftovers import Leftovers
from cardhall.bots.loading.outline import Outline, is_installed, is_standard, outline, top_of
from cardhall.bots.loading.own_generators import reseed, sources_in
from cardhall.jit.users_functions import share_machine_code
from cardhall.support.seeds import derive
from cardhall.support.user_code import compile_source, read_source

# A bot that mentions none of these imports only what its import statements name.
_INDIRECT = {"__import__", "chdir", "eval", "exec", "importlib", "load", "loads", "runpy"}
_LOCK = threading.RLock()
_running: list["BotModules"] = []


class BotModules:
    """The modules of one bot in one seat. Its code runs inside `with`."""

    def __init__(
        self, folder: Path, main: Outline, *, package: str | None, working_folder: Path | None
    ) -> None:
        """`package` is the bot's own even if it is installed."""
        self._folder, self._main, self._package = folder, main, package
        others = [entry for entry in sys.path if not is_installed(entry)]
        self._path = [*filter(is_installed, sys.path), str(folder), *others]
        self._start_folder = self._cwd = working_folder
        self.words = set(main.words)
        """The names, strings and packages that its code has mentioned so far."""
        self._names: set[str] = set()
        self._loaded: dict[str, ModuleType] = {}
        self._leftovers = Leftovers()
        self._sources: dict[str, str] = {}
        self._depth = self._import_depth = 0
        self._started = False

    def __enter__(self) -> None:
        _LOCK.acquire()
        self._depth += 1
        if self._depth == 1:
            self._set_aside = _take(self._names)
            sys.modules.update(self._loaded)
            self._outer_path, sys.path = sys.path, self._path
            self._outer_cwd = Path.cwd() if self._cwd or "chdir" in self.words else None
            _running.append(self)
            if self._cwd:
                os.chdir(self._cwd)

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        try:
            if self._depth == 0:
                _running.remove(self)
                self._loaded = _take(self._names)
                sys.modules.update(self._set_aside)
                self._path, sys.path = sys.path, self._outer_path
                if self._outer_cwd:
                    self._cwd = Path.cwd()
                    os.chdir(self._outer_cwd)
        finally:
            _LOCK.release()

    def around(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The function, run with these modules."""

        def call(*arguments: Any, **keywords: Any) -> Any:
            with self:
                return function(*arguments, **keywords)

        return call

    @property
    def needed(self) -> bool:
        """Whether the loaded bot has modules or a folder of its own, or may come to have."""
        unloaded = (top for top in self._main.packages if top not in sys.modules)
        may_import = not _INDIRECT.isdisjoint(self.words) or not all(map(is_standard, unloaded))
        return bool(self._names or self._cwd or may_import)

    @property
    def own(self) -> dict[str, ModuleType]:
        """Those that are loaded, by name and in order. Ask within `with`."""
        return {name: sys.modules[name] for name in sorted(self._names) if name in sys.modules}

    def forget(self) -> None:
        """Drop the modules, so that the next import runs them again. Call within `with`."""
        if not self._started:
            self._start()
        self._leftovers.remove(self.words)
        sys.path[:] = dict.fromkeys(sys.path)
        if self._start_folder or self._outer_cwd:
            os.chdir(self._start_folder or self._outer_cwd or ".")
        _take(self._names)

    @contextlib.contextmanager
    def loading(self, code: Outline | None = None) -> Iterator[None]:
        """Around running the bot's file, or the module with this outline."""
        code = code or self._main
        self._import_depth += 1
        try:
            if "torch" in code.packages:
                import_torch()
            yield
        finally:
            self._import_depth -= 1
            self._leftovers.watch(name for name in code.imports if name not in self._names)

    def _start(self) -> None:
        self._started = True
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        with contextlib.suppress(OSError):  # a confined bot may not list it
            self._claim(set(map(top_of, os.listdir(self._folder))))  # noqa: PTH208
        self._prepare_for(self._main)

    def _prepare_for(self, code: Outline) -> None:
        self.words |= code.words | code.packages
        if "chdir" in code.words and not self._outer_cwd:
            self._outer_cwd = Path.cwd()
        self._claim(code.packages)
        self._leftovers.watch(n for n in ("builtins", *code.imports) if n not in self._names)

    def _claim(self, packages: Collection[str]) -> None:
        """Set aside modules of these names that somebody else has imported."""
        for top in packages:
            if top in self._names or top not in sys.modules or top == "__main__":
                continue
            if is_standard(top) or not (spec := _find(top, None)) or not self.owns(spec):
                continue
            family = [name for name in list(sys.modules) if top_of(name) == top]
            loaders = [getattr(sys.modules[name], "__loader__", None) for name in family]
            # A library that is being developed in place, with parts in C, cannot be loaded twice.
            if self._holds(spec) or not any(isinstance(x, ExtensionFileLoader) for x in loaders):
                self._names.update(family)
                self._set_aside |= _take(family)

    def owns(self, spec: ModuleSpec) -> bool:
        top, place = top_of(spec.name), _place(spec)
        if is_standard(top) or place is None or (top != spec.name and top not in self._names):
            return False
        if isinstance(spec.loader, ExtensionFileLoader) and not self._holds(spec):
            return False
        if is_installed(place):
            return top == self._package or (is_installed(self._folder) and self._holds(spec))
        return True

    def _holds(self, spec: ModuleSpec) -> bool:
        return Path(_place(spec) or "").is_relative_to(self._folder)

    def adopt(self, spec: ModuleSpec) -> None:
        self._names.add(spec.name)
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(spec.name, spec.loader.path)

    def run(self, module: ModuleType, path: str) -> None:
        """Run one of the modules. Its text is read once, so a later edit changes nothing."""
        if path not in self._sources:
            self._sources[path] = read_source(Path(path))
            self._prepare_for(outline(self._sources[path]))
        with self.loading(outline(self._sources[path])):
            exec(compile_source(self._sources[path], path), vars(module))
        share_machine_code(vars(module).values())
        if not self._import_depth and (entropy := ENTROPY.get()):  # imported during play
            seed = derive(entropy.seed, module.__name__)
            reseed(sources_in([module], self._names), seed)
            seed_globals(seed)


def _take(names: Collection[str]) -> dict[str, ModuleType]:
    modules = sys.modules
    return {name: modules.pop(name) for name in names if name in modules}


def _place(spec: ModuleSpec) -> str | None:
    """A module's file, or the folder of a package that has no `__init__.py`."""
    if spec.has_location:
        return spec.origin
    return next(iter(spec.submodule_search_locations or ()), None)


def _find(name: str, path: Any, target: Any = None) -> ModuleSpec | None:
    finders = [each for each in sys.meta_path if each is not _Finder and hasattr(each, "find_spec")]
    return next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)


class _Finder:
    """Notices each module that the running bot imports."""

    @staticmethod
    def find_spec(name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        bot = next(iter(_running[-1:]), None)  # at once, as another thread may be loading it
        if not bot or is_standard(name) or (path and top_of(name) not in bot._names):
            return None
        spec = _find(name, path, target)
        if spec and bot.owns(spec):
            bot.adopt(spec)
        return spec


class _Loader(SourceFileLoader):
    """Reads the source each time: a cached `.pyc` misses an edit made within the same second."""

    def exec_module(self, module: ModuleType) -> None:
        if _running:
            _running[-1].run(module, self.path)
        else:
            super().exec_module(module)
