"""What each action at a hold'em decision is worth, and how sure that is.

The ranges and the values are those of `best`. The ranges are a guess, so each loss is weighed
under two more readings, in which the opponents hold stronger hands and weaker ones.
"""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cardhall.analysis.review.reviewer import Glance
from cardhall.games.holdem.analysis.pot_odds import Odds
from cardhall.games.holdem.bots.best.advice import Advice, advise, has_chart, ranges_of
from cardhall.games.holdem.bots.spots import board_of
from cardhall.games.holdem.view import HoldemView
from cardhall.poker.charts.matchups import preflop_equities
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.board_strength import LEVELS, places_in_range, strength_levels
from cardhall.poker.ranges.combos import COMBO_CELLS, combo_index
from cardhall.poker.ranges.range import range_of
from cardhall.poker.vectors import CARD_MASKS, Vector, live_hands, scores_on

# A reading makes a range's strongest hand e ** tilt times as likely as its weakest, or the reverse.
_TILT, _TILT_A_BET, _MOST_TILT = 1.2, 0.4, 2.4
_RARE_TILT = 3.0  # more, toward strength, against a four-bet, or a raise or overbet on the river
# How far a value may be wrong with the right ranges, as a share of the chips at stake: if nothing
# is left to decide, and otherwise by street.
_CLOSING_ERROR = 0.02
_ERRORS = {"preflop": 0.12, "flop": 0.12, "turn": 0.12, "river": 0.08}
_RISKED = 0.3  # the part of a bet that counts as at stake beside the pot, up to another pot
# The weakest share of all hands: those that bet only as bluffs, and those that some never bet.
_AIR, _THIN = 0.4, 0.65
_SUSPECTED, _ALIKE = 0.15, 0.05  # a share of the seat's range; a share of all hands
# For a glance. In equity: how far the odds must speak against an action, what is lost before the
# flop, and a hand that should raise. In pots: a raise that is always studied, and a glance's error.
_SUSPECT, _UNREALIZED, _STRONG = 0.15, 0.05, 0.72
_WILD, _UNSTUDIED = 2.5, 0.4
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
        self._hole = [card.id for card in view.hand]
        self._replaced = {**(learnt or {}), **self._given}
        self.ranges = ranges_of(view) | self._replaced
        """For each seat still in, the weights of the 1,326 hands."""
        self.equity = self._equity(self.ranges)

    @functools.cached_property
    def _advice(self) -> Advice:
        """Where a chart has the decision its own ranges stand, so that the advice is its own."""
        by_chart = not self._replaced and has_chart(self.view, self.prizes)
        return self._advise({} if by_chart else self.ranges)

    @functools.cached_property
    def values(self) -> dict[str, float]:
        """What each action is worth over folding, in chips."""
        return self._values(self._advice, self.equity)

    @property
    def best(self) -> str:
        return max(self.values, key=self.values.__getitem__)

    @functools.cached_property
    def chances(self) -> dict[str, float]:
        """The solver's mix, less any action that the values speak against."""
        least = self.values[self.best] - _ADVISABLE * self.odds.whole
        sound = {a: p for a, p in self._advice.chances.items() if p and self.values[a] >= least}
        return {a: p / sum(sound.values()) for a, p in sound.items()} or {self.best: 1.0}

    def glance(self, action: str) -> Glance:
        """By the pot odds alone, with no solve."""
        view, odds, equity = self.view, self.odds, self.equity
        edge, raised = equity - odds.needed, self._risked(action) - view.to_call
        if action == "fold":
            # Before the flop a hand seldom gets all its equity.
            against = edge if view.board or odds.closes else edge - _UNREALIZED
        elif raised > 0:
            against = min(raised / odds.whole, _WILD) * (_STRONG - equity) / 2
        else:
            missed = equity - _STRONG if view.max_raise and not self._is_murky else -1
            against = max(-edge, missed) + _SUSPECT / 2
        high = (max(against, 0) + _UNSTUDIED) * odds.whole
        return Glance(
            against > _SUSPECT or raised > _WILD * odds.whole, against < _SUSPECT / 2, high
        )

    def loss(self, action: str) -> Loss:
        """`low` is above 0 only if one and the same action beats it under every reading."""
        others = [other for other in self.values if other != action]
        readings = [self.values]
        readings += [self._shifted(self.values, eq - self.equity) for _, eq in self._readings]

        least_equity = min([self.equity, *(equity for _, equity in self._readings)])
        fair = [other for other in others if not self._is_speculative(other, least_equity)]

        def low() -> float:
            lows = [min(self._gains(r, action, o)[0] for r in readings if o in r) for o in fair]
            return max([0.0, *lows])

        # Solving is slow, so only a likely mistake gets it. A fold after the flop does not, as a
        # solver would make the timid player of the stronger reading bluff perfectly from here on.
        open_ended = self.view.max_raise or not self.odds.closes
        if open_ended and not (action == "fold" and self.view.board):
            doubts = self._readings
            if self.best == "fold":  # only weaker hands could excuse it; a last call is arithmetic
                doubts = [] if self.odds.closes and action == "call" else doubts[1:]
            for ranges, equity in doubts:
                if low():
                    own = {self.view.seat or 0: self._suspected()}
                    readings.append(self._values(self._advise(ranges | own), equity))
        highs = [self._gains(r, action, o)[1] for r in readings for o in others if o in r]
        return Loss(self.values[self.best] - self.values[action], low(), max([0.0, *highs]))

    def _advise(self, ranges: Mapping[int, Vector]) -> Advice:
        return advise(self.view, also=self._also, ranges=ranges, prizes=self.prizes)

    def _equity(self, ranges: Mapping[int, Vector]) -> float:
        if self._by_hand is None:
            return self.odds.share({seat: range_of(ranges[seat], "") for seat in self.odds.rivals})
        weights = ranges[self.odds.rivals[0]] * live_hands([*board_of(self.view), *self._hole])
        return float(weights @ self._by_hand / weights.sum())

    @functools.cached_property
    def _by_hand(self) -> Vector | None:
        """The equity against each hand of a lone rival, where that is quick to tell."""
        board, own = board_of(self.view), combo_index(*self._hole)
        if len(self.odds.rivals) > 1 or len(board) == 3 or (self._given and not board):
            return None
        if not board:  # then suits do not matter, and a table serves
            by_cell: Vector = preflop_equities()[COMBO_CELLS[own]].take(COMBO_CELLS)
            return by_cell
        rivers = np.delete(CARD_MASKS, [*board, *self._hole]) if len(board) == 4 else [0]
        scores = scores_on(np.add(rivers, mask_of(board)))
        edges = np.sign(scores[:, [own]] - scores) * (scores > 0)
        by_hand: Vector = (1 + edges.sum(axis=0) / max(len(rivers) - 2, 1)) / 2
        return by_hand

    def _values(self, advice: Advice, equity: float) -> dict[str, float]:
        """The rake comes off what an action collects. A last call or check is arithmetic."""
        price = self.view.to_call
        values = {
            action: value - self.rake * max(value + price, 0) if action != "fold" else 0.0
            for action, value in advice.values.items()
        }
        if self.odds.closes and (len(self.odds.rivals) == 1 or not self.prizes):
            values["call" if price else "check"] = self.odds.call_value(equity)
        return values

    @functools.cached_property
    def _readings(self) -> list[tuple[dict[int, Vector], float]]:
        """The ranges and the equity if the opponents are stronger, and if they are weaker."""
        view = self.view
        actions = [e for e in view.events if e.kind in ("check", "call", "bet", "raise")]
        bets = Counter(event.seat for event in actions if event.kind in ("bet", "raise"))
        acted = {event.seat for event in actions} - {view.seat, *self._given}
        doubted, board = [seat for seat in self.ranges if seat in acted], mask_of(view.board)
        places = {seat: places_in_range(self.ranges[seat], board) for seat in doubted}
        bettor = next((e.seat for e in reversed(actions) if e.kind in ("bet", "raise")), None)
        if not view.to_call or bettor in self._replaced:
            bettor = None
        # With cards to come, even a timid player bets draws, and raises less than the nuts.
        river, bet_count = view.street == "river", view.read("bet_count")
        rare = (bet_count >= 2 or view.pot_odds > 1 / 3) if river else not board and bet_count >= 4
        readings = []
        for sign in (1, -1) if doubted else ():
            ranges = dict(self.ranges)
            for seat in doubted:
                tilt = sign * min(_TILT + _TILT_A_BET * bets[seat], _MOST_TILT)
                if seat == bettor and rare and sign > 0:
                    tilt += _RARE_TILT
                weights = ranges[seat] * np.exp(tilt * places[seat])
                ranges[seat] = weights / weights.sum()
                if seat == bettor and board and (sign < 0 or river):
                    bluffs = self.odds.needed if sign < 0 else 0.0
                    ranges[seat] = self._with_bluffs(ranges[seat], bluffs)
            readings.append((ranges, self._equity(ranges)))
        return readings

    def _with_bluffs(self, weights: Vector, share: float) -> Vector:
        """With none, or with at least this share. At the pot odds, it is a balanced player's."""
        levels = strength_levels(mask_of(self.view.board))
        air = weights * (levels < (_AIR if share else _THIN) * LEVELS)
        bluffs = air.sum()
        if not 0 < bluffs < 1 - 1e-6 or 0 < share < bluffs:
            return weights
        changed: Vector = (1 - share) * (weights - air) / (1 - bluffs) + share * air / bluffs
        return changed

    def _suspected(self) -> Vector:
        """The seat's range for opponents who allow for a hand as strong, or as weak, as it has.

        Those who rule its hand out pay it off, or fold to it, far too readily.
        """
        view = self.view
        own, levels = self.ranges[view.seat or 0], strength_levels(mask_of(view.board))
        level = levels[combo_index(*self._hole)]
        alike = (abs(levels - level) <= _ALIKE * LEVELS) & live_hands(board_of(view))
        widened: Vector = (1 - _SUSPECTED) * own + _SUSPECTED * alike / alike.sum()
        return widened

    def _shifted(self, values: Mapping[str, float], equity: float) -> dict[str, float]:
        """If the hand had so much more equity. It counts for the pot that an action plays for."""
        whole, price = self.odds.whole, self.view.to_call
        swing = self.odds.call_value(1) - self.odds.call_value(0)
        pots = {a: swing + 2 * min(self._risked(a) - price, whole) for a in values} | {"fold": 0.0}
        return {action: value + equity * pots[action] for action, value in values.items()}

    def _risked(self, action: str) -> int:
        """The chips that an action puts in, as far as they can be called."""
        view, seat = self.view, self.view.seat or 0
        if action in ("fold", "check", "call"):
            return view.to_call if action == "call" else 0
        totals = [bet + stack for bet, stack in zip(view.bets, view.stacks, strict=True)]
        most = max(totals[other] for other in view.in_hand if other != seat)
        total = totals[seat] if action == "allin" else int(action.split()[1])
        return max(min(total, most) - view.bets[seat], view.to_call)

    def _gains(self, values: Mapping[str, float], action: str, other: str) -> tuple[float, float]:
        """The least and the most that `other` gains, given how far the values may be wrong."""
        view, price = self.view, self.view.to_call
        raised = max(self._risked(action), self._risked(other), price) - price
        share = _ERRORS[view.street]
        if not raised:  # then only the betting to come is in doubt
            behind = 0 if self.odds.closes else self._risked("allin") - price
            share = max(share * min(behind / self.odds.whole, 1), _CLOSING_ERROR)
        error = share * (self.odds.whole + min(_RISKED * raised, self.odds.whole))
        gap = values[other] - values[action]
        return gap - error, gap + error

    def _is_speculative(self, action: str, equity: float) -> bool:
        """Whether a raise's worth is too unsure to hold against a player who did not make it.

        A bluff hangs on how readily these opponents fold. In a murky spot, the solvers see too
        little of the later streets to weigh a bet now against one then.
        """
        return self._risked(action) > self.view.to_call and (equity < 0.5 or self._is_murky)

    @property
    def _is_murky(self) -> bool:
        """In a crowd, or after a re-raise before the flop."""
        if not self.view.board:
            return bool(self.view.read("bet_count") > 2)
        return len(self.view.in_hand) > 2 and self.view.street != "river"
