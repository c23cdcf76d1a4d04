"""The program around an isolated Python bot: the bot's side of the protocol.

Beyond the public messages, a first `hello` has the pickled entry, `close` ends one bot before the
next `hello` starts another, and `pause` and `resume` stop the clock while Numba compiles.
`signal` asks for one to be sent to a child. `act` comes in the form of `short_lines`.
"""

import base64
import contextlib
import faulthandler
import os
import pickle
import select
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from typing import Any

from cardhall.bots import protocol
from cardhall.bots.loading.entry import Entry
from cardhall.bots.loading.global_generators import seed_globals, seeding_each_call
from cardhall.bots.loading.loader import Loaded, load_seed
from cardhall.bots.loading.members import WrappedBot
from cardhall.bots.process import copies, forker, short_lines
from cardhall.bots.process.pipes import Spinner
from cardhall.bots.process.services import private_streams
from cardhall.bots.process.tree import adopt_orphans, end_children
from cardhall.bots.protocol import Message
from cardhall.bots.turns import Fault, fault_of, refusal_fault
from cardhall.core.game import Game
from cardhall.core.state import split_note
from cardhall.core.view import View
from cardhall.jit.compile_watch import watch_compiler
from cardhall.support.errors import CardhallError, quoted
from cardhall.support.seeds import fresh_seed

_MAX_ACTION = 1000


class _Host:
    bot: Any
    game: Game
    _entry: Entry

    def __init__(self, *, confined: bool) -> None:
        self._confined = confined
        self._has_explained = False
        self._original: Loaded | None = None
        self.copies: copies.Copies | None = None
        """Set in a process that is a copy, and so serves one start."""

    def hello(self, message: Message) -> Message | None:
        """None in a copy that was forked for a later start."""
        if "pickled_entry" in message:
            self._take_in(message)
        seed = fresh_seed() if message["seed"] is None else message["seed"]
        try:
            self.bot = self._start(seed)
        except CardhallError as error:
            return protocol.error(None, refusal_fault(error))
        if self.bot is None:
            return None
        seed_globals(seed)
        if message.get("seeds_each_call"):
            self.bot = WrappedBot(self.bot, seeding_each_call(seed))
        has = {name: bool(getattr(self.bot, name, None)) for name in ("observe", "probabilities")}
        return protocol.ready("packed", **has)

    def _take_in(self, message: Message) -> None:
        os.chdir(message["folder"])
        sys.path.extend(folder for folder in message["path"] if folder not in sys.path)
        if not self._confined:  # the forker's may be out of date
            os.environ.clear()
            os.environ.update(message["environment"])
        if "pickled_game" in message:
            self.game = pickle.loads(base64.b64decode(message["pickled_game"]))
        self._entry = pickle.loads(base64.b64decode(message["pickled_entry"]))
        if self._entry.spec:
            self._entry.loader.take_over_process()

    def _start(self, seed: int) -> Any:
        """The first start is played here, so copies find libraries and compiled code ready."""
        if not (self._entry.spec and self._entry.loader.was_slow and forker.AVAILABLE):
            return self._entry.start(seed)
        loaded = self._original or self._load_to_keep(seed)
        if self._original and not self.copies:
            self.copies = copies.Copies()
            if not self.copies.serve():
                return None
        return self._entry.loader.build(loaded, seed, reseeding=True)

    def _load_to_keep(self, seed: int) -> Loaded:
        loader, obstacle = self._entry.loader, ""
        with copies.DrawWatch(load_seed(seed), uses_numba=loader.mentions("numba")) as watch:
            loaded = loader.load(seed)
        if not loader.is_slow or (self._confined and os.listdir(tempfile.gettempdir())):  # noqa: PTH208
            return loaded  # a scratch folder is emptied for each start
        if watch.drew(loaded.sources):
            obstacle = "it draws random numbers as it loads; give those a fixed seed"
        elif not copies.is_alone():
            obstacle = "it has started threads or processes"
        else:
            self._original = loaded
        if obstacle and not self._has_explained:
            self._has_explained = True
            print(f"{self._entry.name} is slow to load, and is loaded for every start: {obstacle}.")
        return loaded

    def act(self, line: bytes) -> bytes:
        number, view = short_lines.read_request(line, self.game)
        try:
            action = self.bot.act(view)
        except BaseException as error:
            return protocol.line(protocol.error(number, fault_of(error)))
        if not isinstance(action, str):
            return protocol.line(self._not_text(number, *split_note(action), view))
        action = action[:_MAX_ACTION]
        return short_lines.answer(number, action) or protocol.line(protocol.action(number, action))

    def _not_text(self, request: int, action: object, note: str, view: View) -> Message:
        if isinstance(action, str):
            return protocol.action(request, action[: _MAX_ACTION // 4], note)  # to fit one line
        try:
            text = self.game.action_text(self.game.read_action(action))
            return protocol.action(request, text, note)
        except CardhallError as error:
            reason = f"cannot play {quoted(action)}: {error} (legal: {', '.join(view.legal)})"
            return protocol.error(request, Fault("illegal", reason))

    def observe(self, message: Message) -> Message:
        try:
            self.bot.observe(protocol.read_view(message, self.game))
        except BaseException as error:
            return protocol.error(message["id"], fault_of(error))
        return protocol.done(message["id"])

    def probabilities(self, message: Message) -> Message:
        chances = self.bot.probabilities(protocol.read_view(message, self.game))
        plain = {str(action): float(chance) for action, chance in chances.items()}
        return {**protocol.done(message["id"]), "probabilities": plain}

    def close(self, message: Message) -> Message:
        bot, self.bot = self.bot, None
        if close := getattr(bot, "close", None):
            close()
        if self.copies:
            self.copies.flush()
        tidy = (bool(self.copies) or threading.active_count() == 1) and not copies.has_children()
        return {**protocol.done(message["id"]), "reusable": tidy}

    def answer(self, message: Message) -> Message | None:
        try:
            reply: Message | None = getattr(self, message["type"])(message)
        except BaseException as error:  # a bot may raise anything, even KeyboardInterrupt
            return protocol.error(message.get("id"), fault_of(error))
        return reply


def prepare(pickled_game: bytes) -> None:
    """In a forker: load what every host of this game will need."""
    pickle.loads(pickled_game).kernels.warm_up()


def _signal_through_owner(send: Callable[[bytes], None]) -> None:
    """Before Linux 6.12, a confined process cannot signal its child, as a timeout must."""
    directly = subprocess.Popen.send_signal

    def send_signal(self: "subprocess.Popen[Any]", sig: int) -> None:
        try:
            directly(self, sig)
        except PermissionError:
            send(protocol.line({"type": "signal", "pid": self.pid, "number": int(sig)}))

    subprocess.Popen.send_signal = send_signal  # type: ignore[method-assign]


def main(*, confined: bool = False) -> None:
    requests, replies = private_streams()
    faulthandler.enable(all_threads=False)
    spin: Callable[[], object] = list
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, all_threads=False)
        poll = select.poll()
        poll.register(requests, select.POLLIN)
        spin = Spinner(poll.poll).spin

    def send(line: bytes) -> None:
        replies.write(line)
        replies.flush()

    if confined:
        _signal_through_owner(send)
    else:
        adopt_orphans()
        pause, resume = (protocol.line({"type": kind}) for kind in ("pause", "resume"))
        watch_compiler(lambda: send(pause), lambda: send(resume))
    host = _Host(confined=confined)
    with contextlib.suppress(OSError):
        for line in requests:
            if line.startswith(short_lines.REQUEST):
                send(host.act(line))
            else:
                message = protocol.decode(line, limit=None)
                if reply := host.answer(message):
                    send(protocol.line(reply))
                if host.copies and message["type"] == "close":
                    host.copies.leave()
            spin()
    if not confined:
        end_children()
    os._exit(0)  # without waiting for the bot's threads
