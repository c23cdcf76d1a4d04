import pytest

import cardhall
from cardhall import CardhallError
from cardhall.analysis.insight import insight_into
from cardhall.analysis.review import decisions
from cardhall.records.log import hand_line, header_line

HANDS = [
    "2c Ac As 2d 3d 4d 5d 6d 2h 3h 4h 5h 6h",
    "3c 4c Qs 2s 3s 7d 8d 9d 7h 8h 9h 5c 6c",
    "7c 8c 9c 4s 5s 6s 7s Td Jd Qd Th Jh Qh",
    "Tc Jc Qc Kc 8s 9s Ts Js Ks Kd Ad Kh Ah",
]
TO_THE_ACE_OF_SPADES = ["2c", "3c", "7c", "Kc", "8s", "As"]


def position(actions):
    state = cardhall.game("hearts").deal(hands=HANDS, passing="none")
    for action in actions:
        state.play(action)
    return state


@pytest.mark.parametrize("name", ["basic", "best"])
def test_the_queen_goes_under_the_ace(name):
    assert (
        cardhall.bot(name, game="hearts", seed=1).act(position(TO_THE_ACE_OF_SPADES).view(1))
        == "Qs"
    )


def test_best_shoots_a_moon_that_is_there_for_the_taking():
    game, bot = cardhall.game("hearts"), cardhall.bot("best:worlds=100", game="hearts", seed=1)
    basic = cardhall.bot("basic", game=game)
    state = game.deal(hands=["Ac Kc Qc Ad Kd As Ks Qs Ah Kh Qh Jh Th"], passing="none", seed=1)
    while not state.over:
        state.play((basic if state.turn else bot).act(state.view(state.turn)))
    assert state.view(0).moon == 0


def test_hidden_cards_do_not_change_a_seeded_choice():
    game, bot = cardhall.game("hearts"), cardhall.bot("best:worlds=3", game="hearts", seed=1)
    assert len({bot.act(game.deal(hands=HANDS[:1], seed=seed).view(0)) for seed in range(9)}) == 1


def test_best_beats_basic_which_beats_random():
    assert cardhall.match("hearts", ["best:worlds=4", "basic"], deals=40, seed=1).bots[0].mean > 0.5
    assert cardhall.match("hearts", ["basic", "random"], deals=2000, seed=1).bots[0].low > 1


def test_a_bad_budget_is_refused():
    with pytest.raises(CardhallError, match="worlds must be a whole number"):
        cardhall.bot("best:worlds=0", game="hearts")


def test_insight_and_review_see_a_blunder(tmp_path):
    state = position(TO_THE_ACE_OF_SPADES)
    found = insight_into(state.view(1))
    assert found["action"] == "Qs"
    assert {move["action"] for move in found["moves"]} == {"Qs", "2s", "3s"}
    state.play("2s")
    while not state.over:
        state.play(state.view(state.turn).legal[0])
    (tmp_path / "log.jsonl").write_text(header_line(state.game) + hand_line(state, list("abcd")))
    (hand,) = cardhall.load_hands(tmp_path / "log.jsonl")
    graded = {each["step"]: each for each in decisions(hand, 1, hindsight=False)}
    assert graded[6]["grade"] == "mistake"
    assert graded[6]["reason"].endswith("than Qs.") and "more points" in graded[6]["reason"]
