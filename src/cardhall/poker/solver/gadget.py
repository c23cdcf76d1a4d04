"""The choice that makes a re-solve safe (Burch, Johanson and Bowling, 2014)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardhall.cfr import NEGLIGIBLE
from cardhall.jit.compiler import compiled


class Gadget(NamedTuple):
    """With each hand, `player` may take `values`, in chips, in place of playing the spot.

    They play it all the same with the share `forced` of their range, or of each combination.
    """

    player: int
    values: NDArray[np.float64]
    forced: float | NDArray[np.float64] = 0.0


class GadgetChoice:
    """Regret matching between playing and declining, for each of the gadget player's hands."""

    def __init__(self, reach: NDArray[np.float32], declining: Any, forced: Any) -> None:
        self.reach = reach.copy()
        """The part of the range that plays in the next iteration."""
        self.mean_reach = reach.copy()
        """The same, averaged as the strategies are."""
        self._weight = 0.0
        self._given = np.array([reach[: len(declining)], declining, forced], float)
        self._regrets = np.zeros((2, len(declining)))
        self._regrets[0] = NEGLIGIBLE  # every hand plays at first

    def update(self, values: NDArray[np.float32], kept: tuple[float, float]) -> None:
        """Take in the root's counterfactual values, after a pass for this player."""
        _choose(self._given, self._regrets, values, kept[0], self.reach)
        self._weight = self._weight * kept[1] + 1
        self.mean_reach += (self.reach - self.mean_reach) / np.float32(self._weight)


@compiled(error_model="numpy")
def _choose(given: Any, regrets: Any, values: Any, discount: float, reach: Any) -> None:
    whole, declining, forced = given[0], given[1], given[2]
    for hand in range(len(whole)):
        play, decline = regrets[0, hand], regrets[1, hand]
        edge = (values[hand] - declining[hand]) / (play + decline)
        regrets[0, hand] = max(discount * play + edge * decline, NEGLIGIBLE)
        regrets[1, hand] = max(discount * decline - edge * play, NEGLIGIBLE)
        playing = regrets[0, hand] / (regrets[0, hand] + regrets[1, hand])
        playing *= playing > 1e-9  # never subnormal
        reach[hand] = whole[hand] * (forced[hand] + (1 - forced[hand]) * playing)
