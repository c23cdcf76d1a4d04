"""The course of a poker hand, compiled."""

from cardhall.core.compiled.layout import SPECTATOR
from cardhall.core.compiled.rules import NOBODY, announce, whisper
from cardhall.core.events import with_card
from cardhall.jit.bits import count_bits, has_bit, lowest_bit
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import below
from cardhall.poker_table import record as r
from cardhall.poker_table.betting import (
    all_in_total,
    largest_all_in,
    least_bet,
    to_call,
)
from cardhall.poker_table.hands import cards_left_out, hole_count
from cardhall.poker_table.pots import next_seat, return_uncalled, settle


@compiled(forceinline=True)
def draw_card(rng: Record, gone: int) -> tuple[int, int]:
    card = below(rng, 52)
    while has_bit(gone, card):
        card = below(rng, 52)
    return card, gone | 1 << card


@compiled
def resample(state: Record, seat: int, rng: Record) -> None:
    gone, hole_cards = cards_left_out(state), hole_count(state)
    for place in range(state.board_count):
        state.runout[place] = state.board[place]
        gone |= 1 << int(state.board[place])
    known = state.showing | (0 if seat == SPECTATOR else state.dealt_in & 1 << seat)
    for each in range(state.seats):
        if has_bit(known, each):
            for place in range(hole_cards):
                state.hole[each, place] |= state.shown[each, place]
                gone |= 1 << int(state.hole[each, place])
    for each in range(state.seats):
        if has_bit(state.dealt_in & ~known, each):
            for place in range(hole_cards):
                state.hole[each, place], gone = draw_card(rng, gone)
    for place in range(state.board_count, r.BOARD_SIZE):
        state.runout[place], gone = draw_card(rng, gone)


@compiled
def shuffle(state: Record, rng: Record) -> None:
    resample(state, SPECTATOR, rng)


@compiled(forceinline=True)
def _hole_cards(state: Record, seat: int) -> int:
    cards = 0
    for place in range(hole_count(state)):
        cards = with_card(cards, state.hole[seat, place])
    return cards


@compiled(forceinline=True)
def _pay(state: Record, seat: int, chips: int) -> int:
    chips = min(chips, state.stacks[seat])
    state.stacks[seat] -= chips
    state.committed[seat] += chips
    state.pot += chips
    if state.stacks[seat] == 0 and state.betting != r.SPREAD:
        state.with_chips &= ~(1 << seat)
    return chips


@compiled
def begin(state: Record) -> None:
    state.in_hand = state.with_chips = state.dealt_in
    for seat in range(state.seats):
        if state.antes[seat]:
            announce(state, r.ANTES, seat, _pay(state, seat, state.antes[seat]))
    seat = state.button
    if count_bits(state.dealt_in) == 2:
        seat = next_seat(state.dealt_in, seat)  # the button's small blind comes first
    for _ in range(count_bits(state.dealt_in)):
        seat = next_seat(state.dealt_in, seat)
        if state.blinds[seat] and state.stacks[seat]:
            state.bets[seat] = _pay(state, seat, state.blinds[seat])
            announce(state, r.POSTS, seat, state.bets[seat])
        # A blind that is all-in for less still sets the full price.
        state.price = max(state.price, state.bets[seat] if state.lenient else state.blinds[seat])
    for seat in range(state.seats):
        if has_bit(state.dealt_in, seat):
            whisper(state, r.DEALT, seat, _hole_cards(state, seat))
    _open_betting(state)
    state.bet_count = 1
    if state.betting != r.LIMIT and not state.lenient:
        state.last_raise = max(state.last_raise, state.price)  # a straddle must be doubled
    for seat in range(state.seats):
        others = state.in_hand & ~(1 << seat)
        if 0 < state.bets[seat] >= largest_all_in(state, others) and state.betting != r.SPREAD:
            state.pending &= ~(1 << seat)  # its blind already covers everyone
    if count_bits(state.pending) == 1 and _covers_all_bets(state, lowest_bit(state.pending)):
        state.pending = 0
    _move_on(state, state.last_blind)


@compiled(forceinline=True)
def _open_betting(state: Record) -> None:
    state.pending = state.with_chips
    state.acted = state.raised = state.bet_count = 0
    state.full_raise_made = False
    state.last_raise = least_bet(state)


@compiled
def _covers_all_bets(state: Record, seat: int) -> bool:
    covers = True
    for other in range(state.seats):
        covers &= state.bets[other] <= state.bets[seat]
    return covers


@compiled
def apply(state: Record, action: int) -> None:
    seat = state.turn
    if action == r.FOLD:
        state.in_hand &= ~(1 << seat)
        state.with_chips &= ~(1 << seat)
        state.last_to_fold = seat
        announce(state, r.FOLDS, seat, 0)
    elif action == r.CHECK:
        announce(state, r.CHECKS, seat, 0)
    elif action == r.CALL:
        chips = _pay(state, seat, to_call(state, seat))
        state.bets[seat] += chips
        announce(state, r.CALLS, seat, chips)
    else:
        _raise_to(
            state, seat, all_in_total(state, seat) if action == r.ALL_IN else action - r.RAISE
        )
    state.acted |= 1 << seat
    state.pending &= ~(1 << seat)
    _move_on(state, seat)


@compiled(forceinline=True)
def _raise_to(state: Record, seat: int, total: int) -> None:
    announce(state, r.RAISES if state.price else r.BETS, seat, total)
    state.bets[seat] += _pay(state, seat, total - state.bets[seat])
    if total - state.price >= state.last_raise:
        state.last_raise = total - state.price
        state.full_raise_made = True
    state.price = total
    state.bet_count = min(state.bet_count + 1, 1000)
    state.raised |= 1 << seat
    state.pending = state.with_chips


@compiled
def _move_on(state: Record, after: int) -> None:
    """Give the turn to the next seat, on this street or the next, or end the hand."""
    contested = count_bits(state.in_hand) > 1
    if contested and state.pending:
        state.turn = seat = next_seat(state.pending, after)
        if state.with_chips == 1 << seat and _covers_all_bets(state, seat):
            state.price = state.bets[seat]  # nobody is left to pay a short blind's price to
        return
    return_uncalled(state)
    state.price = state.pending = 0
    if contested and state.street < r.RIVER and count_bits(state.with_chips) > 1:
        _turn_cards(state)
        _open_betting(state)
        state.turn = next_seat(state.pending, state.button)
        return
    state.closed_on = state.street
    if contested:
        _show_down(state)
    settle(state)


@compiled
def _turn_cards(state: Record) -> None:
    state.street += 1
    cards = 0
    while state.board_count < state.street + 2:
        card = state.board[state.board_count] = state.runout[state.board_count]
        cards = with_card(cards, card)
        state.board_count += 1
    announce(state, r.TURNS_FLOP + state.street - r.FLOP, NOBODY, cards)


@compiled
def _show_down(state: Record) -> None:
    state.showing = state.in_hand & ~state.mucks
    seat = state.button
    for _ in range(count_bits(state.showing)):
        seat = next_seat(state.showing, seat)
        for place in range(hole_count(state)):
            state.shown[seat, place] = state.hole[seat, place]
        announce(state, r.SHOWS, seat, _hole_cards(state, seat))
    while state.street < r.RIVER:
        _turn_cards(state)
