"""`cardhall leaks`."""

import json
import sys
from typing import Annotated

import typer

from cardhall.cli.common import Encoding, Json, OwnGame, RecordPaths
from cardhall.support.words import say


def command(
    paths: RecordPaths,
    player: Annotated[
        str, typer.Option(metavar="NAME", help="Whose play to study; hero is a history's owner.")
    ] = "hero",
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
    """Find the habits that cost a player most."""
    from cardhall.analysis.leaks.study import study
    from cardhall.records.selection import Selection
    from cardhall.terminal.progress import progress_bar
    from cardhall.terminal.screen import Screen

    chosen = Selection(paths, say, player=player, game=game, trusting=True, encoding=encoding)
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
