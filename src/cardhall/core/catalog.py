"""Finding a game by its name, or in a user's file."""

import math
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any

from cardhall.core.events import jsonable
from cardhall.core.game import Game
from cardhall.core.spec import Bridge, GameSpec, resolve
from cardhall.support.errors import CardhallError, quoted, unknown

# Each is the class of that name in games/<name>/game.py, imported when it is first asked for.
GAMES = ("holdem", "omaha", "short-deck", "euchre", "kariba", "kuhn", "leduc", "hearts")


def game_type(name: str) -> type[Game]:
    """A built-in game's class, or that of the game in a `.py` file."""
    if not isinstance(name, str):
        raise CardhallError(f"a game is a name such as 'holdem', not {quoted(name)}")
    if name.lower().endswith(".py"):
        from cardhall.core.user_games.loading import load_game_file

        return load_game_file(name)
    key = name.strip().lower().replace("'", "").replace("_", "-").replace(" ", "-")
    if key not in GAMES:
        raise unknown("game", name, GAMES)
    kind: type[Game] = getattr(_module(key, "game"), key.title().replace("-", ""))
    return kind


def _module(game: str, name: str) -> Any:
    return import_module(f"cardhall.games.{game.replace('-', '_')}.{name}")


def built_in_specs() -> dict[str, GameSpec]:
    """Each built-in game's spec, by its name. This compiles and loads no game."""
    return {name: _module(name, "spec").SPEC for name in GAMES}


def is_built_in_game(game: Game) -> bool:
    """False for a user's game, whatever its name."""
    return game.name in GAMES and type(game) is game_type(game.name)


def bridge_for(scheme: str, game: Game | None = None) -> Bridge:
    """The game's own bridge for such addresses; else a built-in one, which checks the game."""
    specs = [*([game.spec] if game else []), *built_in_specs().values()]
    return next(spec.bridges[scheme] for spec in specs if scheme in spec.bridges)


def game(name: str, /, **options: Any) -> Game:
    """A game with its options: `game("holdem", seats=6)`, or `game("mygame.py")`.

    >>> game("holdem", seats=6, blinds="5/10")
    game('holdem', seats=6, blinds=(5, 10))
    """
    return game_type(name)(**options)


def as_game(given: str | Game, /, **options: Any) -> Game:
    """For functions that take a name or a Game. Options override a Game's own."""
    if isinstance(given, Game):
        return type(given)(**{**given.options, **options}) if options else given
    return game(given, **options)


def game_and_table_options(
    given: str | Game, options: Mapping[str, Any], seats: int | None = None
) -> tuple[Game, dict[str, Any]]:
    """Part one set of options into a game and its table's.

    `seats` is used for a game that is given by name, unless the options say.
    """
    kind = type(given) if isinstance(given, Game) else game_type(given)
    for_table = {key: value for key, value in options.items() if key in kind.table_type.accepts}
    for_game = {key: value for key, value in options.items() if key not in for_table}
    if isinstance(given, Game):
        return as_game(given, **for_game), for_table
    # With too few bots for the game, it keeps its usual seats, and the last bot fills them.
    if seats is not None and seats >= getattr(kind.accepts.get("seats"), "low", math.inf):
        for_game.setdefault("seats", seats)
    return kind(**for_game), for_table


def game_description(game: Game) -> dict[str, Any]:
    """How stored formats and messages name a game."""
    return {"game": game.name, "rules": game.version, "options": jsonable(dict(game.options))}


def described_game(description: Mapping[str, Any], own: Game | None = None) -> Game:
    """The game of a `game_description`. It never loads a file: pass a user's game as `own`."""
    name, options = description.get("game"), description.get("options", {})
    if own is not None and own.name != name:
        raise CardhallError(f"this is for the game {quoted(name)}, not {own.name}")
    if own is None and name not in GAMES:
        raise CardhallError(
            f"the game {quoted(name)} is not built in; give its file with --game FILE.py"
        )
    kind = type(own) if own else game_type(str(name))
    if description.get("rules", kind.version) != kind.version:
        raise CardhallError(
            f"this is for version {quoted(description['rules'])} of the rules of {name}, "
            f"and this Cardhall has version {kind.version}"
        )
    if not isinstance(options, dict):
        raise CardhallError(f"the options must be a JSON object, not {quoted(options)}")
    return kind(**options)


def adapted_to_bridges(game: Game, schemes: Iterable[str]) -> Game:
    """The game as it must be for bots that are reached by these protocols, among others."""
    for bridge in filter(None, map(game.spec.bridges.get, schemes)):
        game = resolve(bridge.adapt)(game) if bridge.adapt else game
    return game
