"""Omaha and short deck at the table, and in the formats that hold'em has."""

import random
import warnings

import numpy as np
import pytest
from phh_writer import phh_text
from stars_writer import stars_text
from support import ROOT, cli, needs, real_hands

import cardhall
from cardhall import CardhallError, poker
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.variants.starting_hands import least_strength, strengths
from cardhall.poker_parts.variants.outlook import outlook, starting_place
from cardhall.records.hand import Cause
from cardhall.records.reading import read_hands, read_text

VARIANTS = {
    "omaha": ("omaha", {}, "Omaha"),
    "omaha-hi-lo": ("omaha", {"hi_lo": True}, "Omaha Hi/Lo"),
    "omaha-5": ("omaha", {"cards": 5}, "5 Card Omaha"),
    "omaha-5-hi-lo": ("omaha", {"cards": 5, "hi_lo": True}, "5 Card Omaha Hi/Lo"),
    "omaha-6": ("omaha", {"cards": 6}, "Omaha"),  # the cards tell
    "omaha-6-hi-lo": ("omaha", {"cards": 6, "hi_lo": True}, "PLO6 H/L"),
    "short-deck": ("short-deck", {}, "6+ Hold'em"),
    "short-deck-trips": ("short-deck", {"trips_beat_straight": True}, "ShortDeck"),
}
NAMES = ("Ann", "Bo", "Cy")


def called_down(game, **setup):
    state = game.deal(seed=0, **setup)
    while not state.over:
        state.play("call")
    return state


def random_hand(game, seed):
    rng, state = random.Random(seed), game.deal(seed=seed)
    while not state.over:
        state.play(rng.choice([*state.view(state.turn).legal, "call", "call"]))
    return state


@pytest.mark.parametrize("variant", VARIANTS)
def test_random_hands_agree_with_pokerkit(variant):
    needs("pokerkit")
    from pokerkit_oracle import compare

    assert compare(range(40), variant)["no difference"] > 15


def test_so_do_blinds_that_antes_put_all_in_and_odd_chips_of_many_pots():
    needs("pokerkit")
    from pokerkit_oracle import compare

    met = compare([5543, 32765], "short-deck")
    assert met["a big blind that is all-in for less"] == met["odd chips"] == 1


@pytest.mark.slow
@pytest.mark.timeout(0)
@pytest.mark.parametrize("variant", VARIANTS)
def test_100_000_do(variant):
    needs("pokerkit")
    from pokerkit_oracle import compare

    met = compare(range(100_000), variant)
    assert met["(four of a suit shown)"] or "short" in variant
    if "hi-lo" in variant:
        assert met["(a quartered pot)"] and met["(side pots with different lows)"]


def test_a_quartered_pot_and_its_odd_chip():
    game = cardhall.game("omaha", seats=3, hi_lo=True, blinds=(1, 7))
    state = called_down(game, hands=["Ah2hKcKd", "Ac2cQhJh", "9s9dTsTd"], board="3d4s8hKs9c")
    assert state.payoffs == (11 + 5 - 7, 5 - 7, -7)
    first, _, third = state.view(None).showdown
    assert " ".join(map(str, first["best"])) == "Kc Kd Ks 9c 8h" and third["low"] is None
    assert " ".join(map(str, first["low"]["best"])) == "8h 4s 3d 2h Ah"
    assert "a low of 8-4-3-2-A: 8h 4s 3d 2h Ah" in str(state.view(None))


def test_a_side_pot_with_no_low_goes_to_its_high_hand():
    game = cardhall.game("omaha", seats=3, hi_lo=True, betting="no-limit", stack=(10, 50, 50))
    setup = {"hands": ["Ah2hJcJd", "KcKdQhQs", "9s9dTsTd"], "board": "3d4s8hKs9c"}
    assert game.replay(setup, ["allin", "call", "call"]).payoffs == (5, 15 + 80 - 50, -50)


def test_short_decks_order_of_hands():
    def winner(hands, board, **options):
        payoffs = called_down(
            cardhall.game("short deck", **options), hands=hands, board=board
        ).payoffs
        return payoffs.index(max(payoffs))

    assert winner(["AsKs", "QhQd"], "Qs7s7d9sTh") == 0
    assert winner(["As9d", "KhKd"], "8s7h6cKsQd") == 0
    assert winner(["As9d", "KhKd"], "8s7h6cKsQd", trips_beat_straight=True) == 1


def test_short_decks_button_posts_the_only_blind():
    table = cardhall.game("short-deck", seats=3, blinds=4).table(seed=1)
    for button in (2, 0):
        state = table.deal()
        view = state.view(state.turn)
        assert (view.button, view.seat, view.pot, view.to_call) == (button, (button + 1) % 3, 10, 4)
        while not state.over:
            state.play("fold")
    assert cardhall.game("short-deck", seats=3, blinds=(1, 2)).deal().view(0).bets == (1, 2, 0)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_view_has_its_own_cards_and_no_others(variant):
    name, options, _ = VARIANTS[variant]
    game = cardhall.game(name, seats=7, **options)
    state = game.deal(seed=1)
    view = state.view(0)
    assert len(view.hand) == view.hand_size == game.ranking.hole_cards
    assert view == game.deal(seed=2, hands=[view.hand]).view(0)
    assert game.replay(state.setup, ()).view(6) == state.view(6)
    world = game.sample(view, seed=3)
    cards = [card for seat in range(7) for card in world.view(seat).hand]
    assert len(set(cards)) == 7 * view.hand_size and set(cards) < set(game.ranking.deck)
    assert 0 < view.equity(trials=64) < 0.6


def test_the_deck_limits_the_seats_and_the_cards():
    with pytest.raises(CardhallError, match="six-card Omaha has cards for 7 seats, not 8"):
        cardhall.game("omaha", cards=6, seats=8)
    with pytest.raises(CardhallError, match="2c is not in this game's deck"):
        cardhall.game("short-deck").deal(hands=["2c"])


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("betting", ["pot-limit", "no-limit", "limit"])
def test_hands_are_written_and_read_again(variant, betting):
    name, options, title = VARIANTS[variant]
    game = cardhall.game(name, seats=3, betting=betting, stack=(41, 200, 90), **options)
    for seed in range(12):
        state = random_hand(game, seed)
        (hand,) = read_text(phh_text(state, NAMES))
        assert (hand.game.ranking, hand.game.options["betting"]) == (game.ranking, betting)
        assert hand.payoffs == hand.replay().payoffs == state.payoffs
        text, results = stars_text(state, NAMES, seed + 1)
        text = text.replace("Hold'em", title)
        (hand,) = read_text(text.replace("big blind", "button blind") if "deck" in name else text)
        assert [100 * hand.in_units(won) for won in hand.payoffs] == pytest.approx(
            [*results.values()]
        )
        assert hand.game.ranking is game.ranking or "trips" in variant


@pytest.mark.parametrize(
    ("file", "changes", "cards"),
    [
        ("site-coinpoker.txt", {"NLH": "PLO", "Ah Jd": "Ah Jd 5c 5d"}, 4),
        ("site-coinpoker.txt", {"NLH": "PLO5", "Ah Jd": "Ah Jd 5c 5d 6h"}, 5),
        (
            "site-ignition.txt",
            {"HOLDEM No": "OMAHA Pot", "Qd]": "Qd 5c 5d]", "2h]": "2h 6c 6d]", "8s]": "8s Tc Td]"},
            4,
        ),
        (
            "site-pokernow.csv",
            {"No Limit Texas Hold'em": "Pot Limit Omaha Hi", "A♦": "A♦, 5♣, 5♦"},
            4,
        ),
        ("gg-tax.txt", {"Hold'em No Limit": "Omaha No Limit", "As Ks": "As Ks 5c 5d"}, 4),
        ("entry_over_straddle.ohh", {'"Holdem"': '"Omaha"', '"NL"': '"PL"'}, 4),
    ],
)
def test_an_uncontested_hand_of_each_site_pays_the_same_as_omaha(file, changes, cards):
    text = (ROOT / "tests/samples/forms" / file).read_text("utf-8")
    (holdem,) = read_text(text)
    for old, new in changes.items():
        text = text.replace(old, new)
    (omaha,) = read_text(text)
    assert (omaha.game.name, omaha.game.ranking.hole_cards) == ("omaha", cards)
    assert omaha.payoffs == holdem.payoffs


def test_a_short_decks_payouts_tell_whether_trips_beat_a_straight():
    for trips in (False, True):
        game = cardhall.game("short-deck", trips_beat_straight=trips)
        state = called_down(game, hands=["As9d", "KhKd"], board="8s7h6cKsQd")
        text = stars_text(state, NAMES[:2], 1)[0].replace("Hold'em", "6+ Hold'em")
        (hand,) = read_text(text.replace("small blind", "button blind"))
        assert hand.game.ranking is game.ranking


def test_a_board_run_twice_splits_each_half():
    game = cardhall.game("omaha", hi_lo=True, betting="no-limit")
    setup = {"hands": ["Ah2hJcJd", "KcKdQhQs"], "board": "3d4s8hKs9c"}
    text = stars_text(game.replay(setup, ["allin", "call"]), NAMES[:2], 1, rake_share=0)[0]
    head = text.replace("Hold'em", "Omaha Hi/Lo").partition("*** SHOW")[0]
    head += "*** SECOND FLOP *** [Qd Tc 7s]\n*** SECOND TURN *** [Qd Tc 7s] [9h]\n"
    head += "*** SECOND RIVER *** [Qd Tc 7s 9h] [2c]\n"
    head += "Ann: shows [Ah 2h Jc Jd]\nBo: shows [Kc Kd Qh Qs]\n"
    ending = "Ann collected ${} from pot\nBo collected ${} from pot\n*** SUMMARY ***\n"
    ending += "Total pot $4 | Rake $0\n"
    right, wrong = read_text(head + ending.format(1, 3) + "\n" + head + ending.format(2, 2))
    assert [right.in_units(won) for won in right.payoffs] == [-1, 1]
    assert wrong.cause is Cause.WRONG


@pytest.mark.parametrize(
    ("name", "options"),
    [("omaha", {}), ("omaha", {"hi_lo": True, "betting": "limit"}), ("short-deck", {})],
)
def test_pokerkit_reads_our_phh(name, options):
    pokerkit = needs("pokerkit")
    for seed in range(8):
        game = cardhall.game(name, seats=2 + seed % 2, **options)
        state = random_hand(game, seed)
        with warnings.catch_warnings(action="ignore"):
            *_, last = pokerkit.HandHistory.loads(phh_text(state, NAMES[: game.seats]))
        assert not last.status
        assert list(last.stacks) == pytest.approx(state.view(None).stacks, abs=1)


@pytest.mark.parametrize(
    ("file", "payoffs"),
    [
        ("antonius-blom-2009.phh", [678_473.5, -678_473.5]),
        ("phua-xuan-2019.phh", [-6000, -6000, 322_000, -3000, -301_000, -6000]),
    ],
)
def test_famous_hands(file, payoffs):
    (hand,) = read_hands(real_hands("other-variants") / file)
    assert list(map(hand.in_units, hand.replay().payoffs)) == payoffs


@pytest.mark.parametrize("variant", ["omaha", "omaha-5-hi-lo", "omaha-6", "short-deck"])
def test_a_bots_quick_look_agrees_with_the_calculator(variant):
    name, options, _ = VARIANTS[variant]
    game = cardhall.game(name, **options)
    ranking = game.ranking
    for seed in range(6):
        view = called_down(game, hands=[game.deal(seed=seed).view(0).hand]).view(0)
        hole, board = mask_of(view.hand), view.board[: 3 + seed % 3]
        share = poker.equity(
            [view.hand, *["random"] * 3], game=variant, board=board, trials=20_000, seed=1
        )
        assert outlook(ranking.code, hole, mask_of(board), 64)[2] == pytest.approx(
            share.equities[0], abs=0.04
        )
        place, own = starting_place(ranking.code, hole), strengths(ranking, np.array([hole]))[0]
        assert (
            least_strength(ranking, (place + 1) / 100) <= own < least_strength(ranking, place / 100)
        )


@pytest.mark.parametrize("bot", ["tight", "equity"])
@pytest.mark.parametrize("name", ["omaha", "short-deck"])
def test_the_bots_beat_one_that_always_calls(name, bot):
    assert cardhall.match(name, [bot, "call"], deals=300, seed=1).bots[0].low > 0


def test_leaks_keep_to_one_game_of_a_mixed_history(tmp_path):
    texts = []
    for number, (name, title) in enumerate([("holdem", "Hold'em"), ("omaha", "Omaha")] * 3, 1):
        state = random_hand(cardhall.game(name, seats=3), number)
        texts.append(stars_text(state, NAMES, number)[0].replace("Hold'em", title))
    (tmp_path / "mixed.txt").write_text("".join(texts[:-1]))
    study = {"player": "Ann", "baseline": "call", "replay": False}
    first = cardhall.leaks(tmp_path / "mixed.txt", **study)
    chosen = cardhall.leaks(tmp_path / "mixed.txt", **study, game="omaha")
    assert (first.game, first.hands, chosen.game, chosen.hands) == ("holdem", 3, "omaha", 2)


@pytest.mark.parametrize("name", ["omaha", "short-deck"])
def test_best_plays_any_table_and_beats_one_that_always_calls(name):
    assert cardhall.match(name, ["best", "call"], deals=3000, seed=1).bots[0].low > 0
    for betting in ("limit", "spread"):
        game = cardhall.game(name, seats=9, betting=betting, stack=77)
        assert not any(cardhall.match(game, ["best", "random"], deals=5).bots[0].faults.values())


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 6])
@pytest.mark.parametrize("name", ["omaha", "short-deck"])
def test_best_beats_equity(name, seats):
    game = cardhall.game(name, seats=seats)
    assert cardhall.match(game, ["best", "equity"], deals=20_000, seed=5).bots[0].low > 0


def test_a_review_marks_only_what_no_reading_excuses(tmp_path):
    game, board = cardhall.game("omaha", blinds=(50, 100), stack=900), "Qs Js Ts 7d 2c"
    betting = ["raise 300", "call", "check", "check", "check", "check", "allin"]

    def last_move(hand, action):
        state = game.replay({"hands": ["9h9d8h8d", hand], "board": board}, [*betting, action])
        (tmp_path / "hand.phh").write_text(phh_text(state, NAMES[:2]))
        return cardhall.review(tmp_path / "hand.phh", player="Bo").decisions[-1]

    folded = last_move("AsKs3h4h", "fold")
    assert folded.grade == "mistake" and folded.loss == pytest.approx(12)  # the pot, in bb
    assert last_move("3h3d4h5c", "call").grade == "mistake"
    # Three queens beat most hands, and lose to the strong ones.
    assert {last_move("QhQd4h5c", action).grade for action in ("call", "fold")} <= {"good", "close"}


def test_leaks_find_a_player_who_never_plays(tmp_path):
    cardhall.match("short-deck", ["fold", "tight"], deals=150, seed=1, out=tmp_path)
    found = cardhall.leaks(tmp_path, player="fold")
    assert found.findings[0].habit == "folds more often" and found.findings[0].cost.mean > 0


def test_holdems_own_tools_refuse_by_name():
    with pytest.raises(CardhallError, match="blueprint does not play omaha"):
        cardhall.match("omaha", ["blueprint", "call"], deals=1)
    refused = cli("equity", "AA**", "random", "--game", "omaha", "--by-hand", status=2)
    assert "for hold'em, not Omaha" in refused.stderr
