"""Assumed ranges as text, and the `cardhall solve` command for a decision."""

import itertools
from collections.abc import Mapping

import numpy as np

from cardhall.core.cards import cards_text
from cardhall.games.holdem.bots.spots import board_of
from cardhall.games.holdem.view import HoldemView
from cardhall.poker.ranges.combos import COMBO_CELLS, combo_index
from cardhall.poker.ranges.spelling import range_text
from cardhall.poker.vectors import Vector, live_hands

_STEPS = np.array([0, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1])
_ALIKE = 0.03  # of a range: what may be moved between the suits of starting hands, to shorten it
_BETS = "66%"


def rounded_text(weights: Vector, view: HoldemView) -> str:
    """Short enough to paste: the weights are rounded, and suits count only where they matter."""
    live = live_hands(board_of(view))
    weights = weights * live
    means = np.bincount(COMBO_CELLS, weights) / np.maximum(np.bincount(COMBO_CELLS, live), 1)
    moved = np.bincount(COMBO_CELLS, abs(weights - means[COMBO_CELLS]) * live) / 2
    order = moved.argsort(kind="stable")
    merged = np.isin(COMBO_CELLS, order[moved[order].cumsum() <= _ALIKE * weights.sum()])
    weights = np.where(merged, means[COMBO_CELLS], weights)
    steps = np.searchsorted((_STEPS[1:] + _STEPS[:-1]) / 2, weights / weights.max())
    if (_STEPS[steps][live] == 1).all():
        return "random"
    return range_text(_STEPS[steps]).replace(" ", "")


def solve_command(view: HoldemView, ranges: Mapping[int, Vector], rake: float) -> str | None:
    """For a no-limit pot of two, after the flop. The street's betting so far is locked."""
    if len(view.in_hand) != 2 or not view.board or view.betting != "no-limit":
        return None
    seats = sorted(view.in_hand, key=lambda seat: (seat - view.button - 1) % view.seats)
    stack = min(view.stacks[seat] + view.bets[seat] for seat in seats)
    street = list(itertools.takewhile(lambda event: event.seat is not None, view.events[::-1]))
    actions = [e for e in street[::-1] if e.kind in ("check", "call", "bet", "raise")]
    if not stack or any(event.seat not in seats for event in actions):
        return None  # a third player took part in this street
    own = ranges[view.seat or 0].copy()
    hand = combo_index(*(card.id for card in view.hand))
    own[hand] = max(own[hand], own.max() / 50)  # so that the solution has a line for it
    texts = [rounded_text(own if seat == view.seat else ranges[seat], view) for seat in seats]
    words = [f'cardhall solve "{texts[0]}" "{texts[1]}" --board {cards_text(view.board, "")}']
    words.append(f"--pot {view.pot - sum(view.bets[seat] for seat in seats)} --stack {stack}")
    totals = [f"{event.value}c" for event in actions if event.kind != "check"]
    bets, raises = ",".join([*totals[:1], _BETS]), ",".join([*totals[1:], "allin"])
    later = [f"{name}: {_BETS}" for name in ("turn", "river")[len(view.board) - 3 :]]
    words.append(f'--bets "{"; ".join([f"{view.street}: {bets},allin", *later])}"')
    words.append(f"--raises {raises}")
    if rake:
        words.append(f"--rake {rake:.3f}")
    path: list[str] = []
    for event in actions:
        name = "check" if event.kind == "check" else f"{event.kind} {event.value}"
        name = "allin" if event.kind != "check" and event.value >= stack else name
        words.append(f'--lock "{", ".join(path)}: {name} = rest"')
        path.append(name)
    if path:
        words.append(f'--node "{", ".join(path)}"')
    return " ".join([*words, f"--hands {cards_text(view.hand, '')}"])
