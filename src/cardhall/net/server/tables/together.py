"""Turns that all may choose at once, as when passing cards. The rules still take them in order."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardhall.bots import turns
from cardhall.core.state import State
from cardhall.net.server.refusal import Refusal
from cardhall.support.errors import IllegalAction


@dataclass
class SeatPlan:
    """What a seat has picked for those turns."""

    hand: int
    actions: list[str]
    ready: bool
    """Whether they are played as soon as their turns come, and not only if the clock runs out."""

    def play_next(self, state: State) -> None:
        while self.actions:
            if turns.play_answer(state, self.actions.pop(0)) is None:
                return
        turns.play_safe_action(state)


def check_plan(state: State, seat: int, plan: SeatPlan, left: Sequence[int]) -> None:
    """Try it on a copy of the hand, in which the earlier seats choose anything."""
    if len(plan.actions) > left[seat] or (plan.ready and len(plan.actions) < left[seat]):
        raise Refusal("illegal", f"the plan has {len(plan.actions)} of {left[seat]} actions")
    trial = state.copy()
    for action in plan.actions:
        while trial.turn != seat:
            turns.play_safe_action(trial)
        try:
            trial.play(action)
        except IllegalAction as error:
            raise Refusal("illegal", str(error)) from None
