"""Reading files as people save them, and writing files that survive a crash."""

import codecs
import contextlib
import io
import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

from cardhall.support.errors import CardhallError, printable, quoted

# `as_text` gives a lone surrogate for a byte that is not in the encoding. No text holds one.
_ESCAPED = re.compile("[\udc80-\udcff]")
_AS_WINDOWS_1252 = dict(enumerate(bytes(range(128, 256)).decode("cp1252", "replace"), 0xDC80))
_UNDECODED = re.compile("[\udc81\udc8d\udc8f\udc90\udc9d]")  # nor in Windows-1252
codecs.register_error("cardhall.mark", lambda error: ("\udc81", error.end))
_LINES_NAMED = 10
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
        text = as_text(io.BytesIO(content), encoding).read()
    except UnicodeError as error:  # UTF-16 that lacks its mark
        raise CardhallError(f"{printable(name)}: {error}") from None
    if "\0" in text:
        raise CardhallError(f"{printable(name)}: this is not a text file")
    if found := _UNDECODED.search(text):
        raise CardhallError(_undecoded_at(name, text.count("\n", 0, found.start()) + 1))
    with contextlib.closing(OddBytes(name)) as odd:
        odd.note(text, 1)
    return unescaped(text)


def as_text(file: BinaryIO, encoding: str | None = None) -> TextIO:
    """Text from an open file that can seek. Put it through `OddBytes.note` and `unescaped`."""
    if encoding is None:
        is_marked = file.read(2) in (codecs.BOM_LE, codecs.BOM_BE)
        file.seek(0)
        if not is_marked:
            return io.TextIOWrapper(file, "utf-8-sig", "surrogateescape")
        encoding = "utf-16"
    return io.TextIOWrapper(file, checked_encoding(encoding), "cardhall.mark")


def unescaped(text: str) -> str:
    """With each byte that was not UTF-8 as Windows-1252 has it, or else as U+FFFD."""
    if text.isascii():
        return text
    return _ESCAPED.sub(lambda found: _AS_WINDOWS_1252[ord(found[0])], text)


class OddBytes:
    """Warns of the lines of one file that were guessed at, and of those that do not decode."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._guessed: list[int] = []
        self.undecoded = 0
        """How many lines, so far."""

    def note(self, text: str, first_line: int) -> None:
        if text.isascii() or not _ESCAPED.search(text):
            return
        for number, line in enumerate(text.split("\n"), first_line):
            if _UNDECODED.search(line):
                self.undecoded += 1
                if self.undecoded <= _LINES_NAMED:
                    _log.warning("%s", _undecoded_at(self._name, number))
            elif len(self._guessed) <= _LINES_NAMED and _ESCAPED.search(line):
                self._guessed.append(number)

    def close(self) -> None:
        if lines := self._guessed:
            places = ", ".join(map(str, lines[:_LINES_NAMED]))
            more = " and more" if lines[_LINES_NAMED:] else ""
            where = f"{printable(self._name)}, line{'s' if lines[1:] else ''} {places}{more}"
            guess = "bytes that are not UTF-8 were read as Windows-1252, which is a guess"
            _log.warning("%s: %s. If letters look wrong, %s", where, guess, _CURES)


def checked_encoding(encoding: str) -> str:
    """Python's name for it. A byte-order mark is no part of UTF-8 text."""
    try:
        b"a".decode(encoding, "cardhall.mark")
    except (LookupError, ValueError):
        problem = f"{quoted(encoding)} is not an encoding, such as utf-8, cp1250 or shift_jis"
        raise CardhallError(problem) from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name


def _undecoded_at(name: str, line: int) -> str:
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
