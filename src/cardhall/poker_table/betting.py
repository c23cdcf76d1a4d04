"""What the seat to act may do."""

from cardhall.core.compiled.rules import REFUSED, offer
from cardhall.jit.bits import has_bit, lowest_bit
from cardhall.jit.compiler import Record, compiled
from cardhall.poker_table.record import (
    ALL_IN,
    CALL,
    CHECK,
    FOLD,
    LIMIT,
    LIMIT_BETS,
    POT_LIMIT,
    PREFLOP,
    RAISE,
    SPREAD,
    TURN,
)

MAY_RAISE, TOO_SHORT, NOBODY_TO_CALL, NOT_REOPENED, CAPPED, RAISED_ALREADY = range(6)


@compiled(forceinline=True)
def to_call(state: Record, seat: int) -> int:
    """What a call costs, which is never more than the seat has."""
    cost: int = min(state.price - state.bets[seat], state.stacks[seat])
    return cost


@compiled(forceinline=True)
def all_in_total(state: Record, seat: int) -> int:
    """The seat's bet on this street if it went all-in."""
    total: int = state.bets[seat] + state.stacks[seat]
    return total


@compiled(forceinline=True)
def least_bet(state: Record) -> int:
    bet: int = state.small_bet if state.street < TURN else state.big_bet
    return bet


@compiled
def largest_all_in(state: Record, seats: int) -> int:
    largest = 0
    while seats:
        largest = max(largest, all_in_total(state, lowest_bit(seats)))
        seats &= seats - 1
    return largest


@compiled
def raise_bar(state: Record, seat: int) -> int:
    """MAY_RAISE, or the reason that the seat may not."""
    if all_in_total(state, seat) <= state.price:
        return TOO_SHORT
    if state.betting == SPREAD:
        return RAISED_ALREADY if has_bit(state.raised, seat) else MAY_RAISE
    if state.betting == LIMIT:
        blind_is_free = state.lenient and state.street == PREFLOP
        if state.bet_count >= LIMIT_BETS + blind_is_free:
            return CAPPED
    # A seat that has acted matched the price then, so this is all that was added since.
    added = state.price - state.bets[seat]
    closed = has_bit(state.acted, seat) and added < state.last_raise
    if closed and (state.full_raise_made or not state.lenient):
        return NOT_REOPENED
    others = state.with_chips & ~(1 << seat)
    while others:
        if all_in_total(state, lowest_bit(others)) > state.price:
            return MAY_RAISE
        others &= others - 1
    return NOBODY_TO_CALL


@compiled(forceinline=True)
def pot_raise(state: Record, seat: int, percent: int) -> int:
    """The total that raises by this share of the pot as it would be after a call."""
    total: int = state.price + (state.pot + state.price - state.bets[seat]) * percent // 100
    return total


@compiled
def raise_range(state: Record, seat: int) -> tuple[int, int]:
    """The least and the greatest total that the seat may raise to; zeros if it may not."""
    if raise_bar(state, seat) != MAY_RAISE:
        return 0, 0
    low, high = state.price + state.last_raise, all_in_total(state, seat)
    if state.betting == POT_LIMIT:
        high = min(high, max(low, pot_raise(state, seat, 100)))
    elif state.betting == LIMIT:
        high = min(high, low)
    elif state.betting == SPREAD:
        low, high = state.price + 1, min(high, state.price + state.spread_limit)
    if state.lenient:
        low = min(low, largest_all_in(state, state.in_hand & ~(1 << seat)))
    return min(low, high), high


@compiled(forceinline=True)
def raise_action(state: Record, seat: int, total: int) -> int:
    return (
        ALL_IN if total == all_in_total(state, seat) and state.betting != SPREAD else RAISE + total
    )


@compiled(forceinline=True)
def passive_action(state: Record, seat: int) -> int:
    """Check or call. A spread game has no all-in, so a seat that cannot pay folds."""
    if state.bets[seat] == state.price:
        return CHECK
    return FOLD if state.betting == SPREAD and all_in_total(state, seat) < state.price else CALL


@compiled
def legal(state: Record) -> None:
    seat = state.turn
    passive = passive_action(state, seat)
    if passive == CALL:
        offer(state, FOLD)
    offer(state, passive)
    low, high = raise_range(state, seat)
    if low < high:
        offer(state, RAISE + low)
        half, pot = pot_raise(state, seat, 50), pot_raise(state, seat, 100)
        if low < half < high:
            offer(state, RAISE + half)
        if low < pot < high:
            offer(state, RAISE + pot)
    if high:
        offer(state, raise_action(state, seat, high))


@compiled
def accept(state: Record, action: int) -> int:
    seat = state.turn
    if action == FOLD:
        return FOLD
    if action == ALL_IN and state.betting == SPREAD:
        return REFUSED
    passive = passive_action(state, seat)
    if action == CHECK:
        return CHECK if passive == CHECK else REFUSED
    if action == CALL or (action == ALL_IN and all_in_total(state, seat) <= state.price):
        return REFUSED if passive == FOLD else passive
    total = all_in_total(state, seat) if action == ALL_IN else action - RAISE
    low, high = raise_range(state, seat)
    return raise_action(state, seat, total) if 0 < low <= total <= high else REFUSED
