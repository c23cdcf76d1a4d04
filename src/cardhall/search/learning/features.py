"""Features of any game, from what it declares: its fields, its sets of cards and its actions.

Each describer takes a concealed position with its menu, and adds to the notes. Seats are counted
from the viewer's left, and cards by how they stand to a move's card, so that what is learned in
one seat or suit serves in the others.
"""

import numpy as np

from cardhall.core.card_sets import ALL_CARDS
from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.jit.bits import count_bits, highest_bit, lowest_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.jit.intrinsics import number_at, word_at
from cardhall.jit.streams import STREAM
from cardhall.search.learning import notes as n
from cardhall.search.learning.notes import POSITION, add_row, inlined
from cardhall.tricks.sets import suit_cards

_BUCKETS, _COUNTS = 48, 4
_ACTIONS = n.GROUPS * n.GROUP_SIZE * n.VALUES
_VERBS = _ACTIONS + n.MAX_ACTIONS
_SEATS = _VERBS + n.MAX_ACTIONS
_MOVES_AGAIN = _SEATS + MAX_SEATS
_EVENTS = _MOVES_AGAIN + 2
_SETS = _EVENTS + n.MAX_EVENT_KINDS * MAX_SEATS * _COUNTS
# The rows of a set, and then of a number.
_SIZE, _SUITS, _IN_SUIT, _OF_RANK, _ROWS_A_SET = 52, 84, 148, 212, 244
_AS_SEAT, _AFTER, _CHANGE, _ROWS_A_NUMBER = 48, 64, 112, 160
_PAIRS = _SETS + (n.MAX_SETS + 1) * _ROWS_A_SET
_NUMBERS = _PAIRS + n.MAX_PAIRS * 2 * _BUCKETS

_ANY_STREAM = np.array([([1, 2, 3, 4],)], STREAM)
_ANY_STREAM["words"] *= np.uint64(0x9E3779B97F4A7C15)


def row_count(numbers: int) -> int:
    return _NUMBERS + numbers * _ROWS_A_NUMBER


@inlined
def few(cards: int) -> int:
    """How many, up to three: two of these make one feature."""
    count: int = min(count_bits(cards), 3)
    return count


@inlined
def _bucket(number: int) -> int:
    """Exact from -4 to 15. Beyond, four steps double a number, or one if it is negative."""
    if -4 <= number < 16:
        return number + 12
    size = abs(number)
    octave = highest_bit(size)
    if number < 0:
        return max(9 - octave, 0)
    return min(12 + 4 * octave + (size >> octave - 2 & 3), _BUCKETS - 1)


@inlined
def _offset(place: Record, seat: int, seats: int) -> int:
    other = seat + place.turns
    return widen(place.offset + place.step * (other - seats * (other >= seats)))


@inlined
def _number(record: Record, place: Record, seat: int) -> int:
    offset, spare = _offset(place, seat, record.seats), 64 - 8 * widen(place.size)
    if place.kind == ord("f"):
        return widen(4 * number_at(record, offset, ord("f"), widen(place.size)))
    return widen(word_at(record, offset) << spare >> spare)


@compiled(_nrt=False)
def describe_fields(position: Record, notes: Record) -> None:
    """The seat, each number that is not zero, the gaps between some, and each move's action."""
    seat, seats = widen(position.turn), widen(position.seats)
    add_row(notes, POSITION, _SEATS + seat)
    for index in range(notes.number_count):
        place, first = notes.numbers[index], _NUMBERS + index * _ROWS_A_NUMBER
        notes.before[index] = number = _number(position, place, seat)
        if number:
            add_row(notes, POSITION, first + _bucket(number))
        if place.alone and 0 <= number < seats and place.kind != ord("b"):
            add_row(notes, POSITION, first + _AS_SEAT + number - seat + seats * (number < seat))
    for index in range(notes.pair_count):
        gap = notes.before[notes.pairs[index, 0]] - notes.before[notes.pairs[index, 1]]
        if gap and notes.pairs[index, 2] <= seats:
            first = _PAIRS + (2 * index + (gap < 0)) * _BUCKETS
            add_row(notes, POSITION, first + _bucket(abs(gap)))
    for move in range(position.move_count):
        action = min(position.moves[move], n.MAX_ACTIONS - 1)
        add_row(notes, move, _ACTIONS + action)
        add_row(notes, move, _VERBS + notes.verbs[action])


@compiled(_nrt=False)
def describe_events(position: Record, notes: Record) -> None:
    """How often each seat has done each thing, since a position may not tell how it arose."""
    seat, seats = widen(position.turn), widen(position.seats)
    for kind in range(notes.event_kinds):
        for other in range(seats):
            count = widen(notes.counts[kind, other])
            if count:
                left = other - seat + seats * (other < seat)
                first = _EVENTS + (kind * MAX_SEATS + left) * _COUNTS
                add_row(notes, POSITION, first + min(count, _COUNTS) - 1)


@compiled
def describe_changes(position: Record, notes: Record) -> None:
    """What each move does to the public numbers. It follows `describe_fields`.

    It is tried in one world that fits the view, and the same for equal views, so nothing leaks.
    """
    if position.move_count == 0:
        return
    seat, rng = widen(position.turn), engine.blank_like(_ANY_STREAM[0])
    rng.words[:] = _ANY_STREAM[0].words
    world, after = engine.blank_like(position), engine.blank_like(position)
    engine.copy_position(position, world)
    engine.resample(world, seat, rng)
    for move in range(position.move_count):
        engine.copy_position(world, after)
        engine.apply(after, position.moves[move])
        add_row(notes, move, _MOVES_AGAIN + (after.turn == seat))
        for index in range(notes.number_count):
            place, first = notes.numbers[index], _NUMBERS + index * _ROWS_A_NUMBER
            if place.public:
                old, new = notes.before[index], _number(after, place, seat)
                if new != old:
                    add_row(notes, move, first + _AFTER + _bucket(new))
                    add_row(notes, move, first + _CHANGE + _bucket(new - old))


@inlined
def _describe_set(position: Record, notes: Record, first: int, cards: int, held: bool) -> None:
    add_row(notes, POSITION, first + _SIZE + min(count_bits(cards), 31))
    for suit in range(4):
        add_row(notes, POSITION, first + _SUITS + 16 * suit + count_bits(cards & suit_cards(suit)))
    rest = cards if held or count_bits(cards) <= 2 else 0
    while rest:
        add_row(notes, POSITION, first + lowest_bit(rest))
        rest &= rest - 1
    for move in range(position.move_count):
        card = widen(notes.cards[min(position.moves[move], n.MAX_ACTIONS - 1)])
        if card >= 0:
            bit, suited = 1 << card, cards & suit_cards(card)
            under, over = suited & bit - 1, suited & -2 * bit
            neighbours = (under & bit >> 4 != 0) + 2 * (over & bit << 4 != 0)
            add_row(notes, move, first + _IN_SUIT + few(under) + 4 * few(over) + 16 * neighbours)
            of_rank = count_bits(cards & ~bit & 15 << (card & ~3))
            others = min(count_bits(suited & ~bit), 3)
            add_row(notes, move, first + _OF_RANK + of_rank + 4 * (cards & bit != 0) + 8 * others)


@compiled(_nrt=False)
def describe_cards(position: Record, notes: Record) -> None:
    """Each set of cards, and the cards in none: by suit, and beside the card of each move."""
    unseen = ALL_CARDS
    for index in range(notes.set_count):
        place = notes.sets[index]
        cards = word_at(position, _offset(place, position.turn, position.seats)) & ALL_CARDS
        unseen &= ~cards
        if cards:
            _describe_set(position, notes, _SETS + index * _ROWS_A_SET, cards, not place.public)
    _describe_set(position, notes, _SETS + n.MAX_SETS * _ROWS_A_SET, unseen, False)
