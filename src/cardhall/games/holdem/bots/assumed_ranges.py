"""The range that each opponent is assumed to hold, from the betting alone.

A seat starts with any two cards. A bet or a raise keeps the best part of its range and a few
bluffs; a call drops the worst part; a check makes the best part less likely.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardhall.games.holdem.view import HoldemView
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.board_strength import beaten_by, places_in_range
from cardhall.poker.ranges.combos import COMBO_MASKS

_BLUFFS = 0.15  # for each hand that bets for value
_SURPRISES = 0.03  # the part of any range that is any two cards, so that nothing is ruled out
_SLOW_PLAY = 0.5
_TABLE_HABIT = 0.85
_OWN_RANGE = 0.25  # players judge a hand partly by their range, and mostly by all hands
_REMEMBERED = 12  # actions of one seat; a longer raising war says nothing new


class _Action(NamedTuple):
    board: int
    kind: str
    share: float
    """The best part of the hands, which the action speaks for."""


class AssumedRange(NamedTuple):
    weights: NDArray[np.float64]
    """For each combination; they add up to 1."""
    places: NDArray[np.float64]
    """The share of hands that look stronger than each combination on this board."""


def crowd(rivals: int, dealt_in: int, preflop: bool) -> float:
    """How many opponents a seat plays as if it had. A full table stays tight as others fold."""
    return rivals + _TABLE_HABIT * (dealt_in.bit_count() - 1 - rivals) * preflop


def calling_share(cost: int, pot: int, rivals: float, preflop: bool) -> float:
    """The best part of the hands, which pays `cost` for a pot that has the bet in it."""
    return math.pow(pot / (pot + (3 if preflop else 5) * cost), 0.35 + 0.45 * math.sqrt(rivals))


def _betting_share(size: float, rivals: float, preflop: bool, reraise: bool) -> float:
    """`size` is the part of the pot that the bet adds."""
    share = (0.9 if preflop else 0.6) / (1 + min(size, 4)) / math.sqrt(rivals)
    return share / 2 if reraise else share


def assumed_ranges(view: HoldemView) -> dict[int, AssumedRange]:
    """By seat, for the opponents still in. The viewer's own cards play no part."""
    steps, board = _steps(view), mask_of(view.board)
    return {
        seat: _range_after(tuple(steps[seat][-_REMEMBERED:]), board)
        for seat in view.in_hand
        if seat != view.seat
    }


def _steps(view: HoldemView) -> list[list[_Action]]:
    steps: list[list[_Action]] = [[] for _ in range(view.seats)]
    bets, dealt_in = [0] * view.seats, view.read("dealt_in")
    others = dealt_in.bit_count() - 1
    pot = board = 0
    opened = False
    for event in view.events:
        kind, seat, value = event.kind, event.seat, event.value
        rivals = crowd(others, dealt_in, not board)
        if seat is None:
            board, bets, opened = board | mask_of(value), [0] * view.seats, False
        elif kind == "fold":
            others -= 1
        elif kind in ("ante", "blind"):
            pot, bets[seat] = pot + value, value * (kind == "blind")
        elif kind == "check":
            steps[seat].append(_Action(board, kind, 0.3))
        elif kind == "call":
            steps[seat].append(_Action(board, kind, calling_share(value, pot, rivals, not board)))
            pot, bets[seat] = pot + value, bets[seat] + value
        elif kind in ("bet", "raise"):
            size = (value - max(bets)) / max(pot + max(bets) - bets[seat], 1)
            steps[seat].append(
                _Action(board, "bet", _betting_share(size, rivals, not board, opened))
            )
            pot, bets[seat], opened = pot + value - bets[seat], value, True
    return steps


@functools.lru_cache(maxsize=512)
def _range_after(steps: tuple[_Action, ...], board: int) -> AssumedRange:
    possible = COMBO_MASKS & board == 0
    weights = possible / np.count_nonzero(possible)
    if steps:
        before = _range_after(steps[:-1], steps[-1].board)
        likely = before.weights * _likelihood(steps[-1], before.places) * possible
        weights = _SURPRISES * weights + likely * ((1 - _SURPRISES) / likely.sum())
    within_range = 1 - places_in_range(weights, board)
    return AssumedRange(weights, _OWN_RANGE * within_range + (1 - _OWN_RANGE) * beaten_by(board))


def _likelihood(step: _Action, places: NDArray[np.float64]) -> Any:
    """How readily each combination takes the action."""
    among_best = 1 / (1 + np.square(np.square(places / step.share)))
    if step.kind == "check":
        return 1 - _SLOW_PLAY * among_best
    if step.kind == "call":
        return among_best
    return among_best + _BLUFFS * step.share
