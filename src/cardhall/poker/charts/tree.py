"""The betting tree before the flop, as one array of records.

A node also stands for the action that leads to it, which is its seat's total bet or `FOLD`. A
node's children lie together, after it. All that follows a fold comes last, so the tree of a smaller
table is the tail of a larger one's.
"""

from typing import Any

import numpy as np

from cardhall.jit.bits import count_bits
from cardhall.jit.compiler import Record, compiled

MOST_SEATS = 10
MOST_SIZES = 4
MOST_ACTIONS = 12
LEVELS = 3  # of sizes: opens, three-bets, and four-bets and beyond
FOLD = -1.0
ROOT = MOST_SEATS
"""The nodes before it stand for the seats' ranges at the root."""
SLACK = 1e-6

_COMMITTED = 1 / 3  # a raise to more of the stack goes all-in
_WIDEST_ALL_IN = 8  # in pots; a larger one is offered only where no other raise is
_SIZED_RAISES = 6  # less one for each player in the pot; any further raise is all-in

kernel = compiled(_nrt=False, error_model="numpy")

RULES = np.dtype(
    [
        ("stacks", np.float64, MOST_SEATS),  # after the antes
        ("antes", np.float64, MOST_SEATS),
        # Multiples of the price, by level, seat and whether it is out of position. 0 is none.
        ("sizes", np.float64, (LEVELS, MOST_SEATS, 2, MOST_SIZES)),
        ("rake", np.float64),
        ("rake_cap", np.float64),
        ("seats", np.int64),
        ("limpers", np.int64),  # a set of seats is a bit for each
        ("players", np.int64),
        ("push_or_fold", np.int64),
        # For quick solves, which ask about one seat: the most calls of its raises, and of another's
        # bet; the most raises, and callers to raise over; whether a forced fold gets no node.
        *((name, np.int64) for name in ("asking", "own_calls", "most_calls", "most_raises")),
        *((name, np.int64) for name in ("most_squeezed", "brief")),
    ]
)
NODE = np.dtype(
    [
        *((name, np.int32) for name in ("folded", "turn", "first", "actions")),
        ("sources", np.int32, MOST_SEATS),  # by seat, its last choice, which holds its range
        ("bets", np.float64, MOST_SEATS),
        *((name, np.float64) for name in ("total", "price", "least_raise", "pot")),
        *((name, np.int32) for name in ("acted", "entered", "raises", "raiser", "live")),
        *((name, np.int32) for name in ("callers", "calls_left")),  # of the last bet
        ("by_bet", np.int32, MOST_SEATS),  # at an ending, the `live` seats, the largest bet first
    ]
)


@kernel
def place_after_flop(seat: int, seats: int) -> int:
    """0 for the seat that acts first after the flop."""
    return 1 - seat if seats == 2 else (seat + 2) % seats


@kernel
def pass_turn(rules: Record, node: Record, last: int) -> None:
    """Give the turn to the first seat after `last` that has a choice, or to -1."""
    live, with_chips, largest = 0, 0, 0.0
    for seat in range(rules.seats):
        if not node.folded >> seat & 1:
            live, largest = live + 1, max(largest, node.bets[seat])
            with_chips += node.bets[seat] < rules.stacks[seat]
    node.turn, node.live = -1, live
    for step in range(rules.seats if live > 1 else 0, 0, -1):
        seat = (last + step) % rules.seats
        if node.folded >> seat & 1 or node.bets[seat] >= rules.stacks[seat]:
            continue
        waiting = node.bets[seat] < node.price or not node.acted >> seat & 1
        if node.bets[seat] < largest or (waiting and with_chips > 1):
            node.turn = seat


@kernel
def play(rules: Record, node: Record, total: float) -> None:
    """Change a node to the one after an action."""
    seat = node.turn
    node.total, node.actions = total, 0
    node.acted |= 1 << seat
    if total == FOLD:
        node.folded |= 1 << seat
    else:
        node.entered |= 1 << seat
        node.callers, node.calls_left = node.callers + 1, node.calls_left - 1
        node.pot += total - node.bets[seat]
        node.bets[seat] = total
        if total > node.price:
            node.least_raise = max(node.least_raise, total - node.price)
            node.price, node.raises, node.raiser = total, node.raises + 1, seat
            node.callers = 0
            node.calls_left = rules.own_calls if seat == rules.asking else rules.most_calls
    pass_turn(rules, node, seat)


@kernel
def list_actions(rules: Record, node: Record, totals: Any) -> int:
    """Fill in the actions on the menu, from the fold up, and count them."""
    seat, price = node.turn, node.price
    stack, owed = rules.stacks[seat], price - node.bets[seat]
    deepest, first_to_act = 0.0, True
    place = place_after_flop(seat, rules.seats)
    for other in range(rules.seats):
        if other != seat and not node.folded >> other & 1:
            deepest = max(deepest, rules.stacks[other])
            first_to_act &= place < place_after_flop(other, rules.seats)
    effective, new = min(stack, deepest), not node.entered >> seat & 1
    entered, count = count_bits(np.int64(node.entered & ~node.folded)), 0
    if owed > 0:
        totals[0], count = FOLD, 1
        full = new and entered >= max(rules.players - (node.raises > 1), 2)
        if full or (node.calls_left <= 0 and seat != rules.asking):
            return count
    reopened = not node.acted >> seat & 1 or owed > node.least_raise - SLACK
    may_raise = effective > price and reopened and node.raises < rules.most_raises
    may_raise &= node.raiser != rules.asking or node.callers <= rules.most_squeezed
    if owed <= 0 or not may_raise:
        may_call = True
    elif rules.push_or_fold:
        may_call = False
    elif node.raises == 0:
        may_call = rules.limpers >> seat & 1 == 1
    else:  # a seat that is not in yet meets a re-raise with a raise, unless that one was all-in
        may_call = not new or node.raises < 2 or price >= rules.stacks[node.raiser]
    if may_call:
        totals[count], count = min(price, stack), count + 1
    if not may_raise:
        return count
    passive, all_in = count, effective <= _WIDEST_ALL_IN * (node.pot + owed)
    if node.raises < max(_SIZED_RAISES - entered - new, 2):
        if node.raises:
            first_to_act = place < place_after_flop(node.raiser, rules.seats)
        for size in rules.sizes[min(node.raises, LEVELS - 1), seat, int(first_to_act)]:
            total = max(
                np.rint(price * (size + node.callers) * 100) / 100, price + node.least_raise
            )
            if size and total > _COMMITTED * effective:
                all_in = True
            elif size and (count == passive or total > totals[count - 1]):
                totals[count], count = total, count + 1
    if all_in or count == passive:
        totals[count], count = stack, count + 1
    return count


@compiled(error_model="numpy")
def grow(rules: Record, root: Any, opening: Any, whole: bool, most: int, nodes: Any) -> int:
    """Count the nodes, up to a little past `most`, and write those that `nodes` has room for.

    `root` is an array of one node, whose actions are `opening`. Unless the tree is to be `whole`,
    a fold at the root ends it.
    """
    waiting, places = np.empty(1024, root.dtype), np.empty(1024, np.int64)
    here, totals = np.empty(1, root.dtype), np.empty(MOST_ACTIONS)
    waiting[0], places[0], depth, count = root[0], ROOT, 1, ROOT + 1
    while depth and count <= most:
        depth -= 1
        here[0], place = waiting[depth], places[depth]
        node = here[0]
        while rules.brief and node.turn >= 0 and place != ROOT:
            if list_actions(rules, node, totals) > 1 or totals[0] != FOLD:
                break
            total = node.total
            play(rules, node, FOLD)
            node.total = total
        if node.turn >= 0:
            node.first = count
            node.actions = len(opening) if place == ROOT else list_actions(rules, node, totals)
            for action in range(node.actions):
                waiting[depth], places[depth] = node, count
                child = waiting[depth]
                play(rules, child, opening[action] if place == ROOT else totals[action])
                if node.actions > 1:
                    child.sources[node.turn] = count
                if place == ROOT and child.total == FOLD and not whole:
                    child.turn = -1
                depth, count = depth + 1, count + 1
        if place < len(nodes):
            nodes[place] = node
    return count
