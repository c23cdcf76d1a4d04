"""One bot's process: requests under a clock, and what to say when it goes wrong."""

import contextlib
import math
import os
import signal
import sys
import time
from collections import deque
from pathlib import Path
from typing import NoReturn

from cardhall.bots import protocol
from cardhall.bots.process import short_lines
from cardhall.bots.process.supervised import GLANCE, Launch, Supervised
from cardhall.bots.process.tree import signal_descendant
from cardhall.bots.process.watchdog import Caps, Watchdog
from cardhall.bots.protocol import MAX_REPLY_BYTES, Message, ProtocolError
from cardhall.bots.turns import BotFailure, Fault, FaultKind
from cardhall.core.view import View
from cardhall.support.errors import printable, quoted

COMPILE_SECONDS = 300.0
"""How long one bot may spend in Numba's compiler, off its clock."""
MAX_STRAY_BYTES = 1_000_000
"""How much that is not its answer a program may write to standard output for one request."""
_ANSWERS = {"hello": "ready", "act": "action"}


class Child(Supervised):
    """A process that speaks the bot protocol: a user's program, or Cardhall's host."""

    def __init__(self, launch: Launch, watchdog: Watchdog, caps: Caps, *, is_host: bool) -> None:
        super().__init__(launch, watchdog, caps)
        self.is_host = is_host
        self.seconds_excused = 0.0
        """Spent in Numba's compiler since the last `hello`."""
        self.deals_seen = 0
        """It has met no deal from this number on. Kept for a confined process."""
        self._may_pause = is_host and not caps.confined  # a cheat could claim to be compiling
        self._request = 0
        self._lines: deque[bytes] = deque()
        self._partial = self._stray = b""

    @property
    def output(self) -> str:
        lines = self.pipes.output.decode(errors="replace").splitlines()
        return "\n".join(printable(line.expandtabs()) for line in lines)

    def next_id(self) -> int:
        self._request += 1
        return self._request

    def greet(self, hello: Message, seconds: float) -> Message:
        self.pipes.output, self.seconds_excused = b"", 0.0
        return self.ask(hello, seconds)

    def ask(self, request: Message, seconds: float | None) -> Message:
        """The answer, or BotFailure. A child that cannot go on after a fault is stopped."""
        self.pipes.send(protocol.line(request))
        return self._answer(request, seconds or math.inf, time.monotonic())

    def ask_host_to_act(self, view: View, seconds: float | None) -> Message:
        """As `ask`, with the least work for the usual answer: one whole line, at once."""
        number, start, seconds = self.next_id(), time.monotonic(), seconds or math.inf
        self.pipes.send(short_lines.request(number, view))
        try:
            data = self.pipes.receive(seconds if seconds < GLANCE else GLANCE) or b""
        except KeyboardInterrupt:
            self.stop()
            raise
        line, end, rest = data.partition(b"\n")
        if end and not rest and (answer := short_lines.read_answer(line, number)):
            return answer
        self._take_in(data)
        return self._answer({"type": "act", "id": number}, seconds, start)

    def _answer(self, request: Message, seconds: float, start: float) -> Message:
        try:
            answer = self._await(request, seconds, start)
        except KeyboardInterrupt:
            self.stop()
            raise
        if answer["type"] == "error":
            raise BotFailure(protocol.read_fault(answer))
        return answer

    def _await(self, request: Message, seconds: float, start: float) -> Message:
        deadline, paused_at = start + seconds, 0.0
        stray_bytes, self._stray = 0, b""
        while True:
            allowance = COMPILE_SECONDS - self.seconds_excused if paused_at else 0.0
            line = self._line(deadline + allowance)
            if line is None:
                self._time_out(seconds)
            message = self._read(line)
            kind = message and message["type"]
            if kind == "pause" and self._may_pause:
                paused_at = time.monotonic()
            elif kind == "resume" and self._may_pause:
                excused = min(time.monotonic() - paused_at, allowance)
                self.seconds_excused += excused
                deadline, paused_at = deadline + excused, 0.0
            elif message and kind == "signal" and self.is_host and time.monotonic() < deadline:
                signal_descendant(self.process.pid, message.get("pid"), message.get("number"))
            elif message and _answers(message, request):
                return message
            else:
                stray_bytes += len(line) + 1
                self._set_aside(line, stray_bytes)

    def _read(self, line: bytes) -> Message | None:
        if len(line) > MAX_REPLY_BYTES:
            self._fail("crash", f"it wrote a line of more than {MAX_REPLY_BYTES:,} bytes")
        if self.is_host and (answer := short_lines.read_answer(line, self._request)):
            return answer
        try:
            return protocol.decode(line) if b"{" in line else None
        except ProtocolError:
            return None

    def _set_aside(self, line: bytes, so_far: int) -> None:
        if so_far > MAX_STRAY_BYTES:
            self._fail("crash", "it floods its standard output; print notes to standard error")
        self._stray = line.strip() or self._stray
        self.pipes.keep(line + b"\n")

    def _line(self, deadline: float) -> bytes | None:
        while not self._lines:
            if len(self._partial) > MAX_REPLY_BYTES:
                return self._partial
            left = deadline - time.monotonic()
            # Look once more even when time is up: it may be we who were kept waiting.
            data = self.receive(left)
            if data:
                self._take_in(data)
            elif data is not None:
                self._handle_exit()
            if left <= 0 and not self._lines:
                return None
        return self._lines.popleft()

    def _take_in(self, data: bytes) -> None:
        *lines, self._partial = (self._partial + data).split(b"\n")
        self._lines.extend(lines)

    def _time_out(self, seconds: float) -> NoReturn:
        reason = f"no answer within {seconds:g} s"
        if stray := self._partial or self._stray:
            text = quoted(stray.decode(errors="replace"), 100)
            flaw = "has no line break" if self._partial else "does not answer the request"
            reason += f"; it wrote {text}, which {flaw}"
        if self.is_host and sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, signal.SIGUSR1)  # it prints the line that it is on
            time.sleep(0.03)
        self._fail("timeout", reason)

    def _handle_exit(self) -> NoReturn:
        self.give_time(GLANCE)
        status = self.process.poll()
        self._fail("crash", self.stop() or _ending(status))

    def _fail(self, kind: FaultKind, reason: str) -> NoReturn:
        self.stop()
        raise BotFailure(Fault(kind, reason, _without_our_frames(self.output), lost=True))


def _answers(message: Message, request: Message) -> bool:
    if message["type"] == "error":
        return message.get("id") in (None, request.get("id"))
    expected = _ANSWERS.get(request["type"], "done")
    return message["type"] == expected and (
        "id" not in request or message.get("id") == request["id"]
    )


def _ending(status: int | None) -> str:
    if status is None:
        return "it closed its standard output"
    if status < 0:
        return f"it was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"it exited with status {status if status < 256 else hex(status)}"


def _without_our_frames(output: str) -> str:
    """A stack dump ends in the host's own calls, which say nothing about the bot."""
    ours = (str(Path(__file__).parent.parent), 'File "<string>"', "Extension modules:")
    lines = [line for line in output.split("\n") if not any(mark in line for mark in ours)]
    return "\n".join(lines).strip()
