"""Telling a site's history from other text. This loads no game, so that a refusal is quick."""

import re

from cardhall.poker_histories.sites.text import HAND_START, tidy_lines

_HERE = "cardhall.poker_histories.sites"
_IPOKER = re.compile(r"<session\s+sessioncode=|<game\s+gamecode=")
_OHH = re.compile(r'\{\s*"ohh"\s*:')
_POKERNOW = re.compile(r"-- (?:starting|ending) hand #\d")
_OTHER_SITES = {
    "Merge": r'<description type="[^"]*" stakes=',
    "Microgaming": r"<Game hhversion=",
    "Boss Media": r"<HISTORY ID=",
    "Unibet": r"(?m)^Game #\d+: Table ",
    "Poker Mavens": r"(?m)^Hand #\d+-\d+ - \d{4}-",
    "Cake": r"(?m)^Hand#\w+ - ",
    "Entraction": r"(?m)^Game # \d+ - ",
}
_NAMES_ITSELF = re.compile(
    r"(?m)^([A-Z0-9][\w.]{1,20}(?: [\w.]{1,20}){0,2}) (?:Hand|Game) #\w+[: ]"
)
_SEAT = re.compile(r"(?m)^Seat \d+: ")


def site_of(head: str) -> str | None:
    """The name of a site that is not read, if this is the start of its history."""
    if found := _SEAT.search(head) and _NAMES_ITSELF.search(head):
        return found[1]
    return next((name for name, mark in _OTHER_SITES.items() if re.search(mark, head)), None)


def is_history(head: str) -> bool:
    return bool(reader_for(head) or site_of(head))


def reader_for(head: str) -> str | None:
    """The function, as `module:name`, that reads a file in whose start a site's hand begins."""
    if any(map(HAND_START.match, tidy_lines(head))):
        return f"{_HERE}.text:read_text_hands"
    if _POKERNOW.search(head):
        return f"{_HERE}.pokernow:read_pokernow_hands"
    if _OHH.search(head):
        return f"{_HERE}.ohh:read_ohh_hands"
    return f"{_HERE}.ipoker:read_ipoker_hands" if _IPOKER.search(head) else None
