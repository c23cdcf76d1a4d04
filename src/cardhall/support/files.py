"""Reading files as people save them, and writing files that survive a crash."""

import codecs
import contextlib
import io
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

from cardhall.support.errors import CardhallError, printable, quoted

UNDECODED = "\udcff"
"""What `as_text` gives for bytes that do not decode. No text holds it."""
codecs.register_error("cardhall.mark", lambda error: (UNDECODED, error.end))

# With more code pages to choose from, short Windows-1252 files are mistaken for them.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252")
_TELLING_BYTES = 1 << 20
_MAX_WHOLE_BYTES = 200_000_000
_CURES = "save the file as UTF-8, or name its encoding if the command has --encoding"
_log = logging.getLogger("cardhall.files")


@contextlib.contextmanager
def explaining(verb: str, path: Path) -> Iterator[None]:
    """Turn the system's refusal into one line: "cannot read x: No such file or directory"."""
    try:
        yield
    except OSError as error:
        raise CardhallError(
            f"cannot {verb} {printable(str(path))}: {error.strerror or error}"
        ) from error


def open_text(path: Path, *, encoding: str | None = None) -> TextIO:
    """Open a file that is read whole: UTF-8, marked UTF-16 or Windows-1252, unless told which."""
    with explaining("read", path), path.open("rb") as file:
        content = file.read(_MAX_WHOLE_BYTES + 1)
    if len(content) > _MAX_WHOLE_BYTES:
        raise CardhallError(f"{printable(str(path))} is longer than {_MAX_WHOLE_BYTES:,} bytes")
    return io.StringIO(decode_text(content, str(path), encoding=encoding))


def decode_text(content: bytes, name: str = "the file", *, encoding: str | None = None) -> str:
    """The same, for a file that is already in memory. A byte that does not decode is refused."""
    try:
        text = as_text(io.BytesIO(content), name, encoding).read()
    except UnicodeError as error:  # UTF-16 that lacks its mark
        raise CardhallError(f"{printable(name)}: {error}") from None
    if (at := text.find(UNDECODED)) >= 0:
        raise CardhallError(undecoded_at(name, text.count("\n", 0, at) + 1))
    return text


def as_text(file: BinaryIO, name: str, encoding: str | None = None) -> TextIO:
    """Text from an open file that can seek, with `UNDECODED` for each byte that does not decode."""
    import chardet  # here, as it would slow `--help`

    if encoding is None:
        encoding = chardet.detect(
            file.read(_TELLING_BYTES),
            max_bytes=_TELLING_BYTES,
            include_encodings=_ENCODINGS,
            no_match_encoding="utf-8",
        )["encoding"]
        file.seek(0)
        if encoding is None:
            raise CardhallError(f"{printable(name)}: this is not a text file")
        if encoding == "ascii":
            encoding = "utf-8"
        elif not encoding.lower().startswith("utf"):
            guess = f"{printable(name)} is not Unicode; reading it as {encoding}, which is a guess"
            _log.warning("%s. If letters look wrong, %s", guess, _CURES)
    return io.TextIOWrapper(file, checked_encoding(encoding), errors="cardhall.mark")


def checked_encoding(encoding: str) -> str:
    """Python's name for it. A byte-order mark is no part of UTF-8 text."""
    try:
        b"a".decode(encoding, "cardhall.mark")
    except (LookupError, ValueError):
        problem = f"{quoted(encoding)} is not an encoding, such as utf-8, cp1250 or shift_jis"
        raise CardhallError(problem) from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name


def undecoded_at(name: str, line: int) -> str:
    return f"{printable(name)}, line {line}: a byte does not decode. Mend the line, or {_CURES}"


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
