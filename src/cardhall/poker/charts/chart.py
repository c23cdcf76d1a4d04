"""Solving a table before the flop to a target, and the result."""

import functools
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np

from cardhall.poker.charts.boxed import boxed_chart
from cardhall.poker.charts.matchups import HANDS
from cardhall.poker.charts.node import ChartNode
from cardhall.poker.charts.passes import REGRETS, SCALE, SUMS
from cardhall.poker.charts.paths import BettingTree
from cardhall.poker.charts.settings import (
    FOUR_BETS,
    OPENS,
    PLAYERS,
    THREE_BETS,
    Multiples,
    Settings,
    read_settings,
)
from cardhall.poker.charts.solver import DEALT, ChartSolver
from cardhall.poker.charts.tree import ROOT
from cardhall.poker.ranges.combos import COMBO_CELLS
from cardhall.poker.ranges.spelling import range_text
from cardhall.poker.ranges.syntax import LEAST_WEIGHT
from cardhall.poker.solver.locks import Strategy, read_strategy
from cardhall.poker.solver.spot import split_path
from cardhall.support.archive import read_archive, write_archive
from cardhall.support.errors import CardhallError, Interrupted, checked_number, quoted, whole_number

TARGET = 0.001
MAX_ITERATIONS = 2000

Progress: TypeAlias = Callable[[int, float], object]

_CHECK_EVERY = 25
_LEAST_ITERATIONS = 100  # or lines that are seldom reached would be left rough
_ONE_COMBINATION = np.unique(COMBO_CELLS, return_index=True)[1]


def preflop(
    *,
    seats: int | None = None,
    stack: float | Sequence[float] = 100,
    ante: float = 0,
    bb_ante: float = 0,
    straddles: Sequence[float] = (),
    rake: float = 0,
    rake_cap: float | None = None,
    prizes: Sequence[float] | None = None,
    limps: bool | None = None,
    opens: Multiples = OPENS,
    three_bets: Multiples = THREE_BETS,
    four_bets: Multiples = FOUR_BETS,
    players: int = PLAYERS,
    locks: Mapping[Any, Strategy] | None = None,
    target: float = TARGET,
    max_iterations: int = MAX_ITERATIONS,
    max_memory: int | None = None,
    progress: Progress | None = None,
) -> "Chart":
    """No-limit hold'em before the flop, solved for two to nine seats; six by default.

    Amounts are in big blinds. `stack` is one number, or one a seat from under the gun to the big
    blind. Each seat posts `ante`, and the big blind also `bb_ante`. With `prizes`, all play for
    those. Only the blinds limp, unless `limps` is True or False. Sizes are multiples of the bet
    faced, and may differ by position: `opens="2.5; SB: 3"`. At most `players` enter a pot.

    It stops once no seat would gain more than `target` big blinds a hand by a best response, or
    after `max_iterations`. The usual tables come solved to 0.002, unless `target` is lowered.

    >>> chart = preflop(seats=6, stack=100)
    >>> chart.node("fold", "fold", "fold").strategy("KTo")
    {'fold': 0.0, 'raise 2.5': 1.0}
    """
    settings = read_settings(
        seats=seats,
        stack=stack,
        ante=ante,
        bb_ante=bb_ante,
        straddles=straddles,
        rake=rake,
        rake_cap=rake_cap,
        prizes=prizes,
        limps=limps,
        opens=opens,
        three_bets=three_bets,
        four_bets=four_bets,
        players=players,
    )
    chart = Chart(settings, locks, max_memory)
    return chart.resume(target=target, max_iterations=max_iterations, progress=progress)


class Chart:
    """Every seat's strategy before the flop. `poker.preflop` and `Chart.open` make one.

    >>> chart = preflop(seats=3, stack=100)
    >>> chart.positions, max(chart.gains) < 0.002
    (('BTN', 'SB', 'BB'), True)
    """

    positions: tuple[str, ...]
    """The seats' names. All that is by seat is in this order."""

    def __init__(
        self,
        settings: Settings,
        locks: Mapping[Any, Strategy] | None = None,
        max_memory: int | None = None,
    ) -> None:
        if max_memory is not None:
            max_memory = whole_number("max_memory, in bytes,", max_memory, 1, 2**60)
        self._settings, self._max_memory = settings, max_memory
        self._tree = tree = BettingTree(settings.setup, settings.menu, max_memory)
        self.positions, self._locks = tree.positions, _read_locks(tree, locks)
        fixed = {tree.follow(path)[-1]: chances for path, chances in self._locks.items()}
        self._solver = ChartSolver(tree.rules, tree.nodes, settings.setup.prizes, locks=fixed)
        self._gains: list[float] | None = None
        self._boxed = None if fixed else boxed_chart(settings.setup, settings.menu)
        if self._boxed:
            self._solver.adopt(self._boxed.shares[ROOT + 1 - len(tree.nodes) :])

    @property
    def values(self) -> tuple[float, ...]:
        """By seat, the mean gain a hand in big blinds; with prizes, the mean prize."""
        solver = self._solver
        gains = np.round([solver.mean_value(seat) for seat in range(solver.seats)], 5)  # 32 bits
        return tuple((self._tree.worth + gains * (solver.prize_a_chip or 1)).tolist())

    @property
    def gains(self) -> tuple[float, ...]:
        """By seat, what a best response within the model and the locks would add to its value."""
        return tuple(gain * (self._solver.prize_a_chip or 1) for gain in self._gains_in_chips())

    @property
    def iterations(self) -> int:
        """How many times every strategy has been improved."""
        return self._solver.iterations or (self._boxed.iterations if self._boxed else 0)

    @property
    def memory(self) -> int:
        """The most bytes that it takes."""
        return self._tree.memory

    def node(self, *path: str | float) -> ChartNode:
        """The place after some actions: `"fold", "raise 2.5"`, or `"cutoff opens, button"`.

        Where a step names a position, the seats before it fold.
        """
        way = self._tree.follow(split_path(path))
        return ChartNode(self._tree, self._solver, way, locked=self._tree.path(way) in self._locks)

    def resume(
        self,
        *,
        target: float = TARGET,
        max_iterations: int = MAX_ITERATIONS,
        progress: Progress | None = None,
    ) -> Self:
        """Go on solving, for at most `max_iterations` more. Returns this chart."""
        target = checked_number("the target, in big blinds a hand,", target, 0, 1)
        solver = self._solver
        stop = solver.iterations + whole_number("the limit on iterations", max_iterations, 1, 10**9)
        try:
            while solver.iterations < stop and not self._meets(target):
                self._gains = None
                solver.run(
                    min(max(_CHECK_EVERY, solver.iterations // 10), stop - solver.iterations)
                )
                if progress:
                    progress(solver.iterations, max(self._gains_in_chips()))
        except KeyboardInterrupt:
            if not solver.iterations:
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
    ) -> Self:
        """A new chart of this table, in which some more nodes play fixed strategies.

        `{"button": {"raise": "22+,A2+", "fold": "rest"}}` fixes the button's opens. Strategies are
        as in `Solution.lock`, but treat all suits alike.
        """
        locked = self._with_locks(locks)
        return locked.resume(target=target, max_iterations=max_iterations, progress=progress)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all that is needed to study the chart, or to go on solving it."""
        solver = self._solver
        header = {
            "settings": self._settings.options,
            "locks": self._spelled_locks(self._locks),
            "iterations": solver.iterations,
        }
        arrays = {
            "totals": solver.nodes["total"].copy(),
            "regrets": solver.rows[REGRETS, ROOT + 1 :, :HANDS],
            "sums": solver.rows[SUMS, ROOT + 1 :, :HANDS],
            "scales": solver.numbers[:, SCALE].copy(),
        }
        write_archive(Path(path), "chart", header, arrays)

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, max_memory: int | None = None) -> Self:
        """Read what `save` wrote."""
        archive = read_archive(Path(path), "chart")
        header = archive.header
        try:
            chart = cls(read_settings(**header["settings"]), header["locks"], max_memory)
            solver = chart._solver
            solver.iterations = whole_number("iterations", header["iterations"], 0, 2**53)
        except CardhallError as error:
            raise archive.refusal(str(error)) from None
        except (KeyError, TypeError):
            raise archive.refusal("the file is damaged (its header is not a chart's)") from None
        count = len(solver.nodes)
        totals = archive.array("totals", np.float64, count)
        archive.require(np.array_equal(totals, solver.nodes["total"]), "its tree is another")
        regrets, sums = (
            archive.array(name, np.float32, count - ROOT - 1, HANDS) for name in ("regrets", "sums")
        )
        archive.require(np.isfinite([regrets, sums]).all(), "it holds what is not a number")
        solver.rows[REGRETS, ROOT + 1 :, :HANDS] = regrets
        solver.numbers[:, SCALE] = archive.numbers("scales", np.float64, count)
        solver.adopt(sums)
        return chart

    def to_dict(self) -> dict[str, Any]:
        """The table and its totals, as JSON can hold them."""
        return self._settings.options | {
            "positions": list(self.positions),
            "locks": [list(path) for path in self._locks],
            "values": list(self.values),
            "gains": list(self.gains),
            "first_in": self._first_in(),
            "iterations": self.iterations,
            "memory": self.memory,
        }

    def __repr__(self) -> str:
        stacks = self._settings.setup.stacks
        depths = ", ".join(f"{stack:g}" for stack in stacks[: 1 if len(set(stacks)) == 1 else None])
        return f"<{type(self).__name__} {len(stacks)} seats, {depths} bb>"

    def _first_in(self) -> list[float | None]:
        """By seat, how often it plays when all before it fold."""
        shares: list[float | None] = [None] * len(self.positions)
        way = [ROOT]
        self._tree.fold_to(way, None)
        for index in way[:-1]:
            folds = float(self._solver.strategy(index)[0] @ DEALT)
            shares[self._tree.nodes[index]["turn"]] = 1 - folds
        return shares

    def _with_locks(self, locks: Mapping[Any, Strategy]) -> Self:
        """Not yet solved."""
        merged = self._spelled_locks(self._locks | _read_locks(self._tree, locks))
        return type(self)(self._settings, merged, self._max_memory)

    def _spelled_locks(self, locks: dict[tuple[str, ...], Any]) -> dict[str, Strategy]:
        return {
            ", ".join(path): {
                action: range_text(np.nan_to_num(row)[COMBO_CELLS])
                for action, row in zip(self.node(*path).actions, chances, strict=True)
                if np.nanmax(row) >= LEAST_WEIGHT
            }
            for path, chances in locks.items()
        }

    def _gains_in_chips(self) -> list[float]:
        if self._gains is None:
            self._gains = [self._solver.gain(seat) for seat in range(self._solver.seats)]
        return self._gains

    def _meets(self, target: float) -> bool:
        if self._boxed and not self._solver.iterations and target >= TARGET:
            return True
        return self.iterations >= _LEAST_ITERATIONS and max(self._gains_in_chips()) <= target


def _read_locks(tree: BettingTree, locks: Any) -> dict[tuple[str, ...], Any]:
    """By path, chances by action and starting hand, which are NaN for a hand that stays free."""
    if not isinstance(locks, Mapping | None):
        raise CardhallError(
            f"locks map paths to strategies, as in {{'root': {{'fold': 1}}}}, not {quoted(locks)}"
        )
    found = {}
    for steps, strategy in (locks or {}).items():
        way = tree.follow(split_path(steps))
        path, actions = tree.path(way), tree.actions(way[-1])
        try:
            if not actions:
                raise CardhallError("nobody acts there")
            if path in found:
                raise CardhallError("it is given twice")
            index_of = functools.partial(tree.choice, way[-1])
            by_combination = read_strategy(strategy, len(actions), index_of, True)
            found[path] = by_combination[:, _ONE_COMBINATION]
            if not np.allclose(found[path][:, COMBO_CELLS], by_combination, equal_nan=True):
                raise CardhallError("it must treat all suits alike")
        except CardhallError as error:
            raise CardhallError(f"the lock at {', '.join(path) or 'the root'}: {error}") from None
    return found
