"""The standard deck's cards, and the one reader of cards as people type them."""

import functools
import random
import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from cardhall.support.errors import CardhallError, quoted, whole_number
from cardhall.support.seeds import checked_seed

RANKS = "23456789TJQKA"
SUITS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠"
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")

# Emoji keyboards add a variation selector after a suit's symbol.
_PLAIN_SUITS = str.maketrans(SUIT_SYMBOLS + "♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_CARD = re.compile(r"(10|[2-9tjqka])\s*([cdhs])")
_GAP = re.compile(r"[\s,\[\]]*")


class Card:
    """One of the 52 cards: `Card("As")`, or `Card(51)` by its id, which is rank * 4 + suit.

    >>> Card("10♦"), Card("Td").suit, Card("Td") < Card("Jc")
    (Td, 'd', True)
    """

    __slots__ = ("_id",)
    _id: int

    def __new__(cls, card: "str | int | Card") -> "Card":
        if isinstance(card, Card):
            return card
        if not isinstance(card, str):
            return CARDS[whole_number("a card's id", card, 0, 51)]
        cards = parse_cards(card)
        if len(cards) != 1:
            raise CardhallError(f"{quoted(card)} is not one card, such as As or Td")
        return cards[0]

    @property
    def id(self) -> int:
        """From 0 to 51: the rank from the two, times 4, plus the suit in `cdhs`."""
        return self._id

    @property
    def rank(self) -> int:
        """2 to 14: a jack is 11 and an ace 14."""
        return self._id // 4 + 2

    @property
    def suit(self) -> str:
        """One of `c`, `d`, `h` and `s`."""
        return SUITS[self._id % 4]

    def __index__(self) -> int:
        return self._id

    def __lt__(self, other: "Card") -> bool:
        return self._id < other._id

    def __repr__(self) -> str:
        return CARD_NAMES[self._id]

    def __reduce__(self) -> tuple[type["Card"], tuple[int]]:
        return Card, (self._id,)


def _mint(card_id: int) -> Card:
    card = object.__new__(Card)
    card._id = card_id
    return card


CARDS = tuple(_mint(card_id) for card_id in range(52))
CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
_BY_NAME = dict(zip(CARD_NAMES, CARDS, strict=True))

Cards: TypeAlias = str | Card | Iterable[str | int | Card]


def plain_suits(text: str) -> str:
    """The text with suit symbols written as letters."""
    return text.translate(_PLAIN_SUITS)


def parse_cards(cards: Cards) -> tuple[Card, ...]:
    """Read `"AsKd"`, `"a♠, 10d"` or a list of cards. A repeated card is refused.

    >>> parse_cards("a♠, 10d")
    (As, Td)
    """
    if isinstance(cards, str):
        return _parse_short(cards) if len(cards) <= 4 else _distinct(_scan(cards))
    if isinstance(cards, Card):
        return (cards,)
    if not isinstance(cards, Iterable):
        raise CardhallError(f"{quoted(cards)} is not cards, such as 'As Kd'")
    return _distinct(map(Card, cards))


@functools.lru_cache(4096)  # room for every pair of hole cards
def _parse_short(text: str) -> tuple[Card, ...]:
    return _distinct(_scan(text))


def _distinct(cards: Iterable[Card]) -> tuple[Card, ...]:
    found = tuple(cards)
    refuse_repeats(found)
    return found


def refuse_repeats(cards: Iterable[Card]) -> None:
    cards = tuple(cards)
    if len(set(cards)) == len(cards):
        return
    seen = set()
    for card in cards:
        if card in seen:
            raise CardhallError(f"the card {card} appears twice")
        seen.add(card)


def cards_text(cards: Iterable[Card], gap: str = " ") -> str:
    return gap.join(map(str, cards))


def _scan(text: str) -> Iterator[Card]:
    at = 0
    while card := _BY_NAME.get(text[at : at + 2]):  # the usual spelling needs no pattern
        yield card
        at += 2
    rest = plain_suits(text[at:]).lower()
    at = 0
    while (at := _GAP.match(rest, at).end()) < len(rest):  # type: ignore[union-attr]
        match = _CARD.match(rest, at)
        if not match:
            raise CardhallError(
                f"{quoted(rest[at:].split()[0][:3])} in {quoted(text)} is not a card; "
                "write a rank (2-9, T, J, Q, K, A) and a suit (c, d, h, s)"
            )
        yield _BY_NAME[match[1].replace("10", "t").upper() + match[2]]
        at = match.end()


class Deck:
    """A shuffled deck. Without a seed it shuffles from the operating system's generator."""

    def __init__(self, *, seed: int | None = None, without: Cards = ()) -> None:
        gone = parse_cards(without)
        self._cards = [card for card in CARDS if card not in gone]
        self._random = random.SystemRandom() if seed is None else random.Random(checked_seed(seed))
        self.shuffle()

    def shuffle(self) -> None:
        """Shuffle the cards that are left."""
        self._random.shuffle(self._cards)

    def deal(self, count: int = 1) -> tuple[Card, ...]:
        """Take cards off the top."""
        count = whole_number("the number of cards to deal", count, 0, len(self._cards))
        dealt, self._cards = self._cards[:count], self._cards[count:]
        return tuple(dealt)

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[Card]:
        return iter(self._cards)
