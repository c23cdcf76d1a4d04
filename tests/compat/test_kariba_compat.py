import copy
import io
import subprocess
import sys

import numpy as np
import pytest
from support import ROOT

import cardhall
from cardhall import CardhallError
from cardhall.compat.kariba import Kariba, Node, Simulators, interactive_game, moismcts
from cardhall.games.kariba.animals import ANIMALS


@pytest.fixture(autouse=True)
def seeded():
    np.random.seed(1)


def position(mine, theirs, field=(0,) * 8, deck=None):
    state = Kariba()
    state.hands = {"player0": np.array(mine), "player1": np.array(theirs)}
    state.field = np.array(field)
    state.deck = 8 - state.field - mine - theirs if deck is None else np.array(deck)
    return state


def event(kind, cards, who="player0"):
    return {"kind": kind, "who": who, "cards": np.array(cards)}


def test_a_game_conserves_its_cards_and_search_wins_it():
    state = Kariba()
    assert not state.hands["player0"].any()
    while not state.is_final:
        player = state.whose_turn
        state.apply_event(state.random_card_draw())
        assert state.hands[player].sum() == 5 or not state.deck.any()
        allowed = state.allowed_actions(player)
        state.apply_event(moismcts(state) if player == "player1" else allowed[-1])
        assert state.whose_turn == player
        on_show = state.field.sum() + sum(state.scoreboard.values()) + state.hands[player].sum()
        assert on_show + state.jungle(player).sum() == 64
        state.next_turn()
    assert state.leading_player == "player1"


def test_steps_agree_with_the_native_game():
    native, state = cardhall.game("kariba").deal(seed=2), Kariba()
    for _ in range(20):
        view, player = native.view(native.turn), state.whose_turn
        state.apply_event(event("deck_draw", view.held - state.hands[player], player))
        assert tuple(state.jungle(player)) == view.jungle
        count, animal = view.legal[-1].split()
        action = state.allowed_actions(player)[-1]
        assert action["cards"][ANIMALS.index(animal)] == action["cards"].sum() == int(count)
        state.apply_event(action), state.next_turn(), native.play(view.legal[-1])
        after = native.view(None)
        assert (tuple(state.field), tuple(state.scoreboard.values())) == (after.field, after.scores)


def test_moismcts_ignores_the_opponent_s_real_hand_and_changes_nothing():
    mine = [1, 1, 1, 0, 1, 0, 1, 0]
    states = [position(mine, np.roll([3, 0, 0, 0, 0, 0, 0, 0], shift)) for shift in range(8)]
    before = repr(states)
    for seed in range(4):
        choices = set()
        for state in states:
            np.random.seed(seed)
            choices.add(tuple(moismcts(state, n=50)["cards"]))
        assert len(choices) == 1
    assert repr(states) == before


@pytest.mark.parametrize("theirs", [[0] * 8, [0, 0, 0, 0, 0, 0, 0, 1]])
def test_moismcts_takes_the_last_chance_to_win(theirs):
    state = position([0, 0, 0, 0, 0, 1, 1, 0], theirs, [0, 0, 0, 0, 0, 2, 2, 0], deck=[0] * 8)
    state.scoreboard["player1"] = 1
    assert moismcts(state)["cards"].tolist() == [0, 0, 0, 0, 0, 0, 1, 0]


def test_simulators_grow_a_tree_for_each_player():
    state = position([2, 0, 0, 0, 0, 0, 0, 3], [0] * 8, deck=[0, 0, 4, 4, 0, 0, 0, 0])
    simulators, wins = Simulators(state), 0
    for _ in range(30):
        while not simulators.game.is_final:
            simulators.apply_event(simulators.random_card_draw())
            simulators.apply_event(simulators.select_action())
            simulators.next_turn()
        wins += simulators.game.leading_player == "player0"
        simulators.backpropagate(simulators.game.leading_player)
        simulators.reset_game()
        assert repr(simulators.game) == repr(state)
    mine, theirs = (tree.root_node for tree in simulators.tree_dict.values())
    assert mine == Node(state, "player0") != theirs
    assert len(mine.children) == len(theirs.children) == 5
    assert mine.n == theirs.n == sum(node.n for node in mine.children) == 30
    assert sum(node.w for node in mine.children) == wins
    best = max(mine.children, key=lambda node: (node.n, node.w))
    assert np.array_equal(simulators.select_action(True)["cards"], best.action["cards"])
    assert "\n    post_action_node\n    self: player0\n" in str(simulators.tree_dict["player0"])
    assert "w:" not in str(theirs)


def test_a_node_is_blind_to_the_other_hand():
    first = position([5, 0, 0, 0, 0, 0, 0, 0], [0, 5, 0, 0, 0, 0, 0, 0])
    second = position([5, 0, 0, 0, 0, 0, 0, 0], [0, 0, 5, 0, 0, 0, 0, 0])
    assert Node(first, "player0") == Node(second, "player0")
    assert Node(first, "player1") != Node(second, "player1")


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (event("action", [3, 0, 0, 0, 0, 0, 0, 0]), r"cannot play .* \(legal: 1 mouse, 2 mouse"),
        (event("action", [1, 1, 0, 0, 0, 0, 0, 0]), "cannot play"),
        (event("action", [0] * 8), "cannot play"),
        (event("deck_draw", [0, 3, 0, 0, 0, 0, 0, 0]), "only up to 2 cards"),
        (event("deck_draw", [0, 0, 0, 0, 0, 0, 0, 1]), "cannot draw"),
        (event("action", [1, 0]), "must be 8 counts"),
        (event("action", [-1] * 8), "must be 8 counts"),
        (event("action", [0.5] * 8), "must be 8 counts"),
        (event("draw", [0] * 8), "did you mean deck_draw"),
        (event("action", [0] * 8, who="me"), "choose from player0, player1"),
        ("2 mice", "a dict of kind, who and cards"),
    ],
)
def test_a_bad_event_is_refused_and_changes_nothing(bad, reason):
    state = position([2, 1, 0, 0, 0, 0, 0, 0], [0] * 8, [0, 0, 0, 0, 0, 0, 0, 8])
    before = copy.deepcopy(state)
    with pytest.raises(CardhallError, match=reason):
        state.apply_event(bad)
    assert repr(state) == repr(before)


def test_moismcts_says_what_is_wrong():
    with pytest.raises(CardhallError, match=r"apply random_card_draw\(\) first"):
        moismcts(Kariba())
    with pytest.raises(CardhallError, match="n must be"):
        moismcts(Kariba(), n=0)
    with pytest.raises(CardhallError, match="at most 8 of an animal"):
        moismcts(position([1] + [0] * 7, [0] * 8, deck=[8] * 8))


def test_a_person_plays_a_whole_game(monkeypatch, capsys):
    typed = "".join(f"1 {animal}\n" for animal in ANIMALS) * 32
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"6 zebras\n{typed}"))
    interactive_game(n=20)
    screen = capsys.readouterr().out
    assert "cannot play '6 zebras': play from 1 to 5 cards" in screen
    assert "Result:" in screen


@pytest.mark.parametrize(
    ("example", "expected"),
    [("kariba_move", "best action: {'kind': 'action'"), ("kariba_simulators", "tree of player1")],
)
def test_the_examples_run(example, expected):
    script = ROOT / "examples" / f"{example}.py"
    assert expected in subprocess.check_output([sys.executable, script], text=True)
