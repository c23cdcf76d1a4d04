"""One seat's decisions in a hand, each judged from the view that the seat then had."""

import itertools
from typing import Any

from cardhall.core.view import View
from cardhall.records.hand import RecordedHand
from cardhall.server.site.insight import opinion_of
from cardhall.server.site.steps import positions

MAX_DECISIONS = 60
# How far below the search's choice a move's value may lie and still be close, by unit.
_CLOSE = {"win rate": 0.05}
_CLOSE_IN_POINTS = 0.25


def decisions(hand: RecordedHand, seat: int) -> list[dict[str, Any]]:
    """`step` counts the actions before a decision. One with a single legal action is left out."""
    turns = (
        (step, state.view(seat), action)
        for step, (state, action) in enumerate(zip(positions(hand), hand.actions, strict=False))
        if state.turn == seat and len(state.view(seat).legal) > 1
    )
    return [
        {"step": step, "action": action, **_judged(hand, view, action)}
        for step, view, action in itertools.islice(turns, MAX_DECISIONS)
    ]


def _judged(hand: RecordedHand, view: View, action: str) -> dict[str, Any]:
    if not hand.unknown_cards.isdisjoint(map(str, (*view.hand, *getattr(view, "board", ())))):
        return _verdict("ungraded", "unknown", "The record does not give the cards.", None)
    insight = opinion_of(view)
    if insight["kind"] == "odds":
        insight["to_call"] /= hand.chips_per_unit
        return _verdict("ungraded", "not graded", "", insight)
    return _by_search(insight, view.game.action_text(view.game.read_action(action)))


def _by_search(insight: dict[str, Any], action: str) -> dict[str, Any]:
    best, unit = insight["action"], insight["unit"]
    values = {move["action"]: move["value"] for move in insight["moves"]}
    if action == best:
        return _verdict("good", "best", "The search chooses this too.", insight)
    if values.get(action) is None:
        return _verdict("ungraded", "not searched", f"The search chooses {best}.", insight)
    loss = values[best] - values[action]
    if loss <= _CLOSE.get(unit, _CLOSE_IN_POINTS):
        return _verdict("close", "close", f"The search chooses {best}, by little.", insight)
    gap = f"{loss:.0%} more in win rate" if unit == "win rate" else f"{loss:.2f} {unit} more"
    return _verdict("poor", "doubtful", f"The search chooses {best}, for {gap}.", insight)


def _verdict(grade: str, verdict: str, reason: str, insight: Any) -> dict[str, Any]:
    return {"grade": grade, "verdict": verdict, "reason": reason, "insight": insight}
