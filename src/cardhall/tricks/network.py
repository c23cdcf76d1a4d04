"""A small network that scores a seat's moves at a glance, as a model of a good player.

A game's `describe(state, scratch)` notes features of the position, and of each move on the menu,
from what the seat to act can see, and returns the number of moves. A feature is a number from 0 to
15, which picks a row of weights. The rows of the position and of a move add up to one hidden layer,
and that gives the move's score. benchmarks/train_networks.py fits the weights by self-play.
"""

import functools
import math
from pathlib import Path
from typing import Any

import numba
import numpy as np

from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import OVER, Rules
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.intrinsics import address_of, call_by_address
from cardhall.jit.row_sums import UNITS, sum_rows

GROUPS, FEATURES, VALUES = 12, 16, 16
"""Each kind of position or move is a group, with weights of its own for up to 16 features."""
MAX_MOVES, MAX_ACTIONS = 13, 64
POSITION = -1
"""The part that describes the position. Each move's part is its index on the menu."""

NETWORK = np.dtype([("weights", np.float32, (GROUPS * FEATURES * VALUES, UNITS))], align=True)
SCRATCH = np.dtype(
    [
        ("hidden", np.float32, (MAX_MOVES + 1, UNITS)),  # by part
        ("zeros", np.float32, UNITS),
        ("rows", np.int16, (MAX_MOVES + 1, FEATURES)),
        ("sizes", np.int64, MAX_MOVES + 1),
        ("scores", np.float32, MAX_MOVES),
        ("chances", np.float64, MAX_MOVES),
        ("describe", np.int64),  # the function's address
        ("action_count", np.int64),  # the hand so far
        ("actions", np.int64, MAX_ACTIONS),
    ],
    align=True,
)
SCRATCH_TYPE = numba.from_dtype(SCRATCH)
_CACHE_LINE = 64


def aligned(kind: np.dtype[Any]) -> Record:
    """A zeroed record whose rows do not straddle cache lines."""
    memory = np.zeros(kind.itemsize + _CACHE_LINE, np.uint8)
    return np.frombuffer(memory, kind, 1, -memory.ctypes.data % _CACHE_LINE)[0]


@functools.cache
def load_network(path: Path) -> Record:
    network = aligned(NETWORK)
    with np.load(path) as stored:
        network["weights"] = stored["weights"]
    return network


@functools.cache
def scratch_function(function: Any, rules: Rules) -> int:
    """The address of a game's `function(state, scratch)`."""
    return address_of(function, rules.record_type, SCRATCH_TYPE)


def new_scratch(describe: Any, rules: Rules) -> Record:
    """The scratch space that one thread needs to score moves."""
    scratch = aligned(SCRATCH)
    scratch["describe"] = scratch_function(describe, rules)
    return scratch


@compiled(forceinline=True)
def note(scratch: Record, part: int, group: int, features: tuple[int, ...]) -> None:
    """Describe a move or the position. A feature above 15 counts as 15."""
    scratch.sizes[part] = len(features)
    for index, value in enumerate(features):
        scratch.rows[part, index] = (group * FEATURES + index) * VALUES + (min(value, 15) & 15)


@compiled
def _score(network: Record, scratch: Record, count: int) -> int:
    shared, weights, best = scratch.hidden[POSITION], network.weights, 0
    sum_rows(weights, scratch.rows[POSITION], scratch.sizes[POSITION], scratch.zeros, shared)
    for index in range(count):
        rows, hidden = scratch.rows[index], scratch.hidden[index]
        scratch.scores[index] = sum_rows(weights, rows, scratch.sizes[index], shared, hidden)
        best = index if scratch.scores[index] > scratch.scores[best] else best
    return best


@compiled
def score_moves(state: Record, network: Record, scratch: Record) -> int:
    """Fill the menu and `scratch.scores`, and return the index of the best move."""
    count = engine.list_moves(state)
    if count == 1:
        scratch.scores[0] = 0
        return 0
    return _score(network, scratch, call_by_address(scratch.describe, state, scratch))


@compiled
def fill_chances(scratch: Record, count: int, best: int, sharpness: float) -> None:
    """Fill `chances` for a player who is e times as likely to play a move 1/sharpness up."""
    total = 0.0
    for index in range(count):
        scratch.chances[index] = math.exp(
            sharpness * (scratch.scores[index] - scratch.scores[best])
        )
        total += scratch.chances[index]
    for index in range(count):
        scratch.chances[index] /= total


@compiled
def play_out(world: Record, action: int, state: Record, network: Record, scratch: Record) -> float:
    """The mover's payoff after an action, if the network then plays every seat, in `state`."""
    engine.copy_position(world, state)
    while True:
        engine.apply(state, action)
        if state.turn == OVER:
            return float(state.payoffs[world.turn])
        action = state.moves[score_moves(state, network, scratch)]
