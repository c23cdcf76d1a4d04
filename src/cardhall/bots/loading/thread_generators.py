"""A `random` and a `numpy.random` for each thread, so that none shifts another's draws."""

import contextlib
import functools
import logging
import pickle
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from cardhall.bots.loading.global_generators import (
    PRIVATE,
    Generators,
    global_sources,
    restoring_globals,
    seed_globals,
)
from cardhall.jit.users_functions import learn_random_functions

_log = logging.getLogger("cardhall.bots")


def take_own_generators() -> None:
    """For the rest of this thread, and for the coroutines that it waits for."""
    PRIVATE.set(Generators(random.Random(0), np.random.RandomState(0)))


@contextlib.contextmanager
def generators_by_thread(seed: int) -> Iterator[None]:
    """Meanwhile, those modules' functions draw from the generators that their caller has taken.

    The seed is for what draws from the real ones all the same.
    """
    learn_random_functions()
    with restoring_globals(), contextlib.ExitStack() as stack:
        seed_globals(seed)
        before = _states()
        kinds = (random, random.Random), (np.random, np.random.RandomState)
        for place, (module, kind) in enumerate(kinds):
            for name in {*module.__all__} & {*dir(kind)}:
                stack.callback(setattr, module, name, real := getattr(module, name))
                setattr(module, name, _stand_in(real, place, name))
        yield
        if not before.items() <= _states().items():
            _log.warning(
                "Something drew from a generator that all the hands in play share. If a bot did, "
                "this seed will not give the same result again; with --isolate it would."
            )


def _stand_in(real: Callable[..., Any], place: int, name: str) -> Callable[..., Any]:
    @functools.wraps(real)
    def draw(*arguments: Any, **keywords: Any) -> Any:
        own = PRIVATE.get()
        return (getattr(own[place], name) if own else real)(*arguments, **keywords)

    return draw


def _states() -> dict[str, bytes]:
    return {name: pickle.dumps(source.state()) for name, source in global_sources().items()}
