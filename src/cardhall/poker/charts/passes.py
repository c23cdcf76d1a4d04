"""The two passes of an iteration, each for one seat and all its starting hands at once.

`spread` takes the seat's range down the tree, and `collect` brings its values back up. A value is
a hand's mean gain, given that the betting has come this way. The other seats' hands each avoid
this hand's cards, but are dealt without regard to each other.
"""

from typing import Any

import numpy as np

from cardhall.cfr import NEGLIGIBLE, discounted, discounts, positive
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.vectors import Vector, filler, loader, store, where_above
from cardhall.poker.charts.matchups import HANDS
from cardhall.poker.charts.tree import FOLD, ROOT, kernel, place_after_flop

_LANES = 64  # a power of two, or LLVM would take each vector apart
ROOM = 3 * _LANES  # for the starting hands. Their groups fill one vector
MET, EQUITY, PREMIUM, REACH, VALUES, REGRETS, SUMS, LOCKS = range(8)
"""The kinds of row that a node has. `REACH` is the chance that each hand of its seat plays this
way. `MET` is that chance as each hand of another seat sees it, and `EQUITY` and `PREMIUM` are that
hand's against this range. `LOCKS` holds 1 more than a fixed chance, or 0."""
MASS, SCALE, BUNCHING = range(3)
"""A node's numbers: the mean of its `REACH`, how likely it has lately been, and a factor on its
chance for the cards of the seats that acted before."""
LEARN, EVALUATE, RESPOND, EVALUATE_BUNCHED = range(4)

MODEL = np.dtype(
    [
        ("tables", np.float32, (3, HANDS, ROOM)),  # by `MET` to `PREMIUM`, their hand and ours
        ("dealt", np.float32, ROOM),  # the chance of each starting hand
        ("overlap", np.float32, ROOM),
        *((name, np.float64) for name in ("position", "initiative", "hands_half", "seats_half")),
    ]
)

_LEAST_REACH = 1e-24
_OUT_OF_RANGE = 1e-4  # so that hands which never come this way have an average strategy too
_SCALE_KEPT = 0.8

_load, _fill = loader(_LANES), filler(_LANES)
_inlined = compiled(_nrt=False, error_model="numpy", forceinline=True)
_summing = compiled(_nrt=False, error_model="numpy", fastmath=True)


@_inlined
def _get(rows: Any, kind: int, node: int, at: int) -> Vector:
    return _load(rows, (kind * rows.shape[1] + node) * rows.shape[2] + at)


@_inlined
def _put(rows: Any, kind: int, node: int, at: int, vector: Vector) -> None:
    store(rows, (kind * rows.shape[1] + node) * rows.shape[2] + at, vector)


@_inlined
def _scale(rows: Any, weights: int, node: Record, at: int) -> Vector:
    total = _fill(0)
    for child in range(node.first, node.first + node.actions):
        total += positive(_get(rows, weights, child, at))
    return 1 / total


@_inlined
def _chances(rows: Any, weights: int, child: int, at: int, scale: Vector) -> Vector:
    chances = positive(_get(rows, weights, child, at)) * scale
    if len(rows) > LOCKS:
        fixed = _get(rows, LOCKS, child, at)
        chances = where_above(fixed, 0, fixed - 1, chances)
    return where_above(chances, 1e-9, chances, 0)


@_summing
def _mass(model: Record, reach: Any) -> float:
    total = np.float32(0)
    for hand in range(len(reach)):
        total += reach[hand] * model.dealt[hand]
    return float(total)


@kernel
def summarize(model: Record, rows: Any, node: int, kinds: int, least: float, held: Any) -> None:
    """Work out the first `kinds` of a node's rows from the hands whose reach is above `least`."""
    reach, count = rows[REACH, node], 0
    for hand in range(min(HANDS, len(reach))):
        held[np.uint64(count)] = hand
        count += reach[hand] > least
    for at in range(0, rows.shape[2], _LANES):
        met = _fill(1)
        for kind in range(kinds):
            total = _fill(0)
            for hand in held[:count]:
                total += reach[hand] * _load(model.tables, (kind * HANDS + hand) * ROOM + at)
            _put(rows, kind, node, at, total / met)
            if kind == MET:
                met = total


@_inlined
def _split(
    nodes: Any, node: Record, rows: Any, at: int, weights: int, kept: float, tremble: float
) -> None:
    scale, reach = _scale(rows, weights, node, at), _get(rows, REACH, node.sources[node.turn], at)
    playing, ways = _fill(1), node.actions
    for child in range(node.first, node.first + node.actions):
        chances = _chances(rows, weights, child, at, scale)
        if kept >= 0:
            sums = _get(rows, SUMS, child, at) * kept + (reach + _OUT_OF_RANGE) * chances
            _put(rows, SUMS, child, at, where_above(sums, NEGLIGIBLE, sums, 0))
        if nodes[child].total == FOLD:
            playing, ways = 1 - chances, ways - 1
        else:
            chances += tremble * (playing + tremble - ways * chances)
        chances *= reach
        _put(rows, REACH, child, at, where_above(chances, _LEAST_REACH, chances, _LEAST_REACH))


@kernel
def spread(
    rules: Record,
    model: Record,
    nodes: Any,
    rows: Any,
    numbers: Any,
    held: Any,
    seat: int,
    weights: int,
    kept: float,
    tremble: float,
) -> None:
    """Work out a seat's ranges from its `REGRETS` or its `SUMS`. With `kept`, add to the sums.

    A hand that plays on takes each other way to do so with the chance `tremble`, so that a line
    which no hand chooses has a range of playable hands.
    """
    for index in range(ROOT, len(nodes)):
        node = nodes[index]
        if node.turn != seat or node.actions < 2:
            continue
        for at in range(0, rows.shape[2], _LANES):
            _split(nodes, node, rows, at, weights, kept, tremble)
        for child in range(node.first, node.first + node.actions):
            numbers[child, MASS] = mass = _mass(model, rows[REACH, child])
            if nodes[child].total != FOLD:
                kinds = PREMIUM + (nodes[child].total < rules.stacks[seat])
                least = mass * (1e-3 if weights == REGRETS else 1e-7)
                summarize(model, rows, child, kinds, least, held)


@_summing
def _odds_against(model: Record, rows: Any, ours: int, theirs: int) -> float:
    """Of one whole range against another."""
    met = won = np.float32(0)
    scale = np.float32(1 / rows[MET, theirs, 0])
    for hand in range(rows.shape[2]):
        weight = rows[REACH, ours, hand] * model.dealt[hand] * (rows[MET, theirs, hand] * scale)
        met += weight
        won += weight * rows[EQUITY, theirs, hand]
    return float(met / won - 1)


@kernel
def _onlooker_value(model: Record, node: Record, rows: Any, payoffs: Any) -> float:
    """With prizes, a seat that has folded still cares who wins."""
    value = total = 0.0
    for place in range(node.live):
        winner, odds = node.by_bet[place], 0.0
        for rival in node.by_bet[: node.live]:
            if rival != winner:
                odds += _odds_against(model, rows, node.sources[winner], node.sources[rival])
        value, total = value + payoffs[place] / (1 + odds), total + 1 / (1 + odds)
    return value / total


@_inlined
def _ending_values(
    rules: Record, model: Record, node: Record, rows: Any, at: int, payoffs: Any, seat: int
) -> Vector:
    values, apart, odds, rivals = _fill(payoffs[0]), _fill(1), _fill(0), 0
    stake = 2 * (payoffs[node.live - 1] - payoffs[0]) / max(node.live * (node.live - 1), 1)
    for rival in node.by_bet[: node.live]:
        if rival == seat:
            continue
        source, rivals = node.sources[rival], rivals + 1
        beats = equity = _get(rows, EQUITY, source, at)
        if node.live > 2:
            # The chance of beating several is near that of a race, where the odds against add up.
            # A hand's `overlap` is how far it lies from independent matches toward that.
            apart, odds = apart * equity, odds + (1 / equity - 1)
            beats = apart + _load(model.overlap, at) * (1 / (1 + odds) - apart)
        values += beats * (payoffs[rivals] - payoffs[rivals - 1])
        depth = (min(rules.stacks[seat], rules.stacks[rival]) - node.price) / node.pot
        if depth > 0:
            later = place_after_flop(seat, rules.seats) > place_after_flop(rival, rules.seats)
            bonus = model.position * (2 * later - 1)
            bonus += model.initiative * (int(node.raiser == seat) - int(node.raiser == rival))
            values += stake * depth / (depth + model.seats_half) * bonus
            values += stake * depth / (depth + model.hands_half) * _get(rows, PREMIUM, source, at)
    return values


@_summing
def _meeting(model: Record, rows: Any, numbers: Any, ours: int, theirs: int) -> float:
    """How much likelier one range is beside another, on some scale of the other's."""
    total = 0.0
    for hand in range(rows.shape[2]):
        total += np.float64(rows[REACH, ours, hand]) * model.dealt[hand] * rows[MET, theirs, hand]
    return float(total / numbers[theirs, MASS])


@kernel
def _bunching(model: Record, node: Record, rows: Any, numbers: Any, seat: int, child: int) -> float:
    """Seats that fold hold low cards, for example, which leaves more high ones for the next."""
    factor = 1.0
    for other in range(ROOT):
        source = node.sources[other]
        if source > ROOT and other != seat and other != node.turn:
            factor *= _meeting(model, rows, numbers, source, child)
            factor /= _meeting(model, rows, numbers, source, node.sources[node.turn])
    return factor


@_inlined
def _waiting_values(node: Record, rows: Any, numbers: Any, at: int) -> Vector:
    """While another seat decides. Its first action takes whatever chance the others leave."""
    base, changes = _get(rows, VALUES, node.first, at), _fill(0)
    for child in range(node.first + 1, node.first + node.actions):
        met = _get(rows, MET, child, at) * numbers[child, BUNCHING]
        changes += met * (_get(rows, VALUES, child, at) - base)
    return base + changes / _get(rows, MET, node.sources[node.turn], at)


@_inlined
def _deciding_values(
    node: Record, rows: Any, at: int, mode: int, weight: float, kept: float
) -> Vector:
    weights = REGRETS if mode == LEARN else SUMS
    values, scale = _fill(0), _scale(rows, weights, node, at)
    for child in range(node.first, node.first + node.actions):
        values += _chances(rows, weights, child, at, scale) * _get(rows, VALUES, child, at)
    for child in range(node.first, node.first + node.actions):
        outcome = _get(rows, VALUES, child, at)
        if mode == LEARN:
            regrets = discounted(_get(rows, REGRETS, child, at), kept)
            _put(rows, REGRETS, child, at, regrets + (weight * (outcome - values) + NEGLIGIBLE))
        elif mode == RESPOND:
            if len(rows) > LOCKS:
                outcome = where_above(_get(rows, LOCKS, child, at), 0, values, outcome)
            values = where_above(outcome, values, outcome, values)
    return values


@kernel
def collect(
    rules: Record,
    model: Record,
    nodes: Any,
    rows: Any,
    numbers: Any,
    payoffs: Any,
    prizes: bool,
    seat: int,
    mode: int,
    kept: float,
) -> None:
    """Fill in a seat's `VALUES`: of its present strategy, of its average or of its best response.

    Without prizes, nodes after the seat's fold are left out.
    """
    for index in range(len(nodes) - 1, ROOT - 1, -1):
        node = nodes[index]
        folded, weight, onlooker = node.folded >> seat & 1, 0.0, 0.0
        if folded and not prizes:
            continue
        if folded and node.turn < 0:
            onlooker = _onlooker_value(model, node, rows, payoffs[index, seat])
        elif node.turn == seat and mode == LEARN:
            weight = _weight(rules, node, numbers, index)
        elif node.turn != seat and mode == EVALUATE_BUNCHED:
            for child in range(node.first + 1, node.first + node.actions):
                numbers[child, BUNCHING] = _bunching(model, node, rows, numbers, seat, child)
        for at in range(0, rows.shape[2], _LANES):
            if node.turn == seat:
                if nodes[node.first].total == FOLD and not prizes:
                    _put(rows, VALUES, node.first, at, _fill(-node.bets[seat] - rules.antes[seat]))
                values = _deciding_values(node, rows, at, mode, weight, kept)
            elif node.turn >= 0:
                values = _waiting_values(node, rows, numbers, at)
            elif folded:
                values = _fill(onlooker)
            else:
                values = _ending_values(rules, model, node, rows, at, payoffs[index, seat], seat)
            _put(rows, VALUES, index, at, values)


@kernel
def _weight(rules: Record, node: Record, numbers: Any, index: int) -> float:
    """How likely the other seats are to come this way, beside how likely they lately were.

    By the plain chance, a line that they give up would keep the regrets of the first iterations.
    """
    chance = 1.0
    for other in range(rules.seats):
        if other != node.turn:
            chance *= numbers[node.sources[other], MASS]
    numbers[index, SCALE] = max(chance, _SCALE_KEPT * numbers[index, SCALE])
    return float(chance / numbers[index, SCALE])


@kernel
def iterate(
    rules: Record, model: Record, arrays: Any, prizes: bool, number: int, tremble: float
) -> None:
    """Improve the strategy of each seat that has a turn. Iterations count from 1."""
    nodes, rows, numbers, held, payoffs, seats = arrays
    regrets_kept, average_kept = discounts(number)
    for seat in seats:
        collect(rules, model, nodes, rows, numbers, payoffs, prizes, seat, LEARN, regrets_kept)
        spread(rules, model, nodes, rows, numbers, held, seat, REGRETS, average_kept, tremble)
