"""Sets of cards as the bits of an integer: bit `card.id` is set for each card in it."""

import functools

import numpy as np
from numpy.typing import DTypeLike

from cardhall.core.cards import CARDS, Card, Cards, parse_cards

CARD_SET = np.dtype(np.int64, metadata={"cards": True})
"""The type of a field that holds a set of cards. Views, logs and RL show it as cards."""
ALL_CARDS = 2 ** len(CARDS) - 1
"""The set of all 52 cards."""

_AS_HELD = sorted(CARDS, key=lambda card: (card.suit, -card.rank))


def card_set(cards: Cards) -> int:
    """The set of some cards: `card_set("Qs Jd")`."""
    return sum(1 << card.id for card in parse_cards(cards))


@functools.lru_cache(8192)
def cards_in(cards: int) -> tuple[Card, ...]:
    """The cards of a set, by suit and from the top. Also the `decode` of an event with a set.

    >>> cards_in(card_set("2s Qs Jd"))
    (Jd, Qs, 2s)
    """
    return tuple([card for card in _AS_HELD if cards >> card.id & 1])


def is_card_set(kind: DTypeLike) -> bool:
    return "cards" in (np.dtype(kind).metadata or ())
