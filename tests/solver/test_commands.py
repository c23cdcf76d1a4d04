"""`cardhall solve`, `preflop`, `push-fold` and `icm`."""

import json
import re
import shlex

import pytest
from typer.testing import CliRunner

from cardhall import CardhallError, poker
from cardhall.cli.main import app
from cardhall.poker.solver import cfr

SPOT = "QQ AA,43s --board AhKd9c7s2d --pot 100 --stack 100 --bets 'ip: allin'"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line, **env):
    return CliRunner().invoke(app, shlex.split(line), catch_exceptions=False, env=env)


def test_solving_saving_locking_and_exporting(tmp_path):
    first = json.loads(run(f"solve {SPOT} --max-iterations 3 --out a --json").stdout)
    assert json.loads(run("solve --open a --json").stdout) == first
    later = json.loads(run("solve --open a --target 0.0001 --json --node check,allin").stdout)
    assert later["exploitability"] <= 0.0001 < first["exploitability"]
    assert later["node"]["oop"]["strategy"] == pytest.approx([0.5, 0.5], abs=0.01)

    lock = "--lock 'check, bet 100: call = QQ:0.2; fold = rest'"
    text = run(f"solve --open a {lock} --node check --hands 4s3s --export n.csv").stdout
    assert re.search(r"4s3s +1\.00 +0\.0% +0% +0\.0 +100% +60\.0", text)
    assert (tmp_path / "n.csv").read_text().startswith("player,hand,")


def test_the_grid_is_coloured_only_on_a_terminal():
    assert "\x1b" not in run("push-fold 10").stdout
    coloured = run("push-fold 10", FORCE_COLOR="1", TERM="xterm-256color", NO_COLOR=None).stdout
    rows = [line for line in coloured.splitlines() if line.count("\x1b[") > 13]
    assert len(rows) == 26
    assert re.sub(r"\x1b\[[\d;]*m", "", rows[0]).split()[:3] == ["AA", "AKs", "AQs"]
    assert re.findall(r"48;[\d;]+", rows[0])[0] != re.findall(r"48;[\d;]+", rows[12])[-6]
    assert json.loads(run("push-fold 10 --json").stdout) == poker.push_fold(10).to_dict()


def test_ctrl_c_saves_what_there_is(monkeypatch):
    discounts = cfr.discounts

    def interrupting(iteration):
        if iteration == 5:
            raise KeyboardInterrupt
        return discounts(iteration)

    monkeypatch.setattr(cfr, "discounts", interrupting)
    result = run(f"solve {SPOT}")
    assert result.exit_code == 130
    assert "4 iterations" in result.stdout
    assert "--open interrupted-1.solution" in result.stderr
    assert poker.Solution.open("interrupted-1.solution").iterations == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("AA KK --pot 5", "missing --board, --stack"),
        ("--open nothing", "cannot read nothing"),
        ("--open a --pot 5", "takes the spot from its file"),
        (f"{SPOT} --out no/folder", "cannot write"),
        (f"{SPOT} --export n.txt", r"\.csv or \.json"),
        (f"{SPOT} --node 'bet 5'", "not in the tree"),
        (f"{SPOT} --hands 72o", "holds nothing of '72o'"),
        (f"{SPOT} --lock 'check = 1'", "cannot read the lock"),
    ],
)
def test_mistakes_are_refused_before_any_solving(line, message, monkeypatch):
    monkeypatch.delattr(cfr.Solver, "run")
    with pytest.raises(CardhallError, match=message):
        run(f"solve {line}")


def test_a_chart_is_shown_saved_and_locked():
    text = run("preflop --node 'button opens, BB' --hands AA").stdout
    assert "BTN raise 2.5, SB fold · pot 4 · BB to act" in text
    assert "chooses to call" in text
    assert re.search(r"\nAA +1\.00 +0% +0\.00", text)
    table = "--stack 20,9,14 --ante 0.1 --prizes 65,35"
    first = json.loads(run(f"preflop {table} --out a --json").stdout)
    twin = poker.preflop(stack=[20, 9, 14], ante=0.1, prizes=[65, 35])
    assert first == twin.to_dict() | {"node": twin.node().to_dict()}
    assert json.loads(run("preflop --open a --json").stdout) == first
    locked = json.loads(run("preflop --open a --lock 'button: allin = 1' --json").stdout)
    assert locked["first_in"][0] == pytest.approx(1)
    assert "no advice" in run("preflop --node raise,call,call,call").stdout


def test_push_or_fold_at_a_table_and_the_prize_shares():
    text = run("push-fold 12 5 30 9 --prizes 50,30,20").stdout
    assert re.search(r"\nSB +30 +100\.0% +38\.\d+ +0\.0000", text)
    assert re.search(
        r"5,000 +50\.00% +38\.3929", run("icm 5000 3000 2000 --prizes 50,30,20").stdout
    )
    assert "95% intervals" in run(f"icm {'5 ' * 21} --prizes 2,1 --trials 100").stdout
    with pytest.raises(CardhallError, match="write 5000 and not 5,000"):
        run("icm 5,000 3,000 --prizes 1")


def test_solve_takes_a_line():
    line = "solve 'six seats, button opens, big blind calls' --board Ks7h2d3c4c --bets none --json"
    found = json.loads(run(line).stdout)
    assert (found["pot"], found["stack"]) == (55, 975)
    with pytest.raises(CardhallError, match="a line gives the pot"):
        run(f"{line} --pot 10")
