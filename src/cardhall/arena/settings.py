"""What a caller may ask of a run. Each setting is a keyword in Python and a flag of the command."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

RESTARTS = 5
PATIENCE = 90.0

_Keywords = ParamSpec("_Keywords")
_Settings = TypeVar("_Settings")
_Game = TypeVar("_Game")
_Bots = TypeVar("_Bots")
_Result = TypeVar("_Result")


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    """What matches and tournaments share. `planning` checks the values."""

    deals: int | None = None
    games: int | None = None
    seed: int | None = None
    jobs: int = 1
    concurrency: int = 1
    options: Mapping[str, Any] | None = None
    adjust: bool = False
    duplicate: bool | None = None
    block: int | None = None
    isolate: bool = False
    sandbox: bool = False
    clock: float | None = None
    restarts: int = RESTARTS
    patience: float = PATIENCE
    out: str | Path | None = None
    log: bool = True
    resume: bool = False
    cluster: str | None = None
    progress: Callable[[float, float], None] | None = None


@dataclass(frozen=True, kw_only=True)
class MatchSettings(RunSettings):
    until_decided: bool = False
    margin: float | None = None
    error: float = 0.05
    strict: bool = False


@dataclass(frozen=True, kw_only=True)
class TournamentSettings(RunSettings):
    isolate: bool = True
    against: Sequence[Any] | None = None
    field: bool = False
    confirm: bool = True


def as_keywords(
    settings: Callable[_Keywords, _Settings],
) -> Callable[
    [Callable[[_Game, _Bots, _Settings], _Result]],
    Callable[Concatenate[_Game, _Bots, _Keywords], _Result],
]:
    """Let `play(game, bots, settings)` be called with a keyword for each setting."""

    def decorate(play: Callable[[_Game, _Bots, _Settings], _Result]) -> Any:
        @functools.wraps(play)
        def call(game: _Game, bots: _Bots, **keywords: Any) -> _Result:
            return play(game, bots, settings(**keywords))  # type: ignore[call-arg]

        own = inspect.signature(play)
        game, bots, _ = own.parameters.values()
        shown = [game, bots, *inspect.signature(settings).parameters.values()]
        vars(call)["__signature__"] = own.replace(parameters=shown)
        return call

    return decorate
