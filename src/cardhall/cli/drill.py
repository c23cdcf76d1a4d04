"""`cardhall drill`."""

import contextlib
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardhall.cli.common import Json, Seed
from cardhall.cli.solve import given, option
from cardhall.support.errors import CardhallError, whole_number
from cardhall.support.words import say

if TYPE_CHECKING:
    from cardhall.poker import Chart, Solution


def command(
    saved: Annotated[
        Path | None,
        typer.Argument(
            metavar="[SOLUTION]",
            help="A file from `solve --out` or `preflop --out`. Without one, a preflop chart.",
        ),
    ] = None,
    seats: Annotated[int | None, option("N", "Of the chart, without a file; 6 by default.")] = None,
    stack: Annotated[float | None, option("BB", "The same; 100 by default.")] = None,
    seat: Annotated[str | None, option("NAME", "oop, ip, or such as BTN; any by default.")] = None,
    node: Annotated[str, option("PATH", "Where each hand starts: 'check, bet 28'.")] = "",
    streets: Annotated[int, option("N", "End a hand after so many streets.")] = 3,
    hands: Annotated[int, option("N", "How many to play.")] = 20,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Play a solved spot or a chart, and be scored."""
    from cardhall import poker
    from cardhall.terminal.drill import run_drill

    table = given(seats=seats, stack=stack)
    if saved and table:
        raise CardhallError(
            "a file gives its own table, so --seats and --stack cannot be given too"
        )
    whole_number("the count of hands", hands, 1, 10**6)
    solved = _opened(saved) if saved else poker.preflop(**table)
    drill = poker.Drill(solved, seat=seat, node=node, streets=streets, seed=seed)
    for note in getattr(solved, "notes", ()):
        say(note)
    with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
        run_drill(drill, hands)
    if as_json:
        print(json.dumps(drill.score | {"unit": drill.unit, "played": drill.choices}))


def _opened(path: Path) -> "Solution | Chart":
    from cardhall.poker import Chart, Solution
    from cardhall.support.archive import reading_archive

    try:
        with reading_archive(path, "chart"):
            pass
    except CardhallError:
        return Solution.open(path)
    return Chart.open(path)
