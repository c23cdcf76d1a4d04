"""What a seat sees of a game that has `trick_fields`."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from cardhall.core.card_sets import cards_in
from cardhall.core.cards import CARDS, SUIT_NAMES, SUITS, Card, cards_text
from cardhall.core.events import seat_name
from cardhall.core.view import View, labelled
from cardhall.tricks.play import trick_fields

_KEPT_BY_PLAY = frozenset(trick_fields(1))
TRICK_NAMES = (
    *("trump", "trick", "led", "winning", "last_trick", "last_taker"),
    *("tricks", "hand_sizes"),
)


class Play(NamedTuple):
    """A card in a trick, and who played it."""

    seat: int
    card: Card


class PlaysView(View):
    """The tricks of any game whose rules call `lay_card` and `take_trick`."""

    __slots__ = ()
    _deck: ClassVar[Sequence[Card]] = CARDS  # by the game's own numbers

    @property
    def _trick_size(self) -> int:
        return self.seats

    def _plays(self, start: int, end: int) -> tuple[Play, ...]:
        cards, deck = self.read("plays")[max(start, 0) : end], self._deck
        played = list(enumerate(self.read("played"))) if cards else []
        return tuple(
            [Play(seat, deck[card]) for card in cards for seat, its in played if its >> card & 1]
        )

    @property
    def _trick_start(self) -> int:
        return sum(self.tricks) * self._trick_size

    @property
    def trick(self) -> tuple[Play, ...]:
        """The seats and cards of the trick in play, from its lead."""
        return self._plays(self._trick_start, self.read("play_count"))

    @property
    def winning(self) -> int | None:
        """The seat whose card is best so far in this trick."""
        return self.read("top_seat") if self.read("led") else None

    @property
    def last_trick(self) -> tuple[Play, ...]:
        """The trick before this one."""
        end = self._trick_start
        return self._plays(end - self._trick_size, end)

    @property
    def last_taker(self) -> int | None:
        """The seat that took the last trick."""
        if not any(self.tricks):
            return None
        return self.trick[0].seat if self.read("led") else self.read("top_seat")

    @property
    def tricks(self) -> tuple[int, ...]:
        """How many tricks each seat has taken."""
        return tuple(self.read("tricks")[: self.game.seats])

    def rows(self, names: Sequence[str] | None) -> dict[str, str]:
        """The lines of `summary` that come before the trick and the hand, by their labels."""
        return {}

    def _hand_text(self) -> str:
        return cards_text(self.hand)

    def summary(self, names: Sequence[str] | None = None) -> str:
        rows = self.rows(names)
        if self.trick:
            rows["Table"] = ", ".join(
                f"{seat_name(seat, names)} {card}{' (winning)' if seat == self.winning else ''}"
                for seat, card in self.trick
            )
        if self.hand:
            rows["Hand"] = self._hand_text()
        return labelled(rows)


class TrickView(PlaysView):
    """A view with the trick in play, the last one, and what each seat has taken.

    A public array of `max_seats` entries is taken to be by seat, and a field `dealer` to be a seat.
    """

    __slots__ = ()

    def field_names(self) -> Sequence[str]:
        if self.fields is not None:
            return self.fields
        shown = _KEPT_BY_PLAY.union(TRICK_NAMES)
        return [*TRICK_NAMES, *(name for name in super().field_names() if name not in shown)]

    def _decoded(self, field: str) -> Any:
        value = super()._decoded(field)
        flat = self._is_by_seat(field) and len(self.game.layout.declared[field].shape) == 1
        return value[: self.seats] if flat else value

    def _suit(self, field: str) -> str | None:
        cards = cards_in(self.read(field))
        return cards[0].suit if cards else None

    @property
    def trump(self) -> str | None:
        """The trump suit, `c`, `d`, `h` or `s`, if there is one."""
        return self._suit("trumps")

    @property
    def led(self) -> str | None:
        """The suit to follow."""
        return self._suit("led")

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        """How many cards each seat holds."""
        return tuple(self.read("hand_sizes")[: self.seats])

    @property
    def played(self) -> tuple[tuple[Card, ...], ...]:
        """The cards that each seat has played."""
        return tuple(map(cards_in, self.read("played")[: self.seats]))

    @property
    def taken(self) -> tuple[tuple[Card, ...], ...]:
        """The cards in each seat's tricks."""
        return tuple(map(cards_in, self.read("taken")[: self.seats]))

    @property
    def voids(self) -> tuple[str, ...]:
        """For each seat, the suits that it has shown itself to lack, as in `"ch"`."""
        return tuple(
            "".join(suit for suit in SUITS if sum(c.suit == suit for c in cards_in(cards)) == 13)
            for cards in self.read("voids")[: self.seats]
        )

    def rows(self, names: Sequence[str] | None) -> dict[str, str]:
        rows = {"Trump": SUIT_NAMES[SUITS.index(self.trump)]} if self.trump else {}
        for name in self.field_names():
            if name == "dealer":
                rows["Dealer"] = seat_name(self.dealer, names)
            elif name == "tricks" or name not in TRICK_NAMES:
                rows.update([self._row(name, names)])
        return rows
