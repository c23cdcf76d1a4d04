"""What each action at a hold'em decision is worth, and how sure that is.

The ranges and the values are those of `best`. The ranges are a guess, so each loss is weighed
under two more readings, in which the opponents hold stronger hands and weaker ones.
"""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cardhall.games.holdem.analysis.action_values import estimates
from cardhall.games.holdem.analysis.pot_odds import Odds
from cardhall.games.holdem.bots.assumed_ranges import assumed_ranges
from cardhall.games.holdem.bots.best.advice import Advice, advise
from cardhall.games.holdem.bots.equity import EquityBot
from cardhall.games.holdem.bots.spots import board_of
from cardhall.games.holdem.bots.vectors import Vector, live_hands
from cardhall.games.holdem.view import HoldemView
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.board_strength import LEVELS, places_in_range, strength_levels
from cardhall.poker.ranges.combos import combo_index
from cardhall.poker.ranges.range import range_of

# A reading makes a range's strongest hand e ** tilt times as likely as its weakest, or the reverse.
_TILT, _TILT_A_BET, _MOST_TILT = 1.5, 0.5, 3.5
# How far a value may be wrong with the right ranges, as a share of the chips at stake: if nothing
# is left to decide, and otherwise by street.
_CLOSING_ERROR = 0.02
_ERRORS = {"preflop": 0.12, "flop": 0.12, "turn": 0.12, "river": 0.08}
_RISKED = 0.3  # the part of a bet that counts as at stake beside the pot, up to another pot
_SUSPECTED, _ALIKE = 0.15, 0.05  # a share of the seat's range; a share of all hands
_ADVISABLE = 0.05  # of the pot: an action that loses more is left out of the advice


class Loss(NamedTuple):
    """What an action loses to the best one, in chips."""

    likely: float
    low: float
    high: float


class Opinion:
    """One decision. `also` is an action to value beside those that `best` weighs.

    `learnt` and `given` replace some seats' ranges, and a given range is not doubted.
    """

    def __init__(
        self,
        view: HoldemView,
        *,
        also: str | None = None,
        learnt: Mapping[int, Vector] | None = None,
        given: Mapping[int, Vector] | None = None,
        rake: float = 0.0,
        prizes: Sequence[float] = (),
    ) -> None:
        self.view, self.odds = view, Odds(view, rake, prizes)
        self._also, self._given, self.rake, self.prizes = also, given or {}, rake, prizes
        advice = self._advise({**(learnt or {}), **self._given})
        self.ranges = advice.ranges
        """For each seat still in, the weights of the 1,326 hands."""
        self.equity = self._equity(self.ranges)
        self.values = self._values(advice, self.equity)
        """What each action is worth over folding, in chips."""
        self.best = max(self.values, key=self.values.__getitem__)
        least = self.values[self.best] - _ADVISABLE * self.odds.whole
        sound = {a: p for a, p in advice.chances.items() if p and self.values[a] >= least}
        self.chances = {a: p / sum(sound.values()) for a, p in sound.items()} or {self.best: 1.0}
        """The mix of `best`, less any action that the values speak against."""

    def loss(self, action: str) -> Loss:
        """`low` is above 0 only if one and the same action beats it under every reading."""
        values, likely = self.values, self.values[self.best] - self.values[action]

        def gains(reading: Mapping[str, float], other: str) -> tuple[float, float]:
            gap, error = reading[other] - reading[action], self._error(action, other)
            return gap - error, gap + error

        others = [other for other in values if other != action]
        better = [o for o in others if gains(values, o)[0] > 0 and not self._is_bluff(o)]
        # Solving each reading afresh is slow, so only a likely mistake gets that.
        readings = [values, *(self._solved if better else self._estimated)]
        lows = [
            min(gains(each, other)[0] for each in readings if other in each) for other in better
        ]
        highs = [gains(each, other)[1] for each in readings for other in others if other in each]
        return Loss(likely, max([0.0, *lows]), max([0.0, *highs]))

    def _advise(self, ranges: Mapping[int, Vector]) -> Advice:
        if self.view.betting == "spread":  # where `best` is the bot `equity`
            assumed = {seat: each.weights for seat, each in assumed_ranges(self.view).items()}
            assumed[self.view.seat or 0] = np.full(1326, 1 / 1326)
            advice = Advice(EquityBot().probabilities(self.view), None, assumed | dict(ranges))
        else:
            advice = advise(self.view, also=self._also, ranges=ranges or None)
        if advice.values is None:  # it did not search
            actions = dict.fromkeys(
                [*(a for a, p in advice.chances.items() if p), *filter(None, [self._also])]
            )
            values = estimates(self.odds, self._equity(advice.ranges), advice.ranges, actions)
            return advice._replace(values=values)
        return advice

    def _equity(self, ranges: Mapping[int, Vector]) -> float:
        return self.odds.share({seat: range_of(ranges[seat], "") for seat in self.odds.rivals})

    def _values(self, advice: Advice, equity: float) -> dict[str, float]:
        """The rake comes off what an action collects. A last call or check is arithmetic."""
        price = self.view.to_call
        values = {
            action: value - self.rake * max(value + price, 0) if action != "fold" else 0.0
            for action, value in (advice.values or {}).items()
        }
        if self.odds.closes and (len(self.odds.rivals) == 1 or not self.prizes):
            values["call" if price else "check"] = self.odds.call_value(equity)
        return values

    @functools.cached_property
    def _readings(self) -> list[tuple[dict[int, Vector], float]]:
        """The ranges and the equity if the opponents are stronger, and if they are weaker."""
        actions = [e for e in self.view.events if e.kind in ("check", "call", "bet", "raise")]
        bets = Counter(event.seat for event in actions if event.kind in ("bet", "raise"))
        acted = {event.seat for event in actions} - {self.view.seat, *self._given}
        tilts = {
            seat: min(_TILT + _TILT_A_BET * bets[seat], _MOST_TILT)
            * places_in_range(weights, mask_of(self.view.board))
            for seat, weights in self.ranges.items()
            if seat in acted
        }
        readings = []
        for sign in (1, -1) if tilts else ():
            tilted = {seat: self.ranges[seat] * np.exp(sign * tilt) for seat, tilt in tilts.items()}
            ranges = self.ranges | {seat: each / each.sum() for seat, each in tilted.items()}
            readings.append((ranges, self._equity(ranges)))
        return readings

    @functools.cached_property
    def _solved(self) -> list[dict[str, float]]:
        if self.odds.closes and not self.view.max_raise:
            return self._estimated
        own = {self.view.seat or 0: self._suspected()}
        return [self._values(self._advise(each | own), equity) for each, equity in self._readings]

    def _suspected(self) -> Vector:
        """The seat's range for opponents who allow for a hand as strong, or as weak, as it has.

        Those who rule its hand out pay it off, or fold to it, far too readily.
        """
        view = self.view
        own, levels = self.ranges[view.seat or 0], strength_levels(mask_of(view.board))
        level = levels[combo_index(*(card.id for card in view.hand))]
        alike = (abs(levels - level) <= _ALIKE * LEVELS) & live_hands(board_of(view))
        widened: Vector = (1 - _SUSPECTED) * own + _SUSPECTED * alike / alike.sum()
        return widened

    @functools.cached_property
    def _estimated(self) -> list[dict[str, float]]:
        """A change in equity counts for the pot that an action plays for, if it is called."""
        whole, price = self.odds.whole, self.view.to_call
        swing = self.odds.call_value(1) - self.odds.call_value(0)
        pots = {a: swing + min(2 * (self._risked(a) - price), 2 * whole) for a in self.values}
        pots["fold"] = 0.0
        return [
            {action: v + (equity - self.equity) * pots[action] for action, v in self.values.items()}
            for _, equity in self._readings
        ]

    def _risked(self, action: str) -> int:
        """The chips that an action puts in, as far as they can be called."""
        view, seat = self.view, self.view.seat or 0
        if action in ("fold", "check", "call"):
            return view.to_call if action == "call" else 0
        totals = [bet + stack for bet, stack in zip(view.bets, view.stacks, strict=True)]
        most = max(totals[other] for other in view.in_hand if other != seat)
        total = totals[seat] if action == "allin" else int(action.split()[1])
        return max(min(total, most) - view.bets[seat], view.to_call)

    def _error(self, action: str, other: str) -> float:
        raised = max(self._risked(action), self._risked(other)) - self.view.to_call
        share = _CLOSING_ERROR if self.odds.closes and raised <= 0 else _ERRORS[self.view.street]
        return share * self.odds.whole * (1 + min(_RISKED * max(raised, 0) / self.odds.whole, 1))

    def _is_bluff(self, action: str) -> bool:
        """Whether a bluff gains hangs on how readily these opponents fold, which nobody knows."""
        return self._risked(action) > self.view.to_call and self.equity < 0.5
