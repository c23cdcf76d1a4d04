"""Compiling a function only as far as its compiled callers need.

Numba gives every function a Python wrapper, optimizes it and makes machine code of it, and then
does the last two again inside each caller. Here a callee stops at LLVM's intermediate code, and
only the function that Python calls goes the whole way. That halves the time to compile.
"""

from typing import Any, NamedTuple

from llvmlite import binding
from numba.core import codegen
from numba.core.environment import lookup_environment

from cardhall.jit.shortcuts import QuickCompiler

_ENVIRONMENT = "_ZN08NumbaEnv"


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Only a tidying, where Numba would optimize in full: the whole is optimized later."""
        module.data_layout = self.codegen._data_layout
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.add_refprune_pass()
        passes.run(module, self.codegen._pass_builder())


class _CalleeLibrary(_Library):
    def _optimize_final_module(self) -> None:
        """Its caller optimizes it."""

    def _finalize_final_module(self) -> None:
        if is_mutually_recursive(self):
            super()._finalize_final_module()
        else:
            self._finalize_dynamic_globals()
            self._finalized = True


def is_mutually_recursive(library: Any) -> bool:
    """Such calls go through pointers to machine code, which Numba fills in as it compiles."""
    names = (each.name for each in library._final_module.global_variables)
    return any(name.startswith(codegen.RuntimeLinker.PREFIX) for name in names)


class EntryCompiler(QuickCompiler):
    """Numba's pipeline, for a function that Python calls."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class CalleeCompiler(QuickCompiler):
    """Numba's pipeline, with a library that makes no machine code."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _CalleeLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.flags.no_compile = True
        return super().compile_extra(function)


def environments_in(library: Any) -> list[Any]:
    """The Python objects that a library's functions use, as `print` does its text."""
    names = (each.name for each in library._final_module.global_variables)
    found = (lookup_environment(name) for name in names if name.startswith(_ENVIRONMENT))
    return [each for each in found if each is not None]


class Callee(NamedTuple):
    """One specialization of a function, ready to be linked into its callers."""

    signature: Any
    descriptor: Any
    library: Any
    environments: list[Any]
    """Held here because Numba refers to them weakly."""

    @classmethod
    def of(cls, result: Any) -> "Callee":
        result.library._ensure_finalized()
        environments = [result.environment, *environments_in(result.library)]
        return cls(result.signature, result.fndesc, result.library, environments)

    def stored(self) -> tuple[Any, ...]:
        self.descriptor.typemap = self.descriptor.calltypes = None  # large, and no longer needed
        code = self.library._final_module.as_bitcode()
        environments = [each for each in self.environments if each.can_cache()]
        return self.signature, self.descriptor, code, environments

    @classmethod
    def restore(cls, context: Any, stored: tuple[Any, ...]) -> "Callee":
        signature, descriptor, code, environments = stored
        library = _CalleeLibrary(context.codegen(), descriptor.qualname)
        library._final_module = binding.parse_bitcode(code)
        library._finalize_final_module()
        return cls(signature, descriptor, library, environments)
