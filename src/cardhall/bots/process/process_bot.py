"""A bot in a process of its own: a program (`cmd:`), or Python behind Cardhall's host."""

import base64
import copy
import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cardhall.bots import protocol
from cardhall.bots.loading.entry import Entry
from cardhall.bots.process import scratch
from cardhall.bots.process.child import Child
from cardhall.bots.process.pool import POOL, memory_limit, retire
from cardhall.bots.process.services import import_path, python_environment
from cardhall.bots.process.shipping import shipped
from cardhall.bots.process.watchdog import Caps
from cardhall.bots.protocol import Message, ProtocolError, ViewForm
from cardhall.bots.sandbox.access import Access
from cardhall.bots.sandbox.launch import start_confined, with_advice
from cardhall.bots.spec import command_words
from cardhall.bots.turns import BotFailure, Fault
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.support.errors import CardhallError, quoted

CLOCK_SECONDS = 5.0
START_SECONDS = 30.0


@dataclass(frozen=True)
class ProcessLimits:
    """What a bot's process is held to."""

    clock: float | None = CLOCK_SECONDS
    """Seconds for each move."""
    time_bank: float | None = None
    """Seconds for all its moves together."""
    memory: int | None = None
    """Megabytes, in place of the usual limit."""
    access: Access | None = None
    """What it may read, if it is confined."""


class ProcessBot:
    """Stands in for the bot. A process that is lost is started again for the next request."""

    def __init__(
        self, start: Callable[[], Child], greeting: Message, limits: ProcessLimits
    ) -> None:
        self.clock, self._limits = limits.clock, limits
        self._start, self._greeting = start, greeting
        self._time_left = limits.time_bank or math.inf
        self._child: Child | None = None
        self._form: ViewForm = "json"

    def begin(self, game: Game) -> Child:
        """Start the process if it is not running. BotFailure says why that cannot be done."""
        if self._child and not self._child.stopped:
            return self._child
        child = self._start()
        try:
            ready = child.greet(protocol.hello(game, **self._greeting), START_SECONDS)
            protocol.check_version(ready)
            self._form = protocol.read_form(ready)
        except (BotFailure, ProtocolError) as error:
            child.stop()
            fault = error.fault if isinstance(error, BotFailure) else Fault("crash", str(error))
            reason = with_advice(fault.reason) if self._limits.access else fault.reason
            raise BotFailure(replace(fault, reason=reason, lost=True)) from None
        self._child = child
        if ready.get("observe"):
            self.observe = self._observe
        if ready.get("probabilities") and child.is_host:
            self.probabilities = self._probabilities
        return child

    def act(self, view: View) -> Any:
        answer = self._ask(self._act, view)
        try:
            action = protocol.read_action(answer)
        except ProtocolError as error:
            raise BotFailure(Fault("illegal", str(error))) from None
        return (action, str(answer["note"])) if answer.get("note") else action

    def _act(self, child: Child, view: View, clock: float | None) -> Message:
        if child.is_host:
            return child.ask_host_to_act(view, clock)
        return child.ask(protocol.act(child.next_id(), view, clock, self._form), clock)

    def _observe(self, view: View) -> None:
        def ask(child: Child, view: View, clock: float | None) -> Message:
            return child.ask(protocol.observe(view, self._form, child.next_id()), clock)

        if self._time_left > 0:
            self._ask(ask, view)

    def _probabilities(self, view: View) -> Any:
        def ask(child: Child, view: View, clock: float | None) -> Message:
            request = protocol.act(child.next_id(), view, clock, self._form)
            return child.ask(request | {"type": "probabilities"}, clock)

        return self._ask(ask, view).get("probabilities")

    def _ask(self, ask: Callable[[Child, View, float | None], Message], view: View) -> Message:
        """Make a request under the clock, and charge its time to the bank."""
        if self._time_left == math.inf:
            return ask(self.begin(view.game), view, self.clock)
        if self._time_left <= 0:
            raise BotFailure(self._out_of_time())
        child, clock = self.begin(view.game), min(self.clock or math.inf, self._time_left)
        start = time.monotonic() - child.seconds_excused
        try:
            return ask(child, view, clock)
        except BotFailure as error:
            if clock == self._time_left and error.fault.kind == "timeout":
                raise BotFailure(self._out_of_time()) from None
            raise
        finally:
            self._time_left -= time.monotonic() - child.seconds_excused - start

    def _out_of_time(self) -> Fault:
        reason = f"its time bank of {self._limits.time_bank:g} s for the block is spent"
        return Fault("timeout", reason, bank_spent=True)

    def close(self) -> None:
        if self._child:
            retire(self._child)


class _HostedBot(ProcessBot):
    """Its process is kept for the bot's next block, which spares a heavy import."""

    def __init__(
        self,
        entry: Entry,
        game: Game,
        seeding: Message,
        limits: ProcessLimits,
        turn: "RunPart | None",
    ) -> None:
        self._entry, self._game, self._turn, self._seeding = entry, game, turn, seeding
        part = (turn.meeting, turn.rotation) if limits.access and turn else None
        self._key = (entry, game, part)
        super().__init__(self._process, seeding, limits)

    def _process(self) -> Child:
        limits, entry = self._limits, self._entry
        deals = self._turn.deals if self._turn else range(sys.maxsize)
        # Confined code is not trusted to forget, so it never meets a deal for the second time.
        child = POOL.take(self._key, lambda idle: idle.deals_seen <= deals.start)
        if child and limits.access and not scratch.empty(Path(str(child.caps.folder))):
            child.stop()
        if child and not child.stopped:
            # A function or a class is sent anew, which makes it forget.
            self._greeting = self._seeding | ({} if entry.spec else self._introduction())
        else:
            game, memory = shipped(self._game, "the game"), memory_limit(limits.memory)
            self._greeting = self._seeding | self._introduction() | {"pickled_game": _as_text(game)}
            if limits.access:
                child = start_confined(limits.access, memory, game, entry.source)
            else:
                child = POOL.start_host(game, Caps(memory))
        child.deals_seen = deals.stop if limits.access else 0
        return child

    def _introduction(self) -> Message:
        entry, access = self._entry, self._limits.access
        if access:  # it runs in the folder of `access`
            entry = copy.copy(entry)
            entry.working_folder = None
        return {
            "environment": {} if access else python_environment(),
            "folder": access.folder if access else str(Path.cwd()),
            "path": [] if access else import_path(),
            "pickled_entry": _as_text(shipped(entry, entry.name, [entry])),
        }

    def close(self) -> None:
        child, self._child = self._child, None
        if child is None or child.stopped:
            return
        try:
            answer = child.ask({"type": "close", "id": child.next_id()}, self.clock)
        except BotFailure:
            answer = {}
        if answer.get("reusable"):
            POOL.give_back(self._key, child)
        else:
            child.stop()


def _as_text(data: bytes) -> str:
    return base64.b64encode(data).decode()


@dataclass(frozen=True)
class RunPart:
    """Which part of a run a bot plays. A confined process serves one meeting and rotation."""

    meeting: tuple[int, ...]
    deals: range
    rotation: int


def isolated(
    entry: Entry,
    game: Game,
    seed: int | None,
    limits: ProcessLimits | None = None,
    turn: RunPart | None = None,
) -> ProcessBot:
    """A user's Python bot, in a process that is sent nothing but its own views."""
    return _HostedBot(entry, game, {"seed": seed}, limits or ProcessLimits(), turn)


def moved_out(
    entry: Entry, game: Game, seed: int, limits: ProcessLimits, *, each_call: bool
) -> ProcessBot:
    """An isolated bot that is seeded, and prints, as it would beside the referee."""
    bot = _HostedBot(entry, game, {"seed": seed, "seeds_each_call": each_call}, limits, None)
    bot.begin(game).pipes.echo = lambda text: print(
        text.decode(errors="replace"), end="", file=sys.stderr
    )
    return bot


def connect(
    entry: Entry, game: Game | None, seed: int | None, limits: ProcessLimits | None = None
) -> ProcessBot:
    """The program of a `cmd:` spec. It is started at once if the game is known."""
    assert entry.spec is not None
    words, held_to = command_words(entry.spec.target), limits or ProcessLimits()

    def start() -> Child:
        memory = memory_limit(held_to.memory)
        if held_to.access:
            return start_confined(held_to.access, memory)
        try:
            return POOL.start_program(words, entry.working_folder, Caps(memory))
        except OSError as error:
            reason = f"cannot run {quoted(words[0])}: {error.strerror or error}"
            raise BotFailure(Fault("crash", reason, lost=True)) from None

    program = ProcessBot(start, {"seed": seed}, held_to)
    if game is not None:
        try:
            program.begin(game)
        except BotFailure as error:
            raise CardhallError(f"cannot start {entry.name}: {error}") from error
    return program
