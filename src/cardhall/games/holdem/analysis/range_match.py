"""Heads-up hands against a bot whose probabilities are known, scored with little luck left in.

A showdown is scored against the bot's whole range. Then, as in AIVAT (Burch and others, 2018),
the luck of each card and of each of the bot's random choices is subtracted: what the hand would
be worth if it were checked down, less what that was expected to be. Those terms have a mean of
zero, so they change the result's variance and not its mean.
"""

import abc
import collections
import random
import struct
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.bots.generic.mixed import draw
from cardhall.core.events import with_card
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.games.holdem.bots.blueprint.buckets import STARTING_BUCKETS
from cardhall.games.holdem.bots.blueprint.matchups import SIZES, starting_equities, unblocked_pairs
from cardhall.games.holdem.bots.spots import Mix, board_of
from cardhall.jit.streams import stream_bytes
from cardhall.poker.ranges.combos import COMBO_CARDS, COMBO_INDEX, COMBO_MASKS, COMBOS
from cardhall.poker.vectors import CARD_MASKS, Vector, board_mask, live_hands, scores_on
from cardhall.poker_table.record import RIVER, TURN
from cardhall.search.probabilities import ask
from cardhall.support.seeds import derive

# The terms of luck: the bot's choices by street, the cards of the flop, turn and river, and four
# for the strength of the river and of the starting hand, which count only once they are fitted.
_CHOICES, _CARDS, _GOOD_RIVER, _STARTING_HAND = 0, 3, 7, slice(8, None)
_USUAL_WORTH = np.array([1.0] * 7 + [0.0] * 4)
_DEALS_TO_FIT = 300
_LUCK_RUNOUTS = 32
_DEALT_AS = [
    struct.pack("q", with_card.py_func(with_card.py_func(0, first), second))  # type: ignore[attr-defined]
    for first, second in COMBO_CARDS.tolist()
]


def views_holding(view: View, hands: Sequence[int]) -> list[View]:
    """The views that this seat would have with other cards."""
    game, data = view.game, bytearray(bytes(view))
    hole = game.layout.offset("hole") + 2 * (view.seat or 0)
    event = next(index for index, each in enumerate(view.events) if each.kind == "deal")
    dealt = game.layout.visible_size + 16 * event + 8
    views = []
    for hand in hands:
        data[hole : hole + 2] = COMBO_CARDS[hand].tobytes()
        data[dealt : dealt + 8] = _DEALT_AS[hand]
        views.append(game.view_type(game, view.seat, bytes(data)))
    return views


def hand_of(view: View) -> int:
    return int(COMBO_INDEX[view.read("hole")[view.seat or 0]])


def runout_scores(view: View, dead: int, samples: int, rng: np.random.Generator) -> NDArray[Any]:
    """By runout and hand, its score, or 0 if it is blocked. The cards of `dead` do not come.

    From the turn on it lists every runout, and before that it draws `samples` of them.
    """
    board = board_of(view)
    deck = CARD_MASKS[CARD_MASKS & (board_mask(board) | dead) == 0]
    if len(board) >= 4:
        runouts = deck if len(board) == 4 else np.zeros(1, np.int64)
    else:
        runouts = deck[rng.random((samples, len(deck))).argsort()[:, : 5 - len(board)]].sum(1)
    return scores_on(runouts + board_mask(board))


def showdowns(view: View, samples: int, rng: np.random.Generator) -> tuple[Any, Any]:
    """By runout and rival hand: 1 if the view's hand wins and -1 if it loses, and if they meet."""
    hand = hand_of(view)
    scores = runout_scores(view, COMBO_MASKS[hand], samples, rng)
    meets = (scores > 0) & (COMBO_MASKS & COMBO_MASKS[hand] == 0)
    return np.sign(scores[:, [hand]] - scores) * meets, meets


def without_luck(results: NDArray[Any], luck: NDArray[Any], usual: NDArray[Any]) -> NDArray[Any]:
    """Results less their terms of luck, by deal. Each half's weights are fitted on the other."""
    left: NDArray[Any] = results - luck @ usual
    if len(left) >= _DEALS_TO_FIT:
        halves = slice(0, None, 2), slice(1, None, 2)
        fits = [np.linalg.lstsq(luck[half], left[half] - left[half].mean())[0] for half in halves]
        for half, weights in zip(halves, fits[::-1], strict=True):
            left[half] -= luck[half] @ weights
    return left


class RangeMatch(abc.ABC):
    """A subclass chooses the actions of the bot's rival, whose winnings are measured."""

    def __init__(self, game: Game, bot: Any, seed: int) -> None:
        self._game, self._bot = game, bot
        self._deals, self._rng = stream_bytes(seed, "deals"), random.Random(derive(seed, "bot"))
        self._runouts = np.random.default_rng(derive(seed, "runouts"))
        self._luck = np.zeros(len(_USUAL_WORTH))
        self._starting_edges = 2 * starting_equities() - 1
        strength = np.average(self._starting_edges, 0, SIZES[:, None] * unblocked_pairs())
        shapes = np.array([strength, strength**2, np.maximum(strength - 0.3, 0)])
        self._hand_luck = shapes.T - np.average(shapes, 1, SIZES)

    @abc.abstractmethod
    def _respond(self, state: State, view: View, weights: Vector) -> str:
        """The rival's action. `weights` is the bot's range."""

    def winnings(self, deals: int, report: Callable[[float, float], None]) -> Vector:
        """For each deal, played from both seats, the mean chips won a hand."""
        results, luck = np.zeros(deals), np.zeros((deals, len(self._luck)))
        for deal in range(deals):
            for seat in range(2):
                results[deal] += self._play(self._game.deal_from(self._deals, deal), seat) / 2
                luck[deal] += self._luck / 2
            report(deal + 1, deals)
        return without_luck(results, luck, _USUAL_WORTH)

    def _play(self, state: State, seat: int) -> float:
        """The rival's result against the bot's range. It leaves the hand's luck in `_luck`."""
        view, luck = state.view(seat), np.zeros_like(self._luck)
        hand, self._luck = hand_of(view), luck
        luck[_STARTING_HAND] = self._hand_luck[STARTING_BUCKETS[hand]]
        weights = 1.0 * (COMBO_MASKS & COMBO_MASKS[hand] == 0)
        edges = self._starting_edges[STARTING_BUCKETS, STARTING_BUCKETS[hand]]
        while not state.over:
            weights /= weights.sum()
            if state.turn == seat:
                state.play(self._respond(state, view, weights))
            else:
                weights = self._let_bot_act(state, seat, weights, edges)
            before, view = view, state.view(seat)
            if len(view.in_hand) < 2:
                return state.payoffs[seat]
            stake = min(view.committed)
            if state.over:
                return stake * self._edge(before, weights, edges)
            if view.street != before.street:
                expected = self._edge(before, weights, edges)
                live = weights * live_hands(board_of(view))
                edges = self._edges(view)
                edge = float(live @ edges / live.sum())
                luck[_CARDS + view.read("street")] = stake * (edge - expected)
                if view.read("street") == RIVER:
                    luck[_GOOD_RIVER] = stake * (max(edge, 0) ** 4 - self._good_rivers(weights))
                weights = live
        return state.payoffs[seat]  # the blinds put a seat all-in

    def _edges(self, view: View) -> Vector:
        """The rival's wins less its losses against each hand."""
        outcomes, meets = showdowns(view, _LUCK_RUNOUTS, self._runouts)
        if view.read("street") == TURN:
            self._rivers = outcomes, meets
        edges: Vector = outcomes.sum(0) / np.maximum(meets.sum(0), 1)
        return edges

    def _edge(self, view: View, weights: Vector, edges: Vector) -> float:
        """The table of starting hands holds only for a range that treats the suits alike."""
        if not view.read("street"):
            live = COMBO_MASKS & COMBO_MASKS[hand_of(view)] == 0
            alike = np.zeros(len(SIZES))
            alike[STARTING_BUCKETS[live]] = weights[live]
            if np.any(alike[STARTING_BUCKETS[live]] != weights[live]):
                edges = self._edges(view)
        return float(weights @ edges / weights.sum())

    def _good_rivers(self, weights: Vector) -> float:
        won, met = (np.einsum("rh,h->r", each, weights) for each in self._rivers)
        return float(met @ np.maximum(won / (met + 1e-300), 0) ** 4 / met.sum())

    def _let_bot_act(self, state: State, seat: int, weights: Vector, edges: Vector) -> Vector:
        """Returns the bot's range afterwards."""
        chances, view = self._chances(state, weights), state.view(1 - seat)
        held = hand_of(view)
        action = draw({name: chance[held] for name, chance in chances.items()}, self._rng)
        ours, theirs = view.committed[seat], view.committed[1 - seat]
        most = min(map(sum, zip(view.committed, view.stacks, strict=True)))
        often = {name: float(weights @ chance) for name, chance in chances.items()}
        worth = {}
        for name, chance in chances.items():
            if often[name]:
                added = int(name.split()[1]) - view.bets[1 - seat] if " " in name else view.to_call
                stake = most if name == "allin" else min(theirs + added, most)
                called = stake * float((weights * chance) @ edges) / often[name]
                worth[name] = theirs if name == "fold" else max(called, -ours)
        expected = sum(often[name] * value for name, value in worth.items())
        self._luck[_CHOICES + view.read("street")] += worth[action] - expected
        state.play(action)
        after: Vector = weights * chances[action]
        return after

    def _chances(self, state: State, weights: Vector) -> Mix:
        """The bot's probabilities for each hand that it may hold."""
        view = state.view(state.turn)
        if at_once := getattr(self._bot, "range_probabilities", lambda view: None)(view):
            return dict(at_once)
        hands = np.flatnonzero(weights).tolist()
        chances: Mix = collections.defaultdict(lambda: np.zeros(COMBOS))
        for hand, other in zip(hands, views_holding(view, hands), strict=True):
            for action, chance in ask(self._bot.probabilities, state, other).items():
                chances[action][hand] = chance
        return chances
