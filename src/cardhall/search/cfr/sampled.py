"""Monte Carlo CFR by outcome sampling (Lanctot and others, 2009), for any game.

An iteration plays one hand for each seat. Information sets enter the table as they are met.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardhall.cfr import match_regrets
from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import OVER
from cardhall.core.game import Game
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import branch, stream, uniform
from cardhall.search.cfr.information import (
    check_shape,
    infoset_key,
    policy_arrays,
    read_sets,
    scratch_position,
    shape_arrays,
    update_history_key,
)
from cardhall.support.archive import Archive, Arrays
from cardhall.support.errors import CardhallError

METHOD = "outcome-mccfr"
MAX_SETS = 1 << 22
MAX_ACTIONS = 1 << 24
_MAX_STEPS = 10_000
_EXPLORATION = 0.6
_LEAST_SAMPLED = 1e-100  # keeps the weights of a very long hand finite
_STEP = np.dtype([("set", int), ("place", int), ("sampled", float), ("ratio", float)])


class _Table(NamedTuple):
    used: NDArray[np.int64]
    """One number: how many sets there are."""
    slots: NDArray[np.int32]
    """An open-addressed index, at most half full: a set's number plus 1."""
    keys: NDArray[np.uint64]
    starts: NDArray[np.int64]
    regrets: NDArray[np.float64]
    sums: NDArray[np.float64]


@compiled
def _find(table: _Table, key: Any, count: int) -> int:
    """The set with this key, added if it is new. -1 if the table has no room for it."""
    slot = np.int64(key % np.uint64(len(table.slots)))
    while table.slots[slot]:
        found: int = table.slots[slot] - 1
        if table.keys[found] == key:
            return found if table.starts[found + 1] - table.starts[found] == count else -1
        slot = (slot + 1) % len(table.slots)
    found = int(table.used[0])
    if found == len(table.keys) or table.starts[found] + count > len(table.sums):
        return -1
    table.keys[found], table.starts[found + 1] = key, table.starts[found] + count
    table.slots[slot] = table.used[0] = found + 1
    return found


@compiled
def _enter(table: _Table, keys: Any, counts: Any) -> None:
    for index in range(len(keys)):
        _find(table, keys[index], counts[index])


@compiled
def _sample(chances: Any, count: int, exploration: float, rng: Record) -> tuple[int, float]:
    """An action's place in the menu, and the chance that it was drawn."""
    left, place, drawn = uniform(rng), 0, 0.0
    for each in range(count):
        chance = exploration / count + (1 - exploration) * chances[each]
        if chance > 0 and left >= 0:
            place, drawn = each, chance
        left -= chance
    return place, drawn


@compiled
def _learn(table: _Table, steps: Any, value: float, weight: float, chances: Any) -> None:
    """Go back over the learner's decisions, from the hand's payoff."""
    for index in range(len(steps) - 1, -1, -1):
        step = steps[index]
        if step.set >= 0:
            first, stop = table.starts[step.set], table.starts[step.set + 1]
            match_regrets(table.regrets, first, stop, chances, 0)
            gain = weight * value / step.sampled
            for place in range(stop - first):
                table.regrets[first + place] += gain * ((place == step.place) - chances[step.place])
        value *= step.ratio


@compiled
def _iterate(
    table: _Table,
    template: Record,
    position: Record,
    visible: Any,
    deals: Record,
    choices: Record,
    done: int,
    until: int,
) -> bool:
    """False if a hand would not end."""
    state, rng, seats = engine.blank_like(template), engine.blank_like(deals), template.seats
    steps, chances = np.empty(_MAX_STEPS, _STEP), np.empty(len(template.moves))
    history_keys = np.empty(seats, np.uint64)
    for hand in range(done * seats, until * seats):
        learner, weight = hand % seats, float(hand // seats + 1)
        engine.copy_position(template, state)
        engine.shuffle_deal(state, deals, hand)
        branch(choices, hand, rng)
        engine.begin(state)
        for seat in range(seats):
            history_keys[seat] = seat
        taken, sampled = 0, 1.0  # the learner's decisions, and the chance of drawing them
        for _ in range(_MAX_STEPS):
            if state.turn == OVER:
                break
            update_history_key(state, history_keys)
            key, count = infoset_key(state, history_keys, position, visible), position.move_count
            found, learning = _find(table, key, count), state.turn == learner
            chances[:count] = 1 / count
            if found >= 0:
                first = table.starts[found]
                match_regrets(table.regrets, first, first + count, chances, 0)
                for place in range(count if seats == 1 or not learning else 0):
                    table.sums[first + place] += weight / sampled * chances[place]
            place, drawn = _sample(chances, count, _EXPLORATION * learning, rng)
            if learning:
                sampled, step = max(sampled * drawn, _LEAST_SAMPLED), steps[taken]
                step.set, step.place, step.sampled = found, place, sampled
                step.ratio, taken = chances[place] / drawn, taken + 1
            engine.apply(state, position.moves[place])
        if state.turn != OVER:
            return False
        _learn(table, steps[:taken], state.payoffs[learner], weight, chances)
    return True


class SampledTrainer:
    method = METHOD
    seeded = True
    usual_iterations = 1_000_000
    batch = 2000

    def __init__(
        self,
        game: Game,
        seed: int,
        saved: Archive | None = None,
        report: Callable[[float, float], None] | None = None,
    ) -> None:
        self._game, self._streams = game, (stream(seed, "deals"), stream(seed, "choices"))
        self._table = table = _Table(
            np.zeros(1, np.int64),
            np.zeros(2 * MAX_SETS, np.int32),
            np.zeros(MAX_SETS, np.uint64),
            np.zeros(MAX_SETS + 1, np.int64),
            np.zeros(MAX_ACTIONS),
            np.zeros(MAX_ACTIONS),
        )
        if saved:
            check_shape(saved, game)
            keys, starts = read_sets(saved)
            size = int(starts[-1])
            saved.require(size <= MAX_ACTIONS, "it has too many actions")
            _enter(table, keys, np.diff(starts))
            saved.require(table.used[0] == len(keys), "its keys repeat, or are too many")
            table.regrets[:size] = saved.numbers("regrets", np.float64, size)
            table.sums[:size] = saved.numbers("sums", np.float64, size)

    def advance(self, done: int, until: int) -> None:
        game = self._game
        if not _iterate(
            self._table, game.template, *scratch_position(game), *self._streams, done, until
        ):
            raise CardhallError(f"a hand of {game.name} went on for over {_MAX_STEPS:,} actions")

    def checkpoint(self) -> Arrays:
        table, used = self._table, self._table.used[0]
        size = table.starts[used]
        sets = {"keys": table.keys[:used], "starts": table.starts[: used + 1]}
        tables = {"regrets": table.regrets[:size], "sums": table.sums[:size]}
        return {**sets, **tables, **shape_arrays(self._game)}

    def policy(self) -> Arrays:
        saved = self.checkpoint()
        return policy_arrays(self._game, saved["keys"], saved["starts"], saved["sums"])

    def figures(self) -> dict[str, float]:
        used = int(self._table.used[0])
        room = MAX_ACTIONS - self._table.starts[used]
        full = used == MAX_SETS or room < self._game.rules.max_moves
        return {"information_sets": used, "table_full": bool(full)}
