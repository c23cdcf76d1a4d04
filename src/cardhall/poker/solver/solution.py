"""Solving a spot to a target, and the result."""

import math
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from cardhall.core.cards import Card, Cards, cards_text
from cardhall.poker.equities.calculator import thread_count
from cardhall.poker.ranges.range import Range, weights_of
from cardhall.poker.solver import storage
from cardhall.poker.solver.cfr import Solver
from cardhall.poker.solver.locks import Locks, Strategy, read_locks
from cardhall.poker.solver.node import Node
from cardhall.poker.solver.sizes import DEFAULT_BETS, DEFAULT_RAISES, Sizes
from cardhall.poker.solver.spot import Spot, read_spot, split_path
from cardhall.support.errors import Interrupted, checked_number, whole_number

TARGET = 0.001
MAX_ITERATIONS = 10_000

Progress: TypeAlias = Callable[[int, float], object]

_FIRST_CHECK, _LONGEST_UNCHECKED = 10, 50
_FASTEST_FALL = 2.0  # exploitability seldom falls faster than this power of the iterations


def solve(
    oop: str | Range,
    ip: str | Range,
    *,
    board: Cards,
    pot: int,
    stack: int,
    bets: Sizes = DEFAULT_BETS,
    raises: Sizes = DEFAULT_RAISES,
    max_raises: int | None = None,
    allin_threshold: float = 1.0,
    rake: float = 0.0,
    rake_cap: float | None = None,
    locks: Mapping[Any, Strategy] | None = None,
    target: float = TARGET,
    max_iterations: int = MAX_ITERATIONS,
    threads: int | None = None,
    max_memory: int | None = None,
    progress: Progress | None = None,
) -> "Solution":
    """An equilibrium for two ranges, out of position and in position, from the flop, turn or river.

    `stack` is what each player has behind. `bets` and `raises` list sizes, or map streets and
    players to such lists. `max_raises` caps the raises on a street, and a bet that puts in
    `allin_threshold` of the stack goes all-in. `rake` is a share of the final pot, up to `rake_cap`
    chips. `locks` maps paths to fixed strategies, as in `Solution.lock`.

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
        max_raises=max_raises,
        allin_threshold=allin_threshold,
        rake=rake,
        rake_cap=rake_cap,
    )
    fixed = read_locks(spot, {} if locks is None else locks)
    solution = Solution(spot, fixed, threads, max_memory)
    return solution.resume(target=target, max_iterations=max_iterations, progress=progress)


class Solution:
    """Both players' strategies for a spot. `poker.solve` and `Solution.open` make one."""

    def __init__(
        self, spot: Spot, locks: Locks, threads: int | None = None, max_memory: int | None = None
    ) -> None:
        if max_memory is not None:
            max_memory = whole_number("max_memory, in bytes,", max_memory, 1, 2**60)
        self._spot, self._locks, self._limits = spot, locks, (thread_count(threads), max_memory)
        self._solver = Solver(
            [card.id for card in spot.board],
            [weights_of(hands) for hands in spot.ranges],
            spot.tree,
            locks=list(locks.values()),
            threads=self._limits[0],
            max_memory=max_memory,
        )
        self._exploitability: float | None = None
        self._values: tuple[float, float] | None = None

    @property
    def values(self) -> tuple[float, float]:
        """Each range's mean share of the pot, in chips: out of position, then in position."""
        if self._values is None:
            first = self._solver.range_value(0)
            raked = self._spot.tree.rake.share
            self._values = first, self._solver.range_value(1) if raked else self._pot - first
        return self._values

    @property
    def exploitability(self) -> float:
        """The mean of what each player's best response would gain, as a share of the pot.

        A best response keeps to the locks.
        """
        if self._exploitability is None:
            self._exploitability = self._solver.exploitability() / self._pot
        return self._exploitability

    @property
    def iterations(self) -> int:
        """How many times both strategies have been improved."""
        return self._solver.iterations

    @property
    def memory(self) -> int:
        """The bytes that it takes."""
        return self._solver.memory

    def node(self, *path: str | int | Card) -> Node:
        """The place after some actions and dealt cards, such as `"bet 100", "call", "2s"`."""
        node, cards, names = self._spot.follow(split_path(path))
        return Node(self._solver, node, cards, names, locked=names in self._locks)

    def resume(
        self,
        *,
        target: float = TARGET,
        max_iterations: int = MAX_ITERATIONS,
        progress: Progress | None = None,
    ) -> "Solution":
        """Go on solving, for at most `max_iterations` more. Returns this solution."""
        target = checked_number("the target, as a share of the pot,", target, 0, 1)
        stop = self.iterations + whole_number("the limit on iterations", max_iterations, 1, 10**9)
        try:
            while self.iterations < stop and not self._meets(target):
                count = min(self._until_next_check(target), stop - self.iterations)
                self._exploitability = self._values = None
                self._solver.run(count)
                if progress:
                    progress(self.iterations, self.exploitability)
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
        locked = Solution(self._spot, self._locks | read_locks(self._spot, locks), *self._limits)
        return locked.resume(target=target, max_iterations=max_iterations, progress=progress)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all that is needed to study the solution, or to go on solving it."""
        storage.write_solution(Path(path), self._spot, self._locks, self._solver)

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        *,
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> "Solution":
        """Read what `save` wrote."""
        with storage.reading_solution(Path(path)) as stored:
            solution = cls(stored.spot, stored.locks, threads, max_memory)
            stored.fill(solution._solver)
        return solution

    def to_dict(self) -> dict[str, Any]:
        """The spot and its totals, as JSON can hold them."""
        return self._spot.settings() | {
            "locks": [list(path) for path in self._locks],
            "values": list(self.values),
            "exploitability": self.exploitability,
            "iterations": self.iterations,
            "memory": self.memory,
        }

    def __repr__(self) -> str:
        return (
            f"<Solution {cards_text(self._spot.board)}: values {self.values[0]:,.2f} and "
            f"{self.values[1]:,.2f}, exploitability {self.exploitability:.3%} of the pot>"
        )

    @property
    def _pot(self) -> int:
        return self._spot.tree.root.pot

    @property
    def _work(self) -> int:
        return self._solver.passes.plan.work()

    def _meets(self, target: float) -> bool:
        return self.iterations > 0 and self.exploitability <= target

    def _until_next_check(self, target: float) -> int:
        """A check costs half an iteration, so wait until the target could have been met."""
        done = self.iterations
        if done < _FIRST_CHECK:
            return _FIRST_CHECK - done
        soonest = done * (self.exploitability / max(target, 1e-12)) ** (1 / _FASTEST_FALL)
        return min(max(math.ceil(soonest - done), done // 40), done, _LONGEST_UNCHECKED)
