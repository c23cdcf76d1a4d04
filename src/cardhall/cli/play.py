"""`cardhall play`."""

from pathlib import Path
from typing import Annotated

import typer

from cardhall.cli.common import GameArgument, GameOptions, Seed, option_values
from cardhall.cli.compiling import compile_ahead
from cardhall.support.errors import whole_number


def command(
    game: GameArgument,
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="BOT", help="Your opponents, from your left. Default: best."),
    ] = None,
    hands: Annotated[int | None, typer.Option(help="Stop after this many hands.")] = None,
    hints: Annotated[bool, typer.Option("--hints", help="Show what the search thinks.")] = False,
    name: Annotated[str, typer.Option(help="Your name at the table.")] = "Player",
    out: Annotated[Path | None, typer.Option(help="A folder to log the hands in.")] = None,
    seed: Seed = None,
    options: GameOptions = None,
) -> None:
    """Play in the terminal against bots."""
    from cardhall.bots.loading.entry import Entry
    from cardhall.core.catalog import game_and_table_options
    from cardhall.terminal.local_game import play

    if hands is not None:
        whole_number("--hands", hands, 1, 10**9)
    rivals = [Entry(spec) for spec in bots or ["best"]]
    chosen, for_table = game_and_table_options(game, option_values(options), len(rivals) + 1)
    compile_ahead(game)
    table = chosen.table(seed=seed, **for_table)
    play(table, rivals, name=name, seed=seed, hands=hands, hints=hints, out=out)
