"""A game's observations and actions as numbers."""

import functools
import math
import operator
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from cardhall.core import engine
from cardhall.core.errors import CardhallError, IllegalAction, quoted
from cardhall.core.game import Game
from cardhall.core.jit import Record, compiled, entry_point
from cardhall.core.rules import may_hear
from cardhall.core.view import View
from cardhall.games.catalog import as_game
from cardhall.rl.encoders.design import MASKED, Design, Ints

VERSION = 1
"""Goes up when any game's observation or action indexes change."""

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]


def encoding(
    game: str | Game, /, *, bets: Iterable[float] | None = None, **options: Any
) -> "Encoding":
    """How a game's views become numbers. `bets` are hold'em's raises, as shares of the pot."""
    return Encoding(as_game(game, **options), bets)


class Encoding:
    version = VERSION

    def __init__(self, game: Game, bets: Iterable[float] | None) -> None:
        self.game = game
        self._design = design = _design(game, bets)
        self.actions = tuple(design.actions)
        """What each index means."""
        self.parts = dict(design.parts)
        """The observation's parts in order, each with its shape."""
        self.size = sum(map(math.prod, self.parts.values()))
        self.low, self.high = design.bounds
        self._record = np.dtype([(name, np.float32, shape) for name, shape in self.parts.items()])
        self._settings = np.array(design.settings, np.int64)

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
            _observer(self._design.encode, self._design.menu),
            self.game.rules.record_type[::1],
            *(ints[::1], ints[:, :, ::1], ints[::1], ints[::1]),
            numba.from_dtype(self._record)[::1],
            *(numba.float32[:, ::1], numba.int8[:, ::1], ints[:, ::1]),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        bets = (self._settings / 100).tolist() if _module_for(self.game) == "holdem" else None
        return Encoding, (self.game, bets)


def _module_for(game: Game) -> str:
    return game.name if type(game).__module__.startswith("cardhall.games.") else "fields"


def _design(game: Game, bets: Iterable[float] | None) -> Design:
    module = _module_for(game)
    if bets is not None and module != "holdem":
        raise CardhallError(f"bets is an option for holdem, not for {game.name}")
    make: Callable[..., Design] = import_module(f"cardhall.rl.encoders.{module}").design
    return make(game) if bets is None else make(game, bets)


@compiled(forceinline=True)
def _copy_heard(log: Ints, used: int, seat: int, heard: Ints) -> int:
    count = 0
    for index in range(used):
        heard[count, 0], heard[count, 1] = log[index, 0], log[index, 1]
        count += may_hear(log[index, 0], seat)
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
        """Encoders get the concealed position and the heard events, so they cannot peek."""
        position, heard = engine.blank_like(states[0]), np.empty(logs.shape[1:], np.int64)
        for table in range(len(states)):
            seat = seats[table]
            engine.conceal(states[table], seat, position)
            count = _copy_heard(logs[table], used[table], seat, heard)
            for index in range(observations.shape[1]):
                observations[table, index] = 0
            encode(position, seat, heard[:count], settings, out[table])
            for index in range(codes.shape[1]):
                codes[table, index] = MASKED
            if position.turn == seat:
                engine.list_moves(position)
                menu(position, settings, codes[table])
            for index in range(codes.shape[1]):
                masks[table, index] = codes[table, index] != MASKED

    return observe
