"""Compiling a user's rules and playing a few hands, so that a slip is reported by its line."""

import math
import threading
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
from numba import types

from cardhall.core.compiled.rules import OVER
from cardhall.core.game import Game
from cardhall.core.user_games.compile_failures import compile_failure
from cardhall.jit.compiler import RecordBytes, entry_point
from cardhall.jit.streams import STREAM, STREAM_TYPE, stream_bytes
from cardhall.support.errors import printable
from cardhall.support.user_code import UserCodeError, explain

_ARGUMENTS = {
    "shuffle": (STREAM_TYPE,),
    "begin": (),
    "legal": (),
    "apply": (types.int64,),
    "resample": (types.int64, STREAM_TYPE),
    "accept": (types.int64,),
    "rollout": (STREAM_TYPE,),
    "rotate": (types.int64,),
}
_HANDS, _MAX_STEPS = 10, 10_000
_ENDLESS_SECONDS = 5  # of CPU time, in one call of a rule


class SmokeTest:
    def __init__(self, game: Game, path: Path, source: str) -> None:
        self._game, self._path, self._source = game, path, source
        self._rules = {role: self._compile(role) for role in game.rules.functions}
        self._rng = stream_bytes(0, "trial")
        self._running: tuple[str, float] | None = None
        self._failure: Exception | None = None

    def run(self) -> None:
        # Nothing interrupts compiled code, so a rule that never returns is left to its thread.
        thread = threading.Thread(target=self._play_hands, daemon=True)
        thread.start()
        while thread.is_alive():
            thread.join(0.1)
            role, since = self._running or ("", math.inf)
            if time.process_time() - since > _ENDLESS_SECONDS:
                raise self._refusal(
                    f"line {self._code(role).co_firstlineno}: {role} has not returned after "
                    f"{_ENDLESS_SECONDS} s of CPU time: an endless loop?"
                )
        if self._failure:
            raise self._failure

    def _play_hands(self) -> None:
        try:
            for number in range(_HANDS):
                self._play_hand(RecordBytes(self._game.template.tobytes()), number)
        except Exception as error:
            self._failure = error

    def _code(self, role: str) -> CodeType:
        rule: Any = self._game.rules.functions[role]
        code: CodeType = rule.py_func.__code__
        return code

    def _refusal(self, reason: str) -> UserCodeError:
        return UserCodeError(printable(f"{self._path.name}: {reason}"))

    def _compile(self, role: str) -> Callable[..., Any]:
        rule: Any = self._game.rules.functions[role]
        takes = (self._game.rules.record_type, *_ARGUMENTS[role])
        code = self._code(role)
        integer = {"resample": "seat", "rotate": "number"}.get(role, "action")
        wanted = ["state", *("rng" if kind == STREAM_TYPE else integer for kind in takes[1:])]
        given = code.co_varnames[: code.co_argcount]
        if len(given) != len(wanted) or (set(given) == set(wanted) and list(given) != wanted):
            line = code.co_firstlineno
            raise self._refusal(f"line {line}: {role} must take ({', '.join(wanted)})")
        try:
            entry = entry_point(rule, *takes)
        except Exception as error:  # Numba's failures share no base class
            raise self._refusal(compile_failure(rule, role, self._source, error)) from error
        returned = rule.overloads[takes].signature.return_type
        if role in ("accept", "rollout") and not isinstance(returned, types.Integer):
            raise self._refusal(f"line {code.co_firstlineno}: {role} must always return an action")
        return entry

    def _record(self, data: RecordBytes) -> Any:
        return np.frombuffer(data, self._game.layout.dtype).view(np.recarray)[0]

    def _call(self, role: str, data: RecordBytes, *arguments: Any) -> Any:
        before, rng = RecordBytes(data), RecordBytes(self._rng)
        try:
            self._running = role, time.process_time()
            return self._rules[role](data, *arguments)
        except Exception as error:
            failure = error
        finally:
            self._running = None
        # Compiled code does not know its lines, so fail once more without it.
        plain = [np.frombuffer(rng, STREAM)[0] if a is self._rng else a for a in arguments]
        rule: Any = self._game.rules.functions[role]
        try:
            with warnings.catch_warnings(action="ignore"):
                rule.py_func(self._record(before), *plain)
        except type(failure) as error:
            failure = error
        except Exception:
            pass  # Python and Numba differ on overflow; the first failure is the real one
        raise self._refusal(f"{role} failed: {explain(failure, str(self._path))}") from failure

    def _play_hand(self, data: RecordBytes, number: int) -> None:
        state, choices = self._record(data), np.random.default_rng(list(self._rng))
        if "rotate" in self._rules:
            self._call("rotate", data, number)
        self._call("shuffle", data, self._rng)
        self._call("begin", data)
        for step in range(_MAX_STEPS):
            self._check_step(state)
            if state.turn == OVER:
                return
            if step < _MAX_STEPS // 100:
                self._check_resample(data, int(state.turn))
            state.move_count = state.event_count = 0
            self._call("legal", data)
            self._call("apply", data, int(choices.choice(self._menu(state))))
        raise self._refusal(f"a hand went on for {_MAX_STEPS:,} moves; set state.turn to OVER")

    def _menu(self, state: Any) -> list[int]:
        menu: list[int] = state.moves[: state.move_count].tolist()
        if not menu:
            raise self._refusal(f"legal offered seat {state.turn} no action; call offer")
        for action in menu:
            if not 0 <= action < len(self._game.actions):
                raise self._refusal(f"legal offered {action}, which is not an index of actions")
        return menu

    def _check_step(self, state: Any) -> None:
        if not OVER <= state.turn < state.seats:
            raise self._refusal(f"state.turn became {state.turn}, which is not a seat")
        for head, _ in state.events[: state.event_count].tolist():
            if head & 0xFF >= len(self._game.events):
                raise self._refusal(f"the event kind {head & 0xFF} is not an index of events")

    def _check_resample(self, data: RecordBytes, seat: int) -> None:
        layout = self._game.layout
        mask, world = layout.masks[seat + 1], RecordBytes(len(data))
        seen = np.frombuffer(data, np.uint8, len(mask)) & mask
        world[: len(mask)] = seen.tobytes()
        self._call("resample", world, seat, self._rng)
        after = (np.frombuffer(world, np.uint8, len(mask)) & mask).tobytes()
        for name, read in layout.readers.items():
            if read(after) != read(seen.tobytes()):
                raise self._refusal(f"resample changed {name}, which seat {seat} can see")
