"""Trick play on any record that has `trick_fields`: following suit, trumps, takers and voids.

`lay_card` and `take_trick` need only the fields that they name, and so suit other decks too.
"""

import numpy as np

from cardhall.core.card_sets import CARD_SET, cards_in
from cardhall.core.cards import CARD_NAMES, CARDS
from cardhall.core.compiled.engine import blank_like
from cardhall.core.compiled.layout import Field, own, public
from cardhall.core.compiled.rules import NOBODY, announce, whisper
from cardhall.core.events import EventKind
from cardhall.jit.bits import count_bits, has_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.tricks.dealing import PLACES, deal
from cardhall.tricks.sets import draw_cards, following, suit_cards

CARD_ACTIONS = CARD_NAMES
"""The first 52 of a game's `actions`: playing a card is the card's own number."""
TRICK_EVENTS = (
    EventKind("deal", "is dealt {}", cards_in),
    EventKind("play", "plays {}", CARDS.__getitem__),
    EventKind("trick", "takes the trick"),
)
"""The first three of a game's `events`."""
IS_DEALT, PLAYS, TAKES = range(len(TRICK_EVENTS))

_unsigned = np.uint8  # as an index, it spares Numba's handling of negative ones


def trick_fields(max_seats: int) -> dict[str, Field]:
    """The fields that trick play keeps. Add a game's own to them."""
    return {
        "hand": own(CARD_SET),
        "played": public(CARD_SET, max_seats),
        "taken": public(CARD_SET, max_seats),  # the cards in each seat's tricks
        "voids": public(CARD_SET, max_seats),  # the cards that each seat cannot hold
        "trumps": public(CARD_SET),
        "led": public(CARD_SET),  # the cards that follow suit; none before a trick's lead
        "trick": public(CARD_SET),
        "plays": public(np.int8, len(CARDS)),  # every card so far, in order
        "play_count": public(np.int8),
        "top_card": public(np.int8),  # what is winning this trick, and whose it is
        "top_seat": public(np.int8),
        "hand_sizes": public(np.int8, max_seats),
        "tricks": public(np.int8, max_seats),
    }


@compiled
def deal_hands(state: Record, deck: int, size: int, rng: Record) -> int:
    """Give each seat `size` cards of a set. Returns the rest."""
    for seat in range(state.seats):
        state.hand[seat] = deck if size == count_bits(deck) else draw_cards(deck, size, rng)
        deck ^= state.hand[seat]
    return deck


@compiled
def show_hands(state: Record) -> None:
    """Tell each seat its cards, and everyone how many it holds. Call this in `begin`."""
    for seat in range(state.seats):
        state.hand_sizes[seat] = count_bits(state.hand[seat])
        whisper(state, IS_DEALT, seat, state.hand[seat])


@compiled(forceinline=True)
def playable(state: Record) -> int:
    """The cards of the seat to act that follow suit, or all if it leads or has none."""
    return following(state.hand[_unsigned(state.turn)], state.led)


@compiled(forceinline=True)
def beaters_of(top: int, trumps: int) -> int:
    """The cards that take a trick from `top`: by rank within its suit, or by trumping it."""
    return suit_cards(top) & -2 << top | trumps & ~suit_cards(top)


@compiled(forceinline=True)
def lay_card(state: Record, seat: int, card: int, followers: int, beaters: int) -> None:
    """Add a card to the trick, in any game's numbering and order of the cards.

    The game supplies two sets: the cards of this one's suit, and those that beat `top_card`.
    """
    led = widen(state.led)
    state.played[seat] |= 1 << card
    state.plays[_unsigned(state.play_count)] = card
    state.play_count += 1
    state.voids[seat] |= led & ~followers
    # Products stand in for branches, which random play would mispredict.
    on_top = (led == 0) | has_bit(beaters, card)
    state.led = led | followers * (led == 0)
    state.top_card += (card - state.top_card) * on_top
    state.top_seat += (seat - state.top_seat) * on_top


@compiled(forceinline=True)
def take_trick(state: Record) -> int:
    """Give the trick and the lead to the seat that is on top, and return that seat."""
    taker = widen(_unsigned(state.top_seat))
    state.tricks[taker] += 1
    state.turn, state.led = taker, 0
    return taker


@compiled(forceinline=True)
def play_card(state: Record, card: int) -> int:
    """Play a card for the seat to act, and move the turn on.

    Returns the seat that takes the trick and leads next, or NOBODY while the trick goes on.
    """
    seat = widen(_unsigned(state.turn))
    state.hand[seat] ^= 1 << card
    state.hand_sizes[seat] -= 1
    state.trick |= 1 << card
    lay_card(state, seat, card, suit_cards(card), beaters_of(widen(state.top_card), state.trumps))
    announce(state, PLAYS, seat, card)
    if count_bits(state.trick) < state.seats:
        state.turn = (seat + 1) * (seat + 1 < state.seats)
        return NOBODY
    taker = take_trick(state)
    announce(state, TAKES, taker, 0)
    state.taken[taker] |= state.trick
    state.trick = 0
    return taker


@compiled
def deal_unseen(state: Record, deck: int, rng: Record) -> int:
    """For `resample`: fill each hand up to its size with cards of `deck` not held or played.

    No seat gets a card of its `voids`, and every deal that fits is equally likely. If a seat is
    known to hold a card, put that in its hand first. Returns the cards that are left over.
    """
    places = blank_like(PLACES)
    places.count = state.seats
    for seat in range(state.seats):
        deck &= ~(state.hand[seat] | state.played[seat])
        places.sizes[seat] = state.hand_sizes[seat] - count_bits(state.hand[seat])
        places.barred[seat] = state.voids[seat]
        if places.sizes[seat] < 0:
            raise ValueError("a seat is known to hold more cards than its hand_sizes")
    rest = deal(places, deck, rng)
    for seat in range(state.seats):
        state.hand[seat] |= places.cards[seat]
    return rest
