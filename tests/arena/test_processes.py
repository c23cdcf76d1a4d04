"""What bots' processes are held to, with and without `fork`, and which files are theirs."""

import functools
import json
import shutil
import sys
import time
import types
from pathlib import Path

import psutil
import pytest
from bot_files import MODES, in_an_empty_folder, in_every_mode, write  # noqa: F401
from support import ROOT, cli, needs, wait_for

import cardhall
from cardhall import CardhallError
from cardhall.arena import planning
from cardhall.arena.execution import block_runner
from cardhall.arena.execution.bundles import pack, pack_all, unpack
from cardhall.arena.outcome import Outcome
from cardhall.arena.storage.description import difference
from cardhall.bots.loading.dependencies import files_of
from cardhall.bots.loading.entry import Entry
from cardhall.bots.process import forker, pipes, services
from cardhall.records.reading import read_hands
from cardhall.support import clusters

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")


@in_every_mode
@pytest.mark.parametrize("error", ["asyncio.CancelledError()", "Unspeakable()"])
def test_whatever_a_bot_raises_is_its_fault(mode, error):
    start = "import asyncio\nclass Unspeakable(Exception):\n    def __str__(self): 1 / 0\n"
    hooks = [f"def {call}: raise {error}\n" for call in ("act(view)", "observe(view)", "close()")]
    write({"b.py": start + "".join(hooks), "c.py": f"{start}raise {error}"})
    name = error.split(".")[-1][:-2]
    assert name in cardhall.match("holdem", ["b.py", "call"], deals=1, **mode)._first_fault().reason
    with pytest.raises(CardhallError, match=f"cannot load c.py: {name}"):
        cardhall.match("holdem", ["c.py", "call"], deals=1, **mode)


@pytest.mark.parametrize("mode", [MODES["here"], MODES["isolated"]])
def test_a_card_is_an_action(mode):
    source = (
        "def act(view): return next((c for c in view.hand if str(c) in view.legal), view.legal[0])"
    )
    write({"b.py": source})
    result = cardhall.match("euchre", ["b.py", "random"], deals=3, seed=1, **mode)
    assert result._first_fault() is None


ESCAPING = """
    import json, os, pathlib, subprocess, sys
    def act(view):
        line = "sleep 100 & echo $! >> orphans"
        subprocess.run(line, shell=True, start_new_session=True, stdout=subprocess.DEVNULL)
        return "fold"
    if __name__ == "__main__":
        for line in sys.stdin:
            asked = json.loads(line)
            answer = {"type": "action", "id": asked.get("id"), "action": act(None)}
            ready = {"type": "ready", "protocol": 1}
            print(json.dumps(answer if "id" in asked else ready), flush=True)
"""


@linux_only
@pytest.mark.parametrize("way", ["worker", "isolated", "crash", "program", "command"])
def test_a_child_in_a_session_of_its_own_ends_with_the_run(way):
    write(
        {"b.py": ESCAPING.replace('return "fold"', "os._exit(1)") if way == "crash" else ESCAPING}
    )
    if way == "command":
        cli("match", "holdem", "b.py", "call", "--deals", 1, "--clock", 0)
    else:
        bot = f"cmd:{sys.executable} b.py" if way == "program" else "b.py"
        cardhall.match("holdem", [bot, "call"], deals=1, clock=60, isolate=way != "worker")

    def gone(pid):
        try:
            return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    orphans = Path("orphans").read_text().split()
    assert orphans
    wait_for(lambda: all(map(gone, orphans)), seconds=20)


@linux_only
def test_without_fork_and_behind_a_launcher_as_on_windows(monkeypatch):
    """The worker's memory is the bot's, though the process that was started is a tiny shell."""
    usual = services.python_command
    launched = lambda name: ["sh", "-c", '"$@"; exit', "sh", *usual(name)]  # noqa: E731
    monkeypatch.setattr(services, "python_command", launched)
    monkeypatch.setattr(forker, "AVAILABLE", False)
    monkeypatch.setattr(pipes, "NativePipes", pipes.ThreadedPipes)
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: type("Used", (), {"rss": 0}))
    write({"b.py": "import time\ndef act(view):\n    hoard = b'x' * 400_000_000; time.sleep(200)"})
    monkeypatch.setenv("CARDHALL_BOT_MEMORY", "300")
    start = time.monotonic()
    result = cardhall.match("holdem", ["b.py", "call"], deals=1, clock=100, restarts=0)
    assert "more than 300 MB" in result._first_fault().reason and time.monotonic() - start < 100


def test_an_isolated_bot_without_fork_plays_the_same(monkeypatch):
    write({"moves.py": "made = []"})
    write(
        {
            "b.py": "from moves import made\n"
            "act = lambda v: v.legal[(made.append(0) or len(made)) % 2]"
        }
    )
    settings = {"deals": 12, "block": 4, "seed": 1}
    usual = cardhall.match("holdem", ["b.py", "call"], **settings).bots[0]
    monkeypatch.setattr(forker, "AVAILABLE", False)
    monkeypatch.setattr(pipes, "NativePipes", pipes.ThreadedPipes)
    bot = cardhall.match("holdem", ["b.py", "call"], isolate=True, clock=60, **settings).bots[0]
    assert (bot.mean, bot.faults) == (usual.mean, usual.faults)


def test_a_spent_time_bank_costs_the_rest_of_one_block(monkeypatch):
    source = """
        import itertools, time
        moves = itertools.count(1)
        def act(view):
            time.sleep(60 * (next(moves) == 3))
            return "call"
    """
    write({"b.py": source})
    monkeypatch.setattr(planning, "plan_run", functools.partial(planning.plan_run, time_bank=0.5))
    settings = {"deals": 2, "block": 1, "restarts": 0, "duplicate": False}
    result = cardhall.match("holdem", ["b.py", "call"], clock=60, **settings)
    assert result.bots[0].faults["timeout"] == 4 and result.bots[0].forfeit is None
    assert "time bank of 0.5 s" in result._first_fault().reason


TELLER = """
    import json, sys
    def note(players, seat):
        with open("seen", "a") as file:
            print(json.dumps([players, seat]), file=file)
    def observe(view): note(view.players, view.seat)
    def act(view): return "call"
    if __name__ == "__main__":
        for asked in map(json.loads, sys.stdin):
            answer = {"type": "ready", "protocol": 1, "observe": True}
            if asked["type"] == "observe":
                note(asked["view"]["players"], asked["view"]["seat"])
            if "id" in asked:
                kind = "done" if asked["type"] == "observe" else "action"
                answer = {"type": kind, "id": asked["id"], "action": "call"}
            print(json.dumps(answer), flush=True)
"""


@pytest.mark.parametrize("way", ["here", "isolated", "program"])
def test_each_opponent_keeps_one_id_wherever_it_sits(way):
    write({"b.py": TELLER})
    bot = f'b=cmd:"{sys.executable}" b.py' if way == "program" else "b.py"
    settings = {"deals": 12, "block": 12, "seed": 1, "duplicate": False, **MODES.get(way, {})}
    cardhall.match("holdem", [bot, "call", "fold", "random"], out="run", **settings)
    seen = [json.loads(line) for line in Path("seen").read_text().splitlines()]
    names = [hand.players for hand in read_hands(Path("run"))]
    pairs = {
        pair
        for (ids, _), row in zip(seen, names, strict=True)
        for pair in zip(ids, row, strict=True)
    }
    assert len(pairs) == 4 and len(set(map(tuple, names))) > 4 and seen[0][0] == [0, 1, 2, 3]


def test_scores_by_rotation_add_up(monkeypatch):
    outcomes, play = [], block_runner.BlockRunner.play
    monkeypatch.setattr(
        block_runner.BlockRunner,
        "play",
        lambda *given: outcomes.append(play(*given)) or outcomes[-1],
    )
    bots = [lambda view: "call", "random"]
    cardhall.match("holdem", bots, deals=9, block=9, seed=1, options={"seats": 3})
    (outcome,) = outcomes
    assert outcome.by_rotation.shape == (9, 3, 2) and outcome.scores.any()
    assert outcome.by_rotation.mean(axis=1) == pytest.approx(outcome.scores)


WITH_DATA = {
    "b.py": """
        import pathlib
        from parts import plan
        LOG = "log.txt"
        def train(): open("move.txt", "w").write("call")
        size = (pathlib.Path(__file__).parent / "data" / "size").read_text()
        def act(view):
            with open(LOG, "a") as log:
                log.write(open(f"move{len(view.hand)}.txt").read())
            return plan.MOVE
    """,
    "parts/plan.py": "MOVE = open('move.txt').read()",
    **dict.fromkeys(["move.txt", "move2.txt", "data/size", "log.txt", "notes.txt"], "call"),
}


@pytest.mark.parametrize("name", ["parts/plan.py", "move.txt", "move2.txt", "data/size"])
def test_a_resume_notices_each_of_a_bots_files_and_no_other(name):
    def run():
        return cardhall.match("holdem", ["b.py", "call"], deals=2, seed=1, out="run", resume=True)

    write(WITH_DATA)
    run()
    write({"notes.txt": "changed", "parts/notes.txt": "new"})
    run()
    write({name: WITH_DATA[name] + " "})
    with pytest.raises(CardhallError, match=rf"b has changed \({name}\)"):
        run()


def test_a_folder_entry_owns_all_but_runs_and_tools():
    names = ["bot.py", "any/thing.bin", ".git/x", "run/blocks.jsonl", "env/pyvenv.cfg"]
    write({f"alice/{name}": "" for name in names})
    assert [path.name for path in files_of(Entry("alice"))] == ["bot.py", "thing.bin"]


def test_a_shipped_bot_needs_nothing_that_stayed_behind(tmp_path, monkeypatch):
    write({f"home/{name}": text for name, text in WITH_DATA.items()})
    monkeypatch.chdir("home")
    bundle = pack(entry := Entry("b.py"), files_of(entry))
    monkeypatch.chdir(tmp_path)
    shutil.rmtree("home")
    view = cardhall.game("holdem").deal(seed=1).view(1)
    assert unpack(entry, bundle, tmp_path / "far").make(None).act(view) == "call"


@linux_only
def test_a_confined_bot_is_shipped_without_what_it_may_not_read():
    write({"me/bot.py": "'../secret'", "me/data": "", "me/rival.py": "", "secret": ""})
    Path("me/link").symlink_to("../secret")
    entries = [Entry("me"), Entry("me/rival.py")]
    plan = types.SimpleNamespace(entries=entries, sandbox=True, out_of_reach=())
    assert [path.name for path in pack_all(plan)[0].files] == ["bot.py", "data"]


def test_a_run_halted_by_the_first_release_resumes(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests" / "samples" / "run-1-helpers", tmp_path / "x"))

    def run(**more):
        return cardhall.match("holdem", ["dice.py", "call"], deals=6, block=2, seed=1, **more)

    def blocks(folder):
        with Path(folder, "blocks.jsonl").open() as lines:
            return [Outcome.from_dict(json.loads(line)).scores[:, 0].tolist() for line in lines]

    # That release gave the bot other random numbers, so a new run differs in the stored blocks.
    stored, _ = blocks("run"), run(out="new")
    result, whole = run(out="run", resume=True), stored + blocks("new")[2:]
    assert len(stored) == 2 and blocks("run") == whole
    assert (result.deals, result.bots[0].mean) == (6, pytest.approx(sum(map(sum, whole)) / 6))
    assert [hand.notes["deal"] for hand in cardhall.load_hands("run")] == sorted([*range(1, 7)] * 2)
    assert run(out="run", resume=True).to_dict() == result.to_dict()
    Path("chances.py").write_text("FOLD = 0.9\n")
    with pytest.raises(CardhallError, match="dice has changed"):
        run(out="run", resume=True)


def test_a_users_game_is_compared_by_its_own_source_where_the_run_has_that(caplog):
    now = {"game": "whist", "game source": "new"}
    assert difference({**now, "game source": "old"}, now) == "the game source changed"
    assert difference({"game": "whist", "game code": "of an earlier release"}, now) is None
    assert "cannot be compared" in caplog.text


def test_a_cluster_that_loses_its_last_worker_says_so_and_gives_up(monkeypatch, caplog):
    distributed = needs("distributed")
    monkeypatch.setattr(clusters, "WORKER_SECONDS", 1)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    local |= {"worker_dashboard_address": "127.0.0.1:0", "processes": False}
    write(
        {"me/bot.py": "open('move'); act = lambda view: open(__file__ + '.x', 'w')", "me/move": ""}
    )
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **local) as dask:
        address = dask.scheduler_address
        if sys.platform == "linux":
            result = cardhall.match(
                "holdem", ["me", "call"], deals=1, sandbox=True, cluster=address
            )
            assert "PermissionError" in result._first_fault().reason
        with pytest.raises(CardhallError, match=r"no worker for 1 s.*--resume"):
            cardhall.match(
                "holdem",
                ["call", "call"],
                deals=10**9,
                cluster=address,
                progress=lambda done, total: done and dask.scale(0),
            )
    assert "no worker left" in caplog.text
