"""What an Omaha or short-deck player may hold, read from text: cards, patterns or a range."""

import functools
import math
import re
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardhall.core.cards import RANKS, Card, cards_text, parse_cards, plain_suits
from cardhall.jit.bits import count_bits
from cardhall.jit.compiler import compiled
from cardhall.poker.equities.spots import Player, read_player
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.evaluator.scoring import ALL_RANKS
from cardhall.poker.ranges.combos import CELL_NAMES, COMBO_CELLS, COMBO_MASKS
from cardhall.poker.ranges.range import Range, range_of, weights_of
from cardhall.poker.variants.rankings import SHORT_DECKS, Ranking
from cardhall.poker.variants.starting_hands import Masks, all_hands, least_strength, strengths
from cardhall.support.errors import CardhallError, quoted

MAX_TERMS = 2000

_PERCENT = r"(\d{1,3}(?:\.\d{1,9})?)"
_SPAN = re.compile(rf"(?:top)?(?:{_PERCENT}%?[-–])?{_PERCENT}%", re.ASCII)
_TOP = re.compile(r"(?<![\w.:])(?<!: )(?:top *)?([\d.]+) *%( *: *[\d.]+ *%?)?", re.IGNORECASE)
_PLACE = re.compile(r"[2-9tjqka][cdhs]?|[*x?]")
_PATTERN = re.compile(rf"((?:{_PLACE.pattern}){{1,12}}?)[:$]?\(?(ds|ss|rb?|)\)?")
_SUITED = {"": (0, 3), "ds": (2, 3), "ss": (1, 1), "r": (0, 0), "rb": (0, 0)}
_DEUCES = 0x0001_0001_0001_0001
_EXAMPLES = "write hands such as AsAhKsKh, AsAh, AA**, AAxx ds, top 10% or random"


class Term(NamedTuple):
    """One part of an Omaha range."""

    cards: tuple[Card, ...] = ()
    ranks: tuple[int, ...] = ()
    """Of further cards, in any suit."""
    places: int = 0
    """How many cards it spells out, unknown ones included."""
    suited: tuple[int, int] = _SUITED[""]
    """The fewest and the most suits of which it holds two."""
    span: tuple[float, float] = (0, 1)
    """Its part of all hands, from the best down."""

    @property
    def is_plain(self) -> bool:
        """Whether it says nothing but its cards."""
        return self == Term(self.cards, places=self.places)


Holding: TypeAlias = tuple[Term, ...] | Range


class HandMasks(NamedTuple):
    masks: Masks
    weights: NDArray[np.float64]
    """Empty if all are alike."""


def read_holding(player: Player, ranking: Ranking) -> Holding:
    if ranking.short_deck:
        held = read_player(player)
        return _by_own_order(held) if isinstance(held, Range) else (Term(held, places=len(held)),)
    if isinstance(player, Range):
        raise CardhallError(f"a Range is of two-card hands; in Omaha, {_EXAMPLES}")
    return _read_terms(player if isinstance(player, str) else cards_text(parse_cards(player)))


def _by_own_order(hands: Range) -> Range:
    """Without the low cards, and with each `top 10%` a tenth of a short deck's own hands."""

    def spelled(top: re.Match[str]) -> str:
        least = least_strength(SHORT_DECKS[0], float(top[1]) / 100)
        cells = np.unique(COMBO_CELLS[strengths(SHORT_DECKS[0], COMBO_MASKS) >= max(least, 1)])
        return ",".join(CELL_NAMES[cell] + (top[2] or "") for cell in cells)

    weights = weights_of(Range(_TOP.sub(spelled, str(hands))) if _TOP.search(str(hands)) else hands)
    weights = weights * (COMBO_MASKS & ~mask_of(SHORT_DECKS[0].deck) == 0)
    if not weights.any():
        raise CardhallError(f"a short deck has no hand of the range {quoted(str(hands))}")
    return range_of(weights, str(hands))


@functools.lru_cache(512)
def _read_terms(given: str) -> tuple[Term, ...]:
    text = re.sub(r"[\s\[\]\ufeff]", "", plain_suits(given).lower())
    parts = [part for part in re.split("[,;]", text) if part]
    if len(parts) <= 6 and all(re.fullmatch("(?:10|[2-9tjqka])[cdhs]", part) for part in parts):
        parts = ["".join(parts)]  # one hand, with commas between its cards
    if len(parts) > MAX_TERMS:
        raise CardhallError(f"a range has at most {MAX_TERMS:,} terms, not {len(parts):,}")
    return tuple(dict.fromkeys(map(_read_term, parts)))


def _read_term(text: str) -> Term:
    if text in ("random", "any"):
        return Term()
    if span := _SPAN.fullmatch(text):
        best, worst = float(span[1] or 0) / 100, float(span[2]) / 100
        if not best < worst <= 1:
            raise CardhallError(f"{quoted(text)} is no part of the hands from 0% to 100%")
        return Term(span=(best, worst))
    # As in a hand's history, ?? is one card, unless nothing else is said.
    pattern = _PATTERN.fullmatch(text.replace("10", "t").replace("??", "?"))
    if not pattern:
        raise CardhallError(f"{quoted(text)} is not an Omaha hand; {_EXAMPLES}")
    places = _PLACE.findall(pattern[1])
    if set(text) == {"?"}:
        return Term()
    cards = parse_cards("".join(place for place in places if len(place) == 2))
    ranks = sorted(RANKS.index(place.upper()) for place in places if place.upper() in RANKS)
    return Term(cards, tuple(ranks), len(places), _SUITED[pattern[2]])


def check_size(holding: Holding, ranking: Ranking) -> None:
    """Only a few known cards may leave the rest unsaid: `AKs` must not pass for an ace and Ks."""
    terms, size = () if isinstance(holding, Range) else holding, ranking.hole_cards
    for term in terms:
        if strangers := set(term.cards).difference(ranking.deck):
            raise CardhallError(f"the card {min(strangers)} is not in a short deck")
        is_start = term.is_plain and term.places == len(term.cards) < 4 and len(terms) == 1
        if term.places > size or not (term.places in (0, size) or is_start):
            raise CardhallError(
                f"a hand of {ranking.title} is {size} cards, not {term.places}"
                + "; write * for each one that is unknown" * (term.places < size)
            )


def known_cards(holding: Holding) -> tuple[Card, ...] | None:
    """The cards, if any others are as likely as another to go with them."""
    is_plain = not isinstance(holding, Range) and len(holding) == 1 and holding[0].is_plain
    return holding[0].cards if is_plain else None  # type: ignore[index]


def hands_to_sift(holding: Holding, deck: int, size: int) -> int:
    terms = () if isinstance(holding, Range) else holding
    return sum(math.comb(deck.bit_count(), size - len(term.cards)) for term in terms)


def listed(holding: Holding, ranking: Ranking, deck: int) -> HandMasks:
    """Its hands that these cards can make."""
    if isinstance(holding, Range):
        weights = weights_of(holding) * (COMBO_MASKS & ~deck == 0)
        return HandMasks(COMBO_MASKS[weights > 0], weights[weights > 0])
    found = [_listed_term(term, ranking, deck) for term in holding]
    return HandMasks(found[0] if len(found) == 1 else np.unique(np.concatenate(found)), np.empty(0))


def _listed_term(term: Term, ranking: Ranking, deck: int) -> Masks:
    known = mask_of(term.cards)
    if known & ~deck:
        return np.empty(0, np.int64)
    hands = all_hands(deck & ~known, ranking.hole_cards - len(term.cards))
    wanted = np.array([(rank, term.ranks.count(rank)) for rank in {0, *term.ranks}])
    hands = hands[: _sift(hands, known, wanted, *term.suited)]
    if term.span == (0, 1):
        return hands.copy()
    found, (above, least) = strengths(ranking, hands), term.span
    chosen = (found >= least_strength(ranking, least)) & (found < least_strength(ranking, above))
    return hands[chosen]


@compiled
def _sift(others: Any, known: int, wanted: Any, fewest: int, most: int) -> int:
    """Make whole hands of the other cards, move those that fit to the front, and count them."""
    count = 0
    for index in range(len(others)):
        hand, suited, fits = others[index] | known, 0, True
        for row in range(len(wanted)):
            fits &= count_bits(others[index] & _DEUCES << wanted[row, 0]) >= wanted[row, 1]
        for shift in range(0, 64, 16):
            suited += count_bits(hand >> shift & ALL_RANKS) >= 2
        others[count] = hand
        count += fits and fewest <= suited <= most
    return count
