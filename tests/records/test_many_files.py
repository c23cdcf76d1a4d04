"""Folders, zips and repeats; and `replay`'s filters, `--ask` and Python twin."""

import io
import json
import random
import shutil
import zipfile

import pytest
from site_texts import TEXTS
from support import ROOT
from typer.testing import CliRunner

import cardhall
from cardhall import CardhallError
from cardhall.cli.main import app
from cardhall.net.server.site import uploads
from cardhall.records.api import load_hands
from cardhall.records.steps import stepped

SAMPLES = ROOT / "tests" / "samples"
HISTORIES = SAMPLES / "histories"


def replay(*args, status=0):
    done = CliRunner().invoke(app, ["replay", *map(str, args)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def lines_of(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def sample(name):
    return (HISTORIES / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "first"
    cardhall.match("holdem", ["call", "random"], deals=15, seed=1, jobs=1, out=folder)
    return folder


def test_repeats_are_found_in_memory_and_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr("cardhall.records.many_files._KEPT_IN_MEMORY", 1)
    texts = [TEXTS[name] for name in ("control.txt", "rake.txt")]
    (tmp_path / "h.txt").write_text("\n".join(texts * 2), "utf-8")
    hands = cardhall.load_hands(tmp_path / "h.txt")
    assert len(list(hands)) == hands.tally.repeats >= 2


def test_a_folder_with_a_zip_a_run_repeats_and_other_files(tmp_path, run):
    shutil.copytree(run, tmp_path / "runs" / "a")
    shutil.copytree(run, tmp_path / "runs" / "copy")
    (tmp_path / "march.txt").write_text(sample("control.txt") + sample("rake.txt"), "utf-16")
    (tmp_path / "notes.txt").write_text("Fold more.")
    (tmp_path / "photo.jpg").write_bytes(random.Random(1).randbytes(5000))
    (tmp_path / ".DS_Store").write_bytes(b"\0\1")
    members = {name: sample(name) for name in ("rake.txt", "control.xml", "other-sites.ohh")}
    members |= {"__MACOSX/._rake.txt": "x", "run/run.json": "{}"}
    members["run/hands.jsonl"] = (run / "hands.jsonl").read_bytes()
    (tmp_path / "saved.ZIP").write_bytes(zipped(members))
    done = replay(tmp_path, "--json")
    assert len(lines_of(done)) == 34 and lines_of(done)[2]["file"].endswith("ZIP/control.xml")
    assert done.stderr.endswith("34 hands: 34 verified. 61 repeats left out. 2 files not read.\n")
    assert "notes.txt: line 1, 'Fold more.', does not start" in done.stderr


def test_equal_hands_of_a_run_are_no_repeats(tmp_path):
    cardhall.match("kuhn", ["random", "random"], deals=100, seed=1, jobs=1, out=tmp_path)
    assert len(list(load_hands(tmp_path, HISTORIES / "control.txt"))) == 201


def test_a_cut_copy_does_not_hide_the_whole_hand(tmp_path):
    (tmp_path / "a.txt").write_text(sample("rake.txt").partition("*** SUMMARY")[0])
    (tmp_path / "b.txt").write_text(sample("rake.txt"))
    assert replay(tmp_path, status=1).stdout.endswith("2 hands: 1 verified, 1 cut short.\n")


def test_the_tally_says_why_hands_were_not_read():
    hands = load_hands(HISTORIES)
    assert len(list(hands)) == len(list(hands)) == 22
    assert hands.tally.to_dict() == {
        "hands": 23,
        "verified": 22,
        "rake_inferred": 0,
        "undecided": 0,
        "unchecked": 0,
        "refused": {"wrong": 1},
        "repeats": 1,
        "unread_files": 0,
    }


def test_a_damaged_zip_costs_no_other_file(tmp_path):
    whole, rng = (
        zipped({"a.txt": sample("rake.txt"), "b.xml": sample("control.xml")}),
        random.Random(1),
    )
    for _ in range(150):
        content = bytearray(whole[: rng.choice([len(whole), rng.randrange(len(whole))])] or b"x")
        content[rng.randrange(len(content))] = rng.randrange(256)
        (tmp_path / "a.zip").write_bytes(content)
        *_, last = load_hands(tmp_path / "a.zip", HISTORIES / "control.txt")
        assert last.notes["id"] == "900000000001"
    (tmp_path / "a.zip").write_bytes(whole[:-30])
    assert "a.zip: it cannot be read" in replay(tmp_path, HISTORIES / "rake.txt", status=1).stderr


def test_a_lone_file_that_is_no_history_and_an_empty_folder_are_refusals(tmp_path):
    with pytest.raises(CardhallError, match="there are no hands"):
        replay(tmp_path)
    (tmp_path / "notes.txt").write_text("# Notes\nFold more.")
    with pytest.raises(CardhallError, match=r"notes\.txt: line 1.*poker site's history"):
        replay(tmp_path / "notes.txt")


def test_one_players_hands_with_the_biggest_loss_first(run):
    found = lines_of(replay(run, "--player", "CALL", "--sort", "loss", "--json"))
    results = [hand["payoffs"][hand["players"].index("call")] for hand in found]
    assert len(results) == 30 and results == sorted(results) and results[0] < 0 < results[-1]
    shown = replay(run, "--player", "call", "--sort", "loss").stdout
    assert shown.startswith(f"Hand {found[0]['hand']} ") and shown.count("Result:") == 10
    found = lines_of(replay(HISTORIES, "--player", "vetch", "--json", status=1))
    assert sum(hand["ok"] for hand in found) == 4
    with pytest.raises(CardhallError, match="needs --player"):
        replay(run, "--sort", "loss")


def test_a_bot_agrees_with_its_own_hands_and_another_differs(run, tmp_path):
    assert "call differs at 0 of" in replay(run, "--player", "call", "--ask", "call").stdout
    (tmp_path / "meek.py").write_text(
        "def act(view):\n    print('thinking')\n    return 'fold' if view.to_call else 'CHECK'\n"
    )
    hands = lines_of(replay(run, "--player", "call", "--ask", tmp_path / "meek.py", "--json"))
    answers = [answer for hand in hands for answer in hand["answers"]]
    assert {(a["recorded"], a["action"], a["differs"]) for a in answers} == {
        ("check", "check", False),
        ("call", "fold", True),
    }
    shown = replay(HISTORIES / "rake.txt", "--player", "cedar9", "--ask", tmp_path / "meek.py")
    assert "Action 3, after “birchy folds”: cedar9 chose call; meek now says fold" in shown.stdout


def test_a_bot_is_asked_in_this_process_and_never_about_unknown_cards():
    seen = []

    def act(view):
        seen.append(" ".join(map(str, view.hand)))
        return "raise 1"

    answers = list(load_hands(HISTORIES / "control.txt").ask(act))
    assert set(seen) == {"Ac Qd", "9h 8c"} and all("minimum" in a.illegal for a in answers)
    with pytest.raises(ZeroDivisionError):
        list(load_hands(HISTORIES / "control.txt").ask(lambda view: 1 / 0))


def test_a_misdeal_has_no_known_cards_and_so_no_decisions(tmp_path):
    (tmp_path / "euchre.log").write_text('"misdeal"\n')
    (hand,) = hands = load_hands(tmp_path / "euchre.log")
    assert not any(map(hand.knows_cards, range(4)))
    assert list(hand.decisions()) == list(hands.ask("random")) == []


def test_a_runs_hands_from_python(run):
    hands = list(load_hands(run, player="call"))
    total = sum(hand.payoffs[hand.players.index("call")] for hand in hands)
    result = json.loads((run / "result.json").read_text())["bots"][0]
    assert total / len(hands) * 50 == pytest.approx(result["mean"])
    assert [each.action for each in hands[0].decisions()] == list(hands[0].actions)


def test_the_browser_is_given_a_zips_hands_with_their_real_results():
    content = zipped({name: sample(name) for name in ("rake.txt", "run-twice.txt")})
    raked, twice = (
        stepped(uploads.UploadedHand(**json.loads(json.dumps(entry))).played(), 2)
        for entry in uploads.read_batch(content, 1)["hands"]
    )
    assert raked["steps"][-1]["view"]["payoffs"] == [-50, -1700, 1595]
    assert raked["steps"][-1]["view"]["stacks"] == [9950, 8300, 11595]
    assert (raked["remarks"], raked["known_seats"], raked["note"]) == (["Rake: 1.55"], [1, 2], None)
    assert twice["remarks"] == ["Run again: Js 7d 3h 5c 8s"]
    with pytest.raises(CardhallError, match="the zip holds more than"):
        uploads.read_batch(zipped({"a.txt": " " * (uploads.MAX_UNZIPPED_BYTES + 1)}), 1)
