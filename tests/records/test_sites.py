import sys

import pytest
from support import ROOT

from cardhall.records.hand import BadHand
from cardhall.records.reading import read_hands, read_text

SAMPLES = ROOT / "tests" / "samples" / "sites"
TEXTS = {path.stem: path.read_text() for path in sorted(SAMPLES.iterdir())}
STARS = TEXTS["pokerstars"]


@pytest.mark.parametrize("site", TEXTS)
def test_each_site_gives_the_same_start_of_a_hand(site):
    hand = next(read_text(TEXTS[site]))
    assert hand.players == ("Bo B", "Hero", "Ann") and hand.chips_per_unit == 100
    assert hand.actions[:4] == ("raise 300", "fold", "call", "check")
    assert hand.setup["hands"][1] == "Ah9h" and hand.setup["board"].startswith("2h7hKc")
    assert hand.setup["stacks"] == [8025, 10000, 10000]
    assert hand.unknown_cards.isdisjoint(["Ah", "9h", "2h"])


def test_antes_thousands_and_a_mucked_hand():
    assert list(read_text(STARS))[1].replay().payoffs == (3100, -3100)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    text = STARS.replace("$", "€").replace("Ann", "Zoë").replace("\n\n\n", "")
    (tmp_path / "saved.txt").write_text(text, encoding=encoding, newline="\r\n")
    hands = list(read_hands(tmp_path / "saved.txt"))
    assert [hand.actions for hand in hands] == [hand.actions for hand in read_text(STARS)]
    assert hands[0].players[2] == "Zoë"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Hold'em No Limit ($", "Razz Limit ($", "the game is Razz"),
        ("Total pot $200.50", "Total pot $201", "a pot of 201"),
        ("Seat 1: Ann ($100 in chips)", "", "no seat or stack for 'Ann'"),
        ("Hero: calls $2\n", "", "cannot"),
        ("Example", "x" * 1000, "400 characters"),
    ],
    ids=range(5),
)
def test_a_hand_that_cannot_be_read_costs_only_itself(old, new, words, capsys):
    bad, good = read_text(STARS.replace(old, new))
    assert words in bad.problem and "line 1:" in bad.problem
    assert not isinstance(good, BadHand) and capsys.readouterr().err == ""


def test_a_hand_that_stops_early_is_not_finished_for_the_player():
    (hand,) = read_text(STARS.partition("Hero: calls $97")[0])
    assert hand.actions[-1] == "allin" and not hand.decided


def test_the_core_install_reads_them(monkeypatch):
    monkeypatch.setitem(sys.modules, "pokerkit", None)
    assert [hand.payoffs for hand in read_text(STARS)] == [(-50, -10000, 9850), (3100, -3100)]
