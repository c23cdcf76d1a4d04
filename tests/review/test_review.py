import dataclasses
import json
from types import SimpleNamespace

import pytest
from support import ROOT, needs, real_hands
from typer.testing import CliRunner

import cardhall
from cardhall import CardhallError, poker
from cardhall.analysis.review import decisions
from cardhall.analysis.review.reviewer import ReviewSettings, case_of
from cardhall.cli.main import app
from cardhall.games.holdem.analysis.reviewer import HoldemReviewer
from cardhall.records.hand import RecordedHand

TO_THE_RIVER = ["call", *["check"] * 5]


def recorded(actions, hands, board="", **options):
    game = cardhall.game("holdem", seats=len(hands), **options)
    setup = game.deal(seed=1, hands=hands, board=board).setup
    return RecordedHand(1, game, tuple("abc"[: len(hands)]), setup, tuple(actions), None)


def graded(hand, seat=None, **options):
    """Each decision's JSON, as attributes."""
    case = case_of(hand, range(hand.game.seats) if seat is None else [seat])
    found = HoldemReviewer(hand.game, ReviewSettings(**options)).grade(case)
    return [SimpleNamespace(**each.to_dict()) for each in found]


def review_hand(hand, seat=None, **options):
    return [each for each in graded(hand, seat, **options) if each.action in ("call", "fold")]


def run(*args):
    return CliRunner().invoke(app, ["review", *map(str, args)], catch_exceptions=False)


def test_an_all_in_call_by_the_numbers():
    (call,) = review_hand(recorded(["allin", "call"], ["AhAs", "KdKc"]))
    assert (call.index, call.seat, call.to_call, call.pot) == (1, 0, 198, 202)
    assert (call.needed, call.grade) == (0.495, "good")
    assert call.hindsight_equity == pytest.approx(0.8125548968)
    assert call.hindsight_value == pytest.approx(0.8125548968 * 400 - 198)
    assert call.value == pytest.approx(call.equity * 400 - 198)


def test_a_fold_is_worth_the_opposite_of_the_call():
    call, fold = (
        review_hand(recorded([*TO_THE_RIVER, "raise 4", last], ["2c3d", "AhKh"], "QhJhTh7c7d"))[-1]
        for last in ("call", "fold")
    )
    assert (call.value, fold.value) == pytest.approx((8, -8))
    assert fold.grade == "mistake" and fold.loss == pytest.approx(call.loss + 8 / 2, abs=0.2)


def test_folding_when_a_check_is_free_gives_up_the_hands_share():
    fold = review_hand(recorded(["call", "fold"], ["AhAs", "KdKc"]), 0)[0]
    assert (fold.needed, fold.grade) == (0, "mistake")
    assert fold.hindsight_value == pytest.approx(-4 * 0.8125548968)


def test_side_pots_are_valued_against_those_who_can_win_them():
    hands = ["QsQd", "KsKd", "AsAd"]
    hand = recorded(["allin", "allin", "call"], hands, stack=(300, 100, 20))
    call = review_hand(hand, 1)[0]
    main, side = (poker.equity(players).equities[1] for players in (hands, hands[:2]))
    assert (call.pot, call.to_call) == (122, 98)
    assert call.hindsight_value == pytest.approx(60 * main + 160 * side - 98)


def test_without_hindsight_hidden_cards_change_nothing():
    first, second = (
        review_hand(recorded(["raise 6", "fold"], ["Jh9h", other], board), 0, hindsight=False)
        for other, board in (("AsAd", "2c3c4c"), ("7c2d", "JsJd9c"))
    )
    assert first == second and first[0].hindsight_equity is None


def test_a_given_range_and_cards_that_the_record_lacks():
    hand = recorded(["allin", "call"], ["AhKh", "QsQd"])
    hand = dataclasses.replace(hand, unknown_cards=frozenset(["Qs", "Qd"]))
    (call,) = review_hand(hand, against=poker.Range("random"))
    assert call.equity == pytest.approx(0.6704, abs=0.02) and call.hindsight_value is None
    assert review_hand(dataclasses.replace(hand, unknown_cards=frozenset(["Ah"]))) == []


def test_the_summary_of_a_match_adds_up(tmp_path):
    cardhall.match("holdem", ["call", "tight"], deals=15, seed=1, jobs=1, out=tmp_path)
    answer = json.loads(run(tmp_path, "--player", "CALL", "--json").stdout)
    losses = sorted(-each["loss"] for each in answer["decisions"] if each["grade"] == "mistake")
    (player,) = answer["players"]
    assert (player["name"], player["decisions"]) == ("call", len(answer["decisions"]))
    assert player["low"] < player["loss"] == pytest.approx(-sum(losses))
    assert [-each["loss"] for each in answer["worst"]] == losses[:5] != []
    for each in answer["decisions"]:
        assert 0 <= each["low"] <= each["loss"] <= each["high"] and "verdict" not in each
        assert (each["low"] > 0) == (each["grade"] == "mistake")
    assert "Against a weak opponent" in " ".join(run(tmp_path).stdout.split())
    with pytest.raises(CardhallError, match="did you mean tight"):
        run(tmp_path, "--player", "tigt")


def test_real_hands():
    files = [*real_hands("wsop").iterdir(), *real_hands("online").iterdir()]
    done = run(*files, real_hands("dwan-ivey-2009.phh"), "--json", "--effort", 0.1)
    decisions = json.loads(done.stdout)["decisions"]
    assert done.exit_code == 0 and len(decisions) > 60
    assert all(0 <= each["equity"] <= 1 and each["needed"] <= 0.5 for each in decisions)
    assert decisions[-1]["file"].endswith("dwan-ivey-2009.phh")


def test_a_misdeal_whose_cards_are_unknown_is_not_graded():
    misdeal, _ = cardhall.load_hands(real_hands("euchre.log"))
    assert not any(decisions(misdeal, seat, hindsight=True) for seat in range(4))
    found = cardhall.review(real_hands("euchre.log"), effort=0)
    assert {each.hand for each in found.decisions} == {2}


def test_a_sites_history_is_graded_in_its_own_money():
    needs("pokerkit")
    done = run(ROOT / "tests/samples/sites/pokerstars.txt", "--hand", 1, "--json")
    call = json.loads(done.stdout)["decisions"][-1]
    assert (call["player"], call["to_call"], call["pot"]) == ("Hero", 97, 103.5)
    assert call["hindsight_equity"] == pytest.approx(244 / 990)


def test_the_solver_grades_checks_and_bets_on_the_river():
    def last(cards, *actions):
        hand = recorded([*TO_THE_RIVER, "check", *actions], ["2c3d", cards], "QhJhTh7c4d")
        return graded(hand, 1)[-1]

    check, shove = last("AhKh", "check"), last("6s5s", "allin")
    assert (check.method, check.grade, shove.method) == ("solver", "mistake", "solver")
    assert check.best.startswith(("bet", "all-in")) and check.loss == -check.value / 2 > 0
    assert last("4s3s", "check").grade == "good"


def test_folding_the_nuts_loses_at_least_the_pot():
    hand = recorded([*TO_THE_RIVER, "raise 4", "fold"], ["2c3d", "AhKh"], "QhJhTh7c7d")
    fold = graded(hand, 1)[-1]
    assert (fold.grade, fold.method) == ("mistake", "solver") and fold.loss >= 8 / 2


def test_clear_errors_before_the_flop():
    hands = ["7c2d", "AhAs", "8s3h"]
    shove, fold, aces = graded(recorded(["allin", "fold", "fold"], hands))
    assert [each.grade for each in (shove, fold, aces)] == ["mistake", "good", "mistake"]
    assert aces.loss == pytest.approx(-aces.value / 2) and aces.loss > 30 > shove.loss > 0


@pytest.mark.parametrize("betting", ["limit", "pot-limit", "spread"])
def test_every_choice_is_graded_in_every_structure(betting, tmp_path):
    options = {"betting": betting, "stack": (30, 80, 200)}
    game = cardhall.game("holdem", seats=3, **options)
    cardhall.match(game, ["random", "call", "raise"], deals=2, seed=1, jobs=1, out=tmp_path)
    choices = [
        (hand.number, turn.step)
        for hand in cardhall.load_hands(tmp_path)
        for turn in hand.decisions()
        if len(turn.view.legal) > 1
    ]
    found = cardhall.review(tmp_path, effort=0.2)
    assert [(each.hand, each.index) for each in found.decisions] == choices
    json.dumps(found.to_dict(), allow_nan=False)


@pytest.mark.parametrize("game", ["euchre", "kariba", ROOT / "examples/goofspiel.py"])
def test_other_games_are_reviewed_as_in_the_browser(game, tmp_path):
    game = str(game)
    cardhall.match(game, ["a=random", "b=random"], deals=1, seed=1, jobs=1, out=tmp_path)
    own = ["--game", game] * game.endswith(".py")
    answer = json.loads(run(tmp_path, "--hand", 1, "--player", "a", "--json", *own).stdout)
    hand = next(iter(cardhall.load_hands(tmp_path, game=game)))
    seat = hand.players.index("a")
    shown = [(each["step"], each["reason"]) for each in decisions(hand, seat, hindsight=True)]
    listed = [
        (each["index"], each["reason"]) for each in answer["decisions"] if each["seat"] == seat
    ]
    assert listed == shown != [] and list(answer["methods"]) == ["search"]
    with pytest.raises(CardhallError, match="no ranges"):
        run(tmp_path, "--range", "AA", *own)


def test_no_bluff_is_asked_of_a_hand_that_best_would_not_hold():
    line = ["raise 6", "raise 24", "call", "raise 30", "call", "raise 50", "call", "check", "check"]
    last = graded(recorded(line, ["AhAs", "7c2d"], "KdQs9h5h4c"), 1)[-1]
    assert last.grade != "mistake"
