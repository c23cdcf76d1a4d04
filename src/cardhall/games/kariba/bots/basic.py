"""Kariba's `basic`: it takes the most it can, less what it leaves for the next seat."""

import math

from cardhall.core.compiled import engine
from cardhall.core.compiled.policy import CompiledBot, DeterministicBot
from cardhall.games.kariba.bots.move_effects import outlook
from cardhall.jit.compiler import Record, compiled


@compiled
def _choose(position: Record, rng: Record) -> int:
    best, best_worth = 0, -math.inf
    for index in range(engine.list_moves(position)):
        after = outlook(position, position.moves[index])
        if after.taken - after.worst_threat > best_worth:
            best, best_worth = position.moves[index], after.taken - after.worst_threat
    return best


def make_basic(*, seed: int | None = None) -> CompiledBot:
    return DeterministicBot(_choose, seed=seed)
