"""One client's outbox. A table never waits for a client."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from cardhall.bots.protocol import ViewForm, encode
from cardhall.net.server.refusal import Refusal
from cardhall.net.server.store import Store
from cardhall.net.server.transport.uvicorn_protocols import DirectWebSocket


class Connection:
    """Messages go out on the loop's next turn, once the store holds all that they tell of."""

    def __init__(self, socket: DirectWebSocket, unsent_bytes: int, store: Store) -> None:
        self.form: ViewForm = "json"
        self.updates = self.in_browser = False
        self.sends: Sequence[str] = ()
        self.seat: int | None = None
        self.closed = False
        self._socket, self._unsent_bytes, self._store = socket, unsent_bytes, store
        self._outbox: list[bytes] = []
        self.done = asyncio.Event()
        """Set once it is closed, and its last message has been written."""

    def send(self, message: Mapping[str, Any]) -> None:
        self.send_encoded(encode(message).encode())

    def send_encoded(self, text: bytes) -> None:
        if not self.closed:
            if not self._outbox:
                self._store.after_commit(self._flush)
            self._outbox.append(text)

    def refuse(self, refusal: Refusal, *, fatal: bool = False, **more: Any) -> None:
        self.send({"type": "error", **refusal.to_dict(), "fatal": fatal, **more})
        if fatal:
            self.close()

    def close(self) -> None:
        """Take no more messages. Those already taken are still sent."""
        self.closed = True
        self._store.after_commit(lambda safe: self.done.set())

    def _flush(self, safe: bool) -> None:
        texts, self._outbox = self._outbox, []
        # A client that has stopped reading is dropped. It may come back with its token.
        if not safe or self._socket.write(texts) > self._unsent_bytes:
            self.close()
