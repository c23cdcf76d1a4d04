"""What happens at a decision, besides the update: best responses and the opponent's turns.

Weights lie as `[hands / 16, actions, 16]`, and the arguments are those of `cardhall.cfr`.
"""

from typing import Any

from cardhall.cfr import WIDTH, fill, load
from cardhall.jit.compiler import compiled
from cardhall.jit.vectors import store, where_above

LOCKED = 1e24
"""A hand is locked by regrets of its strategy times this, which no update can move."""

_STILL_LOCKED = 1e20  # discounting shrinks them, though never as far as this


@compiled(_nrt=False, error_model="numpy")
def best_values(
    regrets: Any,
    at: int,
    actions: int,
    size: int,
    rows: Any,
    row: int,
    children: int,
    stride: int,
    has_locks: bool,
) -> None:
    """Value the player's decision at its best action, except for hands that are locked."""
    for slot in range(0, size, WIDTH):
        best = load(rows, children + slot)
        for action in range(1, actions):
            value = load(rows, children + action * stride + slot)
            best = where_above(value, best, value, best)
        if has_locks:
            total = weighted = fill(0)
            for action in range(actions):
                weight = load(regrets, at + slot * actions + action * WIDTH)
                weight = where_above(weight, 0, weight, 0)
                total += weight
                weighted += weight * load(rows, children + action * stride + slot)
            best = where_above(total, _STILL_LOCKED, weighted / total, best)
        store(rows, row + slot, best)


@compiled(_nrt=False)
def add_rows(count: int, size: int, rows: Any, row: int, first: int, stride: int) -> None:
    """Set a row to the sum of `count` others, such as the values of an opponent's actions."""
    for slot in range(0, size, WIDTH):
        total = load(rows, first + slot)
        for other in range(1, count):
            total += load(rows, first + other * stride + slot)
        store(rows, row + slot, total)
