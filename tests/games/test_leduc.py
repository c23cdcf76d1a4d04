import collections

import pytest
from support import needs

import cardhall

GAME = cardhall.game("leduc")
DECK = ["Jh", "Js", "Qh", "Qs", "Kh", "Ks"]
THEIR_ACTION = {"fold": 0, "check": 1, "call": 1, "bet": 2, "raise": 2}


def test_every_hand_agrees_with_openspiel():
    theirs = needs("pyspiel").load_game("leduc_poker")
    information_sets = set()

    def compare(state, twin, board):
        if twin.is_chance_node():
            twin = twin.child(DECK.index(board))
        assert state.over == twin.is_terminal()
        if state.over:
            assert list(state.payoffs) == twin.returns()
            return
        view = state.view(state.turn)
        assert state.turn == twin.current_player()
        assert [THEIR_ACTION[action] for action in view.legal] == twin.legal_actions()
        information_sets.add((view.history(), twin.information_state_string()))
        for action in view.legal:
            child = state.copy()
            child.play(action)
            compare(child, twin.child(THEIR_ACTION[action]), board)

    for setup, _ in GAME.all_deals():
        first, second = map(DECK.index, setup["hands"])
        twin = theirs.new_initial_state().child(first).child(second)
        compare(GAME.deal(**setup), twin, setup["board"])
    ours, others = map(set, zip(*information_sets, strict=True))
    assert len(information_sets) == len(ours) == len(others) == 936


def test_a_sampled_world_deals_the_unseen_cards_evenly():
    view = GAME.deal(hands=["Kh", "Js"], board="Qs").view(0)
    worlds = (GAME.sample(view, seed=seed).setup for seed in range(2000))
    counts = collections.Counter((world["hands"][1], world["board"]) for world in worlds)
    assert len(counts) == 20
    assert 60 < min(counts.values()) <= max(counts.values()) < 145


@pytest.mark.parametrize(
    ("before", "action", "reason"),
    [
        ([], "call", "nobody has bet"),
        (["bet"], "check", "there is 2 to call"),
        (["bet", "raise"], "raise", "at most a bet and one raise"),
        (["check", "check", "bet"], "bet", "there is 4 to call"),
    ],
)
def test_an_illegal_action_is_explained(before, action, reason):
    with pytest.raises(cardhall.IllegalAction, match=reason):
        GAME.replay({"hands": ["Kh", "Js"], "board": "Qs"}, before).play(action)
