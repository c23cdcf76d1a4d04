"""The starting hands in 64 groups of like ones, which a quick solve plays as one hand each."""

import functools

import numpy as np
from numpy.typing import NDArray

from cardhall.poker.ranges.combos import CELL_SIZES, COMBO_CELLS
from cardhall.poker.ranges.range import Range, weights_of

_GROUPS = """
    AA; KK; QQ; JJ; TT; 99; 88; 77; 66; 55-44; 33-22;
    AKs; AQs; AJs; ATs; A9s-A8s; A7s-A6s; A5s-A4s; A3s-A2s;
    AKo; AQo; AJo; ATo; A9o; A8o-A7o; A6o-A5o; A4o-A2o;
    KQs; KJs-KTs; K9s-K8s; K7s-K5s; K4s-K2s; KQo; KJo; KTo; K9o; K8o-K6o; K5o-K2o;
    QJs-QTs; Q9s-Q8s; Q7s-Q2s; JTs; J9s,T9s; J8s,J7s,T8s; J6s-J2s; T6s-T2s;
    T7s,98s,97s,87s; 96s,86s,76s,65s; 85s,75s,64s,54s; 95s-92s,84s-82s; 74s,63s,53s,43s;
    73s,72s,62s,52s,42s,32s;
    QJo; QTo,JTo; Q9o,Q8o,J9o,T9o; Q7o-Q2o; J8o,J7o,T8o,98o; J6o-J2o; T7o,T6o,97o,87o; T5o-T2o;
    96o,86o,76o,65o; 85o,75o,64o,54o; 95o-92o,84o-82o; 74o-72o,63o,62o,53o,52o,43o,42o,32o
"""


@functools.cache
def members() -> NDArray[np.float64]:
    """At `[group, starting hand]`, 1 if the hand is in the group.

    >>> members().shape, set(members().sum(axis=0).tolist())
    ((64, 169), {1.0})
    """
    combos = [np.bincount(COMBO_CELLS, weights_of(Range(each))) for each in _GROUPS.split(";")]
    shares: NDArray[np.float64] = combos / CELL_SIZES
    return shares


@functools.cache
def averaging() -> NDArray[np.float64]:
    """At `[group, starting hand]`, the hand's share of the group's combinations."""
    combos = members() * CELL_SIZES
    shares: NDArray[np.float64] = combos / combos.sum(axis=1, keepdims=True)
    return shares
