"""A poker game's record, and the numbers that name its actions and events."""

import numpy as np

from cardhall.core.compiled.layout import Field, hidden, own, public
from cardhall.core.compiled.rules import MAX_SEATS

MAX_CHIPS = 10**12
STREETS = ("preflop", "flop", "turn", "river")
PREFLOP, FLOP, TURN, RIVER = range(4)
BETTING = ("no-limit", "pot-limit", "limit", "spread")
NO_LIMIT, POT_LIMIT, LIMIT, SPREAD = range(4)
LIMIT_BETS = 4  # a bet and three raises
BOARD_SIZE = 5
MAX_MOVES = 6
NEXT_BLINDS = ("hand", "small", "big", "ante")
"""The next level: the hand in which it starts, its blinds, and its largest ante."""

FOLD, CHECK, CALL, ALL_IN = range(4)
RAISE = 4
"""`raise N` is the action RAISE + N."""

FOLDS, CHECKS, CALLS, BETS, RAISES, ANTES, POSTS, DEALT, TAKES_BACK, SHOWS, WINS = range(11)
TURNS_FLOP = 11  # then the turn's and the river's

# A set of seats is an integer with one bit a seat. A card is its id.
COMMON_FIELDS = {
    # What a table tells of the whole game. The rules read none of it, and a lone deal has zeros.
    "prizes": public(np.float64, MAX_SEATS),  # from the first place down
    "hand_number": public(np.int64),
    "next_blinds": public(np.int64, len(NEXT_BLINDS)),
    # The hand itself.
    "stacks": public(np.int64, MAX_SEATS),
    "bets": public(np.int64, MAX_SEATS),  # on this street
    "committed": public(np.int64, MAX_SEATS),  # in this hand, antes and bets included
    "blinds": public(np.int64, MAX_SEATS),  # what each seat must post
    "antes": public(np.int64, MAX_SEATS),
    "pot": public(np.int64),  # all that is committed
    "price": public(np.int64),  # the bet to match
    "last_raise": public(np.int64),  # the last full bet or raise
    "small_bet": public(np.int64),  # the least bet before the turn: the big blind
    "big_bet": public(np.int64),  # the least bet from the turn on
    "spread_limit": public(np.int64),
    "dealt_in": public(np.int16),
    "in_hand": public(np.int16),
    "with_chips": public(np.int16),  # in the hand and able to act
    "pending": public(np.int16),  # yet to act on this street
    "acted": public(np.int16),  # on this street
    "raised": public(np.int16),  # on this street
    "showing": public(np.int16),
    "bet_count": public(np.int16),  # bets and raises on this street; it stops at 1,000
    "betting": public(np.int8),
    "street": public(np.int8),
    "closed_on": public(np.int8),  # the street on which the betting ended
    "button": public(np.int8),
    "last_blind": public(np.int8),  # the seat after it opens the betting
    "last_to_fold": public(np.int8),
    "full_raise_made": public(np.bool_),  # on this street
    "antes_are_dead": public(np.bool_),  # all go to the main pot, as a big-blind ante does
    "lenient": public(np.bool_),  # PokerKit's looser readings, for other people's records
    "board_count": public(np.int8),
    "board": public(np.uint8, BOARD_SIZE),
}
"""These come first, so each lies at the same place in every variant's record."""


def _with_cards(hole_cards: int) -> dict[str, Field]:
    return {
        **COMMON_FIELDS,
        "shown": public(np.uint8, MAX_SEATS, hole_cards),
        "hole": own(np.uint8, hole_cards),
        "runout": hidden(np.uint8, BOARD_SIZE),  # the whole board, turned or not
        "mucks": hidden(np.int16),  # seats that a record says gave up at the showdown
    }


HOLDEM_FIELDS = _with_cards(2)
VARIANT_FIELDS = {**_with_cards(6), "ranking": public(np.int8)}
"""The ranking's code says how many of a seat's six places hold a card."""
