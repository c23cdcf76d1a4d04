"""How one opponent plays, from what a seat sees of it.

Three logistic regressions give the chance that it stays in, that it then raises, and that the raise
is large. Each is a curve over the hand's strength, whose terms depend on the situation. Its cards
are mostly unseen, so they are fitted by expectation maximisation: a showdown gives the hand, and
otherwise every hand counts by how well it explains the moves. Their prior is a player who goes by
strength, so a situation moves away from that only as far as it, and those like it, have been seen.
"""

import functools
import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from cardhall.games.holdem.aivat.hand_grade import GRADES
from cardhall.games.holdem.bots.adaptive import situations as s
from cardhall.jit.compiler import compiled
from cardhall.poker.vectors import Vector

STAYING, RAISING, GOING_LARGE = range(3)
_TERMS = np.ones((2, s.BANDS, 4))
"""Before the flop and after it, by band: 1, its strength, that above a good hand's, and a draw."""
_TERMS[:, :, 1], _TERMS[:, :, 2] = s.STRENGTHS, np.maximum(s.STRENGTHS - 0.6, 0)
_TERMS[:, :, 3] = np.outer([0, 1], np.arange(s.BANDS) >= GRADES)
_STREET, _PRESSURE, _PRICE, _POT, _CROWD = np.indices(s.SHAPE).reshape(len(s.SHAPE), -1)
_FACING, _LATE = _PRESSURE >= s.FACES_A_BET, _STREET > 0
_SURPRISE = 0.001  # the least chance of any choice
_LONGEST_STEP = 2.5  # in log odds: Newton's method overshoots from afar
_MOST_HANDS, SIZES_KEPT = 2000, 8
_ODDITY = 2.5  # the most that one hand counts towards a change
_CHANGE = 9.0  # in nats: so much better than the model must a stranger's fit the latest hands


def _effects() -> Iterator[tuple[int, float, Any]]:
    """Each feature's term, the spread of its prior, and its value by situation."""
    yield from [(0, 2.3, np.ones(s.SITUATIONS)), (1, 1.1, np.ones(s.SITUATIONS))]
    for part in (~_LATE, _LATE):
        yield from [(0, 1.1, part), (0, 0.08, part * _PRICE), (1, 0.8, part)]
        yield from ((0, 1.1, part & (pressure == _PRESSURE)) for pressure in range(s.PRESSURES))
        for price in range(s.PRICES + 1):  # what one price shows reaches only its neighbours
            yield 0, 1.0, part & _FACING & np.isin(_PRICE, (price - 1, price))
        yield from ((0, 0.5, part & (crowd <= _CROWD)) for crowd in range(1, s.CROWDS))
        for side in (part & _FACING, part & ~_FACING):
            yield from [(1, 0.6, side), (2, 0.9, side), (3, 0.8, side & _LATE)]
            yield from ((0, 0.5, side & (pot <= _POT)) for pot in range(1, s.POTS))
    for street in range(1, s.SHAPE[0]):
        for pressure in (s.OPENS, s.CLOSES, s.FACES_A_BET):
            yield 0, 0.5, (street == _STREET) & (pressure == np.minimum(_PRESSURE, s.FACES_A_BET))


_TERM_OF, _SPREADS, _FEATURES = (np.array(each, float) for each in zip(*_effects(), strict=True))
_BY_TERM = np.equal.outer(np.arange(4), _TERM_OF)


def _stranger() -> Vector:
    """The prior's curves, by situation, choice and term."""
    curves, raised = np.zeros((s.SITUATIONS, 3, 4)), np.maximum(_PRESSURE - s.FACES_A_BET, 0)
    early = 2.0 - 0.9 * _PRICE - 1.0 * _CROWD - 0.6 * raised
    late = 2.5 - 0.9 * _PRICE - 0.5 * _CROWD - 1.5 * raised - 0.4 * _POT
    curves[:, STAYING] = 0, 2.5, 0.5, 1.5
    curves[:, STAYING, 0] = np.where(_LATE, late, early)
    curves[:, RAISING] = 0, 0.8, 1.5, 0.5
    early, late = np.where(raised, -2.2 - raised, -0.3), np.where(_FACING, -3.2 - raised, -1.3)
    curves[:, RAISING, 0] = np.where(_LATE, late, early) - 0.2 * _CROWD
    curves[:, GOING_LARGE, 0] = -0.7
    return curves


_STRANGER = _stranger()
_PRIOR = _STRANGER * np.array([[1.4], [1.4], [1]])  # any one player is more decided than the crowd


def _curves_of(effects: Vector) -> Vector:
    by_term = (effects[:, None] * _BY_TERM).reshape(-1, len(_SPREADS))
    curves: Vector = _PRIOR + (_FEATURES.T @ by_term.T).reshape(_STRANGER.shape)
    return curves


class SeenHand(NamedTuple):
    """An opponent's part in one hand."""

    turns: Vector
    """The situation and the move of each of its decisions."""
    bands: Vector
    """Of the hands that it may have held, by street. Hands that look alike share a row."""
    weights: Vector


@compiled(forceinline=True)
def chance_of(curves: Any, situation: int, choice: int, band: int) -> float:
    late, odds = int(situation >= s.A_STREET), 0.0
    for term in range(4):
        odds += curves[situation, choice, term] * _TERMS[late, band, term]
    return _SURPRISE + (1 - 2 * _SURPRISE) / (1 + math.exp(-odds))


@compiled
def _chance_of_move(curves: Any, situation: int, move: int, band: int, by_size: bool) -> float:
    chance = 1.0
    if _FACING[situation]:
        chance = chance_of(curves, situation, STAYING, band)
        if move == s.FOLDS:
            return 1 - chance
    raising = chance_of(curves, situation, RAISING, band)
    if move == s.STAYS:
        return chance * (1 - raising)
    large = chance_of(curves, situation, GOING_LARGE, band)
    return chance * raising * ((large if move == s.RAISES_LARGE else 1 - large) if by_size else 1)


@compiled
def _weigh(curves: Any, turns: Any, bands: Any, weights: Any, by_size: bool) -> None:
    """Multiply each hand's weight by the chance that it makes these moves."""
    chances = np.empty(s.BANDS)
    for turn in range(len(turns)):
        situation, move = turns[turn, 0], turns[turn, 1]
        for band in range(s.BANDS):
            chances[band] = _chance_of_move(curves, situation, move, band, by_size)
        for row in range(len(weights)):
            weights[row] *= chances[bands[row, situation // s.A_STREET]]


@compiled
def _count(curves: Any, all_seen: Any, ends: Any, places: Any, counts: Any) -> None:
    """Add each move to its situation's place, shared among the bands that may have made it."""
    turns, bands, weights = all_seen
    first_turn = first_row = 0
    for hand in range(len(ends)):
        last_turn, last_row = ends[hand, 0], ends[hand, 1]
        shares = weights[first_row:last_row]
        _weigh(curves, turns[first_turn:last_turn], bands[first_row:last_row], shares, True)
        total = 1e-300
        for share in shares:
            total += share
        for turn in range(first_turn, last_turn):
            street = turns[turn, 0] // s.A_STREET
            for row in range(first_row, last_row):
                counts[places[turn], bands[row, street], turns[turn, 1]] += weights[row] / total
        first_turn, first_row = last_turn, last_row


def likelihood(curves: Vector, seen: SeenHand, *, by_size: bool = True) -> float:
    """The logarithm of the chance of the moves."""
    weights = seen.weights.copy()
    _weigh(curves, seen.turns, seen.bands, weights, by_size)
    return math.log(weights.sum() / seen.weights.sum() + 1e-300)


class OpponentModel:
    def __init__(self) -> None:
        self.hands: deque[SeenHand] = deque(maxlen=_MOST_HANDS)
        self.effects = np.zeros((3, len(_SPREADS)))
        """How far it is from the prior, by choice and feature."""
        self.curves = _STRANGER
        self.sizes = np.empty((2, 2, 2, SIZES_KEPT), np.int64)
        """Its latest raises, in percent of the pot: by lateness, facing a bet, and largeness."""
        self.sizes[...] = np.array([[60], [120]])
        self._raises = np.zeros((2, 2, 2), np.int64)
        self._doubt, self._doubted = 0.0, 0

    def add(self, seen: SeenHand, percents: Sequence[int]) -> bool:
        """Returns whether the opponent has changed, in which case its earlier hands are dropped."""
        self.hands.append(seen)
        vars(self).pop("_turns", None)
        for (situation, move), percent in zip(seen.turns.tolist(), percents, strict=True):
            if move >= s.RAISES:
                kind = int(_LATE[situation]), int(_FACING[situation]), move - s.RAISES
                place = self._raises[kind] % SIZES_KEPT
                self.sizes[kind][place : place + 1 if self._raises[kind] else None] = percent
                self._raises[kind] += 1
        # Page's cumulative sum, which a model that is right keeps near zero.
        self._doubt += min(likelihood(_STRANGER, seen) - likelihood(self.curves, seen), _ODDITY)
        self._doubt, self._doubted = (self._doubt, self._doubted + 1) if self._doubt > 0 else (0, 0)
        if self._doubt < _CHANGE:
            return False
        self.hands = deque(list(self.hands)[-self._doubted :], _MOST_HANDS)
        self.effects, self.curves = np.zeros_like(self.effects), _STRANGER
        self._doubt, self._doubted = 0.0, 0
        return True

    def fit(self, expected: Vector, rounds: int) -> None:
        """`expected` are the effects that it is taken to have until its hands say otherwise."""
        turns, bands, weights = (np.concatenate(parts) for parts in zip(*self.hands, strict=True))
        ends = np.cumsum([(len(each.turns), len(each.weights)) for each in self.hands], axis=0)
        seen, places = np.unique(turns[:, 0], return_inverse=True)
        features, terms = _FEATURES.T[seen][:, None] * _BY_TERM, _TERMS[_LATE[seen].astype(int)]
        for _ in range(rounds):
            counts = np.zeros((len(seen), s.BANDS, s.MOVES))
            _count(self.curves, (turns, bands, weights.copy()), ends, places, counts)
            from_move = counts[:, :, ::-1].cumsum(axis=2)[:, :, ::-1]
            for choice in range(3):
                tried = from_move[:, :, choice] * (_FACING[seen, None] if choice == STAYING else 1)
                taken = np.minimum(from_move[:, :, choice + 1], tried)
                odds = (terms @ self.curves[seen, choice, :, None])[:, :, 0]
                away = self.effects[choice] - expected[choice]
                self.effects[choice] += _newton_step(features, terms, odds, tried, taken, away)
            self.curves = _curves_of(self.effects)

    def range_after(self, turns: Sequence[tuple[int, int]], bands: Vector, held: Vector) -> Vector:
        """The weights `held`, by combination, once it has made these moves in these situations."""
        weights = held.astype(float)
        _weigh(self.curves, np.array(turns, np.int64).reshape(-1, 2), bands, weights, True)
        return weights

    @functools.cached_property
    def _turns(self) -> Vector:
        return np.concatenate([np.zeros((0, 2), np.int64), *(each.turns for each in self.hands)])

    def prices_met(self) -> Vector:
        """How many bets of each price it has faced, before the flop and after."""
        situations, counts = self._turns[:, 0], np.zeros((2, s.PRICES))
        np.add.at(counts, (_LATE[situations] * 1, _PRICE[situations]), _FACING[situations])
        return counts

    def rate(self, late: bool, pressures: range, moves: range) -> tuple[int, int]:
        """How often it made one of these moves, and how often it could have."""
        situations, made = self._turns.T
        could = (_LATE[situations] == late) & np.isin(_PRESSURE[situations], pressures)
        return int(np.isin(made[could], moves).sum()), int(could.sum())


def _newton_step(
    features: Vector, terms: Vector, odds: Vector, tried: Vector, taken: Vector, away: Vector
) -> Vector:
    """`features` is by situation, term and feature; `terms` by situation, band and term."""
    chances, across = (1 + np.tanh(odds / 2)) / 2, terms.transpose(0, 2, 1)
    flat = features.reshape(-1, len(away))
    slope = flat.T @ (across @ (taken - tried * chances)[:, :, None]).ravel() - away / _SPREADS**2
    by_term = across @ (terms * (tried * chances * (1 - chances))[:, :, None])
    curvature = flat.T @ (by_term @ features).reshape(flat.shape) + np.diag(_SPREADS**-2)
    step: Vector = np.linalg.solve(curvature, slope)
    longest = np.abs((terms @ (features @ step)[:, :, None])[:, :, 0] * (tried > 0.01)).max()
    return step / max(longest / _LONGEST_STEP, 1)
