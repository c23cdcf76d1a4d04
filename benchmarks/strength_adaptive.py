"""What hold'em's `adaptive` wins over lives of 1,000 hands, beside `best` on the same deals.

python benchmarks/strength_adaptive.py [OPPONENT...] [--seats 2] [--lives N] [--effort 1]
"""

import argparse
import time

import numpy as np
from holdem_panel import LOOSE, acting

import cardhall
from cardhall.arena.stats.intervals import student_t

HANDS = 1000
FIRST_SEED = 700
# By opponent: more where the gain is small beside its spread.
LIVES = {"call": 3, "tight": 8, "equity": 8, "passive": 10, "aggressive": 10, "gambler": 12}
LIVES |= {"examples/mybot.py": 5, "best": 2, "fold,best": 3, "call,tight": 3}


class Switching:
    """Plays as one bot for half a life, and then as another."""

    def __init__(self, first: str, then: str, seed: int) -> None:
        self._bots, self._hands = [cardhall.bot(each, seed=seed) for each in (first, then)], 0

    def act(self, view: cardhall.View) -> str:
        return self._bots[2 * self._hands >= HANDS].act(view)

    def observe(self, view: cardhall.View) -> None:
        self._hands += 1


def opponent(name: str, effort: int, seed: int) -> object:
    """A built-in bot, one of the loose players, or two bots as in `fold,best`."""
    specs = [f"best:effort={effort}" if each == "best" else each for each in name.split(",")]
    if len(specs) == 2:
        return Switching(*specs, seed)
    return next((acting(each) for each in LOOSE if each.family == name), specs[0])


def life(bot: str, against: str, seats: int, effort: int, number: int) -> tuple[float, float]:
    """Its result in bb/100, and the CPU seconds that the whole table took."""
    seed, start = FIRST_SEED + number, time.process_time()
    bots = [f"{bot}:effort={effort}", opponent(against, effort, seed)]
    settings = {"deals": HANDS, "block": HANDS, "duplicate": False, "seed": seed}
    result = cardhall.match("holdem", bots, options={"seats": seats}, **settings)
    assert not any(count for each in result.bots for count in each.faults.values()), result
    return result.bots[0].mean, time.process_time() - start


def cell(by_life: np.ndarray) -> str:
    lives = len(by_life)
    reach = student_t(lives - 1) * by_life.std(ddof=1) / np.sqrt(lives) if lives > 1 else np.inf
    return f"{by_life.mean():+,.0f} ± {reach:,.0f}"


def row(against: str, seats: int, results: np.ndarray) -> str:
    """`results` is by life, bot and figure."""
    (ours, theirs), (seconds, usual) = results[:, :, 0].T, results[:, :, 1].sum(axis=0)
    cells = [against, seats, len(results), cell(ours), cell(theirs), cell(ours - theirs)]
    return f"| {' | '.join(map(str, cells))} | {seconds / usual:.1f}× |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponents", nargs="*", default=list(LIVES))
    for name, default in {"seats": 2, "lives": None, "effort": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    print("| Against | Seats | Lives | adaptive | best | Gain | Time |")
    for against in given.opponents:
        results = [
            [life(bot, against, given.seats, given.effort, n) for bot in ("adaptive", "best")]
            for n in range(given.lives or LIVES.get(against, 10))
        ]
        print(row(against, given.seats, np.array(results)), flush=True)


if __name__ == "__main__":
    main()
