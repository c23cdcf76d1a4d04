"""The solver as bots and reviews use it: the next decision of any line, at any table.

A line is each action so far as the seat's total bet, or `FOLD`. Where the table and the line are
a boxed chart's, the answer is that chart's. Elsewhere a small tree is solved from the decision on.
Nothing is random, and answers are cached, so their arrays must not be changed.
"""

import functools
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cardhall.poker.charts.boxed import boxed_chart
from cardhall.poker.charts.matchups import HANDS
from cardhall.poker.charts.node import RARE
from cardhall.poker.charts.paths import BettingTree
from cardhall.poker.charts.settings import usual_menu
from cardhall.poker.charts.setups import UNLIMITED, Setup, first_node, rules_of
from cardhall.poker.charts.solver import DEALT, ChartSolver, build_nodes, count_nodes, menu_at
from cardhall.poker.charts.tree import FOLD, ROOT, SLACK, play

__all__ = ["FOLD", "Decision", "Line", "Setup", "decide", "likelihoods", "ranges_after"]

Line: TypeAlias = tuple[float, ...]

# Ever smaller trees: how many more seats may enter, call one bet, and raise.
_CUTS = ((2, UNLIMITED, UNLIMITED), (1, UNLIMITED, UNLIMITED), (1, 2, 3), (1, 2, 2), (1, 1, 2))
_MOST_NODES = 450
_WORK, _LEAST_ITERATIONS, _MOST_ITERATIONS = 12_000, 40, 100  # work is nodes times iterations
_TREMBLE = 1e-3
_RAREST = 0.03  # a rarer action is taken for what is left of the first iterations
# A player errs this often where it costs nothing, and e times less for each such share of the pot.
_ERRS, _COST = 0.05, 0.1
_LEAST_CHANCE = 1e-6


class Decision(NamedTuple):
    seat: int
    totals: tuple[float, ...]
    """The actions, from the fold up."""
    strategy: Any
    """By action and starting hand, in the order of the grid."""
    values: Any
    """Likewise, in big blinds over a fold. Prizes are scaled so that the pool is all the chips."""


def decide(setup: Setup, line: Line, ranges: Any = None, also: tuple[float, ...] = ()) -> Decision:
    """What the seat to act does. `ranges` replaces `ranges_after`, and `also` adds actions.

    >>> decision = decide(Setup((30, 8, 12), (0, 0.5, 1), (0, 0, 0)), (30, FOLD))
    >>> decision.seat, decision.totals, decision.strategy[:, 0].tolist()  # with aces
    (2, (-1.0, 12.0), [0.0, 1.0])
    """
    return _decide(setup, line, _frozen(ranges), also, False)


def likelihoods(setup: Setup, line: Line, total: float, ranges: Any = None) -> Any:
    """By starting hand, the chance that a sound player, who seldom errs, takes the next action.

    A raise of a size that is not on the menu is read as the one size that this player uses.
    """
    decision = _decide(setup, line, _frozen(ranges), (total,), True)
    action = int(np.abs(np.subtract(decision.totals, total)).argmin())
    losses = decision.values.max(axis=0) - decision.values[action]
    errors = _ERRS * np.exp((losses.min() - losses) / (_COST * _place(setup, line)[1][0]["pot"]))
    chances = decision.strategy[action]
    return np.maximum(chances + (1 - chances) * errors, _LEAST_CHANCE)


@functools.lru_cache(maxsize=1024)
def ranges_after(setup: Setup, line: Line) -> Any:
    """By seat and starting hand, the `likelihoods` of its actions, folds aside."""
    if not line:
        return np.ones((len(setup.stacks), HANDS))
    ranges, seat = ranges_after(setup, line[:-1]).copy(), _place(setup, line[:-1])[1][0]["turn"]
    if line[-1] != FOLD and seat >= 0:
        ranges[seat] *= likelihoods(setup, line[:-1], line[-1])
    return ranges


def _frozen(ranges: Any) -> bytes | None:
    return None if ranges is None else np.asarray(ranges, np.float32).tobytes()


@functools.lru_cache(maxsize=256)
def _place(setup: Setup, line: Line) -> tuple[Any, Any]:
    """The rules, and an array of the one node after a line."""
    rules = rules_of(setup, usual_menu(len(setup.stacks)))
    root = first_node(setup, rules)
    for total in line:
        if root[0]["turn"] >= 0:
            play(rules, root[0], _legal(rules, root[0], total))
    return rules, root


def _legal(rules: Any, node: Any, total: float) -> float:
    """A total without the rounding of its change from chips to big blinds."""
    stack = float(rules["stacks"][node["turn"]])
    if total == FOLD:
        return FOLD
    if total > stack - SLACK:
        return stack
    return min(float(node["price"]), stack) if total < node["price"] + SLACK else float(total)


@functools.lru_cache(maxsize=2048)
def _decide(
    setup: Setup, line: Line, frozen: bytes | None, also: tuple[float, ...], alone: bool
) -> Decision:
    seats, (rules, root) = len(setup.stacks), _place(setup, line)
    node = root[0]
    if node["turn"] < 0:  # the engine may ask a seat whose bet nobody can match
        return Decision(-1, (float(node["price"]),), np.ones((1, HANDS)), np.zeros((1, HANDS)))
    unpaid = not (setup.prizes or setup.blinds[0] or setup.antes[0])
    if line[:1] == (FOLD,) and seats > 3 and unpaid and max(setup.blinds) == setup.blinds[-1]:
        fewer = Setup(setup.stacks[1:], setup.blinds[1:], setup.antes[1:], *setup[3:])
        found = _decide(fewer, line[1:], frozen and frozen[4 * HANDS :], also, alone)
        return found._replace(seat=found.seat + 1)
    also = tuple(_legal(rules, node, total) for total in also)
    solver = None if frozen else _from_box(setup, line, also)
    if solver is None:
        given = frozen and np.frombuffer(frozen, np.float32).reshape(seats, HANDS)
        ranges = given if frozen else ranges_after(setup, line)
        solver = _solved(setup, rules, root, _opening(rules, node, also, alone), ranges)
    seat, children = int(node["turn"]), solver.children(ROOT)
    totals, strategy = solver.nodes["total"][children], solver.strategy(ROOT)
    strategy[strategy < _RAREST] = 0
    values = solver.values(children, seat)
    values -= values[0] if totals[0] == FOLD else -node["bets"][seat] - rules["antes"][seat]
    return Decision(seat, tuple(totals.tolist()), strategy / strategy.sum(axis=0), values)


@functools.lru_cache(maxsize=32)
def _boxed_tree(setup: Setup) -> BettingTree:
    return BettingTree(setup, usual_menu(len(setup.stacks)))


def _from_box(setup: Setup, line: Line, also: tuple[float, ...]) -> ChartSolver | None:
    """The part of a boxed chart that follows the line, if it plays that line and those actions."""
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
    if len(opening) < 2 or any(np.abs(opening - total).min() > SLACK for total in also):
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


def _solved(setup: Setup, rules: Any, root: Any, opening: Any, ranges: Any) -> ChartSolver:
    rules, root, whole = rules.copy(), root.copy(), bool(setup.prizes)
    node = root[0]
    players = int((node["entered"] | 1 << node["turn"]) & ~node["folded"]).bit_count()
    rules["brief"] = True
    if node["entered"] or node["price"] in opening:  # others may limp behind
        rules["limpers"] = -1
    for entrants, calls, raises in _CUTS:
        rules["players"] = players + entrants + (node["raises"] > 1)
        rules["most_calls"], node["calls_left"] = calls, calls + 1
        rules["most_raises"] = node["raises"] + raises
        if count_nodes(rules, root, opening, _MOST_NODES, whole=whole) <= _MOST_NODES:
            break
    count = count_nodes(rules, root, opening, 10**6, whole=whole)
    nodes = build_nodes(rules, root, opening, count, whole=whole)
    ranges = ranges / np.maximum(ranges.max(axis=1, keepdims=True), 1e-30)
    solver = ChartSolver(
        rules, nodes, setup.prizes, ranges=np.maximum(ranges, 1e-9), tremble=_TREMBLE
    )
    solver.run(min(max(_WORK // count, _LEAST_ITERATIONS), _MOST_ITERATIONS))
    return solver
