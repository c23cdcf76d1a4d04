"""What a seat sees of a game of Kariba."""

from collections.abc import Sequence
from typing import Any

from cardhall.core.events import seat_name
from cardhall.core.view import View
from cardhall.games.kariba.animals import ANIMALS, GROUPS, cards_of
from cardhall.games.kariba.rules import DECK_SIZE, KINDS, NO_PREY, chased_by


class KaribaView(View):
    """Counts are by animal, weakest first."""

    __slots__ = ()
    fields = ("animals", "field", "jungle", "held", "scores", "hand_sizes", "pile", "chases")
    animals = ANIMALS
    """Their names, weakest first: the order of all the counts."""

    @property
    def hand(self) -> tuple[str, ...]:
        return cards_of(self.held)

    @property
    def held(self) -> tuple[int, ...]:
        """The hand, as counts."""
        return (0,) * KINDS if self.seat is None else self.read("hands")[self.seat]

    @property
    def field(self) -> tuple[int, ...]:
        """How many of each animal are at the waterhole."""
        return tuple(self.read("field"))

    @property
    def jungle(self) -> tuple[int, ...]:
        """The cards that this seat has not seen: the other hands and the draw pile."""
        return tuple(a - b for a, b in zip(self.read("unplayed"), self.held, strict=True))

    @property
    def scores(self) -> tuple[int, ...]:
        """By seat, how many cards it has taken."""
        return tuple(self.read("scores")[: self.seats])

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        """By seat, how many cards it holds."""
        return tuple(self.read("hand_sizes")[: self.seats])

    @property
    def pile(self) -> int:
        """How many cards are left to draw."""
        return DECK_SIZE - int(self.read("drawn"))

    @property
    def chases(self) -> dict[str, dict[str, Any] | None]:
        """For each legal action, the `animal` and `count` that it would take, or None."""
        position, field = self.position(), self.field
        prey = [chased_by(position, *GROUPS[code]) for code in self.read("moves")]
        return {
            action: None if taken == NO_PREY else {"animal": ANIMALS[taken], "count": field[taken]}
            for action, taken in zip(self.legal, prey, strict=False)
        }

    def summary(self, names: Sequence[str] | None = None) -> str:
        rows: dict[str, Sequence[object]] = {"": ANIMALS, "field": self.field}
        if self.seat is not None:
            rows["hand"] = self.held
        rows["unseen"] = self.jungle
        scores = (f"{seat_name(seat, names)} has {score}" for seat, score in enumerate(self.scores))
        table = (_row(label, cells) for label, cells in rows.items())
        return "\n".join([f"{', '.join(scores)} · {self.pile} to draw", *table])


def _row(label: str, cells: Sequence[object]) -> str:
    columns = (f"{cell or '·':^{len(name)}}" for cell, name in zip(cells, ANIMALS, strict=True))
    return f"{label:8}{'  '.join(columns)}".rstrip()
