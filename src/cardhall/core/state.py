"""One hand in play, with every card. Only the referee holds it: bots get views."""

from typing import TYPE_CHECKING, Any

import numpy as np

from cardhall.core.compiled.layout import SPECTATOR
from cardhall.core.compiled.rules import OVER, REFUSED
from cardhall.core.events import Event
from cardhall.core.view import View
from cardhall.jit.compiler import Record, RecordBytes
from cardhall.support.errors import CardhallError, IllegalAction, quoted, whole_number

if TYPE_CHECKING:
    from cardhall.core.game import Game

_blank = object.__new__
MAX_NOTE = 5000
"""In characters. However they are escaped, a note then fits in one message from a bot."""


def split_note(answer: Any) -> tuple[Any, str]:
    """A bot's action, and the note that came with it, if any.

    >>> split_note(("call", "the price is right")), split_note("fold")
    (('call', 'the price is right'), ('fold', ''))
    """
    if not (isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[1], str | None)):
        return answer, ""
    note = answer[1] or ""
    return answer[0], note if len(note) <= MAX_NOTE else note[: MAX_NOTE - 1] + "…"


class State:
    """A hand in play, with every card. Bots are given its views, and never the state itself.

    >>> state = cardhall.game("kuhn").deal(seed=1)
    >>> state.play("bet")
    >>> state.turn, state.over, state.actions
    (1, False, ('bet',))
    """

    __slots__ = ("_calls", "_dealt", "_log", "_notes", "_played", "_record", "game", "over", "turn")
    _notes: dict[int, str]  # unset until there is one
    turn: int | None
    """The seat to act. None once the hand is over."""
    over: bool
    """Whether the hand has ended."""

    def __init__(self, game: "Game", record: RecordBytes, history: bytes | None = None) -> None:
        """Begin a hand that is laid out in `record`, or take one up after its `history`."""
        self.game = game
        self._record = record
        self._calls = game.calls
        self._played: list[int] = []
        self._log = bytearray(history or b"")
        if history is None:
            self._dealt: bytes | None = bytes(record)
            turn = game.kernels.begin(record, self._log)
        else:
            self._dealt = None
            turn = int(self.record["turn"])
        self.over = turn == OVER
        self.turn = None if self.over else turn

    def view(self, seat: int | None) -> View:
        """What a seat may know. `None` gives a spectator's view."""
        if seat is None:
            viewer = SPECTATOR
        elif seat is self.turn:  # the usual call needs no check
            viewer = seat
        else:
            viewer = seat = whole_number("seat", seat, 0, self.game.seats - 1)
        view_of, kind, _ = self._calls
        view: View = _blank(kind)  # a third of the cost of calling the class
        view.game, view.seat, view._data = self.game, seat, view_of(self._record, self._log, viewer)
        return view

    def play(self, action: str | tuple[str, str]) -> None:
        """Play an action for the seat to act. IllegalAction says why not, and changes nothing.

        The action may come in a pair with a note, which no view shows.
        """
        try:
            code = self.game.codes[action]  # type: ignore[index]
        except (KeyError, TypeError):
            bare, note = split_note(action)
            if bare is not action:
                self.play(bare)
                return self.add_note(note)
            code = self._read(action)
        _, _, step = self._calls
        played, turn = step(self._record, self._log, code)
        if played == REFUSED:
            raise self._refusal(action, code)
        self._played.append(played)
        if turn == OVER:
            self.turn, self.over = None, True
        else:
            self.turn = turn

    def add_note(self, note: str) -> None:
        """Keep a note on the last action."""
        if note:
            self._notes = self.notes | {len(self._played) - 1: note}

    @property
    def notes(self) -> dict[int, str]:
        """The notes on the actions so far, each by the number of actions before it."""
        return getattr(self, "_notes", {})

    def _read(self, action: object) -> int:
        try:
            return self.game.read_action(action)
        except CardhallError as error:
            raise self._refusal(action, str(error)) from None

    def _refusal(self, action: object, cause: int | str) -> IllegalAction:
        if self.over:
            return IllegalAction(f"cannot play {quoted(action)}: the hand is over")
        view = self.view(self.turn)
        reason = cause if isinstance(cause, str) else self.game.why_not(view, cause)
        menu = ", ".join(view.legal)
        return IllegalAction(f"cannot play {quoted(action)}: {reason} (legal: {menu})")

    @property
    def payoffs(self) -> tuple[float, ...]:
        """One number a seat. Zeros until the hand is over."""
        return self.game.payoffs_in(self._record)

    @property
    def actions(self) -> tuple[str, ...]:
        """The actions so far, hidden ones too."""
        return tuple(map(self.game.action_text, self._played))

    @property
    def setup(self) -> dict[str, Any]:
        """JSON with which `game.deal(**setup)` lays out this hand again."""
        if self._dealt is None:
            raise CardhallError(f"a sampled {self.game.name} world does not know how it was dealt")
        return self.game.setup_of(np.frombuffer(self._dealt, self.game.layout.dtype)[0])

    @property
    def events(self) -> tuple[Event, ...]:
        """Everything that happened, whatever its audience."""
        return self.game.events_in(bytes(self._log))

    @property
    def record(self) -> Record:
        """The live record, for compiled functions. From Python, read `record["pot"]`."""
        return np.frombuffer(self._record, self.game.layout.dtype)[0]

    def read(self, field: str) -> Any:
        """A field of the record that someone may see, as numbers, with nothing concealed."""
        return self.game.layout.readers[field](self._record)

    def copy(self) -> "State":
        """A state that plays on apart from this one, without its notes."""
        twin = object.__new__(State)
        twin.game, twin.turn, twin.over = self.game, self.turn, self.over
        twin._dealt, twin._calls = self._dealt, self._calls
        twin._record = RecordBytes(self._record)
        twin._log, twin._played = self._log.copy(), self._played.copy()
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        kept = (name for name in State.__slots__ if name != "_calls" and hasattr(self, name))
        return {name: getattr(self, name) for name in kept}

    def __setstate__(self, slots: dict[str, Any]) -> None:
        for name, value in {**slots, "_calls": slots["game"].calls}.items():
            setattr(self, name, value)

    def __repr__(self) -> str:
        return f"<{self.game.name} state, {'over' if self.over else f'seat {self.turn} to act'}>"
