"""What a tree would take to solve, and smaller trees that take less."""

from typing import Any

import numpy as np

from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.combos import COMBO_MASKS
from cardhall.poker.ranges.range import Range
from cardhall.poker.solver import solving
from cardhall.poker.solver.memory import free_memory
from cardhall.poker.solver.plan import MemoryPlan
from cardhall.poker.solver.runouts import interchangeable_suits
from cardhall.poker.solver.spot import Spot, read_spot

SECONDS_A_WORK = 1e-9
"""Of one core, for each unit of `MemoryPlan.work`."""

_SMALLER: tuple[dict[str, Any], ...] = (
    {"bets": "50%,100%", "raises": "100%", "max_raises": 2},
    {"bets": "75%; flop: 33%,75%", "raises": "75%", "max_raises": 1},
    {"bets": "66%", "raises": "allin"},
    {"bets": "66%", "raises": "allin", "leads": "none"},
    {"bets": "66%", "raises": "none", "leads": "none"},
)
_NO_SIZES: dict[str, Any] = {"leads": None, "max_raises": None}


def tree_size(
    oop: str | Range, ip: str | Range, *, target: float = solving.TARGET, **spot: Any
) -> dict[str, Any]:
    """What `solve` would take for this spot, without solving it.

    That is the betting tree's `nodes`, the bytes of `memory`, whether it `fits` now, and the likely
    `seconds` of one core, which can be off by a factor of three.

    >>> size = tree_size("22+,AQ+", "TT+,AK", board="Ks7h2d", pot=5.5, stack=97.5)
    >>> size["nodes"]
    3273
    """
    read = read_spot(oop, ip, **spot)
    target = solving.read_target(target)
    plan = plan_of(read, target)
    return {
        "nodes": len(plan.layout.row),
        "memory": plan.memory(1),
        "fits": plan.memory(1) <= min(free_memory().values()),
        "seconds": likely_seconds(plan, target),
        "notes": read.notes(),
    }


def plan_of(spot: Spot, target: float) -> MemoryPlan:
    """As it is with no locks."""
    ranges = np.array(spot.weights) * (COMBO_MASKS & mask_of(spot.cards) == 0)
    suits = interchangeable_suits(spot.cards, [ranges])
    return MemoryPlan(spot.cards, ranges > 0, spot.tree, suits, solving.packing_limit(target))


def likely_seconds(plan: MemoryPlan, target: float) -> float:
    """Deep stacks and many sizes take more iterations, as does a lower target."""
    root = plan.layout.tree.root
    depth, actions = max(root.stack / root.pot, 1), max(plan.layout.actions_at[0][0], 7)
    iterations = 36 * depth**0.4 * (actions / 7) ** 0.35 * (0.005 / max(target, 1e-6)) ** 0.62
    return float(min(iterations, solving.MAX_ITERATIONS) * plan.work() * SECONDS_A_WORK)


def smaller_tree(spot: Spot, room: int, target: float) -> tuple[dict[str, Any], int] | None:
    """The richest of some usual sizes that fit, with room to spare for threads, and their bytes."""
    settings = spot.settings() | _NO_SIZES
    for sizes in _SMALLER:
        if (memory := plan_of(read_spot(**settings | sizes), target).memory(1)) <= 0.9 * room:
            return sizes, memory
    return None
