"""`cardhall preflop`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardhall.cli.common import INTERRUPTED, Json, numbers
from cardhall.cli.solve import check_writable, given, option, read_locks, unused_path
from cardhall.support.errors import CardhallError, Interrupted
from cardhall.support.words import say

if TYPE_CHECKING:
    from cardhall.poker import Chart

Seats = Annotated[int | None, option("N", "Two to nine.")]
Ante = Annotated[float | None, option("BB", "Each player's ante.")]
BigBlindAnte = Annotated[float | None, option("BB", "An ante that the big blind alone posts.")]
Prizes = Annotated[str | None, option("LIST", "Play for these, from the first place: 50,30,20.")]
NodePath = Annotated[str, option("PATH", "The node to show: 'fold, allin' or 'button opens, BB'.")]
Hands = Annotated[str | None, option("RANGE", "List these hands' mixes and values.")]


def command(
    seats: Seats = None,
    stack: Annotated[
        str | None, option("BB", "100 by default. Or one a seat, from under the gun: 40,25,60.")
    ] = None,
    ante: Ante = None,
    bb_ante: BigBlindAnte = None,
    straddles: Annotated[str | None, option("LIST", "From under the gun: 2, or 2,4.")] = None,
    rake: Annotated[float | None, option("SHARE", "Of a pot that sees a flop: 0.05.")] = None,
    rake_cap: Annotated[float | None, option("BB", "The most rake.")] = None,
    prizes: Prizes = None,
    limps: Annotated[
        bool | None, typer.Option("--limps/--no-limps", help="By default only the blinds limp.")
    ] = None,
    opens: Annotated[str | None, option("SIZES", "Such as 2.5, or '2,3; SB: 3.5'.")] = None,
    three_bets: Annotated[
        str | None, option("SIZES", "Multiples of the open; '3; oop: 4' by default.")
    ] = None,
    four_bets: Annotated[str | None, option("SIZES", "'2.2; oop: 2.4' by default.")] = None,
    players: Annotated[int | None, option("N", "The most in one pot; 4 by default.")] = None,
    lock: Annotated[
        list[str] | None,
        option("LOCK", "Fix a node, as in 'button: raise = 22+,A2+; fold = rest'; repeatable."),
    ] = None,
    target: Annotated[
        float | None, option("BB", "The most that a seat may gain a hand; 0.001 by default.")
    ] = None,
    max_iterations: Annotated[int | None, option("N", "Stop after this many.")] = None,
    max_memory: Annotated[int | None, option("MB", "Refuse a tree that needs more.")] = None,
    saved: Annotated[
        Path | None, option("FILE", "Open a chart; with --target, go on solving it.", "--open")
    ] = None,
    out: Annotated[Path | None, option("FILE", "Save the chart.")] = None,
    node: NodePath = "",
    hands: Hands = None,
    as_json: Json = False,
) -> None:
    """Solve hold'em before the flop, for chips or prizes. Amounts are in big blinds."""
    from cardhall.poker.charts.chart import TARGET, Chart
    from cardhall.poker.charts.settings import read_settings

    table = table_options(stack, prizes, seats=seats, ante=ante, bb_ante=bb_ante)
    table |= given(straddles=straddles and numbers("straddles", straddles), limps=limps)
    table |= given(rake=rake, rake_cap=rake_cap, players=players)
    table |= given(opens=opens, three_bets=three_bets, four_bets=four_bets)
    locks, most_bytes = read_locks(lock), max_memory and max_memory * 10**6
    if saved and table:
        raise CardhallError("--open takes the table from its file, so it cannot be given too")
    if saved:
        chart = Chart.open(saved, max_memory=most_bytes)
        chart = chart._with_locks(locks) if locks else chart
    else:
        chart = Chart(read_settings(**table), locks, most_bytes)
    check_writable(out)
    chart.node(node)  # refuses a wrong path now, and not after the solving
    listed, goal = listed_hands(hands), given(target=target, max_iterations=max_iterations)
    status, solves = 0, bool(goal) or not chart.iterations
    if solves:
        try:
            _solve(chart, goal)
        except Interrupted:
            status, out = INTERRUPTED, out or unused_path(".chart")
    if out:
        chart.save(out)
    show(chart, node, listed, as_json)
    if solves and max(chart._gains_in_chips()) > (target := goal.get("target", TARGET)):
        again = f"; go on with: cardhall preflop --open {out} --target {target:g} --out {out}"
        say("Stopped short of the target" + (again if out else ""))
    raise typer.Exit(status)


def table_options(stack: str | None, prizes: str | None, **others: Any) -> dict[str, Any]:
    """The keywords that were given, with lists read from their text."""
    if stack is not None:
        stacks = numbers("stacks", stack)
        others["stack"] = stacks[0] if len(stacks) == 1 else stacks
    if prizes is not None:
        others["prizes"] = numbers("prizes", prizes)
    return given(**others)


def listed_hands(hands: str | None) -> list[str]:
    from cardhall.poker import Range
    from cardhall.poker.ranges.combos import CELL_NAMES

    if hands is None:
        return []
    weights = [weight for row in Range(hands).grid() for weight in row]
    return [name for name, weight in zip(CELL_NAMES, weights, strict=True) if weight]


def show(chart: "Chart", path: str, hands: list[str], as_json: bool) -> None:
    from cardhall.terminal.charts import show_chart_node, show_seats

    totals, node = chart.to_dict(), chart.node(path).to_dict()
    if as_json:
        print(json.dumps(totals | {"node": node}))
        return
    if not node["path"]:
        show_seats(totals, totals.get("stacks", totals["stack"]))
    show_chart_node(node, hands)


def _solve(chart: "Chart", goal: dict[str, Any]) -> None:
    from rich.console import Console

    from cardhall.poker.solver.memory import bytes_text

    size = f"solving in {bytes_text(chart.memory)}"
    with Console(stderr=True, quiet=not sys.stderr.isatty()).status(size) as line:

        def progress(iterations: int, gain: float) -> None:
            adds = f"a best response adds {100 * gain:.2f} bb/100"
            line.update(f"{size} · {iterations:,} iterations · {adds}")

        chart.resume(**goal, progress=progress)
