"""The preflop solver on any line at any table, as bots use it."""

import random

import numpy as np
import pytest

from cardhall import poker
from cardhall.poker.charts.lines import FOLD, Setup, charted, nearest_boxed, solved
from cardhall.poker.charts.solver import DEALT
from cardhall.poker.ranges.combos import CELLS


def table(stacks, prizes=()):
    return Setup(tuple(stacks), (0,) * (len(stacks) - 2) + (0.5, 1), (0,) * len(stacks), prizes)


def anything(setup):
    return np.ones((len(setup.stacks), 169))


def read(setup, line):
    """The ranges after a first round of betting, each action solved."""
    ranges = anything(setup)
    for seat, total in enumerate(line):
        if total != FOLD:
            decision = solved(setup, line[:seat], ranges, (total,), alone=True)
            ranges[seat] *= decision.likelihoods(total)
    return ranges


def test_on_a_boxed_line_it_is_the_chart():
    node = poker.preflop(seats=6).node("hijack opens, button 3-bets, hijack")
    decision = charted(table([100] * 6), (FOLD, 2.5, FOLD, 7.5, FOLD, FOLD))
    assert decision.totals == (FOLD, 7.5, 18, 100)
    assert charted(table([101] * 6), ()) is charted(table([100] * 6), (3,)) is None
    for hand in ("AQs", "77", "KJo"):
        mix, values = (list(each(hand).values()) for each in (node.strategy, node.values))
        assert decision.strategy[:, CELLS[hand]] == pytest.approx(mix, abs=0.06)
        assert decision.values[:, CELLS[hand]] == pytest.approx(values, abs=0.001)


def test_just_off_a_chart_it_plays_much_as_the_chart_does():
    for line in ((), (FOLD,) * 3, (2.5, FOLD, FOLD), (FOLD, FOLD, FOLD, 2.5, FOLD)):
        setup = table([101] * 6)
        boxed, quick = charted(nearest_boxed(setup), line), solved(setup, line, read(setup, line))
        loss = boxed.values.max(axis=0) - (quick.strategy * boxed.values).sum(axis=0)
        assert loss @ DEALT < 0.015


def test_lines_that_nobody_should_take_are_read_as_a_sound_players():
    setup, line = table([1000] * 6), (1000, 1000, 1000, FOLD, FOLD)
    decision = solved(setup, line, read(setup, line))
    assert decision.strategy[0, [CELLS["JTs"], CELLS["AA"]]].tolist() == [1, 0]
    limps, small, large = (read(table([100] * 6), (total,))[0] for total in (1, 2, 6))
    assert limps[CELLS["A4s"]] > 10 * limps[CELLS["72o"]] > 0
    assert small @ DEALT > large @ DEALT > 0.03


def test_prizes_tighten_a_call():
    line = (FOLD, FOLD, 30)
    setups = (table([4, 12, 30, 12], prizes) for prizes in ((), (50, 30, 20)))
    chips, bubble = (solved(setup, line, read(setup, line)) for setup in setups)
    assert bubble.strategy[1] @ DEALT < chips.strategy[1] @ DEALT / 2


def test_any_line_gets_a_sound_answer():
    rng = random.Random(1)
    for _ in range(25):
        stacks = [rng.choice([0.4, 2, 9, 33, 100, 1000]) for _ in range(rng.randint(2, 10))]
        setup, line = table(stacks, rng.choice([(), (2, 1)])), ()
        while len((decision := solved(setup, line, anything(setup))).totals) > 1:
            assert np.isfinite(decision.values).all()
            assert decision.strategy.sum(axis=0) == pytest.approx(1)
            if decision.totals[0] == FOLD and not setup.prizes:
                assert decision.strategy[0, CELLS["AA"]] == 0
            odd = round(decision.totals[-1] * 1.7, 1)
            line += (rng.choice([*decision.totals, decision.totals[0], odd]),)
