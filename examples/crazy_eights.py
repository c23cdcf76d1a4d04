"""Crazy Eights, as an example of a game without tricks in one file. Try it:

cardhall play examples/crazy_eights.py
cardhall train examples/crazy_eights.py --minutes 2
cardhall match examples/crazy_eights.py policy:crazy-eights.policy ismcts
"""

import numpy as np

from cardhall import rules as r

MAX_SEATS, HAND_SIZE = 5, 7
DRAW, PASS, NAME = range(52, 55)  # the actions before these play a card; NAME + suit names one
SUITS = ("clubs", "diamonds", "hearts", "spades")
IS_DEALT, TURNS_UP, PLAYS, NAMES, DRAWS, GETS, PASSES = range(7)  # indexes of CrazyEights.events
EIGHTS = r.card_set("8c 8d 8h 8s")
PENALTIES = (2, 3, 4, 5, 6, 7, 50, 9, 10, 10, 10, 10, 1)  # by rank, from the two to the ace

FIELDS = {
    "hand": r.own(r.CARD_SET),
    "pile": r.public(r.CARD_SET),  # every card that has been played
    "top": r.public(r.CARD_SET),
    "matching": r.public(r.CARD_SET),  # what may be played on it; nothing until a suit is named
    "hand_sizes": r.public(np.int8, MAX_SEATS),
    "stock_size": r.public(np.int8),
    "passes": r.public(np.int8),  # in a row
    "scores": r.public(np.int16, MAX_SEATS),
    "first": r.public(np.int8),
    "stock": r.hidden(np.int8, 52),  # drawn from the end
}


@r.compiled
def stack(state, cards, rng):
    """Shuffle these cards into the stock."""
    state.stock_size = r.count_cards(cards)
    for place in range(state.stock_size):
        state.stock[place] = r.lowest_card(cards)
        cards &= cards - 1
    r.permute(rng, state.stock[: state.stock_size])


@r.compiled
def cover(state, card):
    state.top = 1 << card
    state.pile |= state.top
    same_rank = 15 << (card & ~3)
    state.matching = 0 if state.top & EIGHTS else r.suit_cards(card) | same_rank | EIGHTS


def rotate(state, number):
    state.first = number % state.seats


def shuffle(state, rng):
    cover(state, r.lowest_card(r.draw_cards(r.ALL_CARDS & ~EIGHTS, 1, rng)))
    rest = r.ALL_CARDS & ~state.pile
    for seat in range(state.seats):
        state.hand[seat] = r.draw_cards(rest, HAND_SIZE, rng)
        rest ^= state.hand[seat]
    stack(state, rest, rng)


def begin(state):
    for seat in range(state.seats):
        state.hand_sizes[seat] = r.count_cards(state.hand[seat])
        r.whisper(state, IS_DEALT, seat, state.hand[seat])
    r.announce(state, TURNS_UP, r.NOBODY, state.top)
    state.turn = state.first


def legal(state):
    playable = state.hand[state.turn] & state.matching
    if state.matching == 0:
        for suit in range(4):
            r.offer(state, NAME + suit)
    elif playable:
        r.offer_cards(state, playable, 0)
    else:
        r.offer(state, DRAW if state.stock_size else PASS)


def apply(state, action):
    seat = state.turn
    state.passes = state.passes + 1 if action == PASS else 0
    if action == DRAW:
        state.stock_size -= 1
        drawn = 1 << np.int64(state.stock[state.stock_size])
        state.hand[seat] |= drawn
        state.hand_sizes[seat] += 1
        r.announce(state, DRAWS, seat, 0)
        r.whisper(state, GETS, seat, drawn)
        return
    if action == PASS:
        r.announce(state, PASSES, seat, 0)
    elif action >= NAME:
        state.matching = r.suit_cards(action - NAME) | EIGHTS
        r.announce(state, NAMES, seat, action - NAME)
    else:
        cover(state, action)
        state.hand[seat] ^= state.top
        state.hand_sizes[seat] -= 1
        r.announce(state, PLAYS, seat, state.top)
    if state.hand[seat] == 0 or state.passes == state.seats:
        score(state)
    elif state.matching:
        state.turn = (seat + 1) % state.seats


@r.compiled
def score(state):
    for seat in range(state.seats):
        points, cards = 0, state.hand[seat]
        while cards:
            points += PENALTIES[r.lowest_card(cards) // 4]
            cards &= cards - 1
        state.scores[seat] -= points
        state.payoffs[seat] -= points
        for each in range(state.seats):  # less the table's mean, so that equals get 0
            state.payoffs[each] += points / state.seats
    state.turn = r.OVER


def resample(state, seat, rng):
    """All that `seat` cannot see is zero. Fill it in with what it could be."""
    rest = r.ALL_CARDS & ~state.pile & ~(state.hand[seat] if seat >= 0 else 0)
    for other in range(state.seats):
        if other != seat:
            state.hand[other] = r.draw_cards(rest, state.hand_sizes[other], rng)
            rest ^= state.hand[other]
    stack(state, rest, rng)


class CrazyEights(r.Game):
    """Be the first to get rid of your cards."""

    how_to_play = """
        Play a card of the top card's suit or rank, or an eight, after which you name a suit. If you
        cannot, draw until you can; with no stock left, pass. When a hand is empty or all pass, the
        cards still held cost 50 for an eight, 10 for a picture, 1 for an ace, or else their pips.
    """
    rules = r.Rules(
        "crazy-eights",
        fields=FIELDS,
        rotate=rotate,
        shuffle=shuffle,
        begin=begin,
        legal=legal,
        apply=apply,
        resample=resample,
        max_seats=MAX_SEATS,
    )
    accepts = {"seats": r.Number(2, "How many play.", 2, MAX_SEATS)}  # noqa: RUF012
    actions = (*r.CARD_ACTIONS, "draw", "pass", *SUITS)
    events = (
        r.EventKind("deal", "is dealt {}", r.cards_in),
        r.EventKind("upcard", "The top card is {}", r.cards_in),
        r.EventKind("play", "plays {}", r.cards_in),
        r.EventKind("suit", "names {}", SUITS.__getitem__),
        r.EventKind("draw", "draws"),
        r.EventKind("card", "gets {}", r.cards_in),
        r.EventKind("pass", "passes"),
    )
