"""Running a user's Python file, and saying where it went wrong."""

import functools
import hashlib
import importlib.util
import os
import sys
import traceback
from pathlib import Path
from types import CodeType, ModuleType

from cardhall.support.errors import CardhallError, printable
from cardhall.support.files import decode_text, explaining

MAX_SOURCE_BYTES = 20_000_000


class UserCodeError(CardhallError):
    """A user's file failed as it was loaded. `__cause__` has the traceback."""


def read_source(path: Path) -> str:
    """A Python file's text, read as Python reads it: UTF-8, or as its coding line says."""
    with explaining("read", path), path.open("rb") as file:
        content = file.read(MAX_SOURCE_BYTES + 1)
    if len(content) > MAX_SOURCE_BYTES:
        raise CardhallError(f"{path} is longer than {MAX_SOURCE_BYTES:,} bytes")
    try:
        return importlib.util.decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):
        # Python refuses what Notepad and PowerShell may save, but such bots have always played.
        return decode_text(content, str(path))


def run_file(path: Path, source: str | None = None, *, name: str | None = None) -> ModuleType:
    """Run a file as a new module, so that none of its globals remembers an earlier run."""
    source = read_source(path) if source is None else source
    file = str(path := path.absolute())
    name = name or module_name(path)
    module = sys.modules[name] = ModuleType(name)  # dataclasses and Numba look it up by name
    module.__file__, module.__spec__ = file, importlib.machinery.ModuleSpec(name, None)
    module.__package__ = ""
    if (folder := os.path.dirname(file)) not in sys.path:  # noqa: PTH120
        sys.path.append(folder)  # last, so that a bot named random.py shadows nothing
    try:
        exec(compile_source(source, file), vars(module))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        cause = explain(error, file)
        raise UserCodeError(f"cannot load {short_path(path)}: {cause}") from error
    return module


@functools.lru_cache(256)
def module_name(path: Path) -> str:
    """The name under which `run_file` runs a file, given its absolute path."""
    return f"cardhall_user_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"


def short_path(path: Path) -> str:
    """A file with its folder, unless that is the current one: it tells two `bot.py` apart."""
    path = path.absolute()
    return printable(path.name if path.parent == Path.cwd() else str(Path(*path.parts[-2:])))


@functools.lru_cache(256)
def compile_source(source: str, filename: str) -> CodeType:
    return compile(source, filename, "exec", dont_inherit=True)


def explain(error: BaseException, filename: str | None = None) -> str:
    """One line: the error, and the last line of the user's file that it passed through."""
    if isinstance(error, SyntaxError) and error.lineno:
        elsewhere = filename and error.filename and error.filename != filename
        file = f" of {Path(str(error.filename)).name}" if elsewhere else ""
        return printable(f"{type(error).__name__} on line {error.lineno}{file}: {error.msg}"[:500])
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == filename]
    place = f" on line {lines[-1]}" if lines else ""
    return printable(f"{type(error).__name__}{place}: {_message(error)}"[:500])


def _message(error: BaseException) -> str:
    try:
        return " ".join(str(error).split())
    except KeyboardInterrupt:
        raise
    except BaseException:
        return "(its __str__ failed)"
