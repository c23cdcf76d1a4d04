"""One sampled board, as matrices over the buckets of each street.

A hand moves from its bucket to the next street's as the hands of that bucket do on this board.
Two river grades meet less often the more cards their hands share, and the earlier streets
inherit that. Before the flop, meetings and showdowns are exact over all boards.
"""

from typing import Any

import numpy as np

from cardhall.games.holdem.bots.blueprint.hand_features import BLOCKED, GRADES
from cardhall.games.holdem.bots.blueprint.matchups import SIZES, starting_edges, unblocked_pairs
from cardhall.jit.compiler import Record
from cardhall.poker.ranges.combos import COMBO_CARDS, COMBOS
from cardhall.poker.vectors import aligned_zeros, kernel, multiply, padded
from cardhall.poker_table.record import RIVER

ROOM = 192  # for the buckets of any street
_ONE, _LIVE = np.float32(1), np.float32(1081)  # the hands that a board leaves
BOARD = np.dtype(
    [
        ("pairs", np.float32, (4, ROOM, ROOM)),  # how often two buckets' hands share no card
        ("edges", np.float32, (4, ROOM, ROOM)),  # at [theirs, ours], our wins less our losses
        ("onward", np.float32, (3, ROOM, ROOM)),  # carries a range to the next street
        ("back", np.float32, (3, ROOM, ROOM)),  # carries values from the next street
        ("hands", np.float32, (4, ROOM)),  # the share of the live hands in each bucket
        ("dealt", np.float32, ROOM),  # the share of all hands, before the flop
        ("scratch", np.float32, (ROOM, ROOM)),
        ("width", np.int64, 4),  # the number of buckets, padded
        ("texture", np.int64, 4),
    ],
    align=True,
)


def new_board(widths: list[int]) -> Record:
    board, count = aligned_zeros(1, BOARD)[0], len(SIZES)
    board["width"], board["dealt"][:count] = list(map(padded, widths)), SIZES / COMBOS
    board["pairs"][0, :count, :count] = unblocked_pairs()
    board["edges"][0, :count, :count] = starting_edges()
    return board


@kernel
def _clear(matrix: Any, rows: int, columns: int) -> None:
    for row in range(rows):
        for column in range(columns):
            matrix[row, column] = 0


@kernel
def _link(board: Record, street: int, buckets: Any) -> None:
    rows, columns = board.width[street], board.width[street + 1]
    onward, back, hands = board.onward[street], board.back[street], board.hands[street]
    _clear(onward, rows, columns)
    for hand in range(COMBOS):
        if buckets[RIVER, hand] != BLOCKED:
            onward[buckets[street, hand], buckets[street + 1, hand]] += _ONE
    for row in range(rows):
        live = max(hands[row], _ONE)
        expected = live if street else max(board.dealt[row] * _LIVE, _ONE)
        for column in range(columns):
            back[column, row] = onward[row, column] / live
            onward[row, column] /= expected


@kernel
def _meet_on_the_river(board: Record, grades: Any) -> None:
    holding, hands = board.scratch, board.hands[RIVER]
    _clear(holding, 52, GRADES)
    for hand in range(COMBOS):
        if grades[hand] != BLOCKED:
            holding[COMBO_CARDS[hand, 0], grades[hand]] += _ONE
            holding[COMBO_CARDS[hand, 1], grades[hand]] += _ONE
    for theirs in range(GRADES):
        column, blocked = holding[52], holding[53]
        for card in range(52):
            column[card] = holding[card, theirs]
        multiply(column, 52, holding, GRADES, blocked)
        blocked[theirs] -= hands[theirs]  # a hand blocks itself by both cards
        for ours in range(GRADES):
            pairs = _ONE - blocked[ours] / max(hands[ours] * hands[theirs], _ONE)
            board.pairs[RIVER, theirs, ours] = pairs
            board.edges[RIVER, theirs, ours] = pairs * ((ours < theirs) - (ours > theirs))


@kernel
def _inherit(board: Record, street: int, matrices: Any) -> None:
    width, later = board.width[street], board.width[street + 1]
    between = board.scratch[0]
    for row in range(width):
        multiply(board.onward[street, row], later, matrices[street + 1], later, between)
        multiply(between, later, board.back[street], width, matrices[street, row])


@kernel
def lay_out(board: Record, buckets: Any) -> None:
    """Fill in the matrices, from each hand's bucket on each street."""
    _clear(board.hands, 4, ROOM)
    for hand in range(COMBOS):
        if buckets[RIVER, hand] != BLOCKED:
            for street in range(4):
                board.hands[street, buckets[street, hand]] += _ONE
    _meet_on_the_river(board, buckets[RIVER])
    for street in range(RIVER - 1, -1, -1):
        _link(board, street, buckets)
        if street:
            _inherit(board, street, board.pairs)
            _inherit(board, street, board.edges)
    for street in range(4):
        for bucket in range(ROOM):
            board.hands[street, bucket] /= _LIVE
