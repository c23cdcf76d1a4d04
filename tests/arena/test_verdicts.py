"""What a result says about its own limits."""

import csv
import json
import logging
import random

import pytest
from support import cli

import cardhall
from cardhall import CardhallError, poker
from cardhall.games.kuhn.game import Kuhn


def shove(view):
    return "allin" if view.min_raise else "call"


def aces(view):
    return "call" if view.hand[0].rank == view.hand[1].rank == 14 or not view.to_call else "fold"


def test_steady_small_wins_are_no_verdict_while_a_big_pot_may_be_missing():
    settings = {"options": {"stack": 1000}, "seed": 11}
    short = cardhall.match("holdem", [shove, aces], deals=200, **settings)
    assert short.bots[0].mean == 75 and short.bots[0].holds(-98)
    assert "Too close to call" in str(short) and "One rare big loss" in str(short)
    assert (
        cardhall.match("holdem", [shove, aces], until_decided=True, **settings).decision == "worse"
    )


@pytest.mark.parametrize(
    ("bounds", "why"),
    [(None, "declares no payoff_bounds"), ((-1e9, 1e9), "too large"), ((-0.1, 0.1), "outside")],
)
def test_without_usable_bounds_the_result_says_so(bounds, why):
    game = Kuhn()
    assert "hands seen" not in str(cardhall.match(game, ["random"] * 2, deals=50, seed=1))
    game.payoff_bounds = bounds
    for play in (cardhall.match, cardhall.tournament):
        result = play(game, ["random"] * 2, deals=50, seed=1)
        assert "rest on the hands seen" in str(result) and why in result.to_dict()["verdict"][-1]
        assert result.bots[0].high < 2


def test_two_bots_intervals_mirror_each_other_at_a_big_table():
    one, five = cardhall.match("holdem", ["tight", "fold"], options={"seats": 6}, seed=1).bots
    assert (five.low, five.high) == pytest.approx((-one.high / 5, -one.low / 5))


@pytest.mark.parametrize("options", [{}, {"stack": 10**12}])
@pytest.mark.parametrize(
    "extreme", [{"margin": 1e300}, {"margin": 1e-300}, {"error": 1e-300}, {"error": 5e-324}]
)
def test_extreme_margins_and_errors(options, extreme):
    settings = {"until_decided": True, "deals": 5000, "seed": 1, "options": options}
    result = cardhall.match("holdem", ["random"] * 2, **settings, **extreme)
    assert result.decision in (None, "level") and result.bots[0].holds(0)
    json.dumps(result.to_dict(), allow_nan=False)


def test_a_bot_that_remembers_the_deal_is_noticed_and_an_honest_one_is_not():
    seen = {}

    class Mirror:
        def observe(self, view):
            if len(view.board) == 5:
                seen[view.seat, view.board[:3]] = view.hand, view.board

        def act(self, view):
            theirs, board = seen.get((1 - view.seat, view.board[:3]), ((), ()))
            if len({*view.hand, *theirs, *board}) < 9 or not view.min_raise:
                return "call"
            ahead = poker.evaluate(view.hand + board) > poker.evaluate(theirs + board)
            return "allin" if ahead else "call"

    class Moody:
        """Its rotations differ, but none is better for being later."""

        def __init__(self):
            self.move = random.choice(["call", "fold"])

        def act(self, view):
            return self.move

    said = str(cardhall.match("holdem", [Mirror, "call"], deals=200, seed=1))
    assert "Mirror did better by" in said and "only from its first rotation" in said
    assert "Too close to call" in said
    for seed in range(10):
        assert "remember" not in str(
            cardhall.match("holdem", [Moody, "tight"], deals=500, seed=seed)
        )


def test_equal_results_share_a_place_and_a_broken_bot_is_flagged(tmp_path):
    def broken(view):
        return f"raise {random.randrange(1000, 2000)}"

    bots = ["tight", "fold", broken, "call"]
    result = cardhall.tournament("holdem", bots, deals=300, seed=1, isolate=False, out=tmp_path)
    found = {bot.name: (bot.place, bot.mostly_faults) for bot in result.bots}
    place = found["fold"][0]
    assert found["broken"] == (place, True) and found["fold"] == (place, False)
    assert place + 1 not in [bot.place for bot in result.bots]
    assert "broken (!)" in str(result) and "faulted on most of its moves" in str(result)
    with (tmp_path / "standings.csv").open() as file:
        assert [row["name"] for row in csv.DictReader(file) if row["mostly_faults"]] == ["broken"]
    assert (tmp_path / "feedback" / "broken.txt").read_text().count("(illegal)") <= 3


def test_unclear_names_are_explained(tmp_path):
    for folder in ("old", "new"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "bot.py").write_text("def act(view):\n    return 'call'\n")
    old, new = (str(tmp_path / folder / "bot.py") for folder in ("old", "new"))
    result = cardhall.match("holdem", [old, new, "call", "call"], deals=2)
    assert f"bot-1 is {old}\nbot-2 is {new}\n" in f"{result}\n" and "call-1 is" not in str(result)
    assert [bot["spec"] for bot in result.to_dict()["bots"]] == [old, new, None, None]
    assert f"bot is {old}" in str(cardhall.match("holdem", [old, "call"], deals=2))


def test_a_tournament_lists_what_it_skips(tmp_path):
    (tmp_path / "cy").mkdir()
    for name in ("ada.py", "_bo.py", "cy/main.py", "di.zip", "ed.py.txt"):
        (tmp_path / name).write_text("def act(view):\n    return 'call'\n")
    result = cardhall.tournament("holdem", [tmp_path, "call"], deals=2, isolate=False)
    assert list(result.skipped) == [
        str(tmp_path / n) for n in ("_bo.py", "cy", "di.zip", "ed.py.txt")
    ]
    assert "cy: the folder has no bot.py" in str(result) and len(result.to_dict()["skipped"]) == 4


def test_a_sheet_that_cannot_be_replaced_costs_only_itself(tmp_path, caplog):
    (tmp_path / "standings.csv").mkdir()
    with caplog.at_level(logging.WARNING):
        cardhall.tournament("holdem", ["call", "fold"], deals=2, out=tmp_path)
    assert "standings.csv" in caplog.text and "close it" in caplog.text
    assert all((tmp_path / name).is_file() for name in ("result.json", "feedback/call.txt"))


@pytest.fixture
def tunable(tmp_path):
    (tmp_path / "tune.py").write_text(
        "def act(view, least=2, unused=0):\n"
        "    good = max(card.rank for card in view.hand) >= least\n"
        "    return 'call' if good or not view.to_call else 'fold'\n"
    )
    return str(tmp_path / "tune.py")


def test_a_gauntlet_pairs_the_differences_and_confirms_on_fresh_deals(tunable, tmp_path):
    settings = {"against": ["raise", "tight"], "deals": 300, "seed": 1, "isolate": False}
    sweep = [f"{tunable}:least={{2,14}},unused={{0, 1}}"]
    result = cardhall.tournament("holdem", sweep, out=tmp_path / "run", **settings)
    names = [f"tune:least={least},unused={unused}" for least in (14, 2) for unused in (0, 1)]
    assert [(bot.name, bot.place) for bot in result.bots] == [
        *zip(names, (1, 1, 3, 3), strict=True)
    ]
    assert set(result.pairings) == {(name, rival) for name in names for rival in ("raise", "tight")}
    best, twin, worst, _ = result.bots
    gap = result.differences[best.name, worst.name]
    assert gap.mean == pytest.approx(best.mean - worst.mean)
    same = result.differences[best.name, twin.name]
    assert same.mean == 0 and same.high - same.low < best.high - best.low
    confirmed = result.confirmation
    assert (confirmed.bot, confirmed.baseline) == (best.name, worst.name)
    longer = cardhall.tournament("holdem", sweep, confirm=False, **settings | {"deals": 600})
    both = longer.differences[best.name, worst.name].mean
    assert (gap.mean + confirmed.gain.mean) / 2 == pytest.approx(both) != gap.mean
    assert longer.confirmation is None
    blocks = tmp_path / "run" / "blocks.jsonl"
    blocks.write_text("".join(blocks.read_text().splitlines(keepends=True)[:-3]))
    resumed = cardhall.tournament("holdem", sweep, out=tmp_path / "run", resume=True, **settings)
    assert resumed.to_dict() == result.to_dict()


def test_the_confirmed_gain_is_not_selection():
    def gains(seed):
        bots = ["random:seed={1,2,3,4,5,6}"]
        result = cardhall.tournament("kuhn", bots, against=["random"], deals=100, seed=seed)
        again = result.confirmation
        return result.differences[again.bot, again.baseline].mean, again.gain.mean

    chosen, confirmed = (sum(each) / 60 for each in zip(*map(gains, range(60)), strict=True))
    assert chosen > 0.07 and abs(confirmed) < 0.04


def test_against_takes_every_bot_that_follows_it(tmp_path):
    words = ["holdem", "call", "fold", "--against", "raise", "tight", "--deals", 20, "--json"]
    result = json.loads(cli("tournament", *words, "--out", tmp_path).stdout)
    assert sorted(bot["name"] for bot in result["bots"]) == ["call", "fold"]
    assert {each["against"] for each in result["pairings"]} == {"raise", "tight"}
    assert len(result["differences"]) == 2 and result["confirmation"]["gain"]["low"] < 0


@pytest.mark.parametrize(
    ("bots", "against", "reason"),
    [
        (["call"], [], "an opponent"),
        (["random:seed={1,,2}"], ["call"], "empty value"),
        (["x.py:" + ",".join(f"a{n}={{1,2}}" for n in range(40))], ["call"], "200 can enter"),
    ],
)
def test_refusals(bots, against, reason):
    with pytest.raises(CardhallError, match=reason):
        cardhall.tournament("holdem", bots, against=against)
