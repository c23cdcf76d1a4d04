"""PHH's action notation: the cards that it reveals, and the moves that it records."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from cardhall.core.cards import parse_cards
from cardhall.poker_histories.phh.document import Document, to_chips
from cardhall.poker_histories.unknown_cards import UNKNOWN
from cardhall.records.hand import WrongHand
from cardhall.support.errors import CardhallError, quoted

_MONEY = re.compile(r"\d{1,20}(\.\d*)?|\.\d+", re.ASCII)
_PLAYER = re.compile(r"p([1-9]\d?)", re.ASCII)
_UNKNOWN_CARD = re.compile(r"\?[?cdhs]|(?:10|[2-9tjqka])\?")


class PhhAction(NamedTuple):
    place: int
    """Its index among the record's actions."""
    verb: str
    """An action of ours, or `board` or `muck`."""
    seat: int
    board_count: int
    """How many board cards the record has dealt, this move's included."""


@dataclass
class Story:
    holes: list[list[str]]
    board: list[str] = field(default_factory=list)
    moves: list[PhhAction] = field(default_factory=list)


def refusal(document: Document, index: int, reason: object) -> WrongHand:
    return WrongHand(f"action {index + 1}, {quoted(document.actions[index])}: {reason}")


def read_story(document: Document) -> Story:
    seats, scale = len(document.stacks), document.chips_per_unit
    size = document.kind.variant.ranking.hole_cards
    story = Story([[] for _ in range(seats)])
    for index, action in enumerate(document.actions):
        try:
            verb, seat, cards = _read_action(action, seats, scale)
            if verb == "dealt":
                story.holes[seat] += cards
                if len(story.holes[seat]) > size:
                    raise CardhallError(f"a player is dealt {size} cards")
            elif verb == "shows":
                if cards:
                    story.holes[seat] = _revealed(story.holes[seat], cards, size)
            elif verb:
                story.board += cards
                if len(story.board) > 5:
                    raise CardhallError("the board has five cards")
                story.moves.append(PhhAction(index, verb, seat, len(story.board)))
        except CardhallError as error:
            raise refusal(document, index, error) from None
    return story


@functools.lru_cache(1 << 15)  # a file has few different actions, the dealing of hands included
def _read_action(text: str, seats: int, scale: int) -> tuple[str, int, tuple[str, ...]]:
    """A verb, the seat (0 for the dealer), and any cards."""
    match text.lower().split():
        case []:
            return "", 0, ()
        case ["d", "dh", player, *cards] if cards:
            return "dealt", _seat(player, seats), _cards("".join(cards))
        case ["d", "db", *cards] if cards:
            return "board", 0, _cards("".join(cards))
        case [player, "sm", *cards] if cards:
            return "shows", _seat(player, seats), () if cards == ["-"] else _cards("".join(cards))
        case [player, "f"]:
            verb = "fold"
        case [player, "cc"]:
            verb = "call"
        case [player, "cbr", amount] if _MONEY.fullmatch(amount):
            verb = f"raise {to_chips('a bet', Decimal(amount), scale, 0)}"
        case [player, "sm"]:
            verb = "muck"
        case _:
            raise CardhallError("this is not an action of this game in PHH")
    return verb, _seat(player, seats), ()


def _seat(player: str, seats: int) -> int:
    match = _PLAYER.fullmatch(player)
    if not match or int(match[1]) > seats:
        raise CardhallError(f"the players are p1 to p{seats}")
    return int(match[1]) - 1


@functools.lru_cache(4096)
def _cards(text: str) -> tuple[str, ...]:
    return tuple(_scan(text))


def _scan(text: str) -> Iterator[str]:
    for place, known in enumerate(_UNKNOWN_CARD.split(text)):
        if place:
            yield UNKNOWN
        yield from map(str, parse_cards(known))


def _revealed(dealt: list[str], shown: tuple[str, ...], size: int) -> list[str]:
    known = list(dict.fromkeys(card for card in (*dealt, *shown) if card != UNKNOWN))
    if len(known) > size:
        raise CardhallError(f"that player was dealt {''.join(dealt)}")
    return known + [UNKNOWN] * (size - len(known))
