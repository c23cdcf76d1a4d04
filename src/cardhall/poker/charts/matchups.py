"""What one starting hand is worth against another: at a showdown, and with betting to come.

On a flop a hand gets its all-in equity and a premium, in pots. One hand's premium is the other's
loss. `benchmarks/fit_flop_values.py` fits the weights in `model.json`, and measures their error.
"""

import functools
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.poker.ranges.combos import CELL_NAMES, CELL_SIZES, COMBO_CELLS, HOLDS_CARD

EQUITIES_FILE = Path(__file__).with_name("preflop_equities.txt")
MODEL_FILE = Path(__file__).with_name("model.json")
HANDS = len(CELL_NAMES)


@functools.cache
def model() -> dict[str, Any]:
    """The fitted weights."""
    weights: dict[str, Any] = json.loads(MODEL_FILE.read_text())
    return weights


@functools.cache
def preflop_equities() -> NDArray[np.float64]:
    """Each starting hand's all-in equity against each other, in the order of the grid."""
    lines = EQUITIES_FILE.read_text().splitlines()
    millionths = [word for line in lines if line[0] != "#" for word in line.split()[1:]]
    edges = np.zeros((HANDS, HANDS))
    edges[np.tril_indices(HANDS, -1)] = np.array(millionths, float) / 1e6 - 0.5
    return 0.5 + edges - edges.T


@functools.cache
def meeting_chances() -> NDArray[np.float64]:
    """At `[ours, theirs]`, the chance that another seat holds that starting hand."""
    holding = np.array([np.bincount(COMBO_CELLS, row) for row in HOLDS_CARD])
    pairs = np.outer(CELL_SIZES, CELL_SIZES) - holding.T @ holding + np.diag(CELL_SIZES)
    chances: NDArray[np.float64] = pairs / pairs.sum(axis=1, keepdims=True)
    return chances


def premium_terms() -> dict[str, NDArray[np.float64]]:
    """At `[ours, theirs]`, each thing that the premium weighs."""
    row, column = 12 - np.indices((13, 13)).reshape(2, -1)
    high, low, pair = np.maximum(row, column), np.minimum(row, column), row == column
    straights = sum(  # the ace also stands below the deuce
        np.isin(high, run) & np.isin(low, run)
        for run in (np.arange(-1, 9)[:, None] + range(5)) % 13
    )
    shapes = {
        "suited": row > column,
        "straights": straights * ~pair / 4,
        "high card": high * ~pair / 12,
        "low card": low * ~pair / 12,
        "ace": (high == 12) & ~pair,
        "pair": pair,
        "high pair": pair * (high / 12) ** 4,
        "aces": pair & (high == 12),
    }
    edge = preflop_equities() - 0.5
    terms = {name: np.subtract.outer(1.0 * shape, 1.0 * shape) for name, shape in shapes.items()}
    return {"edge": edge, "edge cubed": edge**3, **terms}


def premiums() -> NDArray[np.float64]:
    """At `[ours, theirs]`, the premium with very deep stacks, leaving position aside."""
    weights = model()["premium"]
    total: NDArray[np.float64] = np.sum(
        [weights[name] * term for name, term in premium_terms().items()], axis=0
    )
    return total
