"""Starting a recorded hand, several times faster than `game.replay(setup, ())`.

The stakes, which seldom change, go through the game's own `arrange` and are remembered. Only the
stacks and the cards are written in afresh.
"""

import functools
import random
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from cardhall.core.cards import CARD_NAMES
from cardhall.core.catalog import built_in_specs, game_type
from cardhall.core.compiled.layout import Layout
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.jit.compiler import RecordBytes
from cardhall.poker.variants.rankings import Ranking
from cardhall.poker_table.game import PokerGame
from cardhall.poker_table.record import BOARD_SIZE, MAX_CHIPS
from cardhall.poker_table.spec import POKER_SPEC
from cardhall.poker_table.variant import Variant


@dataclass(frozen=True, eq=False)
class PokerKind:
    """A game in one of its variants, as a record names it."""

    game_type: type[PokerGame]
    variant: Variant

    def siblings(self) -> "PokerGames":
        """Every variant of its game."""
        return _kinds_of(self.game_type)  # type: ignore[arg-type]


PokerGames: TypeAlias = tuple[PokerKind, ...]

_IDS = {name: card_id for card_id, name in enumerate(CARD_NAMES)}
_WHOLE = {"hands", "board", "stacks", "posts", "antes", "big_blind", "house"}


def poker_games(own: Game | None) -> PokerGames:
    """The games whose hands can be read: a user's own, and then the built-in ones."""
    formats = set(POKER_SPEC.formats)
    names = [name for name, spec in built_in_specs().items() if formats & set(spec.formats)]
    kinds = dict.fromkeys([type(own), *map(game_type, names)])
    poker: list[Any] = [kind for kind in kinds if issubclass(kind, PokerGame)]
    return sum(map(_kinds_of, poker), ())


@functools.cache
def _kinds_of(game_type: type[PokerGame]) -> PokerGames:
    return tuple(PokerKind(game_type, variant) for variant in reversed(game_type.variants))


@functools.cache
def game_for(kind: PokerKind, seats: int, betting: str) -> PokerGame:
    return kind.game_type(seats=seats, betting=betting, **kind.variant.options)


@functools.cache
def _offsets(layout: Layout) -> tuple[int, ...]:
    """Then the bytes that a seat's cards have room for."""
    places = map(layout.offset, ("stacks", "mucks", "hole", "runout"))
    return *places, layout.dtype["hole"].shape[1]


def start_hand(game: PokerGame, setup: Mapping[str, Any]) -> State:
    """`setup` has the cards alone, as a match logs it, or all that our own readers give."""
    cards = _card_ids(game, setup)
    stacks_at, mucks_at, holes_at, runout_at, room = _offsets(game.layout)
    if cards and len(setup) == 2:
        record = RecordBytes(game.template.tobytes())
    elif cards and setup.keys() == _WHOLE and _are_in_range(setup["stacks"]):
        house, posts, antes = setup["house"], tuple(setup["posts"]), tuple(setup["antes"])
        rules = tuple({**house, "mucks": 0}.items())
        record = RecordBytes(_staked(game, posts, antes, setup["big_blind"], rules))
        struct.pack_into(f"{game.seats}q", record, stacks_at, *setup["stacks"])
        struct.pack_into("h", record, mucks_at, house["mucks"])
    else:
        return game.replay(setup, ())  # which also says what is wrong
    size, end = game.ranking.hole_cards, holes_at + room * game.seats
    for place in range(size):
        record[holes_at + place : end : room] = cards[place:-BOARD_SIZE:size]
    record[runout_at : runout_at + BOARD_SIZE] = cards[-BOARD_SIZE:]
    return State(game, record)


def _card_ids(game: PokerGame, setup: Mapping[str, Any]) -> bytes | None:
    """Each hand's and then the board's, if all are there, plainly spelled and different."""
    ranking = game.ranking
    try:
        hands, board = setup["hands"], setup["board"]
        cards = b"".join(map(_ids_of, [*hands, board[:4], board[4:8], board[8:]]))
    except (KeyError, TypeError):
        return None
    are_whole = len(hands) == game.seats and set(map(len, hands)) == {2 * ranking.hole_cards}
    count = ranking.hole_cards * game.seats + BOARD_SIZE
    return (
        cards if are_whole and len(cards) == count == len(_deck_ids(ranking) & {*cards}) else None
    )


@functools.lru_cache(4096)
def _ids_of(names: str) -> bytes:
    return bytes([_IDS[names[at : at + 2]] for at in range(0, len(names), 2)])


@functools.cache
def _deck_ids(ranking: Ranking) -> frozenset[int]:
    return frozenset(card.id for card in ranking.deck)


def _are_in_range(stacks: list[int]) -> bool:
    return min(stacks) >= 1 and max(stacks) <= MAX_CHIPS


@functools.lru_cache(512)
def _staked(
    game: Game,
    posts: tuple[int, ...],
    antes: tuple[int, ...],
    big_blind: int,
    house: tuple[tuple[str, int], ...],
) -> bytes:
    """A record with these stakes."""
    record = RecordBytes(game.template.tobytes())
    stakes = {"posts": posts, "antes": antes, "big_blind": big_blind, "house": dict(house)}
    game.arrange(np.frombuffer(record, game.layout.dtype)[0], random.Random(0), **stakes)
    return bytes(record)
