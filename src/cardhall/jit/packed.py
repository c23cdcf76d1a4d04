"""Vectors of regrets and averages, which are stored as floats or packed into three bytes a pair.

Each function takes both arrays. They hold 32-bit floats, or else 16 and 8 bits:

- A regret is the top 12 of the 16: six of exponent and six of fraction, for 2**-20 to 2**43.
- An average is the 8 and the other 4: four of exponent and eight of fraction, for 0 to 1.9.

Packing rounds up or down by a word of `noise`, so that on average it is exact. Changes far smaller
than a step thus still add up.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from cardhall.jit.compiler import compiled, intrinsic
from cardhall.jit.simd import Lanes, Memory, _stand_in
from cardhall.jit.vectors import _VectorType

LEAST_REGRET, MOST_REGRET = 2.0**-20, 2.0**43
"""What can be packed."""

_WIDTH = 16
_LEAST_REGRET_BITS = (127 - 20) << 23
_OFFSET, _OFFSET_BITS = 2.0**-15, (127 - 15) << 23  # added to an average, so that 0 has a code
_NEXT_PLACE, _NEXT_TIME = 0xC13FA9A9, 0x9E3779B9  # irrational parts of 2**32, which spread evenly


@compiled(forceinline=True)
def noise_at(place: int, time: int) -> int:
    """For the first, second and later stores to a place."""
    return place * _NEXT_PLACE + time * _NEXT_TIME


def unpacked_averages(regrets: NDArray[Any], averages: NDArray[Any]) -> NDArray[np.float32]:
    """What `load_average` reads, for whole arrays."""
    if averages.dtype == np.float32:
        return averages
    code = averages.astype(np.uint32) << 4 | regrets & 15
    floats: NDArray[np.float32] = ((code << 15) + _OFFSET_BITS).view(np.float32)
    return floats - np.float32(_OFFSET)


def _as(lanes: Lanes, element: Any) -> Lanes:
    return lanes.wrap(lanes.builder.bitcast(lanes.value, ir.VectorType(element, _WIDTH)))


def _rounded(floats: Lanes, least: int, noise: Lanes, dropped: int) -> Lanes:
    """The floats' bits above those of the `least` float, without the lowest."""
    bits = _as(floats, ir.IntType(32))
    steps = bits.value.type([lane * _NEXT_PLACE % 2**32 for lane in range(_WIDTH)])
    dither = (bits.like(noise) + bits.wrap(steps)) >> 32 - dropped
    return bits + (dither - least) >> dropped


def _unpack_regret(wide: Memory, narrow: Memory, at: Lanes) -> Lanes:
    code = (wide.load(_WIDTH, at) & 0xFFF0).cast(32)
    return _as((code << 13) + _LEAST_REGRET_BITS, ir.FloatType())


def _pack_regret(wide: Memory, narrow: Memory, at: Lanes, regret: Lanes, noise: Lanes) -> None:
    code = _rounded(regret, _LEAST_REGRET_BITS, noise, 17).cast(16)
    wide.store(code << 4 | wide.load(_WIDTH, at) & 15, at)


def _unpack_average(wide: Memory, narrow: Memory, at: Lanes) -> Lanes:
    code = narrow.load(_WIDTH, at).cast(16) << 4 | wide.load(_WIDTH, at) & 15
    return _as((code.cast(32) << 15) + _OFFSET_BITS, ir.FloatType()) - _OFFSET


def _pack_average(wide: Memory, narrow: Memory, at: Lanes, average: Lanes, noise: Lanes) -> None:
    code = _rounded(average + _OFFSET, _OFFSET_BITS, noise, 15).cast(16)
    narrow.store((code >> 4).cast(8), at)
    wide.store(wide.load(_WIDTH, at) & 0xFFF0 | code & 15, at)


@intrinsic
def is_packed(typing_context: Any, regrets: Any) -> Any:
    """A constant, so that the code for the other case is dropped."""
    return types.boolean(regrets), lambda *_: ir.IntType(1)(regrets.dtype != types.float32)


def _stand_ins(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    return [_stand_in(context, builder, *pair) for pair in zip(signature.args, values, strict=True)]


def _loader(which: int, unpack: Callable[..., Lanes]) -> Callable[..., Any]:
    def load(typing_context: Any, regrets: Any, averages: Any, at: Any) -> Any:
        def generate(*call: Any) -> Any:
            given = _stand_ins(*call)
            if regrets.dtype == types.float32:
                return given[which].load(_WIDTH, given[2]).value
            return unpack(*given).value

        return _VectorType(_WIDTH)(regrets, averages, types.intp), generate

    return intrinsic(load)


def _storer(which: int, pack: Callable[..., None]) -> Callable[..., Any]:
    def store(context: Any, regrets: Any, averages: Any, at: Any, vector: Any, noise: Any) -> Any:
        def generate(*call: Any) -> None:
            given = _stand_ins(*call)
            if regrets.dtype == types.float32:
                given[which].store(given[3], given[2])
            else:
                pack(*given)

        return types.none(regrets, averages, types.intp, vector, types.intp), generate

    return intrinsic(store)


load_regret, load_average = _loader(0, _unpack_regret), _loader(1, _unpack_average)
"""`(regrets, averages, at)`: 16 of them."""

store_regret, store_average = _storer(0, _pack_regret), _storer(1, _pack_average)
"""`(regrets, averages, at, vector, noise)`."""
