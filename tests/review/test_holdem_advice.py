import dataclasses
import itertools
import json
import shlex

import numpy as np
import pytest
from support import needs, real_hands
from typer.testing import CliRunner

import cardhall
from cardhall import CardhallError, poker
from cardhall.analysis.insight import insight_into
from cardhall.analysis.review import decisions
from cardhall.analysis.review.reviewer import ReviewSettings, case_of, reviewer_for
from cardhall.cli.main import app
from cardhall.core.spec import resolve
from cardhall.games.holdem.analysis.habits import Habits, habits_of
from cardhall.poker.ranges.range import weights_of
from cardhall.records.hand import RecordedHand

TO_THE_RIVER = ["call", *["check"] * 5]
BUBBLE = """\
PokerStars Hand #7: Tournament #8, $10+$1 USD Hold'em No Limit - Level X (500/1000) - \
2024/01/02 03:04:05 ET
Table '8 1' 9-max Seat #2 is the button
Seat 1: ann (300 in chips)
Seat 2: bo (9000 in chips)
Seat 3: cy (30000 in chips)
Seat 4: di (10000 in chips)
ann: posts the ante 100
bo: posts the ante 100
cy: posts the ante 100
di: posts the ante 100
cy: posts small blind 500
di: posts big blind 1000
*** HOLE CARDS ***
Dealt to di [Ac Jd]
ann: folds
bo: folds
cy: raises 28900 to 29900 and is all-in
di: folds
Uncalled bet (28900) returned to cy
cy collected 2400 from pot
*** SUMMARY ***
Total pot 2400 | Rake 0
"""


def recorded(actions, hands, board="", **options):
    game = cardhall.game("holdem", seats=len(hands), **options)
    setup = game.deal(seed=1, hands=hands, board=board).setup
    return RecordedHand(1, game, tuple("abcdef"[: len(hands)]), setup, tuple(actions), None)


def last(hand, seat, **settings):
    case = case_of(hand, [seat])
    reviewer = reviewer_for(hand.game, ReviewSettings(**settings))
    (graded,) = reviewer.grade(case._replace(turns=case.turns[-1:]))
    return graded


def run(*args):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def pluribus():
    wanted = (3334, 4339, 5352)
    hands = itertools.islice(cardhall.load_hands(real_hands("pluribus.phhs")), max(wanted))
    return {h.number: (h, h.players.index("Pluribus")) for h in hands if h.number in wanted}


def test_ace_king_has_at_least_its_equity_against_kings_and_aces(pluribus):
    call = last(*pluribus[3334])
    assert call.action == "call" and call.details["equity"] >= 0.18
    assert call.grade != "mistake"


def test_a_small_call_costs_little(pluribus):
    call = last(*pluribus[5352])
    assert call.action == "call" and call.grade != "mistake" and call.loss < 1.5


def test_a_hand_is_graded_the_same_alone_among_others_and_in_two_jobs(tmp_path):
    text = real_hands("pluribus.phhs").read_text()
    (tmp_path / "a.phhs").write_text(text[text.index("[4280]") : text.index("[4341]")])
    (tmp_path / "b.phhs").write_text(text[text.index("[4339]") : text.index("[4340]")])

    def graded(name, **options):
        return cardhall.review(tmp_path / name, player="Pluribus", **options).decisions

    alone, among = graded("b.phhs"), graded("a.phhs")
    first = [each.cards for each in among].index(alone[0].cards)
    for one, other in zip(alone, among[first : first + 5], strict=True):
        assert one.details["equity"] == other.details["equity"]
        assert other.method == "glance" or dataclasses.replace(one, hand=other.hand) == other
    assert [each.grade == "mistake" for each in alone] == [
        each.grade == "mistake" for each in among[first : first + 5]
    ]
    assert graded("a.phhs", jobs=2) == among


def test_calling_with_a_royal_flush_on_the_board_is_good():
    line = ["fold", "fold", "raise 5", "call", "fold", "call", *["check"] * 6, "allin", "call"]
    hand = recorded(line, ["2c3d", "8c7c", "2d4h", "3c5h", "AhAd", "9h9d"], "AsKsQsJsTs")
    call = last(hand, hand.game.replay(hand.setup, line[:-1]).turn)
    assert (call.action, call.grade, call.best) == ("call", "good", "call")


def test_on_the_bubble_the_prizes_make_a_fold_right(tmp_path):
    needs("pokerkit")
    (path := tmp_path / "bubble.txt").write_text(BUBBLE)
    (fold,) = json.loads(run("review", path, "--prizes", "50,30,20", "--json"))["decisions"]
    before, won, lost = (
        poker.icm([200, 8900, 40200 - own, own], prizes=[50, 30, 20])[3] for own in (8900, 20200, 0)
    )
    assert fold["needed"] == pytest.approx((before - lost) / (won - lost))
    assert (round(fold["needed"], 2), fold["grade"]) == (0.8, "good")
    for_chips = cardhall.review(path)
    assert for_chips.decisions[0].details["needed"] == pytest.approx(8900 / 20200)
    assert "Chips were counted" in for_chips.decisions[0].reason and "--prizes" in str(for_chips)


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        (["--prizes", "a,b"], "prizes are numbers"),
        (["--prizes", "20,50"], "must not rise"),
        (["--rake", "5"], "share of the pot"),
        (["--range", "dy=AA"], "unknown player"),
        (["--jobs", "0"], "jobs must be"),
        (["--effort", "nan"], "effort must be"),
    ],
)
def test_bad_settings_are_refused(tmp_path, options, refusal):
    needs("pokerkit")
    (path := tmp_path / "bubble.txt").write_text(BUBBLE)
    with pytest.raises(CardhallError, match=refusal):
        run("review", path, *options)


def test_the_rake_raises_the_price_of_a_call():
    hand = recorded(["allin", "call"], ["AhAs", "KdKc"])
    free, raked = last(hand, 0).details, last(dataclasses.replace(hand, rake=20), 0).details
    assert raked["needed"] == pytest.approx(198 / 380) == last(hand, 0, rake=0.05).details["needed"]
    assert free["value"] - raked["value"] == pytest.approx(20 * free["equity"])


@pytest.mark.parametrize("action", ["call", "fold"])
def test_hint_insight_and_review_show_one_opinion(action):
    line = [*TO_THE_RIVER, "raise 3", action]
    hand = recorded(line, ["9c8c", "2h5s"], "QcQs8dJs5d")
    view = hand.game.replay(hand.setup, line[:-1]).view(1)
    live, graded = insight_into(view), last(hand, 1)
    beside = decisions(hand, 1, hindsight=False)[-1]["insight"]
    assert live["equity"] == beside["equity"] == graded.details["equity"]
    assert live["best"] == beside["best"] == graded.details["moves"]
    assert f"{live['equity']:.0%}; a call needs 30%" in resolve(hand.game.spec.hints)(hand.game)(
        view
    )
    values = {row["action"]: row["value"] for row in live["best"]}
    assert values["call"] == pytest.approx(live["equity"] * 10 - 3)
    assert sum(row["chance"] for row in live["best"]) == pytest.approx(1)
    assert all(row["value"] >= max(values.values()) - 0.5 for row in live["best"] if row["chance"])


def test_a_mistake_loses_under_every_reading_and_a_given_range_is_not_doubted():
    hand = recorded([*TO_THE_RIVER, "raise 4", "call"], ["2c3d", "9h8h"], "Kd9s5c4h2h")
    doubted = last(hand, 1)
    assert doubted.grade != "mistake" and doubted.high > doubted.loss
    given = last(hand, 1, against={"a": "KK, 55"})
    assert (given.grade, given.details["equity"], given.blunder) == ("mistake", 0, False)
    assert given.low < given.loss == pytest.approx(2, abs=0.1) and "A slip" in given.reason
    with pytest.raises(CardhallError, match="none of the range"):
        last(hand, 1, against="9h8h")


def test_a_blunder_says_so():
    call = last(recorded([*TO_THE_RIVER, "allin", "call"], ["AhAs", "7c3d"], "KdQs9h5h4c"), 1)
    assert call.blunder and "A blunder: fold" in call.reason and call.low > 25


def test_the_shown_range_and_the_solve_command_give_the_same_spot():
    line = ["raise 6", "call", *["check"] * 4, "check", "raise 4", "raise 16", "call"]
    hand = recorded(line, ["2c3d", "Kh8h"], "Kd9s5c4h2h")
    details = last(hand, 1, ranges=True).details
    pasted = last(hand, 1, against=details["ranges"]).details
    assert pasted["equity"] == pytest.approx(details["equity"], abs=0.02)
    words = shlex.split(details["solve"])
    node = json.loads(run(*words[1:], "--json", "--jobs", 1, "--max-iterations", 30))["node"]
    assert node["path"] == ["check", "bet 4", "raise 16"] and node["player"] == "ip"


def played_by(name, tmp_path, deals):
    cardhall.match("holdem", ["hero=equity", name], deals=deals, seed=1, out=tmp_path)
    return [(hand, hand.players.index(name)) for hand in cardhall.load_hands(tmp_path)]


def test_a_calling_station_is_read_as_one_even_if_its_cards_are_never_shown(tmp_path):
    hidden = [
        (dataclasses.replace(hand, unknown_cards=frozenset(map(str, hand.start().view(s).hand))), s)
        for hand, s in played_by("call", tmp_path, 60)
    ]
    assert habits_of(hidden[:50]) is None
    hand = recorded(["raise 6", "call", "check", "raise 12", "call"], ["2c3d", "Kh8h"], "Kd9s5c")
    weights = habits_of(hidden).ranges(hand, 0)[4]
    assert weights[weights > 0].min() > weights.max() / 2


def test_a_hand_s_hidden_cards_teach_nothing_about_that_hand():
    line, board = ["raise 6", "call", "check", "raise 12", "call"], "Kd9s5c"
    strong, weak = (recorded(line, ["Ah8h", cards], board) for cards in ("KsKc", "3d2c"))
    after_strong, after_weak = Habits([(strong, 1)]), Habits([(weak, 1)])
    assert after_strong.ranges(strong, 1)[3] == pytest.approx(after_weak.ranges(weak, 1)[3])
    later = dataclasses.replace(strong, number=2)
    assert after_strong.ranges(later, 1)[3] != pytest.approx(after_weak.ranges(later, 1)[3])


@pytest.mark.parametrize("board", ["Kd9s5c", "Kd9s5c4h", "Kd9s5c4h2h"])
def test_its_equity_is_the_calculator_s(board):
    line = ["raise 6", "call", *["check"] * (len(board) - 6), "check", "raise 8", "call"]
    found = last(recorded(line, ["Qh9h", "2c3d"], board), 0, against="KQ, 76s, A5, 99")
    exact = poker.equity(["Qh9h", "KQ, 76s, A5, 99"], board=board, exact=True).equities[0]
    assert found.details["equity"] == pytest.approx(exact, abs=0.02 if len(board) == 6 else 1e-9)


def test_folding_three_of_a_kind_to_a_raise_on_the_turn_is_a_mistake():
    line = ["raise 4", "call", "check", "check", "raise 5", "raise 15", "fold"]
    assert last(recorded(line, ["Qs9s", "2c3d"], "4d9d3s9h"), 0).grade == "mistake"


def test_a_tight_player_is_read_as_one(tmp_path):
    habits = habits_of(played_by("tight", tmp_path / "first", 200))
    raises = [
        (habits.ranges(hand, seat)[0], hand.start().view(seat).hand)
        for hand, seat in played_by("tight", tmp_path / "again", 200)
        if hand.start().turn == seat and hand.actions[0].startswith("raise")
    ]
    strong = poker.Range("top 20%")
    claimed = np.mean([weights @ weights_of(strong) for weights, _ in raises])
    assert claimed == pytest.approx(np.mean([cards in strong for _, cards in raises]), abs=0.12)
    assert "tight plays unlike best" in str(cardhall.review(tmp_path / "again", hand=1))


def test_a_player_who_never_bluffs_is_not_taken_to_bluff_where_it_was_never_seen(tmp_path):
    hands = played_by("tight", tmp_path, 200)
    line = ["raise 6", "call", "check", "raise 12", "raise 40", "raise 120", "fold"]
    hand = recorded(line, ["Kh8h", "2c3d"], "Kd9s5c")
    seat = hand.start().turn
    weights = Habits(hands).ranges(hand, seat)[5]
    air = float(weights @ weights_of(poker.Range("AQ, AJ, AT, QJ, QT, JT")))
    assert air < 0.004
