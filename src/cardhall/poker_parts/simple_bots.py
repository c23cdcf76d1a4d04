"""The bots `call`, `fold` and `raise`: yardsticks that ignore their cards."""

from cardhall.core.compiled.policy import CompiledBot, DeterministicBot
from cardhall.jit.compiler import Record, compiled
from cardhall.poker_table.betting import passive_action, pot_raise, raise_action, raise_range
from cardhall.poker_table.record import CHECK, FOLD


@compiled
def check_or_fold(position: Record, rng: Record) -> int:
    return CHECK if passive_action(position, position.turn) == CHECK else FOLD


@compiled
def check_or_call(position: Record, rng: Record) -> int:
    return passive_action(position, position.turn)


@compiled
def raise_or_call(position: Record, percent_of_pot: int) -> int:
    """The legal raise nearest to this size, or a call if there is none."""
    seat = position.turn
    low, high = raise_range(position, seat)
    if not high:
        return passive_action(position, seat)
    total = pot_raise(position, seat, percent_of_pot)
    return raise_action(position, seat, min(max(total, low), high))


@compiled
def _raise_pot(position: Record, rng: Record) -> int:
    return raise_or_call(position, 100)


def make_call(*, seed: int | None = None) -> CompiledBot:
    return DeterministicBot(check_or_call, seed=seed)


def make_fold(*, seed: int | None = None) -> CompiledBot:
    return DeterministicBot(check_or_fold, seed=seed)


def make_raise(*, seed: int | None = None) -> CompiledBot:
    return DeterministicBot(_raise_pot, seed=seed)
