"""A recorded hand, whatever format it came in."""

import enum
import operator
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.support.errors import CardhallError

_CARD = re.compile("[2-9TJQKA][cdhs]")


class Decision(NamedTuple):
    """One turn of a recorded hand."""

    step: int
    """How many actions came before it."""
    view: View
    """What the seat to act could see."""
    action: str
    """What it did."""


@dataclass(slots=True)  # a frozen one takes five times as long to make
class RecordedHand:
    """One hand as its record gives it. Amounts are in the engine's chips.

    >>> game = cardhall.game("holdem")
    >>> hand = RecordedHand(1, game, ("Ann", "Bo"), {"hands": ["AsKs"]}, ("allin", "fold"), None)
    >>> [(each.step, each.view.to_call, each.action) for each in hand.decisions(0)]
    [(1, 198, 'fold')]
    """

    number: int
    """Its number in its file."""
    game: Game
    players: tuple[str, ...]
    """Names, by seat."""
    setup: Mapping[str, Any]
    """The keywords of `game.deal` that lay out its cards."""
    actions: tuple[str, ...]
    """Every action, in order."""
    payoffs: tuple[float, ...] | None
    """What the record says each seat won or lost, after any rake. None if it does not say."""
    notes: Mapping[str, Any] = field(default_factory=dict)
    """The rest of a log's line, such as `deal`, `rotation` and `faults`. A site's hand has `site`
    and `id`, and may have `hero` (whose history it is), `tournament`, `further_boards`,
    `bomb_pot` and `side_payments` (a cash-out, insurance or a bonus)."""
    unknown_cards: frozenset[str] = frozenset()
    """Cards in `setup` that merely stand in for ones that the record does not give."""
    decided: bool = True
    """False if the record stops early, or the result hangs on unknown cards."""
    chips_per_unit: int = 1
    """100 where money with cents was scaled to whole chips."""
    unlimited_stacks: tuple[int, ...] = ()
    """Seats whose stack the record gives as infinite."""
    checked: State | None = field(default=None, compare=False, repr=False)
    """The hand after its last action, from a reader that had to play it anyway."""
    rake: float = 0
    """What the house took from the pot, fees included."""
    adjustments: tuple[float, ...] | None = None
    """By seat, `payoffs` less the engine's: rake, odd chips, cash-outs and further boards."""
    cut_short: bool = False
    """Whether the record stops early in a format whose hands are always whole."""
    identity: int | None = field(default=None, compare=False, repr=False)
    """Equal, within this process, for two records of one hand. None if the format cannot tell."""
    header: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)
    """The header above it in a log, unchecked."""
    rake_inferred: bool = False
    """Whether `rake` is merely what the winners were not paid, as the record does not state it."""
    _dealt: State | None = field(default=None, init=False, compare=False, repr=False)

    def note_on(self, step: int) -> str | None:
        """What the bot said of the action that followed so many others, if anything."""
        said = self.notes.get("action_notes")
        note = said[step] if isinstance(said, list) and 0 <= step < len(said) else None
        return note if isinstance(note, str) else None

    def start(self) -> State:
        """The hand before its first action."""
        if self._dealt is None:
            self._dealt = self.game.replay(self.setup, ())
        return self._dealt.copy()

    def replay(self) -> State:
        """The hand after its last action."""
        return self.checked.copy() if self.checked else self.game.replay(self.setup, self.actions)

    def knows_cards(self, seat: int) -> bool:
        """Whether the record gives the cards that this seat was dealt."""
        return not self.unknown_cards or self.unknown_cards.isdisjoint(
            map(str, self.start().view(seat).hand)
        )

    def decisions(self, seat: int | None = None) -> Iterator[Decision]:
        """The turns of one seat or of all, but for seats whose cards the record lacks."""
        seats = range(self.game.seats) if seat is None else (seat,)
        state, known = self.start(), set(filter(self.knows_cards, seats))
        for step, action in enumerate(self.actions):
            if state.turn in known:
                yield Decision(step, state.view(state.turn), action)
            state.play(action)

    def as_known(self, text: str) -> str:
        """Text about this hand, with ?? for each card that merely stands in for an unknown one."""
        if not self.unknown_cards:
            return text
        return _CARD.sub(lambda card: "??" if card[0] in self.unknown_cards else card[0], text)

    def in_units(self, chips: float) -> float:
        """An amount of chips in the record's own money."""
        amount = chips / self.chips_per_unit
        return int(amount) if amount.is_integer() else amount

    def agrees_with(self, state: State) -> bool:
        """Whether a replay gives the recorded result. Some records split an odd chip in half."""
        if self.payoffs is None or not self.decided:
            return True
        found = self._adjusted(state)
        if state.over and self.payoffs == found:
            return True
        return state.over and all(
            theirs == ours or (abs(theirs - ours) < 1 and isinstance(ours, int) and theirs % 1 > 0)
            for theirs, ours in zip(self.payoffs, found, strict=True)
        )

    def payoffs_after(self, end: State) -> tuple[float, ...] | None:
        """What each seat really won or lost, in chips. None if the record does not decide it."""
        return self._adjusted(end) if self.decided and end.over else None

    def _adjusted(self, state: State) -> tuple[float, ...]:
        """A replay's payoffs, with the record's rake and other adjustments."""
        if self.adjustments is None:
            return state.payoffs
        return tuple(map(operator.add, state.payoffs, self.adjustments))


class Cause(enum.StrEnum):
    """Why a hand cannot be used, in words that follow a count: "3 cut short"."""

    WRONG = "wrong"
    OTHER_GAME = "of another game"
    CUT_SHORT = "cut short"
    CANCELLED = "cancelled"
    UNREADABLE = "not understood"


class WrongHand(CardhallError):
    """Raised inside a reader, which turns it into a BadHand."""

    def __init__(self, problem: str, cause: Cause = Cause.WRONG) -> None:
        super().__init__(problem)
        self.cause = cause


@dataclass(frozen=True)
class BadHand:
    """What a reader yields for a hand that it cannot use. The others are still read."""

    number: int
    problem: str
    cause: Cause = Cause.WRONG

    @classmethod
    def of(cls, number: int, error: CardhallError, place: str = "") -> "BadHand":
        """The hand that a reader refused with this error."""
        cause = error.cause if isinstance(error, WrongHand) else Cause.WRONG
        return cls(number, f"{place}{error}", cause)

    def to_dict(self) -> dict[str, Any]:
        unknown = {"payoffs": None, "finishing_stacks": None}
        return {"hand": self.number, "ok": False, "error": self.problem, **unknown}
