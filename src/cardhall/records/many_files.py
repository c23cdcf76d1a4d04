"""Reading any number of files, folders and zips as one series of hands, each of them once."""

import contextlib
import hashlib
import io
import itertools
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any, BinaryIO, cast

from cardhall.core.game import Game
from cardhall.records.hand import BadHand, Cause, RecordedHand
from cardhall.records.reading import NoHistory, read_file
from cardhall.records.sources import Source, explaining_damage, unzipped
from cardhall.records.tally import Tally
from cardhall.support.errors import CardhallError, printable
from cardhall.support.files import as_text, checked_encoding

_KEPT_IN_MEMORY = 50_000
_LEAST_COST = 4096
"""A zip's member counts as at least so many bytes, which limits how many there are."""
_ROUTINE_WARNINGS = 10
"""So many are named of the hands of other games, and of the files that are no histories."""


class HandReader:
    """`read` yields the hands, not yet replayed. It counts repeats and unread files in `tally`.

    A lone file that cannot be read is a refusal. One among others is a warning.
    """

    def __init__(
        self,
        sources: Callable[[], Iterable[Source]],
        warn: Callable[[str], object],
        game: Game | None,
        encoding: str | None = None,
    ) -> None:
        self._encoding = None if encoding is None else checked_encoding(encoding)
        self._sources, self._warn, self.game = sources, warn, game
        self._warnings = Counter[str]()
        self.tally = Tally()
        """How many of the hands were read, and why the others were not."""
        self.file = ""
        """The name of the one being read."""
        self.several = False
        """Whether there is more than one file. It is known from the first hand on."""
        self.damaged_files = 0
        """Unread files, but for those in a folder or a zip that are simply no histories."""

    def refuse(
        self, number: int, problem: str, cause: Cause = Cause.WRONG, file: str | None = None
    ) -> None:
        """Count a hand of `file`, or else of the present one, as unusable, and say why."""
        self.tally.refused[cause] += 1
        routine = cause in (Cause.OTHER_GAME, Cause.CANCELLED)
        self._say(f"{file or self.file}: hand {number}: {problem}", cause if routine else None)

    def _say(self, line: str, routine: str | None) -> None:
        if routine:
            self._warnings[routine] += 1
        if not routine or self._warnings[routine] <= _ROUTINE_WARNINGS:
            self._warn(printable(line))

    def read(self) -> Iterator[RecordedHand | BadHand]:
        self.tally, self.damaged_files, self._warnings = Tally(), 0, Counter()
        self.several = len(list(itertools.islice(self._sources(), 2))) > 1
        with contextlib.closing(_Seen()) as seen:
            for source in self._sources():
                self.file = source.name
                try:
                    with explaining_damage():
                        yield from self._read(source, seen)
                except CardhallError as error:
                    if not self.several:
                        place = f"{printable(source.name)}: " if source.name else ""
                        raise CardhallError(f"{place}{error}") from None
                    routine = isinstance(error, NoHistory) and not source.asked_for
                    self.tally.unread_files += 1
                    self.damaged_files += not routine
                    self._say(f"{source.name}: {error}", "file" if routine else None)

    def _read(self, source: Source, seen: "_Seen") -> Iterator[RecordedHand | BadHand]:
        is_copy = None
        for hand in _hands_of(source, self.game, self._encoding):
            if is_copy is None:  # only now is the file known to be worth reading to its end
                is_copy = self.several and not seen.add(_digest(source))
            identity = hand.identity if isinstance(hand, RecordedHand) else None
            if is_copy or not (identity is None or seen.add(identity)):
                self.tally.repeats += 1
            else:
                yield hand


def _hands_of(
    source: Source, game: Game | None, encoding: str | None
) -> Iterator[RecordedHand | BadHand]:
    with source.open() as raw:
        text = as_text(cast(BinaryIO, raw), encoding)
        yield from read_file(text, game, source.name or "the file")


def _digest(source: Source) -> int:
    digest = hashlib.blake2b(digest_size=8)
    with source.open() as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return int.from_bytes(digest.digest(), signed=True)


class _Seen:
    """A set of 64-bit numbers. Past the first few, SQLite keeps them in a temporary file."""

    def __init__(self) -> None:
        self._first: set[int] = set()
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("PRAGMA journal_mode = OFF")
        self._cursor = self._database.execute("CREATE TABLE seen (key INTEGER PRIMARY KEY)")

    def add(self, key: int) -> bool:
        """Whether the number is new."""
        if key in self._first:
            return False
        if len(self._first) < _KEPT_IN_MEMORY:
            self._first.add(key)
            return True
        return self._cursor.execute("INSERT OR IGNORE INTO seen VALUES (?)", (key,)).rowcount > 0

    def close(self) -> None:
        self._database.close()


def read_content(
    content: bytes, max_unzipped: int, checkpoint: Callable[[], object]
) -> Iterator[RecordedHand | BadHand]:
    """The hands of a file or a zip that is in memory.

    `checkpoint` is called for each few kilobytes that are read, and may raise to stop the work.
    """
    whole = Source("", lambda: io.BytesIO(content), True)
    if sum(max(each.unzipped_size, _LEAST_COST) for each in unzipped(whole)) > max_unzipped:
        raise CardhallError(f"the zip holds more than {max_unzipped:,} bytes, or too many files")

    def watched(source: Source) -> Source:
        return source._replace(open=lambda: io.BufferedReader(_Watched(source.open(), checkpoint)))

    return HandReader(lambda: map(watched, unzipped(whole)), lambda _: None, None).read()


class _Watched(io.RawIOBase):
    """A file that calls `checkpoint` before each read."""

    def __init__(self, file: IO[bytes], checkpoint: Callable[[], object]) -> None:
        self._file, self._checkpoint = file, checkpoint

    def readinto(self, buffer: Any) -> int:
        self._checkpoint()
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True
