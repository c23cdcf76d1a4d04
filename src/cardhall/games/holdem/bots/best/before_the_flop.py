"""A hand's betting before the flop, put to the preflop solver, and its answers put back."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cardhall.games.holdem.bots.search.rounding import rounded_mix
from cardhall.games.holdem.bots.spots import BettingSpot, Mix, Weighed, merged
from cardhall.poker.charts.lines import FOLD, Line, Setup, decide, likelihoods
from cardhall.poker.ranges.combos import CELL_SIZES, COMBO_CELLS, COMBOS
from cardhall.poker.vectors import Vector

_SAME_TOTAL = 0.07  # a raise within this share of one on the solver's menu is taken for it
_WILD_SIZE = 3  # in pots: a smaller raise is a sound player's, whatever its size
_LEAST_SHARE = 0.004  # of all hands: an action that fewer take is off the solver's tree


class History(NamedTuple):
    """In the solver's terms: by position, and in big blinds."""

    seats: tuple[int, ...]
    """The seat in each position."""
    setup: Setup
    line: Line
    on_the_tree: bool
    """Whether the solver itself would have played this way, sizes aside."""


def weigh(
    spot: BettingSpot, also: str | None, ranges: Mapping[int, Vector], *, by_ranges: bool
) -> Weighed:
    """On its own tree the solver keeps to its own ranges, unless it must go `by_ranges`."""
    history, blind, given = _history(spot), spot.view.big_blind, None
    if by_ranges or not history.on_the_tree:
        everyone = [ranges.get(seat, np.ones(COMBOS)) for seat in history.seats]
        given = [np.bincount(COMBO_CELLS, weights) / CELL_SIZES for weights in everyone]
    extra = (spot.total_after(also) / blind,) if also else ()
    decision = decide(history.setup, history.line, given, extra)
    actions = [_action(spot, total, history) for total in decision.totals]
    values: Mix = {}
    for action, by_cell in zip(actions, decision.values, strict=True):
        values[action] = np.maximum(values.get(action, -np.inf), blind * by_cell[COMBO_CELLS])
    strategy = decision.strategy.astype(float)
    if given is not None:
        strategy = rounded_mix(strategy, decision.values, (spot.pot + spot.to_call) / blind)
    chances = (strategy / strategy.sum(0))[:, COMBO_CELLS]
    return Weighed(merged(list(zip(actions, chances, strict=True))), values)


def sound_likelihood(spot: BettingSpot, action: str) -> Vector:
    """By hand, the chance that a sound player takes the action, whatever its size."""
    history = _history(spot)
    by_cell = likelihoods(history.setup, history.line, _total(spot, action, history))
    by_hand: Vector = by_cell[COMBO_CELLS]
    return by_hand


def _price(history: History) -> float:
    return max(*history.setup.blinds, *history.line, 0.0)


def _action(spot: BettingSpot, total: float, history: History) -> str:
    if total == FOLD:
        return "fold" if spot.to_call else "check"
    if total <= _price(history) + 1e-6:
        return spot.passive
    return spot.raising_to(total * spot.view.big_blind + 1e-6)


def _total(spot: BettingSpot, action: str, history: History) -> float:
    if action == "fold":
        return FOLD
    if not spot.size_of(action):
        return float(min(_price(history), spot.all_in_totals[spot.seat] / spot.view.big_blind))
    total: float = spot.total_after(action) / spot.view.big_blind
    if action != "allin":
        for usual in decide(history.setup, history.line).totals:
            near = abs(usual - total) <= max(_SAME_TOTAL * total, 0.5 / spot.view.big_blind)
            if near and usual > _price(history):
                return usual
    return total


@functools.lru_cache(4096)
def _history(spot: BettingSpot) -> History:
    if spot.before is None:
        return _first_history(spot)
    before = _history(spot.before)
    total, expected = _total(spot.before, spot.action, before), before.on_the_tree
    size = spot.before.size_of(spot.action)
    if expected and total != FOLD and not 0 < size <= _WILD_SIZE:
        usual = decide(before.setup, before.line)
        taken = usual.strategy[np.isclose(usual.totals, total)].sum(0)
        expected = bool(taken @ CELL_SIZES >= _LEAST_SHARE * COMBOS)
    return before._replace(line=(*before.line, total), on_the_tree=expected)


def _first_history(spot: BettingSpot) -> History:
    view, last_blind = spot.view, spot.view.read("last_blind")
    posts, antes = np.array(view.read("blinds")), np.array(view.read("antes"))
    posts = np.minimum(posts, posts[last_blind])  # the seat after that one opens the betting
    seats = sorted(spot.in_hand, key=lambda seat: (seat - view.button - 1) % view.seats)
    seats = seats[2:] + seats[:2]
    if len(seats) == 2 or max(reversed(seats), key=posts.__getitem__) != last_blind:
        seats.sort(key=lambda seat: (seat - last_blind - 1) % view.seats)
    amounts = (np.add(view.stacks, view.committed), posts, antes)
    stacks, blinds, paid = (tuple((each[seats] / view.big_blind).tolist()) for each in amounts)
    return History(tuple(seats), Setup(stacks, blinds, paid, spot.prizes), (), True)
