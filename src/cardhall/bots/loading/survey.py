"""What the text of a Python bot's files shows about how it must be started."""

import ast
import contextlib
import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cardhall.bots.loading.dependencies import python_files
from cardhall.bots.loading.entry import Entry
from cardhall.bots.loading.outline import FUNCTIONS, is_installed, is_standard, outline, parse
from cardhall.support.errors import CardhallError
from cardhall.support.user_code import read_source, short_path

_SEEDERS = {"seed", "manual_seed", "default_rng", "Random", "RandomState"}
# What threads would share: generators, the working folder, and the modules that can be imported.
_PROCESS_WIDE = {"numba", "torch", "chdir", "__import__", "exec", "importlib", "pickle", "runpy"}
_NEVER_DRAW = {"cardhall", *sys.stdlib_module_names} - {"importlib", "random", "statistics"}


class Seeding(NamedTuple):
    """A call within a function that gives a generator a seed, and so may undo Cardhall's."""

    place: str
    function: str
    call: str
    is_fixed: bool


class CodeSurvey:
    """Of a file or a module. Of any other bot, it finds nothing."""

    def __init__(self, entry: Entry) -> None:
        sources: dict[Path, str] = {}
        for path in python_files(entry):
            with contextlib.suppress(CardhallError):  # loading the bot will report it
                sources[path] = read_source(path)
        self.seedings = [each for pair in sources.items() for each in _seedings(*pair)]
        outlines = [*map(outline, sources.values())]
        words = {word for each in outlines for word in each.words}
        self.has_breakpoint = not words.isdisjoint({"breakpoint", "set_trace"})
        imported = {name for each in outlines for name in each.packages}
        is_module = entry.spec is not None and entry.spec.kind == "module"
        self.has_helpers = is_module or len(sources) > 1 or not all(map(_is_library, imported))
        self.needs_own_process = self.has_helpers or not _PROCESS_WIDE.isdisjoint(words | imported)
        """Its copies cannot play at once as threads."""
        own = {part.removesuffix(".py") for path in sources for part in path.parts}
        may_draw = bool(imported - own - _NEVER_DRAW) or not sources
        seeds_globals = any(each.call.endswith("seed") for each in self.seedings)
        self.needs_own_globals = seeds_globals or (self.has_helpers and may_draw)
        """It would spoil another bot's numbers, or it draws and may move to a process apart."""


def _is_library(name: str) -> bool:
    """Not so for what lies elsewhere on the path, or is installed for editing."""
    if is_standard(name):
        return True
    with contextlib.suppress(ImportError, ValueError):
        if spec := importlib.util.find_spec(name):
            return is_installed(
                spec.origin or next(iter(spec.submodule_search_locations or ()), "")
            )
    return False


def _seedings(path: Path, source: str) -> Iterator[Seeding]:
    if not outline(source).words & _SEEDERS:
        return
    for function in ast.walk(parse(source)):
        if not isinstance(function, FUNCTIONS) or function.name in ("__init__", "main"):
            continue
        for call in (node for node in ast.walk(function) if isinstance(node, ast.Call)):
            name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
            given = [*call.args, *(keyword.value for keyword in call.keywords)]
            if name in _SEEDERS and given:
                text = ast.unparse(given[0])
                place = f"line {call.lineno} of {short_path(path)}"
                yield Seeding(place, function.name, name, text.isdigit() or text.isupper())
