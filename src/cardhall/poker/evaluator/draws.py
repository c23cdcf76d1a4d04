"""What a hand has now, what it may become, and the cards that would improve it."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from cardhall.core.cards import CARDS, Card, Cards, refuse_repeats
from cardhall.poker.equities.calculator import enumerate_all
from cardhall.poker.equities.plans import Matchups
from cardhall.poker.equities.results import category_shares
from cardhall.poker.equities.spots import Player, read_cards, read_spot
from cardhall.poker.evaluator import scoring
from cardhall.poker.evaluator.categories import CATEGORIES, category_index
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.combos import HIGH_CARDS, LOW_CARDS
from cardhall.support.errors import CardhallError

_BY_REPEATS = {
    (2,): scoring.PAIR,
    (2, 2): scoring.TWO_PAIR,
    (3,): scoring.TRIPS,
    (4,): scoring.QUADS,
}


def chances(
    hand: Player = "random", *, board: Cards = "", dead: Cards = "", by_river: bool = False
) -> dict[str, float]:
    """The exact chance of each category that a hand or a range has now, or will by the river.

    >>> round(chances("AsKs", board="Qs7s2d", by_river=True)["flush"], 2)
    0.35
    """
    shown = read_cards("the board", board)
    spot = read_spot([hand], shown, read_cards("the dead cards", dead))
    if by_river:
        return category_shares(enumerate_all(Matchups(spot), 1, None)[0][0].tolist())
    weights, totals = spot.all_ranges()[0], [0.0] * len(CATEGORIES)
    for combo in np.flatnonzero(weights).tolist():
        cards = (*shown, CARDS[HIGH_CARDS[combo]], CARDS[LOW_CARDS[combo]])
        totals[category_of(cards)] += float(weights[combo])
    return category_shares(totals)


def outs(
    hand: Cards, *, board: Cards, against: Iterable[Cards] = (), dead: Cards = ""
) -> tuple[Card, ...]:
    """The next cards that help, on the flop or the turn.

    Against known hands, those are the cards that take the hand from behind to the lead or a share
    of it. Otherwise they lift it to a higher category, and not merely by improving the board.

    >>> len(outs("AsKs", board="Qs7s2d", against=["QhJh"]))
    15
    """
    own, shown = _two_cards("the hand", hand), read_cards("the board", board)
    listed = [against] if isinstance(against, str) else against
    rivals = [_two_cards("an opponent's hand", each) for each in listed]
    if len(shown) not in (3, 4):
        raise CardhallError(f"outs need a board of 3 or 4 cards, not {len(shown)}")
    seen = [*own, *shown, *read_cards("the dead cards", dead), *(c for r in rivals for c in r)]
    refuse_repeats(seen)
    unseen = [card for card in reversed(CARDS) if card not in seen]
    if not rivals:
        return tuple(card for card in unseen if _improves(own, shown, card))
    if _leads(own, rivals, shown):
        return ()
    return tuple(card for card in unseen if _leads(own, rivals, (*shown, card)))


def _two_cards(name: str, hand: Cards) -> tuple[Card, ...]:
    cards = read_cards(name, hand)
    if len(cards) != 2:
        raise CardhallError(f"{name} must be two cards, not {len(cards)}")
    return cards


def _leads(own: tuple[Card, ...], rivals: list[tuple[Card, ...]], board: tuple[Card, ...]) -> bool:
    score, *others = (scoring.score_mask(mask_of(hand + board)) for hand in (own, *rivals))
    return score >= max(others)


def _improves(own: tuple[Card, ...], board: tuple[Card, ...], card: Card) -> bool:
    after = category_of((*own, *board, card))
    if after <= max(category_of(own + board), category_of((*board, card))):
        return False
    return after > scoring.TRIPS or card.rank in (own[0].rank, own[1].rank)


def category_of(cards: tuple[Card, ...]) -> int:
    if len(cards) >= 5:
        return category_index(scoring.score_mask(mask_of(cards)))
    repeats = tuple(count for count in Counter(card.rank for card in cards).values() if count > 1)
    return _BY_REPEATS.get(repeats, scoring.HIGH_CARD)
