"""Hold'em matches for measuring strength, with most of the luck taken out.

Some seats are played by a bot that gives its probabilities for every hand, so their ranges are
known. As in `RangeMatch`, a showdown is scored against a range, and the luck of each card and of
each such seat's action is subtracted. Those terms have a mean of zero.
"""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

import cardhall
from cardhall.bots.generic.mixed import draw
from cardhall.games.holdem.analysis.range_match import (
    RangeMatch,
    hand_of,
    runout_scores,
    without_luck,
)
from cardhall.games.holdem.bots.blueprint.buckets import STARTING_BUCKETS
from cardhall.games.holdem.bots.blueprint.matchups import SIZES, starting_strengths
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.combos import COMBO_MASKS, COMBOS

Act = Callable[[cardhall.View], str]
_RUNOUTS, _ALL_IN_RUNOUTS = 48, 600
# The terms of luck: actions by street, the cards of the flop, turn and river, and starting hands.
_CARDS, _STARTING = 3, slice(7, None)
_USUAL_WORTH = np.array([1.0] * 7 + [0.0] * 3)


class _Against(RangeMatch):
    act: Act

    def _respond(self, state: Any, view: cardhall.View, weights: Any) -> str:
        return self.act(view)


def heads_up(game: cardhall.Game, act: Act, bot: Any, deals: int, seed: int) -> np.ndarray:
    """What `act` wins a hand on each deal, in bb/100, from a bot that gives its probabilities."""
    match = _Against(game, bot, seed)
    match.act = act
    return match.winnings(deals, lambda done, total: None) * game.unit_scale


def one_against_all(
    game: cardhall.Game, act: Act, bot: Any, deals: int, seed: int, *, bot_alone: bool = False
) -> np.ndarray:
    """The same for one seat of a larger table of equal stacks, where a deal is a hand in each seat.

    `act` has that seat and the bot all the others, or with `bot_alone` the reverse.
    """
    strength = 2 * starting_strengths() - 1
    shapes = np.array([strength, np.maximum(strength - 0.15, 0), np.maximum(strength - 0.35, 0)])
    hand_luck = (shapes.T - np.average(shapes, 1, SIZES))[STARTING_BUCKETS]
    cards, seats = random.Random(seed), range(game.seats)
    results, luck = np.zeros(deals), np.zeros((deals, len(_USUAL_WORTH)))
    for deal, seat in np.ndindex(deals, game.seats):
        number = cards.getrandbits(48)
        ranged = [each for each in seats if (each == seat) == bot_alone]
        hand = _Hand(game.deal(seed=number), seat, ranged, luck[deal], number)
        results[deal] += hand.play(act, bot)
        luck[deal, _STARTING] += hand_luck[np.delete(hand.hands, ranged)].sum(0)
    return without_luck(results, luck, _USUAL_WORTH) * game.unit_scale / game.seats


class _Hand:
    """One hand, up to the point where `seat`'s result is known. It adds its terms to `luck`."""

    def __init__(self, state: Any, seat: int, ranged: list[int], luck: Any, seed: int) -> None:
        self._state, self._seat, self._luck = state, seat, luck
        self._choices, self._rng = random.Random(seed + 1), np.random.default_rng(seed)
        self.hands = np.array([hand_of(state.view(each)) for each in range(state.game.seats)])
        self._ranges = {each: np.ones(COMBOS) for each in ranged}
        self._acted: set[int] = set()

    def play(self, act: Act, bot: Any) -> float:
        state, seat = self._state, self._seat
        view = state.view(seat)
        scores = None  # until the seat acts, as most hands end with its first fold
        while not state.over and seat in view.in_hand:
            turn = state.view(state.turn)
            self._acted.add(state.turn)
            action = None if turn.seat in self._ranges else act(turn)
            if scores is None and turn.seat == seat and action != "fold":
                scores = self._scores(view, self._cards_but(*self._ranges))
            state.play(action or self._choose(bot, turn, scores))
            before, view = view, state.view(seat)
            if seat in view.in_hand and len(view.in_hand) > 1:
                if state.over:
                    return self._showdown(before, view)
                if view.street != before.street:
                    now, expected = (
                        self._share(self._scores(each, self._cards_but()), view.in_hand)
                        for each in (view, before)
                    )
                    self._luck[_CARDS + view.read("street")] += view.pot * (now - expected)
                    scores = self._scores(view, self._cards_but(*self._ranges))
        return state.payoffs[seat] if state.over else -view.committed[seat]

    def _cards_but(self, *seats: int) -> int:
        return int(np.delete(COMBO_MASKS[self.hands], seats).sum())

    def _scores(self, view: cardhall.View, dead: int, samples: int = _RUNOUTS) -> np.ndarray:
        return runout_scores(view, dead, samples, self._rng)

    def _share(self, scores: np.ndarray, seats: Any, ranges: Any = None) -> float:
        """The measured seat's share of a showdown among these, roughly."""
        ranges, live = ranges or self._ranges, scores > 0
        rivals = [each for each in seats if each != self._seat]
        if self._seat in ranges:
            strongest = scores[:, self.hands[rivals]].max(1, keepdims=True, initial=1)
            contests = [(np.sign(scores - strongest), ranges[self._seat])]
        else:
            signs = np.sign(scores[:, [self.hands[self._seat]]] - scores)
            contests = [(signs, ranges[rival]) for rival in rivals]
        edges = [(signs * live) @ weights / (live @ weights + 1e-30) for signs, weights in contests]
        return float(np.prod((1 + np.array(edges)) / 2, axis=0).mean())

    def _possible(self, seat: int, view: cardhall.View) -> np.ndarray:
        """A seat's range, given all the other seats' real cards."""
        seen = self._cards_but(seat) | mask_of(view.board)
        weights = self._ranges[seat] * (COMBO_MASKS & seen == 0)
        return weights / weights.sum()

    def _choose(self, bot: Any, view: cardhall.View, scores: np.ndarray | None) -> str:
        actor, mix = view.seat, bot.range_probabilities(view)
        weights, held = self._possible(actor, view), self.hands[actor]
        action = draw({name: chances[held] for name, chances in mix.items()}, self._choices)
        for name, chances in () if scores is None else mix.items():
            if (often := float(weights @ chances)) and often < 1:
                ranges = self._ranges | {actor: self._ranges[actor] * chances}
                worth = self._worth(view, name, scores, ranges)
                self._luck[view.read("street")] += worth * ((name == action) - often)
        self._ranges[actor] = self._ranges[actor] * mix[action]
        return action

    def _worth(self, view: cardhall.View, action: str, scores: np.ndarray, ranges: Any) -> float:
        """The measured seat's result if those who have entered the pot call and check down."""
        seat, actor, paid = self._seat, view.seat, view.committed
        staying = [each for each in view.in_hand if each != actor or action != "fold"]
        if seat not in staying:
            return -paid[seat]
        entered = [each for each in staying if each != seat and (each in self._acted or view.board)]
        rivals = entered or [each for each in staying if each != seat][-1:]
        price = max(paid)
        if action == "allin":
            price = paid[actor] + view.stacks[actor]
        elif " " in action:
            price = paid[actor] - view.bets[actor] + int(action.split()[1])
        if not rivals:
            return sum(paid) - paid[seat]
        pot = sum(price if each in (seat, *rivals) else chips for each, chips in enumerate(paid))
        called = pot * self._share(scores, rivals, ranges) - price
        if actor == seat and price > max(paid):  # a raise is often not called
            return (called + sum(paid) - paid[seat]) / 2
        return max(called, -paid[seat])

    def _showdown(self, before: cardhall.View, view: cardhall.View) -> float:
        """The mean result over the cards to come, and over one seat's range."""
        ranged = next(each for each in view.in_hand if each in self._ranges)
        scores = self._scores(before, self._cards_but(ranged), _ALL_IN_RUNOUTS)
        held = {seat: scores[:, [self.hands[seat]]] for seat in view.in_hand} | {ranged: scores}
        ours = held[self._seat]
        wins = sum(each > ours for each in held.values()) == 0
        shares = wins / sum(each == ours for each in held.values())
        weights = self._possible(ranged, before) * (scores > 0)
        share = (shares * weights).sum() / weights.sum()
        return float(share * sum(view.committed) - view.committed[self._seat])
