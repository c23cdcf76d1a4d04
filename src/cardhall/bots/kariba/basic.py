"""Kariba's `basic`: it takes the most it can, less what it leaves for the next seat."""

from cardhall.bots.kariba.instinct import PLAIN, quick_move
from cardhall.core.jit import Record, compiled
from cardhall.core.policy import CompiledBot, DeterministicBot


@compiled
def _choose(position: Record, rng: Record) -> int:
    return quick_move(position, PLAIN)


def make_basic(*, seed: int | None = None) -> CompiledBot:
    return DeterministicBot(_choose, seed=seed)
