"""What a seat sees of a hand of Hearts."""

from collections.abc import Sequence

from cardhall.core.card_sets import cards_in
from cardhall.core.cards import Card, cards_text
from cardhall.core.events import seat_name
from cardhall.games.hearts import record as r
from cardhall.tricks.view import TRICK_NAMES, TrickView


class HeartsView(TrickView):
    """A seat's view of Hearts."""

    __slots__ = ()
    fields = (
        *("phase", "passing", "passed", "received"),
        *(name for name in TRICK_NAMES if name != "trump"),
        *("hearts_broken", "point_cards", "points", "moon", "scores", "target"),
    )

    def _own(self, field: str) -> tuple[Card, ...]:
        return () if self.seat is None else cards_in(self.read(field)[self.seat])

    @property
    def phase(self) -> str:
        """`pass`, `play` or `over`."""
        return "over" if self.over else "pass" if self.read("to_pass") else "play"

    @property
    def passing(self) -> str:
        """Where this hand's cards are passed: `left`, `across`, `right` or `none`."""
        return r.DIRECTIONS[int(self.read("direction"))]

    @property
    def passed(self) -> tuple[Card, ...]:
        """The cards that this seat has passed."""
        return self._own("passed")

    @property
    def received(self) -> tuple[Card, ...]:
        """The cards that this seat got, once all have passed."""
        return self._own("received")

    @property
    def hearts_broken(self) -> bool:
        """Whether hearts may be led."""
        return bool(self.read("broken"))

    @property
    def point_cards(self) -> tuple[tuple[Card, ...], ...]:
        """The cards that count, among those that each seat has taken."""
        counted = r.POINT_CARDS | r.JACK * self.read("jack_of_diamonds")
        return tuple(cards_in(taken & counted) for taken in self.read("taken"))

    @property
    def points(self) -> tuple[int, ...]:
        """Each seat's points in this hand. A moon counts once the hand is over."""
        return tuple(self.read("points"))

    @property
    def moon(self) -> int | None:
        """Once the hand is over, the seat that took all 26 points, if one did."""
        shot = [taken & r.POINT_CARDS == r.POINT_CARDS for taken in self.read("taken")]
        return shot.index(True) if self.over and any(shot) else None

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's points in the game. They include this hand once it is over."""
        return tuple(self.read("scores"))

    @property
    def target(self) -> int:
        """The score that ends a table."""
        return int(self.game.options["target"])

    def rows(self, names: Sequence[str] | None) -> dict[str, str]:
        rows = {"Scores": f"{self.by_seat(self.scores, names)} (to {self.target})"}
        if self.phase != "pass":
            broken = "" if self.over else f"; hearts are {'not ' * (not self.hearts_broken)}broken"
            return rows | {"Points": self.by_seat(self.points, names) + broken}
        rows["Pass"] = f"three cards {self.passing}"
        if self.seat is not None:
            receiver = (self.seat + self.read("direction")) % r.SEATS
            rows["Pass"] += f", to {seat_name(receiver, names)}"
            if self.passed:
                rows["Pass"] += f"; so far {cards_text(self.passed)}"
        return rows
