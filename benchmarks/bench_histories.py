"""Reading and verifying PokerStars histories, beside PokerKit; memory; and refusing noise.

The hands are the Pluribus hands, written out as PokerStars would, with rake. The long file repeats
them under new numbers. `python bench_histories.py 10000` measures memory at a tenth of the size.
"""

import collections
import contextlib
import io
import itertools
import random
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import pokerkit
from bench_reports import measure
from harness import Row, at_least, at_most, compare, rate, report

from cardhall import CardhallError
from cardhall.records.api import load_hands

ROOT = Path(__file__).resolve().parents[1]
PLURIBUS = ROOT.parent / "shared" / "hands" / "pluribus.phhs"
sys.path.append(str(ROOT / "tests"))


def stars_hands() -> list[str]:
    from stars_writer import stars_text

    rng, texts, names = random.Random(1), [], {}
    for count, hand in enumerate(load_hands(PLURIBUS)):
        if count % 50 == 0:  # a new table
            names = collections.defaultdict(lambda: f"player{rng.randrange(10**6)}")
        # Real stacks differ from hand to hand.
        extra = 0 if "allin" in hand.actions else 2000
        stacks = [stack + rng.randint(0, extra) for stack in hand.setup["stacks"]]
        state = hand.game.replay({**hand.setup, "stacks": stacks}, hand.actions)
        texts.append(stars_text(state, [names[name] for name in hand.players], "NUMBER")[0])
    return texts


def write(path: Path, hands: list[str], count: int) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for number, text in zip(range(count), itertools.cycle(hands)):
            file.write(text.replace("NUMBER", str(10**11 + number), 1))
    return path


def ours(path: Path, count: int) -> int:
    hands = load_hands(path)
    assert sum(1 for _ in hands) == hands.tally.verified == count, hands.tally
    return count


def theirs(path: Path, count: int) -> int:
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(io.StringIO()):
        text = path.read_text(encoding="utf-8")
        assert sum(1 for _ in pokerkit.HandHistory.from_pokerstars(text)) == count
    return count


def seconds_to_refuse(path: Path) -> float:
    start = time.process_time()
    try:
        list(load_hands(path))
    except CardhallError:
        return time.process_time() - start
    raise AssertionError(f"{path} was read")


def rows(folder: Path, memory_hands: int) -> Iterator[Row]:
    hands = stars_hands()
    many, few = write(folder / "many", hands, len(hands)), write(folder / "few", hands, 500)
    work = "Reading and verifying PokerStars hands"
    yield at_least(work, rate(lambda: ours(many, len(hands))), 3000, "hands/s")
    yield compare(
        work,
        lambda: ours(many, len(hands)),
        lambda: theirs(few, 500),
        peer_name="PokerKit",
        target=15,
        rounds=3,
    )
    noises = {
        "bytes": random.Random(1).randbytes(8_000_000),
        "text": bytes(random.Random(1).choices(b"abcdefgh 0123456789$#:*\n", k=8_000_000)),
    }
    for kind, noise in noises.items():
        (folder / kind).write_bytes(noise)
        yield at_most(f"Refusing 8 MB of random {kind}", seconds_to_refuse(folder / kind), 0.2, "s")
    sizes = memory_hands, 10 * memory_hands
    before, after = (measure("replay", write(folder / "long", hands, size))[0] for size in sizes)
    work = f"`replay`: growth in memory from {sizes[0]:,} to {sizes[1]:,} hands ({before:.0f} MB)"
    yield at_most(work, after - before, 10, "MB")


if __name__ == "__main__" and PLURIBUS.exists():
    with tempfile.TemporaryDirectory() as scratch:
        report(rows(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 100_000))
