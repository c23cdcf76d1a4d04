"""Starting a recorded hand, several times faster than `game.replay(setup, ())`.

The stakes, which seldom change, go through the game's own `arrange` and are remembered. Only the
stacks and the cards are written in afresh.
"""

import functools
import random
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from cardhall.core.cards import CARD_NAMES
from cardhall.core.catalog import game_type
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.jit.compiler import RecordBytes
from cardhall.poker_table.record import MAX_CHIPS
from cardhall.poker_table.rules import RULES

_IDS = {name: card_id for card_id, name in enumerate(CARD_NAMES)}
_HANDS = {a + b: bytes([_IDS[a], _IDS[b]]) for a in _IDS for b in _IDS}
_WHOLE = {"hands", "board", "stacks", "posts", "antes", "big_blind", "house"}
_offset = functools.cache(RULES.layout.offset)


@functools.cache
def game_for(seats: int, betting: str) -> Game:
    return game_type("holdem")(seats=seats, betting=betting)


def start_hand(game: Game, setup: Mapping[str, Any]) -> State:
    """`setup` has the cards alone, as a match logs it, or all that our own readers give."""
    cards = _card_ids(setup, game.seats)
    if cards and len(setup) == 2:
        record = RecordBytes(game.template.tobytes())
    elif cards and setup.keys() == _WHOLE and _are_in_range(setup["stacks"]):
        house, posts, antes = setup["house"], tuple(setup["posts"]), tuple(setup["antes"])
        rules = tuple({**house, "mucks": 0}.items())
        record = RecordBytes(_staked(game, posts, antes, setup["big_blind"], rules))
        struct.pack_into(f"{game.seats}q", record, _offset("stacks"), *setup["stacks"])
        struct.pack_into("h", record, _offset("mucks"), house["mucks"])
    else:
        return game.replay(setup, ())  # which also says what is wrong
    struct.pack_into(f"{2 * game.seats}s", record, _offset("hole"), cards[:-5])
    struct.pack_into("5s", record, _offset("runout"), cards[-5:])
    return State(game, record)


def _card_ids(setup: Mapping[str, Any], seats: int) -> bytes | None:
    """Each hand's and then the board's, if all are there, plainly spelled and different."""
    try:
        hands, board = setup["hands"], setup["board"]
        pairs = map(_HANDS.__getitem__, [*hands, board[:4], board[4:8]])
        cards = b"".join(pairs) + bytes([_IDS[board[8:]]])
    except (KeyError, TypeError):
        return None
    return cards if len(set(cards)) == len(cards) == 2 * seats + 5 else None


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
