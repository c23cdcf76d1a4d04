"""What a hand is told of the whole game: the prizes, its own number and the coming blinds."""

import contextlib
from dataclasses import dataclass
from typing import Any

from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.core.options import Option, number_texts
from cardhall.jit.compiler import Record
from cardhall.poker_table.record import MAX_CHIPS, NEXT_BLINDS
from cardhall.support.errors import CardhallError, quoted, whole_number

MAX_HANDS = 10**10


@dataclass(frozen=True)
class Prizes(Option):
    """By place, from the first: `(50, 30, 20)` or `50,30,20`. None for none."""

    def read(self, name: str, value: Any) -> Any:
        return checked_prizes(value, MAX_SEATS) or None


def checked_prizes(given: Any, seats: int) -> tuple[float, ...]:
    if isinstance(given, str):
        given = [_number(text) for text in number_texts("prizes", given) if text]
    elif isinstance(given, int | float):
        given = [given]
    if given is None or (isinstance(given, list | tuple) and not given):
        return ()
    from cardhall.poker.prizes import read_prizes  # only a table with prizes needs it

    return listed_prizes(read_prizes(given, seats))


def _number(text: str) -> float | str:
    with contextlib.suppress(ValueError):
        return float(text)
    return text


def listed_prizes(amounts: Any) -> tuple[float, ...]:
    """Without the places that pay nothing, and with whole amounts as integers."""
    return tuple([int(each) if each % 1 == 0 else each for each in amounts if each])


def tell_hand(record: Record, prizes: Any, hand_number: Any, next_blinds: Any) -> None:
    """Write these keywords of `deal` into a record."""
    if prizes is not None:
        paid = checked_prizes(prizes, int(record["seats"]))
        record["prizes"][: len(paid)] = paid
    if hand_number is not None:
        record["hand_number"] = whole_number("hand_number", hand_number, 1, MAX_HANDS)
    if next_blinds is None:
        return
    if not isinstance(next_blinds, dict) or next_blinds.keys() != set(NEXT_BLINDS):
        raise CardhallError(
            f"next_blinds has the keys {', '.join(NEXT_BLINDS)}, not {quoted(next_blinds)}"
        )
    record["next_blinds"] = [
        whole_number("the next blinds' hand", next_blinds["hand"], 2, MAX_HANDS),
        whole_number("the next small blind", next_blinds["small"], 0, MAX_CHIPS),
        whole_number("the next big blind", next_blinds["big"], 1, MAX_CHIPS),
        whole_number("the next ante", next_blinds["ante"], 0, MAX_CHIPS),
    ]


def told_in(record: Record) -> dict[str, Any]:
    """The keywords of `deal` that `tell_hand` wrote."""
    level = record["next_blinds"].tolist()
    told = {
        "prizes": list(listed_prizes(record["prizes"].tolist())),
        "hand_number": int(record["hand_number"]),
        "next_blinds": any(level) and dict(zip(NEXT_BLINDS, level, strict=True)),
    }
    return {name: value for name, value in told.items() if value}
