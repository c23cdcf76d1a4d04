"""Kariba's `best`: it tries each move in the same sampled worlds, and plays three rounds on.

A move changes the chance of winning by a percent or two, which whole random games bury in noise.
Shared worlds, skilled rollouts and a short horizon each remove some of that noise. At the end
little is hidden, and the tree search finds the exact line.
"""

import math

import numpy as np
from numpy.typing import NDArray

from cardhall.bots.ismcts import SearchBot
from cardhall.bots.kariba.outlook import outlook
from cardhall.core import engine
from cardhall.core.jit import Record, compiled
from cardhall.core.policy import CompiledBot
from cardhall.core.rules import OVER
from cardhall.core.view import View
from cardhall.games.kariba.rules import DECK_SIZE, HAND_SIZE, HERD, KINDS, ungroup

_STEPS = 108_000  # the work for one decision, in moves played
_ROUNDS = 3
_ENDGAME_PILE, _ENDGAME_SIMS = 2, 20_000
_SWING = 1.5  # how far a lead is likely to move, for the root of the cards left to play
_USE = np.array([0.14, -0.13, 0.2, 0.3, 0.4, 0.5, 0.6, 0.94])  # of keeping each animal in hand


@compiled(forceinline=True)
def _worth(state: Record, action: int) -> float:
    """In cards. The weights were fitted by self-play between two seats."""
    after = outlook(state, action)
    animal, count = ungroup(action)
    present, to_come = state.field[animal] + count, state.unplayed[animal] - count
    ends_game = state.drawn == DECK_SIZE and state.hand_sizes[state.turn] == count
    gain = after.taken + 1.2 * (after.taken > 0)
    risk = 0 if ends_game else 0.76 * after.worst_threat + 1.02 * after.all_threats
    hope = 0.76 * after.follow_up + 1.07 * after.draws_to + 0.52 * after.herds + 0.21 * after.pairs
    haste = count * (0.59 if DECK_SIZE - state.drawn > HAND_SIZE else -0.19)
    loss = _USE[animal] + 0.18 * to_come + 0.04 * present + 0.2 * (present < HERD)
    worth: float = gain - risk + hope + haste - loss + 0.85 * (present + to_come < HERD)
    return worth


@compiled
def _quick_move(state: Record) -> int:
    best, best_worth = 0, -math.inf
    for index in range(engine.list_moves(state)):
        worth = _worth(state, state.moves[index])
        if worth > best_worth:
            best, best_worth = state.moves[index], worth
    return best


@compiled
def _chance_to_win(state: Record, seat: int) -> float:
    if state.turn == OVER:
        return float(state.payoffs[seat])
    rival, cards_left = 0, 0
    for other in range(state.seats):
        rival = max(rival, 0 if other == seat else state.scores[other])
    for animal in range(KINDS):
        cards_left += state.unplayed[animal]
    lead = (state.scores[seat] - rival) / (_SWING * math.sqrt(cards_left))
    return (1 + math.tanh(lead)) / 2


@compiled
def _try_out(world: Record, action: int) -> float:
    state = engine.blank_like(world)
    engine.copy_position(world, state)
    engine.apply(state, action)
    for _ in range(_ROUNDS * state.seats - 1):
        if state.turn != OVER:
            engine.apply(state, _quick_move(state))
    return _chance_to_win(state, world.turn)


@compiled
def _choose(position: Record, rng: Record) -> int:
    """Drop the worst move after each share of the work, until one is left."""
    world, count = engine.blank_like(position), position.move_count
    totals = np.zeros(count)
    for left in range(count, 1, -1):
        for _ in range(_STEPS // ((count - 1) * left * _ROUNDS * position.seats)):
            engine.copy_position(position, world)
            engine.resample(world, position.turn, rng)
            for index in range(count):
                if totals[index] != math.inf:
                    totals[index] += _try_out(world, position.moves[index])
        totals[_lowest(totals)] = math.inf
    action: int = position.moves[_lowest(totals)]
    return action


@compiled
def _lowest(totals: NDArray[np.float64]) -> int:
    lowest = 0
    for index in range(len(totals)):
        lowest = index if totals[index] < totals[lowest] else lowest
    return lowest


class BestBot:
    def __init__(self, seed: int | None) -> None:
        self._early = CompiledBot(_choose, seed=seed)
        self._late = SearchBot(sims=_ENDGAME_SIMS, seed=seed, branch_on_hands=True)

    def act(self, view: View) -> str:
        return (self._late if view.pile <= _ENDGAME_PILE else self._early).act(view)


def make_best(*, seed: int | None = None) -> BestBot:
    return BestBot(seed)
