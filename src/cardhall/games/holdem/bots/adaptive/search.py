"""A real decision: each option is played out in deals that fit the opponents' moves so far.

The tally gives a first opinion, and plays our later turns. It knows only the kind of spot, where
the search has the very cards, stakes and ranges. An option is dropped once it is clearly behind.
"""

import math
from typing import Any

import numpy as np

from cardhall.core.compiled import engine
from cardhall.games.holdem.bots.adaptive import response
from cardhall.games.holdem.bots.adaptive.response import OPTIONS, PASSIVE
from cardhall.jit.bits import count_bits, has_bit, lowest_bit
from cardhall.jit.compiler import Record, compiled
from cardhall.poker.equities.range_draws import draw_one
from cardhall.poker.ranges.combos import COMBO_CARDS
from cardhall.poker_table import record as r
from cardhall.poker_table.rules import draw_card

_FIRST_OPINION = (150.0, 15.0)  # the most deals that it counts as, before the flop and after
_CLEAR = 1.6  # in standard errors
_BATCH = 16


@compiled
def _deal(state: Record, ranges: Any, rng: Record) -> None:
    """`ranges` are those of the other seats still in, in order."""
    seat, rival = state.turn, 0
    gone = 1 << int(state.hole[seat, 0]) | 1 << int(state.hole[seat, 1])
    for place in range(state.board_count):
        state.runout[place] = state.board[place]
        gone |= 1 << int(state.board[place])
    for other in range(state.seats):
        if other != seat and has_bit(state.in_hand, other):
            cards = gone
            while cards & gone:
                combo = draw_one(ranges[rival], rng)
                state.hole[other, 0] = first = COMBO_CARDS[combo, 0]
                state.hole[other, 1] = second = COMBO_CARDS[combo, 1]
                cards = 1 << int(first) | 1 << int(second)
            gone, rival = gone | cards, rival + 1
    for place in range(state.board_count, r.BOARD_SIZE):
        state.runout[place], gone = draw_card(rng, gone)


@compiled
def _contenders(here: Record, wanted: int, count: float) -> tuple[int, int]:
    """The leader among the wanted options, and those of them that are not clearly behind it."""
    worth, variances, leader = np.empty(OPTIONS), np.empty(OPTIONS), lowest_bit(wanted)
    for option in range(OPTIONS):
        worth[option] = here.means[option] - here.risks[option]
        variances[option] = max(here.squares[option] - here.means[option] ** 2, 0) / count
        if has_bit(wanted, option) and worth[option] > worth[leader]:
            leader = option
    for option in range(OPTIONS):
        error = math.sqrt(variances[leader] + variances[option])
        if worth[leader] - worth[option] > _CLEAR * error:
            wanted &= ~(1 << option)
    return leader, wanted


@compiled
def search(
    state: Record, stories: int, ranges: Any, scratches: Any, tables: Any, deals: int, rng: Record
) -> int:
    """Our action. `deals` is the most that it tries for a pot of ten big blinds."""
    here, scratch = scratches
    dealt, branch = engine.blank_like(state), engine.blank_like(state)
    engine.copy_position(state, dealt)
    response.start_deal(here, dealt.seats, rng)
    response.lay_out(dealt, stories, here, tables[3])
    response.best_option(here, tables[2])
    count = min(here.trials, _FIRST_OPINION[int(dealt.street > r.PREFLOP)])
    most, wanted = count + deals * math.sqrt(dealt.pot / dealt.small_bet / 10), 1 << PASSIVE
    for option in range(1, OPTIONS):
        action = here.actions[option]
        if action != here.actions[PASSIVE] and action != here.actions[option - 1]:
            wanted |= 1 << option
    leader, wanted = _contenders(here, wanted, count)
    while count < most and count_bits(wanted) > 1:
        for _ in range(_BATCH):
            _deal(dealt, ranges, rng)
            response.start_deal(scratch, dealt.seats, rng)
            response.try_options(dealt, branch, stories, scratches, tables, wanted)
            count += 1
            for option in range(OPTIONS):
                here.means[option] += (here.gains[option] - here.means[option]) / count
                here.squares[option] += (here.gains[option] ** 2 - here.squares[option]) / count
        leader, wanted = _contenders(here, wanted, count)
    chosen: int = here.actions[leader]
    return chosen
