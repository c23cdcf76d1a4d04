"""One iteration of CFR before the flop at a table of ten, with every starting hand at once.

All seats learn in one walk. Lines on which a third or fourth seat enters the pot are far too many
to walk each time, so they are sampled, and a running mean of their effect on the seats already
in stands for them in between. A fifth seat never enters.
"""

from typing import Any

import numpy as np

from cardhall.cfr import positive
from cardhall.games.holdem.bots.preflop import situations as s
from cardhall.games.holdem.bots.preflop.flop_values import premium
from cardhall.games.holdem.bots.vectors import kernel, multiply
from cardhall.jit.compiler import Record, widen
from cardhall.jit.streams import uniform
from cardhall.jit.vectors import filler, loader, store, where_above

ROOM = 192  # for the 169 starting hands
_HANDS = 170
_MAX_DEPTH = 64
_MOST_ENTRANTS = 4
_RARE, _LEAST_ODDS = 0.04, 0.005  # a line less likely is sampled in proportion, down to these odds
_TREMBLE, _TREMBLE_IF_CHEAP = 1e-4, 0.03  # any hand may do anything, as real opponents do
_LIMPING_EQUITY = 0.5  # hands below it limp less often
_NEWEST = 0.35  # its weight in a running mean
_load, _fill = loader(ROOM), filler(ROOM)

_BETTING = np.dtype(
    [
        ("put", np.float64, s.POSITIONS),
        ("mass", np.float64, s.POSITIONS),  # the chance that each seat has played this way
        ("last", np.int64, s.POSITIONS),  # each seat's last action
        ("source", np.int64, s.POSITIONS),  # the depth of the walk that holds each seat's range
        *((name, np.float64) for name in ("price", "pot")),
        *((name, np.int64) for name in ("turn", "raiser", "raises", "callers", "size", "entrants")),
    ]
)
WORKSPACE = np.dtype(
    [
        ("wins", np.float32, (ROOM, ROOM)),  # at [theirs, ours]: our equity, or 0 where blocked
        ("ranks", np.uint8, (ROOM, 2)),
        ("per_combination", np.float32, ROOM),
        ("playability", np.float32, ROOM),
        ("scratch", np.float32, ROOM),
        # By the depth of the walk: a range that adds up to 1, and for each hand of another seat,
        ("reach", np.float32, (_MAX_DEPTH, ROOM)),
        ("met", np.float32, (_MAX_DEPTH, ROOM)),  # how much of it that hand does not block,
        ("equity", np.float32, (_MAX_DEPTH, ROOM)),  # and the hand's equity against it
        ("values", np.float32, (_MAX_DEPTH, s.POSITIONS, ROOM)),
        ("folded", np.float32, (_MAX_DEPTH, s.POSITIONS, ROOM)),  # if the seat to act stays out
        ("strategy", np.float32, (_MAX_DEPTH, s.ACTIONS, ROOM)),
        ("outcomes", np.float32, (_MAX_DEPTH, s.ACTIONS, ROOM)),
        ("mean_playability", np.float64, _MAX_DEPTH),
        ("stack", np.float64),
        ("weight", np.float64),
    ]
)


def new_bettings() -> Any:
    """The betting at each depth of the walk. The first has the blinds posted."""
    bettings = np.zeros(_MAX_DEPTH, _BETTING)
    start = bettings[0]
    start["put"][s.SMALL_BLIND :], start["mass"], start["price"], start["pot"] = (0.5, 1), 1, 1, 1.5
    return bettings


@kernel
def _situation(now: Record) -> int:
    number = (now.turn * s.FOLDED + now.last[now.turn]) * s.POSITIONS + now.raiser
    number = number * (s.MOST_RAISES + 1) + now.raises
    return widen((number * (s.MOST_CALLERS + 1) + min(now.callers, s.MOST_CALLERS)) * 3 + now.size)


@kernel
def _total(now: Record, action: int, stack: float) -> float:
    """The seat's bet after an action, or 0 if the action is not open."""
    owed = now.price - now.put[now.turn]
    if action == s.FOLD:
        return 1.0 if owed else 0.0
    if action == s.CALL:
        return float(now.price)
    if action == s.ALL_IN or now.price == stack:
        return stack if now.price < stack else 0.0
    crowded = now.entrants + (now.last[now.turn] == s.NOT_IN) > 2
    if crowded and (now.raises > 2 or (action == s.SMALL_RAISE) == (now.raises < 2)):
        return 0.0  # one size must do
    size = s.SIZES[now.raises][action - s.SMALL_RAISE]
    total: float = now.price + size * (now.pot + owed)
    return total if size and total <= s.NEARLY_ALL_IN * stack else 0.0


@kernel
def _play(after: Record, action: int, total: float) -> None:
    seat = after.turn
    if action == s.FOLD:
        after.last[seat] = s.FOLDED
    else:
        after.entrants += after.last[seat] == s.NOT_IN
        after.pot += total - after.put[seat]
        after.put[seat], after.last[seat] = total, s.CALLED if action == s.CALL else s.RAISED
        if action != s.CALL or after.entrants == 1:
            after.raiser = seat
        after.callers = after.callers + 1 if action == s.CALL else 0
        if action != s.CALL:
            after.price, after.raises, after.size = total, after.raises + 1, action - s.SMALL_RAISE
    after.turn = -1
    for step in range(s.POSITIONS - 1, 0, -1):
        other = (seat + step) % s.POSITIONS
        owes = after.last[other] != s.FOLDED and after.put[other] < after.price
        if owes or (after.last[other] == s.NOT_IN and (after.entrants or other != s.BIG_BLIND)):
            after.turn = other


@kernel
def _settle(work: Record, now: Record, values: Any) -> None:
    for seat in range(s.POSITIONS):
        if now.last[seat] == s.FOLDED:
            continue
        against, extra, rivals = _fill(1), _fill(0), 0
        for rival in range(s.POSITIONS):
            if rival != seat and now.last[rival] != s.FOLDED:
                source = now.source[rival]
                equity, rivals = _load(work.equity[source], 0), rivals + 1
                against += 1 / equity - 1  # the odds against a hand nearly add up over its rivals
                later = (seat + 2) % s.POSITIONS > (rival + 2) % s.POSITIONS
                shape = _load(work.playability, 0) - work.mean_playability[source]
                extra += premium(equity, shape, 2.0 * later - 1, (work.stack - now.price) / now.pot)
        share = 1 / against + extra * (2 / max(rivals * (rivals + 1), 1))
        store(values[seat], 0, now.pot * where_above(share, 0, share, 0) - now.put[seat])


@kernel
def keep_range(work: Record, depth: int, equities: bool) -> float:
    """Scale the range at this depth to 1, work out what follows from it, and return its weight."""
    reach, met, holds, mass, shape = work.reach[depth], work.met[depth], work.scratch, 0.0, 0.0
    store(holds, 0, _fill(0))  # by rank, how often it holds one given card
    for hand in range(_HANDS):
        mass, shape = mass + reach[hand], shape + reach[hand] * work.playability[hand]
        holds[work.ranks[hand, 0]] += reach[hand] / 4
        holds[work.ranks[hand, 1]] += reach[hand] / 4
    for hand in range(ROOM):
        met[hand] = holds[work.ranks[hand, 0]] + holds[work.ranks[hand, 1]]
    same_cards = _load(reach, 0) * _load(work.per_combination, 0)
    store(met, 0, 1 - (_load(met, 0) - same_cards) / mass)
    store(reach, 0, _load(reach, 0) / mass)
    if equities:
        work.mean_playability[depth] = shape / mass
        multiply(reach, _HANDS, work.wins, ROOM, work.scratch)
        store(work.equity[depth], 0, _load(work.scratch, 0) / _load(met, 0))
    return mass


@kernel
def walk(work: Record, bettings: Any, tables: Any, rng: Record, depth: int, visits: float) -> None:
    """Fill in the values, at this depth, of each hand of the seats that have entered the pot.

    `tables` has the regrets, the sums of the strategies, the sums of the pot odds, and the running
    means. `visits` is the chance that a walk gets this far.
    """
    now, values, below = bettings[depth], work.values[depth], work.values[depth + 1]
    if now.turn < 0:
        _settle(work, now, values)
        return
    seat, likely, odds = now.turn, 1.0, 1.0
    for each in range(s.POSITIONS):
        likely *= now.mass[each]
    owed = now.price - now.put[seat]
    situation, source = _situation(now), now.source[seat]
    effects = tables[3][situation]
    sampled = now.last[seat] == s.NOT_IN and now.entrants >= 2 and owed > 0
    if sampled:
        odds = min(likely / _RARE / visits + _LEAST_ODDS, 1.0) * (now.entrants < _MOST_ENTRANTS)
    if uniform(rng) >= odds:
        bettings[depth + 1] = now
        _play(bettings[depth + 1], s.FOLD, 0.0)
        walk(work, bettings, tables, rng, depth + 1, visits)
        for each in range(s.POSITIONS):
            if s.NOT_IN < now.last[each] < s.FOLDED:
                store(values[each], 0, _load(below[each], 0) + _load(effects[each], 0))
        return
    regrets, sums, prices = tables[0][situation], tables[1][situation], tables[2][situation]
    # Only the small blind may choose to limp first in. The others do it by trembles alone.
    shunned = s.CALL if now.entrants == 0 and seat < s.SMALL_BLIND else -1
    strategy, outcomes, total = work.strategy[depth], work.outcomes[depth], _fill(0)
    for action in range(s.ACTIONS):
        regret = positive(_load(regrets[action], 0))
        regret *= 1.0 if _total(now, action, work.stack) > 0 and action != shunned else 0.0
        store(strategy[action], 0, regret)
        total += regret
    for each in range(s.POSITIONS):
        store(values[each], 0, _fill(0))
    value = _fill(0)
    for action in range(s.ACTIONS):
        bet = _total(now, action, work.stack)
        if bet == 0:
            continue
        chances, reach = _load(strategy[action], 0) / total, _load(work.reach[source], 0)
        chances = where_above(chances, 1e-9, chances, 0)
        store(sums[action], 0, _load(sums[action], 0) + work.weight**3 * reach * chances)
        tremble = _TREMBLE + _TREMBLE_IF_CHEAP / (1 + max(bet - now.price, 0) / now.pot) ** 2
        astray = tremble * (1 - 3 * chances)
        if action == shunned:
            astray *= where_above(_load(work.equity[0], 0), _LIMPING_EQUITY, 1, 0.3)
        elif now.last[seat] == s.NOT_IN and now.entrants:
            astray *= 0.3  # to join a pot with nothing is rarer than to open one
        store(work.reach[depth + 1], 0, reach * (chances + astray))
        mass = keep_range(work, depth + 1, action != s.FOLD)
        bettings[depth + 1] = now
        after = bettings[depth + 1]
        after.mass[seat], after.source[seat] = now.mass[seat] * mass, depth + 1
        _play(after, action, bet)
        walk(work, bettings, tables, rng, depth + 1, visits if action == s.FOLD else visits * odds)
        outcome = _fill(-now.put[seat]) if action == s.FOLD else _load(below[seat], 0)
        store(outcomes[action], 0, outcome)
        value += chances * outcome
        often = mass * _load(work.met[depth + 1], 0) / _load(work.met[source], 0)
        for each in range(s.POSITIONS):
            if each != seat and s.NOT_IN < now.last[each] < s.FOLDED:
                if action == s.FOLD:
                    store(work.folded[depth, each], 0, _load(below[each], 0))
                store(values[each], 0, _load(values[each], 0) + often * _load(below[each], 0))
    for each in range(s.POSITIONS):
        if sampled and s.NOT_IN < now.last[each] < s.FOLDED:
            mean, folded = _load(effects[each], 0), _load(work.folded[depth, each], 0)
            store(effects[each], 0, mean + _NEWEST * (_load(values[each], 0) - folded - mean))
    store(values[seat], 0, value)
    weight = work.weight * likely / (now.mass[seat] * visits * odds)
    prices[0], prices[1] = prices[0] + weight * owed / (now.pot + owed), prices[1] + weight
    prices[2] += 1
    for action in range(s.ACTIONS):
        if _total(now, action, work.stack) > 0:
            regret = _load(regrets[action], 0) + weight * (_load(outcomes[action], 0) - value)
            store(regrets[action], 0, where_above(regret, 0, regret, 0))
