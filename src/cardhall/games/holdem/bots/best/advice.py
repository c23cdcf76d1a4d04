"""The one opinion behind `best`, hints and reviews: what opponents hold, and what actions win."""

from collections.abc import Mapping
from typing import NamedTuple

from cardhall.core.view import View
from cardhall.games.holdem.bots.best.tracking import action_values, follow
from cardhall.games.holdem.bots.spots import Mix, board_of, spot_of
from cardhall.games.holdem.bots.vectors import Vector
from cardhall.poker.ranges.combos import COMBO_INDEX

USUAL_EFFORT = 1


class Advice(NamedTuple):
    """What `best` makes of a decision."""

    chances: dict[str, float]
    """How often it takes each action that it weighed."""
    values: dict[str, float] | None
    """What each is worth, in chips over folding. None where it did not search."""
    ranges: dict[int, Vector]
    """The weights of the 1,326 hands for each seat still in, from the public actions alone."""


def ranges_of(view: View, *, effort: int = USUAL_EFFORT) -> dict[int, Vector]:
    """By seat still in, the weights of the 1,326 hands. The viewer's cards play no part."""
    return follow(spot_of(view), board_of(view), effort).ranges


def advise(
    view: View,
    *,
    also: str | None = None,
    ranges: Mapping[int, Vector] | None = None,
    effort: int = USUAL_EFFORT,
) -> Advice:
    """`also` is a legal action to value too. `ranges` replaces those of some seats."""
    step = follow(spot_of(view), board_of(view), effort)
    step = step._replace(ranges=step.ranges | dict(ranges or {}))
    by_hand = action_values(step, effort, also, again=bool(ranges))
    values = for_the_hand(by_hand, view) if by_hand else None
    if values and also and also not in values:  # more than can be called, or a needless fold
        values[also] = values[view.legal[-1]] if step.spot.size_of(also) else 0.0
    return Advice(for_the_hand(step.mix, view), values, step.ranges)


def for_the_hand(by_hand: Mix, view: View) -> dict[str, float]:
    hand = COMBO_INDEX[view.read("hole")[view.seat or 0]]
    return {action: float(numbers[hand]) for action, numbers in by_hand.items()}
