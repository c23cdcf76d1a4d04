"""`cardhall leaks`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from cardhall.cli.common import Json, OwnGame
from cardhall.cli.replay import Encoding


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", help="Runs' folders, hand logs, PHH, sites' histories or zips."
        ),
    ],
    player: Annotated[str, typer.Option(metavar="NAME", help="Whose play to study.")],
    baseline: Annotated[str, typer.Option(metavar="BOT", help="The bot to compare with.")] = "best",
    all_spots: Annotated[
        bool, typer.Option("--all-spots", help="Report habits that similar opponents share, too.")
    ] = False,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="BOT",
            help="A bot of a run that you did not start, to replay spots with; repeatable.",
        ),
    ] = None,
    replay: Annotated[
        bool, typer.Option(help="Price findings by playing their spots again with the run's bots.")
    ] = True,
    game: OwnGame = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Show where a player wins and loses, and the habits that cost it most."""
    from cardhall.analysis.leaks.study import study
    from cardhall.core.catalog import game as load_game
    from cardhall.records.selection import Selection
    from cardhall.terminal.progress import progress_bar
    from cardhall.terminal.screen import Screen

    own = load_game(game) if game else None
    chosen = Selection(paths, _warn, player=player, game=own, trusting=True, encoding=encoding)
    with progress_bar("looking for leaks") as update:
        (found,) = study(
            chosen,
            baseline=baseline,
            all_spots=all_spots,
            bots=bot or (),
            replay=replay,
            progress=update,
        )
    if as_json:
        print(json.dumps(found.to_dict()))
    else:
        Screen().show(f"{found}\n")
    print(chosen.tally, file=sys.stderr if as_json else sys.stdout)
    if chosen.skipped:
        raise typer.Exit(1)


def _warn(line: str) -> None:
    print(line, file=sys.stderr)
