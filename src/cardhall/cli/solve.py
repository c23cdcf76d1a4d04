"""`cardhall solve`."""

import contextlib
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardhall.cli.common import INTERRUPTED, Json
from cardhall.support.errors import CardhallError, Interrupted, printable
from cardhall.support.words import plural, say

if TYPE_CHECKING:
    from cardhall.poker import Node, Solution


def option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


def command(
    oop: Annotated[
        str | None,
        typer.Argument(
            metavar="OOP",
            help="The range that acts first. Or, alone, a line before the flop: "
            "'six seats, button opens, big blind calls'.",
        ),
    ] = None,
    ip: Annotated[str | None, typer.Argument(metavar="IP", help="The range in position.")] = None,
    board: Annotated[str | None, option("CARDS", "Three, four or five cards.")] = None,
    pot: Annotated[int | None, option("CHIPS", "The pot.")] = None,
    stack: Annotated[int | None, option("CHIPS", "What each player has behind.")] = None,
    bets: Annotated[
        str | None,
        option("SIZES", "50%,100%,allin by default. Or 'flop: 33%; turn oop: 75%; river: 75%'."),
    ] = None,
    raises: Annotated[
        str | None, option("SIZES", "100%,allin by default. 3x is three times the bet.")
    ] = None,
    max_raises: Annotated[int | None, option("N", "The most raises on one street.")] = None,
    allin_threshold: Annotated[
        float | None, option("SHARE", "A bet of this share of the stack goes all-in.")
    ] = None,
    rake: Annotated[float | None, option("SHARE", "Of the final pot, such as 0.05.")] = None,
    rake_cap: Annotated[float | None, option("CHIPS", "The most rake.")] = None,
    lock: Annotated[
        list[str] | None,
        option("LOCK", "Fix a node, as in 'bet 100: call = QQ+; fold = rest'; repeatable."),
    ] = None,
    target: Annotated[
        float | None, option("SHARE", "The exploitability to reach; 0.001 of the pot by default.")
    ] = None,
    max_iterations: Annotated[int | None, option("N", "Stop after this many.")] = None,
    max_memory: Annotated[int | None, option("MB", "Refuse a spot that needs more.")] = None,
    threads: Annotated[
        int | None, option("N", "Cores to use; all by default.", "--jobs", "--threads")
    ] = None,
    saved: Annotated[
        Path | None, option("FILE", "Open a solution; with --target, go on solving it.", "--open")
    ] = None,
    out: Annotated[Path | None, option("FILE", "Save the solution.")] = None,
    node: Annotated[str, option("PATH", "The node to show: 'check, bet 100, call, 2s'.")] = "",
    hands: Annotated[str | None, option("RANGE", "List these hands' mixes and values.")] = None,
    export: Annotated[Path | None, option("FILE", "Write the node as .csv or .json.")] = None,
    as_json: Json = False,
) -> None:
    """Solve a heads-up hold'em spot from the flop, turn or river."""
    from cardhall.poker.solver.solution import TARGET

    spot = given(oop=oop, ip=ip, board=board, pot=pot, stack=stack, bets=bets, raises=raises)
    spot |= given(
        max_raises=max_raises, allin_threshold=allin_threshold, rake=rake, rake_cap=rake_cap
    )
    limits = {"threads": threads, "max_memory": max_memory and max_memory * 10**6}
    solution = _prepare(saved, spot, read_locks(lock), limits)
    _check_outputs(out, export)  # now, and not after minutes of solving
    listed = _listed_hands(solution.node(node), hands)
    goal, status = given(target=target, max_iterations=max_iterations), 0
    solves = bool(goal) or not solution.iterations
    if solves:
        try:
            with _progress(solution) as progress:
                solution.resume(**goal, progress=progress)
        except Interrupted:
            status = INTERRUPTED
    if status and not out:
        out = unused_path(".solution")
    if out:
        solution.save(out)
    shown = solution.node(node)
    if export:
        shown.export(export)
    if as_json:
        print(json.dumps(solution.to_dict() | {"node": shown.to_dict()}))
    else:
        _show(solution, shown, listed)
    if solves and solution.exploitability > (target := goal.get("target", TARGET)):
        again = f"; go on with: cardhall solve --open {out} --target {target:g} --out {out}"
        say("Stopped short of the target" + (again if out else ""))
    raise typer.Exit(status)


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _prepare(
    saved: Path | None, spot: dict[str, Any], locks: dict[str, Any], limits: dict[str, Any]
) -> "Solution":
    """A stored solution, or one that is yet to be solved."""
    from cardhall.poker.solver import locks as locking
    from cardhall.poker.solver.solution import Solution
    from cardhall.poker.solver.spot import read_spot
    from cardhall.poker.solver.storage import reading_solution

    if saved:
        if spot:
            raise CardhallError("--open takes the spot from its file, so it cannot be given too")
        if not locks:
            return Solution.open(saved, **limits)
        with reading_solution(saved) as stored:
            read, earlier = stored.spot, stored.locks
    else:
        if "ip" not in spot and _is_line(spot.get("oop", "")):
            spot = _spot_of_line(spot)
        needed = {"oop": "OOP", "ip": "IP", "board": "--board", "pot": "--pot", "stack": "--stack"}
        if missing := [shown for name, shown in needed.items() if name not in spot]:
            raise CardhallError(
                f"missing {', '.join(missing)}; for example: "
                "cardhall solve 'QQ+,AK' '22+,AQ+' --board Td9d6hQc2s --pot 200 --stack 900"
            )
        read, earlier = read_spot(**spot), {}
    return Solution(read, earlier | locking.read_locks(read, locks), **limits)


def _is_line(text: str) -> bool:
    """Whether it names an action, as no range does."""
    verbs = "open|raise|bet|call|flat|limp|check|fold|defend|complete|shove|push|jam|all.?in"
    return bool(re.search(verbs, text.lower()))


def _spot_of_line(options: dict[str, Any]) -> dict[str, Any]:
    from cardhall.poker import spot

    if "pot" in options or "stack" in options:
        raise CardhallError("a line gives the pot and the stack; start it with, say, '40bb,'")
    if "board" not in options:
        raise CardhallError("missing --board; a line leads to a flop, such as --board Ks7h2d")
    found = spot(options.pop("oop"))
    print(f"A big blind is 10 chips: pot {found['pot']}, stack {found['stack']}", file=sys.stderr)
    return found | options


def read_locks(texts: list[str] | None) -> dict[str, Any]:
    from cardhall.poker.solver.locks import parse_lock

    locks = dict(map(parse_lock, texts or ()))
    if len(locks) < len(texts or ()):
        raise CardhallError("a node is locked twice; put all its actions in one --lock")
    return locks


def _check_outputs(out: Path | None, export: Path | None) -> None:
    from cardhall.poker.solver.node import export_suffix

    if export:
        export_suffix(export)
    check_writable(out, export)


def check_writable(*paths: Path | None) -> None:
    for path in filter(None, paths):
        if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise CardhallError(
                f"cannot write {printable(str(path))}: name a file in a writable folder"
            )


def unused_path(suffix: str) -> Path:
    paths = (Path(f"interrupted-{number}{suffix}") for number in range(1, 10**6))
    return next(path for path in paths if not path.exists())


def _listed_hands(node: "Node", hands: str | None) -> list[str]:
    from cardhall.poker import Range

    if hands is None:
        return []
    node.strategy(hands)  # refuses hands that the player cannot hold
    return [f"{high}{low}" for high, low in Range(hands)]


@contextlib.contextmanager
def _progress(solution: "Solution") -> Iterator[Callable[[int, float], None] | None]:
    from rich.console import Console

    from cardhall.poker.solver.memory import bytes_text

    if not sys.stderr.isatty():
        yield None
        return
    size = bytes_text(solution.memory)
    with Console(stderr=True).status(f"solving in {size}") as line:
        yield lambda iterations, share: line.update(
            f"solving in {size} · {iterations:,} iterations · exploitability {share:.2%} of the pot"
        )


def _show(solution: "Solution", node: "Node", hands: list[str]) -> None:
    from cardhall.terminal.strategy import show_node

    first, second = solution.values
    print(f"OOP is worth {first:z,.2f} and IP {second:z,.2f}", end=" · ")
    print(f"exploitability {solution.exploitability:.3%} of the pot", end=" · ")
    print(f"{plural(solution.iterations, 'iteration')}\n", flush=True)
    show_node(node.to_dict(), hands)
