"""Writes the preflop charts that come with Cardhall. It takes a few minutes.

Run it after any change to the preflop solver's model, tree or default sizes.
"""

import numpy as np

from cardhall.poker.charts.boxed import BOXED, path_of
from cardhall.poker.charts.matchups import HANDS
from cardhall.poker.charts.passes import MASS
from cardhall.poker.charts.paths import BettingTree
from cardhall.poker.charts.settings import MOST_SEATS, read_settings
from cardhall.poker.charts.solver import Solver
from cardhall.poker.charts.tree import ROOT
from cardhall.support.archive import write_archive

ITERATIONS, TARGET = 250, 0.0007
FINE, COARSE, SELDOM = 100, 10, 1e-4  # a chance is so many shares; fewer at a node seldom reached


def write_chart(stack: int, ante: int) -> None:
    setup, menu, _ = read_settings(seats=MOST_SEATS, stack=stack, bb_ante=ante)
    tree = BettingTree(setup, menu)
    solver = Solver(tree.rules, tree.nodes, ())
    solver.run(ITERATIONS)
    while (before := max(map(solver.gain, range(MOST_SEATS)))) > TARGET:
        solver.run(50)
    shares = np.zeros((len(tree.nodes), HANDS), np.uint8)
    for index in np.flatnonzero(tree.nodes["actions"] > 1):
        frequency = solver.numbers[tree.nodes[index]["sources"], MASS].prod()
        steps = FINE if frequency > SELDOM else COARSE
        shares[solver.children(index)] = np.rint(steps * solver.strategy(index))
    shares, path = shares[ROOT + 1 :], path_of(stack, ante)
    write_archive(path, "chart", {"iterations": solver.iterations}, {"shares": shares})
    solver.adopt(shares)
    after = max(map(solver.gain, range(MOST_SEATS)))
    print(f"{path.name}: {len(shares):,} nodes, {path.stat().st_size / 1000:.0f} kB;", end=" ")
    print(f"the largest gain is {100 * before:.3f} bb/100, and {100 * after:.3f} once rounded")


if __name__ == "__main__":
    for table in BOXED:
        write_chart(*table)
