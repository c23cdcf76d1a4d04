"""What a bot leaves in the libraries that it shares with others, and in the environment."""

import contextlib
import os
import sys
from collections.abc import Container, Iterable
from types import ModuleType


class Leftovers:
    """Names that a bot adds to a library's module, as `builtins.seen = {}` does."""

    def __init__(self) -> None:
        self._known: dict[ModuleType, set[str]] = {}
        self._environment = dict(os.environ)

    def watch(self, modules: Iterable[str]) -> None:
        """From now on, for those of these modules that are loaded."""
        for name in modules:
            if (module := sys.modules.get(name)) and module not in self._known:
                self._known[module] = set(vars(module))

    def remove(self, words: Container[str]) -> None:
        for module, name in self._added(words):
            del vars(module)[name]
        if "environ" in words and os.environ != self._environment:
            for name in os.environ.keys() - self._environment.keys():
                with contextlib.suppress(KeyError):
                    del os.environ[name]
            os.environ.update(self._environment)

    def _added(self, words: Container[str]) -> list[tuple[ModuleType, str]]:
        """Only names that the bot's code mentions, since a library may add some itself."""
        return [
            (module, name)
            for module, known in self._known.items()
            if len(vars(module)) != len(known)
            for name in vars(module).keys() - known
            if name in words and not isinstance(vars(module)[name], ModuleType)
        ]
