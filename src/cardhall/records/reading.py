"""Reading one file of recorded hands in any format, which is told from the content."""

import contextlib
import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.records.formats import known_formats
from cardhall.records.hand import BadHand, Cause, RecordedHand
from cardhall.records.log import LOG_NAME, read_log
from cardhall.support.errors import CardhallError, printable, quoted
from cardhall.support.files import OddBytes, as_text, explaining, unescaped

HEAD_CHARACTERS = 65_536
"""A file's first hand must begin within so many, so that any other file is refused at once."""
MAX_LINE_CHARACTERS = 10_000_000
_STARTS_LOG = re.compile(r'\s*\{\s*"format"')


class NoHistory(CardhallError):
    """The refusal of a file that is in no known format, as against a damaged one."""


def read_hands(path: str | Path, game: Game | None = None) -> Iterator[RecordedHand | BadHand]:
    """The hands of one file or one run's folder, not yet replayed. `HandReader` takes many."""
    path = Path(path)
    path = path / LOG_NAME if path.is_dir() else path
    with explaining("read", path), path.open("rb") as raw:
        try:
            yield from read_file(as_text(raw), game, str(path))
        except CardhallError as error:
            raise CardhallError(f"{printable(str(path))}: {error}") from None


def read_text(text: str, game: Game | None = None) -> Iterator[RecordedHand | BadHand]:
    """The same, for text that is already in memory."""
    return read_file(io.StringIO(text.lstrip("\ufeff"), newline=None), game)


def read_file(
    file: TextIO, game: Game | None, name: str = "the text"
) -> Iterator[RecordedHand | BadHand]:
    """The same, for an open file. A name with a byte that did not decode costs its hand."""
    with contextlib.closing(OddBytes(name)) as odd:
        for hand in _hands_in(file, game, odd):
            names = hand.players if odd.undecoded and isinstance(hand, RecordedHand) else ()
            if "\ufffd" in "".join(names):
                problem = "a name has a byte that does not decode"
                yield BadHand(hand.number, problem, Cause.UNREADABLE)
            else:
                yield hand


def _hands_in(file: TextIO, game: Game | None, odd: OddBytes) -> Iterator[RecordedHand | BadHand]:
    block = file.read(HEAD_CHARACTERS)
    head = unescaped(block)
    start = head.lstrip()
    first = start.partition("\n")[0].strip()
    if not first:
        raise NoHistory("the file is empty")
    lines = itertools.chain.from_iterable(_batches_of_lines(block, file, odd))
    formats = [] if _STARTS_LOG.match(head) else known_formats(game)
    if found := next((each for each in formats if resolve(each.recognise)(head)), None):
        yield from resolve(found.read)(lines, game)
    elif first[0] == "{" and '"format"' in first:
        yield from read_log(lines, game)
    elif "\0" in head:
        raise NoHistory("this is not a text file")
    else:
        *kinds, last = ["a hand log", *(each.description for each in formats)]
        line = head.count("\n", 0, len(head) - len(start)) + 1
        raise NoHistory(
            f"line {line}, {quoted(first, 30)}, does not start {', '.join(kinds)} or {last}"
        )


def _batches_of_lines(block: str, rest: TextIO, odd: OddBytes) -> Iterator[list[str]]:
    """A file's lines from its first block on, refusing one that would fill the memory."""
    count = 0
    while block:
        block += rest.readline(MAX_LINE_CHARACTERS)
        odd.note(block, count + 1)
        lines = io.StringIO(unescaped(block), newline="\n").readlines()
        count += len(lines)
        if len(lines[-1]) > MAX_LINE_CHARACTERS:
            raise CardhallError(f"line {count} is longer than {MAX_LINE_CHARACTERS:,} characters")
        yield lines
        block = rest.read(HEAD_CHARACTERS)
