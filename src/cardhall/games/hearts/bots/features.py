"""What the network is told of a Hearts position: only what the seat to act can see.

A change here needs a new `best.policy`, from `cardhall train hearts`.
"""

from cardhall.core.card_sets import card_set
from cardhall.games.hearts import record as r
from cardhall.games.hearts.turns import still_out
from cardhall.jit.bits import count_bits
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.search.learning.features import few
from cardhall.search.learning.notes import POSITION, note
from cardhall.tricks.sets import CLUBS, DIAMONDS, HEARTS, SPADES, highest_card, suit_cards

# The group of a position. That of its moves is _MOVES more.
_PASSING, _LEADING, _FOLLOWING, _DISCARDING, _MOVES = range(5)
_LOW_SPADES = SPADES & ~r.QUEEN & ~r.HIGH_SPADES
_JACK_CATCHERS = card_set("Qd Kd Ad")
_FROM_QUEEN_UP, _UP_TO_FIVE = -card_set("Qc"), card_set("6c") - 1


@compiled(forceinline=True)
def _below(cards: int) -> int:
    """Every card under the lowest of these, or none if there are none."""
    return ((cards & -cards) - 1) * (cards != 0)


@compiled(forceinline=True)
def _above(cards: int) -> int:
    return -2 << highest_card(cards | 1)


@compiled(forceinline=True)
def _where(state: Record, card: int, hand: int, out: int) -> int:
    """0 if the card is gone, 1 if it is in this hand, 2 in the trick and 3 in another hand."""
    place: int = (hand & card != 0) + 2 * (state.trick & card != 0) + 3 * (out & card != 0)
    return place


@compiled
def _describe_pass(state: Record, notes: Record, hand: int, out: int) -> None:
    clubs, diamonds = count_bits(hand & CLUBS), count_bits(hand & DIAMONDS)
    passed, hearts = state.passed[state.turn], hand & HEARTS
    features = (
        count_bits(passed) + 4 * state.direction,
        count_bits(hand & _LOW_SPADES),
        count_bits(hand & r.HIGH_SPADES) + 4 * (hand & r.QUEEN != 0) + 8 * (passed & r.QUEEN != 0),
        count_bits(hearts),
        few(hearts & _FROM_QUEEN_UP) + 4 * few(hearts & _UP_TO_FIVE),
        min(clubs, diamonds),
        max(clubs, diamonds),
        count_bits(hand & _FROM_QUEEN_UP),
        count_bits(hand & _UP_TO_FIVE),
        (passed & HEARTS != 0) + 2 * _where(state, r.JACK, hand, out) * state.jack_of_diamonds,
    )
    note(notes, POSITION, _PASSING, features)


@compiled
def _describe_play(
    state: Record, notes: Record, group: int, hand: int, out: int, later: int
) -> None:
    seat, trick = widen(state.turn), state.trick
    takers = taker = taken = 0  # of points: while one seat has them all, it may shoot the moon
    for each in range(r.SEATS):
        if state.taken[each] & r.POINT_CARDS:
            takers, taker, taken = takers + 1, each, state.taken[each] & r.POINT_CARDS
    moon = 0 if takers == 0 else 5 if takers > 1 else 1 + (taker - seat & 3)
    moon += 6 * ((takers == 1) & (trick != 0) & (taker == state.top_seat))
    exits = winners = voids = 0
    for suit in range(4):
        mine, theirs = hand & suit_cards(suit), out & suit_cards(suit)
        exits += count_bits(mine & _below(theirs))
        winners += count_bits(mine & _above(theirs))
        voids += mine == 0
    hearts, their_hearts = hand & HEARTS, out & HEARTS
    queen = _where(state, r.QUEEN, hand, out)
    queen += state.direction * (out & state.passed[seat] & r.QUEEN != 0)
    features = (
        state.play_count >> 2,
        count_bits(trick) + 4 * (3 if trick & r.QUEEN else min(count_bits(trick & HEARTS), 2)),
        queen + 8 * (later & r.QUEEN != 0),
        moon,
        (1 + count_bits(taken & HEARTS) // 2 + 8 * (taken & r.QUEEN != 0)) * (takers == 1),
        3 * min(count_bits(hand & _LOW_SPADES), 4) + count_bits(hand & r.HIGH_SPADES),
        few(out & _LOW_SPADES) + 4 * count_bits(out & r.HIGH_SPADES),
        count_bits(hearts),
        count_bits(their_hearts),
        exits,
        winners,
        few(their_hearts & _below(hearts)) + 4 * few(their_hearts & _above(hearts)),
        state.broken + 2 * _where(state, r.JACK, hand, out) * state.jack_of_diamonds,
        count_bits(hand & _FROM_QUEEN_UP),
        voids + 4 * (later & state.led & _above(1 << state.top_card) != 0),
        count_bits(hand) - exits - winners,
    )
    note(notes, POSITION, group, features)


@compiled(forceinline=True)
def _kind(state: Record, bit: int, live: int) -> int:
    """What sort of card it is, given the cards that have not been taken."""
    if bit & HEARTS:
        return 1
    if bit & SPADES and live & r.QUEEN:
        return 2 + (bit == r.QUEEN) + 2 * (bit > r.QUEEN)
    if bit & (r.JACK | _JACK_CATCHERS) and live & r.JACK and state.jack_of_diamonds:
        return 5 + (bit != r.JACK)
    return 7 * (bit & CLUBS != 0 and state.play_count == 0)


@compiled
def describe(state: Record, notes: Record) -> None:
    seat, out = widen(state.turn), still_out(state)
    hand, given = state.hand[seat], state.passed[seat] & out
    # What the seats yet to play to this trick may hold; by suit, how many of them have none, and
    # whether one of those may throw the queen.
    later = lacking = 0
    for step in range(1, r.SEATS - count_bits(state.trick)):
        cards = out & ~state.voids[seat + step & 3] & ~(given * (step != state.direction))
        later |= cards
        for suit in range(4):
            if not cards & suit_cards(suit):
                lacking = lacking + (1 << 4 * suit) | (cards & r.QUEEN != 0) << 4 * suit + 2
    if state.to_pass:
        group = _PASSING
        _describe_pass(state, notes, hand, out)
    else:
        group = _FOLLOWING if hand & state.led else _DISCARDING if state.led else _LEADING
        _describe_play(state, notes, group, hand, out, later)
    for index in range(state.move_count):
        card = state.moves[index] - r.PASS * (group == _PASSING)
        bit, suit = 1 << card, suit_cards(card)
        mine, theirs, under, over = hand & suit, out & suit, bit - 1, -2 * bit
        rest, wins = mine ^ bit, (group == _FOLLOWING) & (card > state.top_card)
        features = (
            _kind(state, bit, hand | out | state.trick) + 8 * wins,
            count_bits(theirs & under),
            count_bits(theirs & over),
            count_bits(mine),
            few(mine & under) + 4 * few(mine & over),
            count_bits(theirs),
            few(theirs & _below(rest)) + 4 * few(theirs & _below(rest & rest - 1)),
            (lacking >> 4 * (card & 3) & 7) + 8 * (later & suit & over != 0),
            few(theirs & under) + 4 * few(theirs & over),
            few(theirs & _above(rest)) + 4 * (given & suit & under != 0) + 8 * (given & suit > bit),
        )
        note(notes, index, group + _MOVES, features)
