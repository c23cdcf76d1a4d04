"""A small network over sparse features, which scores each move with the same weights.

The rows of the position's features add up to a hidden layer, and so do those of a move's. A score
has two parts. In one the layers are added, and it is the sum of the positive units in the first
half, less those in the second. In the other the position's positive units multiply the move's. A
move's chance goes with e to its score.

Two more layers see the position alone. They give its value to the viewer, and how well the
viewer's cards fit what that seat has done in public.

Weights are `[layer, row, unit]`, and so is their gradient.
"""

import math
from typing import Any

import numpy as np

from cardhall.core.compiled import engine
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.intrinsics import call_by_address
from cardhall.jit.row_sums import UNITS, sum_rows
from cardhall.jit.streams import uniform
from cardhall.search.learning.notes import POSITION, inlined

ADDED, MULTIPLIED, VALUE, FIT, LAYERS = range(5)
_OUTPUT = 1 / 16  # a value and a fit are near 1, where scores run to tens

kernel = compiled(_nrt=False, error_model="numpy")


@inlined
def describe(position: Record, notes: Record) -> None:
    notes.sizes[POSITION] = 0
    for move in range(position.move_count):
        notes.sizes[move] = 0
    call_by_address(notes.describe, position, notes)


@compiled(forceinline=True, _nrt=False, fastmath=True)
def _product(shared: Any, hidden: Any) -> Any:
    total = np.float32(0)
    for unit in range(UNITS):
        total += max(shared[unit], np.float32(0)) * hidden[unit]
    return total


@kernel
def score_notes(weights: Any, notes: Record, count: int) -> None:
    """Fill `notes.scores` and `notes.chances` for the moves that were described."""
    added, multiplied, shared = weights[ADDED], weights[MULTIPLIED], notes.hidden[POSITION]
    sum_rows(added, notes.rows[POSITION], notes.sizes[POSITION], notes.zeros, shared[ADDED])
    sum_rows(
        multiplied, notes.rows[POSITION], notes.sizes[POSITION], notes.zeros, shared[MULTIPLIED]
    )
    for move in range(count):
        rows, size, hidden = notes.rows[move], notes.sizes[move], notes.hidden[move]
        score = sum_rows(added, rows, size, shared[ADDED], hidden[ADDED])
        sum_rows(multiplied, rows, size, notes.zeros, hidden[MULTIPLIED])
        notes.scores[move] = score + _product(shared[MULTIPLIED], hidden[MULTIPLIED])
    top, total = notes.scores[0], 0.0
    for move in range(count):
        top = max(top, notes.scores[move])
    for move in range(count):
        notes.scores[move] -= top
        notes.chances[move] = math.exp(notes.scores[move]) if notes.scores[move] > -20 else 0.0
        total += notes.chances[move]
    for move in range(count):
        notes.chances[move] /= total


@kernel
def score_moves(state: Record, position: Record, weights: Any, notes: Record) -> int:
    """Score the menu of the seat to act, from what it sees. Returns the number of moves."""
    engine.conceal(state, state.turn, position)
    count = engine.list_moves(position)
    if count == 1:
        notes.scores[0], notes.chances[0] = 0, 1
    else:
        describe(position, notes)
        score_notes(weights, notes, count)
    return count


@inlined
def draw_move(notes: Record, count: int, rng: Record) -> int:
    """A place on the menu, by its chance."""
    left, drawn = uniform(rng), 0
    for move in range(count):
        if left >= 0 and notes.chances[move] > 0:
            drawn = move
        left -= notes.chances[move]
    return drawn


@kernel
def describe_seat(state: Record, seat: int, position: Record, notes: Record) -> None:
    """Describe the position alone, as any seat sees it."""
    engine.conceal(state, seat, position)
    position.turn, position.move_count = seat, 0
    describe(position, notes)


@kernel
def judge(weights: Any, layer: int, notes: Record) -> float:
    """The `VALUE` or the `FIT` of the position that was described."""
    rows, size, hidden = notes.rows[POSITION], notes.sizes[POSITION], notes.hidden[POSITION, 0]
    return float(_OUTPUT * sum_rows(weights[layer], rows, size, notes.zeros, hidden))


@inlined
def _pull(notes: Record, hidden: Any, slope: float) -> None:
    """Set the first of `notes.pulls` to the gradient of a hidden layer, and add it to the other."""
    for unit in range(UNITS):
        pull = np.float32(slope if unit < UNITS // 2 else -slope)
        notes.pulls[0, unit] = pull if hidden[unit] > 0 else np.float32(0)
        notes.pulls[1, unit] += notes.pulls[0, unit]


@inlined
def _pull_product(notes: Record, hidden: Any, slope: float) -> None:
    """The same where layers multiply: the first is the move's, and the other the position's."""
    for unit in range(UNITS):
        shared = notes.hidden[POSITION, MULTIPLIED, unit]
        pull = np.float32(slope) if shared > 0 else np.float32(0)
        notes.pulls[0, unit] = pull * shared
        notes.pulls[1, unit] += pull * hidden[unit]


@inlined
def _spread(notes: Record, move: int, pull: Any, gradient: Any, used: Any) -> None:
    for feature in range(notes.sizes[move]):
        row = notes.rows[move, feature]
        sum_rows(gradient, notes.rows[move, feature:], 1, pull, gradient[row])
        used[row] = True


@kernel
def push_scores(notes: Record, slopes: Any, count: int, gradient: Any, used: Any) -> None:
    """After `score_notes`, add to the gradient what raises each move's score by its slope."""
    for layer in range(VALUE):
        for unit in range(UNITS):
            notes.pulls[1, unit] = 0
        for move in range(count):
            if slopes[move] == 0:
                continue
            if layer == ADDED:
                _pull(notes, notes.hidden[move, layer], slopes[move])
            else:
                _pull_product(notes, notes.hidden[move, layer], slopes[move])
            _spread(notes, move, notes.pulls[0], gradient[layer], used[layer])
        _spread(notes, POSITION, notes.pulls[1], gradient[layer], used[layer])


@kernel
def push_judgement(notes: Record, layer: int, slope: float, gradient: Any, used: Any) -> None:
    """The same, after `judge`."""
    _pull(notes, notes.hidden[POSITION, 0], slope)
    _spread(notes, POSITION, notes.pulls[0], gradient[layer], used[layer])
