"""The randomness that a bot uses without holding it: the global generators, and new entropy."""

import collections
import contextlib
import contextvars
import functools
import importlib
import itertools
import linecache
import random
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from cardhall.bots.loading.outline import is_standard
from cardhall.jit import users_functions
from cardhall.support.seeds import derive


class RandomSource(NamedTuple):
    """A generator of random numbers, from whichever library."""

    state: Callable[[], Any]
    restore: Callable[[Any], object]
    seed: Callable[[int], object]


@dataclass
class Entropy:
    """Stands in for the system's, when a bot makes a generator and gives it no seed."""

    seed: int
    given: list[int] = field(default_factory=list)
    _asked: dict[str, int] = field(default_factory=lambda: collections.defaultdict(int))

    def take(self, place: str) -> int:
        """Counted by line of code, so that a library's first import shifts nobody's numbers."""
        self._asked[place] += 1
        self.given.append(derive(self.seed, place, self._asked[place]))
        return self.given[-1]


ENTROPY: contextvars.ContextVar[Entropy | None] = contextvars.ContextVar("entropy", default=None)
"""Set while a started bot may run in this thread."""


class Generators(NamedTuple):
    """What a thread draws from in place of `random` and `numpy.random`."""

    standard: Any
    numpy: Any


PRIVATE: contextvars.ContextVar[Generators | None] = contextvars.ContextVar("own", default=None)
"""Set in a thread that plays beside others."""
_SHARED = Generators(random._inst, np.random.mtrand._rand)
_STANDARD = RandomSource(random.getstate, random.setstate, random.seed)
_NUMPY = RandomSource(
    functools.partial(np.random.get_state, legacy=False), np.random.set_state, np.random.seed
)


def torch_source(generator: Any) -> RandomSource:
    def restore(state: Any) -> None:
        generator.set_state(sys.modules["torch"].from_numpy(state))

    return RandomSource(lambda: generator.get_state().numpy(), restore, generator.manual_seed)


def global_sources() -> dict[str, RandomSource]:
    """By the module that has each."""
    sources = {"random": _STANDARD, "numpy.random": _NUMPY}
    sources |= {name: RandomSource(*calls) for name, calls in users_functions.generators().items()}
    if generator := getattr(sys.modules.get("torch"), "default_generator", None):
        sources["torch"] = torch_source(generator)
    return sources


def seed_globals(seed: int) -> None:
    """Seed every global generator, and those that this thread goes on to make without a seed."""
    _intercept_entropy()
    ENTROPY.set(Entropy(seed))
    own = PRIVATE.get()
    (own.standard if own else _STANDARD).seed(seed)
    # The others are one algorithm, so their seeds must differ.
    (own.numpy if own else _NUMPY).seed(seed % 2**32)
    for number, (_, _, seed_numba) in enumerate(users_functions.generators().values(), 1):
        seed_numba((seed + number) % 2**32)
    if not own:
        _seed_torch(seed)


def plain_states() -> dict[str, Any]:
    """Where this thread's `random` and `numpy.random` stand, as JSON. Their words seldom change."""
    standard, numpy = PRIVATE.get() or _SHARED
    version, (*words, place), spare = standard.getstate()
    kind, keys, *rest = numpy.get_state()
    places = {"random": [version, place, spare], "numpy": [kind, *rest]}
    return places | {"random words": words, "numpy words": keys.tolist()}


def restore_plain_states(states: dict[str, Any]) -> None:
    if states:
        standard, numpy = PRIVATE.get() or _SHARED
        (version, place, spare), (kind, *rest) = states["random"], states["numpy"]
        standard.setstate((version, (*states["random words"], place), spare))
        numpy.set_state((kind, states["numpy words"], *rest))


def import_torch() -> None:
    """Ahead of a started bot, which may draw from PyTorch as soon as it has it."""
    if "torch" not in sys.modules and (entropy := ENTROPY.get()):
        with restoring_globals(), contextlib.suppress(Exception):  # the bot will meet it too
            ENTROPY.set(None)
            importlib.import_module("torch")
        _seed_torch(entropy.seed)


def _seed_torch(seed: int) -> None:
    if generator := getattr(sys.modules.get("torch"), "default_generator", None):
        generator.manual_seed(seed + 3)
    if (cuda := sys.modules.get("torch.cuda")) and cuda.is_initialized():
        cuda.manual_seed_all(seed)


def seeding_each_call(seed: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A decorator for one bot's methods, whose draws then owe nothing to other bots'."""
    calls = itertools.count()

    def around(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            seed_globals(derive(seed, "call", next(calls)))
            return method(*arguments, **keywords)

        return call

    return around


@contextlib.contextmanager
def restoring_globals() -> Iterator[None]:
    """Leave the caller's own random numbers as they would have been."""
    with contextlib.ExitStack() as stack:
        stack.callback(ENTROPY.set, ENTROPY.get())
        for source in global_sources().values():
            stack.callback(source.restore, source.state())
        yield


@functools.cache
def _intercept_entropy() -> None:
    """Nothing changes in a thread where `ENTROPY` is not set."""
    bits: Any = np.random.bit_generator
    initialise, system_bits = random.Random.__init__, bits.randbits

    def initialise_from_start(self: random.Random, x: Any = None) -> None:
        initialise(self, _entropy_for_caller() if x is None else x)

    random.Random.__init__ = initialise_from_start  # type: ignore[method-assign]
    bits.randbits = lambda count: _entropy_for_caller() or system_bits(count)


def _entropy_for_caller() -> int | None:
    entropy, frame = ENTROPY.get(), sys._getframe(2)
    if entropy is None or is_standard(frame.f_globals.get("__name__") or ""):  # as is tempfile
        return None
    if "RandomState" in frame.f_code.co_names and _seeds_a_random_state(frame):
        return None
    file = frame.f_code.co_filename.replace("\\", "/").rpartition("/")[2]
    return entropy.take(f"{file}:{frame.f_lineno}")


def _seeds_a_random_state(frame: FrameType) -> bool:
    """`RandomState(7)` asks for entropy too, and throws it away."""
    line = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
    seed = "".join(re.findall(r"RandomState\((?:seed=)?(\w+)\)", line))
    return seed.isdigit() or frame.f_locals.get(seed, frame.f_globals.get(seed)) is not None
