"""Solving a spot to a target, and the result."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cardhall.core.cards import Card, Cards, cards_text
from cardhall.poker.equities.calculator import thread_count
from cardhall.poker.ranges.range import Range
from cardhall.poker.solver import estimate as estimating
from cardhall.poker.solver import storage
from cardhall.poker.solver.cfr import Solver, Strategies
from cardhall.poker.solver.first_street import FirstStreet
from cardhall.poker.solver.locks import Locks, Strategy, read_locks
from cardhall.poker.solver.memory import TooLarge, bytes_text
from cardhall.poker.solver.node import Node
from cardhall.poker.solver.sizes import DEFAULT_BETS, DEFAULT_RAISES, Sizes
from cardhall.poker.solver.sizing import smaller_tree
from cardhall.poker.solver.solving import (
    MAX_ITERATIONS,
    TARGET,
    Means,
    Progress,
    exploitability,
    read_target,
    solve_to,
)
from cardhall.poker.solver.spot import Spot, read_spot, split_path
from cardhall.poker.solver.tree import FLOP
from cardhall.support.errors import CardhallError, Interrupted, whole_number


def solve(
    oop: str | Range,
    ip: str | Range,
    *,
    board: Cards,
    pot: float,
    stack: float,
    bets: Sizes = DEFAULT_BETS,
    raises: Sizes = DEFAULT_RAISES,
    leads: "Sizes | None" = None,
    max_raises: int | None = None,
    allin_threshold: float = 1.0,
    rake: float = 0.0,
    rake_cap: float | None = None,
    locks: Mapping[Any, Strategy] | None = None,
    estimate: bool = False,
    target: float = TARGET,
    max_iterations: int = MAX_ITERATIONS,
    threads: int | None = None,
    max_memory: int | None = None,
    progress: Progress | None = None,
) -> "Solution":
    """An equilibrium for two ranges, out of position and in position, from the flop, turn or river.

    `stack` is what each player has behind. `bets` and `raises` list sizes, or map streets and
    players to such lists. `leads` replace the bets of a player who is first to act after calling.
    `max_raises` caps the raises on a street, and a bet that puts in
    `allin_threshold` of the stack goes all-in. `rake` is a share of the final pot, up to `rake_cap`
    chips. `locks` maps paths to fixed strategies, as in `Solution.lock`. With `estimate`, only
    a flop's own betting is solved, in seconds, and a turn is solved when it is asked for.

    It stops once the exploitability is `target`, as a share of the pot, or after `max_iterations`.
    `progress` is called now and then with the iterations and the exploitability. A spot that needs
    more than `max_memory` bytes, or than the machine has free, is refused.

    >>> solution = solve("QQ", "AA,43s", board="AhKd9c7s2d", pot=100, stack=100, bets="ip: allin")
    >>> round(solution.node("check", "bet 100").strategy()["call"], 1)
    0.5
    """
    spot = read_spot(
        oop,
        ip,
        board=board,
        pot=pot,
        stack=stack,
        bets=bets,
        raises=raises,
        leads=leads,
        max_raises=max_raises,
        allin_threshold=allin_threshold,
        rake=rake,
        rake_cap=rake_cap,
    )
    fixed = read_locks(spot, {} if locks is None else locks)
    solution = start_solution(spot, fixed, read_means(threads, max_memory, target), estimate)
    return solution.resume(target=target, max_iterations=max_iterations, progress=progress)


def read_means(threads: int | None, max_memory: int | None, target: float = TARGET) -> Means:
    if max_memory is not None:
        max_memory = whole_number("max_memory, in bytes,", max_memory, 1, 2**60)
    return Means(thread_count(threads), max_memory, read_target(target))


def start_solution(spot: Spot, locks: Locks, means: Means, estimate: bool = False) -> "Solution":
    """An estimate, or a solution that is yet to be solved."""
    if estimate:
        return Solution(spot, locks, means, estimating.estimated(spot, locks, means))
    try:
        solver = means.solver(spot.cards, spot.weights, spot.tree, locks.values())
    except TooLarge as refusal:
        advice = ["estimate=True answers in seconds"] if spot.tree.root.street == FLOP else []
        refusal.smaller = smaller_tree(spot, refusal.room, means.target)
        if refusal.smaller:
            sizes, memory = refusal.smaller
            keywords = ", ".join(f"{name}={value!r}" for name, value in sizes.items())
            advice.insert(0, f"with {keywords} it needs {bytes_text(memory)}")
        if advice:
            refusal.args = (f"{refusal.problem}; {', and '.join(advice)}",)
        raise
    return Solution(spot, locks, means, solver)


class Solution:
    """Both players' strategies for a spot. `poker.solve` and `Solution.open` make one."""

    def __init__(self, spot: Spot, locks: Locks, means: Means, solver: Strategies) -> None:
        self._spot, self._locks, self._means, self._solver = spot, locks, means, solver

    @property
    def estimate(self) -> bool:
        """Whether a model stood for the turn and the river."""
        return isinstance(self._solver, FirstStreet) and math.isnan(self._solver.gap)

    @property
    def notes(self) -> list[str]:
        """What a reader should know: an estimate's error, or a street with no bets."""
        notes = []
        if self.estimate:
            notes.append(estimating.NOTE)
            if self._spot.tree.rake.share:
                notes.append(estimating.RAKE_NOTE)
            if any(lock.cards for lock in self._locks.values()):
                notes.append(estimating.LOCK_NOTE)
        return notes + self._spot.notes()

    @property
    def values(self) -> tuple[float, float]:
        """Each range's mean share of the pot, in chips: out of position, then in position."""
        tree, first = self._spot.tree, self._solver.range_value(0)
        raked = tree.rake.share and not self.estimate
        second = self._solver.range_value(1) if raked else tree.root.pot - first
        return first / tree.scale, second / tree.scale

    @property
    def exploitability(self) -> float:
        """The mean of what each player's best response would gain, as a share of the pot.

        A best response keeps to the locks. An estimate's is NaN.
        """
        return exploitability(self._solver)

    @property
    def iterations(self) -> int:
        """How many times both strategies have been improved."""
        return self._solver.iterations

    @property
    def memory(self) -> int:
        """The bytes that it takes."""
        return self._solver.memory

    def node(self, *path: str | float | Card) -> Node:
        """The place after some actions and dealt cards, such as `"bet 100", "call", "2s"`."""
        node, cards, names = self._spot.follow(split_path(path))
        return Node(self._solver, node, cards, names, locks=self._locks, estimate=self.estimate)

    def resume(
        self,
        *,
        target: float = TARGET,
        max_iterations: int = MAX_ITERATIONS,
        progress: Progress | None = None,
    ) -> "Solution":
        """Go on solving, for at most `max_iterations` more. Returns this solution.

        One that was not saved whole starts again, and an estimate stays as it is.
        """
        target = read_target(target)
        most = whole_number("the limit on iterations", max_iterations, 1, 10**9)
        if not isinstance(solver := self._solver, Solver):
            if self.estimate or self.exploitability <= target:
                return self
            self._solver = start_solution(
                self._spot, self._locks, self._means._replace(target=target)
            )._solver
            return self.resume(target=target, max_iterations=most, progress=progress)
        try:
            solve_to(solver, target, most, progress)
        except KeyboardInterrupt:
            if not self.iterations:
                raise
            raise Interrupted(self) from None
        return self

    def lock(
        self,
        locks: Mapping[Any, Strategy],
        *,
        target: float = TARGET,
        max_iterations: int = MAX_ITERATIONS,
        progress: Progress | None = None,
    ) -> "Solution":
        """A new solution of this spot, in which some more nodes play fixed strategies.

        `{"bet 100": {"call": "QQ+", "fold": "rest"}}` fixes the node after a bet of 100. An action
        takes a chance for every hand, a range whose weights are chances, or "rest". Hands that no
        action names stay free, as do all other nodes.
        """
        merged = self._locks | read_locks(self._spot, locks)
        locked = start_solution(
            self._spot, merged, self._means._replace(target=read_target(target)), self.estimate
        )
        return locked.resume(target=target, max_iterations=max_iterations, progress=progress)

    def save(self, path: str | os.PathLike[str], *, whole: bool | None = None) -> None:
        """Write the solution: `whole`, to go on solving it, or else only its first street.

        A flop is not saved whole by default. Its later streets are solved again when asked for.
        """
        spot, solver = self._spot, self._solver
        if isinstance(solver, Solver) and (
            spot.tree.root.street != FLOP if whole is None else whole
        ):
            storage.write_whole(Path(path), spot, self._locks, solver)
            return
        if whole:
            raise CardhallError("only its first street is solved, so it cannot be saved whole")
        street = FirstStreet(spot, self._locks, self._means)
        street.copy_from(solver)
        storage.write_first_street(Path(path), spot, self._locks, street)

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        *,
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> "Solution":
        """Read what `save` wrote."""
        means = read_means(threads, max_memory)
        with storage.reading_solution(Path(path)) as stored:
            return cls(stored.spot, stored.locks, means, stored.strategies(means))

    def to_dict(self) -> dict[str, Any]:
        """The spot and its totals, as JSON can hold them."""
        return self._spot.settings() | {
            "locks": [list(path) for path in self._locks],
            "estimate": self.estimate,
            "notes": self.notes,
            "values": list(self.values),
            "exploitability": None if self.estimate else self.exploitability,
            "iterations": self.iterations,
            "memory": self.memory,
        }

    def __repr__(self) -> str:
        error = f"exploitability {self.exploitability:.3%} of the pot"
        return (
            f"<Solution {cards_text(self._spot.board)}: values {self.values[0]:,.2f} and "
            f"{self.values[1]:,.2f}, {'an estimate' if self.estimate else error}>"
        )
