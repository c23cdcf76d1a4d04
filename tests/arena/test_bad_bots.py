"""A broken bot costs only itself."""

import json
import shutil
import subprocess
import sys

import psutil
import pytest
from support import CARDHALL, ROOT, cli, missing, wait_for

import cardhall

ON_ACES = """
import ctypes, os, time
def act(view):
    if view.street == "preflop" and view.hand[0].rank == 14:
        {}
    return "call"
"""
ACCIDENTS = {
    "loops": ("while True: pass", "timeout", "no answer within"),
    "late": ("time.sleep(2.2)", "timeout", "no answer within"),
    "exits": ("os._exit(3)", "crash", "status 3"),
    "segfaults": ("ctypes.string_at(0)", "crash", "signal 11|status 0x"),
    "bloats": ("hoard = b'x' * 900_000_000; time.sleep(60)", "crash", "MB of memory"),
}


@pytest.mark.parametrize("isolate", [False, True])
@pytest.mark.parametrize("accident", ACCIDENTS)
def test_an_accident_costs_one_move(tmp_path, monkeypatch, accident, isolate):
    code, kind, reason = ACCIDENTS[accident]
    monkeypatch.setenv("CARDHALL_BOT_MEMORY", "400")
    for name, line in (("broken", code), ("twin", "return 'no'")):
        (tmp_path / f"{name}.py").write_text(ON_ACES.format(line))
    settings = {"deals": 6, "seed": 2, "clock": 2 if kind == "timeout" else 50}
    result = cardhall.match(
        "holdem", [tmp_path / "broken.py", "raise"], isolate=isolate, **settings
    )
    twin = cardhall.match("holdem", [tmp_path / "twin.py", "raise"], deals=6, seed=2).bots[0]
    assert result.bots[0].mean == twin.mean
    assert result.bots[0].faults[kind] == twin.faults["illegal"] > 0
    assert not any(result.bots[1].faults.values()) and result.bots[0].forfeit is None
    with pytest.raises(ValueError, match=reason):
        raise ValueError(result._first_fault().reason)


def test_past_the_limit_a_bot_forfeits_whatever_the_jobs(tmp_path):
    (tmp_path / "b.py").write_text(ON_ACES.format("os._exit(1)"))
    settings = {"deals": 60, "block": 10, "seed": 1, "restarts": 3, "isolate": True}
    one, two = (
        cardhall.match("holdem", [tmp_path / "b.py", "tight"], jobs=jobs, **settings)
        for jobs in (1, 2)
    )
    assert one.to_dict() == two.to_dict()
    assert one.deals == 60 and "more than 3 times" in one.bots[0].forfeit


@pytest.mark.parametrize("flags", [[], ["--isolate"], ["--clock", "0"]])
def test_printing_never_corrupts_json(tmp_path, flags):
    (tmp_path / "b.py").write_text(
        "import os\nprint('loading')\n"
        "def act(view):\n    print('x' * 9999)\n    os.write(1, b'{')\n    return 'call'\n"
    )
    done = cli("match", "holdem", tmp_path / "b.py", "call", "--deals", 30, "--json", *flags)
    assert not any(json.loads(done.stdout)["bots"][0]["faults"].values())
    assert "--clock" in flags or len(done.stderr) < 1_100_000


def test_the_javascript_example_plays_as_its_python_twin():
    if not shutil.which("node"):
        missing("node is not installed")
    bots = [f'cmd:node "{ROOT / "examples" / "bot.js"}"', ROOT / "examples" / "mybot.py"]
    script, twin = (
        cardhall.match("holdem", [bot, "tight"], deals=60, seed=1).bots[0] for bot in bots
    )
    assert (script.mean, script.faults) == (twin.mean, twin.faults) and script.mean


PROGRAM = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({{"type": "ready", "protocol": 1}}), flush=True)
    else:
        answer = {{"type": "action", "id": message["id"], "action": "call"}}
        {}
        print(json.dumps(answer), flush=True)
"""


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("print('thinking'); print(json.dumps({**answer, 'id': -1, 'action': 'x'}))", None),
        ("answer['action'] = 5", "illegal"),
        ("while True: print('x' * 999)", "crash"),
    ],
)
def test_programs_that_bend_the_protocol(tmp_path, line, kind):
    (tmp_path / "p.py").write_text(PROGRAM.format(line))
    spec = f'cmd:"{sys.executable}" "{tmp_path / "p.py"}"'
    faults = cardhall.match("holdem", [spec, "raise"], deals=1, seed=1, clock=60).bots[0].faults
    assert {name for name, count in faults.items() if count} == {kind} - {None}


@pytest.mark.parametrize("flags", [[], ["--isolate", "--jobs", "2"]])
def test_no_process_outlives_a_killed_run(tmp_path, flags):
    (tmp_path / "b.py").write_text(
        "import pathlib, subprocess, sys\n"
        "def act(view):\n"
        "    subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(200)'])\n"
        "    pathlib.Path('started').touch()\n"
        "    while True: pass\n"
    )
    command = [*CARDHALL, "match", "holdem", "b.py", "call", "--clock", "200", *flags]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as run:
        try:
            wait_for((tmp_path / "started").exists)
            family = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.kill()

    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert len(family) >= 3
    wait_for(lambda: all(map(gone, family)), seconds=30)


def test_check_reports_the_view_that_caused_a_fault(tmp_path):
    (tmp_path / "b.py").write_text("def act(view):\n    return f'raise {view.max_raise + 0}'\n")
    report = cli("check", "holdem", tmp_path / "b.py", status=1).stdout
    assert "FAIL  too few chips" in report and "It saw:" in report and 'b.py", line 2' in report
    assert "no faults" in cli("check", "holdem", ROOT / "examples" / "mybot.py").stdout
