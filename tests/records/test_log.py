import pytest
from support import ROOT, cli

import cardhall
from cardhall.records.hand import BadHand
from cardhall.records.reading import read_hands, read_text
from cardhall.records.replay import replay

SAMPLE = (ROOT / "tests" / "samples" / "log-1.jsonl").read_text(encoding="utf-8")


def test_the_stored_sample_replays_in_every_game():
    played = [replay(hand) for hand in read_text(SAMPLE)]
    assert not any(each.problem for each in played)
    assert {each.hand.game.name for each in played} == {
        "holdem",
        "euchre",
        "kariba",
        "kuhn",
        "leduc",
    }


def test_a_log_from_a_windows_editor(tmp_path):
    (tmp_path / "log.txt").write_bytes(SAMPLE.replace("\n", "\r\n\r\n").encode("utf-16"))
    assert list(read_hands(tmp_path / "log.txt")) == list(read_text(SAMPLE))


def test_a_torn_last_line_loses_that_hand_only():
    *whole, torn = read_text(SAMPLE[:-20])
    assert whole == list(read_text(SAMPLE))[:-1]
    assert isinstance(torn, BadHand) and "this one hand is lost" in torn.problem


def test_a_tampered_result_and_a_newer_version_are_noticed():
    hand = next(read_text(SAMPLE.replace('"payoffs":[', '"payoffs":[999,0],"was":[', 1)))
    assert "the play gives" in replay(hand).problem
    with pytest.raises(cardhall.CardhallError, match="upgrade Cardhall"):
        list(read_text(SAMPLE.replace('"version":1', '"version":2')))


def test_our_hands_convert_to_phh_and_back(tmp_path):
    cardhall.match("holdem", ["random", "tight", "call"], games=1, seed=1, out=tmp_path)
    cli("replay", tmp_path, "--out", tmp_path / "hands.phhs")
    for ours, phh in zip(read_hands(tmp_path), read_hands(tmp_path / "hands.phhs"), strict=True):
        won = dict(zip(ours.players, ours.payoffs, strict=True))
        assert phh.replay().payoffs == tuple(won[name] for name in phh.players)


@pytest.mark.parametrize("start", ["```json\n", "[\n", "// hands\n"])
def test_another_kind_of_file_is_refused_as_such(start):
    with pytest.raises(cardhall.CardhallError, match=r"line 1, .* does not start a hand log"):
        list(read_text(start + SAMPLE))
