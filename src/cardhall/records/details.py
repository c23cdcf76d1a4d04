"""What a game adds to a replayed or exported hand. `GameSpec.records` names the class."""

import functools
from typing import Any, ClassVar

from cardhall.core.events import Event
from cardhall.core.game import Game
from cardhall.core.spec import Part, resolve
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.records.hand import RecordedHand
from cardhall.records.tables import Columns, Row


class RecordDetails:
    """The default adds nothing. Each `_row` method gives the values of its `_columns`.

    `end` is the hand's state after its last action.
    """

    hand_columns: ClassVar[Columns] = {}
    seat_columns: ClassVar[Columns] = {}
    decision_columns: ClassVar[Columns] = {}

    def hand_row(self, hand: RecordedHand) -> Row:
        return ()

    def seat_rows(self, hand: RecordedHand) -> list[Row]:
        return [()] * hand.game.seats

    def decision_row(self, hand: RecordedHand, view: View) -> Row:
        return ()

    def summary(self, hand: RecordedHand, end: State) -> dict[str, Any]:
        """More keys for `cardhall replay --json`."""
        return {}

    def remarks(self, hand: RecordedHand) -> list[str]:
        """Lines to show between a hand's events and its result."""
        return []

    def why_not_judged(self, hand: RecordedHand) -> str | None:
        """Why reviews and leaks leave out such hands, in words that follow "as"."""
        return None

    def is_recorded(self, event: Event, hand: RecordedHand, end: State) -> bool:
        """False for an event of the replay that the record does not bear out."""
        return True

    def keep_to_the_record(self, view: dict[str, Any], hand: RecordedHand, end: State) -> None:
        """In a view's JSON, undo what the engine made of cards and stacks that merely stand in."""


def details_of(game: Game) -> RecordDetails:
    return _made(game.spec.records)


@functools.cache
def _made(part: Part) -> RecordDetails:
    details: RecordDetails = resolve(part)()
    return details
