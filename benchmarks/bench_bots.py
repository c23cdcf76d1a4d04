"""What it costs to keep bots separate, fresh, isolated and confined."""

import contextlib
import inspect
import math
import statistics
import sys
import tempfile
import time
from pathlib import Path

import bench_engine
import psutil
from harness import at_least, at_most, compare, report

import cardhall.contest

MYBOT = Path(__file__).resolve().parents[1] / "examples" / "mybot.py"
ROUNDS = 5


def cpu_seconds():
    """Of this process and all its descendants, living or not."""
    total, own = 0.0, psutil.Process()
    for process in [own, *own.children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


CLOCK = cpu_seconds if "--cpu" in sys.argv else time.perf_counter
"""On a busy machine, `--cpu` measures the CPU time of all the processes together."""


def timed(work, *bots, **settings):
    start = CLOCK()
    result = work("holdem", list(bots), seed=1, **settings)
    assert not any(any(bot.faults.values()) for bot in result.bots)
    return CLOCK() - start, result


def match_seconds(bot, **settings):
    return timed(cardhall.match, bot, "call", **settings)[0]


def one_file(folder):
    """The engine benchmark's bot, as a file that is run anew for each of six seats and block."""
    bot = folder / "one_file.py"
    bot.write_text(f"import random\n{inspect.getsource(bench_engine.python_bot)}act = python_bot")

    def ours():
        bots = [bot, bot]
        return cardhall.match(bench_engine.OURS, bots, deals=12_000, duplicate=False, seed=1).deals

    work, peer = "Six-seat hands in a match, one-file bots", bench_engine.their_python_loop
    yield compare(work, ours, peer, peer_name="OpenSpiel's Python loop", target=1, rounds=9)


def start_ms(bot):
    """For a start and one hand, once a run is under way."""
    marks = {}

    def note(done, total):
        if done in (50, 200):
            marks.setdefault(done, CLOCK())

    match_seconds(bot, deals=201, block=1, progress=note)
    return 1000 * (marks[200] - marks[50]) / 300


def helpers(folder):
    (folder / "ranks.py").write_text("TABLE = {n: [n] for n in range(1000)}\nseen = {}\n")
    (folder / "strategy.py").write_text(f"import ranks\n{MYBOT.read_text()}")
    (folder / "player.py").write_text("from strategy import act\n")
    (folder / "model.py").write_text("import numpy, time\nW = numpy.ones(10**7)\ntime.sleep(1)\n")
    (folder / "slow.py").write_text("import model\nfrom strategy import act\n")
    for name, whose in (("player", "hold 1,000 lists"), ("slow", "take 1 s to load 80 MB")):
        work = f"Starting afresh a bot whose helpers {whose}, and playing one hand"
        yield at_most(work, start_ms(folder / f"{name}.py"), 10, "ms")
    sides = (folder / "player.py", MYBOT, cardhall.bot(MYBOT).act)
    rounds = [[match_seconds(bot, deals=5000) for bot in sides] for _ in range(ROUNDS)]
    for side, name, least in ((0, "with helpers", 50), (1, "in one file", 90)):
        share = 100 * statistics.median(each[2] / each[side] for each in rounds)
        yield at_least(f"Rate of a bot {name}, against the bare function", share, least, "%")


def isolation(folder):
    def run(deals=10_000, **settings):
        return timed(cardhall.match, MYBOT, "call", deals=deals, isolate=True, **settings)

    run(100), run(100, sandbox=True)
    pairs = [(run(), run(sandbox=True)) for _ in range(ROUNDS)]
    decisions = pairs[0][0][1].bots[0]._stats.decisions
    rate = statistics.median(decisions / plain[0] for plain, _ in pairs)
    yield at_least("An isolated Python bot, in a match", rate, 15_000, "decisions/s")
    extra = 100 * statistics.median(confined[0] / plain[0] - 1 for plain, confined in pairs)
    yield at_most("What the sandbox adds to that match of 10,000 deals", extra, 10, "%")


def entries(folder, count):
    for number in range(count):
        (folder / f"{number}.py").write_text(MYBOT.read_text())
    return [folder / f"{number}.py" for number in range(count)]


def meeting_seconds(folder, count, **settings):
    seconds, _ = timed(cardhall.tournament, *entries(folder, count), **settings)
    return seconds / math.comb(count, 2)


def confined_contest(folder):
    bots = entries(folder, 6)
    for deals in (1, 200):  # the first starts the helper processes
        home = cardhall.contest.new(folder / f"cup{deals}", deals=deals)
        cardhall.contest.add(home, bots[: 2 if deals == 1 else None])
        start = cpu_seconds()
        played = cardhall.contest.run(home).played
    work = "CPU time of a sandboxed contest's meeting of 200 deals"
    yield at_most(work, (cpu_seconds() - start) / played, 1, "s")


def meetings(folder):
    few, many = (meeting_seconds(folder, count, deals=2) for count in (40, 200))
    yield at_most("A meeting of 2 deals among 200 entries, against 40", many / few, 1, "×")


if __name__ == "__main__":
    every = (one_file, helpers, isolation, confined_contest, meetings)
    parts = {part.__name__: part for part in every}
    for name in [word for word in sys.argv[1:] if word != "--cpu"] or parts:
        with tempfile.TemporaryDirectory() as folder:
            report(parts[name](Path(folder)))
