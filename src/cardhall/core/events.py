"""What happened in a hand, as data and in words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from cardhall.core.cards import CARDS, Card
from cardhall.core.compiled.rules import NOBODY, PRIVATE
from cardhall.jit.compiler import compiled

_PLAIN = frozenset({int, float, str, bool, type(None)})


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened in a hand, as one seat heard of it.

    >>> import cardhall
    >>> event = cardhall.game("holdem").replay({}, ["raise 6"]).events[-1]
    >>> event.kind, event.seat, event.value, event.say(["Ann", "Bo"])
    ('raise', 1, 6, 'Bo raises to 6')
    """

    kind: str
    """One of the game's kinds of event, such as `raise` or `deal`."""
    seat: int | None
    """Who did it, or whom it happened to. None for the table, as with a board card."""
    value: Any
    """An amount, a tuple of cards or a name, by kind. None where there is nothing to add."""
    text: str
    """Words that follow the seat's name: "raises to 6"."""
    audience: int | None
    """The one seat that may know of it, or None for everyone."""
    street: str | None = field(default=None, compare=False)
    """In poker, the street on which it happened: `preflop`, `flop`, `turn` or `river`."""

    def say(self, names: Sequence[str] | None = None) -> str:
        """A sentence, with these names for the seats."""
        if self.seat is None:
            return self.text
        return f"{seat_name(self.seat, names)} {self.text}"

    def __str__(self) -> str:
        return self.say()

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        value = self.value if type(self.value) in _PLAIN else jsonable(self.value)
        return {"kind": self.kind, "seat": self.seat, "value": value, "text": self.text}


@dataclass(frozen=True)
class EventKind:
    """A kind of event. `{}` in the text stands for its value, which `decode` makes from an int.

    >>> EventKind("bid", "bids {}").text.format(3)
    'bids 3'
    """

    name: str
    """What `Event.kind` will be."""
    text: str
    """Words that follow the seat's name."""
    decode: Callable[[int], Any] = int
    street: str | None = None
    """The street that is under way from such an event on."""


def decode_event(
    kinds: Sequence[EventKind], head: int, code: int, street: str | None = None
) -> Event:
    kind, seat = kinds[head & 0xFF], (head >> 8 & 0xFF) - 1
    value = kind.decode(code) if "{" in kind.text else None
    words = " ".join(map(str, value)) if isinstance(value, tuple) else value
    return Event(
        kind.name,
        None if seat == NOBODY else seat,
        value,
        kind.text.format(words),
        seat if head & PRIVATE else None,
        street,
    )


def seat_name(seat: int, names: Sequence[str] | None) -> str:
    return names[seat] if names else f"seat {seat}"


def jsonable(value: Any) -> Any:
    """Cards become their text, and tuples lists."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, Card):
        return str(value)
    if isinstance(value, (tuple, list)):
        items = []  # a comprehension costs a call, which is most of the work for a few items
        for item in value:
            items.append(item if type(item) in _PLAIN else jsonable(item))
        return items
    if isinstance(value, dict):
        return {key: jsonable(item) for key, item in value.items()}
    return value


@compiled(forceinline=True)
def with_card(packed: int, card_id: int) -> int:
    """Add a card to an event's value. Start from 0; ten cards fit."""
    return packed << 6 | card_id + 1


def unpack_cards(packed: int) -> tuple[Card, ...]:
    """The `decode` for values that `with_card` built."""
    count = (packed.bit_length() + 5) // 6
    return tuple(CARDS[(packed >> 6 * place & 63) - 1] for place in reversed(range(count)))
