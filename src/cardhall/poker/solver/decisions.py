"""What happens at a decision, for `size` hands at once.

Its regrets and averages start at `at`, and lie as `[hands / 16, actions, 16]`. In `rows`, its own
row starts at `row`, and its actions' at `children`, `stride` apart. Players follow their regrets
if they `learn`, and their averages if not.
"""

from typing import Any, NamedTuple

from cardhall.cfr import NEGLIGIBLE, WIDTH, discounted, fill, load
from cardhall.jit.compiler import compiled
from cardhall.jit.packed import (
    LEAST_REGRET,
    MOST_REGRET,
    is_packed,
    load_average,
    load_regret,
    noise_at,
    store_average,
    store_regret,
)
from cardhall.jit.vectors import Vector, store, where_above

LOCKED = 1e24
"""A hand is locked by regrets of its strategy times this, which no update can move."""

_STILL_LOCKED = 1e20  # discounting shrinks them, though never as far as this
_FAINT = 1e-15

_inlined = compiled(_nrt=False, error_model="numpy", forceinline=True)


class Update(NamedTuple):
    """How one iteration changes a board's regrets and averages."""

    iteration: int
    regrets_kept: float
    average_kept: float
    average_added: float
    """The weight of this iteration's strategy."""
    least_reach: float
    """Gives an average strategy to hands that never come this way."""
    optimism: float
    """How far a decision's value moves to that of its new strategy, for the decisions above."""


def _unrolled(kernel: Any) -> Any:
    """The kernel, with a copy for each common number of actions, whose loops can be unrolled."""

    @compiled(_nrt=False, error_model="numpy")
    def choose(actions: int, learn: bool, place: Any, update: Update) -> None:
        if not learn:
            kernel(actions, False, place, update)
        elif actions == 2:
            kernel(2, True, place, update)
        elif actions == 3:
            kernel(3, True, place, update)
        elif actions == 4:
            kernel(4, True, place, update)
        else:
            kernel(actions, True, place, update)

    return choose


@_inlined
def _weight(regrets: Any, averages: Any, at: int, learn: bool) -> Vector:
    if not learn:
        return load_average(regrets, averages, at)
    regret = load_regret(regrets, averages, at)
    return regret if is_packed(regrets) else where_above(regret, 0, regret, 0)


@_unrolled
@_inlined
def split_reach(actions: int, learn: bool, place: Any, update: Update) -> None:
    """Share a player's reach among their actions, and add this strategy to their average."""
    regrets, averages, at, size, rows, row, children, stride = place
    for slot in range(0, size, WIDTH):
        total = _weight(regrets, averages, at, learn)
        for action in range(1, actions):
            total += _weight(regrets, averages, at + action * WIDTH, learn)
        scale, even = 1 / total, fill(0)
        if not (learn and is_packed(regrets)):
            scale = where_above(total, NEGLIGIBLE, scale, 0)
            even = where_above(total, NEGLIGIBLE, 0, 1 / actions)
        reach = load(rows, row + slot)
        added = (reach + update.least_reach) * update.average_added
        for action in range(actions):
            own = at + action * WIDTH
            chance = _weight(regrets, averages, own, learn) * scale + even
            onward = reach * chance
            if is_packed(regrets):  # where no chance is 0, their products would be subnormal
                onward = where_above(onward, _FAINT, onward, 0)
            store(rows, children + action * stride + slot, onward)
            if learn:
                average = load_average(regrets, averages, own) * update.average_kept
                average += added * chance
                if not is_packed(regrets):
                    average = where_above(average, NEGLIGIBLE, average, 0)
                store_average(regrets, averages, own, average, noise_at(at, update.iteration))
        at += actions * WIDTH


@_unrolled
@_inlined
def mix_values(actions: int, learn: bool, place: Any, update: Update) -> None:
    """Value a player's decision from its actions, and add what each would have gained."""
    regrets, averages, at, size, rows, row, children, stride = place
    for slot in range(0, size, WIDTH):
        total = weighted = plain = fill(0)
        for action in range(actions):
            weight = _weight(regrets, averages, at + action * WIDTH, learn)
            value = load(rows, children + action * stride + slot)
            total += weight
            weighted += weight * value
            plain += value
        mixed = weighted / total
        if not (learn and is_packed(regrets)):
            mixed = where_above(total, NEGLIGIBLE, mixed, plain * (1 / actions))
        if learn:
            level = mixed + NEGLIGIBLE  # or unused regrets would shrink to subnormal numbers
            total = weighted = fill(0)
            for action in range(actions):
                own = at + action * WIDTH
                value = load(rows, children + action * stride + slot)
                regret = load_regret(regrets, averages, own)
                if is_packed(regrets):  # which forgets a negative regret, as CFR+ does
                    regret = regret * update.regrets_kept + (value - level)
                    regret = where_above(regret, LEAST_REGRET, regret, LEAST_REGRET)
                    weight = regret = where_above(MOST_REGRET, regret, regret, MOST_REGRET)
                else:
                    regret = discounted(regret, update.regrets_kept) + (value - level)
                    weight = where_above(regret, 0, regret, 0)
                store_regret(regrets, averages, own, regret, noise_at(at, update.iteration))
                total += weight
                weighted += weight * value
            if update.optimism:
                mixed += (
                    where_above(total, NEGLIGIBLE, weighted / total - mixed, 0) * update.optimism
                )
        store(rows, row + slot, mixed)
        at += actions * WIDTH


@compiled(_nrt=False, error_model="numpy")
def best_values(actions: int, has_locks: bool, place: Any) -> None:
    """Value the player's decision at its best action, except for hands that are locked."""
    regrets, averages, at, size, rows, row, children, stride = place
    for slot in range(0, size, WIDTH):
        best = load(rows, children + slot)
        for action in range(1, actions):
            value = load(rows, children + action * stride + slot)
            best = where_above(value, best, value, best)
        if has_locks:
            total = weighted = fill(0)
            for action in range(actions):
                weight = _weight(regrets, averages, at + slot * actions + action * WIDTH, True)
                total += weight
                weighted += weight * load(rows, children + action * stride + slot)
            best = where_above(total, _STILL_LOCKED, weighted / total, best)
        store(rows, row + slot, best)


@compiled(_nrt=False)
def add_rows(count: int, size: int, rows: Any, row: int, first: int, stride: int) -> None:
    """Set a row to the sum of `count` others, such as the values of an opponent's actions."""
    for slot in range(0, size, WIDTH):
        total = load(rows, first + slot)
        for other in range(1, count):
            total += load(rows, first + other * stride + slot)
        store(rows, row + slot, total)
