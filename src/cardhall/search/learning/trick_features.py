"""Features of a game with `trick_fields`: a card by what can beat it, and a suit by its role."""

from cardhall.core.card_sets import ALL_CARDS
from cardhall.jit.bits import count_bits, highest_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.search.learning.features import few
from cardhall.search.learning.notes import MAX_ACTIONS, OWN_GROUPS, POSITION, inlined, note
from cardhall.tricks.play import CARD_ACTIONS, trick_fields
from cardhall.tricks.sets import suit_cards

DESCRIBED = trick_fields(1).keys() - {"tricks"}
"""The fields that need no other features."""

# Groups. A suit has one by its role, and a move by what is being done with its card.
_HAND, _TRUMPS, _PLAIN_SUIT, _NAMED_SUIT = range(OWN_GROUPS, OWN_GROUPS + 4)
_LEADING, _FOLLOWING, _DISCARDING, _OTHER_USE = range(_NAMED_SUIT + 4, _NAMED_SUIT + 8)
_PLAYS = len(CARD_ACTIONS)


@inlined
def _below(cards: int) -> int:
    """Every card under the lowest of these, or none if there are none."""
    return ((cards & -cards) - 1) * (cards != 0)


@inlined
def _above(cards: int) -> int:
    above: int = -2 << highest_bit(cards | 1)
    return above


@inlined
def _honours(cards: int, suit: int) -> int:
    """A bit each for the suit's jack, queen, king and ace."""
    top = cards >> 36 + suit
    return top & 1 | top >> 3 & 2 | top >> 6 & 4 | top >> 9 & 8


@compiled(_nrt=False)
def describe_tricks(position: Record, notes: Record) -> None:
    seat, seats, trumps, led = widen(position.turn), position.seats, position.trumps, position.led
    hand, out, trick = position.hand[seat], ALL_CARDS & ~position.hand[seat], position.trick
    for other in range(seats):
        out &= ~position.played[other]
    # What the seats yet to play may hold, and by suit, how many of them have none.
    to_play, later, lacking, ruffs = seats - 1 - count_bits(trick), 0, 0, 0
    for step in range(1, to_play + 1):
        cards = out & ~position.voids[seat + step - seats * (seat + step >= seats)]
        later |= cards
        for suit in range(4):
            if not cards & suit_cards(suit):
                lacking += 1 << 4 * suit
                ruffs |= (cards & trumps != 0) << suit
    winners = exits = voids = 0
    for suit in range(4):
        mine, theirs = hand & suit_cards(suit), out & suit_cards(suit)
        top, bottom = mine & _above(theirs), mine & _below(theirs)
        winners, exits, voids = winners | top, exits | bottom, voids + (mine == 0)
        group = (
            _NAMED_SUIT + suit if trumps == 0 else _TRUMPS if trumps >> suit & 1 else _PLAIN_SUIT
        )
        of_suit = (
            count_bits(mine),
            count_bits(theirs),
            few(top) + 4 * few(bottom),
            _honours(mine, suit),
            _honours(theirs, suit),
            _honours(trick, suit),
            count_bits(theirs & _above(mine)) if mine else 15,
            count_bits(theirs & _below(mine)) if mine else 15,
            few(mine & -1 << 24 & (1 << 36) - 1) + 4 * few(trick & suit_cards(suit)),
        )
        note(notes, POSITION, group, of_suit)
    top_card = widen(position.top_card)
    beaters = (suit_cards(top_card) & -2 << top_card | trumps & ~suit_cards(top_card)) * (led != 0)
    leader = position.top_seat - seat + seats * (position.top_seat < seat)
    of_hand = (
        count_bits(hand),
        to_play + 8 * (hand & led != 0),
        leader * (led != 0),
        count_bits(winners & ~trumps),
        count_bits(exits & ~trumps),
        voids + 4 * (led & trumps != 0) + 8 * (led != 0 and trumps >> top_card & 1),
        count_bits(later & beaters & suit_cards(top_card)),
    )
    note(notes, POSITION, _HAND, of_hand)
    playing = _FOLLOWING if hand & led else _DISCARDING if led else _LEADING
    for move in range(position.move_count):
        card = widen(notes.cards[min(position.moves[move], MAX_ACTIONS - 1)])
        if card < 0:
            continue
        bit, suit = 1 << card, suit_cards(card)
        mine, theirs, under, over = hand & suit, out & suit, bit - 1, -2 * bit
        rest, wins, is_trump = mine & ~bit, beaters & bit != 0, trumps & bit != 0
        role = (card & 3) if trumps == 0 else is_trump + 2 * (ruffs >> (card & 3) & 1)
        of_card = (
            role + 4 * wins + 8 * (to_play == 0),
            count_bits(theirs & under),
            count_bits(theirs & over),
            count_bits(mine),
            few(mine & under) + 4 * few(mine & over),
            count_bits(theirs),
            few(theirs & _below(rest)) + 4 * few(theirs & _below(rest & rest - 1)),
            min(lacking >> 4 * (card & 3) & 15, 3) + 4 * (later & suit & over != 0) + 8 * wins,
            few(theirs & _above(rest)) + 4 * role,
            _honours(theirs & over, card & 3),
            _honours((theirs | trick) & under, card & 3),
        )
        note(notes, move, playing if position.moves[move] < _PLAYS else _OTHER_USE, of_card)
