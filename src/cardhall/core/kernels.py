"""The compiled calls behind State and View: one a decision, one a view.

They keep the GIL, because taking it back from a busy thread costs far more than they do.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from cardhall.core import engine
from cardhall.core.jit import Record, compiled, entry_point, intrinsic
from cardhall.core.rules import OVER, REFUSED, Rules, may_hear
from cardhall.core.streams import STREAM_TYPE

_LOG = types.int64[::1]


class Kernels:
    """One game's kernels, each compiled or loaded when it is first needed."""

    def __init__(self, rules: Rules) -> None:
        self._record = rules.record_type

    def warm_up(self) -> None:
        """Load what every hand needs, so that forked copies of this process have it."""
        for name in ("shuffle", "begin", "step", "view"):
            getattr(self, name)

    @functools.cached_property
    def shuffle(self) -> Callable[..., None]:
        return entry_point(_shuffle, self._record, STREAM_TYPE, types.int64)

    @functools.cached_property
    def begin(self) -> Callable[..., tuple[int, int]]:
        return entry_point(_begin, self._record, _LOG)

    @functools.cached_property
    def step(self) -> Callable[..., tuple[int, int, int]]:
        return entry_point(_step, self._record, _LOG, types.int64, types.int64)

    @functools.cached_property
    def view(self) -> Callable[..., NDArray[np.int64]]:
        return entry_point(_view, self._record, _LOG, types.int64, types.int64, types.int64)

    @functools.cached_property
    def resample(self) -> Callable[..., None]:
        return entry_point(_resample, self._record, types.int64, STREAM_TYPE)


kernels_of = functools.cache(Kernels)


@compiled(nogil=False)
def _shuffle(state: Record, deals: Record, number: int) -> None:
    engine.shuffle_deal(state, deals, number)


@compiled(nogil=False)
def _resample(state: Record, seat: int, rng: Record) -> None:
    engine.resample(state, seat, rng)


@compiled
def _write_log(state: Record, log: NDArray[np.int64], used: int) -> int:
    for index in range(state.event_count):
        log[used], log[used + 1] = state.events[index, 0], state.events[index, 1]
        used += 2
    if not OVER <= state.turn < state.seats:
        raise IndexError("the rules set state.turn to a seat that is not at the table")
    return used


@compiled(nogil=False)
def _begin(state: Record, log: NDArray[np.int64]) -> tuple[int, int]:
    engine.begin(state)
    return state.turn, _write_log(state, log, 0)


@compiled(nogil=False)
def _step(state: Record, log: NDArray[np.int64], used: int, action: int) -> tuple[int, int, int]:
    played = REFUSED if state.turn == OVER else engine.accept(state, action)
    if played != REFUSED:
        engine.apply(state, played)
        used = _write_log(state, log, used)
    return played, state.turn, used


@intrinsic
def _word(typing_context: Any, record: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = builder.bitcast(args[0], args[1].type.as_pointer())
        return builder.load(builder.gep(words, [args[1]]))

    return types.int64(record, types.int64), generate


@compiled(nogil=False)
def _view(
    state: Record, log: NDArray[np.int64], used: int, seat: int, visible_words: int
) -> NDArray[np.int64]:
    """The visible part of the record, then the events that the seat heard."""
    position = engine.blank_like(state)
    engine.conceal(state, seat, position)
    if seat == state.turn and seat != OVER:
        engine.list_moves(position)
    size = visible_words
    for index in range(0, used, 2):
        size += 2 * may_hear(log[index], seat)
    view = np.empty(size, np.int64)
    for index in range(visible_words):
        view[index] = _word(position, index)
    size = visible_words
    for index in range(0, used, 2):
        if may_hear(log[index], seat):
            view[size], view[size + 1] = log[index], log[index + 1]
            size += 2
    return view
