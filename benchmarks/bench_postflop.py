"""The postflop solver against b-inary/postflop-solver, on the spots of tests/solver/spots.json.

POSTFLOP_PEER may name a command that solves a spot on one thread with 32-bit floats. It reads the
spot, with a `target`, as JSON, and prints {"seconds": ..., "iterations": ..., "bytes": ...}. Its
CPU seconds leave out its set-up and its checks of exploitability; Cardhall's include both.
Arguments choose among the spots, "threads", "compile" and "estimate". All take about 20 minutes
with the peer, and eight without. "default-sizes" runs only by name, and takes about half an hour.
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import Row, at_least, at_most, report

from cardhall import poker
from cardhall.poker.ranges.combos import CELL_NAMES

STORED = json.loads((Path(__file__).parent.parent / "tests/solver/spots.json").read_text())
BUTTON = {  # against the big blind, at 100 big blinds
    "oop": "99-22,AJs-A2s,KTs-K2s,QTs-Q2s,J9s-J2s,T8s-T3s,95s+,85s+,74s+,63s+,52s+,42s+,32s,"
    "AJo-A3o,KJo-K7o,Q8o+,J8o+,T8o+,97o+,87o,76o,65o",
    "ip": "22+,A2s+,K2s+,Q3s+,J5s+,T6s+,96s+,85s+,75s+,64s+,54s,A4o+,K8o+,Q9o+,J9o+,T8o+,98o",
    "board": "Ks7h2d",
    "pot": 55,
    "stack": 975,
}
STORED["button"] = BUTTON | {"bets": "66%", "raises": "allin", "oop_value": 18.49}
TEST_FLOPS = "AsQh6d Ks9s4h Ts9s8h 6s5h4d Ts7s2s KsKh6d 8s3h3s AsJs4h 7s6s2h QsJh5d"
TEST_SIZES = {"bets": "75%; flop: 33%; flop ip: 33%,75%", "raises": "flop: 75%", "max_raises": 1}
GOALS = {  # the target, how many times as fast as the peer, and the rounds
    "river": (0.001, 1, 9),
    "turn": (0.001, 2, 1),
    "flop": (0.001, 2, 1),
    "three-bet-pot": (0.005, 2, 1),
    "button": (0.005, 2, 1),
}


def spot(name: str) -> dict[str, Any]:
    given = {k: v for k, v in STORED[name].items() if k not in ("oop_value", "betting_tree")}
    return given | {"target": GOALS[name][0]}


def ours(name: str) -> dict[str, float]:
    start = time.process_time()
    solution = poker.solve(**spot(name), threads=1)
    seconds = time.process_time() - start
    miss = abs(solution.values[0] - STORED[name]["oop_value"]) / STORED[name]["pot"]
    if not miss <= solution.exploitability <= GOALS[name][0]:
        raise SystemExit(f"{name} is wrong: {solution}")
    return {"seconds": seconds, "iterations": solution.iterations, "bytes": solution.memory}


def theirs(name: str) -> dict[str, float] | None:
    if command := shlex.split(os.environ.get("POSTFLOP_PEER", "")):
        return json.loads(subprocess.check_output(command, input=json.dumps(spot(name)).encode()))
    return None


def speed_and_memory(name: str) -> Iterator[Row]:
    target, factor, rounds = GOALS[name]
    pairs = [(ours(name), theirs(name)) for _ in range(rounds)]
    mine, peer = (
        side[0] and {key: statistics.median(each[key] for each in side) for key in side[0]}
        for side in zip(*pairs, strict=True)
    )
    for work, key, least, text in (
        (f"to {target:.1%}", "seconds", factor, "{seconds:.3g} s, {iterations:.0f} iterations"),
        ("memory", "bytes", 1, "{bytes:,.0f} bytes"),
    ):
        ratio = peer[key] / mine[key] if peer else 0
        yield Row(
            f"Solving `{name}`: {work}",
            text.format(**mine),
            f"postflop-solver {text.format(**peer)}" if peer else "the peer is absent",
            f"{ratio:.2f}×" if peer else "not compared",
            f"≥ {least}×",
            ratio >= least or not peer,
        )


def two_threads(name: str, iterations: int) -> Row:
    def seconds(threads: int) -> float:
        solution = poker.solve(**spot(name), threads=threads, max_iterations=1)
        start = time.perf_counter()
        solution.resume(target=0, max_iterations=iterations)
        return time.perf_counter() - start

    gain = statistics.median(seconds(1) / seconds(2) for _ in range(3))
    return at_least(f"Solving `{name}` on two threads, by the clock", gain, 1.7, "× one thread")


def first_solve() -> Row:
    code = (
        f"import time, cardhall.poker as p; p.solve(**{spot('river')}); print(time.process_time())"
    )
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"CARDHALL_CACHE": cache}
        seconds = float(subprocess.check_output([sys.executable, "-c", code], env=env))
    return at_most("A first solve, with its compiling", seconds, 20, "s")


def in_a_process(options: dict[str, Any]) -> list[float]:
    """The CPU seconds, with the start, and the peak bytes of a solve."""
    solve = f"import cardhall.poker as p; p.solve(**{BUTTON | options}, threads=1)"
    code = (  # a child of this process would start with its peak
        "import resource, subprocess, sys"
        "\nsubprocess.check_call([sys.executable, '-c', sys.argv[1]])"
        "\nused = resource.getrusage(resource.RUSAGE_CHILDREN)"
        "\nprint(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    seconds, peak = map(float, subprocess.check_output([sys.executable, "-c", code, solve]).split())
    return [seconds, peak if sys.platform == "darwin" else peak * 1024]


def estimate_errors(spot: dict[str, Any]) -> tuple[float, float, float]:
    """As shares of the pot: the most that a player gives up, their mean, and the value's error.

    In turn, each player's whole flop strategy is locked, and all else is solved exactly. The two
    results differ by the sum of the losses. Only if that is over 1% does a third solve part them.
    """
    estimate, worth = poker.solve(**spot, estimate=True), []
    for player in ("oop", "ip"):
        locks, waiting = {}, [estimate.node()]
        for node in waiting:
            waiting += [estimate.node(*node.path, action) for action in node.actions]
            if node.player == player:
                hands = node.to_dict()[player]["hands"]
                locks[node.path] = {
                    action: ",".join(f"{hand['hand']}:{hand['strategy'][at]:.9f}" for hand in hands)
                    for at, action in enumerate(node.actions)
                    if any(hand["strategy"][at] > 1e-8 for hand in hands)
                }
        worth.append(poker.solve(**spot, locks=locks, target=0.005, threads=1).values[0])
    low, high = (value / spot["pot"] for value in worth)
    most, true = high - low, (low + high) / 2
    if most > 0.01:
        true = poker.solve(**spot, target=0.005, threads=1).values[0] / spot["pot"]
        most = max(true - low, high - true)
    return most, (high - low) / 2, abs(estimate.values[0] / spot["pot"] - true)


def estimates() -> Iterator[Row]:
    """To be quick, the exact solves have every third starting hand of each range."""
    thinned = {}
    for player in ("oop", "ip"):
        hands = poker.Range(BUTTON[player])
        thinned[player] = ",".join([name for name in CELL_NAMES if name in hands][::3])
    errors = []
    for flop in TEST_FLOPS.split():
        errors.append(estimate_errors(BUTTON | thinned | TEST_SIZES | {"board": flop}))
        print(flop, *(f"{error:.2%}" for error in errors[-1]), file=sys.stderr, flush=True)
    losses, means, misses = (100 * np.array(errors)).T
    yield at_most("The most that a player's estimate gives up", max(losses), 1, "% pot")
    yield at_most("The same on average", means.mean(), 0.5, "% pot")
    yield at_most("Its worst error in a value, beside its label's", max(misses), 4, "% pot")
    seconds, peak = in_a_process({"estimate": True})
    yield at_most("An estimate of `button` with the default sizes", seconds, 10, "s")
    yield at_most("Its peak memory", peak / 1e6, 300, "MB")


def default_sizes() -> Row:
    seconds, peak = in_a_process({"target": 0.005})
    return at_most(f"`button` with the default sizes, in {seconds:,.0f} s", peak / 1e9, 8.5, "GB")


def rows(chosen: list[str]) -> Iterator[Row]:
    poker.solve(**spot("river"))
    for name in GOALS:
        if name in chosen:
            yield from speed_and_memory(name)
    if "threads" in chosen:
        yield from (two_threads("turn", 100), two_threads("flop", 10))
    if "compile" in chosen:
        yield first_solve()
    if "estimate" in chosen:
        yield from estimates()
    if "default-sizes" in chosen:
        yield default_sizes()


if __name__ == "__main__":
    report(rows(sys.argv[1:] or [*GOALS, "threads", "compile", "estimate"]))
