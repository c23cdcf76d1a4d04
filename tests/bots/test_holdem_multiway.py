"""The search for any number of players, against the engine, the exact solver and the chip model."""

import numpy as np
import pytest

import cardhall
from cardhall import poker
from cardhall.core.cards import parse_cards
from cardhall.games.holdem.bots.best.advice import advise, ranges_of
from cardhall.games.holdem.bots.best.tracking import follow
from cardhall.games.holdem.bots.multiway.solver import solve_multiway
from cardhall.games.holdem.bots.spots import board_of, spot_of
from cardhall.poker.ranges.combos import COMBO_INDEX

THREE = ["fold", "fold", "raise 225", "call", "fold", "call"]


def index_of(hole):
    return COMBO_INDEX[tuple(card.id for card in parse_cards(hole))]


def only(hole):
    return 1.0 * (np.arange(1326) == index_of(hole))


def played(game, actions, **setup):
    state = game.deal(seed=0, **setup)
    for action in actions:
        state.play(action)
    return state


def holding(hole, actions, board="", *, seats=6, stack=10_000, **setup):
    game = cardhall.game("holdem", seats=seats, blinds=(50, 100), stack=stack)
    seat = played(game, actions, board=board, **setup).turn
    return played(game, actions, board=board, hands=[""] * seat + [hole], **setup).view(seat)


def chances(view):
    return cardhall.bot("best", game=view.game).probabilities(view)


def test_it_never_folds_a_royal_flush_on_the_board():
    assert "fold" not in chances(
        holding("AhAd", [*THREE, *["check"] * 6, "raise 350"], "AsKsQsJsTs")
    )


def test_it_bets_the_nuts_last_on_the_river():
    assert "check" not in chances(holding("AsQs", THREE + ["check"] * 8, "Ks7s6dJs3h"))


@pytest.mark.parametrize(
    ("hole", "actions", "board"),
    [
        ("JsTs", ["allin", "allin", "allin", "fold", "fold"], ""),
        ("9s8s", [*THREE, "check", "allin", "call"], "Kd7c6s"),
        ("9s8s", [*THREE, "check", "allin", "fold"], "Kd7c6s"),
    ],
)
def test_it_does_not_call_off_a_thousand_big_blinds_with_a_draw(hole, actions, board):
    assert chances(holding(hole, actions, board, stack=100_000)) == {"fold": 1}


@pytest.mark.parametrize(
    "hands",
    [
        ["AsAd", "KsKd", "QsQd", "JsJd"],  # it wins every pot
        ["KsKd", "AsAd", "QsQd", "JsJd"],  # all but the main pot
        ["QsQd", "AsAd", "KsKd", "JsJd"],  # only the last
        ["KsKd", "KhKc", "AsAd", "QsQd"],
        ["KsKd", "KhKc", "QsQd", "JsJd"],  # half of the main pot, and the others
        ["AsKd", "AhKc", "AdKh", "AcKs"],
    ],
)
@pytest.mark.parametrize("prizes", [None, [50, 30, 20]])
def test_a_last_call_is_worth_what_the_engine_pays(hands, prizes):
    game, stacks = cardhall.game("holdem", seats=5, ante=1), [70, 20, 45, 90, 33]
    setup = {"stacks": stacks, "hands": hands, "board": "2c3d7h8s9c", "button": 0}
    actions = ["call", "fold", "call", "call", "check", *["check"] * 8, "allin", "allin", "allin"]
    view = played(game, actions, **setup).view(0)
    after = [np.add(stacks, played(game, [*actions, a], **setup).payoffs) for a in ("fold", "call")]
    ranges = {seat: only(hole) for seat, hole in enumerate(hands) if seat}
    found = advise(view, ranges=ranges, prizes=prizes).values["call"]
    if not prizes:
        assert found == pytest.approx(after[1][0] - after[0][0], abs=1)  # the engine's odd chips
        return
    # Stacks that are gone take their places by what they had before.
    folded, called = (
        poker.icm(each + 1e-7 * np.array(stacks) ** 3 / 1e3, prizes=prizes)[0] for each in after
    )
    pots = [
        poker.icm(view.stacks + view.pot * np.eye(5)[seat], prizes=prizes)[0] for seat in range(4)
    ]
    assert found == pytest.approx(
        (called - folded) * view.pot / (pots[0] - np.mean(pots[1:])), rel=0.03, abs=1
    )


def test_a_call_with_cards_to_come_has_the_calculator_s_equity():
    view = holding("9s8s", [*THREE, "check", "allin", "call"], "Kd7c6s")
    ranges = {4: poker.Range("KK,77,AK"), 5: poker.Range("66,76s,T9s")}
    share = view.equity(ranges, trials=200_000)
    found = advise(view, ranges={seat: each._weights for seat, each in ranges.items()}).values
    assert (found["call"] + view.to_call) / (view.pot + view.to_call) == pytest.approx(
        share, abs=0.02
    )


def test_between_two_players_it_finds_the_equilibrium_of_nuts_and_air():
    """For a bet of the pot, there is one bluff for two value bets, and half of the rest call."""
    view = holding("3s2s", ["call", *["check"] * 6], "KhQd8c7s4h", seats=2)
    ranges = {view.seat: only("KsKd") + only("3s2s"), 1 - view.seat: only("JsJd")}
    mix, values = solve_multiway(
        spot_of(view), board_of(view), ranges, {}, ["check", "raise 200"], 60_000
    )
    assert mix["raise 200"][[index_of("KsKd"), index_of("3s2s")]] == pytest.approx(
        [1, 0.5], abs=0.1
    )
    assert values["raise 200"][index_of("KsKd")] == pytest.approx(300, abs=15)


def test_on_a_bubble_it_folds_what_it_would_call_for_chips():
    actions, stacks = ["fold", "fold", "call", "check", "allin"], [3000, 1000, 100, 100]
    view = holding("Ks5d", actions, "Kd7c6s", seats=4, stacks=stacks, button=3)
    ranges = {0: poker.Range("random")._weights * (poker.Range("22+,A2+,K2+,76,98")._weights + 0.1)}
    for_chips, for_prizes = (advise(view, ranges=ranges, prizes=p) for p in (None, [50, 30, 20]))
    assert for_chips.chances["call"] == for_prizes.chances["fold"] == 1


def test_a_small_bluff_into_two_players_about_breaks_even():
    game, folds = cardhall.game("holdem", seats=6, blinds=(50, 100), stack=10_000), []
    for deal in range(10):
        state, both = game.deal(seed=deal), 1.0
        for action in [*THREE, *["check"] * 8, "raise 120"]:
            state.play(action)
        for _ in range(2):
            step = follow(spot_of(view := state.view(state.turn)), board_of(view), 1)
            both *= step.ranges[view.seat] @ step.mix["fold"]
            state.play("fold")
        folds.append(both)
    assert np.mean(folds) == pytest.approx(120 / (725 + 120), abs=0.08)


def test_a_valued_bet_leaves_the_other_values_as_they_were():
    view = holding("3s2s", THREE, "KhQdJc")
    plain, wider = advise(view), advise(view, also="allin")
    assert wider.values == plain.values | {"allin": wider.values["allin"]}
    assert wider.values["allin"] < -view.pot


def test_ranges_that_cannot_be_dealt_are_refused():
    view = holding("AsAd", THREE, "KhQdJc")
    with pytest.raises(cardhall.CardhallError, match="no way to deal"):
        advise(view, ranges=dict.fromkeys((4, 5), only("AhAc")))
    with pytest.raises(cardhall.CardhallError, match="seat 4 has no hand that misses the board"):
        advise(view, ranges={4: only("KhKd")})


def test_a_wild_all_in_is_read_as_strong_and_so_is_a_call_of_it():
    ranges = ranges_of(holding("JsTs", ["allin", "call", "fold", "fold", "fold"], stack=100_000))
    strong = poker.Range("99+,AQ+")._weights
    assert ranges[2] @ strong > 0.6 and ranges[3] @ strong > 0.6
