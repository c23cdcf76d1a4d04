"""Kariba's `best`: it tries each move in the same likely worlds, and plays three rounds on.

A move changes the chance of winning by a percent or two, which whole random games bury in noise.
Shared worlds, skilled rollouts and a short horizon each remove some of that noise. At the end
little is hidden, and the tree search finds the exact line.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.bots.generic.ismcts import SearchBot
from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import OVER
from cardhall.core.view import View
from cardhall.games.kariba.bots.beliefs import style_in, weigh_worlds
from cardhall.games.kariba.bots.heuristics import SKILLED, quick_move, worth_of
from cardhall.games.kariba.rules import KINDS
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import shuffle, stream

_WORLDS, _STEPS = 2000, 18_000  # the work for one decision; a step is a move played
_ROUNDS = 3
ENDGAME_PILE, _ENDGAME_SIMS = 2, 20_000
_SWING = 1.5  # how far a lead is likely to move, for the root of the cards left to play
_PROSPECT = 0.3  # how much the best move at the horizon counts


@compiled
def _chance_to_win(state: Record, seat: int) -> float:
    """With `seat` to act, or at the end."""
    if state.turn == OVER:
        return float(state.payoffs[seat])
    rival, cards_left = 0, 0
    for other in range(state.seats):
        rival = max(rival, 0 if other == seat else state.scores[other])
    for animal in range(KINDS):
        cards_left += state.unplayed[animal]
    prospect = _PROSPECT * worth_of(state, quick_move(state, SKILLED), SKILLED)
    lead = state.scores[seat] - rival + prospect
    return (1 + math.tanh(lead / (_SWING * math.sqrt(cards_left)))) / 2


@compiled
def try_out(world: Record, action: int, rivals_style: int) -> float:
    state = engine.blank_like(world)
    engine.copy_position(world, state)
    engine.apply(state, action)
    for _ in range(_ROUNDS * state.seats - 1):
        if state.turn != OVER:
            style = SKILLED if state.turn == world.turn else rivals_style
            engine.apply(state, quick_move(state, style))
    return _chance_to_win(state, world.turn)


@compiled
def _first_above(totals: NDArray[np.float64], level: float, start: int) -> int:
    while start < len(totals) - 1 and totals[start] <= level:
        start += 1
    return start


@compiled
def _lowest(values: NDArray[np.float64]) -> int:
    lowest = 0
    for index in range(len(values)):
        lowest = index if values[index] < values[lowest] else lowest
    return lowest


@compiled
def _choose(position: Record, history: NDArray[np.int64], worlds: NDArray[Any], rng: Record) -> int:
    """Drop the worst move after each share of the work, until one is left."""
    weights, count = weigh_worlds(position, history, worlds, rng), position.move_count
    wins = np.zeros(count)
    for left in range(count, 1, -1):
        tries, picked = _STEPS // ((count - 1) * left * _ROUNDS * position.seats), 0
        for number in range(tries):  # evenly spaced by weight
            picked = _first_above(weights, weights[-1] * (number + 0.5) / tries, picked)
            world = worlds[picked]
            shuffle(rng, world.deck[world.drawn :])
            for index in range(count):
                if wins[index] != math.inf:
                    wins[index] += try_out(world, position.moves[index], style_in(picked))
        wins[_lowest(wins)] = math.inf
    action: int = position.moves[_lowest(wins)]
    return action


class BestBot:
    def __init__(self, seed: int | None) -> None:
        self._seed = seed
        self._endgame = SearchBot(sims=_ENDGAME_SIMS, seed=seed, branch_on_hands=True)

    def act(self, view: View) -> str:
        if view.pile <= ENDGAME_PILE or len(view.legal) < 2:
            return self._endgame.act(view)
        history = np.frombuffer(view.history(), np.int64).reshape(-1, 2)
        worlds = np.empty(_WORLDS, view.game.layout.dtype)
        rng = stream(self._seed, "kariba", view.pack())
        return view.game.action_text(_choose(view.position(), history, worlds, rng))


def make_best(*, seed: int | None = None) -> BestBot:
    return BestBot(seed)
