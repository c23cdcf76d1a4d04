"""Judging whether 95% intervals hold the truth often enough."""

import math
import os

import numpy as np
import pytest

FULL_TRIALS = 1000
_HIT, _MISS = math.log(0.95 / 0.9), math.log(0.05 / 0.1)
_PASS, _FAIL = math.log(100), math.log(1 / 10_000)


def quick_and_slow(name, quick, slow):
    """Parametrizes a test by `name` and `full`."""
    cases = [(case, False) for case in quick]
    cases += [pytest.param(case, True, marks=pytest.mark.slow) for case in slow]
    return pytest.mark.parametrize((name, "full"), cases)


def assert_covers(label, trial, *, full=False):
    """`trial(number)` says whether an interval held the truth, or whether each of several did.

    The quick form is Wald's test of 95% against 90%, which 90% fails 99 times in 100. The full
    form wants 93% of 1,000 trials. With fewer, set by TRIALS, it allows for their greater noise.
    """
    if full:
        count = int(os.environ.get("TRIALS", FULL_TRIALS))
        hits = [np.atleast_1d(trial(number)) for number in range(count)]
        passed = np.mean(hits, axis=0).min() >= 0.95 - 0.02 * max(FULL_TRIALS / count, 1) ** 0.5
    else:
        hits, evidence = [], np.zeros(1)
        while _FAIL < evidence.min() < _PASS:
            hits.append(np.atleast_1d(trial(len(hits))))
            evidence = evidence + np.where(hits[-1], _HIT, _MISS) * (evidence < _PASS)
        passed = evidence.min() >= _PASS
    figures = (
        f"{label}: {', '.join(f'{rate:.1%}' for rate in np.mean(hits, axis=0))} of {len(hits)}"
    )
    print(f"\n{figures}", end="")
    assert passed, figures
