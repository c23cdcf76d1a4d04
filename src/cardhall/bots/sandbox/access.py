"""Which files a confined bot may read."""

import functools
import glob
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cardhall
from cardhall.bots.loading.entry import Entry
from cardhall.bots.loading.outline import is_installed
from cardhall.bots.spec import command_words
from cardhall.jit.cache import cache_folder
from cardhall.support.errors import CardhallError, printable

_SYSTEM = """
    /bin /lib /lib32 /lib64 /usr/bin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/share
    /usr/local/bin /usr/local/lib /usr/local/lib64 /etc/ld.so.cache /etc/localtime /etc/java*
    /etc/ssl/openssl.cnf /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo
    /sys/devices/system/cpu /sys/devices/system/node"""
_OWN_PROCESS = tuple(f"/proc/self/{name}" for name in ("maps", "stat", "statm", "status"))
_INSTALLATION = ("bin", "lib", "lib64", "libexec", "conf", "pyvenv.cfg")
_NOT_THE_BOTS = (".git", "*/blocks.jsonl", "*/*/blocks.jsonl", "*/*/*/blocks.jsonl")


@dataclass(frozen=True)
class Access:
    """A confined bot's part of the file system, as absolute paths."""

    folder: str
    """Where it runs."""
    readable: tuple[str, ...]
    """Files, and folders with all that is in them."""
    listable: tuple[str, ...]
    """Folders of which only the names can be read."""
    own: tuple[str, ...]
    """Those of `readable` that it brought."""
    command: tuple[str, ...] = ()
    """Empty for a Python bot."""


def paths_of(entries: Iterable[Entry]) -> set[str]:
    """The files and folders of these entries, which are hidden from each other."""
    return {_real(path) for entry in entries for path in (*_own_files(entry), entry.folder) if path}


def access_for(entry: Entry, entries: set[str], out_of_reach: Iterable[Path]) -> Access:
    """Its own files and the libraries, less others' paths and `out_of_reach`, wherever they lie."""
    assert entry.spec is not None
    command = _command(entry) if entry.spec.kind == "cmd" else []
    files = _own_files(entry)
    own = paths_of([entry])
    private = set(map(_real, out_of_reach))
    if clash := own & private:
        raise CardhallError(
            f"cannot confine {printable(entry.name)}: its folder {printable(min(clash))} is also "
            "the run's; choose another for --out"
        )
    hidden = private | entries
    if entry.folder:
        found = (path for pattern in _NOT_THE_BOTS for path in entry.folder.glob(pattern))
        hidden |= {_real(path if path.name == ".git" else path.parent) for path in found}
    readable, listable = [*_OWN_PROCESS], [str(Path(cardhall.__file__).parent.parent)]
    for root in sorted({*own, *_libraries(), _real(cache_folder()), *_installation(command)}):
        _allow(
            root, {path for path in hidden - own if path.startswith(f"{root}/")}, readable, listable
        )
    folder = entry.folder or (files[0].parent if files else entry.place)
    brought = [path for path in readable if any(map(Path(path).is_relative_to, own))]
    return Access(str(folder), tuple(readable), tuple(listable), tuple(brought), tuple(command))


def _real(path: str | Path) -> str:
    return os.path.realpath(path)


def _allow(path: str, hidden: set[str], readable: list[str], listable: list[str]) -> None:
    """Landlock can only allow, so a folder with something hidden is allowed piece by piece."""
    if not any(each.startswith(f"{path}/") for each in hidden):
        readable.append(path)
        return
    listable.append(path)
    with os.scandir(path) as children:
        for child in children:
            if child.path not in hidden and not child.is_symlink():
                _allow(child.path, hidden, readable, listable)


def _own_files(entry: Entry) -> list[Path]:
    """A command that comes with a folder is an entrant's text, so what it names earns no access."""
    if entry.source is None and entry.folder and entry.folder == entry.working_folder:
        return []
    return [path for path in entry.named_files() if entry.source is not None or not _is_tool(path)]


def _is_tool(path: Path) -> bool:
    """Whether it is this Python, or in a folder of PATH."""
    folders = [*os.get_exec_path(), str(Path(sys.executable).parent)]
    return path.is_absolute() and path.parent in map(Path, folders) and path.is_file()


def _command(entry: Entry) -> list[str]:
    """With whole paths, since it runs in the bot's folder."""
    assert entry.spec is not None
    program, *words = command_words(entry.spec.target)
    if program in ("python", "python3"):  # on PATH, these are often a version manager's scripts
        program = sys.executable
    elif "/" not in program:
        program = shutil.which(program) or program
    base = entry.working_folder or entry.place
    named = set(entry.named_files())
    return [str(base / word) if base / word in named else word for word in (program, *words)]


def _installation(command: list[str]) -> Iterator[str]:
    """The files of an interpreter that is not the system's, such as a user's own Node.js."""
    if command and _is_tool(Path(command[0])):
        yield _real(command[0])
        for program in (Path(command[0]), Path(command[0]).resolve()):
            if program.parent.name == "bin" and program.parent.parent != Path.home():
                yield from (_real(program.parent.parent / part) for part in _INSTALLATION)


@functools.cache
def _libraries() -> set[str]:
    paths = [path for pattern in _SYSTEM.split() for path in glob.glob(pattern)]  # noqa: PTH207
    paths += [
        f"{prefix}/{part}" for prefix in (sys.prefix, sys.base_prefix) for part in _INSTALLATION
    ]
    paths += [*filter(is_installed, sys.path), str(Path(cardhall.__file__).parent)]
    return set(map(_real, filter(os.path.exists, paths)))
