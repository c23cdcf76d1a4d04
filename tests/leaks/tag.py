"""A tight and aggressive bot, as a hobbyist writes one."""

import itertools
import random

from cardhall import poker

_COMBOS = [6 if len(name) == 2 else 4 if name[2] == "s" else 12 for name in poker.STARTING_HANDS]
TOP = {
    n: c / 1326 for n, c in zip(poker.STARTING_HANDS, itertools.accumulate(_COMBOS), strict=True)
}


def raise_to(view, total):
    if not view.min_raise:
        return "call"
    return f"raise {max(view.min_raise, min(int(total), view.max_raise))}"


def before_the_flop(view, raises, defend):
    top, blind, heads_up = TOP[view.hand_class], view.big_blind, view.seats == 2
    in_big_blind = view.seat == (view.button + (1 if heads_up else 2)) % view.seats
    if not raises:
        if heads_up:
            opens = 0.25 if in_big_blind else 0.6
        else:
            by_seat = {0: 0.38, 1: 0.25, 2: 0.18, 3: 0.14}
            opens = by_seat.get(
                (view.button - view.seat) % view.seats, 0.15 if in_big_blind else 0.3
            )
        if top <= opens:
            return raise_to(view, 2.5 * blind + max(0, view.pot - 1.5 * blind))
        return "fold" if view.to_call else "check"
    if view.to_call > 20 * blind:
        return "call" if top <= 0.035 else "fold"
    if len(raises) == 1:
        if top <= 0.06:
            return raise_to(view, 3.5 * max(view.bets))
        return "call" if top <= (defend if in_big_blind else 0.09) else "fold"
    if top <= 0.02:
        return raise_to(view, 2.5 * max(view.bets))
    return "call" if top <= 0.1 else "fold"


def act(view, defend=0.35):
    raises = [event for event in view.events if event.kind in ("raise", "bet")]
    if view.street == "preflop":
        return before_the_flop(view, raises, defend)
    equity, heads_up = view.equity(trials=300), len(view.in_hand) == 2
    if not view.to_call:
        if equity > 0.66 ** (1 if heads_up else 1.3):
            return raise_to(view, 0.66 * view.pot)
        leads = heads_up and view.street == "flop" and raises and raises[-1].seat == view.seat
        return raise_to(view, 0.5 * view.pot) if leads and random.random() < 0.4 else "check"
    faced = sum(event.seat != view.seat and event.street != "preflop" for event in raises)
    equity **= 1 + 0.7 * faced
    if equity > 0.85:
        return raise_to(view, 3 * max(view.bets))
    return "call" if equity > view.pot_odds + 0.05 else "fold"
