"""A flop in seconds: its betting is solved, and a model stands for the turn and the river."""

import math
from collections.abc import Sequence

import numpy as np

from cardhall.poker.depth_limited.solver import DepthLimitedSolver
from cardhall.poker.solver.first_street import FirstStreet
from cardhall.poker.solver.locks import Locks
from cardhall.poker.solver.solving import Means
from cardhall.poker.solver.spot import Spot
from cardhall.poker.solver.tree import DEAL, FLOP, SHOWDOWN, TreeNode
from cardhall.support.errors import CardhallError

NOTE = (
    "This is an estimate: a model stands for the turn and the river. On ten test flops its "
    "strategy gave up at most 1% of the pot, and a range's value was off by up to 4%."
)
RAKE_NOTE = "The estimate leaves out the rake. A turn that is opened counts it."
LOCK_NOTE = "A lock after the flop binds its own turn, and the estimate of the flop leaves it out."
MAX_NODES = 1000
"""Of the flop's own betting."""

_ITERATIONS, _SAMPLES = 300, 12
_LATER_BETS = (1.0, 3.0)  # in pots: about what one street's betting puts in, and what both's does
_SECOND_STREET, _DEEP = 0.7, 7  # what it adds to the first, with so many pots behind or more
_NEVER = 1e-7


def estimated(spot: Spot, locks: Locks, means: Means) -> FirstStreet:
    if spot.tree.root.street != FLOP:
        raise CardhallError("an estimate is of a flop; a turn or a river is solved exactly")
    street = FirstStreet(spot, locks, means)
    if len(street.nodes) > MAX_NODES:
        raise CardhallError(
            f"an estimate takes {MAX_NODES:,} nodes on the flop, not {len(street.nodes):,}; "
            "use fewer sizes there, or cap the raises"
        )
    ends = {node.pot + sum(node.bets): node for node in street.nodes if node.kind == DEAL}
    solver = DepthLimitedSolver(
        spot.cards,
        list(street.ranges),
        spot.tree,
        lambda pot, behind: _later_bets(ends[pot], pot, behind),
        samples=_SAMPLES,
    )
    solver.weigh_later(_later_weight)
    fixed = {lock.node: lock.strategy for lock in locks.values() if not lock.cards}
    for node, strategy in fixed.items():
        solver.lock(node, street.ranges[node.player], strategy)
    solver.run(_ITERATIONS)
    street.iterations, held = _ITERATIONS, street.ranges > 0

    for node in street.decisions:
        chances = solver.strategy(node).astype(float)
        never = street.reach(node)[node.player] < _NEVER * street.ranges[node.player]
        chances[:, never] = np.eye(len(chances))[solver.action_values(node).argmax(axis=0)].T[
            :, never
        ]
        if node in fixed:
            chances = np.where(np.isnan(fixed[node]), chances, fixed[node])
        street.strategies[node] = chances * held[node.player]
    for node in street.nodes:
        values = [solver.values(node, (), player) for player in (0, 1)]
        meets = ~np.isnan([street.met(node, (), player) for player in (0, 1)])
        street.worth[node] = np.where(held & meets, np.array(values, float), np.nan)
    return street


def _later_weight(end: TreeNode) -> float:
    """Two streets of betting do more for a strong hand than the model's one, given the chips.

    Fitted to exact solves of Qs8s3h and JsTs9h, it cut the error in a hand's value from 10% of the
    pot to 4%.
    """
    turn = end.children[0]
    streets = {node.street for node in turn.walk() if max(node.bets)}
    depth = math.log1p(min(turn.stack / turn.pot, _DEEP)) / math.log1p(_DEEP)
    return 1 + _SECOND_STREET * depth if len(streets) == 2 else 1


def _later_bets(end: TreeNode, pot: int, behind: int) -> Sequence[float]:
    """Of the amounts that the later betting can put in, those nearest to the usual two."""
    showdowns = (node for node in end.walk() if node.kind == SHOWDOWN)
    totals = sorted({behind - node.stack + node.bets[0] for node in showdowns} - {0})
    return [
        min(totals, key=lambda total: abs(math.log(total / pot / usual)), default=0)
        for usual in _LATER_BETS
    ]
