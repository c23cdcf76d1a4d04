"""The rules of a turn, wherever a bot plays. Matches, servers and clients only schedule.

- Whatever a bot raises, in `act` or in a hook, is its fault. Only Ctrl-C passes through.
- After a fault in `act`, or an illegal answer, the game's safe action is played.
- A fault may tell of an outage. A run waits that out; a live table cannot, and plays on.
- After `MAX_ACTIONS` in one hand, every seat plays the safe action.
"""

import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from cardhall.bots.interface import Bot
from cardhall.bots.outages import HaltCause, halt_for
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.support.errors import CardhallError, IllegalAction
from cardhall.support.user_code import explain

FaultKind = Literal["illegal", "crash", "timeout"]
FAULT_KINDS: tuple[FaultKind, ...] = ("illegal", "crash", "timeout")
MAX_ACTIONS = 10_000
"""In one hand. Two bots with deep stacks can raise each other for ever."""
_MAX_TRACEBACK = 8000


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    reason: str
    """One line."""
    traceback: str = ""
    lost: bool = False
    """The bot's process is gone, and must be started again."""
    bank_spent: bool = False
    """Its time bank has run out, which brings it no nearer a forfeit."""
    halt: HaltCause | None = None
    """Why the bot cannot play for now, if that is none of its doing."""
    retry_after: float = 0.0
    """The seconds that its service asked it to wait."""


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
    halt, wait = halt_for(error)
    return Fault("crash", explain(error), text[-_MAX_TRACEBACK:], halt=halt, retry_after=wait)


def refusal_fault(error: Exception) -> Fault:
    """The fault of a bot that could not be started, with the traceback of what it raised."""
    story = fault_of(error.__cause__).traceback if error.__cause__ else ""
    return Fault("crash", str(error), story, halt=halt_for(error)[0])


def ask(method: Callable[..., Any], view: View) -> Any:
    """What a bot's method returns for a view, or the Fault that it raised."""
    try:
        return method(view)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return fault_of(error)


def play_answer(state: State, answer: Any) -> Fault | None:
    """Play what `ask` returned. If that is a Fault, or illegal, change nothing and return why."""
    if isinstance(answer, Fault):
        return answer
    try:
        state.play(answer)
    except IllegalAction as error:
        return Fault("illegal", str(error))
    return None


def play_safe_action(state: State) -> None:
    state.play(state.game.default_action(state.view(state.turn)))


def take_turn(bot: Bot, state: State, view: View) -> Fault | None:
    """Play the bot's answer to the view, or after a fault the safe action."""
    if fault := play_answer(state, ask(bot.act, view)):
        play_safe_action(state)
    return fault


def bot_turns(state: State) -> Iterator[int]:
    """Each seat to act in turn, until the hand is over. Past the cap, nobody is asked."""
    for _ in range(MAX_ACTIONS):
        if state.turn is None:
            return
        yield state.turn
    finish_safely(state)


def finish_safely(state: State) -> None:
    """End a hand with safe actions alone."""
    for _ in range(MAX_ACTIONS):
        if state.over:
            return
        play_safe_action(state)
    raise CardhallError(f"a hand of {state.game.name} has not ended after {MAX_ACTIONS:,} actions")


def notify(bot: Bot, hook: Literal["observe", "follow"], view: View) -> Fault | None:
    """Show a view to a bot, if it has that hook."""
    method = getattr(bot, hook, None)
    answer = method and ask(method, view)
    return answer if isinstance(answer, Fault) else None


def close(bot: Bot | None) -> None:
    """Tell a bot that it will not be asked again. Its hands count, so a failure is ignored."""
    if method := getattr(bot, "close", None):
        try:
            method()
        except KeyboardInterrupt:
            raise
        except BaseException:
            pass
