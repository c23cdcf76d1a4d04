"""Vector instructions, written as plain expressions.

A `@lanewise` function runs once, while its caller compiles. Its arguments stand for the values that
it will get, and each operator on them emits one LLVM vector instruction, which LLVM then maps to
AVX-512, AVX2, SSE or NEON. So a Python loop there is unrolled, and `where` takes the place of `if`.
Numba's own vectoriser widens arithmetic to 64 bits, which wastes three lanes in four.
"""

import inspect
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from cardhall.jit.compiler import intrinsic

_INDEX = ir.IntType(32)
_BYTE = ir.IntType(8)
_CACHE_LINE = 64


def _operator(on_integers: str, on_floats: str = "") -> Callable[["Lanes", Any], "Lanes"]:
    def apply(self: "Lanes", other: Any) -> "Lanes":
        emit = getattr(self.builder, on_floats if self.is_float else on_integers)
        return self.wrap(emit(self.value, self.like(other).value))

    return apply


def _comparison(symbol: str) -> Any:
    def apply(self: "Lanes", other: Any) -> "Lanes":
        compare = self.builder.fcmp_ordered if self.is_float else self.builder.icmp_unsigned
        return self.wrap(compare(symbol, self.value, self.like(other).value))

    return apply


class Lanes:
    """A vector of unsigned integers or of floats, or a single integer."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value
        self.width: int = getattr(value.type, "count", 0)
        self.element = value.type.element if self.width else value.type
        self.is_float = isinstance(self.element, ir.FloatType | ir.DoubleType)

    __and__, __or__, __xor__ = _operator("and_"), _operator("or_"), _operator("xor")
    __add__, __sub__ = _operator("add", "fadd"), _operator("sub", "fsub")
    __mul__, __lshift__, __rshift__ = _operator("mul", "fmul"), _operator("shl"), _operator("lshr")
    __truediv__ = _operator("udiv", "fdiv")
    __eq__, __ne__, __gt__, __ge__ = map(_comparison, ("==", "!=", ">", ">="))

    def __invert__(self) -> "Lanes":
        return self.wrap(self.builder.not_(self.value))

    def __bool__(self) -> bool:
        raise TypeError("lanes have no value yet: use where()")

    def __getitem__(self, part: slice) -> "Lanes":
        return self._pick(list(range(self.width))[part])

    def wrap(self, value: Any) -> "Lanes":
        return Lanes(self.builder, value)

    def like(self, other: "Lanes | float") -> "Lanes":
        """A number in every lane of a vector of this shape. A vector stays as it is."""
        if not isinstance(other, Lanes):
            constant = self.element(other)
            return self.wrap(self.value.type([constant] * self.width) if self.width else constant)
        if other.width or not self.width:
            return other
        single = other if self.is_float else other.cast(self.element.width)
        empty = ir.VectorType(self.element, 1)(None)
        first = self.builder.insert_element(empty, single.value, _INDEX(0))
        return self.wrap(first)._pick([0] * self.width)

    def cast(self, bits: int) -> "Lanes":
        """The same lanes, widened or cut to so many bits."""
        target = ir.VectorType(ir.IntType(bits), self.width) if self.width else ir.IntType(bits)
        convert = self.builder.zext if bits > self.element.width else self.builder.trunc
        return self.wrap(convert(self.value, target))

    def view(self, bits: int) -> "Lanes":
        """The same bytes, as lanes of another size."""
        width = self.width * self.element.width // bits
        return self.wrap(self.builder.bitcast(self.value, ir.VectorType(ir.IntType(bits), width)))

    def floats(self) -> "Lanes":
        """Integers below 2**31 as 32-bit floats."""
        return self.wrap(self.builder.sitofp(self.value, ir.VectorType(ir.FloatType(), self.width)))

    def doubles(self) -> "Lanes":
        """32-bit floats as 64-bit ones."""
        return self.wrap(self.builder.fpext(self.value, ir.VectorType(ir.DoubleType(), self.width)))

    def count_bits(self) -> "Lanes":
        return self._call("ctpop")

    def reverse_bits(self) -> "Lanes":
        return self._call("bitreverse")

    def _call(self, operation: str) -> "Lanes":
        kind, lanes = self.value.type, f"v{self.width}" if self.width else ""
        name = f"llvm.{operation}.{lanes}i{self.element.width}"
        function = cgutils.get_or_insert_function(
            self.builder.module, ir.FunctionType(kind, [kind]), name
        )
        return self.wrap(self.builder.call(function, [self.value]))

    def any(self) -> "Lanes":
        """Whether a comparison holds in some lane."""
        flags: Lanes = self.wrap(self.builder.bitcast(self.value, ir.IntType(self.width))) != 0
        return flags

    def _pick(self, places: list[int]) -> "Lanes":
        order = ir.VectorType(_INDEX, len(places))([_INDEX(place) for place in places])
        return self.wrap(self.builder.shuffle_vector(self.value, self.value, order))


def where(condition: Lanes, yes: Lanes | float, no: Lanes | float) -> Lanes:
    shape = max((side for side in (yes, no) if isinstance(side, Lanes)), key=lambda s: s.width)
    select = condition.builder.select
    return condition.wrap(select(condition.value, shape.like(yes).value, shape.like(no).value))


class Memory:
    """A C-ordered array. An index names the first element of a run; nothing checks bounds."""

    def __init__(self, context: Any, builder: Any, kind: Any, start: Any, strides: Any) -> None:
        self._builder, self._start, self._strides = builder, start, strides
        self._element = context.get_data_type(kind.dtype)

    def load(self, width: int, *index: Lanes | int) -> Lanes:
        return self._load(ir.VectorType(self._element, width), index)

    def load_words(self, width: int, start: Lanes, step: Lanes) -> Lanes:
        """From an array of bytes: the 64 bits at `start`, at `start + step`, and so on."""
        word = ir.IntType(64)
        words = ir.VectorType(word, width)(None)
        for lane in range(width):
            loaded = self._load(word, (start + step * lane,))
            words = self._builder.insert_element(words, loaded.value, _INDEX(lane))
        return Lanes(self._builder, words)

    def store(self, lanes: Lanes, *index: Lanes | int) -> None:
        assert lanes.element == self._element
        self._builder.store(lanes.value, self._address(lanes.value.type, index), align=1)

    def _load(self, kind: Any, index: tuple[Lanes | int, ...]) -> Lanes:
        return Lanes(self._builder, self._builder.load(self._address(kind, index), align=1))

    def _address(self, kind: Any, index: tuple[Lanes | int, ...]) -> Any:
        address = self._builder.bitcast(self._start, _BYTE.as_pointer())
        for place, stride in zip(index, self._strides, strict=False):
            count = place.cast(64).value if isinstance(place, Lanes) else cgutils.intp_t(place)
            address = self._builder.gep(address, [self._builder.mul(count, stride)])
        return self._builder.bitcast(address, kind.as_pointer())


def _stand_in(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Record):
        fields = {}
        for name, field in kind.members:
            start = cgutils.get_record_member(builder, value, kind.offset(name), _BYTE)
            strides = [cgutils.intp_t(stride) for stride in field.strides]
            fields[name] = Memory(context, builder, field, start, strides)
        return SimpleNamespace(**fields)
    if isinstance(kind, types.Array):
        assert kind.layout == "C"
        array = context.make_array(kind)(context, builder, value)
        strides = cgutils.unpack_tuple(builder, array.strides)
        return Memory(context, builder, kind, array.data, strides)
    return Lanes(builder, value)


def lanewise(function: Callable[..., Lanes | None]) -> Callable[..., Any]:
    """Make a function callable from compiled code, with numbers, arrays and records of arrays.

    It returns nothing, or a single integer, such as the result of `Lanes.any`.
    """
    declared = inspect.signature(function)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args, values, strict=True)
        result = function(*(_stand_in(context, builder, kind, value) for kind, value in pairs))
        return context.get_dummy_value() if result is None else result.cast(64).value

    def definition(typing_context: Any, *kinds: Any) -> Any:
        result = types.none if declared.return_annotation is None else types.int64
        return result(*map(types.unliteral, kinds)), generate

    first = inspect.Parameter("typing_context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    definition.__signature__ = inspect.Signature([first, *declared.parameters.values()])  # type: ignore[attr-defined]
    definition.__name__ = function.__name__
    return intrinsic(definition)


@intrinsic
def scratch(typing_context: Any, dtype: Any) -> Any:
    """An uncleared record on the caller's stack, aligned so that no vector spans cache lines."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        record = cgutils.alloca_once(builder, _BYTE, size=dtype.dtype.size)
        record.align = _CACHE_LINE
        return builder.bitcast(record, context.get_value_type(dtype.dtype))

    return dtype.dtype(dtype), generate
