"""Judging whether 95% intervals hold the truth often enough."""

import math

import numpy as np
import pytest

_HIT, _MISS = math.log(0.95 / 0.9), math.log(0.05 / 0.1)
_PASS, _FAIL = math.log(100), math.log(1 / 10_000)


def quick_and_slow(name, quick, slow):
    """Parametrizes a test by `name` and `full`."""
    cases = [(case, False) for case in quick]
    cases += [pytest.param(case, True, marks=pytest.mark.slow) for case in slow]
    return pytest.mark.parametrize((name, "full"), cases)


def assert_covers(label, trial, *, least=0):
    """`trial(number)` says whether an interval held the truth, or whether each of several did.

    After `least` trials it goes on until Wald's test tells 95% from 90%, so trials are spent where
    there is doubt. 90% fails 99 times in 100. A case that ends below 93% always fails.
    """
    hits, evidence = [], np.zeros(1)
    while len(hits) < least or _FAIL < evidence.min() < _PASS:
        hits.append(np.atleast_1d(trial(len(hits))))
        evidence = evidence + np.where(hits[-1], _HIT, _MISS)
    rates = np.mean(hits, axis=0)
    figures = f"{label}: {', '.join(f'{rate:.1%}' for rate in rates)} of {len(hits)}"
    print(f"\n{figures}", end="")
    assert evidence.min() >= _PASS and rates.min() >= 0.93, figures
