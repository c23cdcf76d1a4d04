import json
import random

import numpy as np
import pytest
from support import cli

import cardhall
from cardhall import poker
from cardhall.analysis.exploit import exploit
from cardhall.cli.exploit import read_bets
from cardhall.core.cards import parse_cards
from cardhall.games.holdem.analysis.local_best_response import Responder
from cardhall.games.holdem.analysis.range_match import RangeMatch, views_holding
from cardhall.poker.ranges.combos import COMBO_INDEX, HOLDS_CARD

GAME = cardhall.game("holdem")


def hand(cards):
    return COMBO_INDEX[tuple(card.id for card in parse_cards(cards))]


def test_always_folding_loses_the_blinds():
    done = cli("exploit", "holdem", "fold", "--deals", 4, "--street", "preflop", "--json")
    result = json.loads(done.stdout)
    assert [result[key] for key in ("mean", "low", "high")] == pytest.approx([750] * 3)
    assert (result["unit"], result["bets"]) == ("mbb/hand", [0.25, 0.5, 1, 2, 4])


def test_a_caller_is_shoved_on_whenever_it_is_behind():
    # On the river, equity against a random hand is about even from 0 to 1: a quarter of a stack.
    won = exploit(GAME, "call", deals=60, street="river", bets=[1], seed=1).won
    assert won.low < 25_000 < won.high < 35_000


class ShowsItsAces:
    """It goes all-in with aces, and folds all else."""

    def act(self, view):
        aces = all(str(card)[0] == "A" for card in view.hand)
        return "allin" if aces else "fold"

    def probabilities(self, view):
        return {self.act(view): 1}


def test_the_responder_reads_the_range():
    responder = Responder(GAME, ShowsItsAces(), bets=[1], start="preflop", seed=1)
    assert responder._play(GAME.deal(hands=["KsKd", "AsAd"]), 0) == -2


class Gambler:
    """Its mix is known, so a rival that only calls has a known result: it wins nothing."""

    def range_probabilities(self, view):
        if view.to_call or view.street == "preflop":
            return {"call" if view.to_call else "check": np.ones(1326)}
        return {"check": np.full(1326, 0.8), "allin": np.full(1326, 0.2)}


class Caller(RangeMatch):
    def _respond(self, state, view, weights):
        return "call"


def test_taking_out_luck_keeps_the_mean_and_cuts_the_variance():
    plain = Caller(GAME, Gambler(), 1)
    raw = [sum(plain._play(GAME.deal(seed=n), seat) for seat in (0, 1)) / 2 for n in range(100)]
    adjusted = Caller(GAME, Gambler(), 1).winnings(300, lambda done, total: None)
    assert abs(adjusted.mean()) < 2.5 * adjusted.std() / np.sqrt(300)
    assert adjusted.std() < 0.75 * np.std(raw)


def test_a_bot_without_probabilities_is_asked_about_each_hand():
    stated, asked = (
        exploit(GAME, bot, deals=2, bets=[1], street="preflop", seed=1)
        for bot in (ShowsItsAces(), ShowsItsAces().act)
    )
    assert asked.won == stated.won and "assumption" not in stated.to_dict()
    assert "view alone" in asked.to_dict()["assumption"] and not asked.to_dict()["mixes"]


def test_a_bot_that_mixes_is_estimated_and_the_result_says_so():
    kuhn, rng = cardhall.game("kuhn"), random.Random(1)
    asked = exploit(kuhn, lambda view: rng.choice(view.legal))
    exact = exploit(kuhn, "random").to_dict()["exploitability"]
    assert asked.to_dict()["exploitability"] == pytest.approx(exact, abs=0.04)
    assert "likely too high" in str(asked)


@pytest.mark.parametrize(
    ("act", "cause"),
    [(lambda view: 1 / 0, "ZeroDivision"), (lambda view: "jump", "illegal"), (id, "not an action")],
)
def test_an_asked_bot_that_fails_is_refused_with_the_position(act, cause):
    with pytest.raises(cardhall.CardhallError, match=rf"act\(view\).*{cause}.*after: seat 0"):
        exploit(cardhall.game("kuhn"), lambda view: act(view))


def test_a_view_with_other_cards_is_the_real_one():
    actions = ["raise 6", "call", "check"]
    real, other = (
        GAME.replay({"hands": ["2c2d", cards], "board": "Kh7h3c"}, actions).view(1)
        for cards in ("9dAs", "4s5s")
    )
    assert views_holding(other, [hand("9dAs")]) == [real]


@pytest.mark.parametrize(("board", "within"), [("2c7d9h", 0.1), ("2c7d9hQd", 0), ("2c7d9hQd3s", 0)])
def test_equities_agree_with_the_calculator(board, within):
    state = GAME.deal(hands=["AsQh"], board=board, seed=1)
    while len(state.view(0).board) < len(board) // 2:
        state.play("call")
    weights = 1.0 * ~HOLDS_CARD[[card.id for card in parse_cards(f"AsQh{board}")]].any(0)
    responder = Responder(GAME, None, bets=[1], start="turn", seed=1)
    ours = np.average(responder._equities(state.view(0), weights), weights=weights)
    exact = poker.equity(["AsQh", "random"], board=board, exact=True).equities[0]
    assert ours == pytest.approx(exact, abs=within + 1e-9)


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        (cardhall.game("holdem", seats=3), {}, "heads-up"),
        (GAME, {"deals": 1}, "deals must be"),
        (GAME, {"bets": [0]}, "above 0"),
        (GAME, {"bets": [float("nan")]}, "above 0"),
        (GAME, {"street": "flip"}, "did you mean flop"),
        (cardhall.game("kuhn"), {"deals": 9}, "--deals is no option of exploit for kuhn"),
    ],
)
def test_bad_settings_are_refused(game, options, cause):
    with pytest.raises(cardhall.CardhallError, match=cause):
        exploit(game, "random", **options)


def test_bets_are_read_as_typed():
    assert read_bets(" 0.5, 1 2") == [0.5, 1, 2]
    with pytest.raises(cardhall.CardhallError, match="bets must be like"):
        read_bets("half")
