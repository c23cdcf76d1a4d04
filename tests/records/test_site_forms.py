"""PokerNow, Ignition and CoinPoker; the rarer forms of other sites; and text that is damaged."""

import json
import os
import random
from collections import Counter

import pytest
from site_texts import TEXTS as USUAL
from site_texts import damaged, results
from support import ROOT

import cardhall
from cardhall import CardhallError
from cardhall.poker_histories.phh.write import write_phh
from cardhall.records.hand import BadHand
from cardhall.records.reading import read_hands, read_text
from cardhall.records.replay import replay

FORMS = ROOT / "tests" / "samples" / "forms"
RIGHT = json.loads((FORMS / "expected.json").read_text())
TEXTS = {name: (FORMS / name).read_text(encoding="utf-8") for name in RIGHT}
COIN, IGNITION, NOW = "site-coinpoker.txt", "site-ignition.txt", "site-pokernow.csv"
ANN, BO, CY = '"ann @ a1"', '"bo @ b2"', '"cy @ c3"'


def edited(name, *changes):
    text = TEXTS[name]
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def pokernow(*hands):
    """A log of hands between three players, each given as its entries from the oldest."""
    entries = []
    for number, hand in enumerate(hands, 1):
        entries += [
            f"-- starting hand #{number} (id: x{number})  (No Limit Texas Hold'em) "
            f"(dealer: {ANN}) --",
            f"Player stacks: #1 {ANN} (100) | #2 {BO} (100) | #5 {CY} (100)",
            *hand,
            f"-- ending hand #{number} --",
        ]
    rows = ['"{}",2025-01-01T00:00:00Z,1\n'.format(each.replace('"', '""')) for each in entries]
    return "entry,at,order\n" + "".join(reversed(rows))


BLINDS = [f"{BO} posts a small blind of 1", f"{CY} posts a big blind of 2"]
WALK = [
    "Your hand is 7♠, 2♦",
    *BLINDS,
    f"{ANN} folds",
    f"{BO} folds",
    f"Uncalled bet of 1 returned to {CY}",
    f"{CY} collected 2 from pot",
]
RUN_TWICE = [
    "Your hand is A♠, A♦",
    *BLINDS,
    f"{ANN} posts a straddle of 4",
    f"{BO} raises to 100 and go all in",
    f"{CY} folds",
    f"{ANN} calls 100 and go all in",
    f"{BO} shows a A♠, A♦.",
    f"{ANN} shows a K♠, K♦.",
    "Flop:  [2♣, 7♦, 9♥]",
    "Turn: 2♣, 7♦, 9♥ [3♠]",
    "River: 2♣, 7♦, 9♥, 3♠ [4♠]",
    "River (second run): 2♣, 7♦, 9♥, 3♠ [K♥]",
    f"{BO} collected 101 from pot with Pair, A's (combination: A♠, A♦, 9♥, 7♦, 4♠)",
    f"{ANN} collected 101 from pot with Three of a Kind, K's on the second run",
]
COIN_ALL_IN = (
    *("cc33dd44: checks\nHero: bets ₮0.40\ncc33dd44: folds\nHero: RETURN ₮0.40\n", ""),
    "*** SHOWDOWN ***",
    "cc33dd44: bets ₮9.70\nHero: ALLIN ₮9.70\n*** TURN *** [Jc 8d 2s] [3h]\n"
    "*** RIVER *** [Jc 8d 2s 3h] [4h]\ncc33dd44: shows [Ts 9s] (High Card)",
    *("Total pot ₮0.65", "Total pot ₮20.05", "2s ]", "2s 3h 4h ]"),
)
ODD_HANDS = {
    "a splash": (
        edited(COIN, "aa11bb22: posts", "SPLASH dropped ₮1\naa11bb22: posts", "₮0.65", "₮1.65"),
        RIGHT[COIN] | {"Hero": 1.32},
    ),
    "two pots, of which the summary has one": (
        edited(
            COIN,
            *("₮0.62 from pot", "₮0.60 from pot\nHero collected ₮0.02 from pot"),
            *("(₮0.62)", "(₮0.60)"),
        ),
        RIGHT[COIN],
    ),
    "an all-in": (
        edited(COIN, *COIN_ALL_IN, "₮0.62", "₮20.02"),
        {"Hero": 10.02, "aa11bb22": -0.05, "cc33dd44": -10},
    ),
    "an all-in that is paid less": (
        edited(COIN, *COIN_ALL_IN, "₮0.62", "₮14"),
        {"Hero": 4, "aa11bb22": -0.05, "cc33dd44": -10},
    ),
    "Bovada's seats, out of order": (
        edited(IGNITION, "Ignition", "Bovada", "Seat 2", "Seat 214", " [ME] :", "  [ME] :"),
        RIGHT[IGNITION],
    ),
    "a straddle, run twice": (pokernow(RUN_TWICE), {"ann": 1, "bo": 1, "cy": -2}),
    "a title above the log": ("Friday 7 March\n" + TEXTS[NOW], RIGHT[NOW]),
    "one nickname twice": (
        pokernow(WALK).replace("bo @", "cy @"),
        {"ann": 0, "cy @ b2": -1, "cy @ c3": 1},
    ),
    "a noisy bet": (edited("float_noise.phh", "cbr 6", "cbr 6.300000000000001"), None),
}


@pytest.mark.parametrize("name", RIGHT)
def test_each_form_gives_its_result_and_keeps_it_as_phh(name):
    (hand,) = read_hands(FORMS / name)
    assert results(hand) == RIGHT[name], hand
    (again,) = read_text(write_phh(replay(hand), None))
    assert results(again) == RIGHT[name], again
    assert (again.rake_inferred, again.game.options) == (hand.rake_inferred, hand.game.options)


@pytest.mark.parametrize("kind", ODD_HANDS)
def test_less_usual_hands(kind):
    text, right = ODD_HANDS[kind]
    (hand,) = read_text(text)
    assert results(hand) == (right or RIGHT["float_noise.phh"]), hand
    assert hand.rake_inferred == (kind.startswith("Bovada") or kind.endswith("paid less"))


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        (COIN, ("NLH", "Razz"), "the game is Razz"),
        (COIN, ("₮0.62", "₮0.52"), "with a rake of 0.03"),
        (IGNITION, ("HOLDEM", "STUD"), "the game is STUD"),
        (IGNITION, ("result $1.52", "result $1.50"), "the summary gives 1.52"),
        (NOW, ("collected 65", "collected 64"), "collect 64"),
        (NOW, ("bets 40", "tips 40"), "tips 40"),
        (NOW, ("ending hand #1", "ending hand #2"), "newest line must come first"),
        ("gg-tax.txt", ("$3.7", "$3.6"), "with a rake"),
        ("party-late-seat.txt", ("curlew has joined the table.\n", ""), "no seat or stack"),
    ],
)
def test_a_refusal_names_its_cause(name, changes, words):
    (hand,) = read_text(edited(name, *changes))
    assert words in hand.problem


def test_pokernow_finds_its_owner_by_the_cards_that_they_show():
    assert not any(map(next(read_text(pokernow(WALK))).knows_cards, range(3)))
    walk, _ = read_text(pokernow(RUN_TWICE, WALK))
    assert walk.notes["hero"] == "bo" and walk.setup["hands"][0] == "7s2d"


def test_hero_finds_a_player_who_has_no_name():
    (hand,) = cardhall.load_hands(FORMS / IGNITION, player="hero")
    assert hand.notes["hero"] == "Dealer"


def test_an_inferred_rake_is_counted_apart():
    hands = cardhall.load_hands(FORMS / IGNITION, FORMS / COIN)
    assert [hand.rake_inferred for hand in hands] == [True, False]
    assert str(hands.tally) == "2 hands: 1 verified, 1 with the rake inferred."


def test_review_and_leaks_leave_out_a_bomb_pot_even_as_phh(tmp_path):
    (hand,) = read_hands(FORMS / "bomb_pot.ohh")
    hand.unknown_cards = frozenset()
    (tmp_path / "h.phh").write_text(write_phh(replay(hand), None))
    (again,) = read_hands(tmp_path / "h.phh")
    assert list(again.decisions())
    review = cardhall.review(tmp_path / "h.phh")
    assert review.decisions == [] and "bomb pots" in review.notes[-1]
    with pytest.raises(CardhallError, match="1 left out, as they are bomb pots"):
        cardhall.leaks(tmp_path / "h.phh", player="ann")


def test_pot_limit_comes_back_from_phh():
    (hand,) = read_text(USUAL["control.txt"].replace("No Limit", "Pot Limit"))
    (again,) = read_text(write_phh(replay(hand), None))
    assert again.game.options["betting"] == "pot-limit" and results(again) == results(hand)


@pytest.mark.parametrize(
    ("text", "site"),
    [
        (USUAL["control.txt"].replace("PokerStars", "Blue Heron"), "Blue Heron"),
        ('<Game hhversion="4" id="1">', "Microgaming"),
    ],
)
def test_a_site_that_is_not_read_is_named(text, site):
    with pytest.raises(CardhallError, match=f"a history from {site},"):
        list(read_text(text))


def test_a_stray_byte_costs_one_hand_and_is_reported_by_its_line(tmp_path, caplog):
    text = USUAL["control.txt"].replace("birchy", "Łukasz").encode()
    (tmp_path / "h.txt").write_bytes(text + text.replace(b"alder", b"al\x81er") + text)
    first, bad, last = read_hands(tmp_path / "h.txt")
    assert first.players[0] == last.players[0] == "Łukasz" and "decode" in bad.problem
    line = text.count(b"\n") + 3
    assert f"h.txt, line {line}: a byte does not decode" in caplog.text


def test_a_stray_letter_leaves_the_rest_utf_8_and_is_reported_by_its_line(tmp_path, caplog):
    text = USUAL["control.txt"].replace("birchy", "Núñez").encode()
    (tmp_path / "h.txt").write_bytes(text + b"\xe9\n" + text)
    assert [hand.players[0] for hand in read_hands(tmp_path / "h.txt")] == ["Núñez"] * 2
    (warning,) = caplog.messages
    assert f"h.txt, line {len(text.splitlines()) + 1}: " in warning and "--encoding" in warning


def test_windows_1252_is_read_however_late_its_first_accent_comes(tmp_path, caplog):
    text = USUAL["control.txt"]
    late = text.replace("birchy", "Núñez").replace("$", "€")
    (tmp_path / "h.txt").write_text(text + f"{' ' * 300}\n" * 7000 + late, "cp1252")
    first, last = read_hands(tmp_path / "h.txt")
    assert (last.players[0], last.payoffs) == ("Núñez", first.payoffs)
    (warning,) = caplog.messages
    assert "and more" in warning and "a guess" in warning


def test_a_named_encoding(tmp_path):
    (tmp_path / "h.txt").write_text(USUAL["control.txt"].replace("birchy", "Wałęsa"), "cp1250")
    (hand,) = cardhall.load_hands(tmp_path / "h.txt", encoding="cp1250")
    assert hand.players[0] == "Wałęsa"


def test_damaged_text_is_refused_or_its_money_still_adds_up():
    rng, outcomes = random.Random(1), Counter()
    texts = [*TEXTS.values(), *(text for text, _ in ODD_HANDS.values()), TEXTS[NOW]]
    for _ in range(int(os.environ.get("FUZZ_HISTORIES", 2000))):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 3)):
            text = damaged(text, rng) or "\n"
        try:
            hands = list(read_text(text))
        except CardhallError:
            continue
        for hand in hands:
            outcomes[isinstance(hand, BadHand)] += 1
            if results(hand) and hand.payoffs:
                played = replay(hand)
                assert hand.game.replay(hand.setup, hand.actions).payoffs == played.state.payoffs
                assert sum(hand.payoffs) == -hand.rake or hand.notes["side_payments"], text
    assert min(outcomes[True], outcomes[False]) > 200
