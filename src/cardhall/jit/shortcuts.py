"""Numba's passes, with shorter ways through what rules and solvers are mostly made of.

Each gives the same result as Numba's own way, which still takes every other case.
"""

import functools
import operator
from collections.abc import Sequence
from typing import Any

from numba.core import compiler, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass
from numba.core.utils import OPERATORS_TO_BUILTINS

_NUMBERS = types.Integer | types.Float
_OPERATORS = [each for each in OPERATORS_TO_BUILTINS if each not in (operator.pow, operator.ipow)]


@functools.cache
def _resolved(typing_context: Any, function: Any, kinds: tuple[Any, ...]) -> Any:
    """Numba would look through all its operators again for each one that it meets."""
    return typing_context.resolve_function_type(function, kinds, {})


def _comparison(function: Any, kinds: Sequence[Any]) -> str | None:
    """For the `min` or `max` of two `int`s, of which Numba would compile a copy each time."""
    are_ints = [*map(types.unliteral, kinds)] == [types.int64] * 2
    is_builtin = isinstance(function, types.Function)
    return {min: "<", max: ">"}.get(function.typing_key) if are_ints and is_builtin else None


class _Typing:
    """Stands in for Numba's typing context."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, kinds: Sequence[Any], keywords: Any) -> Any:
        if not keywords and _comparison(function, kinds):
            return types.int64(types.int64, types.int64)
        is_operator = getattr(function, "typing_key", None) in _OPERATORS
        if is_operator and all(isinstance(kind, _NUMBERS) for kind in kinds):
            return _resolved(self._context, function, tuple(kinds))
        return self._context.resolve_function_type(function, kinds, keywords)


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
        """Of one number in a contiguous array. Numba's way takes far more instructions."""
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
        kinds, context = self.fndesc.calltypes[expr].args, self.context
        if function not in _OPERATORS or not all(isinstance(each, _NUMBERS) for each in kinds):
            return super().lower_binop(kind, expr, function)
        typed = context.typing_context.resolve_value_type(function)
        signature = _resolved(context.typing_context, typed, kinds)
        values = tuple(map(self._cast_var, (expr.lhs, expr.rhs), kinds))
        result = context.get_function(typed, signature)(self.builder, values)
        return context.cast(self.builder, result, self.fndesc.calltypes[expr].return_type, kind)

    def lower_call(self, kind: Any, expr: Any) -> Any:
        function, signature = self.typeof(expr.func.name), self.fndesc.calltypes[expr]
        if not (comparison := _comparison(function, signature.args)):
            return super().lower_call(kind, expr)
        pair = self.fold_call_args(function, signature, expr.args, expr.vararg, expr.kws)
        result = self.builder.select(self.builder.icmp_signed(comparison, *pair), *pair)
        return self.context.cast(self.builder, result, types.int64, kind)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Inference(typed_passes.NopythonTypeInference):  # type: ignore[misc]
    _name = "cardhall_inference"

    def run_pass(self, state: Any) -> Any:
        context = state.typingctx
        state.typingctx = _Typing(context)
        try:
            return super().run_pass(state)
        finally:
            state.typingctx = context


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
        ours = {each.__base__: each for each in (_Inference, _Rewrites, _Lowering)}
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [(ours.get(each, each), words) for each, words in pipeline.passes]
        pipeline.finalize()
        return [pipeline]
