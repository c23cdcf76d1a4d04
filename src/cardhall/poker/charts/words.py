"""The betting as players say it: "button opens, big blind calls"."""

import re
from typing import NamedTuple

from cardhall.poker.charts.setups import positions
from cardhall.support.errors import CardhallError, quoted, unknown

_SEATS = {
    "under the gun": "UTG",
    "lojack": "LJ",
    "hijack": "HJ",
    "cutoff": "CO",
    "cut-off": "CO",
    "button": "BTN",
    "dealer": "BTN",
    "small blind": "SB",
    "big blind": "BB",
}
_SEAT = re.compile(rf"(?:the )?({'|'.join(_SEATS)}|utg ?\+? ?\d|utg|lj|hj|co|btn|sb|bb)\b:? ?")
_VERBS = (  # with the raises that must have come before
    (r"folds?", "fold", None),
    (r"checks?", "check", None),
    (r"calls?|flats?|defends?", "call", None),
    (r"limps?|completes?", "call", 0),
    (r"(?:goes |is )?all[ -]?in|shoves?|push(?:es)?|jams?", "allin", None),
    (r"opens?", "raise", 0),
    (r"(?:3|three)[ -]?bets?|squeezes?", "raise", 1),
    (r"(?:4|four)[ -]?bets?", "raise", 2),
    (r"(?:5|five)[ -]?bets?", "raise", 3),
    (r"(?:re-?)?raises?|bets?|", "raise", None),
)
_SIZE = r" ?(?:to )?(\d{1,6}(?:\.\d{1,6})?)?(?: ?bb| big blinds)?"


class Phrase(NamedTuple):
    seat: int | None
    """If one is named, all who act before it fold."""
    verb: str
    """ "fold", "check", "call", "raise" or "allin". It is empty for a seat alone."""
    total: float | None = None
    raises: int | None = None
    """How many must have come before."""


def seat_named(name: str, seats: int) -> int:
    """A seat by its position, in any usual spelling.

    >>> seat_named("button", 6), seat_named("button", 2)
    (3, 0)
    """
    names, short = positions(seats), _SEATS.get(name, name.upper())
    short = re.sub(r"UTG ?\+? ?(\d)", r"UTG+\1", short)
    if short in names:
        return names.index(short)
    if short == "UTG" or (short, seats) in (("BTN", 2), ("HJ", 5), ("LJ", 6)):
        return 0
    raise unknown(f"position at {seats} seats:", name, names)


def read_phrase(step: object, seats: int) -> Phrase:
    """One step, such as "raise 2.5", "big blind 3-bets" or "button"."""
    text, seat = " ".join(str(step)[:200].lower().split()), None
    if named := _SEAT.match(text):
        text, seat = text[named.end() :], seat_named(named[1], seats)
        if text in ("", "to act"):
            return Phrase(seat, "")
    for pattern, verb, raises in _VERBS:
        if (said := re.fullmatch(f"(?:{pattern}){_SIZE}", text)) and said[0]:
            return Phrase(seat, verb, float(said[1]) if said[1] else None, raises)
    raise CardhallError(
        f"cannot read {quoted(step)}; write steps such as 'fold', 'raise 2.5' or 'button opens'"
    )
