"""The strength of Omaha and short-deck hands, for one hand or a vector of them, without a branch.

An Omaha hand is not tried in its sixty ways. Its category follows from which ranks the hole and the
board each hold once, twice or three times. Scores are laid out as those of `evaluator.scoring`.
"""

from typing import NamedTuple

from cardhall.jit.bits import count_bits
from cardhall.jit.compiler import compiled
from cardhall.jit.simd import Lanes, lanewise, where
from cardhall.poker.evaluator import scoring as s
from cardhall.poker.evaluator.simd_scoring import best_five, packed

HOLE_CARDS, SHORT_DECK, HI_LO, TRIPS_HIGH = 7, 8, 16, 32
"""Compiled code takes a ranking as one number: how many hole cards, and these flags."""
SIX = 4
"""A short deck's lowest rank."""


class Board(NamedTuple):
    """What every Omaha hand needs to know of a board. Sets of ranks are flipped, but for `low`."""

    once: Lanes
    twice: Lanes
    thrice: Lanes
    suited: Lanes
    """The ranks of the suit of which it has three."""
    runs: Lanes
    """The tops of the straights to which it can give three cards."""
    suited_runs: Lanes
    low: Lanes
    clubs: Lanes
    """Every rank if this is that suit, and otherwise none."""
    diamonds: Lanes
    hearts: Lanes
    spades: Lanes


def _flip(ranks: Lanes) -> Lanes:
    """Puts the ace in the lowest bit, where it is cheap to find, or back again."""
    return ranks.reverse_bits() >> 3


def _first(ranks: Lanes) -> Lanes:
    return ranks & ~(ranks - 1)


def _rest(ranks: Lanes) -> Lanes:
    return ranks & ranks - 1


def _keep(ranks: Lanes, count: Lanes | int, most: int = 3) -> Lanes:
    """The first `count` of the ranks. `most` bounds a count that differs by lane."""
    left = ranks
    for step in range(count if isinstance(count, int) else most):
        left = _rest(left) if isinstance(count, int) else where(count > step, _rest(left), left)
    return ranks ^ left


def _in_straights(ranks: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """The tops of the straights in which these ranks fill two places, three, and all five."""
    a = ranks | (ranks & 1) << 13  # the ace also stands below the deuce
    b, c, d, e = (a >> step for step in range(1, 5))
    odd, pair = a ^ b ^ c, a & b | (a ^ b) & c
    second_pair = odd & d | (odd ^ d) & e
    two = pair | second_pair
    return two, pair & second_pair | two & (odd ^ d ^ e), a & b & c & d & e


def _low_ranks(ranks: Lanes) -> Lanes:
    """From the ace, in the lowest bit, up to the eight."""
    return (ranks << 1 | ranks >> 12) & 0xFF


def read_board(suits: list[Lanes], least_suited: Lanes | int = 3) -> Board:
    """With a `least_suited` above 5, nobody makes a flush on it."""
    c, d, h, p = suits
    is_suit = [where(suit.count_bits() >= least_suited, s.ALL_RANKS, c.like(0)) for suit in suits]
    ranks = c | d | h | p
    once, suited = _flip(ranks), _flip(_of_suit(suits, is_suit))
    return Board(
        once,
        _flip(c & d | h & p | (c | d) & (h | p)),
        _flip(c & d & (h | p) | h & p & (c | d)),
        suited,
        _in_straights(once)[1],
        _in_straights(suited)[1],
        _low_ranks(ranks),
        *is_suit,
    )


def _of_suit(suits: list[Lanes], is_suit: list[Lanes]) -> Lanes:
    c, d, h, p = (suit & chosen for suit, chosen in zip(suits, is_suit, strict=True))
    return c | d | h | p


def omaha_lanes(hole: list[Lanes], board: Board) -> Lanes:
    """The best of exactly two hole cards with three of a board of 3 to 5."""
    c, d, h, p = hole
    once, twice = _flip(c | d | h | p), _flip(c & d | h & p | (c | d) & (h | p))
    category, made, kickers = _by_repeats(once, twice, board)

    suited = _flip(_of_suit(hole, list(board[-4:])))
    flush = _rest(suited) != 0
    ours, theirs = where(flush, suited, once), where(flush, board.suited, board.once)
    tops = _in_straights(ours)[0] & _in_straights(ours | theirs)[2]
    top = _first(tops & where(flush, board.suited_runs, board.runs))
    by_suit = where(top != 0, s.STRAIGHT_FLUSH, once.like(s.FLUSH))
    unpaired = where(flush, by_suit, where(top != 0, s.STRAIGHT, once.like(s.HIGH_CARD)))
    better = unpaired > category
    made = where(better, where(top != 0, top, _keep(ours, 2) | _keep(theirs, 3)), made)
    return packed(where(better, unpaired, category), _flip(made), _flip(where(better, 0, kickers)))


def _by_repeats(once: Lanes, twice: Lanes, board: Board) -> tuple[Lanes, Lanes, Lanes]:
    """The category, the ranks that make it and the kickers, were there no straights or flushes."""
    hits = once & board.once
    pocket, shared = _first(twice), _first(board.twice)
    made = _first(hits | twice | board.twice)
    category = (made != 0).cast(16)
    size = category << 1

    # A pocket pair uses both hole cards, so only a pair on the board can join it.
    upper = _first(hits | where(shared != 0, pocket, 0))
    lower = where(upper == pocket, shared, _first(_rest(hits) | shared))
    sets, trips = twice & board.once, once & board.twice
    three, four = sets | trips | board.thrice, twice & board.twice | once & board.thrice
    full = where(shared != 0, sets, 0) | where(_rest(hits) != 0, trips, 0)
    full |= where(pocket != 0, board.thrice, 0)
    for holds, kind, ranks, cards in (
        ((upper != 0) & (lower != 0), s.TWO_PAIR, upper | lower, 4),
        (three != 0, s.TRIPS, _first(three), 3),
        (full != 0, s.FULL_HOUSE, _first(full), 3),
        (four != 0, s.QUADS, _first(four), 4),
    ):
        category, made = where(holds, kind, category), where(holds, ranks, made)
        size = where(holds, cards, size)

    # The board gives as many of those cards as it can, and each side's kickers make up its share.
    parts = made & board.once, _rest(made & board.once), made & board.twice, made & board.thrice
    used = sum([(part != 0).cast(16) for part in parts], once.like(0))
    kickers = _keep(once & ~made, used + 2 - size, 2)
    kickers |= _keep(board.once & ~made, once.like(3) - used)
    pairs = where(parts[3] != 0, twice, where(parts[2] != 0, hits & ~made, board.twice))
    return category, made, where(category == s.FULL_HOUSE, _first(pairs), kickers)


def low_lanes(hole: list[Lanes], board: Board) -> Lanes:
    """From 1 to 255 for a low of eight or better, the best highest, and 0 for none."""
    ours, theirs = _low_ranks(hole[0] | hole[1] | hole[2] | hole[3]), board.low
    usable = _keep(ours & ~theirs, 2) | _keep(theirs & ~ours, 3) | ours & theirs
    four = _keep(usable, 4)
    return where(usable != four, (four | _first(usable ^ four)) ^ 0xFF, 0)


def short_deck_lanes(
    suits: list[Lanes], size: Lanes, flush_size: Lanes | int, ranking: Lanes
) -> Lanes:
    """Here a category's number is its place in this game's order."""
    trips_high = (ranking & TRIPS_HIGH != 0).cast(16)
    raised = where(trips_high != 0, s.TRIPS, trips_high.like(s.STRAIGHT_FLUSH))
    category, made, kickers = best_five(suits, size.cast(16), flush_size, SIX, raised)
    trips, straight, flush, full = (
        (category == kind).cast(16) for kind in (s.TRIPS, s.STRAIGHT, s.FLUSH, s.FULL_HOUSE)
    )
    return packed(category + flush - full + (trips - straight) * trips_high, made, kickers)


def _suits(mask: Lanes) -> list[Lanes]:
    return [(mask >> shift).cast(16) for shift in range(0, 64, 16)]


@lanewise
def _omaha(hole: Lanes, board: Lanes) -> Lanes:
    return omaha_lanes(_suits(hole), read_board(_suits(board)))


@lanewise
def _low(hole: Lanes, board: Lanes) -> Lanes:
    return low_lanes(_suits(hole), read_board(_suits(board)))


@lanewise
def _short_deck(cards: Lanes, size: Lanes, ranking: Lanes) -> Lanes:
    return short_deck_lanes(_suits(cards), size, 5, ranking)


@compiled
def score(ranking: int, hole: int, board: int, low: bool) -> int:
    """One hand's high or low, from masks of `card_bit`s, from the flop on. The highest wins."""
    if ranking & SHORT_DECK:
        return _short_deck(hole | board, count_bits(hole | board), ranking)  # type: ignore[no-any-return]
    return _low(hole, board) if low else _omaha(hole, board)  # type: ignore[no-any-return]
