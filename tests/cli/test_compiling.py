import subprocess
import sys

import psutil
import pytest

from cardhall.cli.compiling import compile_ahead


def test_at_a_terminal_best_is_compiled_ahead_and_a_script_starts_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDHALL_CACHE", str(tmp_path))
    assert compile_ahead("kuhn") is None
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert compile_ahead("a_game_of_my_own.py") is None
    assert compile_ahead("kuhn").wait() == 0
    assert any(tmp_path.glob("*-_step-*"))


def output(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    return done.stdout


def test_the_warm_ups_compile_what_best_calls_and_nothing_else():
    assert (
        output("""
import cardhall
from cardhall.core.spec import resolve
from cardhall.games.holdem.bots.blueprint.hand_features import _count_grades
from cardhall.poker.depth_limited.passes import iterate
from cardhall.poker.solver.traversal import run_steps

def counts():
    print(*(len(each.signatures) for each in (_count_grades, iterate, run_steps)))

for part in cardhall.game("holdem").spec.warm_ups:
    resolve(part)()
counts()
cardhall.match("holdem", ["best", "call"], deals=4, seed=1)
counts()
""").splitlines()
        == ["1 1 1"] * 2
    )


@pytest.mark.parametrize(("cores", "helpers"), [(1, 0), (2, 1), (16, 4)])
def test_spare_cores_help_once_best_is_wanted_and_stop_with_the_command(cores, helpers):
    before, after = output(f"""
import os, psutil
from cardhall.cli.compiling import NOTICE

os.cpu_count = lambda: {cores}
NOTICE.emit(None)
print(*(child.pid for child in psutil.Process().children()))
import cardhall.games.holdem.bots.best.bot
NOTICE.emit(None), NOTICE.emit(None)
print(*(child.pid for child in psutil.Process().children()))
""").splitlines()
    assert not before and len(after.split()) == helpers
    assert not any(psutil.pid_exists(int(pid)) for pid in after.split())
