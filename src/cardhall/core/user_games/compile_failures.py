"""Numba's report on a user's function, as one line that names the place and the cause."""

import re
from pathlib import Path
from typing import Any

from cardhall.core.user_games.wrong_calls import wrong_call

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LONG_TYPE = re.compile(r"Record\(.*;\d+;True\)")
_NOISE = ("Failed in", "During:", "- Resolution failure", "Internal error", "Pass ")
_HINTS = {
    r"Untyped global name '(\w+)'.*'function'": r"\1 is plain Python; put @compiled above it",
    r"Untyped global name '(\w+)'.*'(list|dict|set)'": r"\1 is a \2; make it a tuple or an array",
    r"Untyped global name '(\w+)'": r"compiled code cannot use \1",
    r"reflected list.* variable '(\w+)'": r"\1 is a list; make it a tuple or an array",
    r"^'(\w+)'$": r"the state has no field \1",
    r"name '(\w+)' is not defined": r"\1 is not defined",
    r"No implementation of function Function\(<(?:built-in function|function|class) '?(\w+).*": (
        r"\1 does not work on these values"
    ),
}


def compile_failure(function: Any, role: str, source: str, error: Exception) -> str:
    """`function` is compiled, and `source` is the text of its file."""
    code, lines = function.py_func.__code__, source.splitlines()
    report = _LONG_TYPE.sub("a record", _COLOUR.sub("", str(error)))
    said = (line.strip() for line in report.splitlines())
    cause = next((line for line in said if line and not line.startswith(_NOISE)), repr(error))
    number = code.co_firstlineno
    for pattern, hint in _HINTS.items():
        if found := re.search(pattern, cause):
            cause, number = found.expand(hint), _line_with(found[1], lines, number)
            break
    if place := re.search(rf'{re.escape(Path(code.co_filename).name)}", line (\d+)', report):
        number = int(place[1])
    cause = wrong_call(source, number, function.py_func.__globals__) or cause
    shown = "".join(lines[number - 1 : number]).strip()
    return f"line {number}: cannot compile {role}: {cause[:200]} (in `{shown[:100]}`)"


def _line_with(name: str, lines: list[str], start: int) -> int:
    """For the failures that Numba gives no place: the name's next use, going round the file."""
    used = re.compile(rf"[^#]*\b{name}\b").match
    numbers = [number for number, line in enumerate(lines, 1) if used(line)]
    return min(numbers, key=lambda number: number < start, default=start)
