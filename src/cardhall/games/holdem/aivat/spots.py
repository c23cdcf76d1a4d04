"""Sorting hold'em decisions into a few thousand kinds of spot, and actions into a few sizes."""

from typing import Any

from cardhall.games.holdem.aivat.hand_grade import GRADES, grade, has_draw, starting_grade
from cardhall.jit.bits import count_bits
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.poker.evaluator.scoring import card_bit
from cardhall.poker_parts.simple_bots import check_or_fold, raise_or_call
from cardhall.poker_table import record as r
from cardhall.poker_table.betting import all_in_total, passive_action, to_call
from cardhall.poker_table.pots import next_seat

# A spot is an index into an array of this shape. Later axes matter less.
PRESSURES, POTS, DETAILS = 6, 5, 4
SHAPE = (len(r.STREETS), GRADES, PRESSURES, POTS, DETAILS)

GIVES_UP, STAYS, FIRST_RAISE = range(3)
RAISE_PERCENTS = (25, 50, 75, 100, 170, 100_000)
"""Of the pot. The last is all-in."""
MOVES = FIRST_RAISE + len(RAISE_PERCENTS)


@compiled
def spot_of(state: Record, memo: Any) -> int:
    seat = state.turn
    first, second = widen(state.hole[seat, 0]), widen(state.hole[seat, 1])
    if state.street == r.PREFLOP:
        strength, promise = starting_grade(first, second), first % 4 == second % 4
    else:
        board = 0
        for place in range(state.board_count):
            board |= card_bit(state.board[place])
        hole = card_bit(first) | card_bit(second)
        strength, promise = (
            grade(hole, board, memo),
            state.street < r.RIVER and has_draw(hole, board),
        )
    cost = to_call(state, seat)
    if cost == 0:
        pressure = int(next_seat(state.with_chips, state.button) != seat)
    else:
        pressure = 2 + (3 * cost > state.pot) if state.bet_count <= 1 else 4 + (state.bet_count > 2)
    blinds = (state.pot - cost) // state.small_bet
    index = (state.street * GRADES + strength) * PRESSURES + pressure
    index = index * POTS + (blinds >= 4) + (blinds >= 9) + (blinds >= 20) + (blinds >= 45)
    spot: int = index * DETAILS + promise + 2 * (count_bits(state.in_hand) > 2)
    return spot


@compiled
def move_of(state: Record, action: int) -> int:
    """The nearest of the moves to a legal action."""
    seat = state.turn
    if action <= r.CALL:
        return GIVES_UP if action == r.FOLD else STAYS
    total = all_in_total(state, seat) if action == r.ALL_IN else action - r.RAISE
    percent = 100 * (total - state.price) / (state.pot + state.price - state.bets[seat])
    size = 0
    for bound in (37, 62, 87, 130, 300):
        size += percent > bound
    return FIRST_RAISE + size


@compiled
def action_of(state: Record, move: int, rng: Record) -> int:
    if move == GIVES_UP:
        return check_or_fold(state, rng)
    if move == STAYS:
        return passive_action(state, state.turn)
    return raise_or_call(state, RAISE_PERCENTS[move - FIRST_RAISE])
