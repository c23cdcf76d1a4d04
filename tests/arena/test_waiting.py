"""Bots that wait: coroutines, hands at once, outages, and stops that lose little."""

import asyncio
import collections
import json
import random
import socket
import subprocess
import threading
import time
import urllib.error
import urllib.request

import httpx
import numpy as np
import pytest
from networking import HOST, free_port
from support import CARDHALL, cli, wait_for

import cardhall
from cardhall.bots.outages import halt_for
from cardhall.games.holdem.bridges.http_player import PlayerServer

DRAWS = """
import asyncio, json, random, time
import numpy as np
from random import choice
own = random.Random()
seen = []
{more}
{head} act(view):
    first = random.random() + np.random.rand()
    {wait}(time.time_ns() % 3 / 2000)
    json.loads("1")
    luck = first + own.random() + len(seen) / 10 + random.random()
    return (choice(view.legal) if luck > 2.2 else "call"), f"{{luck}} {{view.hand_id}}"
{head} observe(view):
    seen.append(view.payoffs)
"""
WAYS = {
    "blocking": {"head": "def", "wait": "time.sleep", "more": ""},
    "coroutine": {"head": "async def", "wait": "await asyncio.sleep", "more": ""},
    "helper": {"head": "async def", "wait": "await asyncio.sleep", "more": "import parts"},
}


def written(folder, way):
    (folder / "parts.py").write_text("import random\nrandom.random()\n")
    (folder / f"{way}.py").write_text(DRAWS.format(**WAYS[way]))
    return str(folder / f"{way}.py")


def faults(result):
    return sum(count for bot in result.bots for count in bot.faults.values())


@pytest.mark.parametrize(
    ("ways", "settings"),
    [
        (["blocking", "coroutine"], {"deals": 12, "block": 4}),
        (["helper", "blocking"], {"deals": 4, "block": 2}),
        (["coroutine", "tight"], {"deals": 6, "block": 2, "adjust": True, "clock": 60}),
        (["coroutine", "call"], {"deals": 4, "block": 2, "isolate": True}),
        (["blocking", "raise"], {"games": 4, "options": {"stack": 10}}),
    ],
)
def test_concurrency_changes_neither_the_result_nor_the_log(tmp_path, ways, settings, caplog):
    bots = [written(tmp_path, way) if way in WAYS else way for way in ways]
    one, many = (
        cardhall.match("holdem", bots, seed=5, out=tmp_path / str(n), concurrency=n, **settings)
        for n in (1, 4)
    )
    assert one.to_dict() == many.to_dict() and not faults(one) and not caplog.records
    logs = [(tmp_path / name / "hands.jsonl").read_text() for name in "14"]
    assert logs[0] == logs[1] and "action_notes" in logs[0]
    assert not (tmp_path / "4" / "unfinished").exists()


def test_functions_from_python_keep_their_numbers_and_leave_the_callers():
    own = random.Random(1)

    def from_globals(view):
        time.sleep(time.time_ns() % 3 / 2000)
        return view.legal[(random.randrange(9) + np.random.randint(9)) % len(view.legal)]

    def from_its_own(view):
        return own.choice(view.legal)

    before = random.getstate(), own.getstate(), random.choice, np.random.randint
    for bot in (from_globals, from_its_own):
        settings = {"deals": 12, "block": 6, "seed": 1}
        one, many = (
            cardhall.match("leduc", [bot, "random"], concurrency=n, **settings) for n in (1, 4)
        )
        assert one.to_dict() == many.to_dict()
    assert before == (random.getstate(), own.getstate(), random.choice, np.random.randint)


def test_a_tournament_and_a_contest_take_concurrency(tmp_path):
    bots, settings = [written(tmp_path, "coroutine"), "tight", "call"], {"deals": 2, "seed": 1}
    one, many = (cardhall.tournament("holdem", bots, concurrency=n, **settings) for n in (1, 3))
    assert one.to_dict() == many.to_dict() and not faults(one)
    cup = cardhall.contest.new(tmp_path / "cup", deals=2, house=["call"])
    (tmp_path / "ada.py").write_text("async def act(view):\n    return 'call', 'why not'\n")
    cardhall.contest.add(cup, [tmp_path / "ada.py"])
    result = cardhall.contest.run(cup, concurrency=2, sandbox=False)
    assert len(result.bots) == 2 and not faults(result)


@pytest.mark.parametrize("is_coroutine", [False, True])
def test_so_many_hands_are_in_play_and_each_start_sees_its_own_in_order(is_coroutine):
    """Nobody gets past a barrier until all eight are waiting at it."""
    barrier, lives, waiting = (asyncio if is_coroutine else threading).Barrier(8), [], set()

    class Remembering:
        def __init__(self):
            lives.append(ends := [])
            self.observe = lambda view: ends.append((view.hand_id, view.board))

        def enter(self, view):
            waiting.add(view.hand_id)
            assert len(waiting) <= 8

        def act(self, view):
            self.enter(view)
            barrier.wait(30)
            waiting.remove(view.hand_id)
            return "call"

    class Awaiting(Remembering):
        async def act(self, view):
            self.enter(view)
            await asyncio.wait_for(barrier.wait(), 30)
            waiting.remove(view.hand_id)
            return "call"

    bot = Awaiting if is_coroutine else Remembering
    result = cardhall.match("holdem", [bot, "call"], deals=24, block=3, concurrency=8, patience=0)
    assert not faults(result) and len(lives) == 16
    for life in lives:
        ids, boards = zip(*life, strict=True)
        assert ids == tuple(range(ids[0], ids[0] + 3)) and len(set(boards)) == 3


def test_a_coroutine_plays_outside_a_match_and_its_crash_is_its_own():
    async def act(view):
        await asyncio.sleep(0)
        if view.street == "river":
            raise SystemExit("no more")
        return await inner.act(view)

    async def caller(view):
        return "call"

    inner = cardhall.bot(caller)

    async def in_a_notebook():
        return cardhall.bot(act).act(cardhall.game("holdem").deal().view(1))

    assert asyncio.run(in_a_notebook()) == "call"
    result = cardhall.match("holdem", [act, "call"], deals=3)
    assert result.bots[0].faults["crash"] == 6 and "no more" in str(result)


def test_a_stuck_bot_times_out_and_the_other_hands_go_on(tmp_path):
    (tmp_path / "stuck.py").write_text(
        "import time\ndef act(view):\n"
        "    time.sleep(60 * (view.street == 'flop' and view.seat == 0))\n    return 'call'\n"
    )
    bots = [str(tmp_path / "stuck.py"), "call"]
    result = cardhall.match("holdem", bots, deals=1, clock=1, concurrency=2, seed=1)
    assert result.bots[0].faults == {"illegal": 0, "crash": 0, "timeout": 1}


def test_what_libraries_raise_for_an_outage_is_known_and_a_bug_is_not():
    url, found = f"http://{HOST}:{free_port()}", []
    request = httpx.Request("GET", url)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def status(code):
        return httpx.Response(code, request=request, headers={"Retry-After": "7"}).raise_for_status

    failures = [lambda: httpx.get(url, trust_env=False), lambda: direct.open(url)]
    for fail in (*failures, status(429), status(503), status(401), status(404), lambda: [][0]):
        with pytest.raises(Exception) as raised:
            fail()
        found.append(halt_for(raised.value))
    away, bug = ("outage", 0), (None, 0)
    assert found == [away, away, ("outage", 7), ("outage", 7), ("refused", 7), bug, bug]
    assert halt_for(urllib.error.HTTPError(url, 429, "", {}, None)) == away


@pytest.mark.parametrize("settings", [{}, {"concurrency": 3}, {"isolate": True}])
def test_an_outage_pauses_then_stops_a_run_and_is_never_scored(tmp_path, settings):
    down, flaky = tmp_path / "down", tmp_path / "flaky"
    (tmp_path / "client.py").write_text(f"""
import pathlib
down, flaky, hands = pathlib.Path({str(down)!r}), pathlib.Path({str(flaky)!r}), []
def act(view):
    if flaky.exists():
        flaky.unlink(missing_ok=True)
        raise TimeoutError
    if down.exists() and sum(card.rank for card in view.hand) > int(down.read_text()):
        raise ConnectionRefusedError("nobody home")
    return "call"
""")

    def run(**more):
        bots = [str(tmp_path / "client.py"), "tight"]
        return cardhall.match("holdem", bots, deals=20, block=2, seed=2, **settings | more)

    whole = run()
    flaky.touch()
    assert run().to_dict() == whole.to_dict() and not flaky.exists()
    down.write_text("23")
    stopped = run(out=tmp_path / "run", patience=0.3)
    assert stopped.stopped == "outage" and stopped.deals < 20 and not faults(stopped)
    # With hands at once, a later block's outage may stop the run before the first block ends.
    assert stopped.deals > 0 or "concurrency" in settings
    assert "nobody home" in str(stopped)
    assert run(patience=0).bots[0].faults["crash"]
    down.unlink()
    assert run(out=tmp_path / "run", resume=True).to_dict() == whole.to_dict()


def test_a_remote_player_is_asked_at_once_and_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr("cardhall.games.holdem.bridges.http_dealer._STARTING_SECONDS", 0)
    port, calls, asked, gate = free_port(), cardhall.wsgi_app("call"), [], threading.Barrier(4)

    def application(environ, start_response):
        asked.append(environ["PATH_INFO"])
        if len(asked) <= 4:
            gate.wait(30)
            start_response("503 Busy", [])
            return []
        return calls(environ, start_response)

    def run(until=None, **settings):
        with PlayerServer(socket.create_server((HOST, port)), application) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

            def progress(done, total):
                if until and done >= until:
                    server.shutdown()
                    server.socket.close()

            settings |= {"deals": 24, "block": 1, "seed": 1, "progress": progress}
            result = cardhall.match("holdem", [f"http://{HOST}:{port}", "raise"], **settings)
            server.shutdown()
        return result

    whole, out = run(concurrency=4), tmp_path / "run"
    assert not faults(whole) and not gate.broken
    stopped = run(5, out=out, patience=0.2)
    assert (stopped.stopped, stopped.deals, faults(stopped)) == ("outage", 5, 0)
    dead = cardhall.match(
        "holdem",
        [f"http://{HOST}:{port}", "raise"],
        deals=24,
        block=1,
        out=out,
        resume=True,
        patience=0.1,
    )
    assert (dead.stopped, dead.deals, faults(dead)) == ("outage", 5, 0)
    assert run(out=out, resume=True, concurrency=2).to_dict() == whole.to_dict()


@pytest.mark.parametrize(("concurrency", "more"), [(1, ["--adjust"]), (4, ["--no-log"])])
def test_a_kill_costs_only_the_hands_in_play(tmp_path, concurrency, more):
    (tmp_path / "paid.py").write_text("""
import random, time
hands = []
def act(view):
    with open("bill", "a") as bill:
        print(view.hand_id, file=bill)
    time.sleep(0.02)
    return "call" if random.random() < 0.9 - len(hands) / 50 else view.legal[0]
def observe(view):
    hands.append(view)
""")
    words = ["match", "holdem", "paid.py", "random", "--deals", "16", "--block", "8", "--seed", "3"]
    words += ["--json", "--clock", "0", *more]
    bill = tmp_path / "bill"

    def billed():
        return collections.Counter(bill.read_text().split() if bill.exists() else ())

    command = [*CARDHALL, *words, "--out", "run", "--concurrency", str(concurrency)]
    with subprocess.Popen(command, cwd=tmp_path) as run:
        try:
            wait_for(lambda: len(billed()) > 9 + 3 * concurrency)
        finally:
            run.kill()
    before = billed()
    bill.unlink()
    assert len(list(cardhall.load_hands(tmp_path / "run" / "unfinished"))) >= 12 - concurrency
    with next((tmp_path / "run" / "unfinished").iterdir()).open("a") as file:
        file.write('{"torn')
    resumed = cli(*words, "--out", "run", "--resume", "--concurrency", 2, cwd=tmp_path)
    assert len(before.keys() & billed().keys()) <= concurrency
    whole = cli(*words, "--out", "whole", "--concurrency", 4, cwd=tmp_path)
    assert json.loads(resumed.stdout) == json.loads(whole.stdout)
    if "--no-log" not in more:
        logs = [(tmp_path / name / "hands.jsonl").read_text() for name in ("run", "whole")]
        assert logs[0] == logs[1]


def test_what_cannot_be_concurrent_is_refused():
    for bots, settings, reason in [
        (["call", "call"], {"concurrency": 0}, "concurrency must be"),
        (["acpc://127.0.0.1:0", "call"], {"concurrency": 2}, "one hand at a time"),
        (
            [lambda view: "call", "call"],
            {"concurrency": 2, "cluster": "tcp://127.0.0.1:1"},
            "cluster",
        ),
    ]:
        with pytest.raises(cardhall.CardhallError, match=reason):
            cardhall.match("holdem", bots, **settings)
