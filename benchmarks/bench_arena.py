"""Starting up, sharing work, memory, and taking out luck.

RELEASE_PYTHON may name the interpreter of an earlier release, to time its first match in turns.
"""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from harness import Row, at_least, at_most, report

import cardhall

CARDHALL = [sys.executable, "-m", "cardhall"]
MYBOT = Path(__file__).resolve().parents[1] / "examples" / "mybot.py"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def seconds(*commands, python=sys.executable, **options):
    """The time until all these commands, started together, have ended."""
    start = time.perf_counter()
    lines = [[python, "-m", "cardhall", *map(str, words)] for words in commands]
    running = [subprocess.Popen(line, **QUIET, **options) for line in lines]
    assert not any(process.wait() for process in running)
    return time.perf_counter() - start


def starting():
    def match(game, *bots, deals=1):
        return ["match", game, *bots, "--deals", deals, "--seed", 1]

    yield at_most("`--help`", statistics.median(seconds(["--help"]) for _ in range(7)), 0.3, "s")
    with tempfile.TemporaryDirectory() as cache:
        own = {"env": {**os.environ, "CARDHALL_CACHE": cache}}
        plain, strong = match("holdem", MYBOT, "call", deals=100), ["holdem", "best", "call"]
        for work, words, limit in (
            ("A first hold'em match, which compiles", plain, 8.5),
            ("Then a first match of its `best`", match(*strong, deals=10), 5.5),
            ("Then a first match of euchre's `best`", match("euchre", "best", "basic"), 9.5),
            ("Then a first match of Kariba's `best`", match("kariba", "best", "basic"), 10.5),
        ):
            yield at_most(work, seconds(words, **own), limit, "s")
        for work, words, limit in (
            ("A warm 100-deal match", plain, 0.7),
            ("A warm one-deal match of hold'em's `best`", match(*strong), 1.2),
        ):
            warm = statistics.median(seconds(words, **own) for _ in range(5))
            yield at_most(work, warm, limit, "s")


def first_run():
    def from_nothing(python):
        words = ["match", "holdem", MYBOT, "best", "--deals", 20, "--seed", 1]
        with tempfile.TemporaryDirectory() as cache:
            return seconds(words, python=python, env={**os.environ, "CARDHALL_CACHE": cache})

    work, release = "A first match ever, against `best`", os.environ.get("RELEASE_PYTHON")
    if not release:
        yield at_most(work, from_nothing(sys.executable), 12, "s")
        return
    rounds = [(from_nothing(sys.executable), from_nothing(release)) for _ in range(3)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    shown = f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.2f}×"
    yield Row(work, *shown, "≥ 2×", theirs >= 2 * ours)


def share_of_two_processes(bots, deals, *flags):
    """Two separate matches, against one of twice the length. Starting up is counted in both."""
    match = ["match", "holdem", *bots, "-o", "seats=6", "--deals"]
    seconds([*match, 200, *flags])
    apart, together = [[*match, deals]] * 2, [*match, 2 * deals, *flags]
    return 100 * statistics.median(seconds(*apart) / seconds(together) for _ in range(3))


def sharing():
    share = share_of_two_processes(["random", "random"], 2_000_000, "--jobs", 2)
    yield at_least("Two jobs, against two independent processes", share, 90, "%")
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        address = cluster.scheduler_address
        share = share_of_two_processes([MYBOT, "tight"], 100_000, "--cluster", address)
    yield at_least("Two Dask workers, against two independent processes", share, 80, "%")


def peak_megabytes(*words):
    peak = 0
    with subprocess.Popen([*CARDHALL, *map(str, words)], **QUIET) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
            time.sleep(0.02)
    assert process.returncode == 0
    return peak / 1e6


def memory():
    match = ["match", "holdem", "tight", "random", "--deals"]
    peak_megabytes(*match, 10)
    for millions in (1, 10):
        peak = peak_megabytes(*match, millions * 10**6)
        yield at_most(f"Memory of a match of {millions} million deals", peak, 400, "MB")


def luck():
    def squared_width(estimate):
        return (estimate.high - estimate.low) ** 2

    bots, settings = ["equity", "tight"], {"seed": 1, "jobs": 2}
    plain = cardhall.match("holdem", bots, deals=60_000, duplicate=False, **settings).bots[0]
    adjusted = (
        cardhall.match("holdem", bots, deals=30_000, adjust=True, **settings).bots[0].adjusted
    )
    work = (
        "`equity` against `tight` over 60,000 hands: hands saved by `--adjust` over plain dealing"
    )
    yield at_least(work, squared_width(plain) / squared_width(adjusted), 5, "×")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (starting, first_run, sharing, memory, luck)}
    for name in sys.argv[1:] or parts:
        report(parts[name]())
