"""Intervals cover the truth and wrong winners are rare, also when big pots are rare.

Each pair's deals are really played once. A trial then draws its deals from those, whose mean is
thus the exact truth, and has the real accumulators judge them. The slow version has more cases, on
more deals; `-s` prints the figures.
"""

import contextlib
import dataclasses
import functools
import itertools
import math

import numpy as np
import pytest
from coverage_trials import assert_covers, quick_and_slow

import cardhall
from cardhall.arena import planning
from cardhall.arena.execution.block_runner import BlockRunner
from cardhall.arena.outcome import BotStats, Outcome
from cardhall.arena.plan import Block
from cardhall.arena.results.match_accumulator import MatchAccumulator
from cardhall.arena.results.tournament_accumulator import TournamentAccumulator
from cardhall.arena.settings import RunSettings
from cardhall.arena.stats.intervals import Moments, Sample, student_t
from cardhall.arena.stats.sequential import SequentialTest
from cardhall.bots.loading.entry import Entry
from cardhall.report.stored import Run

TRIALS, SIZES = 40, (20, 200, 1000)


def shove(view):
    return "allin" if view.min_raise else "call"


def aces(view, least=14):
    first, second = view.hand
    return "call" if first.rank == second.rank >= least or not view.to_call else "fold"


def kings(view):
    return aces(view, 13)


CASES = {
    "ordinary": ("holdem", ("tight", "call"), {}),
    "wild": ("holdem", ("tight", "random"), {}),
    "six seats": ("holdem", ("tight", "raise"), {"seats": 6}),
    "euchre": ("euchre", ("basic", "random"), {}),
    "aces": ("holdem", (shove, aces), {"stack": 1000}),
    "kings": ("holdem", (shove, kings), {}),
    "aces, six seats": ("holdem", (aces, shove), {"seats": 6}),
    "ordinary field": ("holdem", ("tight", "call", "raise"), {}),
    "waiting field": ("holdem", (shove, aces, kings), {"stack": 1000}),
}


def plan_of(case, full=False, *, adjust=False, duplicate=True):
    name, bots, options = CASES[case]
    kind = "match" if len(bots) == 2 else "tournament"
    game, entries = cardhall.game(name, **options), [*map(Entry, bots)]
    deals = (100 if adjust else 2000) * (10 if full else 1)
    settings = RunSettings(deals=deals, block=deals, seed=1, adjust=adjust, duplicate=duplicate)
    return planning.plan_run(kind, game, {}, entries, settings)


@functools.cache
def population(case, **how):
    """By pair: each deal's scores, and its luck, whose mean is made exactly zero."""
    plan, found = plan_of(case, **how), {}
    runner, fresh = BlockRunner(plan), MatchAccumulator(dataclasses.replace(plan, kind="match"))
    for pair in itertools.combinations(range(len(plan.entries)), 2):
        outcome = runner.play(Block(0, pair, opponent_models=fresh._block(0, pair).opponent_models))
        found[pair] = outcome.scores, outcome.luck - outcome.luck.mean(axis=0)
    runner.close()
    return plan, found


def trial(case, deals, rng, test=None, **how):
    plan, played = population(case, **how)
    block = planning.shortened(100, min(deals, 1000), 25) if plan.may_remember else 5000
    plan = dataclasses.replace(plan, deals=deals, block_size=block, test=test)
    accumulator = (MatchAccumulator if plan.kind == "match" else TournamentAccumulator)(plan)
    for number in range(plan.blocks):
        rows = rng.integers(len(played[0, 1][0]), size=len(plan.deals_in(Block(number, ()))))
        for pair, (scores, luck) in played.items():
            stats = [BotStats(), BotStats()]
            accumulator.add(Outcome(Block(number, pair), scores[rows], luck[rows], stats, 0))
        if accumulator.stopped:
            break
    return accumulator.result(0)


def truth(case, **how):
    """Each bot's true mean, by name."""
    plan, played = population(case, **how)
    return {
        entry.name: np.mean([played[p][0][:, p.index(n)].mean() for p in played if n in p])
        for n, entry in enumerate(plan.entries)
    }


@pytest.mark.parametrize("deals", SIZES)
@quick_and_slow("case", ["ordinary", "aces", "kings", "waiting field"], CASES)
def test_matches_tournaments_and_their_reports_cover_the_truth(case, full, deals):
    rng, true, winners = np.random.default_rng(deals), truth(case, full=full), []

    def covers(number):
        """Each bot in turn: its interval, and one of the bands of its curve in a report."""
        result, name = trial(case, deals, rng, full=full), [*true][number % len(true)]
        words = result._verdict[0].split()
        winners.append(words[0] if words[1] in ("beats", "wins.") else None)
        (bot,) = (bot for bot in Run.model_validate(result._stored()).bots if bot.name == name)
        *_, low, high = bot.history[rng.integers(len(bot.history))]
        return bot.low <= true[name] <= bot.high, low <= true[name] <= high

    assert_covers(f"{case}, {deals} deals", covers, least=100 * full)
    wrong = [name not in (None, max(true, key=true.get)) for name in winners]
    assert np.mean(wrong) <= 0.05


@pytest.mark.parametrize("deals", SIZES)
@quick_and_slow("case", ["kings"], ["kings", "ordinary", "aces"])
@pytest.mark.parametrize("how", [{"adjust": True}, {"duplicate": False}], ids=str)
def test_adjusted_and_independent_deals_cover_the_truth(how, case, full, deals):
    rng, (mean, _) = np.random.default_rng(deals), truth(case, full=full, **how).values()

    def covers(number):
        bot = trial(case, deals, rng, full=full, **how).bots[0]
        return (bot.adjusted or bot).holds(mean)

    assert_covers(f"{case}, {deals} deals, {how}", covers, least=100 * full)


def test_the_trials_fail_at_a_coverage_of_90_percent_and_pass_at_95(capsys):
    rng, passed = np.random.default_rng(1), {0.9: 0, 0.95: 0}
    for rate, _ in itertools.product(passed, range(200)):
        with contextlib.suppress(AssertionError):
            assert_covers("", lambda _, rate=rate: rng.random() < rate)
            passed[rate] += 1
    capsys.readouterr()
    assert passed[0.9] <= 4 and passed[0.95] >= 199


@pytest.mark.parametrize("deals", SIZES)
def test_coverage_at_every_rate_of_a_pot_at_the_bound(deals):
    """The worst case for the rule of three, worked out exactly."""
    losses = np.arange(deals + 1)
    means = -losses / deals
    errors = np.sqrt(-means * (1 + means) / (deals - 1))
    found = [
        Sample(*each, deals, bounds=(-1, 1)).estimate() for each in zip(means, errors, strict=True)
    ]
    lows, highs = np.array([(each.low, each.high) for each in found]).T
    ways = np.array([float(math.comb(deals, lost)) for lost in range(deals + 1)])
    for rate in np.geomspace(0.1 / deals, 0.5, 300):
        chances = ways * rate**losses * (1 - rate) ** (deals - losses)
        assert chances[(lows <= -rate) & (-rate <= highs)].sum() >= 0.93


@pytest.mark.parametrize("case", ["ordinary", "wild", "six seats", "euchre"])
def test_an_ordinary_interval_grows_by_at_most_a_tenth(case):
    name, bots, options = CASES[case]
    bot = cardhall.match(name, bots, deals=10_000, seed=2, options=options).bots[0]
    plan = dataclasses.replace(plan_of(case), seed=2, deals=10_000, block_size=5000)
    runner = BlockRunner(plan)
    scores = np.concatenate([runner.play(Block(n, (0, 1))).scores[:, 0] for n in range(2)])
    students = 2 * student_t(9999) * scores.std(ddof=1) / 100
    print(f"\n{case}: {(bot.high - bot.low) / students - 1:.1%} wider", end="")
    assert students < bot.high - bot.low <= 1.1 * students


@quick_and_slow("case", ["aces", "kings"], ["aces", "kings"])
def test_until_decided_seldom_names_the_wrong_winner(case, full):
    rng, (mean, _) = np.random.default_rng(3), truth(case, full=full).values()

    def covers(number):
        result = trial(case, 3000, rng, SequentialTest(5, 0.05), full=full)
        return result.bots[0].holds(mean), result.decision != ("better" if mean < 0 else "worse")

    assert_covers(f"{case}, until decided", covers, least=100 * full)


def deals_to_decide(scores, bounds, rng, most):
    test, moments, decision = SequentialTest(5, 0.05), Moments(1), None
    while not decision and moments.deals < most:
        moments.add(rng.choice(scores, (max(100, moments.deals // 20), 1)))
        lead = moments.sample(np.ones(1)).bounded(bounds)
        decision = test.decide(lead, moments.deals)
    return moments.deals, decision


@pytest.mark.parametrize("case", ["ordinary", "aces"])
def test_no_winner_is_found_between_equals(case):
    plan, played = population(case)
    scores, most = played[0, 1][0][:, 0], plan.game.payoff_bounds[1] * plan.scale
    rng, even = np.random.default_rng(4), scores - scores.mean()
    decisions = [deals_to_decide(even, (-most, most), rng, 20_000)[1] for _ in range(TRIALS)]
    assert sum(each in ("better", "worse") for each in decisions) <= 0.05 * TRIALS


@pytest.mark.parametrize("lead", [10, 50, 200])
@quick_and_slow("case", ["ordinary"], ["ordinary", "wild"])
def test_an_ordinary_lead_takes_at_most_twice_the_deals_of_a_test_without_bounds(case, full, lead):
    scores, trials = population(case, full=full)[1][0, 1][0][:, 0], 100 if full else 10
    scores, rng = scores - scores.mean() + lead, np.random.default_rng(5)
    bounded, unbounded = (
        np.mean([deals_to_decide(scores, bounds, rng, 10**7)[0] for _ in range(trials)])
        for bounds in ((-10_000, 10_000), None)
    )
    print(f"\n{case}, a lead of {lead}: {bounded:,.0f} deals against {unbounded:,.0f}", end="")
    assert bounded <= 2 * unbounded
