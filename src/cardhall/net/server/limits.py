"""How much a server takes, and the bucket that meters a rate."""

import time
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Those "an address" do not bind the server's own machine."""

    message_bytes: int = 16_384
    """Of a client's WebSocket message, and of a request's body."""
    messages_a_second: float = 50
    """On one connection. An action that is played does not count."""
    requests_a_second: float = 50
    """From an address, new WebSockets included."""
    burst_seconds: float = 4
    """How many seconds' worth of either rate may come at once."""
    wrong_passwords_a_minute: float = 10
    work_seconds_a_minute: float = 40
    """Of CPU time for an address's equities, insights, uploads and reviews."""
    solve_seconds: float = 20
    """Of CPU time for one solve of the site, roughly. A flop that would take more is estimated."""
    solve_bytes: int = 300_000_000
    """Of one solve. Twice this is kept in all."""
    upload_bytes: int = 64_000_000
    """Of all the large bodies that are arriving, waiting or being read."""
    upload_bytes_an_address: int = 24_000_000
    upload_bytes_a_second: float = 20_000
    """The slowest that a body may arrive, after `greeting_seconds`."""
    connections: int = 4000
    connections_an_address: int = 200
    spectators: int = 100
    tables: int = 1000
    tables_an_address: int = 20
    outside_bots: int = 40
    """Seats held at once by offered bots that are not built in."""
    finished_tables: int = 10_000
    """Older ones are deleted. The leaderboard keeps their results."""
    hands: int = 10_000
    actions_a_hand: int = 1000
    """Past this, safe defaults finish the hand. Deep stacks could otherwise raise for ever."""
    unsent_bytes: int = 1_000_000
    stall_seconds: float = 15
    """How long a client may refuse to read, or pause within a request's body."""
    greeting_seconds: float = 10
    """To send `join`, `watch` or a whole HTTP request."""
    ping_seconds: float = 15
    bot_seconds: float = 120
    """For a move of the server's own bot, if the table's clock is shorter."""
    waiting_seat_seconds: float = 300
    """How long a table that has not started keeps the seat of a player who is gone."""
    idle_seconds: float = 3600
    """How long a table lasts with nobody connected."""


class Bucket:
    """Allows `rate` events a second, and `size` at once."""

    def __init__(self, rate: float, size: float) -> None:
        self._rate, self._size = rate, size
        self._level = size
        self._filled_at = time.monotonic()

    @property
    def empty(self) -> bool:
        now = time.monotonic()
        self._level = min(self._size, self._level + (now - self._filled_at) * self._rate)
        self._filled_at = now
        return self._level < 1

    def take(self) -> bool:
        if self.empty:
            return False
        self._level -= 1
        return True

    def give(self, amount: float) -> None:
        self._level += amount


class Buckets:
    """A bucket for each of the latest addresses."""

    _REMEMBERED = 10_000

    def __init__(self, rate: float, size: float) -> None:
        self._shape = rate, size
        self._buckets: dict[str, Bucket] = {}

    def __getitem__(self, address: str) -> Bucket:
        bucket = self._buckets.pop(address, None) or Bucket(*self._shape)
        self._buckets[address] = bucket
        if len(self._buckets) > self._REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        return bucket
