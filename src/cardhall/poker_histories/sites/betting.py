"""A transcript's bets, added up as the site gives them and then played on the engine."""

from dataclasses import dataclass
from typing import TypeAlias

from cardhall.core.state import State
from cardhall.poker_histories.sites.notation import money_text
from cardhall.poker_histories.sites.seating import SiteSeating
from cardhall.poker_histories.sites.transcript import Transcript
from cardhall.records.hand import WrongHand
from cardhall.support.errors import IllegalAction, quoted

Turn: TypeAlias = tuple[int, str, int, int]
"""A seat; `fold`, `check`, `call` or `raise`; its bet on this street after that; and how many board
cards had been dealt."""


@dataclass(slots=True)
class Bets:
    """What the text says that the players put in. Lists are by seat, in hundredths."""

    turns: list[Turn]
    paid: list[int]
    """With antes, and with any bet that nobody called."""
    uncalled: list[int]
    folded: set[int]


def add_up(hand: Transcript, seating: SiteSeating, *, raises_are_totals: bool) -> Bets:
    seats = {name: seat for seat, name in enumerate(seating.names)}
    paid = [ante + blind for ante, blind in zip(seating.antes, seating.live, strict=True)]
    street, price, dealt = seating.live.copy(), max(seating.blinds), 0
    turns, folded = [], set()
    totals = ("raise",) * raises_are_totals + ("call",) * hand.conventions.calls_are_totals
    for kind, name, amount, board_count in hand.moves:
        seat = seats[name]
        if board_count != dealt:
            street, price, dealt = [0] * len(seats), 0, board_count
        if kind == "fold":
            if seat in folded:
                continue
            folded.add(seat)
        elif kind != "check":
            added = amount - street[seat] if kind in totals else amount
            left, highest = seating.stacks[seat] - paid[seat], max(street)
            street[seat] += added
            paid[seat] += added
            if not 0 <= added <= left:
                raise WrongHand(f"{quoted(name)} cannot add {money_text(added)} to the pot")
            if street[seat] > price and kind != "call":
                kind, price = "raise", street[seat]
            elif street[seat] in (price, highest) or (street[seat] < price and added == left):
                kind = "call"
            else:
                raise WrongHand(
                    f"{quoted(name)} cannot {kind} with {money_text(added)}, "
                    f"when the bet is {money_text(price)}"
                )
        turns.append((seat, kind, street[seat], board_count))
    return Bets(turns, paid, _uncalled(paid, seating), folded)


def _uncalled(paid: list[int], seating: SiteSeating) -> list[int]:
    if seating.antes_are_dead:
        paid = [chips - ante for chips, ante in zip(paid, seating.antes, strict=True)]
    second = sorted(paid)[-2]
    return [chips - second if chips > second else 0 for chips in paid]


def play_turns(state: State, bets: Bets, names: list[str], absent: set[str], chip: int) -> None:
    """Play every turn, with `chip` hundredths to one of the engine's chips.

    Sites record some moves that the engine has no turn for, and leave out some that it has.
    """
    leaving = {names.index(name) for name in absent if name in names} - bets.folded
    for seat, verb, total, board_count in bets.turns:
        if seat != state.turn:
            _play_unrecorded(state, leaving, seat)
        if seat != state.turn or board_count != state.read("board_count"):
            if verb == "fold" and board_count <= state.read("board_count"):
                leaving.add(seat)  # ahead of their turn, or when all-in
            elif not _is_idle(state, seat):
                raise WrongHand(f"{quoted(names[seat])} cannot {verb}: {_instead(state, names)}")
            continue
        try:
            state.play(f"raise {total // chip}" if verb == "raise" else verb)
        except IllegalAction as error:
            if verb != "raise" or not _covers_everyone(state, seat):
                units = " [in cents]" if chip == 1 else ""
                raise WrongHand(f"{quoted(names[seat])} {error}{units}") from None
            state.play("call")  # the rest of the raise comes straight back
    _play_unrecorded(state, leaving, None)


def _play_unrecorded(state: State, leaving: set[int], until: int | None) -> None:
    while (seat := state.turn) is not None and seat != until:
        if state.read("with_chips") == 1 << seat and "check" in state.view(seat).legal:
            state.play("check")
        elif seat in leaving:
            state.play("fold")
        else:
            return


def _is_idle(state: State, seat: int) -> bool:
    """Whether a seat is still in, with nobody left to bet against. Its move changes nothing."""
    alone = state.read("with_chips") & ~(1 << seat) == 0
    return bool(state.over and alone and state.read("in_hand") >> seat & 1)


def _covers_everyone(state: State, seat: int) -> bool:
    """Whether no opponent has chips to call a raise."""
    view, price = state.view(seat), state.read("price")
    return all(view.bets[s] + view.stacks[s] <= price for s in view.in_hand if s != seat)


def _instead(state: State, names: list[str]) -> str:
    if state.turn is None:
        return "the betting is over"
    return f"{quoted(names[state.turn])} is to act on the {state.view(None).street}"
