"""`cardhall host`."""

import contextlib
import json
from pathlib import Path
from typing import Annotated

import typer

from cardhall.cli.common import GameArgument, GameOptions, Host, Json, Port, option_values
from cardhall.cli.network import Hands, Origins, Password
from cardhall.support.errors import CardhallError, whole_number
from cardhall.support.sockets import LOOPBACK, listen
from cardhall.support.words import say


def command(
    game: GameArgument,
    players: Annotated[int, typer.Option(help="How many will join over the network.")] = 1,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot", metavar="SPEC", help="A bot for the next seat; the last fills the rest."
        ),
    ] = None,
    hands: Hands = None,
    clock: Annotated[float, typer.Option(help="Seconds for each turn.")] = 60,
    pace: Annotated[
        float | None,
        typer.Option(help="Seconds before a bot's move. Default: 1 with a browser, else 0."),
    ] = None,
    partners: Annotated[
        bool, typer.Option("--partners", help="Seat the players as a team, not side by side.")
    ] = False,
    out: Annotated[Path | None, typer.Option(help="A folder to log the hands in.")] = None,
    options: GameOptions = None,
    host: Host = LOOPBACK,
    port: Port = 8000,
    password: Password = None,
    origins: Origins = None,
    as_json: Json = False,
) -> None:
    """Host one table, which starts when its players have joined."""
    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(listen(host, port))
        from cardhall.bots.lineup import fill_seats
        from cardhall.bots.spec import parse_spec
        from cardhall.core.catalog import adapted_to_bridges, game_and_table_options
        from cardhall.net.server import hosting
        from cardhall.net.server.transport.running import tune_for_serving
        from cardhall.records.log import hand_logger

        whole_number("--players", players, 0, 10)
        bots = bots or []
        wanted = players + len(bots)
        chosen, for_table = game_and_table_options(game, option_values(options), max(2, wanted))
        if wanted > chosen.seats:
            raise CardhallError(
                f"{chosen.name} has {chosen.seats} seats here, too few for {players} "
                f"to join and {len(bots)} from --bot"
            )
        kinds = [parse_spec(spec).kind for spec in bots]
        chosen = adapted_to_bridges(chosen, kinds)
        for kind in chosen.spec.bridges.keys() & kinds:
            for_table = {**chosen.spec.bridges[kind].table_options, **for_table}
        lineup = [*[None] * players, *fill_seats(bots or ["best"], chosen.seats - players)]
        order = (
            [seat for team in chosen.teams for seat in team] if partners else range(chosen.seats)
        )
        table = hosting.Host(
            chosen,
            [lineup[order.index(seat)] for seat in range(chosen.seats)],
            listener=listener,
            table_options=for_table,
            hands=hands,
            clock=clock,
            pace=pace or 0,
            browser_pace=1 if pace is None else 0,
            password=password,
            origins=origins or (),
            on_notice=say,
            on_hand=stack.enter_context(hand_logger(out, chosen)) if out else None,
        )
        tune_for_serving()
        with contextlib.suppress(KeyboardInterrupt), table:
            say(f"Hosting {chosen.name} at {table.link}")
            if players:
                say(f"Waiting for {players} to open that, or run: cardhall join {table.address}")
            table.wait()
    print(json.dumps(table.result.to_dict()) if as_json else table.result)
    if table.result.ending == "error":
        raise typer.Exit(1)
