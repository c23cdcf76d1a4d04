"""Finding the files of hands among paths, folders and zips."""

import contextlib
import functools
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from cardhall.records.log import LOG_NAME
from cardhall.support.errors import CardhallError, printable

_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
# zipfile raises RuntimeError for a password, and NotImplementedError for an unknown method.
_DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    UnicodeError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)


class Source(NamedTuple):
    """One file, which may be inside a zip."""

    name: str
    """Empty for an upload."""
    open: Callable[[], IO[bytes]]
    asked_for: bool
    """False for a file that was merely found in a folder or a zip."""
    unzipped_size: int = 0


@contextlib.contextmanager
def explaining_damage() -> Iterator[None]:
    """Turn a failure to read a file, or a zip's member, into a refusal."""
    try:
        yield
    except _DAMAGE as error:
        reason = getattr(error, "strerror", None) or error
        raise CardhallError(f"it cannot be read: {printable(str(reason))[:200]}") from None


def sources_in(paths: Iterable[Path]) -> Iterator[Source]:
    """In the order given, and by name within a folder. A run's folder has only its hand log."""
    for path in paths:
        for file in _files_under(path) if path.is_dir() else [path]:
            yield from unzipped(Source(str(file), functools.partial(_open, file), file == path))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _files_under(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        is_run = LOG_NAME in names
        folders[:] = [] if is_run else sorted(filter(_is_visible, folders))
        files = [Path(folder, name) for name in ([LOG_NAME] if is_run else sorted(names))]
        yield from (file for file in files if _is_visible(file.name) and file.is_file())


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "__MACOSX"))


def unzipped(source: Source) -> Iterator[Source]:
    """A zip's members, or else the file itself. Nothing is unpacked to the disk."""
    with contextlib.ExitStack() as stack:
        try:
            file = stack.enter_context(source.open())
            archive = zipfile.ZipFile(file) if file.read(4) in _ZIP_MARKS else None
        except (*_DAMAGE, ValueError) as error:
            yield source._replace(open=functools.partial(_fail, error))
            return
        if archive is None:
            yield source
            return
        members = [(PurePosixPath(m.filename), m) for m in archive.infolist() if m.file_size]
        runs = {name.parent for name, _ in members if name.name == LOG_NAME}
        for name, member in sorted(members, key=lambda pair: pair[0]):
            in_run = not runs.isdisjoint(name.parents)
            if all(map(_is_visible, name.parts)) and (name.name == LOG_NAME or not in_run):
                opener = functools.partial(_open_member, archive, member)
                yield Source(
                    f"{source.name}/{name}" if source.name else str(name),
                    opener,
                    False,
                    member.file_size,
                )


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except ValueError as error:
        raise zipfile.BadZipFile(error) from None


def _fail(error: Exception) -> IO[bytes]:
    raise error if isinstance(error, _DAMAGE) else zipfile.BadZipFile(error)
