"""Taking a seat at a server's table, with any bot."""

import contextlib
import functools
import secrets
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal

from cardhall.bots import protocol, turns
from cardhall.bots.interface import Bot, BotLike
from cardhall.bots.loading.entry import Entry
from cardhall.bots.protocol import Message
from cardhall.bots.turns import Fault
from cardhall.core.catalog import as_game, bridge_for, described_game
from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.core.state import split_note
from cardhall.core.view import View
from cardhall.net.client.choosing import table_for
from cardhall.net.client.connection import Address, ReconnectingClient, Refused
from cardhall.net.entrants import MAX_NAME_LENGTH, bot_maker, public_name
from cardhall.net.result import TableResult
from cardhall.support.errors import IllegalAction, printable, quoted

_MAX_ACTION_LENGTH = 1000
_SLOW_SECONDS = 0.02  # under the shortest clock


def _to_stderr(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def join(
    address: str,
    bot: BotLike,
    *,
    name: str | None = None,
    table: str | None = None,
    seat: int | None = None,
    password: str | None = None,
    token: str | None = None,
    game: str | Game | None = None,
) -> TableResult:
    """Play at a table of `cardhall host` or `cardhall serve` until it ends.

    `address` is `host:port`, a table's link or `acpc://host:port`. In a lobby, `game` picks
    the table. It is needed for a game of your own, or an ACPC game that is not the standard one.
    """
    own = None if game is None else as_game(game)
    if is_acpc(address):
        options = own.options if isinstance(game, Game) and own else {}
        return join_acpc(address, bot, name=name, options=options)
    if not (table or token or Address.parse(address).table):
        table = table_for(address, bot, own)
    with _players(bot) as player_of:
        # Before sitting down, so that a bot that cannot play does not spoil the others' table.
        if expected := _game_at(address, table, own):
            expected.deal(seed=0).view(0).to_dict()  # compile now, while no clock runs
        follows = hasattr(player_of(expected) if expected else bot, "follow")
        remote = RemoteSeat(
            address,
            name=name or _name_of(bot),
            table=table,
            seat=seat,
            password=password,
            token=token,
            game=own,
            updates=follows,
            user_bot=isinstance(bot, str) or not follows,
        )
        try:
            return remote.play(player_of(remote.game))
        finally:
            remote.leave()


def is_acpc(address: str) -> bool:
    return isinstance(address, str) and address.strip().lower().startswith("acpc:")


def join_acpc(
    address: str, bot: BotLike, *, name: str | None, options: Mapping[str, Any]
) -> TableResult:
    play = bridge_for("acpc").join
    assert play is not None
    with _players(bot) as player_of:
        report = _fault_reporter(_to_stderr)
        result: TableResult = resolve(play)(
            address, player_of, name=name or _name_of(bot), options=options, report=report
        )
    return result


def _name_of(bot: BotLike) -> str:
    return public_name(Entry(bot))[:MAX_NAME_LENGTH]


@contextlib.contextmanager
def _players(bot: BotLike) -> Iterator[Callable[[Game], Bot]]:
    """The bot for a game, made once and closed at the end."""
    make = bot_maker(bot)
    with contextlib.ExitStack() as stack:

        @functools.cache
        def player_of(game: Game) -> Bot:
            made = make(game)
            if made is not bot:
                stack.callback(turns.close, made)
            return made

        yield player_of


def _fault_reporter(notify: Callable[[str], None]) -> Callable[[Fault], None]:
    """Tells the first fault of each kind; a bot that fails at every turn would flood the screen."""
    told = set()

    def report(fault: Fault) -> None:
        if fault.kind not in told:
            told.add(fault.kind)
            words = f"The bot had a fault ({fault.kind}), and plays on: {fault.reason}"
            notify(f"{words}\n{fault.traceback}".rstrip())

    return report


def _game_at(address: str, table: str | None, own: Game | None) -> Game | None:
    place = Address.parse(address)
    try:
        client = ReconnectingClient(
            place, {"type": "watch", "table": table or place.table, "views": "packed"}
        )
    except Refused:
        return None  # joining will say why
    client.close()
    return described_game(client.hello, own)


class RemoteSeat:
    """A seat at a table, taken on construction."""

    def __init__(
        self,
        address: str,
        *,
        name: str | None = None,
        table: str | None = None,
        seat: int | None = None,
        password: str | None = None,
        token: str | None = None,
        game: Game | None = None,
        updates: bool = False,
        user_bot: bool | None = None,
        notify: Callable[[str], None] = _to_stderr,
    ) -> None:
        place = Address.parse(address)
        self.token = token or secrets.token_urlsafe(24)
        asked = {"name": name, "table": table or place.table, "seat": seat, "password": password}
        wanted = {"views": "packed", "updates": updates, "token": self.token, "user_bot": user_bot}
        self._client = ReconnectingClient(place, {"type": "join", **asked, **wanted}, notify)
        self._notify = notify
        self._seated = True
        self.seat: int = self._client.hello["seat"]
        self.table: dict[str, Any] = self._client.hello["table"]
        """The protocol's table object, with the hands and totals kept up to date."""
        try:
            self.game = described_game(self._client.hello, game)
        except BaseException:
            self.leave()
            raise
        self.hand = 0
        """The number of the hand that the latest view belongs to."""
        self._strict = False
        self._answer: Message | None = None
        self._observed = 0
        self._behind = True
        self._report = _fault_reporter(notify)

    @property
    def names(self) -> list[str]:
        return [each["name"] if each else "" for each in self.table["seats"]]

    @property
    def result(self) -> TableResult:
        return TableResult.of(self.table, self.seat)

    def play(self, bot: Bot, *, strict: bool = False) -> TableResult:
        """Play to the table's end; anything raised gives up the seat.

        A fault of the bot costs it the turn, or with `strict` is raised. Beside `act` and
        `observe` a bot may have `follow(view)`, `follow_table(table, seat)` and `names`.
        """
        self._strict = strict
        try:
            self._show_table(bot)
            while self._seated:
                self._handle(self._client.receive(), bot)
        finally:
            self.leave()
        return self.result

    def leave(self) -> None:
        if self._seated:
            self._seated = False
            self._client.send({"type": "leave"})
        self._client.close()

    def _handle(self, message: Message, bot: Bot) -> None:
        kind, self.hand = message["type"], message.get("hand", self.hand)
        if kind == "act":
            self._act(message, bot)
        elif kind == "view":
            self._notify_bot(bot, "follow", message)
        elif kind == "observe" and message["hand"] > self._observed:
            self._observed = message["hand"]
            self.table.update(hands=message["hand"], totals=message["totals"])
            self._notify_bot(bot, "observe", message)
        elif kind == "error":
            self._handle_refusal(message)
        elif kind in ("hello", "table", "end"):
            self.table, self._seated = message["table"], kind != "end"
            self._show_table(bot)

    def _show_table(self, bot: Any) -> None:
        if hasattr(bot, "names") and hasattr(bot, "follow"):
            bot.names = self.names
        if hasattr(bot, "follow_table"):
            bot.follow_table(self.table, self.seat)

    def _act(self, message: Message, bot: Bot) -> None:
        request = message["id"]
        if self._behind and self._is_past(request):
            return
        if self._answer is None or self._answer["id"] != request:  # else the answer was lost
            started = time.monotonic()
            self._answer = self._decide(bot, request, protocol.read_view(message, self.game))
            self._behind = time.monotonic() - started > _SLOW_SECONDS
        self._client.send(self._answer)

    def _is_past(self, request: int) -> bool:
        """Whether a turn ran out while the bot was still busy with an earlier one."""
        later = self._client.peek()
        return any(each.get("code") == "timeout" and each["id"] == request for each in later)

    def _decide(self, bot: Bot, request: int, view: View) -> Message:
        answer = bot.act(view) if self._strict else turns.ask(bot.act, view)
        action, _ = split_note(answer)  # a note stays here, out of the table's sight
        if isinstance(action, Fault):
            self._report(action)
            return {"type": "error", "id": request}
        if isinstance(action, str):
            return protocol.action(request, action[:_MAX_ACTION_LENGTH])
        return self._give_up(request, f"cannot play {quoted(action)}: an action is text")

    def _give_up(self, request: int, reason: str) -> Message:
        if self._strict:
            raise IllegalAction(reason)
        self._report(Fault("illegal", reason))
        return {"type": "error", "id": request}

    def _handle_refusal(self, message: Message) -> None:
        reason = printable(str(message.get("error")))
        if message.get("code") == "illegal":
            self._answer = self._give_up(message["id"], reason)
            self._client.send(self._answer)
        elif message.get("code") == "timeout":
            self._notify(f"Too slow: {reason}.")

    def _notify_bot(self, bot: Bot, hook: Literal["observe", "follow"], message: Message) -> None:
        if not hasattr(bot, hook):
            return
        view = protocol.read_view(message, self.game)
        if self._strict:
            getattr(bot, hook)(view)
        elif fault := turns.notify(bot, hook, view):
            self._report(fault)
