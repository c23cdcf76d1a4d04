import json
import os
import random

import pytest
from openspiel_euchre import peer_code, peer_deal
from support import needs

import cardhall
from cardhall import Card, CardhallError, IllegalAction

HANDS = ["Jh Jd Ah Kh Qh", "9c Tc Jc Qc 9d", "9s Ts Js Qs Td", "Ac Kc As Ks Ad"]
FARM = ["Jh Jd Ah Kh Qh", "9c Tc 9s Ts 9d", "Jc Qc Js Qs Td", "Ac Kc As Ks Ad"]


def after(actions="", hands=HANDS, upcard="Th", dealer=3, **options):
    state = cardhall.game("euchre", **options).deal(hands=hands, upcard=upcard, dealer=dealer)
    for action in filter(None, actions.split(", ")):
        state.play(action)
    return state


def finish(state):
    while not state.over:
        state.play(state.view(state.turn).legal[0])
    return state


@pytest.mark.parametrize(("stuck", "lone_defender"), [(True, False), (False, False), (True, True)])
def test_legal_actions_and_payoffs_agree_with_openspiel(stuck, lone_defender):
    """EUCHRE_ORACLE_HANDS=100000 runs the long form."""
    peer = needs("pyspiel").load_game(
        "euchre", {"stick_the_dealer": stuck, "allow_lone_defender": lone_defender}
    )
    game = cardhall.game(
        "euchre", stick_the_dealer=stuck, keep_upcard=True, lone_defender=lone_defender
    )
    rng, results = random.Random(1), set()
    for seed in range(int(os.environ.get("EUCHRE_ORACLE_HANDS", 1500))):
        dealer = seed % 4
        ours = game.deal(seed=seed, dealer=dealer)
        theirs, upcard = peer_deal(peer, ours.setup), ours.setup["upcard"]
        while not ours.over:
            legal = ours.view(ours.turn).legal
            assert theirs.current_player() == ours.turn
            assert sorted(peer_code(action, upcard) for action in legal) == theirs.legal_actions()
            # OpenSpiel asks the defenders from the dealer's left, and we from the maker's.
            differs = lone_defender and (ours.turn - dealer) % 4 in (2, 3)
            passes = "pass" in legal and (differs or rng.random() < 0.6)
            action = "pass" if passes else rng.choice(legal)
            ours.play(action)
            theirs.apply_action(peer_code(action, upcard))
        assert theirs.is_terminal()
        assert list(ours.payoffs) == theirs.returns(), (seed, ours.actions)
        results.add(abs(ours.payoffs[0]))
    assert results >= {1, 2, 4}


@pytest.mark.parametrize(
    ("actions", "options", "points"),
    [
        ("order, discard Th, together", {}, 2),
        ("order, discard Th, alone", {}, 4),
        ("pass, order, discard Th, together", {}, 2),
        ("pass, order, discard Th, alone", {}, 2),
        ("pass, order, discard Th, together, together, alone", {"lone_defender": True}, 4),
        ("order, discard Th, together, alone", {"lone_defender": True}, 2),
        (", ".join(["pass"] * 8), {}, 0),
    ],
)
def test_what_five_top_trumps_score(actions, options, points):
    assert finish(after(actions, **options)).payoffs == (points, -points, points, -points)


def test_the_first_seat_in_play_left_of_the_dealer_leads():
    view = after("pass, pass, order, discard Th, alone").view(0)
    assert (view.turn, view.alone, view.sitting_out) == (1, (2,), (0,))


def test_the_left_bower_is_a_trump_in_every_respect():
    state = after("pass, order, discard Ad, together", dealer=0, hands=[HANDS[3], *HANDS[:3]])
    assert state.view(1).hand == tuple(map(Card, ["Jh", "Jd", "Ah", "Kh", "Qh"]))
    state.play("Jd")
    assert (state.view(2).led, len(state.view(2).legal)) == ("h", 5)
    state.play("9d"), state.play("Td")
    assert state.view(0).legal == ("Th",)


@pytest.mark.parametrize(
    ("actions", "options", "move", "reason"),
    [
        ("", {}, "Jh", "time to pass, or order"),
        ("", {}, "hello", "neither a card"),
        ("", {}, "trump x", "name a suit"),
        ("pass, pass, pass, pass", {}, "trump h", "hearts were turned down"),
        (", ".join(["pass"] * 7), {"stick_the_dealer": True}, "pass", "dealer is stuck"),
        ("order", {"keep_upcard": True}, "discard Th", "must keep the upcard"),
        ("order", {}, "discard Jh", "do not hold Jh"),
        ("order", {}, "Ac", "discard 9c"),
        ("order, discard Ad, together", {}, "Ac", "do not hold Ac"),
        ("order, discard Ad, together", {}, "2c", "euchre has no 2c"),
        ("order, discard Ad, together, Jd, 9d, Td", {}, "Ac", "follow hearts; Jd is the left bow"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(actions, options, move, reason):
    state = after(actions, **options)
    before = state.view(state.turn)
    with pytest.raises(IllegalAction, match=reason):
        state.play(move)
    assert state.view(state.turn) == before


def test_actions_forgive_case_spaces_and_symbols():
    assert after(" ORDER , Discard  10♥, Together, j♦").actions[1::2] == ("discard Th", "Jd")
    for text in ("trump S", "trump spades", "trump ♠", "trumps"):
        assert after(f"pass, pass, pass, pass, {text}").actions[-1] == "trump s"
    assert after("SWAP 10s 9C 9d", FARM, farmers_hand=True).actions == ("swap 9c 9d Ts",)


def test_only_the_dealer_sees_the_discard():
    one, other = after("order, discard Ad"), after("order, discard Th")
    assert [one.view(seat) == other.view(seat) for seat in (None, 0, 1, 2, 3)] == [1, 1, 1, 1, 0]
    assert after("order").view(0).hand_sizes == (5, 5, 5, 6)


def test_a_farmer_swaps_for_the_kitty_and_others_learn_only_that():
    asked = after("", FARM, farmers_hand=True)
    assert (asked.turn, len(asked.view(1).legal)) == (1, 11)
    one, other = (after(f"swap 9c Tc {c}", FARM, farmers_hand=True) for c in ("9s", "9d"))
    assert set(map(str, one.view(1).hand)) == {"Ts", "9d", "Qd", "Kd", "9h"}
    assert one.turn == 0
    assert one.view(0) == other.view(0)
    assert after("keep", FARM, farmers_hand=True).view(0) == after(farmers_hand=True).view(0)
    assert after("", FARM).view(0).legal == ("pass", "order")


@pytest.mark.parametrize(("declared", "points"), [("together", 2), ("alone", 4)])
def test_only_the_first_renege_counts(declared, points):
    hands = ["Jh Jd Ah Kh 9c", "9h Tc Jc Qc 9d", "9s Ts Js Qs Td", "Ac Kc As Ks Ad"]
    state = after(f"order, discard Ad, {declared}, 9c", hands, renege="penalize")
    assert state.view(1).legal == ("Tc", "Jc", "Qc", "9h", "9d")
    assert state.view(1).following == ("Tc", "Jc", "Qc")
    state.play("9d")
    while not state.over:  # everyone now reneges whenever they can
        state.play(state.view(state.turn).legal[-1])
    assert state.payoffs == (points, -points, points, -points)
    assert [str(e) for e in state.events if e.kind == "renege"] == ["seat 1 reneged with 9d"]
    assert state.view(None).result == {"team": 0, "points": points, "reason": "renege"}


def test_a_team_on_nine_that_scores_two_has_won():
    table = cardhall.game("euchre").table(seed=1)
    state = table.deal(hands=HANDS, upcard="Th", score=(9, 4))
    assert state.view(1).score == (9, 4)
    for action in ("order", "discard Th", "together"):
        state.play(action)
    finish(state)
    assert (table.score, table.winners, state.view(1).score) == ((11, 4), (0, 2), (11, 4))


def test_the_deal_moves_left_even_after_a_misdeal():
    table, dealers = cardhall.game("euchre", target=3).table(seed=2), []
    assert finish(table.deal()).view(0).result["reason"] == "misdeal"
    bot = cardhall.bot("basic")
    while not table.over:
        state = table.deal()
        dealers.append(state.view(0).dealer)
        while not state.over:
            state.play(bot.act(state.view(state.turn)))
    assert dealers == [hand % 4 for hand in range(len(dealers))]
    assert min(table.score) < 3 <= max(table.score)


def test_a_view_has_what_draws_the_table():
    view = after("order, discard Ad, alone, Jh, 9c, Th, Qh, 9d").view(3)
    shown = json.loads(json.dumps(view.to_dict()))
    expected = {
        "trick": [[0, "Qh"], [1, "9d"]],
        "last_trick": [[0, "Jh"], [1, "9c"], [3, "Th"]],
        "last_taker": 0,
        "winning": 0,
        "tricks": [1, 0, 0, 0],
        "hand_sizes": [3, 3, 5, 4],
        "upcard_state": "taken",
        "discard": "Ad",
        "sitting_out": [2],
    }
    assert {key: shown[key] for key in expected} == expected
    text = view.summary(["Ann", "Bo", "Cy", "Di"])
    for part in ("Ann & Cy: 0", "hearts, made by Ann; Ann alone", "Ann Qh (winning), Bo 9d"):
        assert part in text


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        ({"hands": ["2c"]}, "2c is not in this game's deck"),
        ({"hands": ["Jd"], "upcard": "Jd"}, "Jd appears twice"),
        ({"hands": ["9c Tc Jc Qc Kc Ac"]}, "at most 5"),
        ({"dealer": 4}, "dealer must be"),
        ({"score": 3}, "two numbers"),
        ({"score": [10, 0]}, "from 0 to 9"),
    ],
)
def test_a_bad_deal_is_refused(setup, reason):
    with pytest.raises(CardhallError, match=reason):
        cardhall.game("euchre").deal(**setup)
