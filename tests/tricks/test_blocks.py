"""The building blocks, as a user's game meets them."""

import json
import random
import re
import subprocess
import sys

import numpy as np
import pytest
from support import ROOT, cli

import cardhall
from cardhall import Card, CardhallError, IllegalAction, rl
from cardhall.analysis import conformance, game_checks
from cardhall.rules import compiled

OH_HELL = ROOT / "examples" / "oh_hell.py"


def oh_hell(**options):
    return cardhall.game(str(OH_HELL), **options)


def small_hand():
    hands = ["As 2d", "Ks 3h", "2h 4c"]
    state = oh_hell(seats=3).deal(hand=hands, upcard="9h", cards_each=2, dealer=2)
    for action in ("bid 1", "bid 0", "bid 2"):
        state.play(action)
    return state


def test_following_trumping_and_voids():
    state = small_hand()
    state.play("A♠")
    with pytest.raises(IllegalAction, match="you must follow spades"):
        state.play("3h")
    with pytest.raises(IllegalAction, match="you do not hold 4c"):
        state.play("4c")
    state.play("ks")
    view = state.view(2)
    assert (view.trump, view.led, view.winning, view.legal) == ("h", "s", 0, ("2h", "4c"))
    assert view.summary(["Ann", "Bo", "Cy"]).splitlines()[-2:] == [
        "Table       Ann As (winning), Bo Ks",
        "Hand        4c 2h",
    ]
    state.play("2h")
    view = state.view(0)
    assert (view.last_taker, view.tricks, view.voids) == (2, (0, 0, 1), ("", "", "s"))
    assert view.last_trick == ((0, Card("As")), (1, Card("Ks")), (2, Card("2h")))
    worlds = [state.game.sample(view, seed=seed) for seed in range(400)]
    assert {world.view(2).hand[0].suit for world in worlds} == set("cdh")
    assert {world.view(1).hand[0].suit for world in worlds} == set("cdhs")


def test_sets_are_cards_in_views_events_logs_and_observations():
    state = small_hand()
    shown = state.view(0).to_dict()
    assert (shown["hand"], shown["upcard"], shown["bids"]) == (["2d", "As"], ["9h"], [1, 0, 2])
    assert shown["events"][0]["value"] == ["2d", "As"]
    setup = json.loads(json.dumps(state.setup))
    assert (setup["hand"][:3], setup["upcard"]) == (["2d As", "3h Ks", "4c 2h"], "9h")
    assert state.game.replay(setup, state.actions).view(1) == state.view(1)
    code = rl.encoding(state.game)
    parts = code.split(code.encode(state.view(0))[0])
    held = [Card("2d").id, Card("As").id]
    assert np.flatnonzero(parts["cards"][0]).tolist() == held
    assert np.flatnonzero(parts["event_cards"][4]).tolist() == held
    assert max(parts["fields"].max(), parts["event_values"].max()) < 52


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ({"hand": ["As", "As"]}, "twice"),
        ({"hand": "As"}, "list of 6"),
        ({"upcard": 7}, "not cards"),
    ],
)
def test_chosen_cards_are_checked(setup, message):
    with pytest.raises(CardhallError, match=message):
        oh_hell().deal(**setup)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("trick_fields(MAX_SEATS)", "trick_fields(4)", r"needs all of trick_fields\(6\)"),
        ('"dealer": r', '"trump": r', "works out 'trump'"),
        ("(*r.CARD_ACTIONS, ", "(", "needs actions = "),
        ("*r.TRICK_EVENTS,", "", "needs events = "),
    ],
)
def test_a_trick_game_that_is_put_together_wrongly_is_refused(tmp_path, old, new, message):
    source = (
        OH_HELL.read_text().replace(old, new).replace("HAND_SIZES) + 1)))", "HAND_SIZES) + 1)),)")
    )
    (tmp_path / "wrong.py").write_text(source)
    with pytest.raises(CardhallError, match=message):
        cardhall.game(str(tmp_path / "wrong.py"))


def test_a_game_of_several_hands():
    table, rng, seen, points = oh_hell().table(seed=1), random.Random(1), [], [0] * 4
    while not table.over:
        state = table.deal()
        seen.append((state.view(0).dealer, len(state.view(0).hand)))
        while not state.over:
            state.play(rng.choice(state.view(state.turn).legal))
        for event in state.events:
            points[event.seat] += event.value if event.kind == "score" else 0
    assert seen == [(3, 7), (0, 6), (1, 5), (2, 4), (3, 3), (0, 2), (1, 1)]
    assert list(table.scores) == points
    assert {points[seat] for seat in table.winners} == {max(points)}


def test_help_at_the_terminal_describes_the_game_being_played(tmp_path):
    said = cli("play", OH_HELL, "random", "--out", tmp_path, input="help\nquit\n").stdout
    assert "The suit of the upcard is trump" in said
    assert "hold'em" not in said


def test_an_array_of_booleans_holds_booleans():
    @compiled
    def use(state):
        state.spent[0, 1] = 1
        state.payoffs[state.spent[0, 1]] = 5  # as an index it is still 0 or 1
        return ~state.spent[0, 1], ~state.spent[0, 0], (7, 8)[state.spent[0, 1]]

    game = cardhall.game(str(ROOT / "examples" / "goofspiel.py"))
    record = game.deal().record
    assert use(record) == (False, True, 8)
    assert record["payoffs"].tolist() == [0, 5]
    assert game.rules.shape == "b0a5f98c"  # which stored policies and packed views name


def test_the_checks_name_resample_when_it_forgets_voids(tmp_path):
    line = "    r.deal_unseen(state, r.ALL_CARDS & ~state.upcard, rng)\n"
    careless = """    deck = r.ALL_CARDS & ~state.upcard
    for each in range(state.seats):
        deck &= ~(state.hand[each] | state.played[each])
    for each in range(state.seats):
        if each != seat:
            state.hand[each] = r.draw_cards(deck, state.hand_sizes[each], rng)
            deck ^= state.hand[each]
"""
    (tmp_path / "careless.py").write_text(OH_HELL.read_text().replace(line, careless))
    with pytest.raises(AssertionError, match=r"resample dealt .* failed to follow"):
        game_checks.run_game_checks(cardhall.game(str(tmp_path / "careless.py")), 20, 1)


LOOPING = """
import numpy as np
from cardhall.rules import OVER, Game, Number, Rules, offer, public

def nothing(state, rng): pass
def resample(state, seat, rng): pass
def legal(state): offer(state, 0)
def apply(state, action): state.turn = OVER

def begin(state):
    while state.seats == {seats}:
        state.count += 1

class Looping(Game):
    actions = ["go"]
    accepts = {{"seats": Number(2, "", 2, 3)}}
    rules = Rules("looping", fields={{"count": public(np.int8)}}, shuffle=nothing, begin=begin,
                  legal=legal, apply=apply, resample=resample, max_seats=3)
"""


def test_an_endless_loop_is_judged_by_cpu_time(tmp_path, monkeypatch):
    (tmp_path / "rare.py").write_text(LOOPING.format(seats=3))
    games = [cardhall.game(str(tmp_path / "rare.py"), seats=seats) for seats in (2, 3)]
    monkeypatch.setattr(conformance, "ENDLESS_SECONDS", 3)
    told = []
    with pytest.raises(AssertionError, match="3 s of CPU time: an endless loop"):
        conformance.check_game(*games, hands=5, progress=lambda *work: told.append(work))
    assert told[-1] == (len(told), 2 * len(told))  # the first game passed


def test_an_endless_loop_does_not_hang_the_loading_of_a_game(tmp_path):
    (tmp_path / "always.py").write_text(LOOPING.format(seats=2))
    code = """import sys, cardhall
from cardhall.core.user_games import smoke_test
smoke_test._ENDLESS_SECONDS = 0.3
cardhall.game(sys.argv[1])"""
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "always.py"], capture_output=True)
    assert b"line 10: begin has not returned" in done.stderr


def test_the_guide_quotes_the_example_as_it_is():
    guide = (ROOT / "docs" / "new-game.md").read_text(encoding="utf-8").partition("## Checking")[0]
    quotes = re.findall(r"```py\n(.*?)```", guide, re.DOTALL)
    assert quotes
    assert all(quote in OH_HELL.read_text() for quote in quotes)
