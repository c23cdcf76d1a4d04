"""`cardhall match`."""

import functools
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from cardhall.arena.settings import MatchSettings
from cardhall.cli import runs
from cardhall.cli.common import GameArgument, Json, option_values
from cardhall.cli.compiling import NOTICE, compile_ahead


@runs.with_flags(MatchSettings)
def command(
    game: GameArgument,
    bots: Annotated[
        list[str],
        typer.Argument(metavar="BOT", help="Two or more. The last fills any seats left."),
    ],
    *,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Compare bots on the same deals."""
    from cardhall.arena.match import match

    settings["options"], out = option_values(settings["options"]), settings["out"]
    work = functools.partial(match, game, bots, **settings)
    result = runs.carry_out(game, work, as_json)
    if fault := result._first_fault():
        own_game = ["--game", game] if game.lower().endswith(".py") else []
        folder = out if out and settings["log"] else Path("runs", str(result.seed))
        show = runs.command_line("replay", folder, "--deal", fault.deal, *own_game)
        if folder != out:
            seed = ["--seed", result.seed] if settings["seed"] is None else []
            more = [*seed, "--strict", "--out", folder, "--log"]
            again = [word for word in sys.argv[1:] if word != "--resume"]
            show = f"{runs.command_line(*again, *more)}\n  then: {show}"
        if as_json:
            print(result._closing()[-1], file=sys.stderr)
        print(f"See it: {show}", file=sys.stderr if as_json else sys.stdout)
    runs.leave_if_interrupted(result, out)
    if NOTICE.count:
        compile_ahead(game)
    if result.stopped == "fault":
        raise typer.Exit(1)
