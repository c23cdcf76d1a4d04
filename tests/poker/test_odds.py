import math

import pytest

from cardhall import CardhallError, poker


def test_calling_100_into_200_breaks_even_at_a_third():
    odds = poker.PotOdds(pot=200, to_call=100)
    assert (odds.ratio, odds.break_even) == (2, 1 / 3)
    assert odds.call_value(1 / 3) == pytest.approx(0)
    assert odds.call_value(0.5) == 50


def test_implied_odds_close_the_gap():
    odds = poker.PotOdds(pot=200, to_call=100)
    assert odds.implied_needed(0.2) == pytest.approx(200)
    assert odds.call_value(0.2, implied=200) == pytest.approx(0)
    assert (odds.implied_needed(0.5), odds.implied_needed(0)) == (0, math.inf)


def test_a_pot_sized_bluff_must_work_half_the_time():
    assert poker.PotOdds(pot=100, to_call=0).raise_value(0, by=100, folds=0.5) == 0
    assert poker.PotOdds(pot=200, to_call=100).raise_value(1, by=300) == 500


def test_what_an_unknown_hand_has_now():
    now = poker.chances(board="7c 4c 2h", dead="4d Qh")
    counts = {name: round(chance * 1081, 6) for name, chance in now.items() if chance}
    assert counts == {"high card": 684, "pair": 369, "two pair": 21, "three of a kind": 7}
    assert poker.chances()["pair"] == pytest.approx(1 / 17)


def test_what_a_hand_will_have_by_the_river():
    flush_draw = poker.chances("Ah9h", board="2h 7h Kc", by_river=True)
    assert flush_draw["flush"] == pytest.approx(1 - math.comb(38, 2) / math.comb(47, 2))
    unknown = poker.chances(by_river=True)
    assert unknown["royal flush"] * 133_784_560 == pytest.approx(4324)
    assert unknown["full house"] * 133_784_560 == pytest.approx(3_473_184)


def test_outs():
    assert len(poker.outs("Ah9h", board="2h 7h Kc")) == 9 + 3 + 3
    assert len(poker.outs("Ah9h", board="2h 7h Kc", against=["KsKd"])) == 8
    assert poker.outs("KsKd", board="2h 7h Kc", against=["Ah9h"]) == ()


@pytest.mark.parametrize(
    "call",
    [
        lambda: poker.PotOdds(pot=-1, to_call=1),
        lambda: poker.PotOdds(pot=1, to_call=1).call_value(55),
        lambda: poker.outs("AhKh", board=""),
        lambda: poker.outs("AhKh", board="Ah2c3c"),
    ],
)
def test_refusals(call):
    with pytest.raises(CardhallError):
        call()
