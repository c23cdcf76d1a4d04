"""The independent chip model."""

import random

import numpy as np
import pytest
from pokerkit import calculate_icm

from cardhall import CardhallError, poker
from cardhall.poker.prizes import icm_after, icm_values, scratch_size


def test_known_values():
    assert poker.icm([5000, 3000, 2000], prizes=[50, 30, 20]) == pytest.approx(
        [38.3929, 32.75, 28.8571], abs=1e-4
    )
    assert poker.icm([7000, 2000, 1000], prizes=[65, 35]) == pytest.approx(
        [54.3472, 30.1111, 15.5417], abs=1e-4
    )
    nine = poker.icm(range(9, 0, -1), prizes=[30, 20, 14, 10, 8, 6, 5, 4, 3])
    assert (nine[0], nine[-1]) == pytest.approx((15.3618, 5.3713), abs=1e-4)


def test_pokerkit_agrees():
    rng = random.Random(0)
    for _ in range(60):
        stacks = [rng.randint(1, 10 ** rng.randint(1, 6)) for _ in range(rng.randint(1, 6))]
        prizes = sorted(rng.choices(range(1, 9), k=rng.randint(1, len(stacks))), reverse=True)
        assert poker.icm(stacks, prizes=prizes) == pytest.approx(calculate_icm(prizes, stacks))


def test_players_without_chips_take_the_last_places():
    assert poker.icm([0, 10, 0], prizes=[50, 30, 20]) == [25, 50, 25]
    before, stacks, prizes, after = np.array([[2.0, 5, 3], [0, 10, 0], [50, 30, 20], [0, 0, 0]])
    icm_after(before, stacks, prizes, np.full(scratch_size(1), np.nan), after)
    assert after.tolist() == [20, 50, 30]


def test_twenty_are_exact_and_more_are_sampled_within_their_error():
    prizes = [40.0, 25, 15, 10, 6, 4]
    twenty = poker.icm(range(1, 21), prizes=prizes)
    assert (twenty.trials, sum(twenty)) == (0, pytest.approx(100))
    stacks = [*range(1, 22), 0]
    exact = icm_values(np.array(stacks, float), np.array(prizes))
    samples = [poker.icm(stacks, prizes=prizes, trials=5000, seed=seed) for seed in range(30)]
    held = [abs(exact - each)[:-1] <= each.errors[:-1] for each in samples]
    assert 0.92 < np.mean(held) < 0.985
    assert sum(samples[0]) == pytest.approx(100)
    assert poker.icm([7] * 50, prizes=prizes, trials=100) == pytest.approx([2] * 50)


@pytest.mark.parametrize(
    ("stacks", "prizes", "reason"),
    [
        ([1, 2, 3], [30, 50], "must not rise: place 2 pays 50"),
        ([1, 2], [50, 30, 20], r"more prizes \(3\) than players \(2\)"),
        ([1, -2], [1], "stack 2 must be"),
        ([1, float("nan")], [1], "stack 2 must be"),
        ([0, 0], [1], "no stack has any chips"),
        ([1, 2], [], "give from 1"),
        ([1, 2], [0], "first prize"),
        ("12", [1], "a list of numbers"),
        (range(1, 10**9), [1], "10,000 stacks"),
    ],
)
def test_bad_input(stacks, prizes, reason):
    with pytest.raises(CardhallError, match=reason):
        poker.icm(stacks, prizes=prizes)
