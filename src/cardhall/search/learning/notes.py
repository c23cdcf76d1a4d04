"""What a network is told of a decision: a list of features for the position, and one for each move.

A feature is the number of a row of weights. Only those that hold are listed, so a network costs
time by what is there, and not by what might be.
"""

import numba
import numpy as np

from cardhall.core.compiled.rules import MAX_SEATS, PRIVATE
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.intrinsics import widen_all
from cardhall.jit.row_sums import UNITS

MAX_MOVES = 256
POSITION = MAX_MOVES
"""For `note`: the position itself, where a move is given by its place on the menu."""
MAX_FEATURES = 250
MAX_NUMBERS, MAX_PAIRS, MAX_SETS, MAX_ACTIONS, MAX_EVENT_KINDS = 200, 48, 24, 1024, 32

OWN_GROUPS, GROUPS, GROUP_SIZE, VALUES = 16, 32, 16, 16
"""`note` takes a group of up to 16 features of 16 values. The first 16 groups are a game's own."""

PLACE = np.dtype(
    [
        ("offset", np.int32),  # in the game's record, for seat 0
        ("step", np.int32),  # to the same thing for the next seat, or 0
        ("turns", np.int32),  # how far to the viewer's left that seat sits
        ("size", np.int16),
        ("kind", np.int8),  # as NumPy names it: `ord("i")`
        ("public", np.bool_),
        ("alone", np.bool_),  # not part of an array, so that it may name a seat
    ],
    align=True,
)
NOTES = np.dtype(
    [
        ("hidden", np.int16, (MAX_MOVES, 2 * UNITS)),
        ("start", np.int16, 2 * UNITS),  # what the position adds to each move's hidden layer
        ("gate", np.int16, 2 * UNITS),  # and what it multiplies that by
        ("judged", np.float32, UNITS),  # the hidden layer of a value or a fit
        ("zeros", np.float32, UNITS),
        ("pulls", np.float32, (2, UNITS)),  # gradients of a hidden layer
        ("rows", np.int32, (MAX_MOVES + 1, MAX_FEATURES)),
        ("sizes", np.int64, MAX_MOVES + 1),
        ("scores", np.float32, MAX_MOVES),
        ("chances", np.float64, MAX_MOVES),
        ("best", np.int64),  # the move with the highest score
        ("before", np.int64, MAX_NUMBERS),  # the position's numbers
        ("counts", np.uint8, (MAX_EVENT_KINDS, MAX_SEATS)),  # of each seat's public events so far
        ("memo", np.int64, (256, 4)),  # for a game's features to keep what is slow to work out
        # What the game declares, which never changes.
        ("describe", np.int64),  # the address of what makes the features
        ("numbers", PLACE, MAX_NUMBERS),
        ("sets", PLACE, MAX_SETS),
        ("pairs", np.int16, (MAX_PAIRS, 3)),  # two numbers to compare, and the seats that takes
        *((name, np.int64) for name in ("number_count", "pair_count", "set_count", "event_kinds")),
        ("cards", np.int8, MAX_ACTIONS),  # the card that each action names, or -1
        ("verbs", np.int16, MAX_ACTIONS),  # the first action that reads the same, but for its card
    ],
    align=True,
)
NOTES_TYPE = numba.from_dtype(NOTES)

inlined = compiled(forceinline=True, _nrt=False, error_model="numpy")


@inlined
def add_row(notes: Record, move: int, row: int) -> None:
    size = notes.sizes[move]
    notes.rows[move, size] = row
    notes.sizes[move] = min(size + 1, MAX_FEATURES - 1)


@inlined
def note(notes: Record, move: int, group: int, features: tuple[int, ...]) -> None:
    """Tell the network about `state.moves[move]`, or about the `POSITION`.

    `features` is a tuple of up to 16 whole numbers from 0 to 15; any beyond count as the nearest.
    Each `group`, from 0 to 15, has weights of its own.
    """
    size = min(notes.sizes[move], MAX_FEATURES - 1 - len(features))
    for index, value in enumerate(widen_all(features)):
        first = (group % GROUPS * GROUP_SIZE + index % GROUP_SIZE) * VALUES
        notes.rows[move, np.uint64(size + index)] = first + max(0, min(value, VALUES - 1))
    notes.sizes[move] = size + len(features)


@inlined
def count_events(notes: Record, events: Record, count: int) -> None:
    """Add rows of two integers, as in a view's history, to `notes.counts`."""
    for index in range(count if notes.event_kinds else 0):
        head = events[index, 0]
        kind, seat = head & 0xFF, (head >> 8 & 0xFF) - 1
        if head < PRIVATE and seat >= 0 and kind < MAX_EVENT_KINDS:
            notes.counts[kind, seat] = min(notes.counts[kind, seat] + 1, 255)


@inlined
def start_counting(notes: Record, events: Record, count: int) -> None:
    """The same, from nothing."""
    for kind in range(notes.event_kinds):
        for seat in range(MAX_SEATS):
            notes.counts[kind, seat] = 0
    count_events(notes, events, count)
