"""Peak memory of writing, reporting and exporting a log, and one ten times as long.

An argument sets the hands in the shorter log: 1000000 needs 2 GB of disk and a quarter of an hour.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from harness import Row, per_second, report

MOST_GROWTH, MOST_MEGABYTES = 1.2, 400
MATCH = ("match", "holdem", "tight", "random", "--seed", 1)


def measure(*arguments: object) -> tuple[float, float]:
    """Megabytes at the peak, and CPU seconds."""
    command = [sys.executable, "-m", "cardhall", *map(str, arguments)]
    process, peak, seconds = psutil.Popen(command, stdout=subprocess.DEVNULL), 0, 0.0
    while process.poll() is None:
        peak, seconds = max(peak, process.memory_info().rss), process.cpu_times().user
        time.sleep(0.05)
    assert process.returncode == 0
    return peak / 1e6, seconds


def rows(folder: Path, hands: int) -> Iterator[Row]:
    runs = {folder / "short": hands, folder / "long": 10 * hands}
    commands = {
        "match --out": lambda run: [*MATCH, "--deals", runs[run] // 2, "--out", run],
        "report": lambda run: ["report", run],
        "export": lambda run: ["export", run, "--out", folder / "hands.parquet"],
    }
    measure(*MATCH, "--deals", 10, "--out", folder / "warm")  # compiling takes memory of its own
    for name, words in commands.items():
        (before, _), (after, seconds) = (measure(*words(run)) for run in runs)
        yield Row(
            f"Memory of `{name}`, {hands:,} and {10 * hands:,} hands",
            f"{before:.0f} and {after:.0f} MB, at {per_second(10 * hands / seconds)}",
            "",
            f"{after / before:.2f}×",
            f"≤ {MOST_GROWTH}×, ≤ {MOST_MEGABYTES} MB",
            after <= min(MOST_GROWTH * before, MOST_MEGABYTES),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        report(rows(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 100_000))
