"""How `cardhall leaks` tells hold'em's holdings and moves apart."""

from typing import Any

import numpy as np

from cardhall.games.holdem.aivat.spots import MOVES, move_of, spot_of
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.poker.ranges.board_strength import draw_outs, share_beaten
from cardhall.poker.ranges.combos import CELLS, COMBO_CELLS, COMBO_INDEX
from cardhall.poker.ranges.starting_hands import STARTING_HANDS
from cardhall.poker_parts.leaks import labels as k
from cardhall.poker_table import record as r
from cardhall.poker_table.hands import board_mask, hole_mask

CELL_OF = COMBO_CELLS[COMBO_INDEX]
# Before the flop the best 15% of hands are strong, and the rest of the better half medium.
_PLACES = np.argsort([CELLS[name] for name in STARTING_HANDS])
_STARTING_HOLDINGS = np.select([_PLACES < 34, _PLACES < 95], [k.STRONG, k.MEDIUM], k.WEAK)
# After it, the share of all holdings that a hand beats, and the outs that make a draw.
_STRONG_SHARE, _MEDIUM_SHARE, _DRAW_OUTS = 0.88, 0.53, 8


@compiled
def holding(state: Record) -> int:
    seat = widen(state.turn)
    first, second = widen(state.hole[seat, 0]), widen(state.hole[seat, 1])
    if state.street == r.PREFLOP:
        return widen(_STARTING_HOLDINGS[CELL_OF[first, second]])
    hole, board = hole_mask(state, seat), board_mask(state)
    beaten = share_beaten(hole, board)
    if beaten >= _MEDIUM_SHARE:
        return k.STRONG if beaten >= _STRONG_SHARE else k.MEDIUM
    return k.DRAWING if state.street < r.RIVER and draw_outs(hole, board) >= _DRAW_OUTS else k.WEAK


@compiled
def model_move(state: Record, action: int, memo: Any) -> int:
    return spot_of(state, memo) * MOVES + move_of(state, action)
