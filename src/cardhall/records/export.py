"""Recorded hands as rows: one for each hand, each seat or each decision."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.games.holdem.game import Holdem
from cardhall.records.hand import RecordedHand
from cardhall.records.tables import Columns, Row

_HAND: Columns = {"game": str, "hand": int, "deal": int, "rotation": int, "chips_per_unit": int}
_SEAT: Columns = {"seat": int, "player": str, "cards": str, "payoff": float}
_BETTING: Columns = {"street": str, "board": str, "pot": int, "to_call": int, "stack": int}
_CARD = re.compile("[2-9TJQKA][cdhs]")

_as_json = json.JSONEncoder(separators=(",", ":")).encode


def _hand_rows(hand: RecordedHand, seats: Sequence[int]) -> Iterator[Row]:
    setup = _as_known(_as_json(hand.setup), hand)
    yield *_place(hand), hand.players, hand.payoffs, hand.actions, setup


def _seat_rows(hand: RecordedHand, seats: Sequence[int]) -> Iterator[Row]:
    start, place = hand.start(), _place(hand)
    for seat in seats:
        yield *place, *_seat(hand, seat, start.view(seat))


def _decision_rows(hand: RecordedHand, seats: Sequence[int]) -> Iterator[Row]:
    state, place, faults = hand.start(), _place(hand), _faults(hand)
    for step, action in enumerate(hand.actions):
        seat = state.turn
        if seat is not None and seat in seats:
            view = state.view(seat)
            seen = _as_known(_as_json(view.to_dict()), hand)
            choice = step, view.legal, action, faults.get(step), seen
            yield *place, *_seat(hand, seat, view), *choice, *_betting(view, hand)
        state.play(action)


def _place(hand: RecordedHand) -> Row:
    counts = [hand.notes.get(key) for key in ("deal", "rotation")]
    counts = [count if type(count) is int and abs(count) < 2**63 else None for count in counts]
    return hand.game.name, hand.number, *counts, hand.chips_per_unit


def _seat(hand: RecordedHand, seat: int, view: View) -> Row:
    cards = _as_known(" ".join(map(str, view.hand)), hand)
    payoff = hand.payoffs[seat] if hand.payoffs else None
    return seat, hand.players[seat], cards, payoff


def _betting(view: View, hand: RecordedHand) -> Row:
    if not isinstance(hand.game, Holdem):
        return ()
    board = _as_known(" ".join(map(str, view.board)), hand)
    return view.street, board, view.pot, view.to_call, view.stacks[view.seat]


def _faults(hand: RecordedHand) -> dict[int, str]:
    """By step, why the referee played for a bot."""
    faults = hand.notes.get("faults")
    return {
        fault["step"]: str(fault.get("kind"))
        for fault in (faults if isinstance(faults, list) else ())
        if isinstance(fault, dict) and isinstance(fault.get("step"), int)
    }


def _as_known(text: str, hand: RecordedHand) -> str:
    """With ?? for each card that merely stands in for one that the record does not give."""
    if not hand.unknown_cards:
        return text
    return _CARD.sub(lambda card: "??" if card[0] in hand.unknown_cards else card[0], text)


class Shape(NamedTuple):
    columns: Columns
    rows: Callable[[RecordedHand, Sequence[int]], Iterator[Row]]
    """Of one hand, for these seats."""


def shape_of(rows: str, game: Game) -> Shape:
    if rows == "hands":
        whole = {"players": list[str], "payoffs": list[float], "actions": list[str], "setup": str}
        return Shape({**_HAND, **whole}, _hand_rows)
    if rows == "seats":
        return Shape({**_HAND, **_SEAT}, _seat_rows)
    choice = {"step": int, "legal": list[str], "action": str, "fault": str, "view": str}
    betting = _BETTING if isinstance(game, Holdem) else {}
    return Shape({**_HAND, **_SEAT, **choice, **betting}, _decision_rows)
