"""The batched environment. It needs only NumPy."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardhall.arena.execution.compiled_loop import is_compiled
from cardhall.bots.interface import BotLike
from cardhall.bots.loading.entry import Entry
from cardhall.core.compiled.policy import policy_address
from cardhall.core.compiled.rules import OVER, Rules
from cardhall.core.game import Game
from cardhall.jit.compiler import RecordBytes, entry_point
from cardhall.jit.streams import STREAM, STREAM_TYPE, stream_bytes
from cardhall.rl import tables
from cardhall.rl.encoder import MASKED, Ints
from cardhall.rl.encodings import Encoding, Mask, Observation, encoding
from cardhall.support.errors import CardhallError, IllegalAction, quoted, whole_number

MAX_TABLES = 100_000


class Step(NamedTuple):
    """One row a table. The arrays are new, and yours to keep."""

    seat: Ints
    """The seat to act. Where `done`, this and the next two are of the next hand."""
    observation: Observation
    mask: Mask
    reward: NDArray[np.float32]
    """Every seat's payoff where `done`, and zeros elsewhere."""
    done: NDArray[np.bool_]


def vector_env(
    game: str | Game,
    n: int,
    *,
    seed: int | None = None,
    bots: Mapping[int, BotLike] | None = None,
    rotate: bool = False,
    **options: Any,
) -> "VectorEnv":
    """`n` tables that step together. `bots` leaves seats to compiled bots: `{1: "random"}`.

    With `rotate`, everyone moves one seat to the left after each hand.

    >>> env = vector_env("holdem", 2, bots={1: "fold"})
    >>> env.reset().mask.sum(axis=1)  # the bot has folded, so there is nothing to choose
    array([1, 1])
    >>> env.step([0, 0]).reward[:, 0]
    array([1., 1.], dtype=float32)
    """
    return VectorEnv(encoding(game, **options), n, seed, bots or {}, rotate)


class VectorEnv:
    def __init__(
        self, code: Encoding, n: int, seed: int | None, bots: Mapping[int, BotLike], rotate: bool
    ) -> None:
        self.encoding, self.game = code, code.game
        self.n = whole_number("n", n, 1, MAX_TABLES)
        # Twice round the table, which spares the compiled loop a division.
        self._addresses = np.tile(_addresses(self.game, bots), 2)
        self._rotate = bool(rotate)
        self._template = RecordBytes(self.game.template.tobytes())
        self._codes: Ints | None = None
        self._start(seed)

    def _start(self, seed: int | None) -> None:
        self._deals = stream_bytes(seed, "tables")
        streams = bytearray().join(stream_bytes(seed, "bots", table) for table in range(self.n))
        self._tables = tables.Tables(
            np.zeros(self.n, self.game.layout.dtype),
            np.zeros(self.n, tables.TABLE),
            np.frombuffer(streams, STREAM),
            np.empty((self.n, 2 * self.game.rules.max_events, 2), np.int64),
            np.zeros(self.n, np.int64),
        )

    def reset(self, *, seed: int | None = None) -> Step:
        """Deal a new hand at every table. A seed starts the deals and the bots afresh."""
        if seed is not None:
            self._start(seed)
        self._tables.states["turn"] = OVER
        self._tables.progress["shown"] = True
        step = self._advance(np.full(self.n, MASKED, np.int64))
        step.reward[:], step.done[:] = 0, False  # the hands that were cut short
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Play one index at each table. If any is illegal, no table changes."""
        if self._codes is None:
            raise CardhallError("call reset() before step()")
        given = np.asarray(actions)
        if given.shape != (self.n,) or given.dtype.kind not in "iu":
            raise IllegalAction(
                f"step takes {self.n} integers, one a table, not {given.dtype} "
                f"in the shape {given.shape}"
            )
        chosen = np.empty(self.n, np.int64)
        table = tables.first_illegal(given.astype(np.int64), self._codes, chosen)
        if table >= 0:
            raise self.encoding.refusal(self._codes[table], given[table], f" at table {table}")
        return self._advance(chosen)

    def _advance(self, chosen: Ints) -> Step:
        seats, done = np.empty(self.n, np.int64), np.zeros(self.n, np.bool_)
        rewards = np.zeros((self.n, self.game.seats), np.float32)
        fixed = (self._template, self._deals, self._addresses, self._rotate)
        advance, table = _kernel(self.game.rules), 0
        self._codes = None  # until every table is ready again
        while (
            table := advance(*self._tables, *fixed, chosen, seats, rewards, done, table)
        ) < self.n:
            logs = self._tables.logs
            self._tables = self._tables._replace(logs=np.concatenate([logs, logs], axis=1))
        states, _, _, logs, used = self._tables
        observations, masks, self._codes = self.encoding.encode_tables(states, seats, logs, used)
        if len(over := np.flatnonzero(states["turn"] == OVER)):
            # Any action is taken and ignored. A mask of one gives a policy nothing to learn from.
            self._codes[over], masks[over, 0] = 0, 1
        return Step(seats, observations, masks, rewards, done)


def _addresses(game: Game, bots: Mapping[int, BotLike]) -> Ints:
    if not isinstance(bots, Mapping):
        raise CardhallError(f'bots maps seats to bots, such as {{1: "random"}}, not {quoted(bots)}')
    addresses = np.full(game.seats, tables.LEARNER, np.int64)
    for seat, spec in bots.items():
        seat, entry = whole_number("a bot's seat", seat, 0, game.seats - 1), Entry(spec)
        runs_here = entry.spec is None or entry.spec.kind in ("built-in", "file", "module")
        made: Any = entry.make(game, 0) if runs_here else None
        if not is_compiled(made):
            raise CardhallError(
                f"{entry.name} is not a compiled bot, such as random; gym_env seats any bot"
            )
        addresses[seat] = policy_address(made.policy, game.rules)
    if tables.LEARNER not in addresses:
        raise CardhallError("every seat has a bot; leave at least one to be stepped")
    return addresses


@functools.cache
def _kernel(rules: Rules) -> Callable[..., int]:
    ints = numba.int64[::1]
    return entry_point(
        tables.advance,
        *(rules.record_type[::1], numba.from_dtype(tables.TABLE)[::1], STREAM_TYPE[::1]),
        *(numba.int64[:, :, ::1], ints),
        *(rules.record_type, STREAM_TYPE, ints, numba.boolean),
        *(ints, ints, numba.float32[:, ::1], numba.boolean[::1], numba.int64),
    )
