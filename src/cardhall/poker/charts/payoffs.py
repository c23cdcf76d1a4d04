"""What each seat gets where the betting ends, in chips or in prizes, by who holds the best hands.

A seat that is still in has an outcome for each count `k`: it beats the `k` rivals with the largest
bets, and loses to the next. That settles its side pots. A seat that has folded has an outcome for
each winner, which matters only with prizes.
"""

from typing import Any

import numpy as np

from cardhall.jit.compiler import Record, compiled
from cardhall.poker.charts.tree import ROOT, kernel
from cardhall.poker.prizes import icm_after


@kernel
def _rank_by_bet(rules: Record, node: Record) -> None:
    count = 0
    for seat in range(rules.seats):
        if not node.folded >> seat & 1:
            place = count
            while place and node.bets[node.by_bet[place - 1]] < node.bets[seat]:
                node.by_bet[place] = node.by_bet[place - 1]
                place -= 1
            node.by_bet[place], count = seat, count + 1


@kernel
def _share_pots(rules: Record, node: Record, order: Any, stacks: Any) -> None:
    """The stacks after a showdown in which the hands rank in this order."""
    largest, called, antes = node.by_bet[0], 0.0, 0.0
    for seat in range(rules.seats):
        antes += rules.antes[seat]
        if seat != largest:
            called = max(called, node.bets[seat])
    pot = antes
    for seat in range(rules.seats):
        stacks[seat] = rules.stacks[seat] - min(node.bets[seat], called)
        pot += min(node.bets[seat], called)
    kept = 1.0
    if node.live > 1 and rules.rake:
        kept -= min(rules.rake, rules.rake_cap / pot)
    stacks[order[0]] += antes * kept
    shared = 0.0
    for winner in order[: node.live]:
        level = max(min(node.bets[winner], called), shared)
        for seat in range(rules.seats):
            stacks[winner] += max(min(node.bets[seat], level) - shared, 0) * kept
        shared = level


@kernel
def _outcome(node: Record, seat: int, places: Any) -> int:
    """`places` has each seat's place at the showdown."""
    count = 0
    for rival in node.by_bet[: node.live]:
        if places[rival] == 0 if node.folded >> seat & 1 else places[rival] < places[seat]:
            break
        count += rival != seat
    return count


@compiled(error_model="numpy")
def fill_payoffs(rules: Record, nodes: Any, prizes: Any, scratch: Any, payoffs: Any) -> None:
    """At `[ending, seat, outcome]`, add the gain from the start of the hand.

    It is the mean over the orders that give that outcome. Those differ in the best two hands, and
    the other hands rank by their bets.
    """
    seats = rules.seats
    before, start, stacks, worth = (
        np.zeros(seats),
        np.zeros(seats),
        np.zeros(seats),
        np.zeros(seats),
    )
    order, places = np.zeros(seats, np.int64), np.zeros(seats, np.int64)
    counts = np.zeros((seats, seats))
    for seat in range(seats):
        before[seat] = start[seat] = rules.stacks[seat] + rules.antes[seat]
    if len(prizes):
        icm_after(before, before, prizes, scratch, start)
    for index in range(ROOT, len(nodes)):
        node = nodes[index]
        if node.turn >= 0:
            continue
        _rank_by_bet(rules, node)
        counts.fill(0)
        for best in range(node.live):
            for second in range(node.live):
                if best == second and node.live > 1:
                    continue
                order[0], order[1], count = node.by_bet[best], node.by_bet[second], 2
                for other in range(node.live):
                    if other != best and other != second:
                        order[count], count = node.by_bet[other], count + 1
                for place in range(node.live):
                    places[order[place]] = place
                _share_pots(rules, node, order, stacks)
                if len(prizes):
                    icm_after(before, stacks, prizes, scratch, worth)
                for seat in range(seats):
                    outcome = _outcome(node, seat, places)
                    gain = (worth[seat] if len(prizes) else stacks[seat]) - start[seat]
                    counts[seat, outcome] += 1
                    mean = payoffs[index, seat, outcome]
                    payoffs[index, seat, outcome] += (gain - mean) / counts[seat, outcome]
