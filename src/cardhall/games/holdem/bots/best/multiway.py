"""Play after the flop by rules of thumb, where there is neither a blueprint nor a search.

It bets its strongest hands with bluffs in proportion, and calls by the odds against the tracked
ranges. The share that it defends stays near the one that makes a bluff break even, so neither
constant bluffing nor never bluffing gains much.
"""

from typing import Any

import numpy as np

from cardhall.games.holdem.bots.search.hand_classes import hand_classes
from cardhall.games.holdem.bots.spots import BettingSpot, Mix, merged
from cardhall.games.holdem.bots.vectors import Vector, above
from cardhall.poker_table.record import RIVER

_BET, _RAISE = 0.55, 0.7  # shares of the pot
_ALL_IN_FROM = 0.5  # of the effective stack
_BLUFFS = (0, 0.7, 0.55, 0.35)  # by street: for each hand that bets for value, heads-up
_BETS_FOR_VALUE = {True: 0.9, False: 0.65}  # how often, by whether it is last to act
_EQUITY_TO_RAISE = 0.78
_MARGIN_A_STREET = 0.025  # of equity: a call must also pay for the betting to come
_DEFENCE = (0.95, 1.35)  # the least and the most, as multiples of the share that breaks even
_NEAR_NUTS = 0.93
_BLUR = 0.08  # the equity over which a hand comes to bet for value


def rule_of_thumb(spot: BettingSpot, board: tuple[int, ...], ranges: dict[int, Vector]) -> Mix:
    classes, rivals = hand_classes(board), [seat for seat in spot.in_hand if seat != spot.seat]
    own = classes.total(ranges[spot.seat]).astype(float)
    own /= own.sum()
    wins = np.prod([classes.beaten(classes.total(ranges[seat])) for seat in rivals], axis=0)
    equity = classes.mean(wins)
    # The best bluffs are the hands that are strong when they hit; on the river, the hopeless.
    promise = classes.mean(wins**4) - equity**2 / 2
    promise = -equity if spot.street == RIVER else promise
    bluffs = _BLUFFS[spot.street] / len(rivals) * all(map(spot.view.stacks.__getitem__, rivals))
    if spot.to_call:
        staying = _staying(spot, own, equity, len(rivals))
        value = above(equity, _EQUITY_TO_RAISE + 0.1 * _raised(spot), _BLUR)
        size, often = _RAISE, 0.7
        bluffs *= 0.5 * (not _raised(spot))
    else:
        staying, size = np.ones(len(own)), _BET
        value = above(equity, 0.22 + 0.9 / (1 + len(rivals)), _BLUR)
        often = _BETS_FOR_VALUE[spot.view.read("pending").bit_count() == 1]
    bluffing = _best_share(promise, own * (1 - value), bluffs * float(own @ value))
    raising = often * (value + (1 - value) * bluffing)
    total = spot.total_of(size)
    raise_action = spot.raising_to(np.inf if total >= _ALL_IN_FROM * spot.effective else total)
    raising *= raise_action != spot.passive
    choices = [(spot.passive, (1 - raising) * staying), (raise_action, raising)]
    choices = [("fold", (1 - raising) * (1 - staying))] * bool(spot.to_call) + choices
    return merged([(action, chances[classes.of_hand]) for action, chances in choices])


def _raised(spot: BettingSpot) -> bool:
    return bool(spot.view.read("bet_count") > 1)


def _staying(spot: BettingSpot, own: Any, equity: Any, rivals: int) -> Any:
    odds = spot.view.pot_odds
    streets = (RIVER - spot.street) * (max(spot.bets) < spot.effective)
    by_odds = float(own @ (equity > odds + _MARGIN_A_STREET * streets))
    breaks_even = 1 - min(odds / (1 - odds), 1) ** (1 / rivals)
    share = np.clip(by_odds, _DEFENCE[0] * breaks_even, _DEFENCE[1] * breaks_even)
    staying = _best_share(equity, own, share) * (equity > odds / 2)
    return np.maximum(staying, equity > min(_NEAR_NUTS, 2 * odds))


def _best_share(merit: Any, weights: Any, wanted: float) -> Any:
    """How much of each class is taken, from the highest merit down, until they weigh `wanted`."""
    order, before = np.argsort(-merit, kind="stable"), np.empty(len(merit))
    before[order] = weights[order].cumsum() - weights[order]
    return np.clip((wanted - before) / (weights + 1e-12), 0, 1)
