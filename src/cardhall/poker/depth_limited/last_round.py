"""The estimate of later streets in a depth-limited search: one more round, with all cards out.

On each runout the hands fall into grades by strength. A player may check or make one of two
bets, and the other folds or calls. The lanes of a vector are the lines that reach this round,
on two runouts.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.cfr import discounted, positive
from cardhall.jit.compiler import Record
from cardhall.jit.vectors import filler, loader, store, where_above
from cardhall.poker.solver.tree import OOP
from cardhall.poker.vectors import kernel

GRADES = 16
RUNOUTS = 48
LINES = 8
_PAIRS, _LANES = RUNOUTS // 2, 2 * LINES
_REGRETS = 7  # check and two bets, then fold and call for each bet
_load, _fill = loader(_LANES), filler(_LANES)
_load_lines, _fill_lines = loader(LINES), filler(LINES)

ROUND = np.dtype(
    [
        ("regrets", np.float32, (2, _PAIRS, GRADES, _REGRETS, _LANES)),
        ("won", np.float32, (2, _PAIRS, GRADES, 2, LINES)),  # sums over the iterations: of values,
        ("met", np.float32, (2, _PAIRS, 2, LINES)),  # and of the opponent's reach
        ("reach", np.float32, (_PAIRS, GRADES, _LANES)),
        ("gains", np.float32, (_PAIRS, GRADES, _LANES)),  # over checking down
        ("split", np.float32, (GRADES, 5, _LANES)),  # the reach that checks, bets and calls
        ("stakes", np.float32, (3, 2, LINES)),  # half the pot, and after each bet is called
        ("nodes", np.int64, LINES),
    ]
)


def places_of(grades: NDArray[Any]) -> NDArray[np.uint16]:
    """From grades by runout and class: by class and runout, where they lie in `reach`."""
    pair, half = np.divmod(np.arange(RUNOUTS), 2)
    return np.array((pair * GRADES + grades.T) * _LANES + half * LINES, np.uint16, order="C")


@kernel
def _opening(regrets: Any, at: int) -> Any:
    check, small = positive(_load(regrets, at)), positive(_load(regrets, at + _LANES))
    large = positive(_load(regrets, at + 2 * _LANES))
    scale = 1 / (check + small + large)
    return check * scale, small * scale, large * scale


@kernel
def _calling(regrets: Any, at: int) -> Any:
    call = positive(_load(regrets, at + _LANES))
    return call / (call + positive(_load(regrets, at)))


@kernel
def _add_regret(regrets: Any, at: int, gain: Any, kept: float) -> None:
    store(regrets, at, discounted(_load(regrets, at) + gain, kept))


@kernel
def _face(regrets: Any, at: int, folding: Any, calling: Any, kept: float) -> Any:
    value = folding + _calling(regrets, at) * (calling - folding)
    _add_regret(regrets, at, folding - value, kept)
    _add_regret(regrets, at + _LANES, calling - value, kept)
    return value


@kernel
def _keep(split: Any, at: int, reach: Any) -> Any:
    reach = where_above(reach, 1e-12, reach, 0)  # denormals are slow
    store(split, at, reach)
    return reach


@kernel
def _showdown(split: Any, at: int, edge: Any) -> Any:
    """From the edge of a hand above this grade: this grade's, and that of a hand below it."""
    tied = _load(split, at)
    return edge - tied, edge - 2 * tied


@kernel
def play_round(work: Record, pair: int, learner: int, kept: float, weight: float) -> None:
    """One update of the learner on a pair of runouts: from `work.reach` to `work.gains`."""
    ours, theirs = work.regrets[learner, pair], work.regrets[1 - learner, pair]
    split, won = work.split, work.won[learner, pair]
    arriving, gains = work.reach[pair], work.gains[pair]
    checks = smalls = larges = small_calls = large_calls = _fill(0)
    for grade in range(GRADES):
        at, to = grade * _REGRETS * _LANES, grade * 5 * _LANES
        reach = _load(arriving, grade * _LANES)
        check, small, large = _opening(theirs, at)
        checked = _keep(split, to, reach * check)
        checks += checked
        smalls += _keep(split, to + _LANES, reach * small)
        larges += _keep(split, to + 2 * _LANES, reach * large)
        faced = reach if learner == OOP else checked
        small_calls += _keep(split, to + 3 * _LANES, faced * _calling(theirs, at + 3 * _LANES))
        large_calls += _keep(split, to + 4 * _LANES, faced * _calling(theirs, at + 5 * _LANES))
    everyone, met = checks + smalls + larges, work.met[learner, pair]
    store(met, 0, _load(met, 0) + weight * everyone)
    stake = _load(work.stakes, 0)
    small_stake, large_stake = _load(work.stakes, _LANES), _load(work.stakes, 2 * _LANES)
    faced = everyone if learner == OOP else checks
    small_steal, large_steal = stake * (faced - small_calls), stake * (faced - large_calls)
    small_fold, large_fold = 0 - stake * smalls, 0 - stake * larges
    after_check = 1.0 if learner == OOP else 0.0  # when the learner may face a bet
    for grade in range(GRADES):  # from the strongest down
        at, to = grade * _REGRETS * _LANES, grade * 5 * _LANES
        over_checks, checks = _showdown(split, to, checks)
        over_smalls, smalls = _showdown(split, to + _LANES, smalls)
        over_larges, larges = _showdown(split, to + 2 * _LANES, larges)
        over_small_calls, small_calls = _showdown(split, to + 3 * _LANES, small_calls)
        over_large_calls, large_calls = _showdown(split, to + 4 * _LANES, large_calls)
        facing = _face(ours, at + 3 * _LANES, small_fold, small_stake * over_smalls, kept)
        facing += _face(ours, at + 5 * _LANES, large_fold, large_stake * over_larges, kept)
        by_check = stake * over_checks + facing * after_check
        by_small = small_steal + small_stake * over_small_calls
        by_large = large_steal + large_stake * over_large_calls
        check, small, large = _opening(ours, at)
        value = check * by_check + small * by_small + large * by_large
        _add_regret(ours, at, by_check - value, kept)
        _add_regret(ours, at + _LANES, by_small - value, kept)
        _add_regret(ours, at + 2 * _LANES, by_large - value, kept)
        value += facing * (1 - after_check)
        store(won, grade * _LANES, _load(won, grade * _LANES) + weight * value)
        store(gains, grade * _LANES, value - stake * (over_checks + over_smalls + over_larges))


@kernel
def add_gains(
    work: Record,
    places: Any,
    live: Any,
    reach: Any,
    gains: Any,
    learner: int,
    kept: float,
    weight: float,
) -> None:
    """From `reach` to `gains`, both by class and line. `live` is by class and runout."""
    for at in range(0, work.reach.size, _LANES):
        store(work.reach, at, _fill(0))
    for each in range(len(reach)):
        arriving = _load_lines(reach, each * LINES)
        for runout in range(RUNOUTS):
            at = places[each, runout]
            store(work.reach, at, _load_lines(work.reach, at) + live[each, runout] * arriving)
    for pair in range(_PAIRS):
        play_round(work, pair, learner, kept, weight)
    for each in range(len(gains)):
        even = odd = _fill_lines(0)
        for pair in range(_PAIRS):
            even += live[each, 2 * pair] * _load_lines(work.gains, places[each, 2 * pair])
            odd += live[each, 2 * pair + 1] * _load_lines(work.gains, places[each, 2 * pair + 1])
        store(gains, each * LINES, even + odd)
