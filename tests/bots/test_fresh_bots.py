"""Bots are separate from each other, and forget between rotations."""

import itertools
import json
import logging
import os
import sys

import psutil
import pytest
from bot_files import in_an_empty_folder, in_every_mode, write  # noqa: F401

import cardhall
from cardhall import CardhallError
from cardhall.analysis.bot_checks import Scenario, _plan, check_bot
from cardhall.analysis.memory_check import check_memory
from cardhall.bots.loading import loader
from cardhall.bots.loading.entry import Entry
from cardhall.bots.turns import close


def faultless(bots, game="holdem", **settings):
    result = cardhall.match(game, bots, **{"deals": 4, "block": 2, "seed": 1} | settings)
    assert result._first_fault() is None, result._first_fault()
    return result


IMPORTS = {
    "at the top": "import strategy\ndef act(view): return strategy.MOVE",
    "in act": "def act(view):\n    from parts.plan import MOVE\n    return MOVE",
    "by name": "import importlib\ndef act(view): return importlib.import_module('strategy').MOVE",
    "by pickle": "import pickle\ndef act(view): return pickle.loads(b'cstrategy\\nMOVE\\n.')",
    "after chdir": """
        import os
        os.chdir(os.path.dirname(__file__))
        def act(view): return open("strategy.py").read().split("'")[1]
    """,
}


@in_every_mode
@pytest.mark.parametrize("source", IMPORTS.values(), ids=IMPORTS)
def test_an_old_version_and_a_new_one_run_their_own_helpers(tmp_path, mode, source):
    for folder, move in (("old", "fold"), ("new", "allin")):
        helpers = dict.fromkeys(["strategy.py", "parts/plan.py"], f"MOVE = '{move}'")
        write({f"{folder}/{name}": text for name, text in {**helpers, "bot.py": source}.items()})
    result = faultless(["old=old/bot.py", "new"], out="run", **mode)
    assert [(bot.name, bot.mean) for bot in result.bots] == [("old", -75), ("new", 75)]
    assert {"strategy", "parts"}.isdisjoint(sys.modules) and os.path.samefile(".", tmp_path)  # noqa: PTH121
    assert (tmp_path / "run" / "result.json").exists()


def test_the_callers_module_of_the_same_name_is_neither_used_nor_lost(monkeypatch):
    write({"tactic.py": "MOVE = 'fold'", "new/tactic.py": "MOVE = 'allin'"})
    write({"new/bot.py": "import tactic\ndef act(view): return tactic.MOVE"})
    monkeypatch.syspath_prepend(".")
    mine = __import__("tactic")
    bot = cardhall.bot("new/bot.py")
    assert bot.act(None) == "allin" and sys.modules.pop("tactic") is mine


# Each `count()` gives 1, 2, 3 and so on.
STORES = {
    "global": "n = 0\ndef count():\n    global n\n    n += 1\n    return n",
    "new global": "def count():\n    globals()['n'] = globals().get('n', 0) + 1\n    return n",
    "nested": "d = {'a': ([], 0)}\ndef count(): return d['a'][0].append(0) or len(d['a'][0])",
    "class": "class C:\n    n = 0\ndef count():\n    C.n += 1\n    return C.n",
    "slots": "class C:\n    __slots__ = 'n'\nc = C()\n"
    "def count():\n    c.n = getattr(c, 'n', 0) + 1\n    return c.n",
    "default": "def count(s=set()): return s.add(len(s)) or len(s)",
    "closure": "def make(n=0):\n    def count():\n        nonlocal n\n        n += 1\n"
    "        return n\n    return count\ncount = make()",
    "counter": "import collections\nc = collections.Counter()\n"
    "def count(): return c.update('a') or c['a']",
    "ordered": "import collections\nc = collections.OrderedDict()\n"
    "def count(): return c.setdefault(len(c), len(c) + 1)",
    "cache": "import functools\nbox = functools.cache(list)\nbox()\n"
    "def count(): return box().append(0) or len(box())",
    "bounded cache": "import functools\nbox = functools.lru_cache(list)\n"
    "def count(): return box().append(0) or len(box())",
    "array": "import numpy\na = numpy.zeros(9)[3:]\ndef count():\n    a[0] += 1\n    return a[0]",
    "file": "f = open(__file__, 'rb')\ndef count(): return f.read(1) and f.tell()",
    "library": "import json\n"
    "def count():\n    json.n = getattr(json, 'n', 0) + 1\n    return json.n",
    "library at load": "import builtins\nbuiltins.notes = []\n"
    "def count(): return notes.append(0) or len(notes)",
    "environment": "import os\ndef count():\n"
    "    os.environ['NOTES'] = os.environ.get('NOTES', '') + 'x'\n"
    "    return len(os.environ['NOTES'])",
    "iterator": "import itertools\ncount = itertools.count(1).__next__",
    "database": "import sqlite3\ndb = sqlite3.connect(':memory:')\n"
    "db.execute('create table t(x)')\n"
    "def count(): return db.execute('insert into t values (0)').lastrowid",
    "buffer": "import io\nb = io.StringIO()\ndef count(): return b.write('x') and b.tell()",
    "large array": "import numpy\na = numpy.zeros(999)\n"
    "def count():\n    a[7] += 1\n    return a[7]",
}
COUNTING = """
    moves = 0
    def act(view):
        global moves
        import store
        moves += 1
        assert store.count() == moves
        return view.legal[0]
"""
NOTE_LOAD = "with open('loads', 'a') as loads:\n    loads.write('x')\n"


@pytest.mark.parametrize("store", STORES)
def test_every_start_finds_a_helper_as_it_was_loaded(tmp_path, monkeypatch, store):
    monkeypatch.setattr(loader.Loader, "is_slow", False)
    monkeypatch.setattr(os, "environ", {})
    write({"store.py": NOTE_LOAD + STORES[store], "b.py": COUNTING})
    faultless(["b.py", "call"])
    assert len((tmp_path / "loads").read_text()) == 4
    vars(json).pop("n", None), vars(sys.modules["builtins"]).pop("notes", None)


@in_every_mode
def test_partners_share_nothing(mode):
    write({"store.py": STORES["class"], "b.py": COUNTING})
    faultless(["call", "b.py"], options={"seats": 3}, **mode)


def test_an_edit_during_a_run_changes_nothing():
    write({"moves.py": "MOVE = 'call'", "b.py": "import moves\nact = lambda view: moves.MOVE"})
    faultless(["b.py", "call"], progress=lambda done, _: done and write({"moves.py": "MOVE = 0"}))


def test_a_module_spec_forgets_too():
    write({"team/store.py": STORES["class"]})
    write({"team/player.py": COUNTING.replace("import store", "from team import store")})
    faultless(["team.player:act", "call"])


def test_the_file_meets_its_helpers_as_if_just_imported():
    write({"registry.py": "names = []", "plugin.py": "import registry\nregistry.names += ['late']"})
    source = """
        import registry
        registry.names.append("bot")
        def act(view):
            import plugin
            assert sorted(registry.names) == ["bot", "late"]
            return "call"
    """
    write({"b.py": source})
    faultless(["b.py", "call"], deals=8)


def test_the_result_does_not_depend_on_the_jobs_or_the_mode():
    source = """
        import random, store
        def act(view):
            import drawn
            return view.legal[int(store.count() + drawn.N + random.random() * 9) % len(view.legal)]
    """
    write({"b.py": source, "store.py": STORES["class"]})
    write({"drawn.py": "import random\nN = random.randrange(99)"})
    modes = [{}, {"jobs": 2}, {"isolate": True, "clock": 60}]
    means = {faultless(["b.py", "call"], deals=40, **mode).bots[0].mean for mode in modes}
    assert len(means) == 1


@pytest.mark.parametrize("holder", ["table = {}", "class Model:\n    table = {}"])
def test_memory_stays_flat(holder):
    write({"b.py": holder.format("b'x' * 50_000_000") + "\ndef act(view): return 'call'"})
    entry, before = Entry("b.py"), psutil.Process().memory_info().rss
    for _ in range(7):
        close(entry.make(None, 1))
    assert psutil.Process().memory_info().rss - before < 200_000_000


def test_an_object_from_bot_plays_as_its_spec():
    write({"store.py": STORES["class"], "b.py": COUNTING})
    for spec, game in [("best", None), ("random", "holdem"), ("b.py", None)]:
        given = (spec, cardhall.bot(spec, game=game))
        if spec == "best":  # which is slow, so compare what would be made
            assert Entry(given[1]).spec == Entry(spec).spec
        else:
            first, second = (faultless([each, "call"], deals=20).to_dict() for each in given)
            assert first == second


def test_an_object_that_was_changed_keeps_the_change():
    write(
        {"moves.py": "", "b.py": "import moves\nclass B:\n    def act(self, _): return self.move"}
    )
    bot = cardhall.bot("b.py")
    bot.move = "fold"
    assert faultless([bot, "raise"]).bots[0].mean == -75


HOOKS = """
    def act(view, move="call"): return move
    def other(view): return "call"
    def probabilities(v, move="call"): return {move: 1.0}
    def observe(view, verbose=False): return "seen"
    def close(): pass
"""


@pytest.mark.parametrize("suffix", ["", ":act", ":act,move=fold"])
def test_hooks_are_honoured(caplog, suffix):
    write({"b.py": HOOKS})
    bot = cardhall.bot(f"b.py{suffix}")
    assert bot.probabilities(None) == {bot.act(None): 1.0} and bot.observe(None) == "seen"
    assert bot.close and not caplog.records


@pytest.mark.parametrize(
    ("source", "suffix", "hook", "why"),
    [
        (HOOKS, ":other", "probabilities", "it describes act"),
        (HOOKS.replace('v, move="call"', "v"), ":move=fold", "probabilities", "not take move"),
        (HOOKS.replace("verbose=False", "verbose"), "", "observe", "called as observe(view)"),
        (HOOKS.replace("return move", "probabilities(view.hand)"), "", "probabilities", "a view"),
        ("def observe(v): pass\nclass B:\n    def act(self, v): pass", "", "observe", "a method"),
    ],
)
def test_a_hook_that_is_not_used_is_named(caplog, source, suffix, hook, why):
    write({"b.py": source})
    assert not hasattr(cardhall.bot(f"b.py{suffix}"), hook)
    ((_, level, message),) = caplog.record_tuples
    assert level == logging.WARNING and f"{hook} is not used" in message and why in message


def test_errors_give_the_folder():
    write({"old/bot.py": "import helper", "old/helper.py": "x = ("})
    write({"new/bot.py": "class B:\n    def __init__(self): 1 / 0\n    def act(self, v): pass"})
    with pytest.raises(CardhallError, match=r"load old.bot.py: SyntaxError on line 1 of helper.py"):
        cardhall.bot("old/bot.py")
    with pytest.raises(CardhallError, match=r"cannot start bot \(new.bot.py\): ZeroDivisionError"):
        cardhall.bot("new/bot.py")


@pytest.mark.parametrize(
    ("line", "ok", "remark"),
    [
        ("pass", True, "alike"),
        ("note.write_text('')", False, "differently once it had seen them"),
    ],
)
def test_check_finds_memory_on_disk(tmp_path, line, ok, remark):
    source = f"""
        import pathlib
        def act(view):
            if len(view.board) == 3:
                note = pathlib.Path(f"{{view.seat}}{{view.board}}")
                {line}
                if pathlib.Path(f"{{1 - view.seat}}{{view.board}}").exists():
                    return "fold"
            return "call"
    """
    write({"b.py": source})
    check = check_bot("holdem", "b.py", hands=4, options={"seats": 2, "stack": 200}, clock=60)
    *others, last = check.to_dict()["checks"]
    assert (check.ok, last["name"]) == (ok, "forgetting") and remark in last["remark"]
    assert all(step["ok"] for step in others)


def test_check_finds_memory_in_a_functions_closure_and_excuses_mere_randomness():
    seen, moves = set(), itertools.count()

    def remembers(view):
        seen.add((view.seat, view.board))
        return "fold" if view.board and (1 - view.seat, view.board) in seen else "call"

    def bluffs(view):
        return "fold" if next(moves) == 110 else "call"  # once, in the fourth pass of five

    def forgets(bot):
        game = cardhall.game("holdem")
        return check_memory(_plan(Entry(bot), game, 16, 0, {"clock": 0}, Scenario("", "call")))[0]

    assert not forgets(remembers) and forgets(bluffs)
