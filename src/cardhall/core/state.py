"""One hand in play, with every card. Only the referee holds it: bots get views."""

import struct
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cardhall.core.errors import CardhallError, IllegalAction, quoted, whole_number
from cardhall.core.events import Event
from cardhall.core.jit import Record, RecordBytes
from cardhall.core.layout import SPECTATOR
from cardhall.core.rules import OVER, REFUSED
from cardhall.core.view import View

if TYPE_CHECKING:
    from cardhall.core.game import Game


class State:
    __slots__ = ("_dealt", "_log", "_played", "_record", "_used", "game", "over", "turn")
    turn: int | None
    """The seat to act. None once the hand is over."""
    over: bool

    def __init__(self, game: "Game", record: RecordBytes, history: bytes | None = None) -> None:
        """Begin a hand that is laid out in `record`, or take one up after its `history`."""
        self.game = game
        self._record = record
        self._played: list[int] = []
        if history is None:
            self._dealt: bytes | None = bytes(record)
            self._log: NDArray[np.int64] = np.empty(2 * game.step_words, np.int64)
            turn, self._used = game.kernels.begin(record, self._log)
        else:
            self._dealt = None
            self._log = np.frombuffer(bytearray(history), np.int64)
            turn, self._used = int(self.record["turn"]), len(self._log)
        self.over = turn == OVER
        self.turn = None if self.over else turn

    def view(self, seat: int | None) -> View:
        """What a seat may know. `None` gives a spectator's view."""
        game = self.game
        if seat is not None and (type(seat) is not int or not 0 <= seat < game.seats):
            seat = whole_number("seat", seat, 0, game.seats - 1)
        viewer = SPECTATOR if seat is None else seat
        data = game.kernels.view(self._record, self._log, self._used, viewer, game.visible_words)
        return game.view_type(game, seat, data.tobytes())

    def play(self, action: str) -> None:
        """Play an action for the seat to act. IllegalAction says why not, and changes nothing."""
        game = self.game
        try:
            code = game.codes[action]
        except (KeyError, TypeError):
            code = self._read(action)
        if self._used + game.step_words > len(self._log):
            self._log = np.resize(self._log, 2 * (self._used + game.step_words))
        played, turn, self._used = game.kernels.step(self._record, self._log, self._used, code)
        if played == REFUSED:
            raise self._refusal(action, code)
        self._played.append(played)
        if turn == OVER:
            self.turn, self.over = None, True
        else:
            self.turn = turn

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
        log = struct.iter_unpack("2q", self._log[: self._used].tobytes())
        return tuple(self.game.event(head, code) for head, code in log)

    @property
    def record(self) -> Record:
        """The live record, for compiled functions. From Python, read `record["pot"]`."""
        return np.frombuffer(self._record, self.game.layout.dtype)[0]

    def copy(self) -> "State":
        twin = object.__new__(State)
        twin.game, twin.turn, twin.over = self.game, self.turn, self.over
        twin._dealt, twin._used = self._dealt, self._used
        twin._record = RecordBytes(self._record)
        twin._log, twin._played = self._log.copy(), self._played.copy()
        return twin

    __copy__ = copy

    def __repr__(self) -> str:
        return f"<{self.game.name} state, {'over' if self.over else f'seat {self.turn} to act'}>"
