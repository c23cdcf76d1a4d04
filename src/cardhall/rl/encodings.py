"""A game's observations and actions as numbers."""

import functools
import inspect
import math
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from cardhall.core.catalog import as_game, game_type
from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import may_see
from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.core.view import View
from cardhall.jit.compiler import Record, compiled, entry_point
from cardhall.rl.encoder import MASKED, Encoder, Ints
from cardhall.support.errors import CardhallError, IllegalAction, quoted, unknown

_FEATURES = "cardhall.rl.feature_encoder:encoder"

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]


def encoding(game: str | Game, /, *, version: int = 1, **options: Any) -> "Encoding":
    """How a game's views become numbers. Beside the game's options, it takes its encoder's own.

    >>> encoding("holdem", seats=3, bets=[1]).actions
    ('fold', 'call', 'min raise', 'raise 100% pot', 'max raise')
    """
    kind = type(game) if isinstance(game, Game) else game_type(game)
    if options.get("bets") is None:  # the default, so that one script can serve every game
        options.pop("bets", None)
    own = {name: options.pop(name) for name in _option_names(kind, version) if name in options}
    return Encoding(as_game(game, **options), own, version)


def checked_version(version: object) -> int:
    if type(version) is not int or version not in (1, 2):
        raise CardhallError(
            f"the observations have versions 1 and 2, not version {quoted(version)}"
        )
    return version


def _encoder_of(kind: type[Game], version: int) -> Any:
    return resolve(kind.spec.encoder if checked_version(version) == 1 else _FEATURES)


def _option_names(kind: type[Game], version: int) -> list[str]:
    return list(inspect.signature(_encoder_of(kind, version)).parameters)[1:]


def encoder_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are not None, in a form that can be read again."""
    return {
        name: tuple(value) if isinstance(value, Iterator) else value
        for name, value in given.items()
        if value is not None
    }


class Encoding:
    def __init__(self, game: Game, options: Mapping[str, Any], version: int) -> None:
        self.game, self._options, self.version = game, encoder_options(options), version
        names = _option_names(type(game), version)
        if strange := self._options.keys() - names:
            raise unknown(f"{game.name} encoder option", min(strange), names)
        encoder: Encoder = _encoder_of(type(game), version)(game, **self._options)
        self._encoder = encoder
        self.actions = tuple(encoder.actions)
        """What each index means."""
        self.parts = dict(encoder.parts)
        """The observation's parts in order, each with its shape."""
        self.size = sum(map(math.prod, self.parts.values()))
        self.low, self.high = encoder.bounds
        self._record = np.dtype([(name, np.float32, shape) for name, shape in self.parts.items()])
        self._settings = np.array(encoder.settings, np.int64)

    def encode(self, view: View) -> tuple[Observation, Mask]:
        """A seat's observation, and a 1 for each index that it may play now."""
        observation, mask, _ = self.encode_with_codes(view)
        return observation, mask

    def action(self, view: View, index: Any) -> str:
        """The text to play for an index."""
        return self.text_of(self.encode_with_codes(view)[2], index)

    def split(self, observation: Observation) -> dict[str, Observation]:
        """An observation, or a batch of them, by the names of its parts."""
        if np.shape(observation)[-1:] != (self.size,):
            raise CardhallError(f"an observation has {self.size} numbers on its last axis")
        records = np.ascontiguousarray(observation, np.float32).view(self._record)[..., 0]
        return {name: records[name] for name in self.parts}

    def encode_with_codes(self, view: View) -> tuple[Observation, Mask, Ints]:
        """With each index's number in the rules, for `text_of`."""
        fits = isinstance(view, View) and (view.game is self.game or view.game == self.game)
        if not fits or view.seat is None:
            raise CardhallError(f"{quoted(view)} is not a seat's view of {self.game!r}")
        log = np.frombuffer(bytearray(view.history()), np.int64)
        observations, masks, codes = self.encode_tables(
            np.frombuffer(view.buffer(), self.game.layout.dtype),
            np.array([view.seat], np.int64),
            log.reshape(1, len(log) // 2, 2),
            np.array([len(log) // 2], np.int64),
        )
        return observations[0], masks[0], codes[0]

    def encode_tables(
        self, states: NDArray[Any], seats: Ints, logs: Ints, used: Ints
    ) -> tuple[Observation, Mask, Ints]:
        """The same for one seat at each of many tables, from their records and event logs."""
        out = np.empty(len(states), self._record)
        masks = np.empty((len(states), len(self.actions)), np.int8)
        codes = np.empty(masks.shape, np.int64)
        observations = out.view(np.float32).reshape(len(states), self.size)
        self._kernel(states, seats, logs, used, self._settings, out, observations, masks, codes)
        return observations, masks, codes

    def text_of(self, codes: Ints, index: Any) -> str:
        try:
            number = operator.index(index)
        except TypeError:
            number = MASKED
        if not 0 <= number < len(codes) or codes[number] == MASKED:
            raise self.refusal(codes, index)
        return self.game.action_text(int(codes[number]))

    def refusal(self, codes: Ints, index: Any, where: str = "") -> IllegalAction:
        legal = (f"{at} ({self.actions[at]})" for at in np.flatnonzero(codes != MASKED))
        given = quoted(index.item() if isinstance(index, np.generic) else index)
        allowed = ", ".join(legal) or "nothing"
        return IllegalAction(f"cannot play {given}{where}; the mask allows {allowed}")

    @functools.cached_property
    def _kernel(self) -> Callable[..., None]:
        ints = numba.int64
        return entry_point(
            _observer(self._encoder.encode, self._encoder.menu),
            self.game.rules.record_type[::1],
            *(ints[::1], ints[:, :, ::1], ints[::1], ints[::1]),
            numba.from_dtype(self._record)[::1],
            *(numba.float32[:, ::1], numba.int8[:, ::1], ints[:, ::1]),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoding, (self.game, self._options, self.version)


@compiled(forceinline=True)
def _copy_visible_events(log: Ints, used: int, seat: int, history: Ints) -> int:
    count = 0
    for index in range(used):
        history[count, 0], history[count, 1] = log[index, 0], log[index, 1]
        count += may_see(log[index, 0], seat)
    return count


@functools.cache
def _observer(encode: Callable[..., None], menu: Callable[..., None]) -> Callable[..., None]:
    @compiled
    def observe(
        states: NDArray[Any],
        seats: Ints,
        logs: Ints,
        used: Ints,
        settings: Ints,
        out: Record,
        observations: Observation,
        masks: Mask,
        codes: Ints,
    ) -> None:
        """Encoders get the concealed position and the events that it saw, so they cannot peek."""
        position, history = engine.blank_like(states[0]), np.empty(logs.shape[1:], np.int64)
        for table in range(len(states)):
            seat = seats[table]
            engine.conceal(states[table], seat, position)
            count = _copy_visible_events(logs[table], used[table], seat, history)
            for index in range(observations.shape[1]):
                observations[table, index] = 0
            encode(position, seat, history[:count], settings, out[table])
            for index in range(codes.shape[1]):
                codes[table, index] = MASKED
            if position.turn == seat:
                engine.list_moves(position)
                menu(position, settings, codes[table])
            for index in range(codes.shape[1]):
                masks[table, index] = codes[table, index] != MASKED

    return observe
