"""The player's side of the HTTP dealer protocol: any hold'em bot as a WSGI application."""

import functools
import json
import logging
import socket
import threading
from collections.abc import Iterable
from http import HTTPStatus
from socketserver import ThreadingMixIn
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from cardhall.bots.interface import Bot, BotLike
from cardhall.bots.loading.entry import Entry
from cardhall.bots.turns import Fault, take_turn
from cardhall.core.cards import parse_cards
from cardhall.games.holdem.approximate import ApproximateHoldem, StatedPosition
from cardhall.games.holdem.bridges.http_messages import SHOWDOWN_PATH, read_decision
from cardhall.support.errors import CardhallError

MAX_REQUEST_BYTES = 16_384
_USUAL_GAME = {"betting": "spread", "stack": 500, "blinds": (5, 10), "limit": 20}
_TRIALS = (
    StatedPosition(parse_cards("AsKd"), (), 2, pot=15, to_call=5, stack=495, most_raise=20),
    StatedPosition(
        parse_cards("7s7d"), parse_cards("2c9hQs"), 3, pot=30, to_call=0, stack=490, most_raise=20
    ),
    StatedPosition(
        parse_cards("Js4d"), parse_cards("2c9hQs4h8d"), 2, 90, to_call=9, stack=9, most_raise=0
    ),
)
_log = logging.getLogger("cardhall.http")


def wsgi_app(bot: BotLike, /, *, seed: int | None = None) -> WSGIApplication:
    """A WSGI application with which a hold'em bot answers an HTTP dealer."""
    return PlayerApplication(Entry(bot), seed)


@functools.cache
def _game(seats: int) -> ApproximateHoldem:
    return ApproximateHoldem(seats=seats, **_USUAL_GAME)


class PlayerApplication:
    def __init__(self, entry: Entry, seed: int | None) -> None:
        self._entry, self._seed = entry, seed
        self._bots: dict[int, Bot] = {}
        self._lock = threading.Lock()
        self._faults_told: set[str] = set()
        self._try_out()

    def _try_out(self) -> None:
        """Refuse a bot that needs more than a request tells. This also compiles what it uses."""
        try:
            for spot in _TRIALS:
                if fault := self._decide(spot)[1]:
                    raise CardhallError(
                        f"{self._entry.name} cannot play the HTTP dealer's spread game from a "
                        f"view with no history: {fault.reason}"
                    )
        finally:
            self.close()  # so that no bot remembers the trials

    def close(self) -> None:
        while self._bots:
            getattr(self._bots.popitem()[1], "close", lambda: None)()

    def _bot_for(self, game: ApproximateHoldem) -> Bot:
        spec = self._entry.spec
        made_for_a_game = spec is not None and spec.kind in ("built-in", "cmd")
        key = game.seats if made_for_a_game else 0
        if key not in self._bots:
            self._bots[key] = self._entry.make(game, self._seed)
        return self._bots[key]

    def _decide(self, spot: StatedPosition) -> tuple[int, Fault | None]:
        """The chips to add."""
        game = _game(spot.seats)
        state = game.state_at(spot)
        fault = take_turn(self._bot_for(game), state, state.view(0))
        verb, _, total = state.actions[-1].partition(" ")
        return (spot.to_call if verb == "call" else int(total or 0)), fault

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        content: Any
        try:
            status, content = self._answer(environ)
        except CardhallError as error:
            status, content = HTTPStatus.BAD_REQUEST, {"error": str(error)}
        body = json.dumps(content).encode()
        headers = [("Content-Type", "application/json"), ("Content-Length", str(len(body)))]
        start_response(f"{status.value} {status.phrase}", headers)
        return [body]

    def _answer(self, environ: WSGIEnvironment) -> tuple[HTTPStatus, Any]:
        if environ["REQUEST_METHOD"] != "POST":
            return HTTPStatus.METHOD_NOT_ALLOWED, {"error": "a dealer sends POST"}
        request, path = _read_json(environ), environ.get("PATH_INFO", "").strip("/")
        if f"/{path}" == SHOWDOWN_PATH:
            return HTTPStatus.OK, None
        if path:
            return HTTPStatus.NOT_FOUND, {"error": f"the paths are / and {SHOWDOWN_PATH}"}
        spot = read_decision(request)
        with self._lock:
            chips, fault = self._decide(spot)
        if fault and fault.kind not in self._faults_told:
            self._faults_told.add(fault.kind)
            _log.warning("%s had a fault, and answered 0: %s", self._entry.name, fault.reason)
        return HTTPStatus.OK, chips


def _read_json(environ: WSGIEnvironment) -> Any:
    length = str(environ.get("CONTENT_LENGTH") or "")
    if not (length.isdecimal() and len(length) < 10 and int(length) <= MAX_REQUEST_BYTES):
        raise CardhallError(f"a request has a Content-Length of at most {MAX_REQUEST_BYTES:,}")
    try:
        return json.loads(environ["wsgi.input"].read(int(length)))
    except (ValueError, RecursionError, OSError):
        raise CardhallError("the body is not JSON") from None


class _Handler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, format: str, *args: Any) -> None:
        pass


class PlayerServer(ThreadingMixIn, WSGIServer):
    """Serves a WSGI application on a socket that is already listening."""

    daemon_threads = True

    def __init__(self, listener: socket.socket, application: WSGIApplication) -> None:
        super().__init__(listener.getsockname()[:2], _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.server_name, self.server_port = listener.getsockname()[:2]
        self.setup_environ()
        self.set_app(application)

    def handle_error(self, request: Any, client_address: Any) -> None:
        _log.debug("a dealer hung up or fell silent", exc_info=True)
