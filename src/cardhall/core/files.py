"""Reading files as people save them, and writing files that survive a crash."""

import codecs
import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from cardhall.core.errors import CardhallError, printable


@contextlib.contextmanager
def explaining(verb: str, path: Path) -> Iterator[None]:
    """Turn the system's refusal into one line: "cannot read x: No such file or directory"."""
    try:
        yield
    except OSError as error:
        raise CardhallError(
            f"cannot {verb} {printable(str(path))}: {error.strerror or error}"
        ) from error


def open_text(path: Path) -> TextIO:
    """Open UTF-8 or UTF-16 text, with or without a byte-order mark, with any line ending."""
    with explaining("read", path):
        with path.open("rb") as raw:
            start = raw.read(2)
        return path.open(encoding=_encoding(start), errors="legacy-windows")


def decode_text(content: bytes) -> str:
    """The same, for a file that is already in memory."""
    return content.decode(_encoding(content[:2]), "legacy-windows")


def _encoding(start: bytes) -> str:
    return "utf-16" if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"


def _as_legacy_windows(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 are nearly always a name saved by an older Windows editor."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("legacy-windows", _as_legacy_windows)


def write_atomically(path: Path, content: bytes | str) -> None:
    """After a kill or a full disk, the file holds the old content or the new, whole."""
    with replacing(path) as file:
        file.buffer.write(content.encode() if isinstance(content, str) else content)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """The same, for text that is written bit by bit. An error leaves the old content."""
    scratch = path.parent / f".{path.name}.{os.getpid()}.tmp"
    with explaining("write", path):
        try:
            with scratch.open("w", encoding="utf-8", newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


def cell_text(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
