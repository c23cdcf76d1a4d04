"""The quicker passes must change no result. Numba's own pipeline is the oracle."""

import itertools

import numba
import numpy as np
import pytest
from numba import literal_unroll

from cardhall.jit.compiler import compiled

GRID = np.dtype([("cells", np.int16, (3, 4)), ("low", np.int64), ("high", np.int64)], align=True)


def shuffle_about(line, grid, row, column):
    line[row] = grid[row, column] * 2.5
    grid[row, column] += line[column] - line[-1]
    return line[row] // 3, grid[1, -2] % 7, grid[row][column] ** 2


def agree(function, cases):
    ours, theirs = compiled(function), numba.njit(function)
    for make in cases:
        mine, other = make(), make()
        np.testing.assert_equal(ours(*mine), theirs(*other))
        np.testing.assert_equal(mine, other)


@pytest.mark.parametrize(
    ("kind", "index", "order"),
    [(np.uint8, np.int8, "C"), (np.float32, np.int64, "C"), (np.int32, np.uint8, "F")],
)
def test_arrays_are_read_and_written_alike(kind, index, order):
    places = range(-3, 3) if np.issubdtype(index, np.signedinteger) else range(3)

    def case(row, column):
        grid = np.arange(12, dtype=kind).reshape(3, 4).copy(order)
        return lambda: (np.arange(5, dtype=kind), grid.copy(order), index(row), index(column))

    agree(shuffle_about, itertools.starmap(case, itertools.product(places, places)))


def test_a_records_arrays_whole_array_sums_and_named_fields_work_alike():
    def mixed(record, line):
        record.cells[-1, 2] = 70_000
        for name in literal_unroll(("low", "high")):
            record[name] += 3
        return (2 * line + line * line)[1] + record.cells[2, -2]

    agree(mixed, [lambda: (np.ones(1, GRID)[0], np.arange(4.0))])


def test_bounds_are_still_checked_where_that_is_asked_for():
    def item(line, place):
        return line[place]

    with pytest.raises(IndexError):
        compiled(boundscheck=True)(item)(np.zeros(3), 3)


def test_dividing_by_zero_is_still_an_error():
    def share(chips, seats):
        return chips // seats

    with pytest.raises(ZeroDivisionError):
        compiled(share)(1, 0)


def test_min_and_max_agree_for_every_kind_of_number():
    def extremes(first, second):
        pair = first, second
        return min(first, second), max(first, -3), max(*pair), min(pair), min(first, second, 2)

    pairs = [(5, -7), (-7, 5), (4, 4), (np.uint8(200), -1), (2.5, 3)]
    agree(extremes, [lambda pair=pair: pair for pair in pairs])
