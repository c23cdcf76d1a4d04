"""The files that make up a user's bot, so that a run can notice edits and ship them."""

import hashlib
import itertools
import os
from collections.abc import Iterable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path

from cardhall.bots.loading.entry import Entry
from cardhall.bots.loading.file_names import file_uses, paths_named
from cardhall.bots.loading.outline import is_installed, is_standard, outline, parse, top_of
from cardhall.support.errors import CardhallError
from cardhall.support.files import explaining
from cardhall.support.user_code import read_source

MAX_FILES = 20_000
"""Of one folder."""


def files_of(entry: Entry) -> list[Path]:
    """A bot's file, the modules that it imports, the files that they name, and its folder."""
    spec, cwd = entry.spec, entry.working_folder or Path.cwd()
    if entry.folder and entry.folder == entry.working_folder:  # it was given with its folder
        return list(
            dict.fromkeys(
                map(tidy, [*filter(os.path.isfile, [entry.place]), *_files_in(entry.folder)])
            )
        )
    files = [path for path in entry.named_files() if not _is_program(path, entry)]
    if spec is None or spec.kind not in ("file", "module", "cmd"):
        return files
    if spec.kind == "module":
        files += _module_files(spec.target, entry.place)
    own, written = with_dependencies(files, cwd, entry.place if spec.kind == "module" else None)
    # A folder in which the user works holds much else, so only what the code names counts there.
    if entry.folder and not cwd.is_relative_to(tidy(entry.folder)):
        own += (path for path in _files_in(entry.folder) if path.name not in written)
    return list(dict.fromkeys(map(tidy, own)))


def python_files(entry: Entry) -> list[Path]:
    """The file or module of a Python bot, and the helpers that its text leads to."""
    spec, cwd = entry.spec, entry.working_folder or Path.cwd()
    if spec is None or spec.kind not in ("file", "module"):
        return []
    if spec.kind == "file":
        files, _ = with_dependencies([entry.place], cwd)
    else:
        files, _ = with_dependencies(_module_files(spec.target, entry.place), cwd, entry.place)
    return [path for path in files if path.suffix.lower() == ".py"]


def with_dependencies(
    files: Iterable[Path], cwd: Path, folder: Path | None = None
) -> tuple[list[Path], set[str]]:
    """These files with all that they import or name; and the names that they only write."""
    found = dict.fromkeys(map(tidy, files))
    folders = dict.fromkeys([folder] if folder else [path.parent for path in found])
    waiting = [path for path in found if path.suffix.lower() == ".py"]
    written, read = set[str](), set[str]()
    data: dict[Path, None] = {}
    for path in waiting:  # the list grows, which takes in the imports of imports
        source = _source(path)
        tree = parse(source)
        for name, writes in file_uses(tree):
            (written if writes else read).add(name)
        for named in paths_named(tree, {path.parent, *list(folders)[:1], cwd}):
            if named.is_dir() and _is_run_or_tool(named):
                continue
            if named.is_dir():  # it may be put on sys.path
                folders[named] = None
            if not (path.is_relative_to(named) or cwd.is_relative_to(named)):
                data |= dict.fromkeys(_files_in(named) if named.is_dir() else [named])
        modules = {*outline(source).imports, *filter(_may_be_module, outline(source).words)}
        dynamic = not {"import_module", "__import__"}.isdisjoint(outline(source).words)
        for module in sorted(modules) if dynamic else outline(source).imports:
            for file in itertools.chain(*(_module_files(module, each) for each in folders)):
                if file not in found:
                    found[file] = None
                    waiting += [file] * (file.suffix == ".py")
    written -= read
    return [*found, *(path for path in data if path.name not in written)], written


def digests(files: Iterable[Path], folder: Path) -> dict[str, str]:
    """Each file's SHA-256, by its path from a folder."""
    found = {}
    for path in files:
        with explaining("read", path), path.open("rb") as file:
            name = os.path.relpath(path, folder) if path.drive == folder.drive else path
            found[Path(name).as_posix()] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def tidy(path: Path) -> Path:
    """A whole path, without `..`."""
    return Path(os.path.normpath(path.absolute()))


def _is_program(path: Path, entry: Entry) -> bool:
    """An interpreter that a command names by its full path is the machine's, not the bot's."""
    if entry.source is not None or path.parent.name not in ("bin", "Scripts"):
        return False
    is_here = path.is_relative_to(entry.working_folder or entry.place)
    return not is_here or _is_run_or_tool(path.parent.parent)


def _is_run_or_tool(folder: Path) -> bool:
    """Whether a folder is a run's, a virtual environment, or a tool's own."""
    marks = (folder / "blocks.jsonl", folder / "pyvenv.cfg")
    return folder.name.startswith((".", "__pycache__")) or any(map(os.path.exists, marks))


def _files_in(folder: Path) -> list[Path]:
    def walk() -> Iterator[Path]:
        for root, folders, names in os.walk(folder):
            folders[:] = sorted(name for name in folders if not _is_run_or_tool(Path(root, name)))
            yield from (Path(root, name) for name in sorted(names) if not name.startswith("."))

    return list(itertools.islice(filter(os.path.isfile, walk()), MAX_FILES))


def _source(path: Path) -> str:
    try:
        return read_source(path)
    except CardhallError:
        return ""  # loading the bot will report it


def _may_be_module(word: str) -> bool:
    return all(part.isidentifier() for part in word.split("."))


def _module_files(module: str, folder: Path) -> list[Path]:
    top = top_of(module)
    found = None if is_standard(top) else PathFinder.find_spec(top, [str(folder)])
    if found is None:
        return []
    if found.submodule_search_locations is None:
        return [folder / Path(str(found.origin)).name]
    if (other := PathFinder.find_spec(top)) and other.origin and is_installed(other.origin):
        return []  # a library comes first
    return [path for path in _files_in(folder / top) if path.suffix in (".py", ".so", ".pyd")]
