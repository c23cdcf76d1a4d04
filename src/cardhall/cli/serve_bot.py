"""`cardhall serve-bot`."""

import contextlib
from typing import Annotated

import typer

from cardhall.cli.common import Host, Port, Seed
from cardhall.support.sockets import LOOPBACK, address_to_share, listen


def command(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A hold'em bot's spec.")],
    host: Host = LOOPBACK,
    port: Port = 4000,
    seed: Seed = None,
) -> None:
    """Let a bot answer a dealer over HTTP."""
    from cardhall.bots.loading.entry import Entry
    from cardhall.games.holdem.bridges.http_player import PlayerApplication, PlayerServer

    entry = Entry(bot)
    # It listens only once the bot is ready, as a dealer waits just 5 s for an answer.
    with (
        contextlib.closing(PlayerApplication(entry, seed)) as application,
        PlayerServer(listen(host, port), application) as server,
        contextlib.suppress(KeyboardInterrupt),
    ):
        print(f"{entry.name} is answering at http://{address_to_share(server.socket)}", flush=True)
        server.serve_forever()
