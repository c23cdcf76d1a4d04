"""Comparing moves in the same sampled worlds, until the gaps between them are clear."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Line: TypeAlias = tuple[str, ...]
"""A move: one action, or the several that make one choice, as a pass at Hearts."""
Sampler: TypeAlias = Callable[[int, Sequence[Line]], tuple[Floats, Floats]]
"""Draws up to so many new worlds. Gives their weights, and each move's worth in each."""

_STANDARD_ERRORS = 2.5  # more than 2, as the best of several is looked at after every round
_SURPRISE = 2.0  # the size of a result that no world has shown yet, in standard deviations
_DOUBT = 0.1  # for a game that names none, in standard deviations


class MoveValue(NamedTuple):
    """What a move is worth."""

    value: float
    margin: float
    """How far sampling may have moved its gap to the best move."""
    worlds: int


class MoveComparison(NamedTuple):
    estimates: dict[Line, MoveValue]
    """The best first."""
    doubt: float
    """How far a gap may be wrong because the others do not play as they are taken to."""


def compare(
    sampler: Sampler, lines: Sequence[Line], first: int, most: int, doubt: float | None
) -> MoveComparison:
    """Every move meets the first worlds. Each round then doubles them for those still in question.

    >>> def sampler(size, lines):
    ...     return np.ones(size), np.array([[len(line[0]) for line in lines]] * size, float)
    >>> found = compare(sampler, [("lose",), ("prevail",)], 50, 400, doubt=0.5)
    >>> [(line, round(each.value), each.worlds) for line, each in found.estimates.items()]
    [(('prevail',), 7, 50), (('lose',), 4, 50)]
    """
    weights, results = sampler(first, lines)
    spread, drawn = float(results.std()), first
    doubt = _DOUBT * spread if doubt is None else doubt
    live = np.arange(len(lines))
    met = np.full(len(lines), len(weights))  # a move has met the worlds before this one
    while True:
        # A few heavy worlds would decide everything, so weights are capped.
        capped = np.minimum(weights, weights.mean() * max(math.sqrt(len(weights)) / 2, 1))
        shares = capped[:, None] * (np.arange(len(weights))[:, None] < met)
        shares /= shares.sum(axis=0)
        means = (shares * results).sum(axis=0)
        top = live[means[live].argmax()]
        behind = results[:, [top]] - results
        gaps = (shares * behind).sum(axis=0)
        errors = np.sqrt(((shares * (behind - gaps)) ** 2).sum(axis=0))
        margins = _STANDARD_ERRORS * errors + _SURPRISE * spread * (shares**2).sum(axis=0)
        settled = (gaps - margins > doubt) | (margins < doubt / 2)
        settled |= (gaps > margins) & (gaps + margins < 2 * doubt)
        live = live[~settled[live] | (live == top)]
        if len(live) == 1 or drawn >= most:
            break
        size = min(drawn, most - drawn)
        new_weights, found = sampler(size, [lines[index] for index in live])
        new_results = np.zeros((len(new_weights), len(lines)))
        new_results[:, live] = found
        weights, results = np.append(weights, new_weights), np.vstack([results, new_results])
        met[live], drawn = len(weights), drawn + size
    gaps, margins[top] = np.maximum(gaps, 0), 0
    estimates = {
        lines[at]: MoveValue(float(means[top] - gaps[at]), float(margins[at]), int(met[at]))
        for at in sorted(range(len(lines)), key=lambda at: (at != top, gaps[at]))
    }
    return MoveComparison(estimates, doubt)
