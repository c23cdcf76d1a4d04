"""From a solver's mean strategy to the mix that is played."""

from typing import Any

import numpy as np

_LEAST_CHANCE = 0.07  # rarer actions are left over from early iterations
_CLEAR_LOSS = 0.12  # of the pot after a call
_TRACE = 1e-5


def rounded_mix(chances: Any, values: Any, pot: float, worse: Any = False) -> Any:
    """By action and hand: the chances without the actions that are rare, or lose clearly.

    A short run leaves some of both. `worse` marks more actions to drop, and a value may be NaN.

    >>> rounded_mix(np.array([[0.6], [0.39], [0.01]]), np.array([[0.0], [5.0], [5.1]]), 10).round()
    array([[0.],
           [1.],
           [0.]])
    """
    worse = worse | (values < values.max(0) - _CLEAR_LOSS * pot)
    kept = np.where(worse, 0, chances + _TRACE)
    kept[kept < _LEAST_CHANCE * kept.sum(0)] = 0
    return kept / kept.sum(0)
