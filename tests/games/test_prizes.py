"""A table with prizes: its places, and what its views tell."""

import json
import random

import pytest

import cardhall
from cardhall import CardhallError
from cardhall.core.compiled.policy import CompiledBot
from cardhall.jit.compiler import compiled

GAME = cardhall.game("holdem", seats=4, stack=(10, 30, 30, 100))


def all_in(table, **cards):
    state = table.deal(**cards)
    while not state.over:
        state.play(state.view(state.turn).legal[-1])


@pytest.mark.parametrize("given", ["50,30,20", "50/30/20", " 50 30 20", [50.0, 30, 20, 0]])
def test_prizes_are_read_as_typed(given):
    assert GAME.table(prizes=given).deal().view(0).prizes == (50, 30, 20)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"prizes": [30, 50]}, "must not rise"),
        ({"prizes": [5, 4, 3, 2, 1]}, r"more prizes \(5\) than players \(4\)"),
        ({"prizes": "50,lots"}, "prize 2"),
        ({"prizes": [1, -1]}, "prize 2"),
        ({"prizes": [float("nan")]}, "prize 1"),
        ({"prizes": 0}, "above 0"),
        ({"prizes": 1, "stacks": "reset"}, "nobody goes out"),
    ],
)
def test_bad_prizes_are_refused(options, cause):
    with pytest.raises(CardhallError, match=cause):
        GAME.table(**options)


def test_seats_that_go_out_together_rank_by_their_stacks_and_equal_ones_share():
    table = GAME.table(prizes=[50, 30, 20])
    all_in(table, hands=["2c3d", "2d3h", "2h3s", "AsAh"], board="Ad Kc 9s 8h Jd")
    assert table.places == (4, 2, 2, 1)
    assert table.prize_shares == (0, 0.25, 0.25, 0.5)


def test_the_later_out_places_higher_whatever_it_had():
    table = cardhall.game("holdem", seats=3, stack=(50, 5, 100)).table(prizes=[0.7, 0.3])
    state = table.deal(hands=["2c3d", "2d3h", "AsAh"], board="Ad Kc 9s 8h Jd")
    for action in ("raise 50", "call", "fold"):
        state.play(action)
    all_in(table, hands=["", "2d3h", "AsAh"], board="Ad Kc 9s 8h Jd")
    assert table.places == (3, 2, 1)
    assert table.prize_shares == pytest.approx((0, 0.3, 0.7))
    assert GAME.table().prize_shares is None


@pytest.mark.parametrize(
    "levels",
    [
        {"double_every": 3},
        {"schedule": "3:2/4,5:2/4,9:5/10"},
        {"schedule": "4:3/6", "double_every": 5},
    ],
)
def test_the_coming_blinds_are_those_that_come(levels):
    table = cardhall.game("holdem", stack=10**6, ante=1).table(seed=1, **levels)
    views = []
    for _ in range(20):
        state = table.deal()
        views.append(state.view(state.turn))
        state.play("fold")
    stakes = [(*sorted(view.bets), view.committed[0] - view.bets[0]) for view in views]
    for at, view in enumerate(views[:12]):
        later = [(hand + 1, *stakes[hand]) for hand in range(at, 20) if stakes[hand] != stakes[at]]
        told = view.next_blinds and tuple(view.next_blinds.values())
        assert (view.hand_number, told) == (at + 1, later[0] if later else None)


def test_every_form_of_a_view_tells_the_same():
    table, rng = GAME.table(seed=1, prizes=[62.5, 37.5], double_every=1), random.Random(1)
    table.deal()
    while not table.state.over:
        table.state.play("fold")
    state = table.deal()
    state.play(rng.choice(state.view(state.turn).legal))
    view = state.view(0)
    level = {"hand": 3, "small": 4, "big": 8, "ante": 0}
    told = {"prizes": [62.5, 37.5], "hand_number": 2, "next_blinds": level}
    assert json.loads(json.dumps(view.to_dict())).items() > told.items()
    position = view.position()  # what a compiled bot is given
    assert position["prizes"].tolist() == [62.5, 37.5, *[0] * 8]
    assert (position["hand_number"], position["next_blinds"].tolist()) == (2, [3, 4, 8, 0])
    replayed = GAME.replay(json.loads(json.dumps(state.setup)), state.actions)
    assert view == GAME.unpack(view.pack()) == replayed.view(0)
    assert "prizes 62.5, 37.5\nblinds go to 4/8 in hand 3" in view.summary()


def test_a_lone_deal_tells_nothing_and_a_hands_number_does_not_move_a_sample():
    lone, numbered = (GAME.deal(seed=1, **told).view(0) for told in ({}, {"hand_number": 7}))
    assert (lone.prizes, lone.hand_number, lone.next_blinds) == ((), None, None)
    assert lone.spot_bytes() == numbered.spot_bytes() and lone != numbered


def test_a_setup_from_an_earlier_release_keeps_its_looser_rules():
    state = cardhall.game("holdem").deal(house={"house_rules": 1})
    assert state.setup["house"] == {"lenient": 1}


@compiled
def shove_for_prizes(position, rng):
    told = position.prizes[1] == 35 and position.next_blinds[0] > position.hand_number > 0
    return position.moves[position.move_count - 1] if told else 0  # 0 folds


def test_a_match_tells_compiled_and_python_bots_alike(tmp_path):
    told = []

    def caller(view):
        told.append((view.prizes, view.hand_number < view.next_blinds["hand"]))
        return "call"

    bots, out = [CompiledBot(shove_for_prizes), caller], tmp_path / "run"
    options = {"prizes": [65, 35]}
    cardhall.match("holdem", bots, games=2, seed=1, jobs=1, out=out, options=options)
    assert set(told) == {((65, 35), True)}
    hands = list(cardhall.load_hands(out))
    assert all("allin" in hand.actions for hand in hands)
    assert all(hand.start().view(0).hand_number == hand.notes["hand"] for hand in hands)
