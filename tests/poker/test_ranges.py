import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardhall import CardhallError, poker


@pytest.mark.parametrize(
    ("text", "size"),
    [
        *[("AJo+", 36), ("22", 6), ("AKs,AKs", 4), ("chen>=8", 142), ("QQ+", 18), ("A2s+", 48)],
        *[("KTo+", 36), ("77-TT", 24), ("TT-77", 24), ("A5s-A2s", 16), ("AK", 16), ("AhKh", 1)],
        *[("QQ:0.5", 6), ("random", 1326), ("??", 1326), ("Ah", 51), ("top 100%", 1326)],
        *[("AK,AKs,AhKh", 16), ("T9s-65s", 20), ("AXs", 48), ("QQ+,KK:0", 12)],
    ],
)
def test_sizes(text, size):
    hands = poker.Range(text)
    assert len(hands) == len(list(hands)) == size


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("qq+ , a10s", "QQ+,ATs"),
        ("A♥ K♥; 1010", "AhKh,TT"),
        ("KA", "AK"),
        ("QQ : 50%", "QQ:.5"),
        ("TOP 15 %", "15%"),
        ("Chen ≥ 8", "chen>7"),
        ("QQ+ AKs\r\n77 – 99,", "QQ+,AKs,77-99"),
    ],
)
def test_spellings(typed, plain):
    assert poker.Range(typed) == poker.Range(plain)


def test_top_shares_are_nested_and_near_their_size():
    assert len(set(poker.STARTING_HANDS)) == 169
    ranges = [poker.Range(f"top {percent}%") for percent in (5, 15, 50)]
    assert [hands.share for hands in ranges] == pytest.approx([0.05, 0.15, 0.5], abs=0.005)
    assert set(ranges[0]) < set(ranges[1]) < set(ranges[2])


def test_starting_hands_fall_in_equity_against_three_random_hands():
    def share(name):
        hand = next(iter(poker.Range(name)))
        return poker.equity([hand, "??", "??", "??"], trials=100_000, seed=1, threads=1).equities[0]

    shares = [share(name) for name in poker.STARTING_HANDS]
    assert all(max(shares[place:]) < shares[place] + 0.007 for place in range(169))


@pytest.mark.parametrize(
    ("hand", "score"),
    [("AA", 20), ("AsKs", 12), ("TcTh", 10), ("5h7h", 6), ("22", 5), ("AKo", 10), ("72o", -1)],
)
def test_chen(hand, score):
    assert poker.chen(hand) == score


def test_the_grid_has_suited_hands_above_the_pairs():
    hands = poker.Range("AKs,KK:0.5,AhQd")
    grid = hands.grid()
    assert (grid[0][1], grid[1][0], grid[1][1], grid[2][0]) == (1, 0, 0.5, 1 / 12)
    assert hands.chart().splitlines()[2].split()[:2] == [".", "KK*"]
    assert hands._repr_html_().count("<td") == 169
    assert "AhQd" in hands and "AdQh" not in hands


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("QQ+,AKx,22", "'AKx' at character 5"),
        ("AAs", "neither suited nor offsuit"),
        ("A5s-K2s", "two ends"),
        ("QQ:2", "weight"),
        ("top 150%", "at most 100%"),
        ("AhAh", "Ah appears twice"),
        ("", "no hands"),
        ("chen>20", "no hands"),
        ("AA," * 20_000, "at most 50,000"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, words):
    with pytest.raises(CardhallError, match=words):
        poker.Range(text)


PIECES = [
    *"AKT2xsoh+-:,% .?0♥\u017f\u212a\u0130",
    "10",
    "top",
    "chen",
    ">=",
    "0.5",
    "e-9",
    "random",
]


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_is_a_range_or_is_refused(text):
    with contextlib.suppress(CardhallError):
        assert 0 < poker.Range(text).share <= 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("22+, 54s+", "write 54s, or AKs-54s"),
        ("QK+:0.5", "write KQ, or AK-KQ"),
        ("Ah As Kh Ks", "Omaha"),
        ("[Qd Jd 10c 9c 2s]", "Omaha"),
    ],
)
def test_climbing_connectors_and_omaha_hands_are_refused(text, words):
    with pytest.raises(CardhallError, match=words):
        poker.Range(text)


def test_their_neighbours_with_one_reading_are_read():
    sizes = [
        len(poker.Range(text)) for text in ("AKs+", "64s+", "AKs-54s", "AhAs KhKs", "Ah As, Kh Ks")
    ]
    assert sizes == [4, 8, 40, 2, 2]
