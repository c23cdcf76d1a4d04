"""One iteration of Monte Carlo CFR with public chance sampling (Johanson and others, 2012).

A board is drawn, and the betting tree is walked once for each seat with every bucket at once.
"""

from typing import Any

import numpy as np

from cardhall.cfr import positive
from cardhall.games.holdem.bots.blueprint.board_model import ROOM
from cardhall.games.holdem.bots.blueprint.tree import (
    BIG_BLIND,
    DEAL,
    FOLDED,
    MAX_ACTIONS,
    MAX_DEPTH,
    SHOWDOWN,
)
from cardhall.jit.compiler import Record, widen
from cardhall.jit.streams import uniform
from cardhall.jit.vectors import store, where_above
from cardhall.poker.vectors import LANES, fill, kernel, load, multiply
from cardhall.poker_table.record import TURN

# The opponent takes every action now and then, so that we learn answers to bad play too.
_TREMBLE, _TREMBLE_IF_CHEAP = 1e-4, 4e-3
_LEAST_VISITS = 0.1  # of an opponent's action, for each visit to its decision
_OWN_FLOOR = 0.02  # an action that the learner has given up is still tried, as if this likely
_TINY = np.float32(1e-20)

WORKSPACE = np.dtype(
    [
        ("reach", np.float32, (MAX_DEPTH + 1, ROOM)),
        ("values", np.float32, (MAX_DEPTH + 1, MAX_ACTIONS, ROOM)),
        ("strategy", np.float32, (MAX_DEPTH, MAX_ACTIONS, ROOM)),
        ("scratch", np.float32, ROOM),
        ("ones", np.float32, ROOM),
        ("rare", np.float64),  # an action or a street less likely than this is sometimes skipped
        ("start", np.int64, 4),  # of this board's texture in the tables
        ("learner", np.int64),
        ("weight", np.float32),
    ],
    align=True,
)


@kernel
def _dot(work: Record, first: Any, second: Any, width: int) -> float:
    products, lanes = fill(0), work.scratch
    for at in range(0, width, LANES):
        products += load(first, at) * load(second, at)
    store(lanes, 0, products)
    total = np.float32(0)
    for at in range(0, LANES, 4):
        total += (lanes[at] + lanes[at + 1]) + (lanes[at + 2] + lanes[at + 3])
    return float(total)


@kernel
def _add(target: Any, scale: float, source: Any, width: int) -> None:
    for at in range(0, width, LANES):
        store(target, at, load(target, at) + scale * load(source, at))


@kernel
def _match_regrets(regrets: Any, start: int, count: int, width: int, strategy: Any) -> None:
    """Play each action in proportion to its positive regret, or all alike if none has any."""
    for at in range(0, width, LANES):
        total = fill(0)
        for action in range(count):
            regret = positive(load(regrets, start + action * width + at))
            store(strategy, action * ROOM + at, regret)
            total += regret
        least, scale = total * 1e-9, 1 / total  # below the least lie denormals, which are slow
        for action in range(count):
            regret = load(strategy, action * ROOM + at)
            store(strategy, action * ROOM + at, where_above(regret, least, regret, 0) * scale)


@kernel
def _settle(work: Record, board: Record, node: Record, reach: Any, value: Any) -> None:
    """What each of the learner's buckets wins by a fold, or if the hand is checked down."""
    folded, width = node.kind == FOLDED, board.width[node.street]
    matrix = board.pairs[node.street] if folded else board.edges[node.street]
    multiply(reach, width, matrix, width, value)
    stake = -node.stake if folded and work.learner != BIG_BLIND else node.stake
    for at in range(0, width, LANES):
        store(value, at, stake * load(value, at))


@kernel
def _learn(
    work: Record,
    hands: Any,
    regrets: Any,
    start: int,
    count: int,
    width: int,
    depth: int,
    value: Any,
) -> None:
    """Weigh the values of the learner's actions, and add to its regrets."""
    strategy, outcomes = work.strategy[depth], work.values[depth + 1]
    for at in range(0, width, LANES):
        mean, weight = fill(0), work.weight * load(hands, at)
        for action in range(count):
            mean += load(strategy, action * ROOM + at) * load(outcomes, action * ROOM + at)
        store(value, at, mean)
        for action in range(count):
            place, gain = start + action * width + at, load(outcomes, action * ROOM + at) - mean
            store(regrets, place, load(regrets, place) + weight * gain)


@kernel
def _note_values(
    work: Record, board: Record, node: Record, reach: Any, value: Any, worth: Any
) -> None:
    """Add to the mean value of each bucket as a street starts, which the search holds to."""
    street, meetings = node.street + 1, work.scratch
    multiply(reach, board.width[street], board.pairs[street], board.width[street], meetings)
    sums = worth[node.row, board.texture[street], work.learner]
    for bucket in range(sums.shape[1]):
        weight = work.weight * work.weight * board.hands[street, bucket]
        sums[0, bucket] += weight * value[bucket]
        sums[1, bucket] += weight * meetings[bucket]


@kernel
def _walk(
    work: Record,
    board: Record,
    tables: Any,
    rng: Record,
    index: int,
    depth: int,
    reach: Any,
    value: Any,
    own: float,
    visits: float,
) -> None:
    """Fill `value` with the learner's counterfactual values against the opponent's `reach`.

    `own` is about how often the learner plays this way. `visits` is the chance that a walk gets
    this far, and `reach` has been divided by it.
    """
    tree, regrets, sums, worth = tables
    node = tree[index]
    street, width, child = node.street, board.width[node.street], widen(node.first)
    if node.kind == DEAL:
        # Only the gain over checking down is sampled, which takes out much of the noise.
        _settle(work, board, node, reach, value)
        likely = _dot(work, reach, work.ones, width) * visits * (own + _OWN_FLOOR)
        deeper = min(visits, np.sqrt(likely / work.rare))
        if uniform(rng) * visits >= deeper:
            return
        later, scratch = board.width[street + 1], work.scratch
        onward, outcome = work.reach[depth + 1], work.values[depth + 1, 0]
        multiply(reach, width, board.onward[street], later, onward)
        _add(onward, visits / deeper - 1, onward, later)
        _walk(work, board, tables, rng, child, depth + 1, onward, outcome, own, deeper)
        if street < TURN:
            _note_values(work, board, node, onward, outcome, worth)
        multiply(onward, later, board.edges[street + 1], later, scratch)
        _add(outcome, -np.float64(node.stake), scratch, later)
        multiply(outcome, later, board.back[street], width, scratch)
        _add(value, 1.0, scratch, width)
        return
    for at in range(0, width, LANES):
        store(value, at, fill(0))
    learning, hands = node.kind == work.learner, board.hands[street]
    start, count = work.start[street] + node.row * width, widen(node.count)
    _match_regrets(regrets, start, count, width, work.strategy[depth])
    arriving = 0.0 if learning else _dot(work, reach, work.ones, width)
    for action in range(count):
        after, outcome = tree[child + action], work.values[depth + 1, action]
        chances, onward, odds = work.strategy[depth, action], reach, 1.0
        if not learning:
            onward, cost = work.reach[depth + 1], 1 + max(after.size, 0.0)
            tremble = _TREMBLE + _TREMBLE_IF_CHEAP / (cost * cost)
            for at in range(0, width, LANES):
                place, taken = start + action * width + at, load(reach, at) * load(chances, at)
                store(sums, place, load(sums, place) + work.weight * work.weight * taken)
                taken += tremble * (load(reach, at) - count * taken)
                store(onward, at, where_above(taken, _TINY, taken, 0))
            share = _dot(work, onward, work.ones, width) / (arriving + _TINY)
            if share < work.rare:
                odds = max(np.sqrt(share / work.rare), _LEAST_VISITS)
                if uniform(rng) >= odds:
                    continue
                _add(onward, 1 / odds - 1, onward, width)
        if after.kind == FOLDED or after.kind == SHOWDOWN:
            _settle(work, board, after, onward, outcome)
        else:
            often = own * _dot(work, chances, hands, width) if learning and street <= TURN else own
            below, odds = child + action, odds * visits
            _walk(work, board, tables, rng, below, depth + 1, onward, outcome, often, odds)
        if not learning:
            _add(value, 1.0, outcome, width)
    if learning:
        _learn(work, hands, regrets, start, count, width, depth, value)


@kernel
def iterate(work: Record, board: Record, tables: Any, rng: Record, number: int) -> None:
    """Learn from one board. Regrets are weighted by `number`, and the average by its square.

    `tables` has the tree, the regrets, the sums of the strategies and the sums of the values.
    """
    work.weight = number
    reach, value = work.reach[0], work.values[0, 0]
    for bucket in range(ROOM):
        reach[bucket] = board.dealt[bucket]
    for root in range(widen(tables[0][0].first)):
        for learner in range(2):
            work.learner = learner
            _walk(work, board, tables, rng, root, 0, reach, value, 1.0, 1.0)
