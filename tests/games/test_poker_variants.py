"""A second poker game, at the same table and in the same formats as hold'em."""

import random

import pytest
from phh_writer import phh_text
from short_omaha import ShortOmaha, made_hand
from stars_writer import stars_text

import cardhall
from cardhall import CardhallError, poker

GAME = ShortOmaha(seats=3, betting="pot-limit", stack=(40, 200, 90), blinds=(2, 4))
NAMES = ("Ann", "Bo", "Cy")


def random_hand(seed):
    rng, state = random.Random(seed), GAME.deal(seed=seed)
    while not state.over:
        state.play(rng.choice(state.view(state.turn).legal))
    return state


def test_the_variants_ranking_decides_a_showdown():
    game, unlike_holdem = ShortOmaha(seats=7), 0
    for seed in range(40):
        state = game.deal(seed=seed)
        while not state.over:
            state.play("call")
        view = state.view(None)
        cards = [*view.board, *(card for hand in view.shown for card in hand)]
        assert len(set(cards)) == 33 and set(cards) < set(game.variant.deck)
        hands = [made_hand(hole, view.board) for hole in view.shown]
        assert [won > 0 for won in state.payoffs] == [hand == max(hands) for hand in hands]
        assert [each["best"] for each in view.showdown] == [hand.best for hand in hands]
        unlike_holdem += hands[0] != poker.evaluate(view.shown[0][:2] + view.board)
    assert unlike_holdem > 10


def test_a_view_has_its_own_four_cards_and_no_others():
    state = GAME.deal(seed=1, hands=["As Ks Qh Jh", "6c 6d 7c 7d"])
    view = state.view(0)
    assert view.to_dict()["hand"] == ["As", "Ks", "Qh", "Jh"] and view.hand_size == 4
    assert "?? ?? ?? ??" in view.describe()
    assert view == GAME.deal(seed=2, hands=["As Ks Qh Jh"]).view(0)
    assert GAME.replay(state.setup, ()).view(1).hand == state.view(1).hand


def test_the_deck_limits_the_seats_and_the_cards():
    with pytest.raises(CardhallError, match="from 2 to 7"):
        ShortOmaha(seats=8)
    with pytest.raises(CardhallError, match="2c is not in this game's deck"):
        GAME.deal(hands=["2c"])


@pytest.mark.parametrize("form", ["phh", "site"])
def test_its_hands_are_written_and_read_again(tmp_path, form):
    states, path = [random_hand(seed) for seed in range(30)], tmp_path / "hands.txt"
    if form == "phh":
        texts = [f"[{n}]\n{phh_text(state, NAMES)}" for n, state in enumerate(states, 1)]
    else:
        texts = [stars_text(state, NAMES, n, rake_share=0)[0] for n, state in enumerate(states, 1)]
    path.write_text("\n\n".join(texts).replace("Hold'em", "Omaha"))
    hands = list(cardhall.load_hands(path, game=GAME))
    assert [type(hand.game) for hand in hands] == [ShortOmaha] * 30
    assert sum(any(state.view(None).shown) for state in states) > 5
    for hand, state in zip(hands, states, strict=True):
        assert [hand.in_units(won) * (100 if form == "site" else 1) for won in hand.payoffs] == (
            pytest.approx(list(state.payoffs))
        )
    assert not list(cardhall.load_hands(path))  # without the game, they are of another
