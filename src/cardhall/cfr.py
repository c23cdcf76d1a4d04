"""The update that every solver shares: discounted CFR (Brown and Sandholm, 2019).

A solver walks its own tree, and comes here at each decision. Regrets and the sums behind an
average strategy are both *weights*: scaling their positive part to a sum of 1 gives a strategy.
"""

from typing import Any

import numpy as np

from cardhall.jit.compiler import compiled
from cardhall.jit.vectors import Vector, filler, loader, where_above

WIDTH = 16
"""How many hands are worked on at once."""
NEGLIGIBLE = 1e-20
"""Weights stay above this or at 0, since processors are slow with subnormal numbers."""

_NEGATIVE_KEPT = 0.5

load, fill = loader(WIDTH), filler(WIDTH)
_inlined = compiled(_nrt=False, error_model="numpy", forceinline=True)


@compiled
def discounts(iteration: int) -> tuple[float, float]:
    """What an iteration, from 1, keeps of the positive regrets and of the average strategy."""
    grown = iteration * np.sqrt(iteration)
    kept = 1 - 1 / iteration
    return grown / (grown + 1), kept * kept * kept  # a power is slow to compile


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
