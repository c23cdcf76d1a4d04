"""What euchre adds to trick play: seats that sit out, reneges and the score."""

from cardhall.core.compiled.rules import OVER, announce
from cardhall.games.euchre import record as r
from cardhall.games.euchre.deck import ALL_CARDS, BEATERS, FOLLOWERS
from cardhall.jit.bits import has_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.tricks.play import lay_card, take_trick
from cardhall.tricks.sets import following


@compiled(forceinline=True)
def left_of(seat: int) -> int:
    return seat + 1 & 3


@compiled(forceinline=True)
def sits_out(state: Record, seat: int) -> bool:
    return has_bit(widen(state.loners), seat ^ 2)


@compiled(forceinline=True)
def still_out(state: Record, seat: int, hand: int) -> int:
    """The cards that another seat may hold."""
    seen = (
        hand | state.discarded[seat] | state.swapped[seat] | (not state.picked_up) << state.upcard
    )
    for each in range(r.SEATS):
        seen |= state.played[each]
    out: int = ALL_CARDS & ~seen
    return out


@compiled
def start_play(state: Record) -> None:
    for seat in range(r.SEATS):
        after = left_of(seat)
        while sits_out(state, after):
            after = left_of(after)
        state.next_seat[seat] = after
        state.trick_size += not sits_out(state, seat)
    state.phase = r.PLAYING
    state.to_play = state.trick_size
    state.turn = state.next_seat[state.dealer]


@compiled(forceinline=True)
def play_card(state: Record, card: int) -> None:
    seat, suit = widen(state.turn), FOLLOWERS[state.trump, card]
    state.hands[seat] ^= 1 << card
    lay_card(state, seat, card, suit, BEATERS[state.trump, state.top_card])
    state.voids[seat] &= ~suit  # a renege can have faked a void in it
    announce(state, r.PLAYS, seat, card)
    state.to_play -= 1
    state.turn = state.next_seat[seat]
    if state.to_play == 0:
        announce(state, r.TAKES, take_trick(state), 0)
        state.to_play = state.trick_size
        if state.play_count == r.HAND_SIZE * state.trick_size:
            _finish(state)


@compiled(forceinline=True)
def player_of(state: Record, card: int) -> int:
    seat = 0
    while not has_bit(widen(state.played[seat]), card):
        seat += 1
    return seat


@compiled
def next_renege(state: Record, start: int) -> int:
    """In a finished hand, the index in `plays` of the first renege from `start` on, or -1."""
    gone = 0
    for index in range(widen(state.play_count)):
        card = widen(state.plays[index])
        led = FOLLOWERS[state.trump, state.plays[index - index % state.trick_size]]
        held = state.played[player_of(state, card)] & ~gone
        if index >= start and not has_bit(following(held, led), card):
            return index
        gone |= 1 << card
    return -1


@compiled(forceinline=True)
def makers_points(state: Record, tricks: int) -> int:
    """What the makers score for so many tricks. Negative if they are euchred."""
    makers = 0b0101 << (state.maker & 1)
    if tricks < 3:
        return -4 if state.loners & ~makers else -2
    if tricks < r.HAND_SIZE:
        return 1
    return 4 if state.loners & makers else 2


@compiled
def _finish(state: Record) -> None:
    seat = widen(state.maker)
    points = makers_points(state, state.tricks[seat] + state.tricks[seat ^ 2])
    renege = next_renege(state, 0) if state.penalize else -1
    if renege >= 0:
        card = widen(state.plays[renege])
        seat, points = player_of(state, card), -4 if state.loners else -2
        state.reneger = seat
        announce(state, r.RENEGED, seat, card)
    for each in range(r.SEATS):
        state.payoffs[each] = -points if (each ^ seat) & 1 else points
    scorer = seat if points > 0 else left_of(seat)
    announce(state, r.SCORES, scorer ^ 2 * sits_out(state, scorer), abs(points))
    state.phase, state.turn = r.FINISHED, OVER
