import json
import tomllib

import pytest
from support import ROOT, cli, real_hands, refusal

from cardhall.records.hand import BadHand
from cardhall.records.reading import read_hands, read_text
from cardhall.records.replay import replay

HAND = """variant = "NT"
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [50, 50]
actions = ["d dh p1 AcKd", "d dh p2 ????", "p2 cbr 6  # a steal", "", "p1 f"]
"""


def summaries(path):
    return [replay(hand).to_dict() for hand in read_hands(path)]


def test_ten_thousand_real_hands():
    path, halves = real_hands("pluribus.phhs"), []
    recorded = tomllib.loads(path.read_text(encoding="utf-8"))
    found = summaries(path)
    for summary in found:
        expected = recorded[str(summary["hand"])]["finishing_stacks"]
        assert summary["ok"] and summary["finishing_stacks"] == pytest.approx(expected, abs=0.5)
        halves += [summary["hand"]] * (summary["finishing_stacks"] != expected)
    assert len(found) == 10_000
    assert halves == [177, 925, 2591, 4112, 5356, 5652, 5662, 7124]


def test_tournament_hands():
    paths = sorted(real_hands("wsop").glob("*.phh"))
    for path in paths:
        expected = tomllib.loads(path.read_text(encoding="utf-8"))["finishing_stacks"]
        assert summaries(path)[0]["finishing_stacks"] == expected
    assert len(paths) == 18


def test_commentary_and_unknown_cards():
    (found,) = summaries(real_hands("dwan-ivey-2009.phh"))
    assert "Dwan" in max(zip(found["payoffs"], found["players"], strict=True))[1]


def test_online_hands_replay_and_some_are_undecided():
    found = [each for path in real_hands("online").iterdir() for each in summaries(path)]
    assert len(found) == 12 and all(each["ok"] for each in found)
    assert sum(each["payoffs"] is None for each in found) == 5


def test_other_variants_are_refused_by_name():
    for path in real_hands("other-variants").iterdir():
        variant = tomllib.loads(path.read_text(encoding="utf-8"))["variant"]
        if variant not in ("PO", "NS"):
            with pytest.raises(ValueError, match=f"variant '{variant}'"):
                summaries(path)


@pytest.mark.parametrize(
    "content",
    [
        HAND.encode(),
        ("\ufeff\r\n\r\n" + HAND.replace("\n", "\r\n\r\n")).encode(),
        HAND.encode("utf-16"),
        HAND.upper().encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    (tmp_path / "hand.PHH").write_bytes(content)
    assert summaries(tmp_path / "hand.PHH")[0]["finishing_stacks"] == [48, 52]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("p2 cbr 6", "p2 cbr 3", "action 3, 'p2 cbr 3'.*minimum raise"),
        ("p2 cbr 6", "p1 cbr 6", "p2's turn"),
        ("????", "AcQd", "Ac"),
        ("p1 f", "p3 f", "p1 to p2"),
    ],
)
def test_a_wrong_hand_is_named(old, new, reason):
    (hand,) = read_text(HAND.replace(old, new))
    assert isinstance(hand, BadHand)
    with pytest.raises(ValueError, match=reason):
        raise ValueError(hand.problem)


def test_one_bad_hand_does_not_stop_the_others(tmp_path):
    path = tmp_path / "hands.phhs"
    wrong_result = HAND + "finishing_stacks = [50, 50]\n"
    path.write_text(f"[1]\n{HAND.replace('cbr 6', 'cbr 3')}[2]\n{HAND}[3]\n{wrong_result}")
    done = cli("replay", path, "--json", status=1)
    assert [json.loads(line)["ok"] for line in done.stdout.splitlines()] == [False, True, False]
    assert "hand 1" in done.stderr and "p2 cbr 3" in done.stderr
    assert "No such file" in refusal("replay", tmp_path / "absent.phh")


STANDARD = ROOT / "tests" / "samples" / "phh"
SHOWDOWN = (STANDARD / "wrong_winnings.phh").read_text().partition("winnings")[0]


@pytest.mark.parametrize(
    ("name", "payoffs", "rake"),
    [
        ("rake_in_finishing_stacks", [49, -52, 0], 3),
        ("odd_chips_5s", [-5, 5, 0], 0),
        ("multiline_commentary", [52, -52, 0], 0),
        ("unknown_table_field", [52, -52, 0], 0),
    ],
)
def test_what_the_standard_allows(name, payoffs, rake):
    (found,) = summaries(STANDARD / f"{name}.phh")
    assert (found["ok"], found["payoffs"], found["rake"]) == (True, payoffs, rake)


@pytest.mark.parametrize(
    ("fields", "payoffs"),
    [
        ("winnings = [101, 0, 0]", [49, -52, 0]),
        ("winnings = [101.25, 0, 0]", [49.25, -52, 0]),
        ("finishing_stacks = [249.5, 148, 200]", [49.5, -52, 0]),
        ("winnings = [0, 0, 0]", [52, -52, 0]),  # which is how datasets write "not known"
        ("winnings = [0, 104, 0]", None),
        ("winnings = [105, 0, 0]", None),
        ("winnings = [100, 0, 0]\nfinishing_stacks = [249, 148, 200]", None),
        ("finishing_stacks = [252, 145, 200]", None),  # a loser pays no rake
        ("finishing_stacks = [202, 148, 200]", None),  # nor is half a pot a rake
        ("finishing_stacks = [250, 150, 200]", None),
    ],
)
def test_rake_explains_some_results_and_not_others(fields, payoffs):
    found = replay(next(read_text(SHOWDOWN + fields))).to_dict()
    assert (found["payoffs"] if found["ok"] else None) == payoffs


def test_only_a_real_header_starts_a_hand():
    text = (
        f'title = "mine"\n[1]\n{HAND}_nested = [\n[1]\n]\n_note = """\n[2]\n[3]\n"""\n'
        f'[1.extra]\nx = 1\n[about]\nby = "me"\n[2]\n{HAND}_open = """\n[3]\n{HAND}'
    )
    found = [replay(hand).to_dict() for hand in read_text(text)]
    assert [(each["hand"], each["ok"]) for each in found] == [(1, True), (2, False), (3, True)]
