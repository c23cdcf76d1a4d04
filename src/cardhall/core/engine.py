"""Compiled calls that work on any game's record. The record's type picks the rules."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from cardhall.core.jit import Record, compiled, intrinsic
from cardhall.core.rules import REFUSED, may_hear, rules_of
from cardhall.core.streams import below, branch, mix


def _call_rule(typing_context: Any, role: str, default: Any, *argument_types: Any) -> Any:
    rule = types.Dispatcher(rules_of(argument_types[0]).functions.get(role, default))
    signature = typing_context.resolve_function_type(rule, argument_types, {})

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return context.get_function(rule, signature)(builder, args)

    return signature, generate


@intrinsic
def _shuffle(typing_context: Any, state: Any, rng: Any) -> Any:
    return _call_rule(typing_context, "shuffle", None, state, rng)


@intrinsic
def _begin(typing_context: Any, state: Any) -> Any:
    return _call_rule(typing_context, "begin", None, state)


@intrinsic
def _legal(typing_context: Any, state: Any) -> Any:
    return _call_rule(typing_context, "legal", None, state)


@intrinsic
def _apply(typing_context: Any, state: Any, action: Any) -> Any:
    return _call_rule(typing_context, "apply", None, state, types.int64)


@intrinsic
def resample(typing_context: Any, state: Any, seat: Any, rng: Any) -> Any:
    """Fill in, at random, what `conceal` took from this seat."""
    return _call_rule(typing_context, "resample", None, state, types.int64, rng)


@intrinsic
def accept(typing_context: Any, state: Any, action: Any) -> Any:
    """The action as `apply` takes it, or REFUSED."""
    return _call_rule(typing_context, "accept", _accept_listed, state, types.int64)


@intrinsic
def rollout_move(typing_context: Any, state: Any, rng: Any) -> Any:
    """The game's quick choice of action, or a random one if it has none."""
    return _call_rule(typing_context, "rollout", random_move, state, rng)


def _procedure(build: Callable[..., None]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        build(context, builder, *args)
        return context.get_dummy_value()

    return generate


@intrinsic
def conceal(typing_context: Any, state: Any, seat: Any, position: Any) -> Any:
    """Copy what a seat (-1 for a spectator) may see into `position`.

    The hidden fields of `position` are left alone: start from `blank_like(state)`.
    """
    layout = rules_of(state).layout
    words = ir.VectorType(ir.IntType(64), layout.visible_size // 8).as_pointer()

    def build(context: Any, builder: Any, source: Any, seat: Any, target: Any) -> None:
        masks = context.insert_const_bytes(builder.module, layout.masks.tobytes())
        start = builder.mul(builder.add(seat, seat.type(1)), seat.type(layout.visible_size))
        mask = builder.gep(builder.bitcast(masks, cgutils.voidptr_t), [start])
        kept = (builder.load(builder.bitcast(at, words), align=1) for at in (source, mask))
        builder.store(builder.and_(*kept), builder.bitcast(target, words), align=1)

    return types.void(state, types.int64, position), _procedure(build)


@intrinsic
def copy_position(typing_context: Any, source: Any, target: Any) -> Any:
    """Copy a game's record, but for the last step's events."""
    size = cgutils.intp_t(source.offset("event_count"))

    def build(context: Any, builder: Any, source: Any, target: Any) -> None:
        cgutils.raw_memcpy(builder, target, source, size, 1)

    return types.void(source, source), _procedure(build)


@intrinsic
def blank_like(typing_context: Any, record: Any) -> Any:
    """A zeroed record of the same type, on the stack: it lasts until the caller returns."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            slot = builder.alloca(context.get_data_type(record))
        slot.align = 64  # copies then move whole cache lines
        cgutils.memset(builder, slot, cgutils.intp_t(record.size), 0)
        return slot

    return record(record), generate


@compiled
def shuffle_deal(state: Record, deals: Record, number: int) -> None:
    """Lay out deal `number` of the stream `deals` on a copy of the game's template."""
    rng = blank_like(deals)
    branch(deals, number, rng)
    _shuffle(state, rng)


@compiled(forceinline=True)
def begin(state: Record) -> None:
    state.event_count = 0
    _begin(state)


@compiled(forceinline=True)
def list_moves(state: Record) -> int:
    """Fill `state.moves` for the seat to act, and return how many there are."""
    state.move_count = 0
    _legal(state)
    count: int = state.move_count
    return count


@compiled(forceinline=True)
def apply(state: Record, action: int) -> None:
    """Play a legal action. Nothing is checked."""
    state.event_count = 0
    _apply(state, action)


@compiled
def _accept_listed(state: Record, action: int) -> int:
    for index in range(list_moves(state)):
        if state.moves[index] == action:
            return action
    return REFUSED


@compiled(forceinline=True)
def random_move(state: Record, rng: Record) -> int:
    action: int = state.moves[below(rng, list_moves(state))]
    return action


@compiled(forceinline=True)
def observation(state: Record, seat: int) -> np.uint64:
    """A key for what a seat saw of the last step. Equal keys mean it cannot tell them apart."""
    key = np.uint64(0)
    for index in range(state.event_count):
        head, value = state.events[index, 0], state.events[index, 1]
        if may_hear(head, seat):
            key = mix(mix(key + np.uint64(head + 1)) + np.uint64(value))
    return key
