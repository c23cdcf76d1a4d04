"""A hand's betting before the flop, put to the preflop solver, and its answers put back."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cardhall.games.holdem.bots.search.rounding import rounded_mix
from cardhall.games.holdem.bots.spots import BettingSpot, Mix, Weighed, merged
from cardhall.poker.charts.lines import FOLD, Line, Setup, charted, nearest_boxed, solved
from cardhall.poker.ranges.combos import CELL_SIZES, COMBO_CELLS, COMBOS
from cardhall.poker.vectors import Vector

_SAME_TOTAL = 0.07  # a raise within this share of one on a chart's menu is taken for it,
_LIKE_SIZE = 1.45  # and one within this ratio is read as it
_COMMITTED = 1 / 3  # of the stack: after such a bet little is left to decide, so a solve is quick


class PreflopHistory(NamedTuple):
    """In the solver's terms: by position, and in big blinds."""

    seats: tuple[int, ...]
    """The seat in each position."""
    setup: Setup
    line: Line
    boxed: Setup
    """The table most like it that has a chart."""
    like: Line | None
    """The line of that chart which differs from this one only in its sizes, if there is one."""


def is_charted(spot: BettingSpot) -> bool:
    history = _history(spot)
    return charted(history.setup, history.line) is not None


def weigh(
    spot: BettingSpot, also: str | None, ranges: Mapping[int, Vector], *, by_ranges: bool
) -> Weighed:
    """A chart answers where it can, unless the answer must go `by_ranges`."""
    history, blind = _history(spot), spot.view.big_blind
    decision = None if by_ranges or also else charted(history.setup, history.line)
    if decision:
        strategy = decision.strategy
    else:
        extra = (spot.total_after(also) / blind,) if also else ()
        decision = solved(history.setup, history.line, _by_position(ranges, history), extra)
        strategy = rounded_mix(
            decision.strategy, decision.values, decision.pot + spot.to_call / blind
        )
    actions = [_action(spot, total, history) for total in decision.totals]
    values: Mix = {}
    for action, by_cell in zip(actions, decision.values, strict=True):
        values[action] = np.maximum(values.get(action, -np.inf), blind * by_cell[COMBO_CELLS])
    return Weighed(merged(list(zip(actions, strategy[:, COMBO_CELLS], strict=True))), values)


def sound_likelihood(spot: BettingSpot, action: str, ranges: Mapping[int, Vector]) -> Vector | None:
    """By hand, the chance that a sound player takes the action, whatever its size.

    None where no chart has its like, and a solve would be slow.
    """
    history = _history(spot)
    total, decision = _total(spot, action, history), charted(history.setup, history.line)
    if not decision or total not in decision.totals:
        stacks = spot.view.stacks
        committed = spot.total_after(action) >= _COMMITTED * spot.effective
        if spot.prizes or committed or not all(stacks[seat] for seat in spot.in_hand):
            by_position = _by_position(ranges, history)
            decision = solved(history.setup, history.line, by_position, (total,), alone=True)
        elif like := _like_after(history, total):
            total, decision = like[-1], charted(history.boxed, like[:-1])
        else:
            return None
    return decision and decision.likelihoods(total)[COMBO_CELLS]


def _by_position(ranges: Mapping[int, Vector], history: PreflopHistory) -> Vector:
    everyone = [ranges.get(seat, np.ones(COMBOS)) for seat in history.seats]
    return np.array([np.bincount(COMBO_CELLS, weights) for weights in everyone]) / CELL_SIZES


def _price(history: PreflopHistory) -> float:
    return max(*history.setup.blinds, *history.line, 0.0)


def _action(spot: BettingSpot, total: float, history: PreflopHistory) -> str:
    if total == FOLD:
        return "fold" if spot.to_call else "check"
    if total <= _price(history) + 1e-6:
        return spot.passive
    return spot.raising_to(total * spot.view.big_blind + 1e-6)


def _total(spot: BettingSpot, action: str, history: PreflopHistory) -> float:
    if action == "fold":
        return FOLD
    if not spot.size_of(action):
        return float(min(_price(history), spot.all_in_totals[spot.seat] / spot.view.big_blind))
    total: float = spot.total_after(action) / spot.view.big_blind
    if action != "allin" and (chart := charted(history.setup, history.line)):
        for usual in chart.totals:
            near = abs(usual - total) <= max(_SAME_TOTAL * total, 0.5 / spot.view.big_blind)
            if near and usual > _price(history):
                return usual
    return total


def _like_after(history: PreflopHistory, total: float) -> Line | None:
    if history.like is None:
        return None
    if total == FOLD:
        return (*history.like, FOLD)
    if not (chart := charted(history.boxed, history.like)):
        return None
    multiple = total / _price(history)
    for usual in chart.totals:
        alike = 1 / _LIKE_SIZE < multiple * chart.price / usual < _LIKE_SIZE
        if alike and (usual > chart.price) == (multiple > 1):
            return (*history.like, usual)
    return None


@functools.lru_cache(4096)
def _history(spot: BettingSpot) -> PreflopHistory:
    if spot.before is None:
        return _first_history(spot)
    before = _history(spot.before)
    total = _total(spot.before, spot.action, before)
    return before._replace(line=(*before.line, total), like=_like_after(before, total))


def _first_history(spot: BettingSpot) -> PreflopHistory:
    view, last_blind = spot.view, spot.view.read("last_blind")
    posts, antes = np.array(view.read("blinds")), np.array(view.read("antes"))
    posts = np.minimum(posts, posts[last_blind])  # the seat after that one opens the betting
    seats = sorted(spot.in_hand, key=lambda seat: (seat - view.button - 1) % view.seats)
    seats = seats[2:] + seats[:2]
    if len(seats) == 2 or max(reversed(seats), key=posts.__getitem__) != last_blind:
        seats.sort(key=lambda seat: (seat - last_blind - 1) % view.seats)
    amounts = (np.add(view.stacks, view.committed), posts, antes)
    stacks, blinds, paid = (tuple((each[seats] / view.big_blind).tolist()) for each in amounts)
    setup = Setup(stacks, blinds, paid, spot.prizes)
    plain = blinds[-1] == 1 and not any(blinds[:-2])
    return PreflopHistory(tuple(seats), setup, (), nearest_boxed(setup), () if plain else None)
