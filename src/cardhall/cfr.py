"""The update that every solver shares: discounted CFR (Brown and Sandholm, 2019).

A solver walks its own tree, and comes here at each decision. Regrets and the sums behind an
average strategy are both *weights*: scaling their positive part to a sum of 1 gives a strategy.

`match_regrets` and `update_regrets` take one information set. `split_reach` and `mix_values` take
`size` hands, a multiple of `WIDTH`, in flat arrays of 32-bit floats:

- The decision's weights start at `at`, and an action's lie `step` after those of the one before.
  That is `[actions, hands]`, or with a `step` of `WIDTH`, `[hands / WIDTH, actions, WIDTH]`.
- In `rows`, the decision's row starts at `row`, and its actions' at `children`, `stride` apart.
"""

from typing import Any

import numpy as np

from cardhall.jit.compiler import compiled
from cardhall.jit.vectors import Vector, filler, loader, store, where_above

WIDTH = 16
"""How many hands are worked on at once."""
NEGLIGIBLE = 1e-20
"""Weights stay above this or at 0, since processors are slow with subnormal numbers."""
NO_UPDATE = -1.0
"""In place of a discount: only read the weights."""

_NEGATIVE_KEPT = 0.5
_LEAST_REACH = 1e-6  # gives an average strategy to hands that never come this way

load, fill = loader(WIDTH), filler(WIDTH)
_inlined = compiled(_nrt=False, error_model="numpy", forceinline=True)


@compiled
def discounts(iteration: int) -> tuple[float, float]:
    """What an iteration, from 1, keeps of the positive regrets and of the average strategy."""
    grown = iteration * np.sqrt(iteration)
    return grown / (grown + 1), (1 - 1 / iteration) ** 3


@compiled(forceinline=True)
def match_regrets(regrets: Any, first: int, stop: int, chances: Any, to: int) -> None:
    """Play each action in proportion to its positive regret, or all alike if none has any."""
    total = 0.0
    for index in range(first, stop):
        total += max(regrets[index], 0.0)
    for index in range(first, stop):
        share = max(regrets[index], 0.0) / total if total > 0 else 1 / (stop - first)
        chances[to + index - first] = share


@compiled(forceinline=True)
def update_regrets(
    regrets: Any, first: int, stop: int, values: Any, chances: Any, kept: float
) -> float:
    """Add what each action would have gained, and match `chances` anew. Gives the old mean."""
    mean = 0.0
    for index in range(first, stop):
        mean += chances[index] * values[index]
    for index in range(first, stop):
        regret = regrets[index] + values[index] - mean
        if abs(regret) <= 1e-200:  # halving for ever would reach subnormal numbers
            regret = 0.0
        regrets[index] = regret * (kept if regret > 0 else _NEGATIVE_KEPT)
    match_regrets(regrets, first, stop, chances, first)
    return mean


@_inlined
def positive(regrets: Vector) -> Vector:
    """Regrets to match, in a vector of any width. They are never 0, so a sum can divide."""
    return where_above(regrets, NEGLIGIBLE, regrets, NEGLIGIBLE)


@_inlined
def discounted(regrets: Vector, kept: float) -> Vector:
    """What is left of regrets for the next iteration, in a vector of any width."""
    return regrets * where_above(regrets, 0, kept, _NEGATIVE_KEPT)


@_inlined
def split_reach(
    weights: Any,
    at: int,
    step: int,
    actions: int,
    size: int,
    rows: Any,
    row: int,
    children: int,
    stride: int,
    averages: Any,
    kept: float,
) -> None:
    """Share a player's reach among their actions.

    Unless `kept` is `NO_UPDATE`, also scale their average strategy by it and add this strategy.
    """
    for slot in range(0, size, WIDTH):
        total = fill(0)
        for action in range(actions):
            weight = load(weights, at + action * step)
            total += where_above(weight, 0, weight, 0)
        scale = where_above(total, NEGLIGIBLE, 1 / total, 0)
        even = where_above(total, NEGLIGIBLE, 0, 1 / actions)
        reach = load(rows, row + slot)
        for action in range(actions):
            place = at + action * step
            weight = load(weights, place)
            chance = where_above(weight, 0, weight, 0) * scale + even
            store(rows, children + action * stride + slot, reach * chance)
            if kept >= 0:
                average = load(averages, place) * kept + (reach + _LEAST_REACH) * chance
                store(averages, place, where_above(average, NEGLIGIBLE, average, 0))
        at += actions * WIDTH if step == WIDTH else WIDTH


@_inlined
def mix_values(
    weights: Any,
    at: int,
    step: int,
    actions: int,
    size: int,
    rows: Any,
    row: int,
    children: int,
    stride: int,
    kept: float,
) -> None:
    """Value a player's decision under their strategy, from the values of its actions.

    Unless `kept` is `NO_UPDATE`, the weights are regrets: discount them, and add what each action
    would have gained.
    """
    for slot in range(0, size, WIDTH):
        total = weighted = plain = fill(0)
        for action in range(actions):
            weight = load(weights, at + action * step)
            weight = where_above(weight, 0, weight, 0)
            value = load(rows, children + action * stride + slot)
            total += weight
            weighted += weight * value
            plain += value
        mixed = where_above(total, NEGLIGIBLE, weighted / total, plain * (1 / actions))
        store(rows, row + slot, mixed)
        if kept >= 0:
            mixed += NEGLIGIBLE  # or unused regrets would shrink to subnormal numbers
            for action in range(actions):
                place = at + action * step
                gain = load(rows, children + action * stride + slot) - mixed
                store(weights, place, discounted(load(weights, place), kept) + gain)
        at += actions * WIDTH if step == WIDTH else WIDTH
