"""Telling a site's history from other text. This loads no game, so that a refusal is quick."""

import re

from cardhall.poker_histories.sites.text import HAND_START, tidy_lines

_HERE = "cardhall.poker_histories.sites"
_IPOKER = re.compile(r"<session\s+sessioncode=|<game\s+gamecode=")
_OHH = re.compile(r'\{\s*"ohh"\s*:')


def reader_for(head: str) -> str | None:
    """The function, as `module:name`, that reads a file in whose start a site's hand begins."""
    if any(map(HAND_START.match, tidy_lines(head))):
        return f"{_HERE}.text:read_text_hands"
    if _OHH.search(head):
        return f"{_HERE}.ohh:read_ohh_hands"
    return f"{_HERE}.ipoker:read_ipoker_hands" if _IPOKER.search(head) else None
