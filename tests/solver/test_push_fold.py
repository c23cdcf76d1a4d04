"""Heads-up push or fold."""

import random

import pytest

from cardhall import CardhallError, poker
from cardhall.poker.charts.matchups import preflop_equities
from cardhall.poker.ranges.combos import CELL_NAMES


@pytest.mark.parametrize(
    ("stack", "push", "call", "value"),
    [
        (5, 0.714, 0.617, 0.056),
        (10, 0.583, 0.373, -0.045),
        (15, 0.456, 0.285, -0.127),
        (20, 0.402, 0.218, -0.183),
    ],
)
def test_known_charts(stack, push, call, value):
    chart = poker.push_fold(stack)
    assert (chart.push.share, chart.call.share) == pytest.approx((push, call), abs=0.005)
    assert chart.value == pytest.approx(value, abs=0.001)
    assert chart.exploitability < 1e-5
    assert poker.Range(str(chart.push)) == chart.push


def test_the_table_of_equities_is_the_calculators():
    rng = random.Random(0)
    for _ in range(25):
        first, second = rng.randrange(169), rng.randrange(169)
        exact = poker.equity([CELL_NAMES[first], CELL_NAMES[second]], exact=True, threads=1)
        assert preflop_equities()[first, second] == pytest.approx(exact.equities[0], abs=1e-6)


def test_with_an_ante_each_call_has_the_odds():
    chart = poker.push_fold(8, ante=0.25)
    assert chart.push.share > poker.push_fold(8).push.share
    break_even = (8 - 1.25) / 16
    for hand in ("K2s", "K2o", "K5o", "Q7o", "Q9o", "J9o", "T8s", "98s", "22"):
        equity = poker.equity([hand, chart.push], trials=300_000, seed=1, threads=1).equities[0]
        if abs(equity - break_even) > 0.004:
            assert chart.call.weight(hand) == (equity > break_even), hand


def test_a_stack_that_the_blinds_put_all_in():
    chart = poker.push_fold(0.5)
    assert (chart.push.share, chart.call.share, chart.value) == (1, 1, pytest.approx(0))


@pytest.mark.parametrize(("stack", "ante"), [(0, 0), (-1, 0), (1e9, 0), ("10", 0), (2, 2), (5, -1)])
def test_bad_stacks(stack, ante):
    with pytest.raises(CardhallError, match=r"stack|ante"):
        poker.push_fold(stack, ante=ante)
