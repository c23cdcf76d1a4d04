"""What a game supplies in compiled form, and the calls that its rules make."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numba
from numpy.typing import DTypeLike

from cardhall.core.compiled.layout import Field, Layout, with_bytes_for_booleans
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.fingerprint import fingerprint
from cardhall.support.errors import CardhallError, quoted, whole_number

MAX_SEATS = 10
OVER = -1
"""`state.turn` once the hand has ended."""
NOBODY = -1
"""The seat of an event that concerns the whole table."""
REFUSED = -1
"""What `accept` returns for an illegal action. Actions are never negative."""

# An event is two integers: kind | (seat + 1) << 8 | PRIVATE or 0, then its value.
PRIVATE = 1 << 16

_BY_TYPE: dict[Any, "Rules"] = {}


class Rules:
    """A game's record and the functions on it. Each is compiled, and so must be all it calls.

    - `shuffle(state, rng)` lays out every card of the hand. Nothing after it is random.
    - `begin(state)` makes the opening moves, such as blinds, and sets `state.turn`.
    - `legal(state)` calls `offer` for each action of `state.turn`, from what that seat sees.
    - `apply(state, action)` plays a legal action. To end the hand it sets `state.payoffs`, and
      `state.turn` to `OVER`.
    - `resample(state, seat, rng)` gets a state in which all that `seat` cannot see is zero, and
      fills that in at random. `seat` is -1 for a spectator.
    - `accept(state, action)`, optional, admits actions beyond the menu: it returns the action to
      play, or `REFUSED`.
    - `rollout(state, rng)`, optional, returns a quick, sensible action for search to play.
    - `rotate(state, number)`, optional, sets what turns from hand to hand, such as the dealer,
      before the shuffle. `number` counts the hands of a table, or the deals of a match, from 0.

    Where a family of games shares these functions, `supplied` holds what each game does its own
    way, as numbers and compiled functions. An intrinsic finds them through `rules_of`.
    """

    def __init__(
        self,
        name: str,
        *,
        fields: Mapping[str, Field | DTypeLike],
        shuffle: Callable[[Record, Record], None],
        begin: Callable[[Record], None],
        legal: Callable[[Record], None],
        apply: Callable[[Record, int], None],
        resample: Callable[[Record, int, Record], None],
        accept: Callable[[Record, int], int] | None = None,
        rollout: Callable[[Record, Record], int] | None = None,
        rotate: Callable[[Record, int], None] | None = None,
        supplied: Mapping[str, Any] | None = None,
        max_seats: int = 2,
        max_moves: int = 32,
        max_events: int = 32,
    ) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name):
            raise CardhallError(f"a game's name is one lower-case word, not {quoted(name)}")
        self.name = name
        self.max_seats = whole_number("max_seats", max_seats, 1, MAX_SEATS)
        self.max_moves = whole_number("max_moves", max_moves, 1, 4096)
        self.max_events = whole_number("max_events", max_events, 1, 4096)
        given: dict[str, Any] = {
            "shuffle": shuffle,
            "begin": begin,
            "legal": legal,
            "apply": apply,
            "resample": resample,
            "accept": accept,
            "rollout": rollout,
            "rotate": rotate,
        }
        self.functions = {role: compiled(rule) for role, rule in given.items() if rule}
        self.supplied = dict(supplied or {})
        sizes = (max_seats, max_moves, max_events)
        plain = Layout("tag", with_bytes_for_booleans(fields), *sizes)
        self.shape = fingerprint(plain.dtype, plain.masks)[:8]
        """Changes when the record does, so that a packed view of another shape is refused."""
        # Generic code is cached by its argument types, so the type must change with the rules.
        code = [*self.functions.items(), *self.supplied.items()]
        tag = f"{name}_{fingerprint(self.shape, code)}"
        self.layout = Layout(tag, fields, *sizes)
        self.record_type = numba.from_dtype(self.layout.dtype)
        _BY_TYPE[self.record_type] = self


def rules_of(record_type: Any) -> Rules:
    return _BY_TYPE[record_type]


@compiled(forceinline=True)
def offer(state: Record, action: int) -> None:
    """Add an action to the menu."""
    if state.move_count == len(state.moves):
        raise IndexError("the rules offered more actions than their max_moves")
    state.moves[state.move_count] = action
    state.move_count += 1


@compiled(forceinline=True)
def announce(state: Record, kind: int, seat: int, value: int) -> None:
    """Tell everyone what happened. `kind` is an index into the game's `events`."""
    if state.event_count == len(state.events):
        raise IndexError("one step made more events than the rules' max_events")
    state.events[state.event_count, 0] = kind | (seat + 1) << 8
    state.events[state.event_count, 1] = value
    state.event_count += 1


@compiled(forceinline=True)
def whisper(state: Record, kind: int, seat: int, value: int) -> None:
    """Tell only `seat` what happened to it, such as the card that it drew."""
    announce(state, kind | PRIVATE, seat, value)


@compiled(forceinline=True)
def may_see(event_head: int, seat: int) -> bool:
    """The one place that decides what a seat may see of the history."""
    return event_head < PRIVATE or event_head >> 8 & 0xFF == seat + 1
