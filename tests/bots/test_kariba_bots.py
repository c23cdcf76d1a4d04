from collections import Counter

import numpy as np
from support import cli

import cardhall
from cardhall.games.kariba.animals import ANIMALS
from cardhall.games.kariba.bots.best import KaribaSearch


def after(top, *actions):
    deck = top.split()
    state = cardhall.game("kariba").deal(
        deck=deck + list((Counter(ANIMALS * 8) - Counter(deck)).elements())
    )
    for action in actions:
        state.play(action)
    return state.view(state.turn)


def test_basic_takes_the_most_that_it_can():
    deck = "zebra zebra zebra zebra rhino " + "giraffe giraffe giraffe mouse mouse"
    assert cardhall.bot("basic").act(after(deck, "4 zebra")) == "3 giraffe"


def test_basic_does_not_set_up_the_next_seat():
    deck = "mouse mouse mouse mouse meerkat " + "meerkat rhino rhino rhino rhino " + "leopard " * 4
    view = after(deck, "4 mouse", "1 meerkat")
    assert view.legal[0] == "1 meerkat"  # after which one more would take four mice
    assert "meerkat" not in cardhall.bot("basic").act(view)


def test_the_bots_rank_as_their_names_say():
    assert cardhall.match("kariba", ["basic", "random"], deals=300, seed=1).bots[0].low > 0.95
    assert cardhall.match("kariba", ["best", "basic"], deals=6, seed=1).bots[0].mean > 0.5


def test_best_plays_four_seats():
    result = cardhall.match("kariba", ["best", "random"], deals=1, seed=1, options={"seats": 4})
    assert result.bots[0].mean > 0.5
    assert not any(result.bots[0].faults.values())


def test_a_person_plays_with_hints_and_replays_the_game(tmp_path):
    typed = "9 lion\n" + "1\n" * 32
    arguments = ("kariba", "basic", "--hints", "--hands", 1, "--seed", 1, "--out", tmp_path)
    screen = cli("play", *arguments, input=typed).stdout
    for expected in ("unknown animal 'lion'", "simulations favour", "field", "Result:"):
        assert expected in screen
    assert "1 hand: 1 verified" in cli("replay", tmp_path).stdout


def test_a_seat_that_passed_up_a_chase_probably_lacked_the_card():
    deck = "mouse mouse mouse meerkat rhino " + "meerkat rhino leopard leopard ostrich"
    view = after(deck + " zebra" * 5, "3 mouse", "1 meerkat", "1 meerkat", "1 ostrich")
    worlds, weights = KaribaSearch(view, 1).worlds(4000)
    holds_meerkat = worlds["hands"][:, 1, ANIMALS.index("meerkat")] > 0
    assert holds_meerkat.mean() > 0.4
    assert np.average(holds_meerkat, weights=weights) < 0.25
