"""`cardhall export`."""

import enum
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardhall.cli.common import Encoding, OwnGame
from cardhall.support.errors import CardhallError, printable
from cardhall.support.files import replacing
from cardhall.support.words import plural, say

if TYPE_CHECKING:
    from cardhall.records.selection import Selection
    from cardhall.records.tables import Columns, Row


class Rows(enum.StrEnum):
    hands = "hands"
    seats = "seats"
    decisions = "decisions"


def command(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="Files, folders or zips of recorded hands."),
    ],
    out: Annotated[
        Path | None, typer.Option(help="A .parquet or .csv file; by default, print CSV.")
    ] = None,
    rows: Annotated[
        Rows, typer.Option(case_sensitive=False, help="What each row stands for.")
    ] = Rows.hands,
    player: Annotated[str | None, typer.Option(help="Only this player's rows.")] = None,
    game: OwnGame = None,
    encoding: Encoding = None,
) -> None:
    """Write recorded hands or decisions as Parquet or CSV."""
    from cardhall.records.selection import Selection
    from cardhall.records.tables import write_csv, write_parquet
    from cardhall.terminal.progress import progress_bar

    if out and out.suffix.lower() not in (".parquet", ".csv"):
        raise CardhallError(f"--out must end in .parquet or .csv, unlike {printable(str(out))}")
    if out and any(out.resolve() == file.resolve() for file in files):
        raise CardhallError("--out names a file that is being read; choose another")
    chosen = Selection(
        files, say, player=player, game=game, trusting=rows is Rows.hands, encoding=encoding
    )
    columns, table = _table(chosen, rows)
    if out is None:
        write_csv(sys.stdout, columns, table)
    else:
        with replacing(out) as file, progress_bar("exporting"):
            if out.suffix.lower() == ".csv":
                count = write_csv(file, columns, table)
            else:
                count = write_parquet(file.buffer, columns, table)
        print(f"Wrote {plural(count, 'row')} to {printable(str(out))}.")
    print(chosen.tally, file=sys.stderr)
    if chosen.skipped:
        raise typer.Exit(1)


def _table(chosen: "Selection", rows: Rows) -> tuple["Columns", Iterator["Row"]]:
    """The first hand's game decides the columns."""
    from cardhall.records.export import shape_of

    hands = iter(chosen)
    first = next(hands, None)
    if first is None:
        print(chosen.tally, file=sys.stderr)
        raise typer.Exit(1)
    game = first[0].game
    shape = shape_of(rows, game)

    def table() -> Iterator["Row"]:
        for hand, seats in itertools.chain([first], hands):
            if (name := hand.game.name) != game.name:
                raise CardhallError(f"one table holds one game, not both {game.name} and {name}")
            for row in shape.rows(hand, seats):
                yield *row, chosen.file

    return {**shape.columns, "file": str}, table()
