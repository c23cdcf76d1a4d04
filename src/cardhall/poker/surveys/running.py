"""Solving one spot on many flops: here, on threads, or on a cluster."""

import contextlib
import json
import os
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from cardhall.poker.equities.calculator import thread_count
from cardhall.poker.ranges.range import Range
from cardhall.poker.solver import estimate
from cardhall.poker.solver.memory import check_memory
from cardhall.poker.solver.runouts import interchangeable_suits
from cardhall.poker.solver.sizes import PLAYERS
from cardhall.poker.solver.sizing import plan_of
from cardhall.poker.solver.solution import solve
from cardhall.poker.solver.solving import read_target
from cardhall.poker.solver.spot import read_spot, split_path
from cardhall.poker.solver.tree import DECISION
from cardhall.poker.surveys.subsets import FLOPS, flop_name, subset, textures
from cardhall.poker.surveys.survey import Survey
from cardhall.support.clusters import Scheduler
from cardhall.support.errors import (
    CardhallError,
    Interrupted,
    other_version,
    printable,
    whole_number,
)
from cardhall.support.files import explaining, write_atomically

COUNT, TARGET = 49, 0.005

Figures = dict[str, float | None]

_VERSION, _LOG = 1, "flops.jsonl"
_ANY_FLOP = "4s3h2d"  # rainbow, so its tree is of the largest


def flops(
    oop: str | Range,
    ip: str | Range,
    *,
    count: int = COUNT,
    exact: bool = False,
    target: float = TARGET,
    nodes: Sequence[Any] = (),
    jobs: int | None = None,
    cluster: str | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    progress: Callable[[int, int], object] | None = None,
    **spot: Any,
) -> Survey:
    """One spot over `count` weighted flops, of 1,755. `spot` is as for `solve`, with no board.

    Each flop is estimated, or if `exact` solved to `target`. It gives the frequencies at the first
    decision of each player, and at other `nodes` on the flop. The folder `out` gets a sheet and a
    page, and keeps each flop as it is done, so that a run can `resume`.

    >>> survey = flops("88-66,KQs", "JJ+,AK", pot=20, stack=60, bets="50%", count=3, jobs=1)
    >>> len(survey.rows), survey.by_texture()[0]["figures"]["IP equity"] > 0.5
    (3, True)
    """
    if "board" in spot:
        raise CardhallError("a survey deals its own flops, so it takes no board")
    chosen = subset(whole_number("the count of flops", count, 1, FLOPS))
    read = read_spot(oop, ip, board=_ANY_FLOP, **spot)
    if any(interchangeable_suits((), read.weights)):
        raise CardhallError(
            "a flop stands for others in other suits, so the ranges must treat suits alike"
        )
    paths = []
    for path in ("", "check", *([nodes] if isinstance(nodes, str) else nodes)):
        node, cards, names = read.follow(split_path(path))
        if cards or (node.kind != DECISION):
            raise CardhallError(f"nobody acts on the flop after {', '.join(names) or 'the deal'}")
        if len(node.children) > 1 and list(names) not in paths:
            paths.append(list(names))
    settings = read.settings() | {"estimate": not exact}
    del settings["board"]
    threads = thread_count(jobs)
    if exact:
        settings["target"] = read_target(target)
        if not cluster:
            threads = min(threads, count) if jobs else 1
            cuts = "use fewer jobs or fewer sizes, or leave out --exact"
            check_memory(
                threads * plan_of(read, target).memory(1), None, what="this survey", cuts=cuts
            )

    log = _Log(out, {"spot": settings, "nodes": paths}, resume)
    waiting = [name for name in map(flop_name, chosen) if name not in log.done]
    if cluster:
        results = _on_cluster(cluster, settings, paths, waiting)
    else:
        results = _on_threads(threads, settings, paths, waiting)
    stopped = False
    try:
        with contextlib.closing(results):
            for done, (name, figures) in enumerate(results, count - len(waiting) + 1):
                log.add(name, figures)
                if progress:
                    progress(done, count)
    except KeyboardInterrupt:
        stopped = True
    rows = [
        {"flop": name, "weight": weight, "textures": textures(flop), "figures": log.done[name]}
        for flop, weight in chosen.items()
        if (name := flop_name(flop)) in log.done
    ]
    notes = [] if exact else [estimate.NOTE, *[estimate.RAKE_NOTE] * bool(settings["rake"])]
    if len(rows) < count:
        notes.append(f"It stopped after {len(rows):,} of {count:,} flops, so its means are skewed.")
    elif count < FLOPS:
        notes.append("These flops are a weighted sample, so a texture with few of them is rough.")
    survey = Survey(settings, rows, notes + read.notes())
    if rows and out is not None:
        survey.write(Path(out))
    if stopped:
        raise Interrupted(survey)
    return survey


def solve_flop(
    spot: dict[str, Any], paths: list[list[str]], flop: str, progress: Any = None
) -> tuple[str, Figures]:
    """A flop's figures, by column. A frequency is None where no hand gets to the node."""
    try:
        solution = solve(**spot, board=flop, threads=1, progress=progress)
    except CardhallError as error:
        raise CardhallError(f"on {flop}: {error}") from None
    figures: Figures = {}
    for player, value in zip(PLAYERS, solution.values, strict=True):
        figures[f"{player.upper()} equity"] = solution.node().equity(player=player)
        figures[f"{player.upper()} value"] = value
    for path in paths:
        node = solution.node(*path)
        who = str(node.player).upper() + (f" after {', '.join(path)}" if path else "")
        for action, chance in node.strategy().items():
            figures[f"{who}: {action}"] = chance if node.frequency else None
    if not solution.estimate:
        figures["exploitability"] = solution.exploitability
    return flop, figures


def _on_threads(
    threads: int, spot: dict[str, Any], paths: list[list[str]], names: list[str]
) -> Generator[tuple[str, Figures], None, None]:
    """The solvers' compiled code releases the interpreter's lock."""
    ended = threading.Event()

    def watch(*_: object) -> None:
        if ended.is_set():
            raise KeyboardInterrupt

    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(lambda name: solve_flop(spot, paths, name, watch), names)
    finally:
        ended.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _on_cluster(
    address: str, spot: dict[str, Any], paths: list[list[str]], names: list[str]
) -> Generator[tuple[str, Figures], None, None]:
    with contextlib.closing(Scheduler(address)) as scheduler, scheduler.explaining():
        submit = scheduler.client.submit
        for future in [submit(solve_flop, spot, paths, name, pure=False) for name in names]:
            while not future.done():
                with contextlib.suppress(TimeoutError):
                    future.result(timeout=0.5)
                scheduler.check_for_workers()
            yield future.result()


class _Log:
    """A line for the run's settings, and then one for each flop that is done."""

    def __init__(
        self, out: str | os.PathLike[str] | None, run: dict[str, Any], resume: bool
    ) -> None:
        self.done: dict[str, Figures] = {}
        self._path = path = None if out is None else Path(out, _LOG)
        header = {"format": "cardhall-flops", "version": _VERSION, **run}
        if resume and not (path and path.exists()):
            raise CardhallError("there is no run to resume; name its folder with --out")
        if not path:
            return
        if resume:
            self._read(path, header)
        elif path.exists():
            raise CardhallError(
                f"{printable(str(out))} holds a run already; add --resume, or name another"
            )
        with explaining("write", path):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(
            path, "".join(f"{json.dumps(line)}\n" for line in (header, *self.done.items()))
        )

    def add(self, name: str, figures: Figures) -> None:
        self.done[name] = figures
        if self._path:
            with explaining("write", self._path), self._path.open("a", encoding="utf-8") as file:
                file.write(f"{json.dumps([name, figures])}\n")

    def _read(self, path: Path, header: dict[str, Any]) -> None:
        name = printable(str(path))
        with explaining("read", path):
            lines = path.read_bytes().split(b"\n")[:-1]  # without one that a kill cut short
        try:
            found, *flops = (json.loads(line) for line in lines if line.strip())
            version = found["version"]
            self.done = {flop: {c: x and float(x) for c, x in row.items()} for flop, row in flops}
        except (ValueError, TypeError, KeyError, AttributeError):
            raise CardhallError(f"{name}: the file is damaged") from None
        if version != _VERSION:
            raise other_version(name, version, _VERSION)
        if found != header:
            raise CardhallError(f"{name} is of another spot; only the count may change")
