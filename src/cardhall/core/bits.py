"""Sets of cards or seats as the bits of an integer, for compiled code."""

from typing import Any

from numba import types

from cardhall.core.jit import compiled, intrinsic


@intrinsic
def count_bits(typing_context: Any, bits: Any) -> Any:
    """How many bits are set. The result has the argument's type, so narrow loops vectorise."""
    return bits(bits), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(typing_context: Any, bits: Any) -> Any:
    """The index of the lowest set bit; the type's width if there is none."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return bits(bits), generate


@intrinsic
def highest_bit(typing_context: Any, bits: Any) -> Any:
    """The index of the highest set bit; -1 (or all ones) if there is none."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        zeros = builder.ctlz(args[0], context.get_constant(types.boolean, False))
        return builder.sub(zeros.type(zeros.type.width - 1), zeros)

    return bits(bits), generate


@compiled(forceinline=True)
def has_bit(bits: int, index: int) -> bool:
    return (bits >> index) & 1 == 1
