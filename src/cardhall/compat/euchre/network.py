"""EuchrePy's server and console client, over Cardhall's."""

import contextlib
import threading
from collections.abc import Sequence
from typing import Any

from cardhall.compat.euchre.console import Console
from cardhall.compat.euchre.players.built_in import PORT, standard_rules
from cardhall.games.euchre.record import SEATS
from cardhall.net.client.remote_seat import join
from cardhall.net.result import TableResult
from cardhall.net.server.hosting import Host
from cardhall.support.errors import whole_number
from cardhall.support.sockets import LOOPBACK
from cardhall.support.words import say

_PARTNERS_FIRST = (0, 2, 1, 3)
_CLOCK_SECONDS, _GRACE_SECONDS = 300, 10


def open_table(
    bots: Sequence[Any], names: Sequence[Any], host: str, port: int, **settings: Any
) -> Host:
    """Listen for a player for each seat whose bot is None."""
    table = Host(
        standard_rules(),
        bots,
        names=names,
        host=host,
        port=port,
        join_order=[seat for seat in _PARTNERS_FIRST if bots[seat] is None],
        clock=_CLOCK_SECONDS,
        grace=_GRACE_SECONDS,
        stand_in="basic",
        on_notice=say,
        **settings,
    )
    say(f"Hosting euchre at {table.address}. Waiting for {bots.count(None)} to join.")
    return table


class GameServer:
    """Listens from its construction, and keeps the program alive until its game ends."""

    def __init__(
        self, host: str = LOOPBACK, port: int = PORT, hb_port: object = None, player_count: int = 4
    ) -> None:
        people = whole_number("the player count", player_count, 1, SEATS)
        places = [_PARTNERS_FIRST.index(seat) - people for seat in range(SEATS)]
        bots = [None if place < 0 else "basic" for place in places]
        names = [None if place < 0 else f"AI{place}" for place in places]
        self._table = open_table(bots, names, host, port)
        self.port = self._table.port
        self._keeper = threading.Thread(target=self._table.wait, name="euchre server", daemon=False)
        self._keeper.start()

    def wait(self) -> TableResult:
        """Block until the game ends. Ctrl-C ends it early."""
        try:
            while self._keeper.is_alive():
                self._keeper.join(0.2)  # Windows delivers Ctrl-C only between waits
        except KeyboardInterrupt:
            self.shutdown()
        return self._table.result

    def shutdown(self) -> None:
        self._table.close()


def connect(
    host: object = None,
    port: object = None,
    server_host: str = LOOPBACK,
    server_port: int | str = PORT,
    server_hb_port: object = None,
    name: str = "Player",
) -> None:
    """Play at a server's table, from this terminal. The client needs no port of its own."""
    place = f"[{server_host}]" if ":" in server_host else server_host
    with contextlib.suppress(KeyboardInterrupt):
        print(join(f"{place}:{server_port}", Console(), name=name))
