"""`cardhall review`."""

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from cardhall.cli.common import Encoding, Json, OwnGame, RecordPaths, numbers
from cardhall.cli.runs import Jobs
from cardhall.support.words import say

if TYPE_CHECKING:
    from cardhall.analysis.review.reviewer import Graded
    from cardhall.analysis.review.summary import Summary

_SHOWN_UNASKED = 200


def command(
    files: RecordPaths,
    player: Annotated[str | None, typer.Option(help="Only this player's decisions.")] = None,
    hand: Annotated[int | None, typer.Option(help="Only the hand with this number.")] = None,
    ranges: Annotated[
        bool,
        typer.Option("--ranges", help="Show the assumed ranges, and a command to solve each spot."),
    ] = False,
    against: Annotated[
        list[str] | None,
        typer.Option(
            "--range", metavar="[NAME=]RANGE", help="What the opponents hold, or one; repeatable."
        ),
    ] = None,
    prizes: Annotated[
        str | None, typer.Option(metavar="LIST", help="A tournament's prizes, such as 50,30,20.")
    ] = None,
    rake: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Of each pot, such as 0.05; by default the record's."),
    ] = None,
    effort: Annotated[float, typer.Option(help="Sample this many times the usual deals.")] = 1,
    jobs: Jobs = 1,
    show_all: Annotated[
        bool, typer.Option("--all", help=f"List every decision, not the first {_SHOWN_UNASKED}.")
    ] = False,
    game: OwnGame = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Grade each decision of recorded hands."""
    from cardhall.analysis.review.records import graded_batches
    from cardhall.analysis.review.reviewer import ReviewSettings
    from cardhall.analysis.review.summary import Summary
    from cardhall.records.selection import Selection
    from cardhall.terminal.progress import progress_bar

    summary = Summary()
    chosen = Selection(files, say, player=player, number=hand, game=game, encoding=encoding)
    everything = Selection(
        files, lambda _: None, game=chosen.game, trusting=True, encoding=encoding
    )
    settings = ReviewSettings(
        effort=effort,
        against=_by_name(against) if against else None,
        prizes=None if prizes is None else numbers("prizes", prizes),
        rake=rake,
        ranges=ranges,
    )
    batches = graded_batches(chosen, everything, summary, settings, jobs, progress_bar)
    if as_json:
        _print_json(batches, summary)
    else:
        _print_text(batches, summary, sys.maxsize if show_all else _SHOWN_UNASKED, ranges)
    print(chosen.tally, file=sys.stderr if as_json else sys.stdout)
    if chosen.skipped:
        raise typer.Exit(1)


def _by_name(ranges: list[str]) -> dict[str | None, str]:
    """None stands for every other opponent."""
    parts = [text.rpartition("=") for text in ranges]
    return {name or None: hands for name, _, hands in parts}


def _print_json(batches: Iterator[list["Graded"]], summary: "Summary") -> None:
    lead = '{"decisions": ['
    for batch in batches:
        for decision in batch:
            print(lead, json.dumps(decision.to_dict()), sep="\n", end="")
            lead = ","
    print("" if summary.count else lead, "],", json.dumps(summary.to_dict())[1:])


def _print_text(
    batches: Iterator[list["Graded"]], summary: "Summary", most: int, ranges: bool
) -> None:
    from cardhall.analysis.review.summary import assumptions, listing
    from cardhall.terminal.screen import Screen

    screen, listed = Screen(), 0
    for batch in batches:
        if shown := batch[: most - listed]:
            screen.show(listing(shown, summary.unit))
            listed += len(shown)
            for decision in shown if ranges else ():
                print("", *assumptions(decision), sep="\n")
    if summary.count > listed:
        print(f"and {summary.count - listed:,} more; list them with --all")
    screen.show(f"\n{summary}\n" if listed else f"{summary}\n")
