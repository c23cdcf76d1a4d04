"""The one way that Cardhall compiles a function."""

import contextlib
import functools
import gc
import inspect
import itertools
import os
import secrets
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, TypeVar, cast, overload

import numpy as np
from numba import extending, types
from numba.core import sigutils
from numba.core.bytecode import FunctionIdentity
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import make_concrete_template

from cardhall.jit.cache import CodeCache
from cardhall.jit.callees import Callee, CalleeCompiler, EntryCompiler, environments_in

Record: TypeAlias = Any
"""A NumPy record. Compiled code takes it by reference and reads its fields as attributes."""

widen = cast(Callable[[Any], int], np.int64)
"""A narrow field as a signed 64-bit integer. Numba's `int` would leave it as it is."""

_F = TypeVar("_F", bound=Callable[..., Any])


def _make_symbols_unique() -> None:
    # Numba tells symbols apart by counters that restart in each process. Code cached by two
    # processes could then share a symbol, and one game would run another's rules.
    FunctionIdentity._unique_ids = itertools.count(secrets.randbits(60))


_make_symbols_unique()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_make_symbols_unique)


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        self._cache = CodeCache(self)
        self._callees: dict[tuple[Any, ...], Callee] = {}

    def compile(self, signature: Any) -> Any:
        """Numba calls this for each new set of types that comes from Python."""
        with global_compiler_lock, _without_garbage_collection():
            return super().compile(signature)

    def add_overload(self, result: Any) -> None:
        for environment in environments_in(result.library):
            result.codegen.set_env(environment.env_name, environment)
        super().add_overload(result)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba calls this for each call from compiled code."""
        # Numba would compile a function again for each constant that it is called with.
        plain = {name: types.unliteral(kind) for name, kind in kws.items()}
        python_signature, args = self.fold_argument_types([*map(types.unliteral, args)], plain)
        args = tuple(map(_as_declared, args, python_signature.parameters.values()))
        callee = self._callees.get(args) or self._add_callee(args)
        template = make_concrete_template(
            f"CallTemplate({self.__name__})", self.__name__, [callee.signature]
        )
        return template, python_signature, args, {}

    def get_overload(self, signature: Any) -> Any:
        """The key under which the callee is known to Numba's lowering."""
        return self._callees[tuple(sigutils.normalize_signature(signature)[0])].descriptor

    def _add_callee(self, args: tuple[Any, ...]) -> Callee:
        with global_compiler_lock, self._compiling_counter:
            callee = self._cache.load_callee(args)
            if callee is None:
                callee = Callee.of(self._callee_compiler.compile(args, None))
                self._cache.save_callee(args, callee)
        self.targetctx.insert_user_function(callee.descriptor, callee.descriptor, [callee.library])
        self._callees[args] = callee
        return callee

    @functools.cached_property
    def _callee_compiler(self) -> Any:
        options = {**self.targetoptions, "no_cpython_wrapper": True}
        return type(self._compiler)(self.py_func, self.targetdescr, options, {}, CalleeCompiler)


def _as_declared(kind: Any, parameter: inspect.Parameter) -> Any:
    """A parameter that is declared `int` takes any narrower integer, and so compiles once."""
    narrow = isinstance(kind, types.Integer) and kind.bitwidth < 64
    return types.int64 if narrow and parameter.annotation is int else kind


@contextlib.contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Compiling makes millions of objects, which the collector would visit again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@overload
def compiled(function: _F, /) -> _F: ...
@overload
def compiled(**options: Any) -> Callable[[_F], _F]: ...
def compiled(function: Any = None, /, **options: Any) -> Any:
    """Compile a function with Numba on first use, without the GIL, and cache it on disk.

    Options are those of `numba.njit`, such as `forceinline=True`.
    """
    if function is None:
        return lambda function: compiled(function, **options)
    if isinstance(function, _Dispatcher):
        return function
    settings = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True, **options}
    return _Dispatcher(getattr(function, "py_func", function), {}, settings, EntryCompiler)


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's `intrinsic`, with a type. The result can be called from compiled code only."""
    return cast(Callable[..., Any], extending.intrinsic(definition))


class RecordBytes(bytearray):
    """A record's bytes, as `entry_point` calls take them. Far cheaper to make than a record."""

    __slots__ = ()
    data = property(memoryview)  # where Numba looks for a record's memory


def entry_point(function: Callable[..., Any], *argument_types: Any) -> Callable[..., Any]:
    """A compiled function for exactly these Numba types, without the cost of dispatch.

    Arguments are not checked. A record may be passed as `RecordBytes` of its size.
    """
    return cast(Callable[..., Any], cast(Any, function).compile(argument_types))
