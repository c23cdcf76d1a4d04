"""What the text of a Python bot's files shows about how it must be started."""

import ast
import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cardhall.bots.loading.dependencies import python_files
from cardhall.bots.loading.entry import Entry
from cardhall.bots.loading.outline import outline, parse
from cardhall.support.errors import CardhallError
from cardhall.support.user_code import read_source, short_path

_SEEDERS = {"seed", "manual_seed", "default_rng", "Random", "RandomState"}
_NEVER_DRAW = {"cardhall", *sys.stdlib_module_names} - {"importlib", "random", "statistics"}


class Seeding(NamedTuple):
    """A call within a function that gives a generator a seed, and so may undo Cardhall's."""

    place: str
    function: str
    call: str
    is_fixed: bool


class Survey:
    def __init__(self, entry: Entry) -> None:
        self.sources: dict[Path, str] = {}
        for path in python_files(entry):
            with contextlib.suppress(CardhallError):  # loading the bot will report it
                self.sources[path] = read_source(path)
        self.has_helpers = len(self.sources) > (entry.source is not None)
        self.seedings = [each for pair in self.sources.items() for each in _seedings(*pair)]
        outlines = [*map(outline, self.sources.values())]
        words = {word for each in outlines for word in each.words}
        self.has_breakpoint = not words.isdisjoint({"breakpoint", "set_trace"})
        own = {part.removesuffix(".py") for path in self.sources for part in path.parts}
        libraries = {name for each in outlines for name in each.packages} - own - _NEVER_DRAW
        seeds_globals = any(each.call.endswith("seed") for each in self.seedings)
        self.needs_own_globals = seeds_globals or (self.has_helpers and bool(libraries))
        """It would spoil another bot's numbers, or it draws and may move to a process apart."""


def _seedings(path: Path, source: str) -> Iterator[Seeding]:
    if not outline(source).words & _SEEDERS:
        return
    for function in ast.walk(parse(source)):
        if not isinstance(function, ast.FunctionDef) or function.name in ("__init__", "main"):
            continue
        for call in (node for node in ast.walk(function) if isinstance(node, ast.Call)):
            name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
            given = [*call.args, *(keyword.value for keyword in call.keywords)]
            if name in _SEEDERS and given:
                text = ast.unparse(given[0])
                place = f"line {call.lineno} of {short_path(path)}"
                yield Seeding(place, function.name, name, text.isdigit() or text.isupper())
