"""One pass over the game for one player, as a flat list of steps.

A step *opens* or *closes* one part of the betting on one board. Opening carries the opponent's
reach down to the part's ends. Closing, once the boards that follow are done, carries the player's
values up. Values are counterfactual: weighted by the opponent's reach, and not by the player's own.
"""

from typing import Any

import numpy as np

from cardhall.cfr import WIDTH, fill
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.packed import is_packed
from cardhall.jit.vectors import store
from cardhall.poker.solver.decisions import Update, add_rows, best_values, mix_values, split_reach
from cardhall.poker.solver.endings import value_endings

UPDATE, EVALUATE, BEST_RESPONSE, LOCKED_BEST_RESPONSE = range(4)

BOARDS = np.dtype(
    [
        ("mask", "i8"),
        ("parent", "i8"),
        ("depth", "i8"),
        ("count", "i8", 2),  # each player's hands
        ("size", "i8", 2),  # the same, with padding
        ("first", "i8", 2),  # where they start among all `HANDS`
        ("regrets", "i8", 2),  # where each player's regrets start
        ("packed", "i8"),  # whether they are among the packed ones
        ("twins", "i8", 2),  # where each player's twins start, or -1 if no suits are alike
        ("weight", "f8"),  # the chance of its last card and of the cards that it stands for
        ("adds_to", "i8"),  # the row that gathers its values for deal 0; other deals follow
        ("adds_first", "i8"),  # whether it is the first board to add to those rows
        ("sum_row", "i8"),  # the same row of the first boards that follow from it
        ("sum_count", "i8"),  # how many sets of such rows there are; none on the river
    ]
)
STEPS = np.dtype([("board", "i4"), ("part", "i4"), ("closes", "i4")])

_LEAST_REACH, _LEAST_PACKED_REACH = 1e-6, 3e-5


@compiled(_nrt=False, error_model="numpy")
def run_steps(
    steps: Any,
    boards: Any,
    parts: Any,
    decisions: Any,
    deals: Any,
    batches: Any,
    hands: Any,
    twins: Any,
    rows: Any,
    stride: int,
    own_rows: int,
    sweep: Any,
    regrets: Any,
    averages: Any,
    player: int,
    mode: int,
    iteration: int,
    optimism: float,
    regrets_kept: float,
    average_kept: float,
) -> None:
    """Take some steps. Below the root's street, this thread's rows are `own_rows` further on.

    Their boards are all packed, or all not. The last four arguments are for an `UPDATE`.
    """
    learn, other = mode == UPDATE, 1 - player
    update = Update(iteration, regrets_kept, average_kept, 1.0, _LEAST_REACH, optimism)
    if is_packed(regrets):  # whose averages are means, and not sums
        kept = ((iteration - 1) / (iteration + 1)) ** 2  # as the sum of the first n cubes grows
        update = Update(iteration, regrets_kept, kept, 1 - kept, _LEAST_PACKED_REACH, optimism)
    for index in range(len(steps)):
        board, part = boards[steps[index].board], parts[steps[index].part]
        here, above = own_rows if board.depth else 0, own_rows if board.depth > 1 else 0
        closes = steps[index].closes
        subject = player if closes else other
        size = board.size[subject]
        if closes:
            coming = parts[steps[min(index + 1, len(steps) - 1)].part]
            wanted = _wanted_next(board, part, coming, player, learn, regrets, averages)
            own = hands[board.first[player] : board.first[player] + size]
            theirs = hands[board.first[other] : board.first[other] + board.size[other]]
            some = batches[part.batches[0] : part.batches[1]]
            value_endings(some, own, theirs, player, rows, here, stride, sweep, wanted)
            if board.sum_count:
                _value_deals(board, part, player, deals, twins, rows, here, stride)
        elif board.depth:
            _take_reach(board, part, subject, deals, hands, rows, here, above, stride)

        first, stop = part.decisions[0], part.decisions[1]
        for turn in range(stop - first):
            node = decisions[stop - 1 - turn if closes else first + turn]
            at, count = board.regrets[subject] + node.actions_before * size, node.actions
            row, children = here + node.row * stride, here + node.first_child * stride
            own_row = row if closes else here + node.reach_row * stride
            place = (regrets, averages, at, size, rows, own_row, children, stride)
            if node.owner != subject:
                if closes:
                    add_rows(count, size, rows, row, children, stride)
            elif not closes:
                split_reach(count, learn, place, update)
            elif mode <= EVALUATE:
                mix_values(count, learn, place, update)
            else:
                best_values(count, mode == LOCKED_BEST_RESPONSE, place)

        if closes and board.depth:
            wide = boards[board.parent].size[player]
            _return_values(board, part, player, wide, hands, rows, here, above, stride)


@compiled(_nrt=False)
def _wanted_next(
    board: Record,
    part: Record,
    coming: Record,
    player: int,
    learn: bool,
    regrets: Any,
    averages: Any,
) -> tuple[Any, Any, Any]:
    """The player's regrets in this part, and all of the opponent's in the next, which follows."""
    other = 1 - player
    start = board.regrets[player] + part.actions_before[player] * board.size[player]
    own = regrets[start : start + part.actions[player] * board.size[player] * learn]
    done = part.actions_before[other] + part.actions[other]
    start = board.regrets[other] + done * board.size[other]
    stop = start + coming.actions[other] * board.size[other]
    return own, regrets[start:stop], averages[start:stop]


@compiled(_nrt=False)
def _take_reach(
    board: Record,
    part: Record,
    player: int,
    deals: Any,
    hands: Any,
    rows: Any,
    here: int,
    above: int,
    stride: int,
) -> None:
    """Copy a player's reach from before the last card to the part's roots."""
    own = hands[board.first[player] : board.first[player] + board.count[player]]
    for root in range(part.roots[1] - part.roots[0]):
        source = rows[above + deals[part.roots[0] + root].reach_rows[player] * stride :]
        target = rows[here + (part.first_row + root) * stride :]
        store(target, board.size[player] - WIDTH, fill(0))
        for slot in range(len(own)):
            target[slot] = source[own[slot].parent]


@compiled(_nrt=False)
def _return_values(
    board: Record,
    part: Record,
    player: int,
    parent_size: int,
    hands: Any,
    rows: Any,
    here: int,
    above: int,
    stride: int,
) -> None:
    """Add the values at the part's roots to those of the deals that led there."""
    own = hands[board.first[player] : board.first[player] + board.count[player]]
    weight = np.float32(board.weight)
    for root in range(part.roots[1] - part.roots[0]):
        source = rows[here + (part.first_row + root) * stride :]
        target = rows[above + (board.adds_to + part.roots[0] + root) * stride :]
        if board.adds_first:
            for slot in range(0, parent_size, WIDTH):
                store(target, slot, fill(0))
        for slot in range(len(own)):
            target[own[slot].parent] += weight * source[slot]


@compiled(_nrt=False, error_model="numpy")
def _value_deals(
    board: Record,
    part: Record,
    player: int,
    deals: Any,
    twins: Any,
    rows: Any,
    here: int,
    stride: int,
) -> None:
    """Gather the values from the boards that follow, and give twin hands their mean.

    A card that stood for others was counted for them all. Twins are hands that differ only by
    those suits, so their mean is what each would have got from the cards themselves.
    """
    size, apart = board.size[player], (part.deals[1] - part.deals[0]) * stride
    for deal in range(part.deals[0], part.deals[1]):
        row, first = here + deals[deal].row * stride, here + (board.sum_row + deal) * stride
        add_rows(board.sum_count, size, rows, row, first, apart)
    if board.twins[player] < 0:
        return
    # Folds too, or rounding would let twins drift apart.
    own = twins[board.twins[player] : board.twins[player] + board.count[player]]
    for row in range(part.first_row, part.stop_row):
        values = rows[here + row * stride :]
        for slot in range(len(own)):
            if own[slot].first != slot:
                values[own[slot].first] += values[slot]
        for slot in range(len(own)):
            first = own[slot].first
            values[slot] = values[first] * own[slot].share if first == slot else values[first]
