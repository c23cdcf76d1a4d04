"""The charts that come with Cardhall. `benchmarks/make_charts.py` writes them.

Each is for nine seats. A smaller table, down to three seats, is that one after its first folds.
"""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cardhall.poker.charts.matchups import HANDS
from cardhall.poker.charts.settings import MOST_SEATS, usual_menu
from cardhall.poker.charts.setups import RaiseMenu, Setup
from cardhall.support.archive import read_archive

BOXED = [(stack, ante) for ante in (0, 1) for stack in (10, 15, 20, 30, 40, 60, 100, 200)]
"""Each chart's stack and big-blind ante, in big blinds."""


class BoxedChart(NamedTuple):
    shares: Any
    """Each action's weight, by node and starting hand. A smaller tree takes the last rows."""
    iterations: int


def path_of(stack: float, ante: float) -> Path:
    return Path(__file__).with_name("box") / f"stack-{stack:g}-ante-{ante:g}.chart"


def boxed_chart(setup: Setup, menu: RaiseMenu) -> BoxedChart | None:
    """The chart for this table and menu, if there is one."""
    seats, stack, ante = len(setup.stacks), setup.stacks[0], setup.antes[-1]
    if (stack, ante) not in BOXED or not 3 <= seats <= MOST_SEATS or menu != usual_menu(seats):
        return None
    usual = Setup((stack,) * seats, (0,) * (seats - 2) + (0.5, 1), (0,) * (seats - 1) + (ante,))
    return _read(path_of(stack, ante)) if setup == usual else None


@functools.cache
def _read(path: Path) -> BoxedChart:
    archive = read_archive(path, "chart")
    return BoxedChart(archive.array("shares", np.uint8, None, HANDS), archive.header["iterations"])
