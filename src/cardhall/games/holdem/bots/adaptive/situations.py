"""The terms in which opponents are modelled: a hand's band, a decision's situation, a move."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np

from cardhall.games.holdem.aivat.hand_grade import GRADES, grade, has_draw
from cardhall.jit.bits import count_bits
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.poker.evaluator.scoring import card_bit
from cardhall.poker.ranges.board_strength import beaten_by
from cardhall.poker.ranges.combos import COMBO_CARDS, COMBO_INDEX, COMBOS
from cardhall.poker_table import record as r
from cardhall.poker_table.betting import all_in_total, to_call

BANDS = 2 * GRADES
"""From the flop on, a hand's grade without a draw and then with one. Higher is stronger."""
_STARTING_EDGES = np.linspace(1, 0, BANDS + 1) ** 1.7  # the share of hands that are stronger
_STARTING_BANDS = np.digitize(beaten_by(0), _STARTING_EDGES[1:-1]).astype(np.uint8)[COMBO_INDEX]
_GRADE_STRENGTHS = (-1.3, -0.55, -0.1, 0.25, 0.55, 0.85, 1.05, 1.3, 1.5, 1.75, 1.95, 2.2, 2.5, 2.9)
_MIDDLES = (_STARTING_EDGES[1:] + _STARTING_EDGES[:-1]) / 2
STRENGTHS = np.array([[-NormalDist().inv_cdf(each) for each in _MIDDLES], 2 * _GRADE_STRENGTHS])
"""Before the flop and after it, by band: its place among all hands, in standard deviations."""

OPENS, CLOSES, FACES_A_BET = range(3)  # then a raise, and more raises
PRESSURES, PRICES, POTS, CROWDS = 5, 8, 4, 5
SHAPE = (len(r.STREETS), PRESSURES, PRICES, POTS, CROWDS)
SITUATIONS = math.prod(SHAPE)
A_STREET = SITUATIONS // len(r.STREETS)

FOLDS, STAYS, RAISES, RAISES_LARGE = range(4)
MOVES = 4
LARGE_PERCENT, ALL_IN_PERCENT = 88, 100_000


@compiled
def band_of(first: int, second: int, board: int, street: int, memo: Any) -> int:
    if street == r.PREFLOP:
        return widen(_STARTING_BANDS[first, second])
    hole = card_bit(first) | card_bit(second)
    return grade(hole, board, memo) + GRADES * (street < r.RIVER and has_draw(hole, board))


@compiled
def fill_bands(board: Any, memo: Any, bands: Any) -> None:
    """By combination and street, for the streets that these cards reach."""
    cards = 0
    for street in range(max(len(board) - 1, 1)):
        for place in range(street + 2 if street else 0):
            cards |= card_bit(board[place])
        for combo in range(COMBOS):
            first, second = widen(COMBO_CARDS[combo, 0]), widen(COMBO_CARDS[combo, 1])
            if not cards & (card_bit(first) | card_bit(second)):
                bands[combo, street] = band_of(first, second, cards, street, memo)


@compiled
def pressure_of(state: Record) -> int:
    if to_call(state, state.turn) == 0:
        return CLOSES if count_bits(state.pending) == 1 else OPENS
    return FACES_A_BET + min(widen(state.bet_count), 3) - 1


@compiled
def price_level(state: Record, cost: int, pot: int) -> int:
    """How dear a call is: in big blinds before the flop, and then beside the pot without it."""
    level = 0
    if state.street == r.PREFLOP:
        for blinds in (1.0, 2.0, 3.5, 6.0, 12.0, 25.0, 50.0):
            level += cost > blinds * state.small_bet
        return level
    for share in (0.15, 0.3, 0.55, 0.85, 1.3, 2.5, 6.0):
        level += cost > share * pot
    return level


@compiled
def price_of(state: Record) -> int:
    pot = state.pot - state.price + state.bets[state.turn]
    return price_level(state, to_call(state, state.turn), pot)


@compiled
def crowd_of(state: Record) -> int:
    return min(count_bits(state.in_hand) - 2, CROWDS - 1)


@compiled
def situation_of(state: Record) -> int:
    blinds = (state.pot - state.price + state.bets[state.turn]) // state.small_bet
    index = (state.street * PRESSURES + pressure_of(state)) * PRICES + price_of(state)
    index = index * POTS + (blinds >= 4) + (blinds >= 12) + (blinds >= 40)
    situation: int = index * CROWDS + crowd_of(state)
    return situation


@compiled
def turn_of(state: Record, action: int) -> tuple[int, int, int]:
    """The situation, a legal action's move, and for a raise its percentage of the pot."""
    situation = situation_of(state)
    if action <= r.CALL:
        return situation, FOLDS if action == r.FOLD and to_call(state, state.turn) else STAYS, 0
    total = all_in_total(state, state.turn) if action == r.ALL_IN else action - r.RAISE
    percent = 100 * (total - state.price) // (state.pot + state.price - state.bets[state.turn])
    move = RAISES_LARGE if percent >= LARGE_PERCENT else RAISES
    return situation, move, ALL_IN_PERCENT if action == r.ALL_IN and percent > 200 else percent + 1
