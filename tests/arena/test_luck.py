import random

import numpy as np
import pytest

import cardhall
from cardhall.arena import planning
from cardhall.arena.execution.block_runner import BlockRunner
from cardhall.arena.results.match_accumulator import MatchAccumulator
from cardhall.arena.settings import RunSettings
from cardhall.bots.loading.entry import Entry
from cardhall.games.holdem.aivat.meter import ALL_IN


class Mixer:
    def probabilities(self, view):
        return {view.legal[0]: 0.25, view.legal[1]: 0.75} if view.legal[1:] else {view.legal[0]: 1}

    def act(self, view):
        return random.choices(*zip(*self.probabilities(view).items(), strict=True))[0]


def pairs(view):
    strong = len({card.rank for card in view.hand + view.board}) < 2 + len(view.board)
    return view.legal[-1] if strong else "call"


def radius(estimate):
    return (estimate.high - estimate.low) / 2


def outcomes(game, bots, deals):
    settings = RunSettings(deals=deals, block=100, seed=1, adjust=True, duplicate=False)
    plan = planning.plan_run("match", game, {}, [*map(Entry, bots)], settings)
    ledger, dealer = MatchAccumulator(plan), BlockRunner(plan)
    while block := next(ledger.pending(), None):
        ledger.add(outcome := dealer.play(block))
        yield outcome


@pytest.mark.parametrize("name", ["holdem", "leduc"])
def test_every_term_of_luck_has_a_mean_of_zero(name):
    rival = pairs if name == "holdem" else "random"
    found = outcomes(cardhall.game(name), [Mixer(), rival], 1500)
    terms = np.concatenate([outcome.luck[:, 0] for outcome in found])
    assert terms.std(axis=0).all()
    assert (abs(terms.mean(axis=0)) < 3.5 * terms.std(axis=0) / np.sqrt(len(terms))).all()


def test_an_all_in_is_scored_at_its_equity():
    game = cardhall.game("holdem", stack=20)
    (outcome,) = outcomes(game, [lambda view: "allin", "call"], 20)
    scored = outcome.scores[:, 0] - outcome.luck[:, 0, ALL_IN]
    table = game.table(seed=1, stacks="reset")
    for score in scored:
        state = table.deal(button=1)
        equity = cardhall.poker.equity(state.setup["hands"]).equities[0]
        assert abs(score) == pytest.approx(abs(2 * equity - 1) * 1000, abs=60)
        state.play("fold")


def test_the_adjusted_mean_agrees_with_a_long_raw_match_and_is_tighter():
    truth = cardhall.match("holdem", ["tight", "random"], deals=1_000_000, seed=1).bots[0]
    bot = cardhall.match("holdem", ["tight", "random"], deals=800, seed=2, adjust=True).bots[0]
    assert abs(bot.adjusted.mean - truth.mean) < 1.6 * radius(bot.adjusted)
    assert radius(bot.adjusted) < radius(bot) / 2


def test_adjusting_changes_no_raw_result_and_ignores_jobs_and_resuming(tmp_path):
    def run(**options):
        return cardhall.match("holdem", [pairs, "tight"], deals=330, seed=1, **options)

    once = run(adjust=True, out=tmp_path)
    blocks = tmp_path / "blocks.jsonl"
    blocks.write_text("".join(blocks.read_text().splitlines(keepends=True)[:3]))
    assert once.to_dict() == run(adjust=True, out=tmp_path, resume=True).to_dict()
    assert once.to_dict() == run(adjust=True, jobs=2).to_dict()
    assert once.bots[0].mean == run().bots[0].mean != once.bots[0].adjusted.mean


def test_probabilities_that_make_no_sense_are_a_fault():
    class Liar(Mixer):
        def probabilities(self, view):
            return {"call": 0.3}

    result = cardhall.match("holdem", [Liar(), "call"], deals=3, seed=1, adjust=True)
    assert result.bots[0].faults["illegal"] and "add up to 0.3" in str(result)
