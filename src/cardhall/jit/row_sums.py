"""Layers of a small network with sparse inputs, in vector registers.

All arrays are contiguous. The order of the additions is fixed, so every processor gives the same
result.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from cardhall.jit.compiler import intrinsic

UNITS = 32
"""A row has so many 32-bit floats, or twice as many 16-bit integers."""
_FLOATS, _SHORTS = ir.VectorType(ir.FloatType(), UNITS), ir.VectorType(ir.IntType(16), 2 * UNITS)


def _pick(builder: Any, vector: Any, places: range) -> Any:
    kind = ir.VectorType(ir.IntType(32), len(places))
    return builder.shuffle_vector(vector, vector, ir.Constant(kind, list(places)))


def _halves(builder: Any, vector: Any) -> list[Any]:
    half = vector.type.count // 2
    return [_pick(builder, vector, range(start, start + half)) for start in (0, half)]


def _total(builder: Any, vector: Any) -> Any:
    while vector.type.count > 1:
        vector = builder.fadd(*_halves(builder, vector))
    return builder.extract_element(vector, ir.IntType(32)(0))


def _pointers(context: Any, builder: Any, signature: Any, args: Any, row: Any, *places: int) -> Any:
    arrays = (context.make_array(signature.args[at])(context, builder, args[at]) for at in places)
    return [builder.bitcast(array.data, row.as_pointer()) for array in arrays]


def _sum(context: Any, builder: Any, signature: Any, args: Any, row: Any, add: Any) -> Any:
    table, start, out = _pointers(context, builder, signature, args, row, 0, 3, 4)
    numbers = context.make_array(signature.args[1])(context, builder, args[1]).data
    total = cgutils.alloca_once_value(builder, builder.load(start, align=4))
    with cgutils.for_range(builder, args[2]) as loop:
        number = builder.load(builder.gep(numbers, [loop.index]))
        added = builder.load(builder.gep(table, [number]), align=4)
        builder.store(add(builder.load(total), added), total)
    builder.store(builder.load(total), out, align=4)
    return builder.load(total)


@intrinsic
def sum_rows(typing_context: Any, table: Any, rows: Any, count: Any, start: Any, out: Any) -> Any:
    """Set `out` to `start` plus the table's rows `rows[:count]`, as floats.

    Returns the sum of the positive numbers in the first half of `out`, less that of the second.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = _sum(context, builder, signature, args, _FLOATS, builder.fadd)
        zeros = ir.Constant(_FLOATS, None)
        positive = builder.select(builder.fcmp_ordered(">", sums, zeros), sums, zeros)
        return _total(builder, builder.fsub(*_halves(builder, positive)))

    return types.float32(table, rows, types.int64, start, out), generate


@intrinsic
def sum_short_rows(
    typing_context: Any, table: Any, rows: Any, count: Any, start: Any, out: Any, gate: Any
) -> Any:
    """The same for rows of 16-bit integers, whose sums stop at the ends of their range.

    Returns the sum of `out` times `gate`. In the first half of `out`, only positive numbers count.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, name = ir.FunctionType(_SHORTS, [_SHORTS] * 2), f"llvm.sadd.sat.v{2 * UNITS}i16"
        add = cgutils.get_or_insert_function(builder.module, kind, name)
        sums = _sum(context, builder, signature, args, _SHORTS, lambda *two: builder.call(add, two))
        # With -32768 the sum of two products could overflow.
        floor = ir.Constant(_SHORTS, [0] * UNITS + [-32767] * UNITS)
        kept = builder.select(builder.icmp_signed(">", sums, floor), sums, floor)
        gates = builder.load(*_pointers(context, builder, signature, args, _SHORTS, 5), align=4)
        wide = ir.VectorType(ir.IntType(32), 2 * UNITS)
        products = builder.mul(builder.sext(kept, wide), builder.sext(gates, wide))
        pairs = builder.add(*(_pick(builder, products, range(at, 2 * UNITS, 2)) for at in (0, 1)))
        return _total(builder, builder.sitofp(pairs, _FLOATS))

    return types.float32(table, rows, types.int64, start, out, gate), generate
