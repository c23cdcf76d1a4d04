"""Compiled bots, and hands that they play without leaving compiled code.

A policy is a compiled `choose(position, rng) -> action`. Like any bot it sees a concealed
position only, with the menu in `position.moves`.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numba import types
from numpy.typing import NDArray

from cardhall.core import engine
from cardhall.core.jit import Record, compiled, entry_point, intrinsic
from cardhall.core.rules import OVER, REFUSED, Rules
from cardhall.core.streams import STREAM_TYPE, stream_bytes
from cardhall.core.view import View

Policy: TypeAlias = Callable[[Record, Record], int]


class CompiledBot:
    """A policy with its own random stream."""

    def __init__(self, policy: Policy, *, seed: int | None = None) -> None:
        self.policy = policy
        self.stream = stream_bytes(seed, "policy")

    def act(self, view: View) -> str:
        choose = _entry(self.policy, view.game.rules)
        return view.game.action_text(choose(view.buffer(), self.stream))


@functools.cache
def _entry(policy: Policy, rules: Rules) -> Callable[..., int]:
    return entry_point(policy, rules.record_type, STREAM_TYPE)


@functools.cache
def policy_address(policy: Any, rules: Rules) -> int:
    """Where `call_policy` finds the code. Calling by address lets one loop serve every line-up."""
    _entry(policy, rules)
    result = policy.overloads[rules.record_type, STREAM_TYPE]
    if result.signature.return_type != types.int64:
        raise TypeError(f"{policy.__name__} returns {result.signature.return_type}, not int64")
    address: int = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    return address


@intrinsic
def call_policy(typing_context: Any, address: Any, position: Any, rng: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention, takes = context.call_conv, (position, rng)
        pointer = convention.get_function_type(types.int64, takes).as_pointer()
        policy = builder.inttoptr(args[0], pointer)
        status, action = convention.call_function(builder, policy, types.int64, takes, args[1:])
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return action

    return types.int64(types.int64, position, rng), generate


@compiled(forceinline=True)
def policy_move(state: Record, position: Record, address: int, rng: Record) -> int:
    """Ask a policy for a legal action. `position` is scratch from `blank_like(state)`."""
    engine.conceal(state, state.turn, position)
    engine.list_moves(position)
    action: int = engine.accept(state, call_policy(address, position, rng))
    if action == REFUSED:
        raise ValueError("a compiled bot chose an illegal action")
    return action


@compiled
def play_out(
    state: Record, position: Record, addresses: NDArray[np.int64], streams: NDArray[Any]
) -> None:
    """Finish a hand that has begun, with one policy address and one stream a seat."""
    while state.turn != OVER:
        seat = state.turn
        engine.apply(state, policy_move(state, position, addresses[seat], streams[seat]))


class DeterministicBot(CompiledBot):
    """For a policy that never draws from its stream."""

    def probabilities(self, view: View) -> dict[str, float]:
        return {self.act(view): 1.0}
