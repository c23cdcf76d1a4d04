"""Reading what a game declares into the notes that its features are made from."""

import functools
import itertools
import linecache
import math
import re
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from cardhall.core.cards import CARD_NAMES
from cardhall.core.compiled.layout import Seen
from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.core.user_games.compile_failures import compile_failure
from cardhall.jit.compiler import Record, compiled, entry_point, widen
from cardhall.jit.intrinsics import address_of
from cardhall.search.learning import features, trick_features
from cardhall.search.learning import notes as n
from cardhall.support.errors import CardhallError, printable
from cardhall.tricks.game import TrickGame

_CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")
_CACHE_LINE = 64


def aligned_zeros(shape: tuple[int, ...], kind: Any = np.float32) -> Any:
    """An array whose rows do not straddle cache lines."""
    count = math.prod(shape)
    memory = np.zeros(count * np.dtype(kind).itemsize + _CACHE_LINE, np.uint8)
    return np.frombuffer(memory, kind, count, -memory.ctypes.data % _CACHE_LINE).reshape(shape)


def own_notes(game: Game) -> tuple[Record, Record]:
    """This thread's scratch space to score a game's moves: for a decision, and for play-outs."""
    return _notes_of(threading.get_ident(), game, id(game.spec))


@functools.lru_cache(128)
def _notes_of(thread: int, game: Game, spec: int) -> tuple[Record, Record]:
    return new_notes(game), new_notes(game)


def new_notes(game: Game) -> Record:
    notes = aligned_zeros((1,), n.NOTES)[0]
    for name, value in _declared(game).items():
        if np.ndim(notes[name]):
            notes[name][: len(value)] = value
        else:
            notes[name] = value
    return notes


def row_count(game: Game) -> int:
    return features.row_count(_declared(game)["number_count"])


def _declared(game: Game) -> dict[str, Any]:
    return _read(game, id(game.spec))


@functools.lru_cache(16)
def _read(game: Game, spec: int) -> dict[str, Any]:
    """Games with the same rules are equal whatever their specs, so that is part of the key."""
    if game.rules.max_moves > n.MAX_MOVES:
        raise CardhallError(
            f"a network chooses among at most {n.MAX_MOVES} moves, and {game.name} has "
            f"max_moves={game.rules.max_moves}; split its larger choices into steps"
        )
    layout, tricks = game.layout, isinstance(game, TrickGame)
    fixed = set(game.options).difference(*game.spec.trained_options)
    left_out = {*fixed, *(trick_features.DESCRIBED if tricks else ())}
    seen = [name for name, field in layout.declared.items() if field.seen is not Seen.HIDDEN]
    # If there are too many numbers, it is the longest arrays that go.
    names = sorted(set(seen) - left_out, key=lambda name: (layout.dtype[name].itemsize, name))
    by_name = {name: list(_places(game, name)) for name in names if name not in layout.card_sets}
    numbers, pairs = list(itertools.chain(*by_name.values())), _pairs(game, by_name)
    sets = [at for name in names if name in layout.card_sets for at in _places(game, name)]
    numbers, sets = numbers[: n.MAX_NUMBERS], sets[: n.MAX_SETS]

    describers: list[Any] = []
    if not game.spec.declared_features:
        numbers, pairs = [], []
    elif tricks:
        describers = [features.describe_fields, trick_features.describe_tricks]
    else:
        describers = [features.describe_fields, features.describe_events, features.describe_changes]
        if sets:
            describers.append(features.describe_cards)
    if game.spec.features:
        describers.append(_own_features(game, resolve(game.spec.features)))

    actions = list(game.actions)[: n.MAX_ACTIONS]
    named = [_CARD.findall(action) for action in actions]
    verbs = [_CARD.sub("", action) for action in actions]
    cards = [CARD_NAMES.index(each[0]) if each else -1 for each in named]
    return {
        "describe": address_of(_joined(*describers), game.rules.record_type, n.NOTES_TYPE),
        "numbers": np.array(numbers, n.PLACE),
        "sets": np.array(sets, n.PLACE),
        "pairs": np.array(pairs, np.int16).reshape(-1, 3),
        "number_count": len(numbers),
        "pair_count": len(pairs),
        "set_count": len(sets),
        "event_kinds": min(len(game.events), n.MAX_EVENT_KINDS),
        "cards": cards + [-1] * (n.MAX_ACTIONS - len(cards)),
        "verbs": list(map(verbs.index, verbs)),
    }


def _own_features(game: Game, function: Any) -> Any:
    describe: Any = compiled(boundscheck=True)(function)
    try:
        entry_point(describe, game.rules.record_type, n.NOTES_TYPE)
    except Exception as error:  # Numba's failures share no base class
        source = "".join(linecache.getlines(describe.py_func.__code__.co_filename))
        reason = compile_failure(describe, "features(state, notes)", source, error)
        raise CardhallError(printable(f"{game.name}: {reason}")) from error
    return describe


def _pairs(game: Game, by_name: dict[str, list[Any]]) -> list[tuple[int, int, int]]:
    """Numbers kept by seat are compared: the viewer's with the others', and a seat's own two.

    That gives a lead in the score, or the tricks still needed for a bid.
    """
    seats, starts, start = game.rules.max_seats, [], 0
    for name, places in by_name.items():
        field = game.layout.declared[name]
        fits = start + seats <= n.MAX_NUMBERS and np.dtype(field.dtype).kind in "iu"
        if fits and field.seen is Seen.PUBLIC and field.shape == (seats,):
            starts.append(start)
        start += len(places)
    pairs = []
    for seat in range(seats):
        needs = seat + 1
        pairs += [(first, first + seat, needs) for first in starts if seat]
        pairs += [(a + seat, b + seat, needs) for a, b in itertools.combinations(starts, 2)]
    return pairs[: n.MAX_PAIRS]


def _places(game: Game, name: str) -> Iterator[tuple[Any, ...]]:
    """Where a field's numbers lie. An array with one entry a seat starts from the viewer's."""
    field, start = game.layout.declared[name], game.layout.offset(name)
    kind, public = np.dtype(field.dtype), field.seen is Seen.PUBLIC
    by_seat = not public or field.shape[:1] == (game.rules.max_seats,)
    shape = field.shape[1:] if public and by_seat else field.shape
    step = math.prod(shape) * kind.itemsize
    for seat in range(game.rules.max_seats if public and by_seat else 1):
        # Entries past the last seat stay where they are, in case the array is not by seat at all.
        turns = (step, seat) if by_seat and seat < game.seats else (0, 0)
        first = start if turns[0] else start + seat * step
        for offset in range(first, first + step, kind.itemsize):
            yield offset, *turns, kind.itemsize, ord(kind.kind), public, public and not field.shape


@functools.cache
def _joined(first: Any, *others: Any) -> Any:
    """One compiled function that calls them all. A call by address must return an integer."""
    rest = _joined(*others) if others else _nothing

    def describe(position: Record, notes: Record) -> int:
        first(position, notes)
        rest(position, notes)
        return widen(position.move_count)

    return compiled(describe)


@compiled
def _nothing(position: Record, notes: Record) -> None:
    pass
