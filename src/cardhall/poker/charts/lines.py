"""The solver as bots and reviews use it: the next decision of any line, at any table.

A line is each action so far as the seat's total bet, or `FOLD`. Where the table and the line are
a boxed chart's, `charted` gives that chart's answer. Anywhere, `solved` solves a small tree from
there on. Nothing is random, and answers are cached, so their arrays must not be changed.
"""

import functools
import math
from statistics import median
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cardhall.poker.charts import groups
from cardhall.poker.charts.boxed import BOXED, boxed_chart
from cardhall.poker.charts.matchups import HANDS
from cardhall.poker.charts.node import RARE
from cardhall.poker.charts.paths import BettingTree
from cardhall.poker.charts.settings import usual_menu
from cardhall.poker.charts.setups import UNLIMITED, Setup, first_node, rules_of
from cardhall.poker.charts.solver import DEALT, ChartSolver, build_nodes, count_nodes, menu_at
from cardhall.poker.charts.tree import FOLD, ROOT, SLACK, play

__all__ = ["FOLD", "Line", "PreflopDecision", "Setup", "charted", "nearest_boxed", "solved"]

Line: TypeAlias = tuple[float, ...]


class _Cut(NamedTuple):
    """The most that a small tree allows, from its root on."""

    entrants: int
    own_calls: int = UNLIMITED
    """Of a raise by the seat that is asked. With too few, it would attack any crowd."""
    calls: int = UNLIMITED
    raises: int = UNLIMITED
    squeezed: int = UNLIMITED
    """Callers of that seat's raise, after whom another may still raise."""


_CUTS = (
    _Cut(2),
    _Cut(1),
    _Cut(1, 3, 1, 3),
    _Cut(1, 3, 1, 3, 0),
    _Cut(1, 3, 1, 2, 0),
    _Cut(1, 2, 0, 2, 0),
)
_MOST_NODES, _UNGROUPED_NODES = 260, 30
_WORK, _LEAST_ITERATIONS, _MOST_ITERATIONS = 4500, 32, 64  # work is nodes times iterations
_TREMBLE = 1e-3
_RAREST = 0.03  # a rarer action is taken for what is left of the first iterations
# A player errs this often where it costs nothing, and e times less for each such share of the pot.
_ERRS, _COST = 0.05, 0.1
_LEAST_CHANCE = 1e-6


class PreflopDecision(NamedTuple):
    pot: float
    price: float
    totals: tuple[float, ...]
    """The actions, from the fold up."""
    strategy: Any
    """By action and starting hand, in the order of the grid."""
    values: Any
    """Likewise, in big blinds over a fold. Prizes are scaled so that the pool is all the chips."""

    def likelihoods(self, total: float) -> Any:
        """By starting hand, the chance that a player who seldom errs takes the nearest action."""
        action = int(np.abs(np.subtract(self.totals, total)).argmin())
        losses = self.values.max(axis=0) - self.values[action]
        errors = _ERRS * np.exp((losses.min() - losses) / (_COST * self.pot))
        chances = self.strategy[action]
        return np.maximum(chances + (1 - chances) * errors, _LEAST_CHANCE)


@functools.lru_cache(maxsize=2048)
def charted(setup: Setup, line: Line) -> PreflopDecision | None:
    """What the seat to act does, if a boxed chart plays this line at this table."""
    if fewer := _without_first_seat(setup, line):
        return charted(fewer, line[1:])
    solver = _from_box(setup, line)
    return _decision(solver) if solver else None


def solved(
    setup: Setup, line: Line, ranges: Any, also: tuple[float, ...] = (), *, alone: bool = False
) -> PreflopDecision:
    """What the seat to act does against `ranges`, which are by seat and starting hand.

    `also` adds actions. If it is `alone`, a raise among them is the one size that the seat uses.

    >>> setup = Setup((30, 8, 12), (0, 0.5, 1), (0, 0, 0))
    >>> decision = solved(setup, (30, FOLD), np.ones((3, HANDS)))
    >>> decision.totals, decision.strategy[:, 0].tolist()  # with aces
    ((-1.0, 12.0), [0.0, 1.0])
    """
    if fewer := _without_first_seat(setup, line):
        return solved(fewer, line[1:], ranges[1:], also, alone=alone)
    return _solved(setup, line, np.asarray(ranges, np.float32).tobytes(), also, alone)


def nearest_boxed(setup: Setup) -> Setup:
    """The table of as many seats that is most like this one, of those that charts are boxed for."""
    usual, others = median(setup.stacks), (0.0,) * (len(setup.stacks) - 2)
    stack = min((stack for stack, _ in BOXED), key=lambda stack: abs(math.log(stack / usual)))
    antes = (*others, 0.0, float(sum(setup.antes) >= 0.5))
    return Setup((stack,) * len(antes), (*others, 0.5, 1.0), antes)


def _without_first_seat(setup: Setup, line: Line) -> Setup | None:
    """The smaller table that this is, if its first seat has folded and left nothing in the pot."""
    unpaid = not (setup.prizes or setup.blinds[0] or setup.antes[0])
    larger = len(setup.stacks) > 3 and max(setup.blinds) == setup.blinds[-1]
    if line[:1] == (FOLD,) and larger and unpaid:
        return Setup(setup.stacks[1:], setup.blinds[1:], setup.antes[1:], *setup[3:])
    return None


@functools.lru_cache(maxsize=64)
def _start(setup: Setup) -> tuple[Any, Any]:
    rules = rules_of(setup, usual_menu(len(setup.stacks)))
    return rules, first_node(setup, rules)


def _legal(rules: Any, node: Any, total: float) -> float:
    """A total without the rounding of its change from chips to big blinds."""
    stack = float(rules["stacks"][node["turn"]])
    if total == FOLD:
        return FOLD
    if total > stack - SLACK:
        return stack
    return min(float(node["price"]), stack) if total < node["price"] + SLACK else float(total)


@functools.lru_cache(maxsize=2048)
def _solved(
    setup: Setup, line: Line, frozen: bytes, also: tuple[float, ...], alone: bool
) -> PreflopDecision:
    rules, root = (each.copy() for each in _start(setup))
    node = root[0]
    for total in line:
        if node["turn"] >= 0:
            play(rules, node, _legal(rules, node, total))
    if node["turn"] < 0:  # the engine may ask a seat whose bet nobody can match
        pot, price = node[["pot", "price"]].item()
        return PreflopDecision(pot, price, (price,), np.ones((1, HANDS)), np.zeros((1, HANDS)))
    opening = _opening(rules, node, tuple(_legal(rules, node, total) for total in also), alone)
    nodes = _small_tree(rules, root, opening, whole=bool(setup.prizes))
    ranges: Any = np.frombuffer(frozen, np.float32).reshape(-1, HANDS)
    if grouped := len(nodes) > _UNGROUPED_NODES:
        ranges = ranges @ groups.averaging().T
    ranges = np.maximum(ranges / np.maximum(ranges.max(axis=1, keepdims=True), 1e-30), 1e-9)
    solver = ChartSolver(
        rules, nodes, setup.prizes, ranges=ranges, tremble=_TREMBLE, grouped=grouped
    )
    solver.run(min(max(_WORK // len(nodes), _LEAST_ITERATIONS), _MOST_ITERATIONS))
    return _decision(solver)


def _decision(solver: ChartSolver) -> PreflopDecision:
    node, children = solver.nodes[ROOT], solver.children(ROOT)
    seat, totals = int(node["turn"]), solver.nodes["total"][children]
    strategy, values = solver.strategy(ROOT), solver.values(children, seat)
    if values.shape[1] < HANDS:
        strategy, values = strategy @ groups.members(), values @ groups.members()
    strategy[strategy < _RAREST] = 0
    values -= values[0] if totals[0] == FOLD else -node["bets"][seat] - solver.rules["antes"][seat]
    pot, price = node[["pot", "price"]].item()
    return PreflopDecision(
        pot, price, tuple(totals.tolist()), strategy / strategy.sum(axis=0), values
    )


@functools.lru_cache(maxsize=32)
def _boxed_tree(setup: Setup) -> BettingTree:
    return BettingTree(setup, usual_menu(len(setup.stacks)))


def _from_box(setup: Setup, line: Line) -> ChartSolver | None:
    """The part of a boxed chart that follows the line, if it plays that line."""
    boxed = boxed_chart(setup, usual_menu(len(setup.stacks)))
    if not boxed:
        return None
    tree, index = _boxed_tree(setup), ROOT
    shares, ranges = boxed.shares[ROOT + 1 - len(tree.nodes) :], np.ones((len(setup.stacks), HANDS))
    for total in line:
        near = [abs(each - total) < SLACK for each in tree.totals(index)]
        if not any(near):
            return None
        seat, first = tree.nodes[["turn", "first"]][index].item()
        index, weights = first + near.index(True), shares[first - ROOT - 1 :][: len(near)] + 1e-9
        ranges[seat] *= weights[index - first] / weights.sum(axis=0)
    if (ranges @ DEALT).prod() < RARE:
        return None
    opening = np.array(tree.totals(index))
    if len(opening) < 2:
        return None
    root = tree.nodes[index : index + 1].copy()
    root["sources"] = range(ROOT)
    count = count_nodes(tree.rules, root, opening, len(tree.nodes), whole=False)
    nodes = build_nodes(tree.rules, root, opening, count, whole=False)
    solver = ChartSolver(tree.rules, nodes, (), ranges=np.maximum(ranges, 1e-9))
    solver.adopt(shares[tree.nodes[index]["first"] - ROOT - 1 :][: count - ROOT - 1])
    return solver


def _opening(rules: Any, node: Any, also: tuple[float, ...], alone: bool) -> Any:
    """The usual menu with no cap on players, a call unless it is a first limp, and `also`."""
    free, stack = rules.copy(), rules["stacks"][node["turn"]]
    free["players"] = UNLIMITED
    totals = set(menu_at(free, node).tolist())
    if node["entered"]:
        totals.add(min(node["price"], stack))
    new = {total for total in also if all(abs(total - each) > SLACK for each in totals)}
    if alone and max(new, default=FOLD) > node["price"]:
        totals = {total for total in totals if not node["price"] < total < stack}
    return np.array(sorted(totals | new))


def _small_tree(rules: Any, root: Any, opening: Any, *, whole: bool) -> Any:
    """The nodes under the mildest cut that is small enough, which `rules` and `root` are set to."""
    node = root[0]
    players = int((node["entered"] | 1 << node["turn"]) & ~node["folded"]).bit_count()
    rules["brief"], rules["asking"] = True, node["turn"]
    if node["entered"] or node["price"] in opening:  # others may limp behind
        rules["limpers"] = -1
    for cut in _CUTS:
        rules["players"] = players + cut.entrants + (node["raises"] > 1)
        rules["own_calls"], rules["most_calls"] = cut.own_calls, cut.calls
        rules["most_raises"], rules["most_squeezed"] = node["raises"] + cut.raises, cut.squeezed
        node["calls_left"] = cut.own_calls + 1
        most = 10**6 if cut is _CUTS[-1] else _MOST_NODES
        if (count := count_nodes(rules, root, opening, most, whole=whole)) <= most:
            break
    return build_nodes(rules, root, opening, count, whole=whole)
