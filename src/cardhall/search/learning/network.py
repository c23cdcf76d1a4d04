"""A small network over sparse features, which scores each move with the same weights.

The rows of the position's features add up to a hidden layer, and so do those of a move's. A score
has two parts. In one the layers are added, and it is the sum of the positive units in the first
half, less those in the second. In the other the position's positive units multiply the move's. A
network that mixes makes a move with a chance that goes with e to its score; others take the best.

Two more layers see the position alone. They give its value to the viewer, and how well the
viewer's cards fit what that seat has done in public.

Weights are `[layer, row, unit]`, and so is their gradient. Scoring reads one more layer, which has
the first two side by side as 16-bit integers, and so takes a third of the time.
"""

import math
from typing import Any

import numpy as np

from cardhall.core.compiled import engine
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.intrinsics import call_by_address
from cardhall.jit.row_sums import UNITS, sum_rows, sum_short_rows
from cardhall.jit.streams import uniform
from cardhall.search.learning.notes import POSITION, inlined

ADDED, MULTIPLIED, VALUE, FIT, PACKED = range(5)
LAYERS = PACKED
_ONE = 512  # in the packed layer
_OUTPUT = 1 / 16  # a value and a fit are near 1, where scores run to tens
LOWEST_SCORE = -20
"""A move that scores less is never made."""

kernel = compiled(_nrt=False, error_model="numpy")


@inlined
def describe(position: Record, notes: Record) -> None:
    notes.sizes[POSITION] = 0
    for move in range(position.move_count):
        notes.sizes[move] = 0
    call_by_address(notes.describe, position, notes)


@compiled(fastmath=True)
def pack(weights: Any, used: Any) -> None:
    """Bring the used rows of the `PACKED` layer up to date."""
    packed, most = weights[PACKED].view(np.int16), np.float32(32767)
    for row in range(len(used)):
        for layer in range(VALUE if used[row] else 0):
            for unit in range(UNITS):
                scaled = np.rint(np.float32(_ONE) * weights[layer, row, unit])
                packed[row, layer * UNITS + unit] = np.int32(max(-most, min(scaled, most)))


@kernel
def score_notes(weights: Any, notes: Record, count: int) -> None:
    """Fill `notes.scores` and `notes.best` for the moves that were described. The best gets 0."""
    table, start, gate = weights[PACKED], notes.start, notes.gate
    sum_short_rows(table, notes.rows[POSITION], notes.sizes[POSITION], notes.zeros, start, gate)
    for unit in range(UNITS):
        gate[unit] = _ONE if unit < UNITS // 2 else -_ONE
        gate[UNITS + unit], start[UNITS + unit] = max(start[UNITS + unit], np.int16(0)), 0
    top, best = np.float32(-np.inf), 0
    for move in range(count):
        rows, size, hidden = notes.rows[move], notes.sizes[move], notes.hidden[move]
        score = notes.scores[move] = sum_short_rows(table, rows, size, start, hidden, gate)
        top, best = max(top, score), move if score > top else best
    notes.best = best
    for move in range(count):
        notes.scores[move] = (notes.scores[move] - top) * np.float32(_ONE**-2.0)


@inlined
def fill_chances(notes: Record, count: int, sharpness: float) -> None:
    """For a player who is e times as likely to make a move that scores `1 / sharpness` more."""
    total = 0.0
    for move in range(count):
        score = sharpness * notes.scores[move]
        notes.chances[move] = math.exp(score) if score > LOWEST_SCORE else 0.0
        total += notes.chances[move]
    for move in range(count):
        notes.chances[move] /= total


@kernel
def score_moves(state: Record, position: Record, weights: Any, notes: Record) -> int:
    """Score the menu of the seat to act, from what it sees. Returns the number of moves."""
    engine.conceal(state, state.turn, position)
    count = engine.list_moves(position)
    if count == 1:
        notes.scores[0] = notes.best = 0
    else:
        describe(position, notes)
        score_notes(weights, notes, count)
    return count


@inlined
def chance_of(action: int, position: Record, notes: Record, sharpness: float, wild: float) -> float:
    """After `score_moves`, for a player of whose moves the share `wild` are random."""
    count, usual = position.move_count, 0.0
    fill_chances(notes, count, sharpness)
    for move in range(count):
        usual += notes.chances[move] * (position.moves[move] == action)
    chance: float = (1 - wild) * usual + wild / count
    return chance


@inlined
def draw_move(notes: Record, count: int, rng: Record) -> int:
    """A place on the menu, by the chance that its score gives it."""
    fill_chances(notes, count, 1.0)
    left, drawn = uniform(rng), 0
    for move in range(count):
        if left >= 0 and notes.chances[move] > 0:
            drawn = move
        left -= notes.chances[move]
    return drawn


@inlined
def choose_move(notes: Record, count: int, mixed: bool, rng: Record) -> int:
    move: int = draw_move(notes, count, rng) if mixed else notes.best
    return move


@kernel
def describe_seat(state: Record, seat: int, position: Record, notes: Record) -> None:
    """Describe the position alone, as any seat sees it."""
    engine.conceal(state, seat, position)
    position.turn, position.move_count = seat, 0
    describe(position, notes)


@kernel
def judge(weights: Any, layer: int, notes: Record) -> float:
    """The `VALUE` or the `FIT` of the position that was described."""
    rows, size = notes.rows[POSITION], notes.sizes[POSITION]
    return float(_OUTPUT * sum_rows(weights[layer], rows, size, notes.zeros, notes.judged))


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
        shared = notes.gate[UNITS + unit]
        pull = np.float32(slope / _ONE) if shared > 0 else np.float32(0)
        notes.pulls[0, unit] = pull * np.float32(shared)
        notes.pulls[1, unit] += pull * np.float32(hidden[UNITS + unit])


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
                _pull(notes, notes.hidden[move], slopes[move])
            else:
                _pull_product(notes, notes.hidden[move], slopes[move])
            _spread(notes, move, notes.pulls[0], gradient[layer], used[layer])
        _spread(notes, POSITION, notes.pulls[1], gradient[layer], used[layer])


@kernel
def push_judgement(notes: Record, layer: int, slope: float, gradient: Any, used: Any) -> None:
    """The same, after `judge`."""
    _pull(notes, notes.judged, slope)
    _spread(notes, POSITION, notes.pulls[0], gradient[layer], used[layer])
