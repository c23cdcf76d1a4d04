"""Compiled bots, and hands that they play without leaving compiled code.

A policy is a compiled `choose(position, rng) -> action`. Like any bot it sees a concealed
position only, with the menu in `position.moves`.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeAlias

from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import REFUSED, Rules
from cardhall.core.view import View
from cardhall.jit.compiler import Record, compiled, entry_point
from cardhall.jit.intrinsics import address_of, call_by_address
from cardhall.jit.streams import STREAM_TYPE, stream_bytes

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
    """Calling policies by address lets one compiled loop serve every line-up."""
    return address_of(policy, rules.record_type, STREAM_TYPE)


@compiled(forceinline=True)
def policy_move(state: Record, position: Record, address: int, rng: Record) -> int:
    """Ask a policy for a legal action. `position` is scratch from `blank_like(state)`."""
    engine.conceal(state, state.turn, position)
    engine.list_moves(position)
    action: int = engine.accept(state, call_by_address(address, position, rng))
    if action == REFUSED:
        raise ValueError("a compiled bot chose an illegal action")
    return action


class DeterministicBot(CompiledBot):
    """For a policy that never draws from its stream."""

    def probabilities(self, view: View) -> dict[str, float]:
        return {self.act(view): 1.0}
