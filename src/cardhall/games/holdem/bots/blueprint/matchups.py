"""How the 169 starting hands fare against each other, with the cards that they block."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.games.holdem.bots.blueprint.buckets import STARTING_BUCKETS
from cardhall.poker.charts.matchups import preflop_equities
from cardhall.poker.ranges.combos import COMBO_CELLS, HOLDS_CARD

SIZES = np.bincount(STARTING_BUCKETS)
"""By starting hand, its combinations."""


@functools.cache
def unblocked_pairs() -> NDArray[Any]:
    """By two starting hands, the share of their pairs of combinations with no card in common."""
    holding = np.array([np.bincount(STARTING_BUCKETS, row) for row in HOLDS_CARD]).astype(int)
    blocked = holding.T @ holding - np.diag(SIZES)
    shares: NDArray[Any] = 1 - blocked / np.outer(SIZES, SIZES)
    return shares


@functools.cache
def starting_equities() -> NDArray[Any]:
    """At [theirs, ours], our share of the pot at a showdown."""
    cells = COMBO_CELLS[np.unique(STARTING_BUCKETS, return_index=True)[1]]
    equities: NDArray[Any] = preflop_equities().T[np.ix_(cells, cells)]
    return equities


def starting_strengths() -> NDArray[Any]:
    """By starting hand, its equity against a random one, leaving blockers aside."""
    strengths: NDArray[Any] = np.average(starting_equities(), 0, SIZES)
    return strengths


def starting_edges() -> NDArray[Any]:
    """At [theirs, ours], our wins less our losses. A pair that shares a card counts as neither."""
    edges: NDArray[Any] = unblocked_pairs() * (2 * starting_equities() - 1)
    return edges
