"""The preflop solver on one thread, and ICM against PokerKit's."""

import resource
import time

import numpy as np
from harness import at_most, compare, report
from pokerkit import calculate_icm

from cardhall import poker
from cardhall.poker.charts.lines import FOLD, Setup, solved

STACKS, PRIZES = list(range(9, 0, -1)), [30, 20, 14, 10, 8, 6, 5, 4, 3]


def seconds(work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def six_seats() -> None:
    """A lock that changes nothing keeps the boxed chart from being used."""
    chart = poker.preflop(seats=6, locks={"root": {"fold": "72o"}}, target=0.01)
    assert max(chart.gains) <= 0.01


def nine_pushing() -> None:
    poker.push_fold([12, 5, 30, 9, 8, 20, 15, 3, 11], ante=0.1, prizes=[50, 30, 20])


def odd_line(stack: float) -> None:
    setup = Setup((stack, 40, 75, 100, 22, 130), (0, 0, 0, 0, 0.5, 1), (0,) * 6)
    solved(setup, (1, FOLD, 4.2, FOLD, FOLD), np.ones((6, 169)))


def our_icm() -> float:
    for _ in range(5000):
        poker.icm(STACKS, prizes=PRIZES)
    return 5000


def rows():
    poker.preflop(seats=2), poker.push_fold(5), odd_line(60)
    yield at_most("Nine seats, push or fold for prizes", seconds(nine_pushing), 10, "s")
    yield at_most("Six seats at 100 big blinds, to 1 bb/100 a seat", seconds(six_seats), 30, "s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    yield at_most("The same, the process's memory", peak, 2000, "MB")
    yield at_most("A boxed chart of six seats", seconds(lambda: poker.preflop().node()), 0.5, "s")
    yield at_most("Decide after a limp and a raise", seconds(lambda: odd_line(61)), 0.3, "s")
    yield compare(
        "ICM for nine players and nine prizes",
        our_icm,
        lambda: bool(calculate_icm(PRIZES, STACKS)),
        peer_name="PokerKit",
        target=1000,
        rounds=3,
    )


if __name__ == "__main__":
    report(rows())
