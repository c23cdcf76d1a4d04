"""The scores of `scoring.score_mask`, for a vector of hands and without a branch.

A hand is four lanes of 16 bits, one for each suit, so one AVX-512 instruction serves 32 hands.
"""

from cardhall.jit.simd import Lanes, where
from cardhall.poker.evaluator import scoring

HANDS_AT_ONCE = 32


def split_suits(masks: Lanes) -> list[Lanes]:
    return [masks.view(16)[suit::4] for suit in range(4)]


def score_lanes(suits: list[Lanes], size: Lanes | int = 7, flush_size: Lanes | int = 5) -> Lanes:
    """Scores of hands of `size` cards. A `flush_size` above 7 scores them by their ranks alone."""
    return packed(*best_five(suits, size, flush_size))


def best_five(
    suits: list[Lanes],
    size: Lanes | int,
    flush_size: Lanes | int,
    lowest: int = 0,
    above_straights: Lanes | None = None,
) -> tuple[Lanes, Lanes, Lanes]:
    """A score's three parts. A short deck has its own `lowest` rank, and may raise a category."""
    ranks = suits[0] | suits[1] | suits[2] | suits[3]
    category, made, kickers = _by_repeats(suits, ranks, ranks.like(size))

    # Seven cards with a straight or a flush hold neither quads nor a full house.
    suited = ranks.like(0)
    for suit in suits:
        suited = where(suit.count_bits() >= flush_size, suit, suited)
    flush = suited != 0
    top = _straight_top(where(flush, suited, ranks), lowest)
    straight = top != 0
    if above_straights is not None:
        straight &= flush | (category != above_straights)
    category = where(flush, scoring.FLUSH, category)
    run_category = where(flush, scoring.STRAIGHT_FLUSH, ranks.like(scoring.STRAIGHT))
    category = where(straight, run_category, category)
    made = where(straight, top, where(flush, _top_five(suited), made))
    return category, made, where(straight | flush, 0, kickers)


def packed(category: Lanes, made: Lanes, kickers: Lanes) -> Lanes:
    high = category << scoring.CATEGORY_SHIFT - 16 | made >> 16 - scoring.MADE_SHIFT
    low = made << scoring.MADE_SHIFT | kickers
    return high.cast(32) << 16 | low.cast(32)


def _by_repeats(suits: list[Lanes], ranks: Lanes, size: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """The category, the ranks that make it and the kickers, were there no straights or flushes."""
    c, d, h, s = suits
    twice = c & d | h & s | (c | d) & (h | s)
    thrice = c & d & (h | s) | h & s & (c | d)
    quads = c & d & h & s
    upper_pairs = _drop_lowest(twice)

    category = where(upper_pairs != 0, scoring.TWO_PAIR, (twice != 0).cast(16))
    made = where(_drop_lowest(upper_pairs) != 0, upper_pairs, twice)
    with_trips = where(upper_pairs != 0, scoring.FULL_HOUSE, ranks.like(scoring.TRIPS))
    category = where(quads != 0, scoring.QUADS, where(thrice != 0, with_trips, category))
    made = where(quads != 0, quads, where(thrice != 0, _drop_spare(thrice), made))

    # Each card past the fifth costs the lowest kicker, in every category, while two are left.
    kickers = where(category == scoring.FULL_HOUSE, twice, ranks) ^ made
    for surplus in (5, 6):
        kickers = where(size > surplus, _drop_spare(kickers), kickers)
    return category, made, kickers


def _straight_top(ranks: Lanes, lowest: int) -> Lanes:
    run = ranks << 1 | ranks >> 12 << lowest  # the ace also stands below the lowest rank
    two = run & run << 1
    tops = ranks & two & two << 2
    return tops & ~(tops >> 1)  # among seven cards, the tops of straights are adjacent


def _top_five(suited: Lanes) -> Lanes:
    count = suited.count_bits()
    for surplus in (5, 6):
        suited = where(count > surplus, _drop_lowest(suited), suited)
    return suited


def _drop_lowest(ranks: Lanes) -> Lanes:
    return ranks & ranks - 1


def _drop_spare(ranks: Lanes) -> Lanes:
    """Without the lowest rank, unless it is the only one."""
    rest = _drop_lowest(ranks)
    return where(rest != 0, rest, ranks)
