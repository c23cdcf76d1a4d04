"""Findings are priced with the run's own bots, and only with those that the user vouches for."""

import json
import shutil
from pathlib import Path

import pytest
from support import cli

import cardhall
from cardhall import CardhallError
from cardhall.bots.sandbox.availability import require_sandbox

TAG = Path(__file__).with_name("tag.py")
PASSIVE = "def act(view):\n    return view.legal[0]\n"
LEAVES_A_MARK = "import pathlib\npathlib.Path({!r}).touch()\n" + PASSIVE
# It folds only once it has seen three hands, which no fresh start has.
LEARNER = """
class Learner:
    hands = 0
    def observe(self, view):
        self.hands += 1
    def act(self, view):
        return view.legal[-1 if self.hands < 3 and "fold" in view.legal else 0]
"""


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)


def bettor(view):
    return view.legal[-1]


def play(rival, **settings):
    Path("meek.py").write_text(PASSIVE)
    Path("rival.py").write_text(rival)
    settings = {"deals": 400, "seed": 1, "out": "run"} | settings
    cardhall.match("kuhn", ["meek.py", "rival.py"], **settings)


def leaks(run="run", **options):
    return cardhall.leaks(run, player="meek", baseline=bettor, all_spots=True, **options)


def cost_of_checking(found):
    (finding,) = [each for each in found.findings if "check" in each.action]
    return finding.replayed, finding.cost


def test_a_finding_is_priced_against_the_real_opponent(monkeypatch, tmp_path):
    play(PASSIVE)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    found = leaks(tmp_path / "run")
    replayed, cost = cost_of_checking(found)
    # The rival checks too, so meek could bet in every hand: 1 in place of 0.
    assert replayed and cost.holds(1) and cost.high - cost.low < 0.6
    assert "with the bots of the run" in found.notes[0]
    assert leaks(tmp_path / "run") == found


def test_a_bot_that_learns_is_replayed_with_what_it_had_seen():
    play(LEARNER, block=25)
    replayed, cost = cost_of_checking(leaks())
    assert replayed and cost.holds(22 / 25) and cost.low > 0.5


def test_a_strangers_folder_runs_no_code(tmp_path):
    mark = tmp_path / "mark"
    play(LEAVES_A_MARK.format(str(mark)))
    mark.unlink()
    shutil.rmtree(tmp_path / "state")
    found = leaks()
    assert not cost_of_checking(found)[0] and not mark.exists()
    assert "meek is not at hand (name each such bot with --bot)" in found.notes[0]
    words = "leaks", "run", "--player", "meek", "--baseline", "random", "--all-spots", "--json"
    named = json.loads(cli(*words, "--bot", "meek.py", "--bot", "rival.py").stdout)
    assert named["findings"][0]["replayed"] and mark.exists()
    with pytest.raises(CardhallError, match="did you mean rival"):
        leaks(bots=["rivel=rival.py"])


def test_a_report_runs_the_bots_unless_it_is_told_not_to(tmp_path):
    mark = tmp_path / "mark"
    play(LEAVES_A_MARK.format(str(mark)))
    mark.unlink()
    words = "report", "run", "--player", "meek", "--all-spots"
    cli(*words, "--no-replay")
    assert Path("run/report.html").exists() and not mark.exists()
    cli(*words)
    assert mark.exists()


def test_an_edit_to_the_run_or_to_a_bot_stops_the_replay(tmp_path):
    play(PASSIVE)
    shutil.copytree("run", "copy")
    assert cost_of_checking(leaks("copy"))[0]
    assert not cost_of_checking(leaks("copy", replay=False))[0]
    described = Path("copy/run.json")
    described.write_text(described.read_text().replace("rival.py", "other.py"))
    assert "not at hand" in leaks("copy").notes[0]
    described.write_text('{"format": "cardhall-run", "version": 1, "bots": 3}')
    assert "damaged" in leaks("copy").notes[0]
    Path("rival.py").write_text(LEAVES_A_MARK.format(str(tmp_path / "mark")))
    assert "rival has changed or moved" in leaks().notes[0] and not Path("mark").exists()


def test_a_confined_bot_is_replayed_in_the_sandbox(tmp_path):
    try:
        require_sandbox()
    except CardhallError as error:
        pytest.skip(str(error))
    # Let loose, it could read the run, and would then call every bet.
    spy = f"""
try:
    LOOSE = bool(open({str(tmp_path / "run/run.json")!r}).read())
except OSError:
    LOOSE = False
def act(view):
    return view.legal[-LOOSE]
"""
    play(spy, sandbox=True, deals=200)
    replayed, cost = cost_of_checking(leaks())
    assert replayed and cost.low > 0.5


def test_bots_too_slow_to_replay_are_not_asked():
    play(PASSIVE)
    result = json.loads(Path("run/result.json").read_text())
    result["bots"][1]["seconds"] = result["bots"][1]["decisions"]
    Path("run/result.json").write_text(json.dumps(result))
    found = leaks()
    assert not cost_of_checking(found)[0] and "too slow" in found.notes[0]


def overlaps(cost, low, high):
    return cost.low < high and low < cost.high


@pytest.mark.slow
def test_a_tight_bots_big_blind_at_six_seats():
    bots, table = [str(TAG), "equity"], {"seats": 6}
    tag = cardhall.match("holdem", bots, options=table, deals=1000, seed=14, out="r6").bots[0]
    usual, full = (cardhall.leaks("r6", player="tag", all_spots=on) for on in (False, True))
    assert (usual.result.low, usual.result.high) == pytest.approx((tag.low, tag.high))
    assert usual.findings == full.findings and "play much as" not in str(usual.notes)
    habit = "folds", "in the big blind facing a raise"
    (folds,) = [each for each in full.findings if (each.action, each.situation) == habit]
    assert folds.replayed and "medium hands" in folds.holdings and overlaps(folds.cost, 2.6, 7.4)


@pytest.mark.slow
def test_betting_strong_hands_on_the_turn_is_not_called_costly():
    cardhall.match("holdem", [str(TAG), "equity"], deals=5000, seed=1, out="r1")
    findings = cardhall.leaks("r1", player="tag").findings
    assert findings and all(each.replayed for each in findings)
    habit = "bets", "on the turn when nobody has bet"
    assert all(each.cost.holds(0.5) for each in findings if (each.action, each.situation) == habit)
