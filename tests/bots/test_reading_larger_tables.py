import numpy as np
import pytest

import cardhall
from cardhall.core.cards import parse_cards
from cardhall.games.holdem.bots.best import tracking
from cardhall.games.holdem.bots.best.reading import LOOSE_SHARE
from cardhall.games.holdem.bots.spots import board_of, spot_of
from cardhall.poker.ranges.combos import COMBO_INDEX

GAME = cardhall.game("holdem", seats=6)
SIX_TO_THE_FLOP = ["raise 5", *["call"] * 5]
SIX_TO_THE_TURN = [*SIX_TO_THE_FLOP, "raise 15", *["call"] * 5]


def view_after(actions, hole="2d2h", board="Ah8c5c7s3d", game=GAME):
    seat = game.replay({"board": board}, actions).turn
    return game.replay({"board": board, "hands": [""] * seat + [hole]}, actions).view(seat)


def step_after(actions, **cards):
    view = view_after(actions, **cards)
    return tracking.follow(spot_of(view), board_of(view), 1)


@pytest.mark.parametrize(("hole", "board"), [("7h7d", "7s8hAhKd2c"), ("AsKs", "KhKc5c7s2d")])
def test_a_table_of_callers_does_not_make_it_fold_three_of_a_kind(hole, board):
    view = view_after([*SIX_TO_THE_TURN, "raise 60", "call"], hole, board)
    assert "fold" not in cardhall.bot("best", game=GAME).probabilities(view)


def test_it_bets_top_pair_when_five_callers_check():
    view = view_after([*SIX_TO_THE_FLOP, *["check"] * 5], "AsJd")
    assert cardhall.bot("best", game=GAME).probabilities(view).get("check", 0) < 0.2


def test_a_limper_is_read_for_a_middling_hand():
    limper = step_after(["call"]).ranges[2]
    middling, junk = (
        limper[COMBO_INDEX[tuple(card.id for card in parse_cards(hole))]]
        for hole in ("Qs9d", "7s2d")
    )
    assert middling > 5 * junk > 0


def test_each_seat_is_judged_by_its_own_actions():
    shares = step_after(["raise 5", "fold", "fold", "fold", "fold"]).loose
    assert step_after(["call"]).loose[2] > 2 * LOOSE_SHARE > 2 * shares[2]
    assert shares[0] == shares[1] == LOOSE_SHARE


def test_no_run_of_actions_settles_what_kind_of_player_took_them():
    step = step_after([*SIX_TO_THE_TURN, "raise 60", *["call"] * 5])
    assert all(0.1 <= share <= 0.8 for share in step.loose.values())
    assert [weights.sum() for weights in step.ranges.values()] == pytest.approx(np.ones(6))


def test_a_heads_up_table_is_not_read_so():
    assert not step_after(["call", "raise 8", "call"], game=cardhall.game("holdem")).loose
