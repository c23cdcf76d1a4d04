"""What poker adds to a replayed or exported hand."""

from collections.abc import Sequence
from typing import Any, ClassVar

from cardhall.core.cards import Card
from cardhall.core.events import Event
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.poker.ranges.combos import CELL_NAMES, COMBO_CELLS, combo_index
from cardhall.poker_histories.dealing import start_hand
from cardhall.poker_table import stakes
from cardhall.poker_table.game import PokerGame
from cardhall.poker_table.record import STREETS
from cardhall.records.details import RecordDetails
from cardhall.records.hand import RecordedHand
from cardhall.records.tables import Columns, Row
from cardhall.support.errors import CardhallError

_LATE_POSITIONS = ("LJ", "HJ", "CO", "BTN")


def position_names(players: int) -> list[str]:
    """From the small blind on. Heads-up, that is the button."""
    if players == 2:
        return ["BTN", "BB"]
    early = ["UTG", "UTG+1", "UTG+2", "UTG+3"][: max(players - 6, players == 6)]
    return ["SB", "BB", *early, *_LATE_POSITIONS[len(early) + 2 - players :]]


class PokerDetails(RecordDetails):
    hand_columns: ClassVar[Columns] = {"last_street": str, "rake": float}
    seat_columns: ClassVar[Columns] = {"position": str, "hand_class": str}
    decision_columns: ClassVar[Columns] = {
        "street": str,
        "board": str,
        "pot": int,
        "to_call": int,
        "stack": int,
    }

    def hand_row(self, hand: RecordedHand) -> Row:
        try:
            state = hand.checked or _played(hand)
        except CardhallError:  # a run's hand is exported without being verified
            return None, hand.rake
        return STREETS[state.read("closed_on" if state.over else "street")], hand.rake

    def seat_rows(self, hand: RecordedHand) -> list[Row]:
        state = hand.replay()
        dealt_in = [state.read("dealt_in") >> seat & 1 for seat in range(hand.game.seats)]
        order = stakes.posting_order(dealt_in, state.read("button"))
        names = dict(zip(order, position_names(len(order)), strict=True))
        holes = (state.view(seat).hand for seat in range(hand.game.seats))
        return [(names.get(seat), _hand_class(hand, hole)) for seat, hole in enumerate(holes)]

    def decision_row(self, hand: RecordedHand, view: View) -> Row:
        board = hand.as_known(" ".join(map(str, view.board)))
        return view.street, board, view.pot, view.to_call, view.stacks[view.seat]

    def summary(self, hand: RecordedHand, end: State) -> dict[str, Any]:
        return {
            "rake": hand.in_units(hand.rake),
            "rake_inferred": hand.rake_inferred,
            "finishing_stacks": _finishing_stacks(hand, end),
        }

    def remarks(self, hand: RecordedHand) -> list[str]:
        boards = hand.notes.get("further_boards")
        lines = [f"Run again: {board}" for board in boards] if isinstance(boards, list) else []
        if hand.rake:
            lines.append(f"Rake: {_money(hand, hand.rake)}" + " (inferred)" * hand.rake_inferred)
        if hand.adjustments and (outside := sum(hand.adjustments) + hand.rake):
            lines.append(f"Cash-outs and bonuses, in all: {_money(hand, outside)}")
        return lines

    def why_not_judged(self, hand: RecordedHand) -> str | None:
        if hand.notes.get("bomb_pot"):
            return "they are bomb pots, in which nobody chose to see the flop"
        return None

    def is_recorded(self, event: Event, hand: RecordedHand, end: State) -> bool:
        """With adjustments the engine's winnings are not the real ones, which the result gives."""
        if event.kind == "win":
            return hand.decided and end.over and not any(hand.adjustments or ())
        if event.kind in STREETS:
            return not hand.unknown_cards.issuperset(map(str, event.value))
        return True

    def keep_to_the_record(self, view: dict[str, Any], hand: RecordedHand, end: State) -> None:
        view["showdown"] = [
            made
            for made in view["showdown"]
            if hand.unknown_cards.isdisjoint(view["board"] + view["shown"][made["seat"]])
        ]
        if view["over"]:
            payoffs = hand.payoffs_after(end)
            real = payoffs or [-paid for paid in view["committed"]]
            parts = zip(view["stacks"], view["payoffs"], real, strict=True)
            view["stacks"] = [stack - ours + theirs for stack, ours, theirs in parts]
            view["payoffs"] = list(payoffs or [0] * view["seats"])
        unlimited = hand.unlimited_stacks
        view["stacks"] = [None if s in unlimited else n for s, n in enumerate(view["stacks"])]


def _played(hand: RecordedHand) -> State:
    assert isinstance(hand.game, PokerGame)
    state = start_hand(hand.game, hand.setup) if len(hand.setup) == 2 else hand.start()
    for action in hand.actions:
        state.play(action)
    return state


def _hand_class(hand: RecordedHand, hole: Sequence[Card]) -> str | None:
    if len(hole) != 2 or not hand.unknown_cards.isdisjoint(map(str, hole)):
        return None
    return str(CELL_NAMES[COMBO_CELLS[combo_index(hole[0].id, hole[1].id)]])


def _money(hand: RecordedHand, chips: float) -> str:
    return f"{chips / hand.chips_per_unit:,.{len(str(hand.chips_per_unit)) - 1}f}"


def _finishing_stacks(hand: RecordedHand, end: State) -> list[float | None] | None:
    payoffs = hand.payoffs_after(end)
    if payoffs is None or len(hand.unlimited_stacks) == hand.game.seats:
        return None
    parts = zip(end.read("stacks"), end.payoffs, payoffs, strict=False)
    return [
        None if seat in hand.unlimited_stacks else hand.in_units(stack - ours + real)
        for seat, (stack, ours, real) in enumerate(parts)
    ]
