"""Playing hands with the network, and the gradient that they give.

At a decision each move is played out in the true deal, with the same random numbers, so that the
luck of the cards cancels. Scores are then pulled toward those payoffs over a temperature: a policy
gradient with an entropy bonus, whose fixed point is a quantal response equilibrium.
"""

import math
from typing import Any

import numpy as np

from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import OVER, REFUSED
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.jit.streams import below, branch, uniform
from cardhall.search.learning import network as net
from cardhall.search.learning.network import FIT, VALUE, kernel
from cardhall.search.learning.notes import MAX_MOVES, count_events, inlined, start_counting

MAX_MOVES_A_HAND = 10_000
_STUDIED = 0.5  # the share of decisions: those of one hand teach much the same
_LOW_SCORE = -6
_LONG_MENU = 4  # one with more moves costs more to study, and is studied less often
_RESIZED = 0.5  # the share of a hand's bets
_ALWAYS_TRIED = 0.2  # a move with less weight than this is tried in proportion

LESSON = np.dtype(
    [
        ("temperature", np.float64),  # the payoff that one unit of score stands for
        ("focus", np.float64),  # these four are a `Schedule`'s
        ("reach", np.float64),
        ("floor", np.float64),
        ("spring", np.float64),
        ("exploring", np.float64),  # the share of the learners' moves in a hand that are random
        ("scale", np.float64),  # the payoff that one unit of value stands for
        ("even", np.float64),  # the payoff at a value of 0
        ("learners", np.int64),  # a bit for each seat that plays by the weights, not the rival's
        ("mixers", np.int64),  # a bit for each seat that draws its moves by their chances
        ("horizon", np.int64),  # the moves of a play-out
        ("first_amount", np.int64),  # the game's
        # Totals.
        ("moves", np.int64),
        ("hands", np.int64),
        ("roots", np.float64),  # the square roots of how far the payoffs are from `even`
    ],
    align=True,
)


@inlined
def _apply(state: Record, action: int, notes: Record) -> None:
    engine.apply(state, action)
    count_events(notes, state.events, state.event_count)


@inlined
def _copy_counts(source: Record, target: Record) -> None:
    for kind in range(source.counts.shape[0]):
        for seat in range(source.counts.shape[1]):
            target.counts[kind, seat] = source.counts[kind, seat]


@kernel
def play_out(
    world: Record,
    action: int,
    weights: Any,
    rival: Any,
    notes: Record,
    scratch: Record,
    lesson: Record,
    rng: Record,
) -> float:
    """The mover's payoff after an action. Past the horizon, the network's value stands for it."""
    state, position, seat = engine.blank_like(world), engine.blank_like(world), world.turn
    engine.copy_position(world, state)
    _copy_counts(notes, scratch)
    for step in range(MAX_MOVES_A_HAND):
        _apply(state, action, scratch)
        if state.turn == OVER:
            return float(state.payoffs[seat])
        playing = weights if lesson.learners >> state.turn & 1 else rival
        count = net.score_moves(state, position, playing, scratch)
        lesson.moves += 1
        if step >= lesson.horizon and state.turn == seat and count > 1:
            return float(lesson.even + lesson.scale * net.judge(weights, VALUE, scratch))
        mixed = lesson.mixers >> state.turn & 1
        action = position.moves[net.choose_move(scratch, count, mixed, rng)]
    return float(lesson.even)


@kernel
def _study(
    state: Record, position: Record, tables: Any, sheets: Any, lesson: Record, rng: Record
) -> None:
    """Try the moves that were just scored, and learn from how they turn out."""
    weights, rival, gradient, used = tables
    notes, scratch, slopes, gains = sheets
    count, shared = position.move_count, engine.blank_like(rng)
    total = mean = likely = expected = 0.0
    tried = 0
    for move in range(count):
        weight = math.exp(lesson.focus * min(notes.scores[move] + lesson.reach, 0)) + lesson.floor
        tries = min(weight / _ALWAYS_TRIED, 1.0)
        slopes[move] = weight / tries if uniform(rng) < tries else 0.0
        tried += slopes[move] > 0
    for move in range(count):
        if slopes[move]:
            branch(rng, 0, shared)
            action = position.moves[move]
            payoff = play_out(state, action, weights, rival, notes, scratch, lesson, shared)
            gains[move] = payoff - lesson.temperature * notes.scores[move]
            gains[move] += lesson.spring * lesson.scale * max(_LOW_SCORE - notes.scores[move], 0)
            total, mean = total + slopes[move], mean + slopes[move] * gains[move]
            likely, expected = likely + notes.chances[move], expected + notes.chances[move] * payoff
    if tried > 1:
        for move in range(count):
            slopes[move] *= (gains[move] - mean / total) / total / lesson.scale
        net.push_scores(notes, slopes, count, gradient, used)
    error = (expected / likely - lesson.even) / lesson.scale - net.judge(weights, VALUE, notes)
    net.push_judgement(notes, VALUE, error, gradient, used)


@kernel
def fit_of(world: Record, viewer: int, position: Record, weights: Any, notes: Record) -> float:
    """The logarithm of how much likelier a world is than sampling, which ignores play, makes it."""
    total = 0.0
    for seat in range(world.seats):
        if seat != viewer:
            net.describe_seat(world, seat, position, notes)
            total += net.judge(weights, FIT, notes)
    return total


@compiled
def _study_fit(state: Record, position: Record, tables: Any, notes: Record, rng: Record) -> None:
    """Learn to tell the true cards from sampled ones: the odds of that are a world's weight."""
    weights, _, gradient, used = tables
    viewer, sampled = widen(state.turn), engine.blank_like(state)
    engine.conceal(state, viewer, sampled)
    engine.resample(sampled, viewer, rng)
    lead = fit_of(state, viewer, position, weights, notes)
    lead -= fit_of(sampled, viewer, position, weights, notes)
    slope = 1 / (1 + math.exp(min(lead, 30.0)))
    for seat in range(state.seats):
        for world, sign in ((state, 1.0), (sampled, -1.0)):
            if seat != viewer:
                net.describe_seat(world, seat, position, notes)
                net.judge(weights, FIT, notes)
                net.push_judgement(notes, FIT, sign * slope, gradient, used)


@kernel
def _resized(state: Record, action: int, lesson: Record, rng: Record) -> int:
    """A bet of a size near this one. Other players do not keep to the menu's sizes."""
    share = 0.001 + 0.998 * uniform(rng)
    amount = widen((action - lesson.first_amount) * (share / (1 - share)) ** 0.25 + 0.5)
    accepted: int = engine.accept(state, lesson.first_amount + amount)
    return action if accepted == REFUSED else accepted


@compiled
def learn(
    template: Record,
    teams: Any,
    mixed: bool,
    tables: Any,
    notes: Record,
    scratch: Record,
    lesson: Record,
    rng: Record,
    moves: int,
) -> bool:
    """Play hands until about so many moves were made. False if a hand would not end.

    `tables` has the weights, the rival's, the gradient and its used rows. In each hand the seats
    of one of `teams`, as bits, play by the weights and learn.
    """
    state, position = engine.blank_like(template), engine.blank_like(template)
    sheets = (notes, scratch, np.zeros(MAX_MOVES), np.zeros(MAX_MOVES))
    lesson.moves = lesson.hands = lesson.roots = 0
    while lesson.moves < moves:
        lesson.learners = teams[below(rng, len(teams))]
        lesson.mixers = -1 if mixed else ~lesson.learners
        engine.copy_position(template, state)
        engine.shuffle_deal(state, rng, below(rng, 1 << 30))
        engine.begin(state)
        start_counting(notes, state.events, state.event_count)
        for _ in range(MAX_MOVES_A_HAND):
            if state.turn == OVER:
                break
            learning = lesson.learners >> state.turn & 1
            count = net.score_moves(state, position, tables[0] if learning else tables[1], notes)
            action = position.moves[net.draw_move(notes, count, rng)]
            if learning and uniform(rng) < lesson.exploring:
                action = position.moves[below(rng, count)]
            if learning and count > 1 and uniform(rng) < _STUDIED * min(_LONG_MENU / count, 1):
                _study(state, position, tables, sheets, lesson, rng)
                if below(rng, 4) == 0:
                    _study_fit(state, position, tables, notes, rng)
            if action >= lesson.first_amount and uniform(rng) < _RESIZED:
                action = _resized(state, action, lesson, rng)
            _apply(state, action, notes)
            lesson.moves += 1
        if state.turn != OVER:
            return False
        lesson.moves, lesson.hands = lesson.moves + 1, lesson.hands + 1
        for seat in range(state.seats):
            lesson.roots += math.sqrt(abs(state.payoffs[seat] - lesson.even)) / state.seats
    return True
