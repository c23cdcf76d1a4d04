"""Each private thing of Numba's that `cardhall.jit` relies on. A new Numba should fail here."""

import itertools
import operator
import pkgutil

import numba
import numpy as np
import pytest
from numba import types
from numba.core import event

from cardhall.jit import intrinsics
from cardhall.jit.compiler import RecordBytes, compiled, entry_point

PAIR = np.dtype([("a", np.int64), ("b", np.int64)], align=True)
PAIR_TYPE = numba.from_dtype(PAIR)

NAMES = {
    "bytecode:FunctionIdentity._unique_ids": "compiler.py makes symbols unique across processes",
    "codegen:JITCodeLibrary._optimize_functions": "callees.py only tidies each function",
    "codegen:JITCodeLibrary._optimize_final_module": "callees.py leaves optimizing to the caller",
    "codegen:JITCodeLibrary._finalize_final_module": "callees.py makes no machine code",
    "codegen:JITCodeLibrary._finalize_dynamic_globals": "cache.py must not store addresses",
    "codegen:JITCPUCodegen._pass_builder": "callees.py runs its own passes",
    "codegen:JITCPUCodegen.magic_tuple": "cache.py and bits.py tell processors apart",
    "codegen:JITCPUCodegen.set_env": "compiler.py hands callees their environments",
    "codegen:RuntimeLinker.PREFIX": "callees.py recognises mutual recursion",
    "compiler:Compiler.compile_extra": "callees.py supplies its own library",
    "compiler:CompileResult._reduce": "cache.py stores machine code",
    "compiler:CompileResult._rebuild": "cache.py restores machine code",
    "compiler:Flags.no_compile": "callees.py stops before machine code",
    "entrypoints:init_all": "cache.py defines the symbols of extensions",
    "environment:lookup_environment": "callees.py finds the environments in a library",
    "lowering:Lower._cast_var": "shortcuts.py loads operands",
    "lowering:Lower.lower_binop": "shortcuts.py remembers operators",
    "lowering:Lower.lower_call": "shortcuts.py compares two integers",
    "lowering:Lower.lower_getitem": "shortcuts.py reads arrays",
    "lowering:Lower.lower_setitem": "shortcuts.py writes arrays",
    "registry:CPUDispatcher.get_call_template": "compiler.py compiles callees apart",
    "registry:CPUDispatcher.get_overload": "compiler.py names a callee to the lowering",
    "registry:CPUDispatcher.add_overload": "compiler.py sets environments up",
    "runtime:rtsys.initialize": "cache.py starts the runtime without the compiler",
    "typing.templates:builtin_registry.attributes": "fingerprint.py finds users' overloads",
}


@pytest.mark.parametrize("name", NAMES)
def test_the_private_names_exist(name):
    try:
        pkgutil.resolve_name(f"numba.core.{name}")
    except (ImportError, AttributeError):
        pytest.fail(f"Numba {numba.__version__} lacks {name}, with which {NAMES[name]}")


@pytest.mark.parametrize("name", ["_cache", "_compiler", "_compiling_counter", "targetoptions"])
def test_a_dispatcher_has_the_parts_that_ours_replaces_or_uses(name):
    assert name in vars(numba.njit(lambda: 0)), f"compiler.py needs a dispatcher's {name}"


def test_symbols_are_numbered_by_the_counter_that_we_replace():
    from numba.core.bytecode import FunctionIdentity

    assert isinstance(FunctionIdentity._unique_ids, itertools.count)
    assert FunctionIdentity.from_function(lambda: 0).unique_id > 10**6, "cached symbols may clash"


@compiled
def _double(number: int):
    return 2 * number


def test_a_callee_compiles_once_and_makes_no_machine_code(monkeypatch, tmp_path):
    monkeypatch.setenv("CARDHALL_CACHE", str(tmp_path))

    @compiled
    def caller(narrow):
        return _double(1) + _double(2) + _double(narrow)

    assert caller(np.uint8(200)) == 406
    assert list(_double._callees) == [(types.int64,)] and not _double.overloads
    assert _double(4) == 8


@compiled
def _factorial(number):
    return 1 if number < 2 else number * _factorial(number - 1)


def test_a_callee_may_recurse_print_and_raise(capsys):
    @compiled
    def noisy(number):
        print("it is", number)
        if number > 100:
            raise ValueError(f"{number} is too large")

    @compiled
    def caller(number):
        noisy(_factorial(number))

    caller(4)
    with pytest.raises(ValueError, match="120 is too large"):
        caller(5)
    assert capsys.readouterr().out == "it is 24\nit is 120\n"


@compiled
def _is_even(number):
    return True if number == 0 else _is_odd(number - 1)


@compiled
def _is_odd(number):
    return False if number == 0 else _is_even(number - 1)


def test_callees_may_call_each_other():
    assert [compiled(lambda number: _is_even(number))(each) for each in (7, 10)] == [False, True]


@compiled
def _difference(first, second):
    if first.a < 0:
        raise ValueError("negative")
    return first.a - second.b


def test_records_pass_as_bytes_and_functions_by_address():
    @compiled
    def call(address, pair):
        return intrinsics.call_by_address(address, pair, intrinsics.blank_like(pair))

    address = intrinsics.address_of(_difference, PAIR_TYPE, PAIR_TYPE)
    entry = entry_point(call, types.int64, PAIR_TYPE)
    assert entry(address, RecordBytes(np.array([7, 9]).tobytes())) == 7
    with pytest.raises(ValueError, match="negative"):
        entry(address, RecordBytes(np.array([-7, 9]).tobytes()))


def test_compiling_takes_the_lock_by_which_a_bots_clock_is_stopped():
    with event.install_recorder("numba:compiler_lock") as recorder:
        compiled(lambda number: operator.neg(number))(1)
    assert recorder.buffer, "compile_watch.py would charge compiling to the bot"
