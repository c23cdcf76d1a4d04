"""Putting a bot through the spots that bots get wrong."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from cardhall.arena.match import match
from cardhall.arena.results import BotResult
from cardhall.core.game import Game
from cardhall.core.table import Table
from cardhall.games.holdem.game import Holdem

_HANDS = 120


class Trial(NamedTuple):
    name: str
    rival: str = "random"
    options: Mapping[str, Any] = {}
    whole_games: bool = False


def _holdem_trials(game: Game) -> Iterator[Trial]:
    blind = game.options["blinds"][1]
    yield Trial("against a bot that always calls", "call")
    yield Trial("against a bot that always raises", "raise")
    yield Trial("ten seats", options={"seats": 10})
    uneven = [blind * depth for depth in (3, 100, 7, 20, 55)]
    yield Trial("side pots", options={"seats": 5, "stack": uneven})
    if game.options["betting"] != "spread":
        short = [1, blind, blind + 1, 2 * blind + 1]
        yield Trial("too few chips to raise or call", options={"seats": 4, "stack": short})
    yield Trial("a million big blinds", options={"stack": min(blind * 10**6, 10**12)})
    forced = {"seats": 4, "ante": 1, "blinds": (blind // 2, blind, 2 * blind)}
    yield Trial("antes and a straddle", options=forced)


def trials_for(game: Game, fixed: Mapping[str, Any]) -> list[Trial]:
    """Those that keep to the options that the user fixed."""
    trials = [Trial("ordinary hands")]
    if isinstance(game, Holdem):
        trials += _holdem_trials(game)
    elif seats := game.accepts.get("seats"):
        counts = range(seats.low, seats.high + 1)  # type: ignore[attr-defined]
        trials += [Trial(f"{n} seats", options={"seats": n}) for n in counts if n != game.seats]
    if game.table_type.winners is not Table.winners:
        trials.append(Trial("whole games", whole_games=True))
    by_seat = any(isinstance(game.options.get(name), tuple) for name in fixed.keys() - {"blinds"})
    fixed_names = fixed.keys() | ({"seats"} if by_seat else set())
    return [trial for trial in trials if not trial.options.keys() & fixed_names]


def put_through(trial: Trial, game: Game, bot: str, seed: int, clock: float) -> BotResult:
    seats = trial.options.get("seats", game.seats)
    length = {"games": 2} if trial.whole_games else {"deals": _HANDS // seats}
    settings: dict[str, Any] = {"seed": seed, "isolate": True, "clock": clock, "restarts": 0}
    return match(game, [bot, trial.rival], options=trial.options, **length, **settings).bots[0]
