"""Rewrites the order of Omaha's and short deck's starting hands, in about two CPU minutes."""

import numpy as np

from cardhall.jit.streams import stream
from cardhall.poker.equities.range_draws import DRAWS
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.combos import FULL_DECK
from cardhall.poker.variants import deals, showdown
from cardhall.poker.variants.rankings import OMAHAS, RANKINGS, SHORT_DECKS
from cardhall.poker.variants.starting_hands import STRENGTHS, least_strength, suit_classes

TABLES = {
    "high": ("omaha", 40_000),
    "hi_lo": ("omaha-hi-lo", 30_000),
    "short": ("short-deck", 1_000_000),
}
NO_RANGES = np.empty(0, DRAWS), (np.empty(0, np.int64), np.empty((0, 2), np.int64)), 0.0


def strength(ranking, hand, trials):
    left_out = FULL_DECK & ~mask_of(ranking.deck)
    if hand & left_out:
        return 0
    hands, totals = np.array([hand, 0, 0, 0]), np.zeros((4, showdown.COLUMNS))
    deals.sample(ranking.code, hands, 0, left_out, *NO_RANGES, trials, stream(0, "order"), totals)
    return round(65_535 * totals[0, showdown.SHARE] / showdown.POT / trials)


def add_percentiles(found):
    """By a ranking's code, so that a bot need not list every hand to place its own."""
    table = np.zeros((max(each.code for each in SHORT_DECKS) + 1, 99), np.int32)
    for ranking in OMAHAS + SHORT_DECKS:
        table[ranking.code] = [least_strength(ranking, place / 100) for place in range(1, 100)]
    np.savez_compressed(STRENGTHS, **found, percentiles=table)


if __name__ == "__main__":
    found = {}
    for name, (game, trials) in TABLES.items():
        hands = suit_classes(RANKINGS[game].hole_cards)[0].tolist()
        found[name] = np.array([strength(RANKINGS[game], h, trials) for h in hands], np.uint16)
    np.savez_compressed(STRENGTHS, **found)
    add_percentiles(found)
