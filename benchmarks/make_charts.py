"""Writes the preflop charts that come with Cardhall. It takes a few minutes.

Run it after any change to the preflop solver's model, tree or default sizes.
"""

import numpy as np

from cardhall.poker.charts.boxed import BOXED, path_of
from cardhall.poker.charts.chart import TARGET
from cardhall.poker.charts.matchups import HANDS
from cardhall.poker.charts.passes import MASS
from cardhall.poker.charts.paths import BettingTree
from cardhall.poker.charts.settings import MOST_SEATS, read_settings
from cardhall.poker.charts.solver import ChartSolver
from cardhall.poker.charts.tree import ROOT
from cardhall.support.archive import write_archive

ITERATIONS = 250
FINE, COARSE = 100, 10  # a chance is so many shares, and fewer where a node is seldom reached


def largest_gain(solver: ChartSolver) -> float:
    return max(map(solver.gain, range(MOST_SEATS)))


def write_chart(stack: int, ante: int) -> None:
    setup, menu, _ = read_settings(seats=MOST_SEATS, stack=stack, bb_ante=ante)
    tree = BettingTree(setup, menu)
    solver = ChartSolver(tree.rules, tree.nodes, ())
    solver.run(ITERATIONS)
    while largest_gain(solver) > 0.7 * TARGET:
        solver.run(50)
    chances, frequencies = np.zeros((len(tree.nodes), HANDS)), np.zeros((len(tree.nodes), 1))
    for index in np.flatnonzero(tree.nodes["actions"] > 1):
        children, sources = solver.children(index), tree.nodes[index]["sources"]
        chances[children] = solver.strategy(index)
        frequencies[children] = solver.numbers[sources, MASS].prod()
    for seldom in (1e-4, 1e-5, 1e-6, 0):
        shares = np.rint(np.where(frequencies > seldom, FINE, COARSE) * chances)[ROOT + 1 :]
        solver.adopt(shares)
        if (gain := largest_gain(solver)) <= TARGET:
            break
    path, arrays = path_of(stack, ante), {"shares": shares.astype(np.uint8)}
    write_archive(path, "chart", {"iterations": solver.iterations}, arrays)
    print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB, gains to {100 * gain:.3f} bb/100")


if __name__ == "__main__":
    for table in BOXED:
        write_chart(*table)
