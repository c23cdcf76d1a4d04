"""The poker games by name: each one's deck and hole cards, and how its hands are made."""

import itertools
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cardhall.core.cards import CARDS, Card
from cardhall.poker.evaluator.categories import CATEGORIES
from cardhall.poker.evaluator.hands import Hand, evaluate, mask_of
from cardhall.poker.evaluator.scoring import CATEGORY_SHIFT
from cardhall.poker.variants import scoring
from cardhall.support.errors import unknown

_MOST_PLAYERS = 10
_ACE_TO_FIVE = 36  # in card ids


class MadeHand(NamedTuple):
    """A hand as a showdown names it."""

    description: str
    best: tuple[Card, ...]
    """The five cards that play, the weightiest first."""
    score: int
    """The highest wins."""


@dataclass(frozen=True, eq=False)
class Ranking:
    """With more than two hole cards, exactly two of them play.

    >>> from cardhall.core.cards import parse_cards
    >>> hole, board = parse_cards("As Ks 2d 3c"), parse_cards("Qs Js 4h 5d 8c")
    >>> game = ranking_named("omaha-hi-lo")
    >>> game.made_hand(hole, board).description, game.made_low(hole, board).description
    ('ace high', 'a low of 8-5-4-2-A')
    """

    hole_cards: int = 2
    hi_lo: bool = False
    short_deck: bool = False
    trips_beat_straight: bool = False

    @cached_property
    def name(self) -> str:
        """As `poker.equity` takes it."""
        if self.hole_cards > 2:
            return "omaha" + f"-{self.hole_cards}" * (self.hole_cards > 4) + "-hi-lo" * self.hi_lo
        return "short-deck" + "-trips" * self.trips_beat_straight if self.short_deck else "holdem"

    @property
    def title(self) -> str:
        if self.hole_cards > 2:
            size = {5: "five-card ", 6: "six-card "}.get(self.hole_cards, "")
            return f"{size}Omaha" + " hi-lo" * self.hi_lo
        if self.trips_beat_straight:
            return "short deck with trips over a straight"
        return "short deck" if self.short_deck else "Texas hold'em"

    @cached_property
    def code(self) -> int:
        """As compiled code takes it."""
        flags = scoring.SHORT_DECK * self.short_deck | scoring.HI_LO * self.hi_lo
        return self.hole_cards | flags | scoring.TRIPS_HIGH * self.trips_beat_straight

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        return CARDS[4 * scoring.SIX :] if self.short_deck else CARDS

    @property
    def most_players(self) -> int:
        return min(_MOST_PLAYERS, (len(self.deck) - 5) // self.hole_cards)

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """From the worst up."""
        names = list(CATEGORIES)
        if self.short_deck:
            names[5:7] = "full house", "flush"
        if self.trips_beat_straight:
            names[3:5] = "straight", "three of a kind"
        return tuple(names)

    def made_hand(self, hole: tuple[Card, ...], board: tuple[Card, ...]) -> MadeHand:
        """From the flop on."""
        if self is HOLDEM:
            hand = evaluate(hole + board)
            return MadeHand(hand.description, hand.best, hand.score)
        score = scoring.score(self.code, mask_of(hole), mask_of(board), False)
        if self.short_deck:
            return self._short_deck_hand(hole + board, score)
        hand = next(each for each in map(evaluate, _fives(hole, board)) if each.score == score)
        return MadeHand(hand.description, hand.best, score)

    def _short_deck_hand(self, cards: tuple[Card, ...], score: int) -> MadeHand:
        place, ranks = divmod(score, 1 << CATEGORY_SHIFT)
        # In the lowest straight the ace stands for a five.
        fives = {CARDS[card.id - _ACE_TO_FIVE]: card for card in cards if card.id >= 48}
        category = self.categories[place]
        pool = (*cards, *fives) if "straight" in category else cards
        if category == "straight flush":
            suits = [card.suit for card in cards]
            pool = tuple(card for card in pool if suits.count(card.suit) >= 5)
        hand = Hand(CATEGORIES.index(category) << CATEGORY_SHIFT | ranks, pool)
        return MadeHand(hand.description, tuple(fives.get(c, c) for c in hand.best), score)

    def made_low(self, hole: tuple[Card, ...], board: tuple[Card, ...]) -> MadeHand | None:
        """The best low of eight or better, if there is one, and lows count."""
        score = self.hi_lo and scoring.score(self.code, mask_of(hole), mask_of(board), True)
        if not score:
            return None
        ranks = [rank for bit, rank in enumerate("A2345678") if not score >> bit & 1][::-1]
        by_rank = ({str(card)[0]: card for card in five} for five in _fives(hole, board))
        cards = next(each for each in by_rank if each.keys() == set(ranks))
        return MadeHand(f"a low of {'-'.join(ranks)}", tuple(map(cards.__getitem__, ranks)), score)


def _fives(hole: tuple[Card, ...], board: tuple[Card, ...]) -> list[tuple[Card, ...]]:
    threes = list(itertools.combinations(board, 3))
    return [two + three for two in itertools.combinations(hole, 2) for three in threes]


HOLDEM = Ranking()
OMAHAS = tuple(Ranking(cards, hi_lo) for cards in (4, 5, 6) for hi_lo in (False, True))
SHORT_DECKS = tuple(Ranking(short_deck=True, trips_beat_straight=each) for each in (False, True))
RANKINGS = {each.name: each for each in (HOLDEM, *OMAHAS, *SHORT_DECKS)}


def ranking_named(name: object) -> Ranking:
    key = re.sub(r"[\s_/]+", "-", str(name).strip().lower().replace("'", ""))
    if key not in RANKINGS:
        raise unknown("poker game", name, RANKINGS)
    return RANKINGS[key]
