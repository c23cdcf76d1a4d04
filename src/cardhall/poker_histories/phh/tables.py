"""Cutting a PHH file into its hands' TOML tables, so that damage to one costs no other."""

import collections
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import rtoml

from cardhall.support.errors import CardhallError, printable

MAX_HAND_CHARACTERS = 1_000_000
_MAX_FALSE_HEADERS = 50
_HEADER = re.compile(r"""\s*\[\s*["']?([\w -]{1,100}?)["']?\s*\]\s*(#.*)?\s*""")
_MAY_CLOSE = re.compile(r"""\A\s*[],]|'''|\"\"\"""")
_HAND_FIELDS = {"variant", "actions", "starting_stacks"}


class _Section(NamedTuple):
    title: str | None
    header: str
    first_line: int
    text: str


def hand_tables(
    lines: Iterable[str],
) -> Iterator[tuple[str | None, dict[str, Any] | CardhallError]]:
    """Each hand's title and fields. Tables that are no hands are passed over, as PHH asks."""
    sections, ahead = _sections(lines), collections.deque[_Section]()
    loose_fields, found = None, False
    while section := (ahead.popleft() if ahead else next(sections, None)):
        fields: dict[str, Any] | CardhallError
        try:
            fields = _toml(section.text, section.first_line)
        except CardhallError as error:
            while len(ahead) < _MAX_FALSE_HEADERS and (following := next(sections, None)):
                ahead.append(following)
            fields = _rejoined(section, ahead) or error
        if _is_a_hand(section.title, fields):
            found = True
            yield section.title, fields
        elif section.title is None:
            loose_fields = fields
    if not found:
        yield None, loose_fields or {}


def _is_a_hand(title: str | None, fields: dict[str, Any] | CardhallError) -> bool:
    if isinstance(fields, CardhallError) or (title and title.isdigit()):
        return True
    return not (title or "").startswith("_") and not _HAND_FIELDS.isdisjoint(map(str.lower, fields))


def _rejoined(section: _Section, ahead: collections.deque[_Section]) -> dict[str, Any] | None:
    """The fields, if what looked like the next headers lay inside a string or an array."""
    text = section.text
    for count, following in enumerate(ahead, 1):
        text += following.header + following.text
        if len(text) <= MAX_HAND_CHARACTERS and _MAY_CLOSE.search(following.text):
            try:
                fields = _toml(text, section.first_line)
            except CardhallError:
                continue
            for _ in range(count):
                ahead.popleft()
            return fields
    return None


def _sections(lines: Iterable[str]) -> Iterator[_Section]:
    title, header, first_line, size = None, "", 1, 0
    body: list[str] = []
    for line_number, line in enumerate(lines, 1):
        line = line.lstrip("\ufeff")  # files joined end to end keep their marks
        if found := _HEADER.fullmatch(line):
            yield _Section(title, header, first_line, "".join(body))
            title, header, first_line, size, body = found[1], line, line_number + 1, 0, []
            continue
        body.append(line)
        size += len(line)
        if size > MAX_HAND_CHARACTERS:
            raise CardhallError(
                f"the hand at line {first_line} is longer than {MAX_HAND_CHARACTERS:,} characters"
            )
    yield _Section(title, header, first_line, "".join(body))


def _toml(text: str, first_line: int) -> dict[str, Any]:
    try:
        return rtoml.loads(text)
    except ValueError as error:
        cause = re.sub(r"line (\d+)", lambda at: f"line {int(at[1]) + first_line - 1}", str(error))
        raise CardhallError(f"this is not valid TOML: {printable(cause[:200])}") from None
