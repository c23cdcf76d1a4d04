"""Peak memory of `cardhall report` and `cardhall export`, on a log and on one ten times as long.

An argument sets the hands in the shorter log: 1000000 needs 2 GB of disk and ten minutes.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from harness import Row, per_second, report

import cardhall

MOST_GROWTH, MOST_MEGABYTES = 1.2, 400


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
    short, long = folder / "short", folder / "long"
    cardhall.match("holdem", ["tight", "random"], deals=hands // 2, seed=1, jobs=1, out=short)
    shutil.copytree(short, long)
    for _ in range(9):
        with (short / "hands.jsonl").open("rb") as log, (long / "hands.jsonl").open("ab") as joined:
            shutil.copyfileobj(log, joined)
    for name, *options in (["report"], ["export", "--out", folder / "hands.parquet"]):
        (before, _), (after, seconds) = (measure(name, run, *options) for run in (short, long))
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
        report(rows(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 150_000))
