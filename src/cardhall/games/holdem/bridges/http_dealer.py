"""The dealer's side of the HTTP dealer protocol: `http://host:port` as a bot."""

import base64
import contextlib
import http.client
import json
import socket
import threading
import time
from typing import Any
from urllib.parse import quote, unquote

from cardhall.bots.outages import HaltCause
from cardhall.bots.spec import Spec
from cardhall.bots.turns import BotFailure, Fault
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.games.holdem.bridges import http_messages
from cardhall.games.holdem.view import HoldemView
from cardhall.support.errors import CardhallError, printable, quoted
from cardhall.support.sockets import connect_to, split_address

DECISION_SECONDS, SHOWDOWN_SECONDS = 5.0, 1.0
_STARTING_SECONDS, _DYING_SECONDS = 2, 0.02
_MAX_REPLY_BYTES = 1000
_AWAY = (429, 502, 503, 504)  # a 500 is the player's own crash


def connect(spec: Spec, game: Game | None, seed: int | None) -> "HttpBot":
    if game is not None and not issubclass(game.view_type, HoldemView):
        raise CardhallError(f"an HTTP player plays holdem, not {game.name}")
    return HttpBot(spec.target)


class HttpBot:
    def __init__(self, url: str) -> None:
        parts = split_address(url, "http://127.0.0.1:4000")
        secure = parts.scheme == "https"
        self._kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        self._place = str(parts.hostname), parts.port or self._kind.default_port
        self._path = quote(parts.path, "/%") or "/"
        self._query = f"?{quote(parts.query, '=&%+')}" if parts.query else ""
        self._headers = {"Content-Type": "application/json", "Connection": "close"}
        if parts.username:
            secret = unquote(f"{parts.username}:{parts.password or ''}").encode()
            self._headers["Authorization"] = f"Basic {base64.b64encode(secret).decode()}"
        connect_to(*self._place, "the HTTP player", patience=_STARTING_SECONDS).close()

    def act(self, view: View) -> str:
        if not isinstance(view, HoldemView):
            raise CardhallError(f"an HTTP player plays holdem, not {view.game.name}")
        status, body = self._post(self._path, http_messages.decision(view), DECISION_SECONDS)
        if status != 200:
            halt: HaltCause | None = "outage" if status in _AWAY else None
            raise BotFailure(Fault("crash", f"it answered with HTTP status {status}", halt=halt))
        try:
            chips = json.loads(body)
        except (ValueError, RecursionError):
            reason = f"it answered {quoted(body)}, which is not a JSON integer"
            raise BotFailure(Fault("illegal", reason)) from None
        try:
            return http_messages.action_for(chips, view)
        except CardhallError as error:
            raise BotFailure(Fault("illegal", str(error))) from None

    def observe(self, view: View) -> None:
        if isinstance(view, HoldemView):
            path = self._path.rstrip("/") + http_messages.SHOWDOWN_PATH
            with contextlib.suppress(BotFailure):  # the protocol ignores the reply
                self._post(path, http_messages.showdown(view), SHOWDOWN_SECONDS)

    def _post(self, path: str, content: dict[str, Any], seconds: float) -> tuple[int, bytes]:
        connection = self._kind(*self._place, timeout=seconds)
        late = Fault("timeout", f"no answer within {seconds:g} s")
        try:
            connection.connect()
            with _Deadline(connection.sock, seconds):
                body = json.dumps(content).encode()
                connection.request("POST", path + self._query, body, self._headers)
                with connection.getresponse() as reply:
                    answer = reply.status, reply.read(_MAX_REPLY_BYTES)
        except (OSError, http.client.HTTPException) as error:
            reason = printable(f"the request failed: {error or type(error).__name__}"[:200])
            if not self._listens():
                raise BotFailure(Fault("crash", reason, lost=True, halt="outage")) from None
            fault = late if isinstance(error, TimeoutError) else Fault("crash", reason)
            raise BotFailure(fault) from None
        finally:
            connection.close()
        return answer

    def _listens(self) -> bool:
        """Whether the player is still there, so that a failed request was its own doing."""
        time.sleep(_DYING_SECONDS)
        with contextlib.suppress(OSError), socket.create_connection(self._place, SHOWDOWN_SECONDS):
            return True
        return False


class _Deadline(threading.Timer):
    """A limit on a whole exchange. A socket's own timeout starts anew with every byte."""

    def __init__(self, sock: socket.socket, seconds: float) -> None:
        super().__init__(seconds, self._cut)
        self.daemon = True
        self._sock, self._passed = sock, False

    def _cut(self) -> None:
        self._passed = True
        with contextlib.suppress(OSError):
            self._sock.shutdown(socket.SHUT_RDWR)

    def __enter__(self) -> None:
        self.start()

    def __exit__(self, *_: Any) -> None:
        self.cancel()
        if self._passed:
            raise TimeoutError
