"""A user's game as numbers: the fields that a seat sees, and its latest events.

Numbers stay as they are. A set of cards is 52 zeros and ones, by `Card.id`.
"""

import math

import numpy as np

from cardhall.core.card_sets import ALL_CARDS, cards_in
from cardhall.core.cards import CARDS, Card
from cardhall.core.compiled.history import event_at
from cardhall.core.compiled.layout import Seen
from cardhall.core.game import Game
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.jit.intrinsics import number_at, word_at
from cardhall.rl.encoder import Encoder, Ints, mark_bits, mark_seat

_RECENT_EVENTS = 64
_SETTINGS_A_NUMBER = 4  # its offset for seat 0, the step to the next seat's, its kind and its size
_PLAIN, _ONE_CARD, _CARD_SET = range(3)  # what an event's value is
_DECODED = {Card: _ONE_CARD, CARDS.__getitem__: _ONE_CARD, cards_in: _CARD_SET}


def encoder(game: Game) -> Encoder:
    layout = game.layout
    settings: list[int] = []
    of_sets: list[int] = []
    for name, field in layout.declared.items():
        if field.seen is not Seen.HIDDEN:
            kind, count = np.dtype(field.dtype), math.prod(field.shape)
            step = count * kind.itemsize * (field.seen is Seen.OWN)
            for index in range(count):
                offset = layout.offset(name) + index * kind.itemsize
                place = of_sets if name in layout.card_sets else settings
                place += [offset, step, ord(kind.kind), kind.itemsize]
    parts: dict[str, tuple[int, ...]] = {
        "fields": (len(settings) // _SETTINGS_A_NUMBER,),
        **dict.fromkeys(("first", "to_act"), (game.seats,)),
        "event_kinds": (_RECENT_EVENTS, len(game.events)),
        "event_seats": (_RECENT_EVENTS, game.seats),
        "event_values": (_RECENT_EVENTS,),
    }
    encode = _encode_with_cards if layout.card_sets else _encode
    if layout.card_sets:
        parts["cards"] = (len(of_sets) // _SETTINGS_A_NUMBER, len(CARDS))
        parts["event_cards"] = (_RECENT_EVENTS, len(CARDS))
        settings += [*of_sets, *(_DECODED.get(kind.decode, _PLAIN) for kind in game.events)]
    return Encoder(parts, encode, game.actions, settings=settings, bounds=(-(2.0**64), 2.0**64))


@compiled(forceinline=True)
def _encode(position: Record, seat: int, history: Ints, settings: Ints, out: Record) -> None:
    for index in range(len(out.fields)):
        at = index * _SETTINGS_A_NUMBER
        # Hidden fields follow the visible ones, so this never reads past the record.
        offset = settings[at] + seat * settings[at + 1]
        out.fields[index] = number_at(position, offset, settings[at + 2], settings[at + 3])
    mark_seat(out.first, 0, seat)
    mark_seat(out.to_act, widen(position.turn), seat)
    for age in range(min(len(history), _RECENT_EVENTS)):
        kind, actor, value = event_at(history, len(history) - 1 - age)
        if kind >= out.event_kinds.shape[1] or actor >= position.seats:
            raise IndexError("the rules announced an event of an unknown kind or seat")
        out.event_kinds[age, kind] = 1
        mark_seat(out.event_seats[age], actor, seat)
        out.event_values[age] = value


@compiled(forceinline=True)
def _encode_with_cards(
    position: Record, seat: int, history: Ints, settings: Ints, out: Record
) -> None:
    """After those of the numbers, `settings` describes the sets, and then each kind of event."""
    _encode(position, seat, history, settings, out)
    at = len(out.fields) * _SETTINGS_A_NUMBER
    for index in range(len(out.cards)):
        cards = word_at(position, settings[at] + seat * settings[at + 1])
        mark_bits(out.cards[index], cards & ALL_CARDS)
        at += _SETTINGS_A_NUMBER
    for age in range(min(len(history), _RECENT_EVENTS)):
        kind, _, value = event_at(history, len(history) - 1 - age)
        if settings[at + kind] != _PLAIN:
            cards = value if settings[at + kind] == _CARD_SET else 1 << (value & 63)
            mark_bits(out.event_cards[age], cards & ALL_CARDS)
            out.event_values[age] = 0
