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


Oop = Annotated[
    str | None,
    typer.Argument(
        metavar="OOP",
        help="The range that acts first. Or, alone, a line before the flop: "
        "'six seats, button opens, big blind calls'.",
    ),
]
Ip = Annotated[str | None, typer.Argument(metavar="IP", help="The range in position.")]
Pot = Annotated[float | None, option("CHIPS", "The pot: 55, or in big blinds 5.5.")]
Stack = Annotated[float | None, option("CHIPS", "What each player has behind.")]
Bets = Annotated[
    str | None,
    option("SIZES", "50%,100%,allin by default; or geo. By street: 'flop: 33%; turn oop: 75%; …'."),
]
Raises = Annotated[str | None, option("SIZES", "100%,allin by default. 3x is three times the bet.")]
Leads = Annotated[
    str | None, option("SIZES", "OOP's bets just after calling; the bets by default.")
]
MaxRaises = Annotated[int | None, option("N", "The most raises on one street.")]
AllinThreshold = Annotated[
    float | None, option("SHARE", "A bet of this share of the stack goes all-in.")
]
RakeShare = Annotated[float | None, option("SHARE", "Of the final pot, such as 0.05.")]
RakeCap = Annotated[float | None, option("CHIPS", "The most rake.")]

_SIZES = ("bets", "raises", "leads", "max_raises")


def command(
    oop: Oop = None,
    ip: Ip = None,
    board: Annotated[str | None, option("CARDS", "Three, four or five cards.")] = None,
    pot: Pot = None,
    stack: Stack = None,
    bets: Bets = None,
    raises: Raises = None,
    leads: Leads = None,
    max_raises: MaxRaises = None,
    allin_threshold: AllinThreshold = None,
    rake: RakeShare = None,
    rake_cap: RakeCap = None,
    lock: Annotated[
        list[str] | None,
        option("LOCK", "Fix a node, as in 'bet 100: call = QQ+; fold = rest'; repeatable."),
    ] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Answer a flop in seconds, by a model of the rest.")
    ] = False,
    size: Annotated[
        bool, typer.Option("--size", help="Only give the tree's memory and likely time.")
    ] = False,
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
    whole: Annotated[
        bool | None,
        typer.Option("--whole/--no-whole", help="Save later streets too; by default not a flop's."),
    ] = None,
    node: Annotated[str, option("PATH", "The node to show: 'check, bet 100, call, 2s'.")] = "",
    hands: Annotated[str | None, option("RANGE", "List these hands' mixes and values.")] = None,
    by_card: Annotated[
        bool, typer.Option("--by-card", help="Compare the node over all turn or river cards.")
    ] = False,
    export: Annotated[Path | None, option("FILE", "Write the node as .csv or .json.")] = None,
    as_json: Json = False,
) -> None:
    """Solve a heads-up hold'em spot from the flop, turn or river."""
    from cardhall.poker.solver.solving import TARGET

    typed = given(oop=oop, ip=ip, board=board, pot=pot, stack=stack, bets=bets, raises=raises)
    typed |= given(leads=leads, max_raises=max_raises, allin_threshold=allin_threshold)
    typed |= given(rake=rake, rake_cap=rake_cap)
    if saved and typed:
        raise CardhallError("--open takes the spot from its file, so it cannot be given too")
    goal = given(target=target, max_iterations=max_iterations)
    target, most_bytes = goal.get("target", TARGET), max_memory and max_memory * 10**6
    if size:
        _show_size(saved, typed, target, most_bytes, as_json)
        return
    _check_outputs(out, export)  # now, and not after minutes of solving
    solution = _prepare(saved, typed, read_locks(lock), estimate, threads, most_bytes, target)
    listed = _listed_hands(solution.node(node), hands)
    if by_card:
        solution.node(node)._siblings()
    for note in solution.notes:
        say(note)
    status = 0
    solves = not solution.estimate and (bool(goal) or not solution.iterations)
    if solves:
        try:
            with _progress(solution) as progress:
                solution.resume(**goal, progress=progress)
        except Interrupted:
            status, out = INTERRUPTED, out or unused_path(".solution")
    short = solves and solution.exploitability > target
    if out:
        solution.save(out, whole=True if short and whole is None else whole)
    _show(solution, solution.node(node), listed, by_card and not status, export, as_json)
    if short:
        again = f"; go on with: cardhall solve --open {out} --target {target:g} --out {out}"
        say("Stopped short of the target" + (again if out else ""))
    raise typer.Exit(status)


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _prepare(
    saved: Path | None,
    typed: dict[str, Any],
    locks: dict[str, Any],
    estimate: bool,
    threads: int | None,
    max_memory: int | None,
    target: float,
) -> "Solution":
    """A stored solution, an estimate, or one that is yet to be solved."""
    from cardhall.poker.solver import locks as locking
    from cardhall.poker.solver.memory import TooLarge
    from cardhall.poker.solver.solution import Solution, read_means, start_solution
    from cardhall.poker.solver.spot import read_spot
    from cardhall.poker.solver.storage import reading_solution

    if saved and not locks and not estimate:
        return Solution.open(saved, threads=threads, max_memory=max_memory)
    if saved:
        with reading_solution(saved) as stored:
            spot, earlier, estimate = stored.spot, stored.locks, estimate or stored.is_estimate
    else:
        spot, earlier = read_spot(**full_spot(typed, "board")), {}
    fixed = earlier | locking.read_locks(spot, locks)
    try:
        return start_solution(spot, fixed, read_means(threads, max_memory, target), estimate)
    except TooLarge as refusal:
        advice = _advice(typed, len(spot.board), refusal.smaller)
        raise CardhallError(f"{refusal.problem}. {advice}" if advice else str(refusal)) from None


def _advice(typed: dict[str, Any], cards: int, smaller: tuple[dict[str, Any], int] | None) -> str:
    """What to do about a spot that is too large."""
    from cardhall.poker.solver.memory import bytes_text

    advice = ["Add --estimate for an answer in seconds."] if cards == 3 else []
    if smaller and typed:
        options = {name: value for name, value in typed.items() if name not in _SIZES} | smaller[0]
        words = [_word(options.pop(name)) for name in ("oop", "ip") if name in options]
        words += [f"--{name.replace('_', '-')} {_word(value)}" for name, value in options.items()]
        advice.append(
            f"These sizes fit, in {bytes_text(smaller[1])}: cardhall solve {' '.join(words)}"
        )
    return " ".join(advice)


def _word(value: object) -> str:
    """For any system's shell. What was read as a range, a board or sizes needs no escapes."""
    text = f"{value:.12g}" if isinstance(value, float) else " ".join(str(value).split())
    return text if re.fullmatch(r"[\w.]+", text) else f'"{text}"'


def _show_size(
    saved: Path | None, typed: dict[str, Any], target: float, max_memory: int | None, as_json: bool
) -> None:
    from cardhall.poker.solver.memory import bytes_text, free_memory
    from cardhall.poker.solver.sizing import smaller_tree, tree_size
    from cardhall.poker.solver.spot import read_spot
    from cardhall.poker.solver.storage import reading_solution

    if saved:
        with reading_solution(saved) as stored:
            options = stored.spot.settings()
    else:
        options = full_spot(typed, "board")
    found, room = tree_size(**options, target=target), min(free_memory().values())
    room = min(room, max_memory or room)
    found["fits"] = found["memory"] <= room
    if as_json:
        print(json.dumps(found))
        return
    for note in found["notes"]:
        say(note)
    seconds = found["seconds"]
    count, unit = (seconds / 60, "minute") if seconds > 100 else (seconds, "second")
    print(f"{plural(found['nodes'], 'node')} · {bytes_text(found['memory'])} of memory", end=" · ")
    print(
        f"roughly {plural(max(round(float(f'{count:.2g}')), 1), unit)} of one core to {target:.2%}"
    )
    if not found["fits"]:
        spot = read_spot(**options)
        advice = _advice(typed, len(spot.board), smaller_tree(spot, room, target))
        print(f"There is room for only {bytes_text(room)}. {advice}".strip())


def full_spot(typed: dict[str, Any], *needed: str) -> dict[str, Any]:
    """The options with a line before the flop read, or a refusal that names what is missing."""
    is_line = "ip" not in typed and _is_line(typed.get("oop", ""))
    names = needed if is_line else ("oop", "ip", *needed, "pot", "stack")
    if missing := [name for name in names if name not in typed]:
        shown = ", ".join(
            name.upper() if name in ("oop", "ip") else f"--{name}" for name in missing
        )
        board = " --board Td9d6hQc2s" if needed else ""
        raise CardhallError(
            f"missing {shown}; a spot is like 'QQ+,AK' '22+,AQ+'{board} --pot 200 --stack 900"
        )
    return _spot_of_line(dict(typed)) if is_line else typed


def _is_line(text: str) -> bool:
    """Whether it names an action, as no range does."""
    verbs = "open|raise|bet|call|flat|limp|check|fold|defend|complete|shove|push|jam|all.?in"
    return bool(re.search(verbs, text.lower()))


def _spot_of_line(options: dict[str, Any]) -> dict[str, Any]:
    from cardhall.poker import spot

    if "pot" in options or "stack" in options:
        raise CardhallError("a line gives the pot and the stack; start it with, say, '40bb,'")
    found = spot(options.pop("oop"))
    print(f"A big blind is 10 chips: pot {found['pot']}, stack {found['stack']}", file=sys.stderr)
    return found | options


def read_locks(texts: list[str] | None) -> dict[str, Any]:
    from cardhall.poker.solver.locks import parse_locks

    return parse_locks(texts or ())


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


def _show(
    solution: "Solution",
    node: "Node",
    hands: list[str],
    by_card: bool,
    export: Path | None,
    as_json: bool,
) -> None:
    from cardhall.terminal.progress import progress_bar
    from cardhall.terminal.strategy import show_cards, show_node

    with progress_bar("solving later streets") as progress:
        progress(0, 1)
        shown = node.to_dict()
        cards = {"by_card": node.by_card(progress=progress)} if by_card else {}
    if export:
        node.export(export)
    if as_json:
        print(json.dumps(solution.to_dict() | {"node": shown} | cards))
        return
    first, second = solution.values
    print(f"OOP is worth {first:z,.2f} and IP {second:z,.2f}", end=" · ")
    if solution.estimate:
        print("an estimate\n", flush=True)
    else:
        print(f"exploitability {solution.exploitability:.3%} of the pot", end=" · ")
        print(f"{plural(solution.iterations, 'iteration')}\n", flush=True)
    if by_card:
        show_cards(shown, cards["by_card"])
    else:
        show_node(shown, hands)
