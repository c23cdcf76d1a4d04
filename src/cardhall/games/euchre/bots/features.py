"""What the network is told of a euchre position: only what the seat to act can see.

A change here needs a new `best.policy`, from `cardhall train euchre`.
"""

from cardhall.games.euchre import record as r
from cardhall.games.euchre.deck import (
    ACE,
    BEATERS,
    FOLLOWERS,
    JACK,
    KING,
    POWER,
    RANK_COUNT,
    SUIT_CARDS,
)
from cardhall.games.euchre.tricks import sits_out, still_out
from cardhall.jit.bits import count_bits, has_bit, lowest_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.search.learning.features import few
from cardhall.search.learning.notes import POSITION, note

# Groups: those of a position, of a bid and of a card.
_BIDDING, _LEADING, _FOLLOWING = range(3)
_DECLINE, _WAIT, _ORDER, _PICK_UP, _NAME, _DISCARD, _ALONE = range(3, 10)
_LEAD, _FOLLOW = range(10, 12)
_ACES, _JACKS = (sum(1 << RANK_COUNT * suit + rank for suit in range(4)) for rank in (ACE, JACK))


@compiled(forceinline=True)
def _side_suit(hand: int, trump: int, suit: int) -> int:
    """Its length, and whether it has the ace and the king."""
    cards: int = hand & SUIT_CARDS[trump, suit]
    return 4 * few(cards) + (cards >> RANK_COUNT * suit + KING & 3)


@compiled
def _second_suit(hand: int, turned: int) -> int:
    """The longest trumps, bowers counting more, that could be named in the second round."""
    most = 0
    for suit in range(4):
        trumps = hand & SUIT_CARDS[suit, suit]
        worth = 2 * count_bits(trumps) + count_bits(trumps & _JACKS)
        most = max(most, (worth << 2 | suit) * (suit != turned))
    return most & 3 if most else 3 - turned


@compiled
def _describe_bids(state: Record, notes: Record, seat: int) -> None:
    """Each bid is described by the hand that it would play with, under its trump."""
    turned, rank = divmod(widen(state.upcard), RANK_COUNT)
    place = seat - state.dealer & 3
    note(notes, POSITION, _BIDDING, (place + 4 * state.stick_the_dealer,))
    for index in range(state.move_count):
        action, hand, trump = state.moves[index], widen(state.hands[seat]), widen(state.trump)
        if action == r.ORDER:
            group, trump = _ORDER if place else _PICK_UP, turned
            hand |= (place == 0) << state.upcard
        elif state.phase == r.ORDERING:
            group, trump = _WAIT, _second_suit(hand, turned)
        elif action == r.ALONE:
            group = _ALONE
        elif r.TRUMP <= action < r.DISCARD:
            group, trump = _NAME, action - r.TRUMP
        elif state.phase == r.DISCARDING:
            group, hand = _DISCARD, hand ^ 1 << action - r.DISCARD
        else:
            note(notes, index, _DECLINE, (widen(state.phase),))
            continue
        trumps, bowers = hand >> RANK_COUNT * trump & 63, hand & _JACKS & SUIT_CARDS[trump, trump]
        # In "cdhs", suits of one colour add up to 3.
        one, other = _side_suit(hand, trump, trump ^ 1), _side_suit(hand, trump, trump ^ 2)
        features = (
            (trumps >> KING)
            + 4 * has_bit(trumps, JACK)
            + 8 * (bowers >> RANK_COUNT * (3 - trump) & 4 != 0),
            trumps & 11,  # the nine, the ten and the queen
            count_bits(hand & SUIT_CARDS[trump, trump]),
            _side_suit(hand, trump, 3 - trump),
            max(one, other),
            min(one, other),
            count_bits(hand & _ACES & ~SUIT_CARDS[trump, trump]) + 4 * count_bits(bowers),
            place + 4 * (0 if trump == turned else 1 if trump + turned == 3 else 2),
            rank + 8 * (place & 1),
            (seat - state.maker & 3) + 4 * (state.loners != 0) if state.maker >= 0 else 8,
            (one == 0) + (other == 0) + (hand & SUIT_CARDS[trump, 3 - trump] == 0),
        )
        note(notes, index, group, features)


@compiled(forceinline=True)
def _lacking(state: Record, seat: int, cards: int) -> int:
    """A bit for each other seat, from the left, that is known to hold none of these cards."""
    found = 0
    for step in range(1, r.SEATS):
        other = seat + step & 3
        found |= ((cards & ~state.voids[other] == 0) | sits_out(state, other)) << step - 1
    return found


@compiled
def _describe_cards(state: Record, notes: Record, seat: int) -> None:
    trump, hand, led = widen(state.trump), widen(state.hands[seat]), widen(state.led)
    out, trumps = still_out(state, seat, hand), SUIT_CARDS[trump, trump]
    winners = suits = 0
    rest = hand
    while rest:
        card = lowest_bit(rest)
        rest &= rest - 1
        winners |= (BEATERS[trump, card] & FOLLOWERS[trump, card] & out == 0) << card
        suits |= (1 - has_bit(trumps, card)) << card // RANK_COUNT
    ours = state.tricks[seat] + state.tricks[seat ^ 2]
    theirs = state.tricks[seat ^ 1] + state.tricks[seat ^ 3]
    upcard, dealer = out & 1 << state.upcard, state.dealer - seat & 3  # if the dealer has it still
    threats = BEATERS[trump, state.top_card] * (led != 0)
    partner_wins = (led != 0) & (state.top_seat == seat ^ 2)
    features = (
        (seat - state.maker & 3) + 4 * (state.loners != 0) + 8 * has_bit(state.loners, seat),
        min(ours, 3) + 4 * min(theirs, 3),
        count_bits(hand),
        few(hand & trumps) + 4 * few(winners & trumps),
        count_bits(out & trumps),
        few(winners & ~trumps) + 4 * count_bits(suits),
        _lacking(state, seat, out & trumps),
        dealer + 4 * ((upcard != 0) + (upcard & _JACKS != 0) + state.picked_up),
        few(state.played[seat ^ 2] & trumps) + 4 * few(state.played[state.maker] & trumps),
        (state.to_play & 3) + 4 * partner_wins + 8 * (hand & led != 0),
        few(threats & out & FOLLOWERS[trump, state.top_card])
        + 4 * (led == trumps)
        + 8 * (threats & ~trumps == 0 and has_bit(trumps, state.top_card)),
        _lacking(state, seat, out & led),
        count_bits(out & led),
    )
    note(notes, POSITION, _FOLLOWING if led else _LEADING, features)
    for index in range(state.move_count):
        card = state.moves[index]
        suit, is_trump = FOLLOWERS[trump, card], has_bit(trumps, card)
        over = BEATERS[trump, card] & suit
        under = suit & ~over & ~(1 << card)
        about_card = (
            POWER[trump, card],
            count_bits(out & over) + 8 * is_trump,
            count_bits(out & under) + 8 * is_trump,
            few(hand & over) + 4 * few(hand & under),
            count_bits(hand & suit) + 8 * is_trump,
            has_bit(threats, card) + 2 * partner_wins + 4 * (state.to_play == 1) + 8 * is_trump,
            _lacking(state, seat, out & suit) + 8 * is_trump,
            has_bit(winners, card)
            + 2 * (winners & over != 0)
            + 4 * (upcard & over != 0)
            + 8 * is_trump,
            count_bits(out & suit) + 8 * (state.played[seat ^ 2] & suit != 0),
        )
        note(notes, index, _FOLLOW if led else _LEAD, about_card)


@compiled
def describe(state: Record, notes: Record) -> None:
    if state.phase == r.PLAYING:
        _describe_cards(state, notes, widen(state.turn))
    else:
        _describe_bids(state, notes, widen(state.turn))
