"""A search's settings, its budget and its threads."""

import functools
import hashlib
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numba
import numpy as np

from cardhall.core.compiled.policy import Policy, policy_address
from cardhall.core.compiled.rules import Rules
from cardhall.core.game import Game
from cardhall.core.options import Choice, Flag
from cardhall.core.view import View
from cardhall.jit.compiler import RecordBytes, entry_point
from cardhall.jit.streams import STREAM_TYPE, stream_bytes
from cardhall.search.ismcts import simulation
from cardhall.search.ismcts.forest import plant
from cardhall.search.ismcts.result import SearchResult
from cardhall.search.ismcts.tree import Growth
from cardhall.support.errors import CardhallError, checked_number, quoted, whole_number
from cardhall.support.seeds import checked_seed

DEFAULT_SIMS = 2000
MAX_SIMS = 10**9
EXPLORATION = 0.5
_MAX_SIMS_A_MS = 10_000  # sizes the trees of a timed search; no game is this quick
_BATCH_SECONDS = 0.05  # Ctrl-C is noticed between batches
_FIRST_BATCH = 16
_ROLLOUTS = {"game": simulation.GAME_ROLLOUT, "random": simulation.RANDOM_ROLLOUT}
_ROLLOUT = Choice("game", "Who plays beyond the trees.", tuple(_ROLLOUTS))
_SWITCH = Flag(False, "")
_NO_ACTIONS, _NO_PAYOFFS = np.empty(0, np.int64), np.empty((0, 0))

Progress: TypeAlias = Callable[[float, float], None]
"""Called now and then with the work done and the work in all."""


class Searcher:
    """Searches views. It keeps nothing between searches, so threads may share one.

    `rollout` may also be a compiled `policy(state, rng)`. It gets the sampled world with its menu
    filled in, and must return a legal action: nothing checks it.
    """

    def __init__(
        self,
        *,
        sims: int | None = None,
        ms: float | None = None,
        seed: int | None = None,
        threads: int = 1,
        memory: int = 350,
        exploration: float = EXPLORATION,
        rollout: str | Policy = "game",
        single_tree: bool = False,
        branch_on_hands: bool | None = None,
    ) -> None:
        self.ms = None if ms is None else checked_number("ms", ms, 0.1, 86_400_000)
        if sims is None:
            sims = DEFAULT_SIMS if ms is None else MAX_SIMS
        self.sims = whole_number("sims", sims, 1, MAX_SIMS)
        self.seed = None if seed is None else checked_seed(seed)
        self.threads = min(whole_number("threads", threads, 1, 256), self.sims)
        self.memory = whole_number("memory (in MB)", memory, 1, 30_000)
        self.exploration = checked_number("exploration", exploration, 0, 1000)
        self.rollout = rollout if callable(rollout) else _ROLLOUT.read("rollout", rollout)
        self.single_tree: bool = _SWITCH.read("single_tree", single_tree)
        self.branch_on_hands: bool | None = (
            None if branch_on_hands is None else _SWITCH.read("branch_on_hands", branch_on_hands)
        )

    def search(self, view: View, *, progress: Progress | None = None) -> SearchResult:
        """Search from the view of the seat to act. With a seed, equal views give equal results."""
        if not isinstance(view, View):
            raise CardhallError(f"search takes a view, such as state.view(0), not {quoted(view)}")
        if not view.legal:
            cause = "the hand is over" if view.over else f"seat {view.turn} is to act"
            raise CardhallError(f"only the view of the seat to act can be searched, and {cause}")
        kernel, method = (
            _kernel(view.game.rules),
            self._method(view.game),
        )  # before the clock starts
        deadline = time.perf_counter() + (math.inf if self.ms is None else self.ms / 1000)
        stop = threading.Event()
        grow = functools.partial(self._grow, view, kernel, method, deadline, stop, progress)
        if self.threads == 1:
            return SearchResult(view, [grow(0)])
        with ThreadPoolExecutor(self.threads) as pool:
            try:
                return SearchResult(view, list(pool.map(grow, range(self.threads))))
            finally:
                stop.set()

    def _branches(self, game: Game) -> bool:
        wanted = game.branch_on_hands if self.branch_on_hands is None else self.branch_on_hands
        return wanted and not self.single_tree

    def _method(self, game: Game) -> RecordBytes:
        chosen, rules = self.rollout, game.rules
        rollout = _ROLLOUTS[chosen] if isinstance(chosen, str) else policy_address(chosen, rules)
        fields = (self.exploration, rollout, self.single_tree, self._branches(game))
        return RecordBytes(np.array(fields, simulation.METHOD).tobytes())

    def _grow(
        self,
        view: View,
        kernel: Callable[..., None],
        method: RecordBytes,
        deadline: float,
        stop: threading.Event,
        progress: Progress | None,
        thread: int,
    ) -> Growth:
        """One thread's share. Each grows trees of its own, so timing cannot change the result."""
        rules, share = view.game.rules, len(range(thread, self.sims, self.threads))
        most = share if self.ms is None else min(share, math.ceil(self.ms * _MAX_SIMS_A_MS))
        forest = plant(most, rules.max_moves, rules.max_events, self.memory * 10**6 // self.threads)
        spot = hashlib.blake2b(view.spot_bytes(), digest_size=16).hexdigest()
        seed = stream_bytes(self.seed, "search", spot, thread)
        arguments = (*forest, RecordBytes(simulation.DESCENT.itemsize), view.buffer(), method, seed)
        done, batch, began = 0, _FIRST_BATCH, time.perf_counter()
        while done < share and batch > 0 and not stop.is_set():
            start, done = done, min(done + batch, share)
            kernel(*arguments, start, done, _NO_ACTIONS, _NO_PAYOFFS)
            if progress and thread == 0:
                progress(done, share)
            now = time.perf_counter()
            seconds = min(_BATCH_SECONDS, (deadline - now) / 2)
            batch = math.ceil(min(done * seconds / max(now - began, 1e-6), 16 * done))
        return Growth(forest, seed, done, self.single_tree, self._branches(view.game))


@functools.cache
def _kernel(rules: Rules) -> Callable[..., None]:
    return entry_point(
        simulation.simulate,
        *map(numba.typeof, plant(1, 1, 1, 1000)),
        numba.from_dtype(simulation.DESCENT),
        rules.record_type,
        numba.from_dtype(simulation.METHOD),
        STREAM_TYPE,
        numba.int64,
        numba.int64,
        numba.typeof(_NO_ACTIONS),
        numba.typeof(_NO_PAYOFFS),
    )


def sampler(
    view: View, worlds: int, *, trees: bool = True
) -> Callable[[int, Sequence[Sequence[str]]], tuple[Any, Any]]:
    """A function that plays out each of some moves in so many new worlds, the same for them all.

    It gives the worlds' weights, and the payoffs by world and move. A search first grows the trees
    that guide the later play, for about `worlds` in all. Without `trees` the rollout alone plays.
    """
    game, rules, searcher = view.game, view.game.rules, Searcher()
    room = worlds * (len(view.legal) + 1) if trees else 1
    forest = plant(room, rules.max_moves, rules.max_events, searcher.memory * 10**6)
    seed = stream_bytes(
        0, "sampler", hashlib.blake2b(view.spot_bytes(), digest_size=16).hexdigest()
    )
    scratch, method = RecordBytes(simulation.DESCENT.itemsize), searcher._method(game)
    simulate = functools.partial(_kernel(rules), *forest, scratch, view.buffer(), method, seed)
    done = worlds if trees else 0
    simulate(0, done, _NO_ACTIONS, _NO_PAYOFFS)

    def sample(size: int, moves: Sequence[Sequence[str]]) -> tuple[Any, Any]:
        nonlocal done
        actions = np.array([game.read_action(action) for (action,) in moves], np.int64)
        payoffs = np.empty((size, len(moves)))
        simulate(done, done + size, actions, payoffs)
        done += size
        return np.ones(size), payoffs

    return sample
