"""Every start of a bot gets fresh randomness, which the run's seed decides."""

import json
import random
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from bot_files import in_an_empty_folder, write  # noqa: F401
from numba.core import event  # noqa: TID251

import cardhall
from cardhall.bots.loading.entry import Entry
from cardhall.bots.loading.global_generators import restoring_globals
from cardhall.bots.loading.own_generators import sources_in
from cardhall.bots.process import forker
from cardhall.bots.process.copies import DrawWatch
from cardhall.bots.process.pool import POOL
from cardhall.bots.process.process_bot import isolated
from cardhall.support.user_code import run_file

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")
HOSTED = {"isolate": True, "clock": 60}

# Each way's `draw()` gives a random number. These draw nothing fresh as they load.
WAYS = {
    "standard": "draw = random.random",
    "standard_seeded": "random.seed(0)\nfrom random import random as draw",
    "standard_own": "r = random.Random()\ndef draw(): return r.random()",
    "standard_own_seeded": "draw = random.Random(7).random",
    "numpy_seeded": "np.random.seed(0)\ndraw = np.random.rand",
    "numpy_own": "rng = np.random.default_rng()\ndef draw(): return rng.random()",
    "numpy_own_seeded": "draw = np.random.default_rng(42).random",
    "numpy_each_time": "def draw(): return np.random.default_rng().random()",
    "normal_in_reserve": "r = np.random.RandomState(1)\nr.normal()\ndraw = r.normal",
    "in_a_class": "class C:\n    r = random.Random(1)\ndef draw(): return C.r.random()",
    "in_slots": "class C:\n    __slots__ = 'r'\nc = C()\nc.r = {'a': [random.Random(1)]}\n"
    "def draw(): return c.r['a'][0].random()",
    "in_a_default": "def draw(r=random.Random(1)): return r.random()",
    "in_a_closure": "draw = (lambda r: lambda: r.random())(random.Random(1))",
    "in_a_generator": "def numbers(r):\n    while True: yield r.random()\n"
    "draw = numbers(random.Random(1)).__next__",
    "built_in_bot": "import cardhall\nbot = cardhall.bot('random', game='kuhn', seed=1)\n"
    "def draw(): return bot.stream.hex()",
}
AS_IT_LOADS = {
    "drawn": "N = random.random()\ndraw = lambda: N",
    "drawn_then_seeded": "N = np.random.rand()\nnp.random.seed(0)\ndraw = lambda: N",
    "drawn_from_legacy": "seed = None\nN = np.random.RandomState(seed).rand()\ndraw = lambda: N",
    "drawn_from_own": "r = random.Random()\nN = r.random()\ndraw = lambda: N",
    "drawn_and_dropped": "N = np.random.default_rng().random()\ndraw = lambda: N",
}
BOT = """
    import contextlib, json, random, zlib
    import {modules}
    class Bot:
        def __init__(self):
            self.rng, self.drawn, self.told = random.Random(3), random.random(), False
        def act(self, view):
            import late
            draws = {{module.__name__: module.draw() for module in (late, {modules})}}
            draws |= {{"own": self.rng.random(), "constructor": self.drawn}}
            with contextlib.suppress(PermissionError), open("draws", "a") as file:
                file.write("" if self.told else json.dumps(draws) + "\\n")
            self.told = True
            size = zlib.crc32(repr(draws).encode()) % 100
            return f"raise {{view.min_raise + size}}" if view.street == "preflop" else "call"
"""
SLOW = "import time\ntime.sleep(0.31)\nwith open('loads', 'a') as file:\n    file.write('x')\n"


def write_bot(ways, first=""):
    files = {name: f"import random, numpy as np\n{text}" for name, text in ways.items()}
    files |= {"late": "import random\ndraw = random.Random(5).random", "first": first}
    files["bot"] = "import first" + textwrap.dedent(BOT.format(modules=", ".join(ways)))
    write({f"me/{name}.py": text for name, text in files.items()})


def play(rival="call", **settings):
    """Every action of eight starts."""
    out = Path(f"run{len(list(Path().glob('run*')))}")
    usual = {"deals": 4, "block": 1, "seed": 1, "out": out}
    assert cardhall.match("holdem", ["me", rival], **usual | settings)._first_fault() is None
    return [json.loads(line).get("actions") for line in next(out.glob("hands*")).open()][1:]


def repeating():
    """The ways whose first draw was the same in two starts, since the last call."""
    starts = [*map(json.loads, Path("draws").read_text().splitlines())]
    Path("draws").unlink()
    assert len(starts) == 8
    return [way for way in starts[0] if len({start[way] for start in starts}) < len(starts)]


def test_each_start_draws_its_own_numbers_and_the_seed_decides_them():
    write_bot(AS_IT_LOADS | WAYS)
    usual = play()
    assert repeating() == []
    assert play() == play(jobs=2) == play(**HOSTED) == usual != play(seed=2)
    assert sys.platform != "linux" or play(sandbox=True, clock=60) == usual


@linux_only
@pytest.mark.parametrize("rival", ["call", "other.py"])
def test_a_slow_bot_is_loaded_once_and_plays_as_if_loaded_each_time(monkeypatch, rival):
    write_bot(WAYS, SLOW)
    write({"other.py": "import random\nact = lambda view: random.choice(view.legal[:2])"})
    forked = play(rival, duplicate=False, deals=8, block=1)
    assert len(Path("loads").read_text()) == 4  # twice here, and twice in its own process
    Path("loads").unlink()
    write({"me/first.py": SLOW.replace("0.31", "0")})
    monkeypatch.setattr(forker, "AVAILABLE", False)
    assert play(rival, duplicate=False, deals=8, block=1) == forked
    assert len(Path("loads").read_text()) == 8


@linux_only
def test_a_slow_helper_may_lie_anywhere_on_the_path():
    path = "import pathlib, sys\nsys.path.append(str(pathlib.Path(__file__).parents[1]))\n"
    write({"me/bot.py": path + "import far\nact = lambda view: 'call'", "far.py": SLOW})
    play()
    assert len(Path("loads").read_text()) == 4


@linux_only
def test_a_slow_bot_that_draws_as_it_loads_is_loaded_each_time(capfd):
    write_bot({"drawn": AS_IT_LOADS["drawn"]}, SLOW)
    play()
    assert repeating() == [] and len(Path("loads").read_text()) == 8
    assert "it draws random numbers as it loads" in capfd.readouterr().err


@pytest.mark.parametrize("way", WAYS | AS_IT_LOADS)
def test_fresh_draws_are_told_from_those_after_a_fixed_seed(monkeypatch, way):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    write({"b.py": f"import random, numpy as np\n{(WAYS | AS_IT_LOADS)[way]}"})
    with restoring_globals():
        with DrawWatch(1, uses_numba=False) as watch:
            module = run_file(Path("b.py"))
        assert watch.drew(sources_in([module])) == (way in AS_IT_LOADS)


def test_bots_that_are_given_no_seed_draw_different_numbers():
    write({"b.py": "import numpy\nact = lambda view: str(numpy.random.rand())"})
    game = cardhall.game("kuhn")
    bots = [isolated(Entry("b.py"), game, None) for _ in range(2)]
    first, second = (bot.act(game.deal(seed=1).view(0)) for bot in bots)
    for bot in bots:
        bot.close()
    POOL.retire_idle()
    assert first != second


@linux_only
@pytest.mark.parametrize("mode", [HOSTED, {"sandbox": True, "clock": 60}])
def test_a_copy_forgets_and_its_faults_are_told(mode):
    source = """
        import os, time, store
        def act(view):
            store.seen.append(view.seat)
            assert len(set(store.seen)) == 1 and store.file.read(1) == "import"[len(store.seen) - 1]
            if os.getpid() != store.loader:
                raise ValueError("a copy") if view.seat else os._exit(3)
            return "call"
    """
    store = (
        "import os, time\ntime.sleep(0.31)\nseen, file, loader = [], open(__file__), os.getpid()"
    )
    write({"me/bot.py": source, "me/store.py": store})
    settings = {"deals": 6, "block": 1, "seed": 1, "restarts": 99, **mode}
    incidents = cardhall.match("holdem", ["me", "call"], **settings).bots[0]._stats.incidents
    assert {each.reason for each in incidents} == {"ValueError: a copy", "it exited with status 3"}


@pytest.mark.parametrize(
    "source",
    [
        "draw = random.random",
        "def draw(n=random.random()): return n",
        "N = list(random.random() for _ in range(1))\ndraw = lambda: N[0]",
        "R = random.Random(1)\ndef draw(): return R.random()",
    ],
)
def test_a_bot_in_one_file_draws_afresh_however_little_it_does_as_it_loads(source):
    act = "def act(view):\n    print(json.dumps({'n': draw()}), file=open('draws', 'a'))\n"
    write({"me/bot.py": f"import json, random\n{source}\n{act}    return 'fold'"})
    play("raise")
    first = Path("draws").read_text()
    assert repeating() == []
    play("raise")
    assert Path("draws").read_text() == first


def test_a_gauntlets_versions_share_their_numbers_and_a_tournaments_meetings_do_not():
    write({"b.py": "import random\nr = random.Random(1)\nact = lambda view: r.choice(view.legal)"})
    bots, settings = ["a=b.py", "b=b.py"], {"deals": 200, "seed": 1, "isolate": False}
    met = cardhall.tournament("holdem", bots, against=["call"], confirm=False, **settings).pairings
    assert met["a", "call"].mean == met["b", "call"].mean
    met = cardhall.tournament("holdem", [*bots, "call"], **settings).pairings
    assert met["a", "call"].mean != met["b", "call"].mean


def test_a_rivals_seed_does_not_fix_a_bots_choices():
    write({"a.py": "import random\ndef act(view):\n    random.seed(1)\n    return 'call'"})
    draws = []

    def act(view):
        draws.append(random.random())
        return "call"

    cardhall.match("holdem", ["a.py", act], deals=3, seed=1)
    assert len(set(draws)) == len(draws) == 24


RNG = np.random.default_rng(0)


def test_the_callers_generators_are_fresh_in_each_start_and_then_put_back():
    draws = []

    class Held:
        def __init__(self):
            self.rng = random.Random(0)

        def act(self, view):
            return note(self.rng.random())

    def note(number):
        draws.append(number)
        return "fold"

    before = RNG.bit_generator.state, random.getstate()
    for bot in (Held, Held(), lambda view: note(RNG.random())):
        draws.clear()
        for _ in range(2):
            cardhall.match("holdem", [bot, "raise"], deals=3, block=1, seed=1)
        assert len(set(draws)) == 6 and draws[:6] == draws[6:]
    assert (RNG.bit_generator.state, random.getstate()) == before


def test_a_numba_function_draws_afresh_and_compiles_again_only_if_a_constant_changes():
    source = """
        import numba
        N = float(random.randrange(2))
        jitted = numba.njit(lambda: np.random.random() + N)
        def draw():
            assert int(number := jitted()) == N
            return number
    """
    write_bot({"jitted": textwrap.dedent(source)})
    with event.install_recorder("numba:compile") as recorder:
        usual = play()
        assert repeating() == [] and play() == usual
    compiled = [each.data["dispatcher"] for _, each in recorder.buffer if each.is_start]
    assert [each.py_func.__module__ for each in compiled].count("jitted") == 2


COIN = 'def act(view):\n    return "fold" if view.street == "preflop" and {} < 0.5 else "call"'


@pytest.mark.parametrize(
    "source",
    [
        "from dice import rng\n" + COIN.format("rng.random()"),
        "import random\nrandom.seed(0)\n" + COIN.format("random.random()"),
    ],
    ids=["in a helper", "with a fixed seed"],
)
def test_folding_half_the_hands_loses_half_the_blinds(source):
    write({"me/bot.py": source, "me/dice.py": "import numpy\nrng = numpy.random.default_rng()"})
    first, second = (
        cardhall.match("holdem", ["me", "call"], deals=10_000, seed=1).bots[0] for _ in range(2)
    )
    assert first.mean == second.mean and first.low < -37.5 < first.high
    assert first.mean == pytest.approx(-37.5, abs=3)  # over three standard errors


@linux_only
def test_pytorch_draws_afresh_in_the_sandbox_too():
    pytest.importorskip("torch")
    seeded = {"torch_global": "torch.manual_seed(0)", "torch_own": "torch.Generator()"}
    source = "import torch\ng = {}\ndraw = lambda: torch.rand(1, generator=g).item()"
    write_bot({name: source.format(made) for name, made in seeded.items()})
    usual = play()
    assert repeating() == [] and play(sandbox=True, clock=60) == usual


@pytest.mark.slow
@linux_only
def test_two_copies_of_a_pytorch_bot_are_level():
    pytest.importorskip("torch")
    write({"b.py": "import torch\nact = lambda view: view.legal[-(torch.rand(1).item() < 0.5)]"})
    winners = 0
    for seed in range(20):
        result = cardhall.tournament(
            "kuhn", ["a=b.py", "b=b.py"], sandbox=True, deals=1000, seed=seed
        )
        winners += not result.pairings["a", "b"].holds(0)
    assert winners <= 3


@pytest.mark.parametrize(
    ("body", "ok", "remark"),
    [
        ("choice = random.random()", True, "differ between starts"),
        ("n += 1; choice = n % 3 / 3", True, "no random choice"),
        ("n = (n * 75 + 74) % 65537; choice = n / 65537", False, "cannot reach"),
        ("n = n or random.Random(1); choice = n.random()", False, "line 5 of b.py"),
        ("random.seed(1); choice = random.random()", True, "fixed seed on line 5 of b.py"),
    ],
)
def test_check_names_randomness_that_repeats(body, ok, remark):
    source = f"import random\nn = 0\ndef act(view):\n    global n\n    {body}\n"
    write({"b.py": source + "    return view.legal[choice < 0.5]"})
    check = cardhall.check_bot("kuhn", "b.py", hands=4, clock=60)
    (step,) = [each for each in check.to_dict()["checks"] if each["name"] == "randomness"]
    assert (check.ok, step["ok"]) == (ok, ok) and remark in step["remark"]
