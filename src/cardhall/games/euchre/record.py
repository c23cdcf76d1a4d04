"""Euchre's record, and the numbers of its phases, actions and events."""

import numpy as np

from cardhall.core.compiled.layout import hidden, own, public
from cardhall.games.euchre.deck import DECK_SIZE

SEATS, HAND_SIZE, KITTY_SIZE = 4, 5, 3
NO_SEAT = -1

PHASES = ("swap", "order", "trump", "discard", "alone", "play", "over")
SWAPPING, ORDERING, NAMING, DISCARDING, DECLARING, PLAYING, FINISHED = range(len(PHASES))

# Playing a card is the card's own number. A suit, a card or an index of SWAPS is added to the
# last three.
PASS, ORDER, TOGETHER, ALONE, KEEP, TRUMP = range(DECK_SIZE, DECK_SIZE + 6)
DISCARD = TRUMP + 4
SWAP = DISCARD + DECK_SIZE

(
    IS_DEALT,
    TURNS_UP,
    KEEPS,
    SWAPS_THREE,
    GIVES,
    GETS,
    PASSES,
    ORDERS,
    NAMES,
    PICKS_UP,
    BURIES,
    DISCARDS,
    GOES_TOGETHER,
    GOES_ALONE,
    PLAYS,
    TAKES,
    RENEGED,
    SCORES,
    MISDEAL,
) = range(19)

# An int32 is a set of cards. Seats 0 and 2 are team 0.
FIELDS = {
    "hands": own(np.int32),
    "discarded": own(np.int32),
    "swapped": own(np.int32),
    "played": public(np.int32, SEATS),
    "voids": public(np.int32, SEATS),  # the suits that each seat failed to follow
    "led": public(np.int32),  # the cards that follow suit; none before a trick's lead
    "score": public(np.int16, 2),  # before this hand
    "target": public(np.int16),
    "plays": public(np.int8, SEATS * HAND_SIZE),
    "play_count": public(np.int8),
    "to_play": public(np.int8),  # how many seats this trick still waits for
    "trick_size": public(np.int8),
    "top_card": public(np.int8),  # what is winning this trick, and whose it is
    "top_seat": public(np.int8),
    "tricks": public(np.int8, SEATS),
    "next_seat": public(np.int8, SEATS),
    "phase": public(np.int8),
    "dealer": public(np.int8),
    "upcard": public(np.int8),
    "trump": public(np.int8),
    "maker": public(np.int8),
    "picked_up": public(np.bool_),
    "loners": public(np.int8),  # a bit for each seat that plays alone
    "farmer": public(np.int8),  # the seat that swapped
    "reneger": public(np.int8),  # known once the hand is over
    "stick_the_dealer": public(np.bool_),
    "keep_upcard": public(np.bool_),
    "lone_defender": public(np.bool_),
    "farmers_hand": public(np.bool_),
    "penalize": public(np.bool_),
    "kitty": hidden(np.int32),
    "farmer_kept": hidden(np.int32),
}
