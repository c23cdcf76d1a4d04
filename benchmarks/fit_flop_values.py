"""Fits the preflop solver's `model.json`, and prints its errors.

    python benchmarks/fit_flop_values.py FOLDER

It solves flops with the postflop solver for about five minutes, and keeps them in FOLDER for the
next run. Their ranges come from the model as it stands. Each line's error, and each showdown's, is
that of a fit which left it out. Run `make_charts.py` afterwards.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar

from cardhall import poker
from cardhall.poker.charts import matchups
from cardhall.poker.charts.matchups import HANDS
from cardhall.poker.ranges.combos import CELL_NAMES, CELL_SIZES, COMBO_CARDS, COMBO_CELLS
from cardhall.poker.ranges.range import weights_of
from cardhall.poker.solver.cfr import Solver
from cardhall.poker.solver.sizes import size_menu
from cardhall.poker.solver.tree import build_tree

# Each with its last raiser: 1 out of position, -1 in position.
LINES = (
    ("button opens, big blind calls", -1),
    ("UTG opens, big blind calls", -1),
    ("small blind opens, big blind calls", 1),
    ("small blind limps", 0),
    ("cutoff opens, button calls", 1),
    ("button opens, small blind 3-bets, button calls", 1),
    ("cutoff opens, button 3-bets, cutoff calls", -1),
    ("button opens, big blind 3-bets, button 4-bets, big blind calls", -1),
    ("20bb, cutoff opens, big blind calls", -1),
    ("40bb, button opens, big blind calls", -1),
    ("15bb, small blind limps", 0),
)
FLOPS, ITERATIONS, IN_RANGE, OUTSIDE = 14, 32, 52, 12
MENU = size_menu("flop: 50%; turn: 75%; river: 100%", "75%", max_raises=1, allin_threshold=0.67)
CHEAP_FLOPS, SIGNS = 500, 8
SEATS_HALF = 1.0  # the flops hardly tell it from 0, but with no chips behind position is worthless
# The widths of the ranges at a showdown, in %.
LINEUPS = (
    *((5, 5), (5, 15), (8, 30), (15, 15), (12, 60), (25, 25), (25, 50), (50, 50), (40, 100)),
    *((5, 10, 20), (15, 25, 40), (30, 50, 100)),
)


def rivers(flop, rng):
    """By 49 runouts and by combination, a level of strength; their count; and which are live."""
    rest = rng.permutation(np.setdiff1d(range(52), flop))
    boards = np.column_stack([np.tile(flop, (49, 1)), rest, np.roll(rest, 1)])
    live = ~(boards[:, None, :, None] == COMBO_CARDS[:, None]).any(axis=(2, 3))
    board, combo = np.nonzero(live)
    scores = np.zeros(live.shape, int)
    scores[live] = poker.evaluate_many(np.column_stack([boards[board], COMBO_CARDS[combo]]))
    levels = np.unique(scores, return_inverse=True)[1].reshape(scores.shape)
    return levels + np.arange(49)[:, None] * (levels.max() + 1), levels.max() + 1, live


def signs(runouts, other):
    """By combination, cheap signs of its value on a flop against a range. NaN if it is blocked."""
    levels, count, live = runouts
    held = np.bincount(levels.ravel(), (live * other).ravel(), 49 * count).reshape(49, -1)
    beaten = ((held.cumsum(axis=1) - held / 2) / held.sum(axis=1, keepdims=True)).ravel()
    strength = beaten[levels] * live
    with np.errstate(invalid="ignore"):
        square = strength**2
        eighth = (square**2) ** 2
        means = [each.sum(axis=0) / live.sum(axis=0) for each in (strength, square, eighth)]
    hinges = [np.maximum(means[0] - knot, 0) for knot in (0.5, 0.7, 0.82, 0.9)]
    return np.column_stack([means[0] * 0 + 1, *means, *hinges])


def sample(weights, equities, rng):
    """A few hands that are spread over a range's strengths, and some others with no real weight."""
    order = np.flatnonzero(~np.isnan(equities))
    order = order[equities[order].argsort()]
    steps = (rng.random() + np.arange(IN_RANGE)) / IN_RANGE * weights[order].sum()
    hands = np.bincount(order[weights[order].cumsum().searchsorted(steps)], minlength=1326) * 1.0
    hands[rng.choice(order, OUTSIDE, replace=False)] += 1e-3
    return hands


def solve_flop(spot, rng):
    """`rows` has each hand's player, combination, weight, value in pots and `signs`."""
    ranges = np.array([weights_of(poker.Range(spot[side])) for side in ("oop", "ip")])
    flop, rows = rng.choice(52, 3, replace=False), []
    runouts = rivers(flop, rng)
    known = [signs(runouts, other) for other in ranges[::-1]]
    hands = [sample(ranges[player], known[player][:, 1], rng) for player in (0, 1)]
    tree = build_tree(0, spot["pot"], spot["stack"], MENU)
    solver = Solver(flop, hands, tree)
    solver.run(ITERATIONS)
    for player in (0, 1):
        values = solver.values(tree.root, (), player) / spot["pot"]
        rows += [
            (player, combo, hands[player][combo], values[combo], *known[player][combo])
            for combo in np.flatnonzero(~np.isnan(values))
        ]
    depth, gap = spot["stack"] / spot["pot"], solver.exploitability() / spot["pot"]
    return {"rows": np.array(rows), "ranges": ranges, "depth": depth, "exploitability": gap}


def solved_flops(folder):
    """By line and flop."""
    folder.mkdir(exist_ok=True)
    spots, found = [poker.spot(line) for line, _ in LINES], [[] for _ in LINES]
    for number in range(FLOPS):
        for line, spot in enumerate(spots):
            if not (path := folder / f"line-{line}-flop-{number}.npz").exists():
                np.savez(path, **solve_flop(spot, np.random.default_rng([line, number])))
            found[line].append(dict(np.load(path)))
    return found


def mean_signs(lines):
    """By line, player and starting hand, the mean `signs` over many flops."""
    rng, sums = np.random.default_rng(0), np.zeros((len(lines), 2, 1326, SIGNS))
    for _ in range(CHEAP_FLOPS):
        runouts = rivers(rng.choice(52, 3, replace=False), rng)
        for line, flops in enumerate(lines):
            sums[line] += np.nan_to_num([signs(runouts, each) for each in flops[0]["ranges"][::-1]])
    sums = np.eye(HANDS)[COMBO_CELLS].T @ sums
    return sums / sums[..., :1]


def hand_values(flops, player, means):
    """By starting hand, its value in pots and the number of its samples.

    A few flops say little of a hand, but much of what the signs are worth. So its value is that of
    its mean signs, and what its own samples got beyond theirs.
    """
    rows = np.concatenate([flop["rows"][flop["rows"][:, 0] == player] for flop in flops])
    cells, values, known = COMBO_CELLS[rows[:, 1].astype(int)], rows[:, 3], rows[:, 4:]
    weights = np.linalg.lstsq(known, values)[0]
    counts = np.bincount(cells, minlength=HANDS)
    beyond = np.bincount(cells, values - known @ weights, HANDS) / np.maximum(counts, 1)
    return means @ weights + beyond, counts


def observations(lines, means):
    """Rows of a hand's premium, samples, line, depth, position, initiative and terms."""
    met, terms, rows = matchups.meeting_chances(), matchups.premium_terms(), []
    for line, flops in enumerate(lines):
        for player, side in enumerate((1, -1)):
            theirs = met * np.bincount(COMBO_CELLS, flops[0]["ranges"][1 - player]) / CELL_SIZES
            theirs /= theirs.sum(axis=1, keepdims=True)
            values, counts = hand_values(flops, player, means[line, player])
            premium = values - (theirs * matchups.preflop_equities()).sum(axis=1)
            facts = [line, flops[0]["depth"], -side, side * LINES[line][1]]
            by_hand = [(theirs * term).sum(axis=1) for term in terms.values()]
            rows.append(np.column_stack([premium, counts, np.tile(facts, (HANDS, 1)), *by_hand]))
    return np.concatenate(rows)


class Fit:
    """Least squares, with a search for the depth at which half of the hands' premium is left."""

    def __init__(self, rows):
        found = minimize_scalar(lambda half: self._solve(rows, half), bounds=(0.5, 20))
        self._solve(rows, found.x)

    def columns(self, rows):
        depth, seats, hands = rows[:, 3:4], rows[:, 4:6], rows[:, 6:]
        shares = [depth / (depth + half) for half in self.halves]
        return np.column_stack([seats * shares[0], hands * shares[1]])

    def misses(self, rows):
        return rows[:, 0] - self.columns(rows) @ self.weights

    def _solve(self, rows, half):
        self.halves, root = (SEATS_HALF, half), np.sqrt(rows[:, 1])
        self.weights = np.linalg.lstsq(self.columns(rows) * root[:, None], rows[:, 0] * root)[0]
        return spread(self.misses(rows), rows[:, 1])


def spread(misses, weights=None):
    return np.sqrt(np.average(misses**2, weights=weights))


def fit_flops(lines):
    means = mean_signs(lines)
    rows = observations(lines, means)
    halves = [observations([flops[at::2] for flops in lines], means) for at in (0, 1)]
    ranges = np.array([each for flops in lines for each in flops[0]["ranges"]])
    held = np.ravel([np.bincount(COMBO_CELLS, each) / each.sum() for each in ranges])
    held, misses = held * (rows[:, 1] > 0), np.zeros(len(rows))
    counts = halves[0][:, 1] * halves[1][:, 1]
    noise = (halves[0][:, 0] - halves[1][:, 0]) * np.sqrt(counts) / np.maximum(rows[:, 1], 1)

    def show(name, own):
        errors = [spread(each[own], held[own]) for each in (rows[:, 0], misses, noise)]
        errors.append(spread(misses[own], rows[own, 1] * (held[own] < 1e-4)))
        print(f"| {name} |", *(f"{each:.1%} |" for each in errors))

    print("| Line | Equity alone | The model | Sampling alone | Hands outside the range |")
    for line, (name, _) in enumerate(LINES):
        own = rows[:, 2] == line
        misses[own] = Fit(rows[~own]).misses(rows[own])
        show(name, own)
    show("All", slice(None))
    wholes = np.average(misses.reshape(-1, HANDS), axis=1, weights=held.reshape(-1, HANDS))
    print(f"A whole range is off by {spread(wholes):.1%} of the pot")
    gap = np.mean([flop["exploitability"] for flops in lines for flop in flops])
    print(f"{sum(map(len, lines))} flops, solved to {gap:.1%} of the pot on average")
    fit = Fit(rows)
    names = "position", "initiative", "seats_half", "hands_half"
    model = dict(zip(names, np.round([*fit.weights[:2], *fit.halves], 4).tolist(), strict=True))
    premium = zip(matchups.premium_terms(), fit.weights[2:].round(4).tolist(), strict=True)
    return model | {"premium": dict(premium)}


def fit_showdowns():
    """Each hand's `overlap`, from its sampled equity against two and three ranges."""
    met, gaps, needs = matchups.meeting_chances(), [], []
    for lineup in LINEUPS:
        ranges = [poker.Range(f"top {share}%") for share in lineup]
        theirs = met * np.array([np.ravel(each.grid()) for each in ranges])[:, None]
        alone = (theirs * matchups.preflop_equities()).sum(axis=2) / theirs.sum(axis=2)
        apart, race = alone.prod(axis=0), 1 / (1 + (1 / alone - 1).sum(axis=0))
        results = (
            poker.equity([hand, *ranges], trials=20_000, seed=1, threads=1) for hand in CELL_NAMES
        )
        gaps.append(race - apart)
        needs.append([each.equities[0] for each in results] - apart)
    gaps, needs = np.array(gaps), np.array(needs)
    products, squares = (gaps * needs).sum(axis=0), (gaps**2).sum(axis=0)
    misses = needs - gaps * (products - gaps * needs) / (squares - gaps**2)
    print(f"A showdown of three or four is off by {spread(misses):.1%} of the pot")
    return {"overlap": (products / squares).round(2).tolist()}


if __name__ == "__main__":
    fitted = fit_flops(solved_flops(Path(sys.argv[1]))) | fit_showdowns()
    matchups.MODEL_FILE.write_text(json.dumps(fitted) + "\n")
