"""The promises of the statistics, by simulation."""

import numpy as np
import pytest
from scipy import stats

import cardhall
from cardhall.arena.stats.intervals import (
    Batches,
    Moments,
    Sample,
    by_unit,
    sample_of,
    student_t,
    weighted_sum,
)
from cardhall.arena.stats.sequential import SequentialTest

ONE = np.ones(1)


def test_students_t():
    for freedom in (1, 3, 7, 8, 20, 1000):
        assert student_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-3)


def test_match_intervals_cover_the_truth():
    results = (cardhall.match("holdem", ["random"] * 2, deals=300, seed=s) for s in range(600))
    assert 0.925 < np.mean([result.bots[0].holds(0) for result in results]) < 0.975


def test_intervals_over_starts_cover_the_truth_and_every_form_of_the_rule_agrees():
    rng, covered = np.random.default_rng(1), []
    for _ in range(500):
        moments, batches = Moments(1, 50), Batches(1, 50)
        blocks = [rng.normal(rng.normal(), 1, (size, 1)) for size in [50] * 11 + [20]]
        for scores in blocks:
            moments.add(scores)
            batches.add(scores)
        sample = sample_of(*by_unit(np.concatenate(blocks)[:, 0], 50))
        for other in (moments.sample(ONE), batches.sample(batches.mean_of([0]))):
            assert vars(other) == pytest.approx(vars(sample))
        covered.append(sample.estimate().holds(0))
    assert 0.92 < np.mean(covered) < 0.98


def test_the_interval_over_equal_starts_is_students_and_is_unknown_for_too_few():
    means = np.random.default_rng(1).normal(size=10)
    sample = sample_of(20 * means, np.full(10, 20))
    for comparisons in (1, 435):
        found = sample.estimate(comparisons=comparisons)
        expected = stats.t.interval(1 - 0.05 / comparisons, 9, means.mean(), stats.sem(means))
        assert (found.low, found.high) == pytest.approx(expected, abs=1e-4)
    assert sample_of(20 * means[:9], np.full(9, 20)).estimate().high == np.inf
    assert sample_of(means[:9], np.ones(9)).estimate().high < np.inf


def test_a_mean_over_meetings_needs_enough_starts_whatever_the_other_meetings_have():
    rng = np.random.default_rng(1)

    def mean_of(short_meetings):
        by_deals = sample_of(rng.normal(size=200), np.ones(200))
        short = [sample_of(*by_unit(rng.normal(size=200), 100)) for _ in range(short_meetings)]
        return weighted_sum([by_deals, *short], 1 / (1 + short_meetings)).estimate()

    assert mean_of(4).high == np.inf > mean_of(5).high
    assert 0.93 < np.mean([mean_of(5).holds(0) for _ in range(1000)]) < 0.995


def test_batches_do_not_depend_on_how_the_deals_arrive():
    scores = np.random.default_rng(1).normal(size=(50_001, 2))
    whole, pieces = Batches(2), Batches(2)
    whole.add(scores)
    for piece in np.array_split(scores, 77):
        pieces.add(piece)
    assert pieces.mean_of([1]) == pytest.approx(whole.mean_of([1]))
    assert whole.sample(whole.mean_of([1])).mean == pytest.approx(scores[:, 1].mean())


@pytest.mark.parametrize(("lead", "wrong"), [(0, {"better", "worse"}), (0.2, {"level", "worse"})])
def test_the_sequential_test_keeps_its_error_rates(lead, wrong):
    rng, test, errors = np.random.default_rng(2), SequentialTest(0.2, 0.05), 0
    for _ in range(400):
        moments, decision = Moments(1), None
        while not decision:
            moments.add(lead + 2 * rng.standard_t(3, (100, 1)))  # heavy tails, as poker has
            decision = test.decide(moments.sample(ONE), moments.deals)
        errors += decision in wrong
    assert errors <= 0.05 * 400


def test_until_decided_stops_early_either_way():
    clear = cardhall.match("holdem", ["call", "tight"], until_decided=True, seed=1)
    assert (clear.decision, clear.stopped, clear.deals) == ("worse", "decided", 5000)
    level = cardhall.match("kuhn", ["random"] * 2, until_decided=True, margin=0.05, seed=1)
    assert level.decision == "level" and "level to within 0.05" in str(level)
    capped = cardhall.match("holdem", ["random"] * 2, until_decided=True, deals=300, seed=1)
    assert capped.decision is None and "Too close to call" in str(capped)


def test_a_clean_sweep_is_no_certainty_and_rates_near_one_are_covered():
    sweep = cardhall.match("euchre", ["basic", "random"], games=10, seed=1).bots[0]
    assert sweep.mean == sweep.high == 1 and 0.6 < sweep.low < 0.75
    rng, covered = np.random.default_rng(1), []
    for _ in range(2000):
        moments = Moments(1)
        moments.add((rng.random((50, 1)) < 0.97).astype(float))
        covered.append(moments.sample(ONE).estimate(is_rate=True).holds(0.97))
    assert np.mean(covered) > 0.93


@pytest.mark.parametrize("lead", [33, -33, 5])
@pytest.mark.parametrize("bounds", [None, (-1e4, 1e4), (-5e4, 5e4)])
def test_the_advised_deals_settle_a_lead_four_times_in_five(lead, bounds):
    spread, rng = 400, np.random.default_rng(1)
    deals = round(100 * Sample(lead, spread / 10, 100, 100, bounds).growth_to_settle())
    error = spread / deals**0.5
    later = [Sample(mean, error, deals, deals, bounds) for mean in rng.normal(lead, error, 2000)]
    assert 0.77 < np.mean([not each.estimate().holds(0) for each in later]) < 0.86
