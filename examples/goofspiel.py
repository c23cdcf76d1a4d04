"""Goofspiel, as an example of a game in one file. Try it:

cardhall match examples/goofspiel.py ismcts random
cardhall play examples/goofspiel.py

Each seat holds the cards 1 to 7. Prizes of 1 to 7 are turned up in a random order, and both seats
bid a card for each in secret. The higher bid takes the prize; on a tie nobody does.
"""

import numpy as np

from cardhall.rules import (
    NOBODY,
    OVER,
    EventKind,
    Game,
    Rules,
    View,
    announce,
    below,
    compiled,
    hidden,
    offer,
    own,
    permute,
    public,
    whisper,
)

CARDS = 7
OFFERED, BIDS, CHOOSES, SHOWS, TAKES = range(5)  # indexes of Goofspiel.events

FIELDS = {
    "prize": public(np.int8),
    "scores": public(np.int16, 2),
    "turned": public(np.bool_, CARDS),  # by prize, from 1
    "spent": public(np.bool_, 2, CARDS),  # by seat and card, once both bids are shown
    "bid": own(np.int8),  # 0 until the seat has bid, and in the other seat's view
    "pile": hidden(np.int8, CARDS),  # the prizes to come, from the top
}


@compiled
def shuffle_prizes(state, rng):
    count = 0
    for prize in range(1, CARDS + 1):
        if not state.turned[prize - 1]:
            state.pile[count] = prize
            count += 1
    permute(rng, state.pile[:count])


@compiled
def turn_prize(state):
    state.prize = state.pile[0]
    for place in range(CARDS - 1):
        state.pile[place] = state.pile[place + 1]
    state.turned[state.prize - 1] = True
    announce(state, OFFERED, NOBODY, state.prize)
    state.turn = 0


def legal(state):
    for card in range(CARDS):
        if not state.spent[state.turn, card]:
            offer(state, card)  # an index of Goofspiel.actions


def apply(state, action):
    seat = state.turn
    state.bid[seat] = action + 1
    announce(state, BIDS, seat, 0)
    whisper(state, CHOOSES, seat, state.bid[seat])
    if seat == 0:
        state.turn = 1
        return
    show_bids(state)
    if state.turned.all():
        state.payoffs[0] = state.scores[0] - state.scores[1]
        state.payoffs[1] = -state.payoffs[0]
        state.turn = OVER
    else:
        turn_prize(state)


@compiled
def show_bids(state):
    for seat in range(2):
        announce(state, SHOWS, seat, state.bid[seat])
        state.spent[seat, state.bid[seat] - 1] = True
    if state.bid[0] != state.bid[1]:
        winner = 0 if state.bid[0] > state.bid[1] else 1
        state.scores[winner] += state.prize
        announce(state, TAKES, winner, state.prize)
    state.bid[0] = state.bid[1] = 0


def resample(state, seat, rng):
    """All that `seat` cannot see is zero. Fill it in with what it could be."""
    shuffle_prizes(state, rng)
    while state.turn == 1 and state.bid[0] == 0:
        card = below(rng, CARDS)
        if not state.spent[0, card]:
            state.bid[0] = card + 1


class GoofspielView(View):
    @property
    def hand(self):
        spent = () if self.seat is None else self.spent[self.seat]
        return tuple(card for card, gone in enumerate(spent, 1) if not gone)

    def summary(self, names=None):
        hand = " ".join(map(str, self.hand))
        return f"prize {self.prize} · scores {self.scores[0]} to {self.scores[1]} · hand {hand}"


class Goofspiel(Game):
    """Two seats bid cards in secret for prizes."""

    rules = Rules(
        "goofspiel",
        fields=FIELDS,
        shuffle=shuffle_prizes,
        begin=turn_prize,
        legal=legal,
        apply=apply,
        resample=resample,
        max_seats=2,
        max_moves=CARDS,
    )
    view_type = GoofspielView
    actions = tuple(f"bid {card}" for card in range(1, CARDS + 1))
    events = (
        EventKind("prize", "The prize is {}"),
        EventKind("bid", "puts a card face down"),
        EventKind("choose", "bids {}"),
        EventKind("show", "shows {}"),
        EventKind("take", "takes {}"),
    )
