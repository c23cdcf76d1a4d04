"""The built-in bots by name."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module

from cardhall.bots.interface import Bot
from cardhall.core.errors import CardhallError, unknown
from cardhall.core.game import Game

ANY_GAME = "*"


@dataclass(frozen=True)
class BuiltIn:
    summary: str
    homes: Mapping[str, str]
    """By game, the `module:name` under `cardhall.bots` of what makes one from keywords."""


BUILT_IN = {
    "random": BuiltIn("Picks any listed action.", {ANY_GAME: "uniform:make_random"}),
    "call": BuiltIn("Always checks or calls.", {"holdem": "holdem.simple:make_call"}),
    "fold": BuiltIn("Checks when it is free, else folds.", {"holdem": "holdem.simple:make_fold"}),
    "raise": BuiltIn("Raises the pot whenever it may.", {"holdem": "holdem.simple:make_raise"}),
    "tight": BuiltIn("Plays good hands, by fixed rules.", {"holdem": "holdem.tight:make_tight"}),
    "equity": BuiltIn("Plays by the odds against ranges.", {"holdem": "holdem.equity:EquityBot"}),
    "blueprint": BuiltIn(
        "A trained policy for heads-up no-limit at 100 big blinds.",
        {"holdem": "holdem.blueprint.bot:BlueprintBot"},
    ),
    "basic": BuiltIn(
        "Plays by fixed rules.",
        {"euchre": "euchre.basic:make_basic", "kariba": "kariba.basic:make_basic"},
    ),
    "ismcts": BuiltIn("Searches sampled worlds: ismcts:sims=2000.", {ANY_GAME: "ismcts:SearchBot"}),
    "policy": BuiltIn("Plays a trained policy: policy:FILE.", {ANY_GAME: "policy:make_policy"}),
    "best": BuiltIn(
        "The game's strongest built-in bot.",
        {
            "holdem": "holdem.blueprint.bot:make_best",
            "euchre": "euchre.best:make_best",
            "kariba": "kariba.best:make_best",
            "kuhn": "policy:make_solved",
            "leduc": "policy:make_solved",
            ANY_GAME: "ismcts:SearchBot",
        },
    ),
}


def built_ins_for(game: Game) -> list[str]:
    return [name for name in BUILT_IN if _home(name, game)]


def _home(name: str, game: Game | None) -> str | None:
    homes = BUILT_IN[name].homes
    if game is None:
        return next(iter(homes.values())) if len(homes) == 1 else None
    # A user's game may share a built-in's name, but not its record.
    ours = type(game).__module__.startswith("cardhall.games.")
    return (homes.get(game.name) if ours else None) or homes.get(ANY_GAME)


def built_in(name: str, game: Game | None) -> Callable[..., Bot] | None:
    """What makes this bot; None if that depends on a game that is not known yet."""
    if name not in BUILT_IN:
        choices = built_ins_for(game) if game else list(BUILT_IN)
        raise CardhallError(f"{unknown('bot', name, choices)}, or give a file such as mybot.py")
    home = _home(name, game)
    if home is None and game is not None:
        choices = built_ins_for(game)
        raise CardhallError(f"{name} does not play {game.name}; choose from {', '.join(choices)}")
    return None if home is None else _maker(home)


@functools.cache
def _maker(home: str) -> Callable[..., Bot]:
    module, attribute = home.split(":")
    maker: Callable[..., Bot] = getattr(import_module(f"cardhall.bots.{module}"), attribute)
    return maker
