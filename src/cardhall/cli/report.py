"""`cardhall report`."""

import functools
import json
from pathlib import Path
from typing import Annotated

import typer

from cardhall.cli.common import Encoding, Json, OwnGame
from cardhall.support.errors import CardhallError, printable
from cardhall.support.files import write_atomically
from cardhall.support.words import say

_PAGE = "report.html"


def command(
    folder: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH",
            help="The --out folder of a match or a tournament; or any records, with --player.",
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(help=f"The page to write; by default {_PAGE}, in a run's folder.")
    ] = None,
    player: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Whose leaks to show; repeatable.")
    ] = None,
    all_spots: Annotated[
        bool, typer.Option("--all-spots", help="Also show habits that the opponents share.")
    ] = False,
    replay: Annotated[
        bool, typer.Option(help="Price leaks by playing their spots again with the run's bots.")
    ] = True,
    game: OwnGame = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Write a run's results and its bots' leaks as one HTML page."""
    from cardhall.analysis.leaks.study import study
    from cardhall.records.log import LOG_NAME
    from cardhall.records.selection import Selection
    from cardhall.report.page import records_page, run_page
    from cardhall.terminal.progress import progress_bar

    for path in folder:
        if not path.exists():
            raise CardhallError(f"{printable(str(path))} is not a folder or a file")
    run, players = folder[0], player or []
    is_run = len(folder) == 1 and run.is_dir() and (not players or (run / LOG_NAME).exists())
    if not is_run and not players:
        raise CardhallError("these records are not one run's folder, so name a --player to study")
    out = out or (run / _PAGE if is_run else Path(_PAGE))
    if out.suffix.lower() not in (".html", ".htm"):
        raise CardhallError(f"--out must end in .html, unlike {printable(str(out))}")
    sole = players[0] if len(players) == 1 else None
    chosen = Selection(
        folder, say, player=None if is_run else sole, game=game, trusting=True, encoding=encoding
    )
    with progress_bar("reading hands") as update:
        studying = functools.partial(study, all_spots=all_spots, replay=replay, progress=update)
        if is_run:
            page = run_page(run, chosen, players, studying, update)
        else:
            page = records_page(chosen, [] if sole else players, studying)
    write_atomically(out, page)
    if as_json:
        print(json.dumps({"page": str(out), **chosen.tally.to_dict()}))
    else:
        read = f" {chosen.tally}" if chosen.tally.hands else ""
        print(f"Wrote {printable(str(out))}.{read}")
