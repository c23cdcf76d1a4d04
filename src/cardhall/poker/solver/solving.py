"""Starting a solver for a user, and running it to a target."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from cardhall.poker.solver.cfr import Floats, Lock, Solver, Strategies
from cardhall.poker.solver.tree import Tree
from cardhall.support.errors import checked_number

TARGET = 0.001
MAX_ITERATIONS = 10_000
PACKED_ABOVE = 300_000_000
"""Bytes. A smaller spot keeps to floats, which are a little quicker."""

Progress: TypeAlias = Callable[[int, float], object]

_LEAST_PACKED_TARGET = 0.0005
_OPTIMISM = 0.5
_FIRST_CHECK, _LONGEST_UNCHECKED = 10, 50
_FASTEST_FALL = 2.0  # exploitability seldom falls faster than this power of the iterations


class Means(NamedTuple):
    """What a solve may use, and how precise it must be."""

    threads: int = 1
    max_memory: int | None = None
    target: float = TARGET

    def solver(
        self,
        board: Sequence[int],
        ranges: Sequence[Floats],
        tree: Tree,
        locks: Iterable[Lock],
        packed_above: float | None = None,
    ) -> Solver:
        return Solver(
            board,
            ranges,
            tree,
            locks=list(locks),
            threads=self.threads,
            max_memory=self.max_memory,
            packed_above=packing_limit(self.target) if packed_above is None else packed_above,
            optimism=_OPTIMISM if len(board) < 5 else 0,  # on a river it saves nothing
        )


def read_target(target: float) -> float:
    return checked_number("the target, as a share of the pot,", target, 0, 1)


def packing_limit(target: float) -> float:
    """The bytes above which a spot is packed. Rounding might keep it from a very low target."""
    return math.inf if 0 < target < _LEAST_PACKED_TARGET else PACKED_ABOVE


def exploitability(solver: Strategies) -> float:
    """As a share of the pot."""
    return solver.exploitability() / solver.tree.root.pot


def solve_to(
    solver: Solver, target: float, most: int = MAX_ITERATIONS, progress: Progress | None = None
) -> None:
    """Go on until the exploitability is the target, or for at `most` so many iterations."""
    stop = solver.iterations + most
    while solver.iterations < stop and not (solver.iterations and exploitability(solver) <= target):
        solver.run(min(_until_next_check(solver, target), stop - solver.iterations))
        if progress:
            progress(solver.iterations, exploitability(solver))


def _until_next_check(solver: Solver, target: float) -> int:
    """A check costs about an iteration, so wait until the target could have been met."""
    done = solver.iterations
    if done < _FIRST_CHECK:
        return _FIRST_CHECK - done
    soonest = done * (exploitability(solver) / max(target, 1e-12)) ** (1 / _FASTEST_FALL)
    return min(max(math.ceil(soonest - done), done // 40, 1), done, _LONGEST_UNCHECKED)
