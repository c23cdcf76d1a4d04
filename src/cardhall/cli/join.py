"""`cardhall join`."""

import contextlib
import json
import secrets
from typing import Annotated

import typer

from cardhall.cli.common import GameOptions, Json, OwnGame, option_values
from cardhall.cli.network import Hands, Password
from cardhall.core.errors import CardhallError


def command(
    address: Annotated[
        str, typer.Argument(metavar="HOST:PORT", help="A server, a table's link, or acpc://...")
    ],
    bot: Annotated[
        str | None, typer.Option(metavar="SPEC", help="The bot that plays. Default: you do.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="Your name at the table.")] = None,
    table: Annotated[str | None, typer.Option(metavar="ID", help="A table in a lobby.")] = None,
    seat: Annotated[int | None, typer.Option(help="The seat to take, from 0.")] = None,
    token: Annotated[str | None, typer.Option(help="Return to the seat that this holds.")] = None,
    new: Annotated[
        str | None, typer.Option(metavar="GAME", help="First create a table in the lobby.")
    ] = None,
    players: Annotated[
        int | None, typer.Option(help="With --new, how many join; bots fill the rest.")
    ] = None,
    hands: Hands = None,
    options: GameOptions = None,
    game: OwnGame = None,
    password: Password = None,
    as_json: Json = False,
) -> None:
    """Take a seat at a table, yourself or with a bot."""
    from cardhall.server.client import join
    from cardhall.terminal.guest import Guest

    if new:
        from cardhall.server.creating import create_table

        values = option_values(options)
        table = create_table(address, new, values, players=players, hands=hands, password=password)
    elif options or hands is not None or players is not None:
        raise CardhallError("--players, --hands and -o describe a new table; add --new GAME")
    token = token or secrets.token_hex(16)
    player = bot or Guest(address, token)
    with contextlib.suppress(KeyboardInterrupt):
        result = join(
            address,
            player,
            name=name or (None if bot else "Player"),
            table=table,
            seat=seat,
            password=password,
            token=token,
            game=game,
        )
        print(json.dumps(result.to_dict() | {"seat": result.seat}) if as_json else result)
