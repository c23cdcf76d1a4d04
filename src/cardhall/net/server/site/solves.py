"""The solves that the server keeps, and the bounds on each."""

import hashlib
import io
import json
import math
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from cardhall.net.server.limits import Limits
from cardhall.net.server.site.solver import DrillRequest, Place, SolveRequest
from cardhall.net.server.site.work_queue import charge, checkpoint
from cardhall.poker.solver.cfr import Solver
from cardhall.poker.solver.first_street import FirstStreet
from cardhall.poker.solver.locks import lock_text, parse_locks, read_locks
from cardhall.poker.solver.memory import TooLarge
from cardhall.poker.solver.node import Node
from cardhall.poker.solver.sizing import SECONDS_A_WORK, likely_seconds, plan_of
from cardhall.poker.solver.solution import Solution, start_solution
from cardhall.poker.solver.solving import Means, exploitability, solve_to
from cardhall.poker.solver.spot import Spot, read_spot
from cardhall.poker.solver.storage import reading_solution
from cardhall.support.errors import CardhallError

TARGET = 0.0025
MAX_NODES = 5000
MAX_FIRST_NODES = 300
"""Of a first street that is estimated, or read from a file."""
MAX_ITERATIONS = 2000

_SLICE_SECONDS, _ESTIMATE_SECONDS_A_NODE = 0.3, 0.02
_LEAST_ITERATIONS = 50
_MOST_KEPT = 32
_MAX_HEADER_BYTES = 2_000_000
_CUTS = "use fewer sizes, narrow the ranges, or run `cardhall solve`"


class Solves:
    """The latest solves, in twice the memory of one. One thread at a time may use it."""

    def __init__(self, limits: Limits) -> None:
        self._seconds, self._means = limits.solve_seconds, Means(1, limits.solve_bytes)
        self._room = 2 * limits.solve_bytes
        self._kept: dict[str, Solution] = {}

    def answer(self, request: SolveRequest) -> dict[str, Any]:
        solution, node, solver = self._find(request)
        if solver and (not solver.iterations or (request.advance and not self._is_done(solver))):
            checkpoint()
            done, most = solver.iterations, self._most_iterations(solver)
            count = min(
                math.ceil(_SLICE_SECONDS / _seconds(solver)), max(done // 2, 5), most - done
            )
            solve_to(solver, TARGET, count, lambda *_: checkpoint())
        shown = solver or solution._solver
        return {
            "values": solution.values,
            "estimate": solution.estimate,
            "later": shown is not solution._solver,
            "notes": solution.notes,
            "exploitability": None if solution.estimate and not solver else exploitability(shown),
            "iterations": shown.iterations,
            "target": TARGET,
            "finished": not solver or self._is_done(solver),
            "node": node.to_dict() if request.draw and request.path is not None else None,
        }

    def by_card(self, place: Place) -> dict[str, Any]:
        """Where each card would take a solve of its own, with the equities alone."""
        _, node, solver = self._finished(place)
        if not node.cards:
            raise CardhallError("no card comes next here")
        rows = []
        for each in node._siblings():
            checkpoint()
            rows.append(each._card_row(solved=solver is not None))
        return {"cards": rows}

    def drill(self, request: DrillRequest) -> dict[str, Any]:
        solution, node, solver = self._finished(request)
        return request.played(solution, node, streets=3 if solver else 1)

    def open(self, content: bytes) -> dict[str, Any]:
        name = hashlib.sha256(content).hexdigest()
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "solution")).write_bytes(content)
            try:
                solution = self._read(path, content)
            except CardhallError as error:
                raise CardhallError(str(error).removeprefix(f"{path}: ")) from None
        self._keep(name, solution)
        spot = solution._spot.settings()
        for sizes in ("bets", "raises", "leads"):
            spot[sizes] = _sizes_text(spot[sizes] or {})
        locks = [lock_text(path, lock) for path, lock in solution._locks.items()]
        return {"file": name, "spot": spot, "locks": locks}

    def _read(self, path: Path, content: bytes) -> Solution:
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                header_bytes = archive.getinfo("header.json").file_size
        except Exception:  # of which the reader below gives the cause
            header_bytes = 0
        if header_bytes > _MAX_HEADER_BYTES:
            raise CardhallError("it has too many locks for the server; use `cardhall solve --open`")
        with reading_solution(path, MAX_NODES) as stored:
            _check_first_street(stored.spot)
            return Solution(stored.spot, stored.locks, self._means, stored.strategies(self._means))

    def _find(self, place: Place) -> tuple[Solution, Node, Solver | None]:
        """With the solver of the node's street, unless that street is given as tables."""
        key = place.file or json.dumps([place.spot.model_dump(), place.locks])
        if place.file and key not in self._kept:
            raise CardhallError("the server no longer keeps this file; open it again")
        solution = self._kept.get(key) or self._start(place)
        self._keep(key, solution)
        node, strategies = solution.node(*place.path or ()), solution._solver
        if isinstance(strategies, FirstStreet) and node._dealt:
            strategies = strategies.later(node._node, node._dealt[0])
            self._keep(key, solution)
        if not isinstance(strategies, Solver):
            return solution, node, None
        if self._most_iterations(strategies) < min(_LEAST_ITERATIONS, MAX_ITERATIONS):
            raise CardhallError(f"this spot is too much work for the server; {_CUTS}")
        return solution, node, strategies

    def _finished(self, place: Place) -> tuple[Solution, Node, Solver | None]:
        solution, node, solver = self._find(place)
        if solver and not self._is_done(solver):
            raise CardhallError("this spot is not solved yet, or the server has dropped it; reload")
        return solution, node, solver

    def _keep(self, key: str, solution: Solution) -> None:
        kept = self._kept
        kept.pop(key, None)
        kept[key] = solution
        # A new solve's regrets take no memory until they are written, so the old can go now.
        while len(kept) > 1 and (
            len(kept) > _MOST_KEPT or sum(each.memory for each in kept.values()) > self._room
        ):
            del kept[next(iter(kept))]

    def _start(self, place: Place) -> Solution:
        spot = read_spot(**place.spot.model_dump(), max_nodes=MAX_NODES)
        locks, is_flop = read_locks(spot, parse_locks(place.locks)), len(spot.board) == 3
        if not is_flop or likely_seconds(plan_of(spot, TARGET), TARGET) <= self._seconds:
            try:
                return start_solution(spot, locks, self._means)
            except TooLarge as refusal:
                if not is_flop:
                    raise CardhallError(f"{refusal.problem}; {_CUTS}") from None
        charge(_check_first_street(spot) * _ESTIMATE_SECONDS_A_NODE)
        return start_solution(spot, locks, self._means, estimate=True)

    def _most_iterations(self, solver: Solver) -> int:
        return min(MAX_ITERATIONS, int(self._seconds / _seconds(solver)))

    def _is_done(self, solver: Solver) -> bool:
        done = solver.iterations
        return done > 0 and (
            done >= self._most_iterations(solver) or exploitability(solver) <= TARGET
        )


def _seconds(solver: Solver) -> float:
    """Of an iteration. It is counted, and not timed, so that a link gives everyone one result."""
    return solver.passes.plan.work() * SECONDS_A_WORK


def _check_first_street(spot: Spot) -> int:
    """Gives the count of its nodes."""
    if (count := len(list(spot.tree.root.walk(one_street=True)))) > MAX_FIRST_NODES:
        raise CardhallError(f"the first street has more than {MAX_FIRST_NODES} nodes; {_CUTS}")
    return count


def _sizes_text(table: dict[str, str]) -> str:
    if len(table) == 6 and len(sizes := set(table.values())) == 1:
        return sizes.pop() or "none"
    return "; ".join(f"{key}: {sizes or 'none'}" for key, sizes in table.items())
