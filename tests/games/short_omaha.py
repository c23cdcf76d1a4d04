"""A poker game that differs from hold'em in all that a Variant declares."""

from itertools import combinations

from cardhall import poker
from cardhall.core.cards import CARDS
from cardhall.jit.compiler import compiled
from cardhall.poker.evaluator.scoring import score_mask
from cardhall.poker_table.game import PokerGame
from cardhall.poker_table.variant import Variant


@compiled
def _without_two(cards, pair):
    """The set less its pair of members with this number, from 0 to 9."""
    first = cards
    while first:
        second = first & first - 1
        while second:
            if pair == 0:
                return cards ^ (first & -first) ^ (second & -second)
            pair -= 1
            second &= second - 1
        first &= first - 1
    return 0


def score(hole, board):
    best = 0
    for ours in range(6):
        for shared in range(10):
            best = max(best, score_mask(_without_two(hole, ours) | _without_two(board, shared)))
    return best


def made_hand(hole, board):
    fives = (two + three for two in combinations(hole, 2) for three in combinations(board, 3))
    return max(map(poker.evaluate, fives))


class ShortOmaha(PokerGame):
    """Sixes and up, and four cards each, of which exactly two play."""

    variant = Variant(
        name="short-omaha",
        title="short Omaha",
        deck=CARDS[16:],
        hole_cards=4,
        score=score,
        made_hand=made_hand,
        phh_codes={"pot-limit": "PO"},
        site_name="omaha",
    )
