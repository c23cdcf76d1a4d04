import itertools
import json
import math
import os
import random
import threading
from collections import Counter

import numpy as np
import pytest
from support import needs

from cardhall import Card, CardhallError, poker
from cardhall.poker.equities import plans
from cardhall.poker.equities.calculator import enumerate_all
from cardhall.poker.equities.results import summarise
from cardhall.poker.equities.spots import read_cards, read_spot
from cardhall.support.errors import Interrupted

DECK = [Card(card) for card in range(52)]
RANGES = ["QQ+", "AK", "AKs,AQs:0.5,KK:0.25", "77-99", "A5s-A2s", "T9s-76s", "AhKh,AsKs,QdQc:0.3"]
TRIALS = int(os.environ.get("EQUITY_TRIALS", 100_000_000))


def text(cards):
    return "".join(map(str, cards))


def plain_enumeration(players, board, dead):
    """Every deal, one at a time: the equities, wins, ties and categories."""
    gone = set(read_cards("", board + dead))
    ranges = [poker.Range(player) for player in players]
    shares, wins, ties = ([0.0] * len(players) for _ in range(3))
    endings, total = [Counter() for _ in players], 0.0
    for hands in itertools.product(*ranges):
        used = gone.union(*hands)
        if len(used) < len(gone) + 2 * len(hands):
            continue
        weight = math.prod(each.weight(hand) for each, hand in zip(ranges, hands, strict=True))
        left = [card for card in DECK if card not in used]
        for runout in itertools.combinations(left, 5 - len(board) // 2):
            made = [poker.evaluate(text(hand + runout) + board) for hand in hands]
            winners = [seat for seat, hand in enumerate(made) if hand == max(made)]
            total += weight
            for seat in winners:
                shares[seat] += weight / len(winners)
                (wins if len(winners) == 1 else ties)[seat] += weight
            for seat, hand in enumerate(made):
                endings[seat][hand.category] += weight
    categories = [[each[name] for name in poker.CATEGORIES] for each in endings]
    return [np.array(part) / total for part in (shares, wins, ties, categories)]


def columns(result):
    categories = [list(each.values()) for each in result.categories]
    return [result.equities, result.wins, result.ties, categories]


def assert_same(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-11)


@pytest.mark.parametrize(
    ("players", "options", "expected"),
    [
        (["AhAs", "KdKc"], {}, [0.8125548968]),
        (["QQ+,AKs,AKo", "22+,A2s+,KTs+,ATo+"], {}, [0.6629093172]),
        (["KK", "chen>=8"], {}, [0.7409995563]),
        (["AhKh", "random"], {}, [0.6704463231]),
        (["AsAh", "KK"], {"board": "2c 7d 9h"}, [0.9161616162]),
        (["AhKh", "QsQd", "7c6c"], {}, [0.3779430883, 0.3957208952, 0.2263360165]),
        (["AhKh", "QsQd"], {"dead": "Qc"}, [0.5061459419]),
    ],
)
def test_known_equities(players, options, expected):
    result = poker.equity(players, **options)
    assert result.exact and result.seed is None and not any(result.stderr)
    assert result.equities[: len(expected)] == pytest.approx(expected, abs=1e-10)
    assert sum(result.equities) == pytest.approx(1)


def test_aces_against_kings_by_count():
    result = poker.equity(["AhAs", "KdKc"])
    counts = [result.trials * part for part in (result.wins[0], result.ties[0], result.wins[1])]
    assert counts == pytest.approx([1_388_072, 6_538, 317_694], abs=1e-6)


@pytest.mark.parametrize("seed", range(30))
def test_random_spots_agree_with_a_plain_enumeration(seed):
    rng = random.Random(seed)
    # Half the spots come from two suits, where flushes are common.
    cards = rng.sample(DECK if seed % 2 else [card for card in DECK if card.suit in "hs"], 26)
    shown, ranged = rng.choice([(3, 0), (3, 1), (4, 1), (4, 2), (5, 2), (5, 3)])
    known = rng.randint(max(0, 2 - ranged), 1 if ranged else 9 - seed % 2) + (not ranged)
    known = max(known, 2 - ranged)
    board, dead = text(cards[:shown]), text(cards[5 : 5 + rng.randint(0, 1)])
    players = [text(cards[6 + 2 * seat : 8 + 2 * seat]) for seat in range(known)]
    players += rng.sample(RANGES[: 7 - 5 * (seed % 2 == 0)] + RANGES[3:6], ranged)
    rng.shuffle(players)
    assert_same(
        columns(poker.equity(players, board=board, dead=dead)),
        plain_enumeration(players, board, dead),
    )


@pytest.mark.parametrize(
    ("players", "board"), [(["Ah??", "KsKd"], "2h7h9cTs"), (["Ah", "??"], "2h7h9cTsJh")]
)
def test_partly_known_hands(players, board):
    assert_same(columns(poker.equity(players, board=board)), plain_enumeration(players, board, ""))


@pytest.mark.parametrize("board", ["", "Ah", "7h7s", "2c7c9c", "2c7d9hKs", "TsJsQsKsAs"])
def test_both_ways_of_enumerating_agree(board):
    shown = read_cards("", board)
    spot = read_spot(["AK,QQ:0.5", "AA:0.1,KQs,AKs"], shown, ())
    first, second = (
        summarise(spot.labels, shown, (), *enumerate_all(plan(spot), 1, None), None)
        for plan in (plans.Matchups, plans.Sweeps)
    )
    assert_same(columns(first), columns(second))
    assert first.trials == second.trials


@pytest.mark.parametrize("seed", range(12))
def test_random_spots_agree_with_pokerfast(seed):
    peer, rng = needs("pokerfast.equity"), random.Random(seed)
    cards = rng.sample([card for card in DECK if card.rank < 12], 14)
    players = [text(cards[6 + 2 * seat : 8 + 2 * seat]) for seat in range(rng.randint(1, 4))]
    players.append(rng.choice(["QQ+", "AKs,AKo", "AQs+,KK"]))
    board, dead = text(cards[: rng.choice([0, 0, 3])]), text(cards[5:6])
    theirs = peer.equity(players, board=board, dead=dead, threads=1)
    assert poker.equity(players, board=board, dead=dead).equities == pytest.approx(theirs, abs=1e-9)


@pytest.mark.parametrize(
    ("players", "options", "trials"),
    [
        (["AhKh", "random"], {}, TRIALS),
        (["QQ+:0.7,AK", "KK+,AQs+:0.4,JJ", "AA:0.2,AKs,KQs:0.6"], {}, TRIALS),
        (["Ah??", "7c7d", "T9s-65s"], {"board": "8h9h2c", "dead": "Kh 3d"}, TRIALS // 10),
        (["AK"] * 3 + ["AA,KK,AKs,QQ:0.01"], {"board": "2c3c4d"}, TRIALS // 50),
        (["KK+:0.5,AK,22:0.001"] * 5, {"board": "2c3c4d9h"}, TRIALS // 200),
    ],
)
def test_sampling_is_unbiased(players, options, trials):
    exact = poker.equity(players, exact=True, **options)
    sampled = poker.equity(players, trials=trials, seed=1, **options)
    assert (sampled.exact, sampled.trials, sampled.seed) == (False, trials, 1)
    for true, found, error in zip(exact.equities, sampled.equities, sampled.stderr, strict=True):
        assert abs(found - true) <= 4 * error < 8 / math.sqrt(trials)


def test_standard_errors_match_the_spread_between_seeds():
    for players in (["AhKh", "22+"], ["KK+,AK,22:0.001"] * 5):
        results = [poker.equity(players, trials=1000, seed=seed) for seed in range(200)]
        spread = np.std([result.equities[0] for result in results])
        assert np.mean([result.stderr[0] for result in results]) == pytest.approx(spread, rel=0.2)


def test_ten_unknown_hands_share_alike():
    result = poker.equity(["random"] * 10, trials=500_000, seed=2)
    assert result.equities == pytest.approx([0.1] * 10, abs=4 * max(result.stderr))
    assert result.categories[9]["pair"] == pytest.approx(58_627_800 / 133_784_560, abs=0.003)


@pytest.mark.parametrize("options", [{"trials": 9_000_001}, {"precision": 2e-4}, {"exact": True}])
def test_threads_do_not_change_the_answer(options):
    results = [
        poker.equity(["TT+,AK:0.3", "A2s+,55"], seed=3, threads=threads, **options)
        for threads in (1, 2, 5)
    ]
    assert results[0] == results[1] == results[2]
    assert max(results[0].stderr) <= options.get("precision", 1)


def test_a_big_spot_is_sampled_and_names_a_seed_that_repeats_it():
    result = poker.equity(["AhKh", "random", "random"], max_seconds=0.02)
    assert not result.exact and f"seed {result.seed}" in str(result)
    assert poker.equity(["AhKh", "??", "any"], max_seconds=0.02, seed=result.seed) == result


@pytest.mark.parametrize("hands", ["top 10%", "top 50%", "top 99%", "TT+"])
def test_a_full_table_of_ranges_is_sampled_though_its_count_passes_64_bits(hands):
    result = poker.equity([hands] * 10, max_seconds=0.02, seed=1)
    assert not result.exact
    assert result.equities == pytest.approx([0.1] * 10, abs=4 * max(result.stderr))


def test_ctrl_c_stops_every_thread_and_keeps_the_trials_so_far():
    seen, threads = [], threading.active_count()

    def progress(fraction):
        seen.append(fraction)
        if len(seen) == 4:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stop:
        poker.equity(["AhKh", "random"], trials=10**12, threads=2, progress=progress)
    assert seen == sorted(seen) and stop.value.result.trials == round(seen[-1] * 10**12)
    assert threading.active_count() <= threads


@pytest.mark.parametrize("hand", ["ah 10h", "A♥ T♥", " AH,TH ", ["Ah", Card("Th")]])
def test_ordinary_spellings(hand):
    assert poker.equity([hand, "qq+"], board="2♣ 7D 10s") == poker.equity(
        ["AhTh", "qq+"], board="2c7dTs"
    )


@pytest.mark.parametrize(
    ("players", "options", "words"),
    [
        (["AhKh", "AhQd"], {}, "Ah appears twice"),
        (["AhKh", "QQ"], {"board": "Kh2c3c"}, "Kh appears twice"),
        (["AhKh", "QQ"], {"board": "2c3c4c5c6c7c"}, "at most 5 cards, not 6"),
        (["AhKh", "QQ+,AZs"], {}, "player 2: cannot read 'AZs' at character 5"),
        (["2c2d", "AA"], {"board": "AhAsAd"}, "leave nothing of the range 'AA'"),
        (["AA", "AA", "AA"], {}, "cannot all be dealt together"),
        (["AK"] * 5, {"trials": 10}, "cannot all be dealt together"),
        (["JJ+"] * 9, {}, "cannot all be dealt together"),
        (["AhKh"], {}, "2 to 10 players"),
        (["??"] * 11, {}, "2 to 10 players"),
        ("AhKh", {}, "as a list"),
        (["??"] * 6, {"exact": True}, "would take about"),
        (["??"] * 2, {"trials": 0}, "trials must be"),
        (["??"] * 2, {"precision": math.nan}, "precision must be"),
        (["??"] * 2, {"trials": 5, "exact": True}, "neither"),
        (["??"] * 10, {"dead": DECK[:28]}, "too few"),
    ],
)
def test_refusals(players, options, words):
    with pytest.raises(CardhallError, match=words):
        poker.equity(players, **options)


def test_a_result_shows_as_text_html_and_json():
    result = poker.equity(["AsAh", "KK"], board="2c7d9h")
    for shown in (str(result), repr(result), result._repr_html_()):
        assert "91.62%" in shown and "exact" in shown
    assert json.loads(json.dumps(result.to_dict()))["board"] == ["2c", "7d", "9h"]


@pytest.mark.parametrize(
    ("players", "dead"),
    [
        (["AK,QQ:0.3,AhQh", "KQ:0.7,AKs,JcJd"], ""),
        (["AKs,77", "Ah7h,A7o:0.25", "KK,87s"], "Ks7c2h"),
        (["AsAh,AsAd:0.1", "32"], "3c3d"),
    ],
)
def test_matchups_that_share_their_counts_give_the_same_answer(players, dead, monkeypatch):
    results = []
    for least in (0, float("inf")):
        monkeypatch.setattr(plans, "_MERGE_SECONDS", least)
        results.append(poker.equity(players, dead=dead, exact=True, threads=1))
    merged, plain = results
    assert merged.trials == plain.trials
    assert merged.wins + merged.ties == pytest.approx(plain.wins + plain.ties, rel=1e-12)
    for ours, theirs in zip(merged.categories, plain.categories, strict=True):
        assert ours == pytest.approx(theirs, rel=1e-10, abs=0)
