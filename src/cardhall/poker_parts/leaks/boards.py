"""Dealing the rest of a recorded hand's board again."""

from typing import Any

from numpy.typing import NDArray

from cardhall.analysis.leaks.profile import Ints
from cardhall.arena.stats.intervals import Floats
from cardhall.core.compiled import engine
from cardhall.jit.bits import has_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.poker_table.hands import cards_left_out, hole_count
from cardhall.poker_table.rules import draw_card


@compiled(forceinline=True)
def cards_of(state: Record, seats: int) -> int:
    """With a bit for each id."""
    cards = 0
    for seat in range(state.seats):
        for place in range(hole_count(state) if has_bit(seats, seat) else 0):
            cards |= 1 << widen(state.hole[seat, place])
    return cards


@compiled
def redraw_board(state: Record, held: int, rng: Record) -> None:
    """The cards of the seats in `held` cannot come."""
    gone = cards_left_out(state) | cards_of(state, held)
    for place in range(state.board_count):
        gone |= 1 << widen(state.board[place])
    for place in range(state.board_count, 5):
        state.runout[place], gone = draw_card(rng, gone)


@compiled
def all_in_payoffs(
    states: NDArray[Any], last_actions: Ints, trials: int, rng: Record, means: Floats
) -> None:
    """The mean payoffs of hands whose last action ends the betting with cards to come."""
    for hand in range(len(states)):
        state = engine.blank_like(states[hand])
        action = engine.accept(states[hand], last_actions[hand])
        for _ in range(trials):
            engine.copy_position(states[hand], state)
            redraw_board(state, widen(state.in_hand), rng)
            engine.apply(state, action)
            for seat in range(state.seats):
                means[hand, seat] += state.payoffs[seat] / trials
