"""Omaha's and short deck's ranking and equities, against known answers and plain enumeration."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest

from cardhall import CardhallError, poker
from cardhall.core.cards import CARDS, parse_cards
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.evaluator.scoring import score_mask
from cardhall.poker.variants import holdings
from cardhall.poker.variants.rankings import OMAHAS, RANKINGS, SHORT_DECKS
from cardhall.poker.variants.scoring import score

ALL = sum(1 << 16 * suit + rank for suit in range(4) for rank in range(13))


def fives(ranking, hole, board):
    if ranking.short_deck:
        return list(itertools.combinations(hole + board, 5))
    threes = list(itertools.combinations(board, 3))
    return [two + three for two in itertools.combinations(hole, 2) for three in threes]


def short_deck_value(five, trips_high):
    counts = Counter(card.id // 4 for card in five)
    ranks = sorted(counts, key=lambda rank: (-counts[rank], -rank))
    ranks = [7, 6, 5, 4, 3] if ranks == [12, 7, 6, 5, 4] else ranks
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    flush, shape = len({card.suit for card in five}) == 1, sorted(counts.values())
    trips = shape == [1, 1, 3]
    middle = (trips, straight) if trips_high else (straight, trips)
    return straight and flush, 4 in shape, flush, shape == [2, 3], *middle, -len(shape), ranks


def plain_high(ranking, hole, board):
    if ranking.short_deck:
        trips_high = ranking.trips_beat_straight
        return max(short_deck_value(five, trips_high) for five in fives(ranking, hole, board))
    return max(score_mask(mask_of(five)) for five in fives(ranking, hole, board))


def plain_low(ranking, hole, board):
    """The ranks from the highest down, with the ace as 1, or None."""
    lows = [
        sorted({(card.id // 4 + 1) % 13 + 1 for card in five}, reverse=True)
        for five in fives(ranking, hole, board)
    ]
    return min((low for low in lows if len(low) == 5 and low[0] <= 8), default=None)


def plain_shares(ranking, hands, board):
    highs = [plain_high(ranking, hole, board) for hole in hands]
    lows = [ranking.hi_lo and plain_low(ranking, hole, board) for hole in hands]
    halves = [[high == max(highs) for high in highs]]
    if any(lows):
        halves.append([low == min(filter(None, lows)) for low in lows])
    shares = sum(np.array(half) / sum(half) for half in halves) / len(halves)
    return shares, shares == 1, halves[0], halves[1] if any(lows) else [False] * len(hands)


def crowded_deck(ranking, rng):
    """Few ranks, or few suits, so that rare hands are common."""
    ranks = sorted({card.id // 4 for card in ranking.deck})
    start, kind = rng.randrange(len(ranks)), rng.randrange(4)
    kept = (ranks, rng.sample(ranks, 4), (2 * ranks)[start : start + 7], ranks)[kind]
    suits = rng.sample(range(4), 2) if kind > 1 else range(4)
    return [CARDS[4 * rank + suit] for rank in kept for suit in suits]


def check_rankings(ranking, count):
    rng, size, found = random.Random(ranking.name), ranking.hole_cards, []
    for _ in range(count):
        cards = tuple(rng.sample(crowded_deck(ranking, rng), size + rng.choice([3, 4, 5, 5])))
        hole, board = cards[:size], cards[size:]
        made, low = ranking.made_hand(hole, board), ranking.made_low(hole, board)
        plain = plain_high(ranking, hole, board)
        assert set(made.best) in map(set, fives(ranking, hole, board))
        if ranking.short_deck:
            assert short_deck_value(made.best, ranking.trips_beat_straight) == plain
        else:
            assert made.score == plain == poker.evaluate(made.best).score, cards
        if ranking.hi_lo:
            ranks = low and [(card.id // 4 + 1) % 13 + 1 for card in low.best]
            assert ranks == plain_low(ranking, hole, board), cards
        found.append((plain, made.score))
    found.sort()
    for (plain, ours), (next_plain, next_ours) in itertools.pairwise(found):
        assert ours < next_ours if plain < next_plain else ours == next_ours
    assert {ours >> 26 for _, ours in found} == set(range(9))


@pytest.mark.parametrize("ranking", OMAHAS + SHORT_DECKS, ids=lambda each: each.name)
def test_a_hand_is_the_plain_best_of_all_its_fives(ranking):
    check_rankings(ranking, 700)


@pytest.mark.slow
@pytest.mark.parametrize("ranking", OMAHAS + SHORT_DECKS, ids=lambda each: each.name)
def test_many_hands_are(ranking):
    check_rankings(ranking, 100_000)


def test_four_of_a_suit_in_the_hand_need_three_on_the_board():
    hole = mask_of(parse_cards("AsKsQsJs"))
    boards = [mask_of(parse_cards(board)) for board in ("Ts2s7d7c3h", "Ts2s7s7c3h")]
    assert [score(4, hole, board, False) >> 26 for board in boards] == [1, 5]


@pytest.mark.parametrize(
    ("game", "hands", "board", "right"),
    [
        ("omaha", "AsAhKsKh JdTd9c8c", "", 0.6148131505),
        ("omaha", "AsAhKsKh JdTd9c8c", "Qd7c2s", 627 / 820),
        ("omaha", "AsAhKsKh2c JdTd9c8c7h", "Qd7c2s", 370 / 741),
        ("omaha-hi-lo", "As2s3hKh QcQdJcTd", "Qs7s4d", 458 / 820),
        ("short-deck", "AsKs QhQd", "Js9s6d", 249 / 406),
        ("short-deck", "Ac9d KhKd", "8s7h6c", 367.5 / 406),
    ],
)
def test_known_equities(game, hands, board, right):
    found = poker.equity(hands.split(), game=game, board=board)
    assert found.exact and found.equities[0] == pytest.approx(right, abs=1e-10)
    assert board or found.trials == 1_086_008


@pytest.mark.parametrize("ranking", OMAHAS + SHORT_DECKS, ids=lambda each: each.name)
def test_exact_and_sampled_equities_are_those_of_every_board(ranking):
    rng, size = random.Random(ranking.name), ranking.hole_cards
    for shown, left in ((0, 7), (1, 7), (2, 7), (3, 9), (4, 9), (5, 0)):
        players = rng.randint(2, 4)
        cards = sorted(ranking.deck, key=lambda card: rng.random() + 0.4 * (card.id % 4 > 1))
        cards = rng.sample(cards[: size * players + shown + left], size * players + shown + left)
        hands = [tuple(cards[size * at : size * at + size]) for at in range(players)]
        board, rest = tuple(cards[size * players :][:shown]), cards[size * players + shown :]
        spot = {"game": ranking.name, "board": board, "dead": set(ranking.deck) - set(cards)}
        boards = [board + more for more in itertools.combinations(rest, 5 - shown)]
        shares, scoops, highs, lows = np.mean([plain_shares(ranking, hands, b) for b in boards], 0)
        exact = poker.equity(hands, **spot)
        assert exact.trials == len(boards) and exact.equities == pytest.approx(shares, abs=1e-12)
        assert exact.wins == pytest.approx(scoops)
        if ranking.hi_lo:
            assert exact.highs == pytest.approx(highs) and exact.lows == pytest.approx(lows)
        sampled = poker.equity(hands, **spot, trials=20_001, seed=1)
        assert (abs(sampled.equities - shares) <= 4.5 * np.array(sampled.stderr) + 1e-9).all()


@pytest.mark.parametrize(
    ("game", "players", "board"),
    [
        ("omaha", ["AA** ds", "KsKhQs*"], "Jd9s2h7c"),
        ("omaha-hi-lo", ["A23x, A24x", "AhAdKK", "5s6s7s"], "Jd8s2h4c9c"),
        ("short-deck", ["AK, QQ+:0.25", "top 10%", "9s"], "Js9d6h7h"),
    ],
)
def test_samples_of_ranges_agree_with_counting_them(game, players, board):
    exact = poker.equity(players, game=game, board=board, exact=True)
    sampled = poker.equity(players, game=game, board=board, trials=200_000, seed=2)
    gaps = abs(np.subtract(sampled.equities, exact.equities))
    assert (gaps < 4 * np.array(sampled.stderr)).all() and sum(exact.equities) == pytest.approx(1)


@pytest.mark.parametrize(
    ("game", "players"),
    [
        ("short-deck", ["AA:1, 76s:0.002"] * 2 + ["AA, KK:0.001"] * 2),
        ("omaha", ["AAKK, QQJJds", "AAQQ, KKQQ ds", "KKQQ ds, KKJJds, 7c6h5c4h", "AAJJ ds"]),
    ],
)
def test_weighted_deals_have_honest_errors(game, players):
    """These seldom fit together, so each is drawn from what the others left."""
    spot = {"game": game, "board": "Th9h8d6c"}
    exact = poker.equity(players, **spot, exact=True).equities[0]
    runs = [poker.equity(players, **spot, trials=1024, seed=seed) for seed in range(30)]
    scores = [(run.equities[0] - exact) / run.stderr[0] for run in runs]
    assert abs(np.mean(scores)) < 0.6 and 0.5 < np.std(scores) < 1.5


def test_a_full_table_of_ranges():
    found = poker.equity(["top 30%"] * 9, game="omaha", trials=2000, seed=1)
    assert (abs(np.array(found.equities) - 1 / 9) < 4 * np.array(found.stderr)).all()


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("AA**", 6 * math.comb(48, 2) + 4 * 48 + 1),
        ("aaxx", 6961),
        ("AAKK", 36),
        ("AAKK ds", 6),
        ("AAKKss", 24),
        ("AAKK:r", 6),
        ("AAxxds", 6 * 12 * 12),
        ("AsA**", math.comb(51, 3) - math.comb(48, 3)),
        ("AAKK, AAQQ, AAKKds", 72),
        ("J1098", 256),
        ("top 10%", pytest.approx(27_072, rel=0.01)),
        ("10%-25%", pytest.approx(40_609, rel=0.01)),
    ],
)
def test_patterns_hold_these_many_hands(text, count):
    omaha = RANKINGS["omaha"]
    assert len(holdings.listed(holdings.read_holding(text, omaha), omaha, ALL).masks) == count


@pytest.mark.parametrize(
    ("game", "good", "bad"),
    [
        ("omaha", "AsAhKsKh", "AsAhAdAc"),
        ("omaha-hi-lo", "AsAh2s3h", "9s9h8d7c"),
        ("omaha-5", "AsAhKsKhQd", "2s2h7d8c3s"),
        ("short-deck", "AsAh", "7s6h"),
    ],
)
def test_the_top_is_by_each_games_own_order(game, good, bad):
    ranking = RANKINGS[game]
    deck = mask_of(ranking.deck)
    top = holdings.listed(holdings.read_holding("top 10%", ranking), ranking, deck).masks
    assert mask_of(parse_cards(good)) in top and mask_of(parse_cards(bad)) not in top
    assert len(top) / math.comb(len(ranking.deck), ranking.hole_cards) == pytest.approx(0.1, 0.15)


def test_a_hand_may_be_typed_in_any_way():
    ways = ["Ah As Kh Ks", "[A♥, A♠, K♥, K♠]", "ahaskhks", ["Ah", "As", "Kh", "Ks"]]
    found = {poker.equity([way, "Qd Jd 10c 9c"], game="Omaha").equities for way in ways}
    assert len(found) == 1 and round(found.pop()[0], 2) == 0.62
    partly = poker.equity(["AsAh", "KsKh????"], game="omaha", trials=10)
    assert partly.players == ("AsAh**", "KsKh**")


@pytest.mark.parametrize(
    ("game", "players", "words"),
    [
        ("holdem", ["Ah As Kh Ks", "Qd Jd Tc 9c"], "--game omaha"),
        ("holdem", ["AhAsKhKs", "random"], "--game omaha"),
        ("omaha", ["AKs", "random"], "player 1: a hand of Omaha is 4 cards, not 2"),
        ("omaha", ["AsAhKsKh2c", "JdTd9c8c"], "player 2: .* 5 cards, not 4"),
        ("omaha", ["AsAhKsKh", "QQ+"], "player 2: .* not an Omaha hand"),
        ("omaha", ["AsAhKsKh", "As***"], "As appears twice"),
        ("omaha", ["AsAhAdKh", "AA**"], "leave nothing of the range"),
        ("omaha", ["AA**"] * 3, "cannot all be dealt"),
        ("omaha", ["", "random"], "not an Omaha hand"),
        ("omaha-6", ["random"] * 8, "cards for 7 hands, not 8"),
        ("omaha-6", ["AA****", "KK****", "QQ****"], "the limit is"),
        ("short-deck", ["As5s", "random"], "5s is not in a short deck"),
        ("short-deck", ["AsKs", "22-55"], "a short deck has no hand"),
        ("stud", ["random", "random"], "choose from holdem, omaha"),
    ],
)
def test_refusals(game, players, words):
    with pytest.raises(CardhallError, match=words):
        poker.equity(players, game=game)
