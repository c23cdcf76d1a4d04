"""The batched environment. It needs only NumPy."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardhall.arena.execution.compiled_loop import has_policy
from cardhall.bots import turns
from cardhall.bots.interface import Bot, BotLike
from cardhall.bots.loading.entry import Entry
from cardhall.core.compiled.policy import policy_address
from cardhall.core.compiled.rules import OVER, Rules
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.jit.compiler import RecordBytes, entry_point
from cardhall.jit.streams import STREAM, STREAM_TYPE, stream_bytes
from cardhall.rl import tables
from cardhall.rl.agent import warn_of
from cardhall.rl.encoder import MASKED, Ints
from cardhall.rl.encodings import Encoding, Mask, Observation, encoding
from cardhall.support.errors import CardhallError, IllegalAction, quoted, whole_number
from cardhall.support.seeds import derive

MAX_TABLES = 100_000
_TEACHER = -1  # in place of a seat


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
    teacher: BotLike | None = None,
    **options: Any,
) -> "VectorEnv":
    """`n` tables that step together. `bots` leaves seats to any bots: `{1: "random"}`.

    With `rotate`, everyone moves one seat to the left after each hand. A `teacher` is a bot to
    imitate: `teacher_actions()` gives what it would play.

    >>> env = vector_env("holdem", 2, bots={1: "fold"})
    >>> env.reset().mask.sum(axis=1)  # the bot has folded, so there is nothing to choose
    array([1, 1])
    >>> env.step([0, 0]).reward[:, 0]
    array([1., 1.], dtype=float32)
    """
    return VectorEnv(encoding(game, **options), n, seed, bots or {}, rotate, teacher)


class VectorEnv:
    def __init__(
        self,
        code: Encoding,
        n: int,
        seed: int | None,
        bots: Mapping[int, BotLike],
        rotate: bool,
        teacher: BotLike | None,
    ) -> None:
        self.encoding, self.game = code, code.game
        self.n = whole_number("n", n, 1, MAX_TABLES)
        self._entries = _entries(self.game, bots)
        if teacher is not None:
            self._entries[_TEACHER] = Entry(teacher)
        self._bots: dict[int, Bot] = {}
        self._rotate = bool(rotate)
        self._template = RecordBytes(self.game.template.tobytes())
        self._codes: Ints | None = None
        self._start(seed)

    def _start(self, seed: int | None) -> None:
        self.close()
        addresses = np.full(self.game.seats, tables.LEARNER, np.int64)
        for seat, entry in self._entries.items():
            own_seed = None if seed is None else derive(seed, "bot", seat)
            self._bots[seat] = bot = entry.make(self.game, own_seed)
            if seat != _TEACHER:
                addresses[seat] = _address(bot, self.game)
        # Twice round the table, which spares the compiled loop a division.
        self._addresses = np.tile(addresses, 2)
        self._observers = [
            seat for seat, bot in self._bots.items() if seat != _TEACHER and hasattr(bot, "observe")
        ]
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
        self._tables.progress["unobserved"] = False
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

    def teacher_actions(self) -> Ints:
        """The index that the teacher would play at each table: for a bet, that of the nearest."""
        if _TEACHER not in self._bots:
            raise CardhallError('there is no teacher; give vector_env one, as in teacher="best"')
        if self._codes is None:
            raise CardhallError("call reset() before teacher_actions()")
        indexes = np.zeros(self.n, np.int64)
        for table in np.flatnonzero(self._tables.states["turn"] != OVER).tolist():
            legal = np.flatnonzero(self._codes[table] != MASKED)
            gaps = np.abs(self._codes[table, legal] - self._ask(_TEACHER, self._state(table)))
            indexes[table] = legal[gaps.argmin()]
        return indexes

    def close(self) -> None:
        """End the bots that run as other programs."""
        while self._bots:
            turns.close(self._bots.popitem()[1])

    def _state(self, table: int) -> State:
        states, _, _, logs, used = self._tables
        history = logs[table, : used[table]].tobytes()
        return State(self.game, RecordBytes(states[table].tobytes()), history)

    def _ask(self, place: int, state: State) -> int:
        fault = turns.take_turn(self._bots[place], state, state.view(state.turn))
        warn_of(self._entries[place].name, fault)
        return self.game.read_action(state.actions[-1])

    def _serve(self, table: int) -> int:
        """Give a pending table's bots their turn, or the end of the hand. Returns any action."""
        state, progress = self._state(table), self._tables.progress[table]
        shift, seats = int(progress["shift"]), self.game.seats
        if state.turn is not None:
            return self._ask((state.turn - shift) % seats, state)
        for place in self._observers:
            fault = turns.notify(self._bots[place], "observe", state.view((place + shift) % seats))
            warn_of(self._entries[place].name, fault)
        progress["unobserved"] = False
        return MASKED

    def _advance(self, chosen: Ints) -> Step:
        seats, done = np.empty(self.n, np.int64), np.zeros(self.n, np.bool_)
        rewards = np.zeros((self.n, self.game.seats), np.float32)
        fixed = (self._template, self._deals, self._addresses, self._rotate, bool(self._observers))
        advance, pending = _kernel(self.game.rules), self._tables.progress["pending"]
        self._codes = None  # until every table is ready again
        pending[:] = True
        while pending.any():
            if not advance(*self._tables, *fixed, chosen, seats, rewards, done):
                logs = self._tables.logs
                self._tables = self._tables._replace(logs=np.concatenate([logs, logs], axis=1))
                continue
            for table in np.flatnonzero(pending).tolist():
                chosen[table] = self._serve(table)
        states, _, _, logs, used = self._tables
        observations, masks, self._codes = self.encoding.encode_tables(states, seats, logs, used)
        if len(over := np.flatnonzero(states["turn"] == OVER)):
            # Any action is taken and ignored. A mask of one gives a policy nothing to learn from.
            self._codes[over], masks[over, 0] = 0, 1
        return Step(seats, observations, masks, rewards, done)


def _address(bot: Any, game: Game) -> int:
    return policy_address(bot.policy, game.rules) if has_policy(bot) else tables.ASKED


def _entries(game: Game, bots: Mapping[int, BotLike]) -> dict[int, Entry]:
    if not isinstance(bots, Mapping):
        raise CardhallError(f'bots maps seats to bots, such as {{1: "random"}}, not {quoted(bots)}')
    last = game.seats - 1
    entries = {whole_number("a bot's seat", seat, 0, last): Entry(bots[seat]) for seat in bots}
    if len(entries) == game.seats:
        raise CardhallError("every seat has a bot; leave at least one to be stepped")
    return entries


@functools.cache
def _kernel(rules: Rules) -> Callable[..., bool]:
    ints = numba.int64[::1]
    return entry_point(
        tables.advance,
        *(rules.record_type[::1], numba.from_dtype(tables.TABLE)[::1], STREAM_TYPE[::1]),
        *(numba.int64[:, :, ::1], ints),
        *(rules.record_type, STREAM_TYPE, ints, numba.boolean, numba.boolean),
        *(ints, ints, numba.float32[:, ::1], numba.boolean[::1]),
    )
