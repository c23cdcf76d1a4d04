"""Information sets as 64-bit keys, and policies as tables over them.

A key covers the seat, the events that it saw and the position that it sees: its whole view.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.core.catalog import described_game
from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import may_see
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import mix
from cardhall.support.archive import Archive, Arrays
from cardhall.support.errors import CardhallError


@compiled(forceinline=True)
def _fold(key: Any, words: Any) -> np.uint64:
    folded = np.uint64(key)
    for word in words:
        folded = mix(folded + np.uint64(word) + np.uint64(1))
    return folded


@compiled
def update_history_key(state: Record, history_keys: Any) -> None:
    """Add the last step's events to each seat's running key, which starts as the seat's number."""
    for index in range(state.event_count):
        for seat in range(state.seats):
            if may_see(state.events[index, 0], seat):
                history_keys[seat] = _fold(history_keys[seat], state.events[index])


@compiled
def infoset_key(state: Record, history_keys: Any, position: Record, visible: Any) -> np.uint64:
    """The key of the seat to act. Its menu is left in `position`, from `scratch_position`."""
    engine.conceal(state, state.turn, position)
    engine.list_moves(position)
    return _fold(history_keys[state.turn], visible)


def scratch_position(game: Game) -> tuple[Record, NDArray[np.int64]]:
    """A blank position, and the words of it that a view shows after the menu."""
    positions = np.zeros(1, game.layout.dtype)
    return positions[0], positions.view(np.int64)[game.layout.menu_size // 8 : game.visible_words]


@compiled
def _key_of(seat: int, words: Any, menu_words: int, visible_words: int) -> np.uint64:
    return _fold(_fold(seat, words[visible_words:]), words[menu_words:visible_words])


def key_of(view: View) -> int:
    game, words = view.game, np.frombuffer(bytes(view), np.int64)
    return int(_key_of(view.seat or 0, words, game.layout.menu_size // 8, game.visible_words))


def shape_arrays(game: Game) -> Arrays:
    """Keys depend on where the fields lie in the record, so a file says which record it is for."""
    return {"record": np.frombuffer(game.rules.shape.encode(), np.uint8)}


def trained_game(archive: Archive, game: Game, *, same_options: bool = True) -> Game:
    """The game that a policy or checkpoint was made for, if `game` has the same rules."""
    try:
        trained = described_game(archive.header, game)
    except CardhallError as error:
        raise archive.refusal(str(error)) from None
    if same_options and trained != game:
        raise archive.refusal(f"this is for {trained!r}, not {game!r}")
    return trained


def check_shape(archive: Archive, game: Game) -> None:
    if archive.array("record", np.uint8, None).tobytes() != game.rules.shape.encode():
        raise archive.refusal(f"this is for other rules of {game.name}; train it again")


def read_sets(archive: Archive) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    """The keys, and where each one's actions start. A last entry gives the total."""
    keys = archive.array("keys", np.uint64, None)
    starts = archive.array("starts", np.int64, len(keys) + 1)
    archive.require(starts[0] == 0 and (starts[1:] > starts[:-1]).all(), "starts is out of order")
    return keys, starts


def policy_arrays(game: Game, keys: Any, starts: Any, weights: Any) -> Arrays:
    """A set whose weights are all zero plays its actions alike."""
    counts = np.diff(starts)
    totals = np.add.reduceat(weights, starts[:-1]).repeat(counts) if len(keys) else weights
    chances = np.divide(weights, totals, out=1 / counts.repeat(counts), where=totals > 0)
    return {"keys": keys, "starts": starts, "chances": chances, **shape_arrays(game)}


class PolicyTable:
    """`complete` says that it has every information set. If not, it plays the rest at random."""

    def __init__(self, arrays: Arrays, *, complete: bool) -> None:
        self._order = np.argsort(arrays["keys"])
        self._keys = arrays["keys"][self._order]
        self._starts, self._chances, self._complete = arrays["starts"], arrays["chances"], complete

    @classmethod
    def read(cls, archive: Archive, game: Game, *, complete: bool) -> "PolicyTable":
        check_shape(archive, game)
        starts = read_sets(archive)[1]
        chances = archive.array("chances", np.float64, int(starts[-1]))
        archive.require(((chances >= 0) & (chances <= 1)).all(), "a chance is not from 0 to 1")
        totals = np.add.reduceat(chances, starts[:-1]) if len(chances) else 1
        archive.require(np.allclose(totals, 1), "some chances do not add up to 1")
        return cls(archive.arrays, complete=complete)

    def probabilities(self, view: View) -> dict[str, float]:
        legal = view.legal
        if not legal:
            raise CardhallError("there is nothing to choose: it is not this seat's turn")
        key = np.uint64(key_of(view))
        place = self._keys.searchsorted(key)
        if place < len(self._keys) and self._keys[place] == key:
            index = self._order[place]
            chances = self._chances[self._starts[index] : self._starts[index + 1]].tolist()
            if len(chances) == len(legal):
                return dict(zip(legal, chances, strict=True))
        if self._complete:
            raise CardhallError("the policy lacks this position: it was trained on other rules")
        return dict.fromkeys(legal, 1 / len(legal))
