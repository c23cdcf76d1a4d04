"""Ranges: the hands that a player might hold, each with a weight."""

import contextlib
import numbers
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.core.cards import CARDS, Card, Cards, cards_text, parse_cards
from cardhall.poker.ranges.combos import (
    CELL_NAMES,
    CELL_SIZES,
    COMBO_CELLS,
    COMBOS,
    HIGH_CARDS,
    LOW_CARDS,
    combo_index,
)
from cardhall.poker.ranges.spelling import range_text
from cardhall.poker.ranges.starting_hands import chen_score
from cardhall.poker.ranges.syntax import read_range
from cardhall.support.errors import CardhallError, printable, quoted
from cardhall.support.templates import render
from cardhall.support.words import plural


class Range:
    """A range as players type it: `Range("QQ+, A5s-A2s, KQ:0.5")`. `len` counts combinations.

    It also takes weights by hand or term: `Range({"QQ+": 1, "AhKh": 0.5})`.

    >>> len(Range("QQ+, AKs")), "AhKh" in Range("QQ+, AKs")
    (22, True)
    """

    __slots__ = ("_text", "_weights")
    _text: str
    _weights: NDArray[np.float64]

    def __init__(self, text: "str | Range | Mapping[Any, float]") -> None:
        if isinstance(text, Range):
            self._text, self._weights = text._text, text._weights
            return
        if isinstance(text, Mapping):
            text = _spelled(_weights_from(text), "the weights hold no hands")
        if not isinstance(text, str):
            raise CardhallError(f"a range is text such as 'QQ+,AKs', not {quoted(text)}")
        known = known_cards(text)
        self._weights = read_range(cards_text(known, "").ljust(4, "?") if known else text)
        self._text = " ".join(text.split())
        if not self._weights.any():
            raise CardhallError(f"the range {quoted(text)} holds no hands")

    @property
    def share(self) -> float:
        """The fraction of all hands that it holds, by weight."""
        return float(self._weights.mean())

    def weight(self, hand: Cards) -> float:
        """The weight of two cards, or the mean weight of a starting hand such as "AKs"."""
        return float(self._weights[_combos_of(hand)].mean())

    def union(self, other: "str | Range") -> "Range":
        """The hands of either range, each at the greater of its weights. Also `a | b`."""
        return Range(_spelled(np.maximum(self._weights, Range(other)._weights), ""))

    def difference(self, other: "str | Range") -> "Range":
        """These hands with the other range's weights taken off, down to 0. Also `a - b`."""
        taken = Range(other)
        left = np.where(taken._weights, (self._weights - taken._weights).round(12), self._weights)
        return Range(_spelled(left, f"{short(self._text)} without {short(taken._text)} is empty"))

    __or__, __sub__ = union, difference

    def grid(self) -> list[list[float]]:
        """The mean weight in each cell of the 13×13 grid: aces first, suited above the pairs."""
        means = np.bincount(COMBO_CELLS, self._weights) / CELL_SIZES
        rows: list[list[float]] = means.reshape(13, 13).tolist()
        return rows

    def chart(self) -> str:
        """The grid as text. A star marks a hand that is only partly in the range."""
        lines = [
            "".join(
                (name + "*" * (weight < 1) if weight else ".").ljust(5) for name, weight in row
            ).rstrip()
            for row in self._named_grid()
        ]
        return "\n".join([self._caption(), *lines])

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "text": self._text,
            "combinations": len(self),
            "share": self.share,
            "grid": self.grid(),
        }

    def __len__(self) -> int:
        return int(np.count_nonzero(self._weights))

    def __iter__(self) -> Iterator[tuple[Card, Card]]:
        for combo in np.flatnonzero(self._weights)[::-1]:
            yield CARDS[HIGH_CARDS[combo]], CARDS[LOW_CARDS[combo]]

    def __contains__(self, hand: Cards) -> bool:
        return self.weight(hand) > 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and np.array_equal(self._weights, other._weights)

    def __hash__(self) -> int:
        return hash(self._weights.tobytes())

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Range({self._text!r})"

    def _repr_html_(self) -> str:
        return render("poker/ranges/range.html", caption=self._caption(), grid=self._named_grid())

    def _caption(self) -> str:
        size = plural(len(self), "combination")
        return f"{short(self._text)} · {size} · {self.share:.1%} of hands"

    def _named_grid(self) -> list[list[tuple[str, float]]]:
        return [
            list(zip(CELL_NAMES[13 * row :], weights, strict=False))
            for row, weights in enumerate(self.grid())
        ]


def weights_of(hands: Range) -> NDArray[np.float64]:
    """The weight of each combination, which the caller must not change."""
    return hands._weights


def range_of(weights: NDArray[np.float64], text: str) -> Range:
    """A range that no text spells out. Only the ratios of the weights count."""
    hands = object.__new__(Range)
    hands._text, hands._weights = text, weights / weights.max()
    return hands


def short(text: str, limit: int = 44) -> str:
    """A range's text, to fit in a table."""
    return printable(text if len(text) <= limit else text[: limit - 1] + "…")


def known_cards(text: str) -> tuple[Card, ...]:
    """The one or two cards that are the whole text, as in "Ah Kh" or "Ah??"; otherwise none."""
    if text.count("[") == text.count("]") == 1:
        text = text.strip().removeprefix("[").removesuffix("]")
    if len(text) <= 40 and "?" not in text.strip("? "):
        with contextlib.suppress(CardhallError):
            cards = parse_cards(text.strip("? "))
            if len(cards) == 1 or (len(cards) == 2 and "?" not in text):
                return cards
    return ()


def chen(hand: Cards) -> int:
    """Bill Chen's score, -1 to 20, of two cards or of a starting hand such as "AKs".

    >>> chen("AKs")
    12
    """
    scores = {chen_score(CELL_NAMES[cell]) for cell in COMBO_CELLS[_combos_of(hand)]}
    if len(scores) != 1:
        raise CardhallError(f"{quoted(hand)} is not one starting hand, such as AhKd, AKs or AKo")
    return scores.pop()


def _weights_from(given: Mapping[Any, float]) -> NDArray[np.float64]:
    weights = np.zeros(COMBOS)
    for hand, weight in given.items():
        if not (isinstance(weight, numbers.Real) and 0 <= weight <= 1):
            raise CardhallError(
                f"the weight of {quoted(hand)} is from 0 to 1, not {quoted(weight)}"
            )
        combos = _combos_of(hand)
        own = Range(hand)._weights[combos] if isinstance(hand, str) else 1.0
        weights[combos] = own * float(weight)
    return weights


def _spelled(weights: NDArray[np.float64], if_empty: str) -> str:
    if not (text := range_text(weights)):
        raise CardhallError(if_empty)
    return text


def _combos_of(hand: Cards) -> list[int]:
    if isinstance(hand, str) and not known_cards(hand):
        combos: list[int] = np.flatnonzero(Range(hand)._weights).tolist()
        return combos
    cards = parse_cards(hand)
    if len(cards) != 2:
        raise CardhallError(f"a hand is two cards, not {quoted(hand)}")
    return [combo_index(cards[0].id, cards[1].id)]
