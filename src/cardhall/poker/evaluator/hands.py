"""Evaluating one hand."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from cardhall.core.cards import Card, Cards, cards_text, parse_cards
from cardhall.poker.evaluator.categories import CATEGORIES, category_index, describe, five_ranks
from cardhall.poker.evaluator.scoring import card_bit, score_mask
from cardhall.support.errors import CardhallError

CARD_BITS: tuple[int, ...] = tuple(map(card_bit.py_func, range(52)))  # type: ignore[attr-defined]


def mask_of(cards: Iterable[Card | int]) -> int:
    mask = 0
    for card in cards:
        mask |= CARD_BITS[card]
    return mask


@dataclass(frozen=True, order=True, slots=True, repr=False)
class Hand:
    """The strength of 5 to 7 cards. Hands compare by `score`, so equal hands split a pot.

    >>> evaluate("As Ad 7c 7d 2h") > evaluate("Ks Kd Qc Qd 2h")
    True
    """

    score: int
    _cards: tuple[Card, ...] = field(compare=False)

    @property
    def category(self) -> str:
        """One of `poker.CATEGORIES`, from "high card" to "royal flush"."""
        return CATEGORIES[category_index(self.score)]

    @property
    def description(self) -> str:
        """In words, such as "two pair, eights and sevens, with a five"."""
        return describe(self.score)

    @property
    def best(self) -> tuple[Card, ...]:
        """The five cards that count, the weightiest first."""
        pool = list(self._cards)
        if "flush" in self.category:
            suits = [card.suit for card in pool]
            pool = [card for card in pool if suits.count(card.suit) >= 5]
        best: list[Card] = []
        for rank in five_ranks(self.score):
            best.append(next(card for card in pool if card.id // 4 == rank and card not in best))
        return tuple(best)

    def __str__(self) -> str:
        return self.description

    def __repr__(self) -> str:
        return f"<Hand {cards_text(self.best)}: {self.description}>"


def evaluate(cards: Cards) -> Hand:
    """The best poker hand among 5 to 7 cards, such as `"As Ks Qs Js Ts 2c 2d"`.

    >>> evaluate("As Ks Qs Js 9s 2c 2d").category
    'flush'
    """
    held = parse_cards(cards)
    if not 5 <= len(held) <= 7:
        raise CardhallError(f"a hand to evaluate has 5 to 7 cards, not {len(held)}")
    return Hand(score_mask(mask_of(held)), held)
