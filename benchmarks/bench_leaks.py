"""How fast `cardhall leaks` reads a log, and what its baseline and its replays add."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Row, at_least, at_most, rate, report

import cardhall
from cardhall.analysis.leaks.reading import Reading
from cardhall.records.selection import Selection

HANDS = 100_000
LOGS = {
    "heads-up hold'em": ("holdem", ["tight", "random"]),
    "six-seat hold'em": ("holdem", ["tight", "random", "call", "tight", "tight", "fold"]),
    "euchre": ("euchre", ["basic", "random"]),
}


def read(run: Path, player: str) -> int:
    reading = Reading(Selection([run], print, player=player, trusting=True), (), lambda _: None)
    reading.read(lambda _: None)
    return reading.tallies[player].hands


def rows(folder: Path) -> Iterator[Row]:
    for label, (game, bots) in LOGS.items():
        warm, run = folder / f"{label} warm", folder / label
        for out, hands in ((warm, 60), (run, HANDS)):
            cardhall.match(game, bots, deals=hands // len(bots), seed=1, jobs=1, out=out)
        cardhall.leaks(warm, player="random")
        speed = rate(lambda run=run: read(run, "random"))
        yield at_least(f"`leaks` reads {label}", speed, 20_000, "hands/s")
        start = time.process_time()
        cardhall.leaks(run, player="random")
        seconds = time.process_time() - start
        yield at_most(f"`leaks` in all, on {HANDS:,} hands of {label}", seconds, 60, "s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        report(rows(Path(scratch)))
