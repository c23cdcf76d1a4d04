"""Asking a bot for its move, whatever it does."""

import traceback
from dataclasses import dataclass
from typing import Any, Literal

from cardhall.core.errors import IllegalAction
from cardhall.core.state import State
from cardhall.core.user_code import explain
from cardhall.core.view import View

FaultKind = Literal["illegal", "crash", "timeout"]
FAULT_KINDS: tuple[FaultKind, ...] = ("illegal", "crash", "timeout")
_MAX_TRACEBACK = 8000


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    reason: str
    """One line."""
    traceback: str = ""
    lost: bool = False
    """The bot's process is gone, and must be started again."""


class BotFailure(Exception):
    """How the stand-in for a bot in another process reports that bot's fault."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        return self.fault.reason


def fault_of(error: BaseException) -> Fault:
    """The fault for what a bot raised, with the traceback from the bot's own code on."""
    if isinstance(error, BotFailure):
        return error.fault
    frames = error.__traceback__ and error.__traceback__.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames, limit=-20))
    return Fault("crash", explain(error), text[-_MAX_TRACEBACK:])


def take_turn(bot: Any, state: State, view: View) -> Fault | None:
    """Play the bot's answer to the view. After a fault, play the game's safe action instead."""
    try:
        action = bot.act(view)
    except (Exception, SystemExit) as error:
        fault = fault_of(error)
    else:
        try:
            state.play(action)
            return None
        except IllegalAction as error:
            fault = Fault("illegal", str(error))
    state.play(state.game.default_action(state.view(state.turn)))
    return fault


def show_result(bot: Any, state: State, seat: int) -> Fault | None:
    """Give a bot that has `observe` its last view of a finished hand."""
    try:
        if observe := getattr(bot, "observe", None):
            observe(state.view(seat))
    except (Exception, SystemExit) as error:
        return fault_of(error)
    return None
