"""Heads-up hold'em between two bots that both give their probabilities for every hand.

Only a board is dealt. Both whole ranges go down the betting, so no hole card adds luck. Every fold
and showdown counts by its chance. A line that goes on is followed only now and then, and else a
rough value stands for it; what following it adds is divided by the chance of doing so, which keeps
the mean exact. Both seatings follow the same lines, so where the bots play alike, they cancel.
"""

import math
import random
from typing import Any

import numpy as np

import cardhall
from cardhall.games.holdem.analysis.range_match import runout_scores
from cardhall.games.holdem.bots.blueprint.buckets import STARTING_BUCKETS
from cardhall.games.holdem.bots.blueprint.matchups import starting_edges
from cardhall.games.holdem.bots.spots import board_of
from cardhall.jit.compiler import compiled
from cardhall.poker.ranges.combos import COMBO_CARDS, COMBOS
from cardhall.poker.solver.cfr import opposing
from cardhall.poker.vectors import live_hands

_FLOP_RUNOUTS = 32
_ALWAYS_FOLLOWED = 3.0  # a line's chance times its pot, in big blinds
_STARTING_EDGES = starting_edges()


def duel(game: cardhall.Game, bot: Any, rival: Any, deals: int, seed: int) -> np.ndarray:
    """What `bot` wins a hand on each board, in bb/100. Both must treat the suits alike."""
    boards, won = random.Random(seed), np.zeros(deals)
    for deal in range(deals):
        board = _Board(game, boards.getrandbits(48))
        won[deal] = (board.play((bot, rival)) - board.play((rival, bot))) / 2
    return won * game.unit_scale


def _pairs(board_cards: int) -> int:
    """The ways to deal two hands."""
    return math.comb(52 - board_cards, 2) * math.comb(50 - board_cards, 2)


@compiled
def _wins_less_losses(scores: Any, orders: Any, cards: Any, weights: Any) -> Any:
    """For each hand, against the weighted hands that it does not block, summed over runouts."""
    edges = np.zeros(len(weights))
    for runout in range(len(scores)):
        score, live = scores[runout], orders[runout][scores[runout][orders[runout]] > 0]
        for sign in (1, -1):
            order, passed, by_card, behind = live[::sign], 0.0, np.zeros(52), 0
            for hand in order:
                while score[order[behind]] != score[hand]:
                    other, behind = order[behind], behind + 1
                    passed += weights[other]
                    by_card[cards[other, 0]] += weights[other]
                    by_card[cards[other, 1]] += weights[other]
                edges[hand] += sign * (passed - by_card[cards[hand, 0]] - by_card[cards[hand, 1]])
    return edges


class _Board:
    """Values are seat 0's, in chips, times the chance of the line."""

    def __init__(self, game: cardhall.Game, seed: int) -> None:
        self._game, self._seed, self._rng = game, seed, np.random.default_rng(seed)
        self._runouts: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def play(self, bots: tuple[Any, Any]) -> float:
        return self._follow(self._game.deal(seed=self._seed), bots, np.ones((2, COMBOS)))

    def _edges(self, view: cardhall.View, weights: np.ndarray) -> np.ndarray:
        """What each hand wins from a range, for each chip at stake, if no more is bet."""
        cards = len(view.board)
        if not cards:
            by_class = np.bincount(STARTING_BUCKETS, weights) @ _STARTING_EDGES
            return by_class[STARTING_BUCKETS] / _pairs(0)
        if cards not in self._runouts:
            scores = runout_scores(view, 0, _FLOP_RUNOUTS, self._rng)
            self._runouts[cards] = scores, scores.argsort()
        scores, orders = self._runouts[cards]
        return _wins_less_losses(scores, orders, COMBO_CARDS, weights) / len(scores) / _pairs(5)

    def _follow(self, state: Any, bots: tuple[Any, Any], ranges: np.ndarray) -> float:
        seat, view = state.turn, state.view(state.turn)
        met = opposing(ranges[1 - seat]) / _pairs(len(view.board))
        edges, sign = self._edges(view, ranges[1 - seat]), 1 - 2 * seat
        toss, value = random.Random(f"{self._seed} {state.actions}").random(), 0.0
        for action, chances in bots[seat].range_probabilities(view).items():
            after, then = state.copy(), ranges.copy()
            after.play(action)
            then[seat] *= chances
            chance, later = then[seat] @ met, after.view(seat)
            if action == "fold":
                value += chance * after.payoffs[0]
            elif chance > 0:
                checked_down = sign * min(later.committed) * (then[seat] @ edges)
                if after.over:
                    value += checked_down
                    continue
                dealt = later.street != view.street
                rough = checked_down if dealt else self._rough(after, then)
                odds = min(chance * later.pot / later.big_blind / _ALWAYS_FOLLOWED, 1)
                value, toss = value + rough, (toss + odds) % 1
                if toss < odds:
                    then[seat] /= odds
                    if dealt:
                        then *= live_hands(board_of(later))
                        rough = odds * min(later.committed) * then[0] @ self._edges(later, then[1])
                    value += self._follow(after, bots, then) - rough / odds
        return value

    def _rough(self, state: Any, ranges: np.ndarray) -> float:
        """If each hand of the seat to act folds or checks down, whichever is better."""
        seat, view = state.turn, state.view(state.turn)
        paid, theirs = view.committed[seat], ranges[1 - seat]
        folding = -paid * opposing(theirs) / _pairs(len(view.board))
        calling = (paid + view.to_call) * self._edges(view, theirs)
        return (1 - 2 * seat) * ranges[seat] @ np.maximum(folding, calling)
