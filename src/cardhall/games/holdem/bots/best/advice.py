"""The one opinion behind `best`, hints and reviews: what opponents hold, and what actions win."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from cardhall.core.view import View
from cardhall.games.holdem.bots.best.before_the_flop import is_charted
from cardhall.games.holdem.bots.best.tracking import ONLOOKER, Tracked, follow
from cardhall.games.holdem.bots.spots import Mix, board_of, spot_of
from cardhall.poker.ranges.combos import COMBO_INDEX
from cardhall.poker.vectors import Vector, live_hands
from cardhall.support.errors import CardhallError

USUAL_EFFORT = 1
_SAME_SIZE = 1.2  # a raise within this ratio of one on the menu takes its value


class Advice(NamedTuple):
    """What `best` makes of a decision."""

    chances: dict[str, float]
    """How often its solver takes each action that it weighed."""
    values: dict[str, float]
    """What each is worth in that solve, in chips over folding."""
    ranges: dict[int, Vector]
    """The weights of the 1,326 hands for each seat still in, from the public actions alone."""


def ranges_of(view: View, *, effort: int = 0) -> dict[int, Vector]:
    """By seat still in, the weights of the 1,326 hands. The viewer's cards play no part.

    They are an onlooker's, or with an `effort` those of `best` in the viewer's seat.
    """
    return follow(spot_of(view), board_of(view), effort, None if effort else ONLOOKER).ranges


def has_chart(view: View, prizes: Sequence[float] | None = None) -> bool:
    """Whether a boxed preflop chart holds this very decision."""
    return not board_of(view) and is_charted(spot_of(view, prizes))


def advise(
    view: View,
    *,
    also: str | None = None,
    ranges: Mapping[int, Vector] | None = None,
    effort: int = USUAL_EFFORT,
    prizes: Sequence[float] | None = None,
) -> Advice:
    """`also` is a legal action to value too, which leaves the other values as they are.

    `ranges` replaces those of some seats, and `prizes` those of the view. With prizes, a value is
    prize equity, scaled to chips.

    >>> import cardhall
    >>> cards = {"hands": ["AhAd"], "board": "AsKsQsJsTs"}
    >>> state = cardhall.game("holdem", seats=3).replay(cards, ["call", "call"] + ["check"] * 7)
    >>> state.play("raise 4")
    >>> advise(state.view(state.turn)).chances["fold"]
    0.0
    """
    spot = spot_of(view, prizes)
    all_given = ranges and ranges.keys() >= set(spot.in_hand)  # so no earlier street needs a search
    board = board_of(view)
    step = follow(spot, board, 0, ONLOOKER) if all_given else follow(spot, board, effort)
    if ranges:
        step = replace(_with_ranges(step, ranges), effort=effort)
    weighed = step.solve(by_ranges=True) if ranges else step.weighed
    values = for_the_hand(weighed.values, view)
    if any(map(math.isnan, values.values())):
        raise CardhallError("the ranges leave no way to deal the other hands beside this one")
    if also and also not in values:
        values[also] = _value_of(also, values, step, view, by_ranges=bool(ranges))
    return Advice(for_the_hand(weighed.mix, view), values, step.ranges)


def for_the_hand(by_hand: Mix, view: View) -> dict[str, float]:
    hand = COMBO_INDEX[view.read("hole")[view.seat or 0]]
    return {action: float(numbers[hand]) for action, numbers in by_hand.items()}


def _with_ranges(step: Tracked, ranges: Mapping[int, Vector]) -> Tracked:
    replaced = dict(step.ranges)
    for seat in replaced.keys() & ranges.keys():
        weights = ranges[seat] * live_hands(step.board)
        if not weights.any():
            raise CardhallError(f"the range of seat {seat} has no hand that misses the board")
        replaced[seat] = weights / weights.sum()
    return replace(step, ranges=replaced, tree=None)


def _value_of(
    action: str, values: dict[str, float], step: Tracked, view: View, *, by_ranges: bool
) -> float:
    """Off the menu. A new solve tells only how far it falls short of the others."""
    spot = step.spot
    if action == "fold":
        return 0.0
    size = spot.size_of(action)
    if not size and spot.passive in values:  # a first limp is off the menu
        return values[spot.passive]

    def ratio(other: str) -> float:
        small, large = sorted((size, spot.size_of(other)))
        return large / small if small else math.inf

    if ratio(nearest := min(values, key=ratio)) <= _SAME_SIZE:
        return values[nearest]
    again = for_the_hand(step.solve(action, by_ranges=by_ranges).values, view)
    shared = again.keys() & values.keys()
    shift = max(map(values.__getitem__, shared)) - max(map(again.__getitem__, shared))
    return again[min(again, key=ratio) if size else spot.passive] + shift
