"""Weights in training, moved by AdamW (Loshchilov and Hutter, 2019)."""

from typing import Any

import numpy as np

from cardhall.core.game import Game
from cardhall.jit.compiler import compiled
from cardhall.jit.row_sums import UNITS
from cardhall.search.learning.declared import aligned_zeros
from cardhall.search.learning.network import ADDED, LAYERS, pack
from cardhall.search.learning.trained import read_rows, weights_shape
from cardhall.support.archive import Archive, Arrays

_FIRST_SPREAD = 0.05
_WARM_UP = 100  # steps
_DECAY = 0.002
_DAMPING = 0.1  # of the mean size of a gradient, added to each weight's own: rare rows move less


class Weights:
    def __init__(self, game: Game, seed: int, threads: int = 1) -> None:
        _, rows, units = shape = weights_shape(game)
        self._game, self.steps = game, 0
        self.now = aligned_zeros(shape)
        self.now[:] = np.random.default_rng(seed).normal(0, _FIRST_SPREAD, shape)
        pack(self.now, np.ones(rows, bool))
        self.gradients = aligned_zeros((threads, LAYERS, rows, units))
        self.used = np.zeros((LAYERS, rows), bool)
        """The rows that some feature has picked."""
        self._moments = aligned_zeros((LAYERS, 2, rows, units))

    def step(self, rate: float, thread: int = 0) -> None:
        """Move up one thread's gradient."""
        self.steps += 1
        rate *= min(self.steps / _WARM_UP, 1)
        parts = (self.now[:LAYERS], self._moments, self.gradients[thread], self.used)
        for layer in zip(*parts, strict=True):
            _step_layer(*layer, self.steps, rate)
        pack(self.now, self.used[ADDED])

    def learned(self) -> Any:
        """A copy, without the random rows that no feature has picked."""
        weights = aligned_zeros(self.now.shape)
        weights[:LAYERS][self.used] = self.now[:LAYERS][self.used]
        pack(weights, self.used[ADDED])
        return weights

    def arrays(self, prefix: str) -> Arrays:
        rows = np.flatnonzero(self.used.any(axis=0)).astype(np.int32)
        parts = {"rows": rows, "steps": np.array([self.steps]), "used": self.used[:, rows]}
        parts |= {"weights": self.now[:LAYERS, rows], "moments": self._moments[:, :, rows]}
        return {prefix + name: np.ascontiguousarray(part) for name, part in parts.items()}

    def restore(self, saved: Archive, prefix: str) -> None:
        rows = read_rows(saved, self._game, prefix)
        self.steps = int(saved.array(prefix + "steps", np.int64, 1)[0])
        self.used[:, rows] = saved.array(prefix + "used", bool, LAYERS, len(rows))
        now = saved.array(prefix + "weights", np.float32, LAYERS, len(rows), UNITS)
        moments = saved.array(prefix + "moments", np.float32, LAYERS, 2, len(rows), UNITS)
        sound = np.isfinite(now).all() and np.isfinite(moments).all() and self.steps >= 0
        saved.require(sound and (moments[:, 1] >= 0).all(), "it holds what is not a weight")
        self.now[:LAYERS, rows], self._moments[:, :, rows] = now, moments
        pack(self.now, self.used[ADDED])


@compiled(_nrt=False, fastmath=True, error_model="numpy")
def _step_layer(
    weights: Any, moments: Any, gradient: Any, used: Any, number: int, rate: float
) -> None:
    """Move one layer's used rows, and clear their gradient."""
    first, second = moments[0], moments[1]
    unbiased, size, rows = np.float32(1 / (1 - 0.999**number)), np.float32(0), 0
    for row in range(len(weights)):
        if used[row]:
            rows += 1
            for unit in range(UNITS):
                slope = gradient[row, unit] + np.float32(1e-12)  # or the means get subnormal
                first[row, unit] += np.float32(0.1) * (slope - first[row, unit])
                second[row, unit] += np.float32(0.001) * (slope * slope - second[row, unit])
                size += np.sqrt(unbiased * second[row, unit])
                gradient[row, unit] = 0
    floor, pace = np.float32(_DAMPING * size / max(rows * UNITS, 1)), np.float32(rate)
    for row in range(len(weights)):
        if used[row]:
            for unit in range(UNITS):
                push = first[row, unit] / (np.sqrt(unbiased * second[row, unit]) + floor)
                weights[row, unit] += pace * (push - np.float32(_DECAY) * weights[row, unit])
