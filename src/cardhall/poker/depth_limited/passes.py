"""One player's update in the depth-limited search, by discounted CFR over classes of hands.

Nodes come before their children, which lie side by side. Arrays are by node and class. A value
counts from a pot that both players filled equally.
"""

from typing import Any

import numpy as np

from cardhall.cfr import discounted, discounts, positive
from cardhall.jit.vectors import store, where_above
from cardhall.poker.depth_limited.last_round import LINES, add_gains
from cardhall.poker.vectors import LANES, fill, kernel, load

NODE = np.dtype(
    [
        ("player", np.int32),  # who acts, or who folded; -1 where the street's betting is over
        ("first", np.int32),
        ("count", np.int32),
        ("stake", np.float32),  # what the loser loses, where it ends
    ]
)
BATCH = 4


@kernel
def _regret_total(regrets: Any, first: int, count: int, at: int) -> Any:
    total = fill(0)
    for child in range(first, first + count):
        total += positive(load(regrets, child * regrets.shape[1] + at))
    return total


@kernel
def _spread_reach(nodes: Any, regrets: Any, reach: Any, learner: int) -> None:
    width = reach.shape[1]
    for index in range(len(nodes)):
        first, count = nodes[index].first, nodes[index].count
        for at in range(0, width if count else 0, LANES):
            arriving = load(reach, index * width + at)
            if nodes[index].player == learner:
                for child in range(first, first + count):
                    store(reach, child * width + at, arriving)
                continue
            arriving /= _regret_total(regrets, first, count, at)
            for child in range(first, first + count):
                taken = arriving * positive(load(regrets, child * width + at))
                store(reach, child * width + at, where_above(taken, 1e-12, taken, 0))


@kernel
def _settle(nodes: Any, ends: Any, matrix: Any, reach: Any, values: Any, learner: int) -> None:
    """The values at these ends: their reach times the matrix, `BATCH` of them at a time."""
    width = reach.shape[1]
    for at in range(0, width, LANES):
        for batch in range(len(ends)):
            a, b, c, d = ends[batch, 0], ends[batch, 1], ends[batch, 2], ends[batch, 3]
            for_a = for_b = for_c = for_d = fill(0)
            for theirs in range(width):
                row = load(matrix, theirs * width + at)
                for_a += reach[a, theirs] * row
                for_b += reach[b, theirs] * row
                for_c += reach[c, theirs] * row
                for_d += reach[d, theirs] * row
            for end, value in ((a, for_a), (b, for_b), (c, for_c), (d, for_d)):
                stake = -nodes[end].stake if nodes[end].player == learner else nodes[end].stake
                store(values, end * width + at, stake * value)


@kernel
def _gather_values(nodes: Any, regrets: Any, values: Any, learner: int, kept: float) -> None:
    width = values.shape[1]
    for index in range(len(nodes) - 1, -1, -1):
        first, count = nodes[index].first, nodes[index].count
        for at in range(0, width if count else 0, LANES):
            value = fill(0)
            if nodes[index].player == learner:
                for child in range(first, first + count):
                    place = child * width + at
                    value += positive(load(regrets, place)) * load(values, place)
                value /= _regret_total(regrets, first, count, at)
                for child in range(first, first + count):
                    place = child * width + at
                    regret = load(regrets, place) + load(values, place) - value
                    store(regrets, place, discounted(regret, kept))
            else:
                for child in range(first, first + count):
                    value += load(values, child * width + at)
            store(values, index * width + at, value)


@kernel
def _update(
    tree: Any, cards: Any, rounds: Any, rows: Any, learner: int, kept: float, weight: float
) -> None:
    """From the opponent's reach at the root, in `rows`, to the learner's values at every node."""
    nodes, folds, showdowns = tree
    pairs, edges, places, live, scale = cards
    regrets, reach, values, reach_sums, value_sums, by_line = rows
    _spread_reach(nodes, regrets, reach, learner)
    _settle(nodes, folds, pairs, reach, values, learner)
    _settle(nodes, showdowns, edges, reach, values, learner)
    for number in range(len(rounds)):
        work, sample = rounds[number], number % len(places)
        for line in range(LINES):
            for each in range(reach.shape[1]):
                by_line[0, each, line] = reach[max(work.nodes[line], 0), each]
        add_gains(work, places[sample], live[sample], by_line[0], by_line[1], learner, kept, weight)
        for line in range(LINES):
            for each in range(reach.shape[1] if work.nodes[line] >= 0 else 0):
                values[work.nodes[line], each] += scale * by_line[1, each, line]
    _gather_values(nodes, regrets, values, learner, kept)
    reached, won = reach_sums[1 - learner], value_sums[learner]
    for at in range(0, reach.size, LANES):
        store(reached, at, load(reached, at) + weight * load(reach, at))
        store(won, at, load(won, at) + weight * load(values, at))


@kernel
def iterate(
    tree: Any, cards: Any, rounds: Any, rows: Any, root: Any, chooser: int, iterations: int
) -> None:
    """The average weighs an iteration by its number to the sixth: a short run starts badly.

    `root` has the two ranges, and then for the gadget's player, `chooser`: the part of their range
    that is forced to play, the part that may decline, its values if it does, and its regrets for
    playing and for declining.
    """
    reach, values = rows[1], rows[2]
    for number in range(1, iterations + 1):
        kept, share = discounts(number)[0], number / iterations
        for learner in range(2):
            for at in range(0, reach.shape[1], LANES):
                store(reach, at, load(root[1 - learner], at))
            _update(tree, cards, rounds, rows, learner, kept, share**6)
            for at in range(0, reach.shape[1] if learner == chooser else 0, LANES):
                play, decline = positive(load(root[5], at)), positive(load(root[6], at))
                edge = (load(values, at) - load(root[4], at)) / (play + decline)
                play, decline = positive(play + edge * decline), positive(decline - edge * play)
                store(root[5], at, kept * play)
                store(root[6], at, kept * decline)
                playing = load(root[3], at) * play / (play + decline)
                store(root[learner], at, load(root[2], at) + playing)
