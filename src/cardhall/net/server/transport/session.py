"""One WebSocket from its first message to its last."""

import asyncio
import contextlib
import secrets
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from cardhall.bots import protocol
from cardhall.bots.protocol import Message
from cardhall.net.server.limits import Bucket
from cardhall.net.server.lobby import Lobby
from cardhall.net.server.refusal import Refusal, as_refusal, invalid
from cardhall.net.server.schemas import Join, Move, Planned, Start, Watch
from cardhall.net.server.tables.messages import hello
from cardhall.net.server.tables.room import Room
from cardhall.net.server.tables.seats import checked_name, seat_held
from cardhall.net.server.tables.together import SeatPlan
from cardhall.net.server.transport.connection import Connection
from cardhall.net.server.transport.guard import address_of
from cardhall.net.server.transport.uvicorn_protocols import DIRECT, DirectWebSocket
from cardhall.support.errors import CardhallError, unknown

# A played action pays for itself and for a few repeats, so fast play never meets the rate limit.
_EARNED_BY_AN_ACTION = 4
_SEATED_TYPES = ("action", "error", "plan", "rebuy", "move", "start", "skip", "leave")

_Model = TypeVar("_Model", bound=BaseModel)


def _read(model: type[_Model], message: Message) -> _Model:
    try:
        return model.model_validate(message)
    except ValidationError as error:
        raise invalid(error.errors()) from None


class Session:
    def __init__(self, lobby: Lobby, socket: WebSocket) -> None:
        self._lobby, self._socket = lobby, socket
        self._address = address_of(socket.scope)
        self._room: Room | None = None
        self._token = ""
        limits = lobby.limits
        self._starting: asyncio.Task[None] | None = None
        self._direct: DirectWebSocket = socket.scope["extensions"][DIRECT]["socket"]
        self._connection = Connection(self._direct, limits.unsent_bytes, lobby.store)
        self._connection.in_browser = socket.headers.get("user-agent", "").startswith("Mozilla/")
        rate = limits.messages_a_second
        self._bucket = Bucket(rate, rate * limits.burst_seconds)

    async def run(self, refusal: Refusal | None = None) -> None:
        connection = self._connection
        await self._socket.accept()
        self._direct.on_message = self._handle
        if refusal:
            connection.refuse(refusal, fatal=True)
        disconnection = asyncio.create_task(self._socket.receive())  # nothing else comes this way
        disconnection.add_done_callback(lambda _: connection.close())
        greeting_timer = asyncio.get_running_loop().call_later(
            self._lobby.limits.greeting_seconds, self._close_if_silent
        )
        try:
            await connection.done.wait()
        finally:
            self._direct.on_message = None
            greeting_timer.cancel()
            disconnection.cancel()
            if self._room:
                self._room.detach(connection)
        # Uvicorn raises RuntimeError for a send after it has given up on the client itself.
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.close()

    def _close_if_silent(self) -> None:
        if self._room is None:
            seconds = self._lobby.limits.greeting_seconds
            late = Refusal("limit", f"send join or watch within {seconds:g} seconds")
            self._connection.refuse(late, fatal=True)

    def _handle(self, text: bytes) -> None:
        if self._connection.closed:
            return
        limits, message = self._lobby.limits, None
        try:
            if not self._bucket.take():
                rate = limits.messages_a_second
                raise Refusal("limit", f"send at most {rate:g} messages a second")
            if len(text) > limits.message_bytes:
                raise Refusal("limit", f"a message is at most {limits.message_bytes:,} bytes")
            message = protocol.decode(text, limit=None)
            if self._room is None:
                self._greet(message)
            else:
                self._dispatch(self._room, message)
        except CardhallError as error:
            request = message and message.get("id")
            self._refuse(error, **({"id": request} if type(request) is int else {}))

    def _refuse(self, error: CardhallError, **about: Any) -> None:
        refusal = as_refusal(error)
        fatal = self._room is None or refusal.code == "limit"
        self._connection.refuse(refusal, fatal=fatal, **about)

    def _greet(self, message: Message) -> None:
        if message["type"] not in ("join", "watch"):
            raise unknown("first message", message["type"], ("join", "watch"))
        protocol.check_version(message)
        if message["type"] == "join":
            asked = _read(Join, message)
        else:
            asked = Join(**_read(Watch, message).model_dump(), updates=True)
        self._connection.form, self._connection.updates = asked.views, asked.updates
        self._connection.sends = asked.sends
        lobby = self._lobby
        room = lobby.rooms.get(asked.table) if asked.table else lobby.default_room(asked.token)
        if room is None:
            return self._show_finished(asked, watching=message["type"] == "watch")
        if message["type"] == "watch":
            room.watch(self._connection)
        else:
            self._join(room, asked)
        self._room = room

    def _join(self, room: Room, asked: Join) -> None:
        token = self._token = asked.token or secrets.token_urlsafe(24)
        held = seat_held(token, room.seating.holders)
        if held is not None:
            return room.reseat(self._connection, held, token)
        self._lobby.check_password(asked.password, self._address)
        user_bot = asked.user_bot
        if user_bot is None:  # only Cardhall's own client reads packed views, and people follow
            user_bot = asked.views == "packed" and not asked.updates
        room.sit(self._connection, checked_name(asked.name), token, asked.seat, user_bot=user_bot)

    def _show_finished(self, asked: Join, *, watching: bool) -> None:
        table = self._lobby.described(asked.table or "")
        seat = seat_held(asked.token or "", table.holders)
        if seat is None and not watching:
            raise Refusal("full", "this table has finished")
        self._connection.send(hello(table.summary, seat, asked.token))
        self._connection.send({"type": "end", "table": table.summary})
        self._connection.close()

    def _dispatch(self, room: Room, message: Message) -> None:
        kind, seat = message["type"], self._connection.seat
        if kind == "ping":
            self._connection.send({"type": "pong"})
        elif kind not in _SEATED_TYPES:
            raise unknown("type of message", kind, (*_SEATED_TYPES, "ping"))
        elif seat is None:
            raise Refusal("refused", f"a spectator cannot send {kind}")
        elif kind == "start":
            self._starting = self._starting or asyncio.create_task(
                self._start(room, _read(Start, message).bot)
            )
        elif kind == "move":
            room.move(self._connection, self._token, _read(Move, message).seat)
        elif kind == "plan":
            room.plan(seat, SeatPlan(**_read(Planned, message).model_dump()))
        elif kind == "rebuy":
            room.rebuy(seat)
        elif kind == "skip":
            room.skip(seat)
        elif kind == "leave":
            room.leave(seat)
            self._connection.close()
        else:
            action = protocol.read_action(message) if kind == "action" else None
            room.referee.answer(seat, protocol.read_id(message), action)
            self._bucket.give(_EARNED_BY_AN_ACTION)

    async def _start(self, room: Room, bot: str | None) -> None:
        """Making bots takes a while. Asking again meanwhile does nothing."""
        try:
            await self._lobby.fill(room, bot)
        except CardhallError as error:
            self._refuse(error)
        finally:
            self._starting = None
