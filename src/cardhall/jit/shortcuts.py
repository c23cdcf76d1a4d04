"""Numba's passes, with shorter ways through what rules and solvers are mostly made of.

Each gives the same result as Numba's own way, which still takes every other case.
"""

import functools
import operator
from typing import Any

from numba.core import compiler, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass

_NUMBERS = types.Integer | types.Float


@functools.cache
def _resolved(typing_context: Any, function: Any, kinds: tuple[Any, ...]) -> tuple[Any, Any]:
    typed = typing_context.resolve_value_type(function)
    return typed, typed.get_call_type(typing_context, kinds, {})


class _Lower(lowering.Lower):  # type: ignore[misc]
    def lower_getitem(self, kind: Any, expr: Any, array: Any, index: Any, signature: Any) -> Any:
        if (address := self._address(array, index)) is None:
            return super().lower_getitem(kind, expr, array, index, signature)
        item = self.builder.load(address)
        return self.context.cast(self.builder, item, signature.return_type, kind)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        is_number = isinstance(self.typeof(value.name), _NUMBERS)
        if not is_number or (address := self._address(array, index)) is None:
            return super().lower_setitem(array, index, value, signature)
        return self.builder.store(self._cast_var(value, self.typeof(array.name).dtype), address)

    def _address(self, array: Any, index: Any) -> Any:
        """Of one number in a contiguous array. Numba's way takes ten times the instructions."""
        kind, index_kind, builder = self.typeof(array.name), self.typeof(index.name), self.builder
        is_tuple = isinstance(index_kind, types.BaseTuple)
        axes = list(index_kind) if is_tuple else [index_kind]
        is_plain = isinstance(kind, types.Array) and kind.layout == "C" and kind.aligned
        if not is_plain or not isinstance(kind.dtype, _NUMBERS) or self.context.enable_boundscheck:
            return None
        if not 0 < len(axes) == kind.ndim or not all(isinstance(a, types.Integer) for a in axes):
            return None
        fields, places = self.loadvar(array.name), self.loadvar(index.name)
        field = self.context.data_model_manager[kind].get_field_position
        offset = None
        for axis, axis_kind in enumerate(axes):
            place = builder.extract_value(places, axis) if is_tuple else places
            place = self.context.cast(builder, place, axis_kind, types.intp)
            size = builder.extract_value(fields, [field("shape"), axis])
            if axis_kind.signed:
                from_the_end = builder.icmp_signed("<", place, place.type(0))
                place = builder.select(from_the_end, builder.add(place, size), place)
            offset = builder.add(builder.mul(offset, size), place) if axis else place
        return builder.gep(builder.extract_value(fields, field("data")), [offset])

    def lower_binop(self, kind: Any, expr: Any, function: Any) -> Any:
        """Numba would look through all its operators again for each one that it meets."""
        signature = self.fndesc.calltypes[expr]
        is_power = function in (operator.pow, operator.ipow)
        if is_power or not all(isinstance(each, _NUMBERS) for each in signature.args):
            return super().lower_binop(kind, expr, function)
        values = tuple(map(self._cast_var, (expr.lhs, expr.rhs), signature.args))
        resolved = _resolved(self.context.typing_context, function, signature.args)
        result = self.context.get_function(*resolved)(self.builder, values)
        return self.context.cast(self.builder, result, signature.return_type, kind)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name, lowering_class = "cardhall_lowering", _Lower


@register_pass(mutates_CFG=True, analysis_only=False)
class _Rewrites(typed_passes.NopythonRewrites):  # type: ignore[misc]
    """They are for code that makes arrays, or that names a field in a string."""

    _name = "cardhall_rewrites"

    def run_pass(self, state: Any) -> bool:
        makes_arrays = any(
            isinstance(signature.return_type, types.Array)
            for expr, signature in state.calltypes.items()
            if signature and not getattr(expr, "op", "").endswith("getitem")
        )
        has_text = any(isinstance(kind, types.StringLiteral) for kind in state.typemap.values())
        return (makes_arrays or has_text) and super().run_pass(state)


class QuickCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        ours = {typed_passes.NativeLowering: _Lowering, typed_passes.NopythonRewrites: _Rewrites}
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [(ours.get(each, each), words) for each, words in pipeline.passes]
        pipeline.finalize()
        return [pipeline]
