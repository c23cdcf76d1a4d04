"""Operations on records and compiled functions that Numba has no Python syntax for.

The plain functions here give what an `@intrinsic` returns: a signature and its code generator.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from cardhall.jit.compiler import Record, compiled, entry_point, intrinsic


def call(typing_context: Any, function: Any, *argument_types: Any) -> Any:
    """A call of a compiled function that is chosen while the caller compiles."""
    callee = types.Dispatcher(function)
    signature = typing_context.resolve_function_type(callee, argument_types, {})

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return context.get_function(callee, signature)(builder, args)

    return signature, generate


def constant(record: Any, value: int) -> Any:
    """`(record) -> value`, for a number that follows from the record's type."""
    return types.int64(record), lambda context, *_: context.get_constant(types.int64, value)


def masked_copy(record: Any, masks: NDArray[np.uint8]) -> Any:
    """`(source, index, target)`: copy a record's first bytes through `masks[index + 1]`."""
    size = masks.shape[1]
    words = ir.VectorType(ir.IntType(64), size // 8).as_pointer()

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        source, index, target = args
        rows = context.insert_const_bytes(builder.module, masks.tobytes())
        start = builder.mul(builder.add(index, index.type(1)), index.type(size))
        mask = builder.gep(builder.bitcast(rows, cgutils.voidptr_t), [start])
        kept = (builder.load(builder.bitcast(at, words), align=1) for at in (source, mask))
        builder.store(builder.and_(*kept), builder.bitcast(target, words), align=1)
        return context.get_dummy_value()

    return types.void(record, types.int64, record), generate


def partial_copy(record: Any, size: int) -> Any:
    """`(source, target)`: copy a record's first `size` bytes."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[1], args[0], cgutils.intp_t(size), 1)
        return context.get_dummy_value()

    return types.void(record, record), generate


def first_words(record: Any, count: int) -> Any:
    """`(record) ->` its first `count` 64-bit words, as a tuple."""
    kind = types.UniTuple(types.uint64, count)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(builder.bitcast(args[0], context.get_value_type(kind).as_pointer()))

    return kind(record), generate


@intrinsic
def word_at(typing_context: Any, record: Any, offset: Any) -> Any:
    """The eight bytes at an offset in a record. Nothing checks that they lie within it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = builder.gep(builder.bitcast(args[0], cgutils.voidptr_t), args[1:])
        return builder.load(builder.bitcast(start, args[1].type.as_pointer()), align=1)

    return types.int64(record, types.int64), generate


@compiled(forceinline=True)
def number_at(record: Record, offset: int, kind: int, size: int) -> float:
    """The number at an offset in a record, given its NumPy kind, as `ord("i")`, and its size."""
    word, spare = word_at(record, offset), 64 - 8 * size
    if kind == ord("f"):
        wide = np.int64(word).view(np.float64)
        return float(wide if size == 8 else np.int32(word).view(np.float32))
    if kind == ord("i"):
        return float(word << spare >> spare)
    return float(np.uint64(word << spare) >> np.uint64(spare))


@intrinsic
def widen_all(typing_context: Any, numbers: Any) -> Any:
    """A tuple of any numbers as one of 64-bit integers, which a loop can go through."""
    kind = types.UniTuple(types.int64, len(numbers))
    return kind(numbers), lambda context, builder, _, args: context.cast(
        builder, args[0], numbers, kind
    )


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


@intrinsic
def borrowed(typing_context: Any, array: Any) -> Any:
    """The array without its owner, which spares every use an atomic reference count."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        unowned = context.make_array(array)(context, builder, args[0])
        unowned.meminfo = cgutils.get_null_value(unowned.meminfo.type)
        return unowned._getvalue()

    return array(array), generate


@functools.cache
def address_of(function: Callable[..., int], *argument_types: Any) -> int:
    """Where `call_by_address` finds a compiled function's code for these types."""
    entry_point(function, *argument_types)
    result = function.overloads[argument_types]  # type: ignore[attr-defined]
    if result.signature.return_type != types.int64:
        raise TypeError(f"{function.__name__} returns {result.signature.return_type}, not int64")
    address: int = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    return address


@intrinsic
def call_by_address(typing_context: Any, address: Any, first: Any, second: Any) -> Any:
    """Call a function of two records that returns an integer. Its exceptions propagate."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention, takes = context.call_conv, (first, second)
        pointer = convention.get_function_type(types.int64, takes).as_pointer()
        callee = builder.inttoptr(args[0], pointer)
        status, result = convention.call_function(builder, callee, types.int64, takes, args[1:])
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, first, second), generate
