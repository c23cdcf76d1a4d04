"""One seat's decisions in a hand, each judged from the view that the seat then had."""

import dataclasses
from collections.abc import Iterator
from typing import Any, NamedTuple

from cardhall.core.view import View
from cardhall.records.hand import RecordedHand
from cardhall.server.site.insight import opinion_of

MAX_DECISIONS = 60
# How far below the search's choice a move's value may lie and still be close.
_CLOSE_IN_WIN_RATE, _CLOSE_IN_POINTS = 0.05, 0.25


class _Turn(NamedTuple):
    step: int
    """How many actions came before."""
    view: View
    action: str


class _Judgement(NamedTuple):
    grade: str
    verdict: str
    reason: str
    insight: dict[str, Any] | None


def decisions(hand: RecordedHand, seat: int, *, hindsight: bool) -> list[dict[str, Any]]:
    """`hindsight` adds what a poker decision was worth against the cards that others held."""
    turns = _turns(hand, seat)
    if not turns:
        return []
    if hand.game.name == "holdem":
        judgements = _by_pot_odds(hand, turns, hindsight)
    else:
        judgements = map(_by_search, turns)
    return [
        {"step": turn.step, "action": turn.action, "words": _words(turn, hand), **judged._asdict()}
        for turn, judged in zip(turns, judgements, strict=True)
    ]


def _turns(hand: RecordedHand, seat: int) -> list[_Turn]:
    """Those at which the seat had a choice."""
    state, turns = hand.start(), []
    for step, action in enumerate(hand.actions):
        view = state.view(seat)
        state.play(action)
        if len(view.legal) > 1:
            turns.append(_Turn(step, view, state.actions[-1]))
    return turns[:MAX_DECISIONS]


def _words(turn: _Turn, hand: RecordedHand) -> str:
    if hand.game.name != "holdem":
        return turn.action
    verb, _, chips = turn.action.replace("allin", "all-in").partition(" ")
    if chips:
        total = f"{int(chips) / hand.chips_per_unit:,.2f}".removesuffix(".00")
        verb = f"{'raise to' if any(turn.view.bets) else 'bet'} {total}"
    return f"{turn.view.street}: {verb}"


def _by_pot_odds(hand: RecordedHand, turns: list[_Turn], hindsight: bool) -> Iterator[_Judgement]:
    from cardhall.arena.review import review_hand

    part = dataclasses.replace(hand, actions=hand.actions[: turns[-1].step + 1])
    found = review_hand(part, turns[0].view.seat, hindsight=hindsight)
    graded = {decision.index: decision for decision in found}
    for step, view, _ in turns:
        if not hand.unknown_cards.isdisjoint(map(str, view.hand + view.board)):
            yield _Judgement("ungraded", "unknown", "The record does not give the cards.", None)
            continue
        odds = opinion_of(view) | {"to_call": view.to_call / hand.chips_per_unit}
        if decision := graded.get(step):
            odds |= {"equity": decision.equity, "pot_odds": decision.needed}
            grade = "poor" if decision.verdict == "mistake" else decision.verdict
            yield _Judgement(grade, decision.verdict, f"{decision.text}.", odds)
        else:
            yield _Judgement("ungraded", "not graded", "Pot odds judge calls and folds.", odds)


def _by_search(turn: _Turn) -> _Judgement:
    found = opinion_of(turn.view)
    best, unit = found["action"], found["unit"]
    values = {move["action"]: move["value"] for move in found["moves"]}
    if turn.action == best:
        return _Judgement("good", "best", "The search chooses this too.", found)
    if values.get(turn.action) is None:
        return _Judgement("ungraded", "not searched", f"The search chooses {best}.", found)
    loss, rate = values[best] - values[turn.action], unit == "win rate"
    if loss <= (_CLOSE_IN_WIN_RATE if rate else _CLOSE_IN_POINTS):
        return _Judgement("close", "close", f"The search chooses {best}, narrowly.", found)
    gap = f"{100 * loss:.0f} points of win rate" if rate else f"{loss:.2f} {unit}"
    return _Judgement("poor", "doubtful", f"The search finds {best} better by {gap}.", found)
