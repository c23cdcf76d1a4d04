"""How long a default review of every seat takes.

    python benchmarks/bench_review.py [PYTHON [HANDS [WORD]]]

`PYTHON` is the interpreter of another version's environment, which reviews the same hands.
`WORD` keeps the runs whose names have it.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Row, at_most, report

RUNS = {
    "heads-up hold'em": ("holdem", ["tight", "best:effort=0"]),
    "six-seat hold'em": ("holdem", ["tight", "call", *["best:effort=0"] * 4]),
    "euchre": ("euchre", ["basic", "random"]),
    "Hearts": ("hearts", ["basic", "random", "basic", "basic"]),
    "Kariba": ("kariba", ["basic", "random"]),
}
PLAY = """
import cardhall
cardhall.match({game!r}, {bots!r}, deals={deals}, seed=1, out={run!r})
cardhall.match({game!r}, {bots!r}, deals={warm_up}, seed=2, out={run!r} + " warm")
"""
REVIEW = """
import time, cardhall
cardhall.review({run!r} + " warm", effort=0)
start = time.process_time()
cardhall.review({run!r})
print(time.process_time() - start)
"""


def output(python: str, code: str) -> str:
    return subprocess.run(
        [python, "-c", code], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def rows(folder: Path, peer: str | None, hands: int, word: str) -> Iterator[Row]:
    for label in (label for label in RUNS if word in label):
        game, bots = RUNS[label]
        run, work = str(folder / label), f"Review of {hands:,} hands of {label}"
        sizes = {"deals": -(-hands // len(bots)), "warm_up": 12 // len(bots)}
        output(peer or sys.executable, PLAY.format(game=game, bots=bots, run=run, **sizes))
        ours = float(output(sys.executable, REVIEW.format(run=run)))
        if peer is None:
            yield at_most(work, ours, 60, "s")
        else:
            theirs = float(output(peer, REVIEW.format(run=run)))
            ratio = f"{theirs / ours:.2f}×"
            yield Row(work, f"{ours:.1f} s", f"{theirs:.1f} s", ratio, "≥ 1×", ours <= theirs)


if __name__ == "__main__":
    peer, hands, word = [*sys.argv[1:], None, None, None][:3]
    with tempfile.TemporaryDirectory() as scratch:
        report(rows(Path(scratch), peer, int(hands or 1000), word or ""))
