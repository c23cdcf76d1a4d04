"""A spot: what is known of each player's hand, the board and the dead cards, read and checked."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardhall.core.cards import Card, Cards, cards_text, parse_cards, refuse_repeats
from cardhall.poker.equities.showdown import MAX_PLAYERS
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.combos import COMBO_MASKS, FULL_DECK
from cardhall.poker.ranges.range import Range, known_cards, weights_of
from cardhall.support.errors import CardhallError, quoted

Player: TypeAlias = Cards | Range
Weights: TypeAlias = NDArray[np.float64]

FROM_RANGE = -1
"""In place of the mask of a player's known cards: the hand comes from the next of the ranges."""


class ImpossibleDeal(CardhallError):
    """The players cannot all be given a hand of their ranges."""


class Matchup(NamedTuple):
    hands: list[int]
    """For each player a mask of 0 to 2 known cards, or `FROM_RANGE`."""
    ranges: list[Weights]
    """Without the combinations that hold a known card."""
    board: int
    dead: int
    labels: tuple[str, ...] = ()

    @property
    def deck(self) -> int:
        """The cards that nobody is known to hold."""
        return FULL_DECK & ~(self.board | self.dead | sum(max(hand, 0) for hand in self.hands))

    @property
    def to_come(self) -> int:
        return 5 - self.board.bit_count()

    def all_ranges(self) -> list[Weights]:
        """Every player's hands as a range, known and unknown cards included."""
        ranges, deck = iter(self.ranges), self.deck
        return [
            next(ranges) if hand == FROM_RANGE else (COMBO_MASKS & ~deck == hand).astype(np.float64)
            for hand in self.hands
        ]


def listed_players(players: Iterable[Player]) -> list[Player]:
    if isinstance(players, str | Range) or not isinstance(players, Iterable):
        raise CardhallError(
            f"give the players as a list, such as ['AhKh', 'random'], not {quoted(players)}"
        )
    listed = list(players)
    if not 2 <= len(listed) <= MAX_PLAYERS:
        hint = "; 'random' stands for an unknown hand" if len(listed) < 2 else ""
        raise CardhallError(f"equity needs 2 to {MAX_PLAYERS} players, not {len(listed)}{hint}")
    return listed


def read_cards(name: str, cards: Cards | None) -> tuple[Card, ...]:
    try:
        return parse_cards(() if cards is None else cards)
    except CardhallError as error:
        raise CardhallError(f"{name}: {error}") from None


def read_spot(
    players: Sequence[Player], board: tuple[Card, ...], dead: tuple[Card, ...]
) -> Matchup:
    if len(board) > 5:
        raise CardhallError(f"a board has at most 5 cards, not {len(board)}")
    holdings = [_read_player(number, player) for number, player in enumerate(players, 1)]
    known = [card for each in holdings if not isinstance(each, Range) for card in each]
    refuse_repeats([*known, *board, *dead])
    if len(dead) + 2 * len(players) + 5 > 52:
        raise CardhallError(
            f"{len(dead)} dead cards leave too few to deal {len(players)} hands and a board"
        )
    hands = [FROM_RANGE if isinstance(each, Range) else mask_of(each) for each in holdings]
    ranges = [weights_of(each) for each in holdings if isinstance(each, Range)]
    spot = Matchup(hands, ranges, mask_of(board), mask_of(dead), tuple(map(_label, holdings)))
    return _without_known_cards(spot) if ranges else spot


def _read_player(number: int, player: Player) -> tuple[Card, ...] | Range:
    try:
        return read_player(player)
    except CardhallError as error:
        raise CardhallError(f"player {number}: {error}") from None


def read_player(player: Player) -> tuple[Card, ...] | Range:
    if isinstance(player, str):
        return _read_text(player)
    if isinstance(player, Range):
        return player
    cards = parse_cards(player)
    if len(cards) > 2:
        raise CardhallError(f"a hand is two cards, not {len(cards)}")
    return cards


@functools.lru_cache(maxsize=512)
def _read_text(text: str) -> tuple[Card, ...] | Range:
    if known := known_cards(text):
        return known
    hands = Range(text)
    return () if hands.share == 1 else hands


def _label(holding: tuple[Card, ...] | Range) -> str:
    if isinstance(holding, Range):
        return str(holding)
    return cards_text(holding, "").ljust(4, "?") if holding else "random"


def _without_known_cards(spot: Matchup) -> Matchup:
    """Also makes a known hand of each range that has one combination left."""
    players = [player for player, hand in enumerate(spot.hands) if hand == FROM_RANGE]
    possible = COMBO_MASKS & ~spot.deck == 0
    ranges = [weights * possible for weights in spot.ranges]
    for index, (player, weights) in enumerate(zip(players, ranges, strict=True)):
        count = np.count_nonzero(weights)
        if count == 0:
            raise ImpossibleDeal(
                f"player {player + 1}: the board, the dead cards and the other hands "
                f"leave nothing of the range {quoted(spot.labels[player])}"
            )
        if count == 1:
            spot.hands[player] = int(COMBO_MASKS[weights.argmax()])
            return _without_known_cards(spot._replace(ranges=ranges[:index] + ranges[index + 1 :]))
    return spot._replace(ranges=ranges)
