"""The bot `equity`: it takes the action worth most against the ranges that the betting suggests."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardhall.core.cards import cards_text
from cardhall.core.view import View
from cardhall.games.holdem.bots.assumed_ranges import (
    AssumedRange,
    assumed_ranges,
    calling_share,
    crowd,
)
from cardhall.games.holdem.bots.showdowns import OUTLOOK, RIVAL, look_ahead
from cardhall.games.holdem.view import HoldemView
from cardhall.jit.streams import stream
from cardhall.poker.equities.range_draws import draws_of
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker_table.view import seats_in, view_seed
from cardhall.support.errors import CardhallError, whole_number

_SMALLEST_RAISE, _LARGEST_RAISE = 0.3, 2.5  # of the pot, where there is a choice
_EDGE_A_STREET = 0.2  # later betting favours the hand that is ahead
_OUT_OF_POSITION = 0.05  # the part of its equity that a seat gives up on each later street
_RAISED_BEHIND = 0.25  # the chance that each seat yet to act raises over a call
_RERAISE_RISK = 0.16  # of a raise, charged to a hand that would have to fold to another


class ValuedAction(NamedTuple):
    action: str
    value: float
    """The chips that it is expected to gain over folding."""
    equity: float = 0.0
    """The share of the pot, against the hands that stay in."""
    folds: float = 0.0
    """The chance that every opponent folds."""


class EquityBot:
    """Its sample is seeded by the view, so one spot always gets one action, whatever the seed."""

    def __init__(self, *, trials: int = 600, seed: int | None = None) -> None:
        self._trials = whole_number("trials", trials, 10, 1_000_000)

    def act(self, view: View) -> str:
        return _best(self._options(view)).action

    def probabilities(self, view: View) -> dict[str, float]:
        return {self.act(view): 1.0}

    def explain(self, view: View) -> str:
        """The choice, and what each action that it weighed is worth."""
        options = self._options(view)
        cards = f"{cards_text(view.hand)} on {cards_text(view.board) or 'no board'}"
        price = ""
        if view.to_call:
            price = f", {view.to_call:,} to call, which needs {view.pot_odds:.0%}"
        lines = [f"{_best(options).action}: {cards}, pot {view.pot:,}{price}"]
        width = max(len(option.action) for option in options)
        for action, value, equity, folds in options:
            line = f"  {action:<{width}}  {value:+9,.1f} chips"
            if action != "fold":
                line += f"  {equity:.0%} equity"
            if folds > 0:
                line += f" if called; all fold {folds:.0%}"
            lines.append(line)
        return "\n".join(lines)

    def _options(self, view: View) -> list[ValuedAction]:
        if not isinstance(view, HoldemView):
            raise CardhallError(f"equity plays holdem, not {view.game.name}")
        if not view.legal:
            raise CardhallError("there is nothing to choose: it is not this seat's turn")
        totals = _totals(view)
        options = [ValuedAction("fold", 0.0)] if "fold" in view.legal else []
        if totals:
            outlooks = _outlooks(view, list(totals.values()), assumed_ranges(view), self._trials)
            options += [
                _option(view, *each, self._trials) for each in zip(totals, outlooks, strict=True)
            ]
        return options


def _best(options: list[ValuedAction]) -> ValuedAction:
    return max(options, key=lambda option: option.value)  # of equals, the cheapest


def _totals(view: HoldemView) -> dict[str, int]:
    """The actions to weigh, but for folding, each with this seat's bet after it."""
    assert view.seat is not None
    legal, bet, cost = view.legal, view.bets[view.seat], view.to_call
    staying = {action: bet + cost for action in legal if action in ("check", "call")}
    raises = {
        action: bet + view.stacks[view.seat] if action == "allin" else int(action.split()[1])
        for action in legal
        if action not in ("fold", "check", "call")
    }
    pot, price = view.pot + cost, bet + cost
    sizable = {
        action: total
        for action, total in raises.items()
        if _SMALLEST_RAISE * pot <= total - price <= _LARGEST_RAISE * pot
    }
    if raises and not sizable:
        nearest = min(raises, key=lambda action: abs(raises[action] - price - pot))
        sizable = {nearest: raises[nearest]}
    return staying | sizable


def _outlooks(
    view: HoldemView, totals: list[int], assumed: dict[int, AssumedRange], trials: int
) -> NDArray[np.void]:
    assert view.seat is not None
    bets, stacks, pot, board = view.bets, view.stacks, view.pot, mask_of(view.board)
    outlooks, rivals = np.zeros(len(totals), OUTLOOK), np.zeros(len(assumed), RIVAL)
    outlooks["total"], rivals["seat"] = totals, list(assumed)
    calls, opposed = outlooks["calls"], crowd(len(assumed), view.read("dealt_in"), not board)
    for size, total in enumerate(totals):
        for index, seat in enumerate(assumed):
            cost = min(total - bets[seat], stacks[seat])
            offered = pot + max(bets[seat] + cost - bets[view.seat], 0)
            calls[size, index] = (
                calling_share(cost, offered, opposed, not board) if cost > 0 else math.inf
            )
    ranges = draws_of([each.weights for each in assumed.values()])
    places = np.array([each.places for each in assumed.values()])
    hole, rng = mask_of(view.hand), stream(view_seed(view), "equity")
    look_ahead(view.position(), hole, board, ranges, places, rivals, trials, rng, outlooks)
    return outlooks


def _option(view: HoldemView, action: str, outlook: Any, trials: int) -> ValuedAction:
    total, _, uncontested, taken, pot, won, paid, callers = outlook.item()
    if uncontested == trials:
        return ValuedAction(action, taken / trials, 0.0, 1.0)
    contested, equity = trials - uncontested, won / pot
    room = min(1.0, _chips_behind(view, total) * contested / pot)
    kept = _kept_share(view, equity, 1 / (1 + callers / contested), room)
    value = taken + kept * pot - paid
    if action not in ("check", "call"):
        value -= _RERAISE_RISK * room * (1 - equity) * pot
    else:
        behind = view.read("pending").bit_count() - 1
        value -= (1 - (1 - _RAISED_BEHIND) ** behind) * room * (1 - equity) * paid
    return ValuedAction(action, value / trials, equity, uncontested / trials)


def _chips_behind(view: HoldemView, total: int) -> int:
    """The most that could still be bet and called."""
    assert view.seat is not None
    reaches = [bet + stack for bet, stack in zip(view.bets, view.stacks, strict=True)]
    deepest = max(reaches[seat] for seat in view.in_hand if seat != view.seat)
    return max(min(reaches[view.seat], deepest) - total, 0)


def _kept_share(view: HoldemView, equity: float, fair: float, room: float) -> float:
    """The share of the pot that this equity is worth, allowing for the streets still to be bet."""
    streets = room * (3 - view.read("street"))
    last = max(
        seats_in(view.read("with_chips")), key=lambda seat: (seat - view.button - 1) % view.seats
    )
    handicap = 1 - _OUT_OF_POSITION * streets * (last != view.seat)
    return float(equity * (equity / fair) ** (_EDGE_A_STREET * streets) * handicap)
