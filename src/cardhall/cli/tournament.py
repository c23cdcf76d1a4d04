"""`cardhall tournament`."""

import functools
import itertools
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from cardhall.arena.settings import TournamentSettings
from cardhall.cli import runs
from cardhall.cli.common import GameArgument, Json, option_values


class Command(TyperCommand):
    """Lets `--against` take every word up to the next flag."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words: list[str] = []
        listing = False
        for word in args:
            if word.startswith("-"):
                listing = word.partition("=")[0] == "--against"
            elif listing and words[-1] != "--against":
                words.append("--against")
            words.append(word)
        return super().parse_args(ctx, words)


@runs.with_flags(TournamentSettings)
def command(
    game: GameArgument,
    bots: Annotated[
        list[str], typer.Argument(metavar="BOT", help="Bots, or folders of bots' files.")
    ],
    *,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Rank many bots, or compare versions of one, on the same deals.

    Without --out, the run gets a new folder under runs/.
    """
    from cardhall.arena.tournament import tournament

    folder = out = settings["out"]
    if not (out or settings["resume"]):
        numbered = (Path("runs", f"tournament-{number}") for number in itertools.count(1))
        folder = next(path for path in numbered if not path.exists())
    settings["options"] = option_values(settings["options"])
    settings |= {"against": settings["against"] or None, "out": folder}
    work = functools.partial(tournament, game, bots, **settings)
    result = runs.carry_out(game, work, as_json)
    report = runs.command_line("report", folder)
    print(f"\nStandings and feedback are in {folder}. For a page: {report}", file=sys.stderr)
    runs.leave_if_interrupted(result, folder, *([] if out else ["--out", str(folder)]))
