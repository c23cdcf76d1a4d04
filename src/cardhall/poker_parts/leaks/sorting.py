"""Replaying a batch of poker hands in compiled code, and sorting each seat and decision."""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from cardhall.analysis.leaks.profile import Ints
from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import NOBODY, OVER, REFUSED
from cardhall.jit.bits import count_bits, has_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.poker_parts.leaks import labels as k
from cardhall.poker_parts.leaks.boards import cards_of
from cardhall.poker_table import record as r
from cardhall.poker_table.betting import to_call
from cardhall.poker_table.hands import cards_left_out, hole_count
from cardhall.poker_table.pots import next_seat

_HOLDING_COUNT, _DEPTH_COUNT = len(k.HOLDINGS), len(k.DEPTHS)


@compiled
def kind_of(state: Record, action: int) -> int:
    if action <= r.CALL:
        return k.FOLDS if action == r.FOLD else k.CHECKS if action == r.CHECK else k.CALLS
    return k.RAISES if state.price else k.BETS


@compiled
def _position(state: Record, seat: int) -> int:
    """Heads-up, the button posts the small blind and counts as the button."""
    if seat == state.button:
        return k.BUTTON
    players, after, each = count_bits(state.dealt_in), 0, widen(state.button)
    while each != seat:
        each, after = next_seat(state.dealt_in, each), after + 1
    if after == 2 or players == 2:
        return k.BIG_BLIND
    return k.SMALL_BLIND if after == 1 else max(k.BUTTON - (players - after), k.EARLY)


@compiled
def _situation(state: Record, position: int) -> int:
    cost, raises = to_call(state, state.turn), state.bet_count - (state.street == r.PREFLOP)
    if cost and raises:
        bettors_left = False
        for seat in range(state.seats):
            bettors_left |= state.bets[seat] == state.price and has_bit(state.with_chips, seat)
        if cost == state.stacks[state.turn] or not bettors_left:
            return k.FACING_ALL_IN
    if state.street > r.PREFLOP:
        first = k.FACING_FLOP_BET if raises else k.UNOPENED_FLOP
        return k.FACING_RAISE if raises > 1 else first + widen(state.street) - r.FLOP
    if raises:
        return k.RERAISED if raises > 1 else k.DEFENDING if position == k.BIG_BLIND else k.RAISED
    if state.acted & state.in_hand:
        return k.LIMPED
    if position <= k.HIJACK:
        return k.FIRST_IN_EARLY
    return min(k.FIRST_IN_CUTOFF + position - k.CUTOFF, k.FIRST_IN_BLIND)


@compiled
def _depth(state: Record, seat: int) -> int:
    """By what the seat could lose as the hand began: its own stack, or the largest other one."""
    others = 0
    for each in range(state.seats):
        if each != seat and has_bit(state.dealt_in, each):
            others = max(others, state.stacks[each] + state.committed[each])
    stack, depth = min(state.stacks[seat] + state.committed[seat], others), 0
    for bound in k.DEPTH_BOUNDS:
        depth += stack >= bound * state.small_bet
    return depth


@compiled
def _statistics(state: Record, raiser: int) -> int:
    """`raiser` raised last before the flop, so far."""
    seat, bets = widen(state.turn), state.bet_count
    if state.street == r.PREFLOP:
        found = k.THREE_BET * (bets == 2)
        if not has_bit(state.acted, seat):
            found |= k.VPIP | k.PFR | k.FOLD_TO_RAISE * (bets == 2)
        return widen(found | k.FOLD_TO_THREE_BET * (bets == 3 and has_bit(state.raised, seat)))
    if state.street != r.FLOP or raiser == NOBODY:
        return 0
    if bets == 0:
        return k.C_BET * (seat == raiser)
    return k.FOLD_TO_C_BET * (bets == 1 and has_bit(state.raised, raiser))


@compiled
def _note_move(state: Record, kind: int, rows: Ints) -> None:
    """Bring the rows of the seat to act up to date with its move."""
    move = min(kind, k.BETS) + 1
    if state.street > r.PREFLOP:
        digit = k.LINE_BASE ** (r.RIVER - widen(state.street))
        rows[k.BY_LINE] += (move - rows[k.BY_LINE] // digit % k.LINE_BASE) * digit
    elif has_bit(state.acted, state.turn):
        rows[k.BY_OPENING] += move - rows[k.BY_OPENING] % k.LINE_BASE
    else:
        raised = state.bet_count > 1 and kind >= k.CALLS
        rows[k.BY_OPENING] = k.LINE_BASE * (move + (k.COLD_CALL - k.LIMP) * raised)
    rows[k.BY_STREET] = state.street


@compiled
def _repeats_a_card(state: Record) -> bool:
    """Or has one that the deck lacks."""
    cards = cards_of(state, widen(state.dealt_in))
    for place in range(5):
        cards |= 1 << widen(state.runout[place])
    dealt = 5 + hole_count(state) * count_bits(state.dealt_in)
    repeats: bool = count_bits(cards & ~cards_left_out(state)) != dealt
    return repeats


def sorter(
    holding: Callable[[Record], int], model_move: Callable[[Record, int, Any], int]
) -> tuple[Callable[[Record], int], Callable[..., bool]]:
    """A game's two calls, from how it tells the holding of the seat to act, and a `move`."""

    @compiled
    def spot_number(state: Record) -> int:
        """Its place in SPOTS. Of the hole cards, only those of the seat to act are read."""
        seat = widen(state.turn)
        situation = _situation(state, _position(state, seat))
        return (situation * _HOLDING_COUNT + holding(state)) * _DEPTH_COUNT + _depth(state, seat)

    @compiled
    def sort_hands(
        states: NDArray[Any],
        actions: Ints,
        starts: Ints,
        memo: Any,
        rows: Ints,
        decisions: NDArray[Any],
        before_last: NDArray[Any],
    ) -> bool:
        """Play hands that have not begun, with a decision for each action. False if one is wrong.

        `before_last` gets each hand as it stood before its last action.
        """
        for hand in range(len(states)):
            state, raiser = states[hand], NOBODY
            if _repeats_a_card(state):
                return False
            engine.begin(state)
            for seat in range(state.seats):
                if has_bit(state.dealt_in, seat):
                    rows[hand, seat, k.BY_DEPTH] = _depth(state, seat)
                    rows[hand, seat, k.BY_POSITION] = _position(state, seat)
            for index in range(starts[hand], starts[hand + 1]):
                action = REFUSED if state.turn == OVER else engine.accept(state, actions[index])
                if action == REFUSED:
                    return False
                own, made = rows[hand, state.turn], decisions[index]
                made.hand, made.step, made.seat = hand, index - starts[hand], state.turn
                made.kind, made.statistics = kind_of(state, action), _statistics(state, raiser)
                made.spot = spot_number(state)
                made.move = model_move(state, action, memo)
                _note_move(state, made.kind, own)
                if state.street == r.PREFLOP and made.kind >= k.BETS:
                    raiser = widen(state.turn)
                if index == starts[hand + 1] - 1:
                    engine.copy_position(state, before_last[hand])
                engine.apply(state, action)
            if state.turn != OVER:
                return False
            for seat in range(state.seats):
                if has_bit(state.in_hand, seat):
                    rows[hand, seat, k.BY_STREET] = state.closed_on
                    rows[hand, seat, k.BY_SHOWDOWN] = count_bits(state.in_hand) > 1
        return True

    return spot_number, sort_hands
