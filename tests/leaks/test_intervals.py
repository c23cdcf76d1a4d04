"""`leaks` gives the interval that the match gave, and none that holds an impossible value."""

import json
import math
import random

import pytest

import cardhall
from cardhall.analysis.leaks.study import study
from cardhall.records.selection import Selection


class Bold:
    """Each start draws how often it bets, as a policy with random weights would."""

    def __init__(self, seed=None):
        self.rng = random.Random(seed)
        self.share = self.rng.random()

    def act(self, view):
        return view.legal[-1] if self.rng.random() < self.share else view.legal[0]


def leaks_of(folder, player, baseline="random"):
    return cardhall.leaks(folder, player=player, baseline=baseline, replay=False)


def rows(found, title):
    (table,) = [each for each in found.breakdowns if each.title == title]
    return {row.label: row.result for row in table.rows}


@pytest.mark.parametrize(
    ("game", "bots", "settings"),
    [
        ("holdem", ["tight", "call"], {"deals": 60}),
        ("holdem", ["tight", "call"], {"deals": 60, "duplicate": False}),
        ("holdem", ["tight", "call"], {"deals": 600, "until_decided": True}),
        ("holdem", [Bold, "tight"], {"deals": 45, "options": {"seats": 6}}),
        ("kuhn", [Bold, "random"], {"deals": 210}),
        ("kuhn", [Bold, "random"], {"deals": 200, "block": 100}),
        ("euchre", ["basic", "random"], {"deals": 20}),
    ],
)
def test_the_same_hands_get_the_matchs_interval(game, bots, settings, tmp_path):
    result = cardhall.match(game, bots, seed=14, out=tmp_path, **settings)
    for bot in result.bots:
        found = leaks_of(tmp_path, bot.name).result
        assert (found.mean, found.low, found.high) == pytest.approx((bot.mean, bot.low, bot.high))


def test_a_deal_that_a_bot_remembered_counts_only_when_it_was_new(tmp_path):
    cardhall.match("kuhn", [Bold, "random"], deals=50, seed=1, out=tmp_path)
    result = json.loads((tmp_path / "result.json").read_text())
    result["bots"][0]["remembers"] = True
    (tmp_path / "result.json").write_text(json.dumps(result))
    found = leaks_of(tmp_path, "random")
    assert found.hands == 50 and "50 hands are left out, as a bot" in found.notes[-1]


@pytest.mark.slow
@pytest.mark.parametrize(("deals", "runs"), [(200, 400), (10_000, 200)])
def test_intervals_hold_for_a_bot_with_memory(deals, runs, tmp_path):
    class Twin(Bold):
        pass

    held = rows_held = 0
    for seed in range(runs):
        cardhall.match("kuhn", [Bold, Twin], deals=deals, seed=seed, out=tmp_path / str(seed))
        hands = Selection([tmp_path / str(seed)], print, player="Bold", trusting=True)
        (found,) = study(hands, baseline="random", least_hands=10**9)
        held += found.result.holds(0)
        # If they bet with chances a and b, the first seat wins a(1 - b) - (1 - a)²b on average.
        rows_held += rows(found, "By seat")["seat 0"].holds(1 / 4 - 1 / 6)
    assert held >= 0.93 * runs and rows_held >= 0.93 * runs


def test_a_row_of_folds_cannot_win(tmp_path):
    cardhall.match("holdem", ["random", "other=random"], deals=500, seed=1, out=tmp_path)
    found = leaks_of(tmp_path, "random", "fold")
    before, after = (
        rows(found, "By line before the flop"),
        rows(found, "By line on flop, turn, river"),
    )
    assert before.pop("fold").low >= -100 and len(before) > 3
    folds = [row for label, row in [*before.items(), *after.items()] if label.endswith("fold")]
    known = [row for row in folds if math.isfinite(row.high)]
    assert len(known) > 1 and all(-10_000 <= row.low <= row.high <= -100 for row in known)


@pytest.mark.parametrize(
    ("game", "title", "row", "least", "most"),
    [
        ("euchre", "By role", "defended", -2, 2),
        ("euchre", "By role", "made trump, alone", -2, 4),
        ("hearts", "By what it took", "took no points", 6.5, 6.5),
        ("hearts", "By what it took", "took the queen", -18.5, -6.5),
    ],
)
def test_a_row_keeps_to_what_its_hands_can_score(game, title, row, least, most, tmp_path):
    cardhall.match(game, ["random", "basic"], deals=30, seed=1, out=tmp_path)
    found = rows(leaks_of(tmp_path, "random"), title)[row]
    assert least <= found.low <= found.mean <= found.high <= most
