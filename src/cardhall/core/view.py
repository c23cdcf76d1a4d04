"""What one seat may know. A view is plain bytes, decoded when read, with no way to the state."""

import base64
import itertools
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, TypeVar

import numpy as np

from cardhall.core.card_sets import cards_in
from cardhall.core.cards import Card, cards_text
from cardhall.core.compiled.layout import Seen
from cardhall.core.compiled.rules import OVER
from cardhall.core.events import Event, jsonable, seat_name
from cardhall.core.prompt import prompt
from cardhall.jit.compiler import Record, RecordBytes
from cardhall.support.templates import render

if TYPE_CHECKING:
    from cardhall.core.game import Game

_EVENT = struct.Struct("2q")
_T = TypeVar("_T")

Labels: TypeAlias = tuple[Sequence[int], int]
"""A view's `players` and `hand_id`. They share a slot, as a referee sets it for every decision."""


def _as_cards(sets: Any) -> tuple[Any, ...]:
    return tuple(map(_as_cards, sets)) if isinstance(sets, tuple) else cards_in(sets)


def field_text(value: object) -> str:
    """A field's value for a person: `As Kd` for cards, and `-` for none.

    A row of flags gives the numbers, from 1, of those that are set.

    >>> field_text((True, False, True)), field_text(False), field_text(((1, 2), ()))
    ('1 3', 'no', '1, 2; -')
    """
    if value is None or value == ():
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, tuple):
        return str(value)
    if isinstance(value[0], bool):
        return " ".join(str(place) for place, flag in enumerate(value, 1) if flag) or "-"
    if isinstance(value[0], Card):
        return cards_text(value)
    return ("; " if isinstance(value[0], tuple) else ", ").join(map(field_text, value))


def labelled(rows: Mapping[str, str]) -> str:
    """A line for each, with the texts aligned after their labels."""
    width = max(map(len, rows), default=0) + 2
    return "\n".join(f"{label:{width}}{text}" for label, text in rows.items())


class View:
    """A game's visible fields are attributes too, unless its own view class says otherwise.

    So is `players`: by seat, an anonymous id that stays with a bot for as long as the viewer's own
    memory lasts.

    >>> state = cardhall.game("holdem").deal(hands=["As Kd", "7c 2h"])
    >>> state.view(0).hand, state.view(0).legal, state.view(None).hand
    ((As, Kd), (), ())
    """

    __slots__ = ("_data", "_labels", "game", "seat")
    _labels: Labels  # unset unless a referee gives them
    fields: ClassVar[tuple[str, ...] | None] = None
    """The game's own attributes in `to_dict`. None stands for every visible field."""
    approximate: ClassVar[bool] = False
    """True where an outside dealer tells so little that the rest was filled in."""

    def __init__(self, game: "Game", seat: int | None, data: bytes) -> None:
        self.game = game
        self.seat = seat
        self._data = data

    @property
    def legal(self) -> tuple[str, ...]:
        """The actions on offer. Empty unless it is this seat's turn."""
        game = self.game
        key = self._data[game.menu_part]
        return game.menus.get(key) or game.new_menu(key)

    @property
    def seats(self) -> int:
        """How many seats the game has."""
        return self.game.seats

    @property
    def turn(self) -> int | None:
        """The seat to act. None once the hand is over."""
        turn: int = self.read("turn")
        return None if turn == OVER else turn

    @property
    def over(self) -> bool:
        """Whether the hand has ended."""
        return self.turn is None

    @property
    def payoffs(self) -> tuple[float, ...]:
        """One number a seat. Zeros until the hand is over."""
        return self.game.payoffs_in(self._data)

    @property
    def hand(self) -> tuple[Any, ...]:
        """This seat's cards. By default, its entry in the game's own field named `hand`."""
        if self.seat is None or "hand" not in self.game.layout.readers:
            return ()
        held = self._decoded("hand")[self.seat]
        return held if isinstance(held, tuple) else (held,)

    @property
    def hand_id(self) -> int | None:
        """In a run, a number for this hand alone, which tells nothing of its deal. Else None."""
        return self._labels[1] if hasattr(self, "_labels") else None

    @property
    def events(self) -> tuple[Event, ...]:
        """All that this seat has seen of the hand, oldest first."""
        return self.game.events_in(self.history())

    def _map_history(self, read: Callable[[int, int], _T]) -> Iterator[_T]:
        return itertools.starmap(read, _EVENT.iter_unpack(self.history()))

    def read(self, field: str) -> Any:
        """A visible field of the record as numbers, with a zero for each that is concealed."""
        return self.game.layout.readers[field](self._data)

    def _decoded(self, field: str) -> Any:
        numbers = self.read(field)
        return _as_cards(numbers) if field in self.game.layout.card_sets else numbers

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in View.__slots__:
            raise AttributeError(name)
        if name == "players" and name not in self.field_names():
            return tuple(self._labels[0] if hasattr(self, "_labels") else range(self.seats))
        if self.fields is not None or name not in self.field_names():
            known = ", ".join(["seat", "legal", "hand", "events", "players", *self.field_names()])
            raise AttributeError(f"a {self.game.name} view has no {name!r}; it has {known}")
        if self.game.layout.declared[name].seen is Seen.PUBLIC:
            return self._decoded(name)
        return None if self.seat is None else self._decoded(name)[self.seat]

    def field_names(self) -> Sequence[str]:
        if self.fields is not None:
            return self.fields
        layout = self.game.layout
        return [name for name in layout.declared if name in layout.readers and name != "hand"]

    def to_dict(self) -> dict[str, Any]:
        """The view, ready for JSON."""
        return self._without_events() | {"events": [event.to_dict() for event in self.events]}

    def _without_events(self) -> dict[str, Any]:
        names = self.field_names()
        values = jsonable([getattr(self, name) for name in names])
        labels = getattr(self, "_labels", None)
        return {
            "game": self.game.name,
            "seat": self.seat,
            "seats": self.seats,
            "turn": self.turn,
            "over": self.over,
            "legal": list(self.legal),
            "hand": jsonable(self.hand),
            **({"players": list(labels[0]), "hand_id": labels[1]} if labels else {}),
            **dict(zip(names, values, strict=True)),
            "payoffs": list(self.payoffs),
        }

    def describe(self, names: Sequence[str] | None = None) -> str:
        """A whole prompt: the rules, all that this seat has seen of the hand, and its choices.

        >>> print(cardhall.game("kuhn").replay({}, ["bet"]).view(1).describe())
        Three-card poker for two seats...
        seat 0 bets 1
        ...
        It is your turn. Choose one of: fold, call.
        """
        return prompt(self, names)

    def summary(self, names: Sequence[str] | None = None) -> str:
        """The position in a few lines of plain text, without the history or the menu."""
        rows = dict(self._row(name, names) for name in self.field_names())
        return labelled(
            rows if self.seat is None else rows | {"Hand": " ".join(map(str, self.hand))}
        )

    def _row(self, name: str, names: Sequence[str] | None) -> tuple[str, str]:
        value, seated = getattr(self, name), self._is_by_seat(name)
        label = name.replace("_", " ").capitalize()
        return label, self.by_seat(value, names) if seated else field_text(value)

    def _is_by_seat(self, name: str) -> bool:
        field, seats = self.game.layout.declared.get(name), (self.game.rules.max_seats,)
        return field is not None and field.seen is Seen.PUBLIC and field.shape[:1] == seats

    def by_seat(self, values: Sequence[object], names: Sequence[str] | None) -> str:
        """One value a seat, each after the seat's name, for `summary`."""
        seats = range(self.seats)
        return ", ".join(f"{seat_name(s, names)} {field_text(values[s])}" for s in seats)

    def __str__(self) -> str:
        return self.summary() + (f"\nlegal: {', '.join(self.legal)}" if self.legal else "")

    def __repr__(self) -> str:
        return f"<{self.game.name} view, seat={self.seat}, hand={self.hand}, legal={self.legal}>"

    def _repr_html_(self) -> str:
        return render("core/view.html", view=self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        return (self.game, self.seat, self._data) == (other.game, other.seat, other._data)

    def __hash__(self) -> int:
        return hash(self._data)

    def __bytes__(self) -> bytes:
        return self._data

    def spot_bytes(self) -> bytes:
        """For seeds and caches: the view's bytes, less any that do not bear on the play."""
        return self._data

    def __reduce__(self) -> tuple[Any, ...]:
        slots = (None, {"_labels": self._labels}) if hasattr(self, "_labels") else None
        return type(self), (self.game, self.seat, self._data), slots

    def pack(self) -> str:
        """Text from which `game.unpack` rebuilds this view in another process."""
        seat = "" if self.seat is None else self.seat
        return f"{self.game.rules.shape}:{seat}:{base64.b64encode(self._data).decode()}"

    def history(self) -> bytes:
        """The events as pairs of 64-bit integers. With the seat, it names an information set."""
        return self._data[self.game.layout.visible_size :]

    def buffer(self) -> RecordBytes:
        """A whole record, menu included, with zeros for what is hidden. For `entry_point` calls."""
        layout = self.game.layout
        record = RecordBytes(layout.dtype.itemsize)
        record[: layout.visible_size] = self._data[: layout.visible_size]
        return record

    def position(self) -> Record:
        """The game's NumPy record, with zeros for what is hidden, to pass to compiled functions."""
        return np.frombuffer(self.buffer(), self.game.layout.dtype)[0]
