"""`cardhall list`."""

import inspect
import json
from collections.abc import Mapping
from typing import Annotated, Any

import typer

from cardhall.cli.common import Json
from cardhall.core.options import as_typed


def command(
    game: Annotated[
        str | None, typer.Argument(metavar="GAME", help="Only this game, or a game's .py file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the games, their options and the built-in bots."""
    from cardhall.bots.catalog import built_in_bots
    from cardhall.core import catalog

    games = [catalog.game(name) for name in ([game] if game else catalog.GAMES)]
    listing = [
        {
            "name": each.name,
            "summary": inspect.cleandoc(type(each).__doc__ or "").partition("\n")[0],
            "options": {name: option.to_dict() for name, option in each.accepts.items()},
            "table_options": {
                name: option.to_dict() for name, option in each.table_type.accepts.items()
            },
            "bots": list(built_in_bots(each)),
        }
        for each in games
    ]
    offered = {name: bot for each in games for name, bot in built_in_bots(each).items()}
    bots = {
        name: offered[name].summary for name in {**built_in_bots(), **offered} if name in offered
    }
    if as_json:
        print(json.dumps({"games": listing, "bots": bots}))
        return
    for entry in listing:
        _print_game(entry)
    print("Bots")
    for name, summary in bots.items():
        print(f"  {name:<12}{summary}")


def _print_game(entry: Mapping[str, Any]) -> None:
    print(f"{entry['name']}: {entry['summary']}")
    for kind, note in (("options", ""), ("table_options", "At a table. ")):
        for name, option in entry[kind].items():
            choices = f" ({', '.join(option['choices'])})" if "choices" in option else ""
            setting = f"{name}={as_typed(option['default'])}"
            print(f"  -o {setting:<22} {note}{option['help']}{choices}")
    print(f"  bots: {', '.join(entry['bots'])}\n")
