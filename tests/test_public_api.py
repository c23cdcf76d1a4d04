"""The names, signatures, flags and routes that the manual and `--help` document."""

import importlib
import inspect
import os
import pkgutil
import re
from pathlib import Path

import typer
from support import ROOT

import cardhall
from cardhall.bots.catalog import built_in_bots
from cardhall.cli.main import app
from cardhall.core.catalog import GAMES

PINNED = Path(__file__).with_name("public_api.txt")
REFERENCE = (ROOT / "docs" / "api.md").read_text("utf-8")
MODULES = re.findall(r"automodule:: (\S+)", REFERENCE)
MODULES += [f"cardhall.compat.{name}" for name in ("poker_rl", "euchre", "kariba")]
# Classes that public functions return, or that a bot is given.
RETURNED = re.findall(r"autoclass:: ([\w.]+)", REFERENCE)
# A public class's members are all public but for these, which only Cardhall's own packages use.
INTERNAL = {
    "Game": "deal_from events_in menu new_menu payoffs_in read_action unpack",
    "View": "buffer field_names pack read spot_bytes",
    "State": "read record",
    "Table": "whole_game_options",
    "Flag": "read",
    "Number": "read",
    "TrickView": "by_seat rows",
    "PlaysView": "rows",
    "Option": "read",
    "Estimate": "holds",
    "Confirmation": "in_words",
    "Summary": "add",
    "Review": "add",
    "TableResult": "of",
    "RecordedHand": "adjustments agrees_with as_known checked cut_short decided header identity "
    "payoffs_after unlimited_stacks",
}


def parameters(name, function):
    """A line each, so that a new keyword is an addition."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return
    for place, each in enumerate(each for each in found if each.name != "self"):
        position = "keyword" if each.kind >= each.KEYWORD_ONLY else place
        default = "" if each.default is each.empty else f"={each.default!r}"
        yield re.sub(r" at 0x\w+", "", f"{name}({position}: {each.name}{default})")


def members(name, kind):
    """Those of a game's own class are left to the public class that it derives from."""
    bases = [base for base in kind.__mro__ if base.__module__.startswith("cardhall.")]
    found = {key for base in bases for key in (*vars(base), *inspect.get_annotations(base))}
    found -= {key for base in bases for key in INTERNAL.get(base.__name__, "").split()}
    for base in {cardhall.Game, cardhall.View, cardhall.Table} & set(kind.__mro__[1:]):
        found -= {*dir(base), *inspect.get_annotations(base)}
    for member in found:
        if not member.startswith("_"):
            yield f"{name}.{member}"
            if inspect.isfunction(getattr(kind, member, None)):
                yield from parameters(f"{name}.{member}", getattr(kind, member))


def python_names():
    for module in map(importlib.import_module, MODULES):
        for short in module.__all__:
            name, value = f"{module.__name__}.{short}", getattr(module, short)
            yield name
            if inspect.isclass(value):
                yield from members(name, value)
            made_by_users = short in ("Card", "Deck", "Range", "PotOdds") or "compat" in name
            if inspect.isfunction(value) or (inspect.isclass(value) and made_by_users):
                yield from parameters(name, value)
    for path in RETURNED:
        yield from members(path.rpartition(".")[2], pkgutil.resolve_name(path))


def games_and_bots():
    yield from (f"bot {name}" for name in built_in_bots())
    for game in map(cardhall.game, GAMES):
        for name, option in {**game.accepts, **game.table_type.accepts}.items():
            yield f"game {game.name} option {name}={option.default!r}"
        yield from (f"game {game.name} view {key}" for key in game.deal().view(0).to_dict())
        yield from (f"game {game.name} event {kind.name}" for kind in game.events)


def flags(group=None, prefix="command"):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from flags(command, f"{prefix} {name}")
        for each in command.params:
            words = [word for word in (*each.opts, *each.secondary_opts) if word.startswith("-")]
            yield from (f"{prefix} {name} {word}" for word in words or [each.name.upper()])


def routes():
    from networking import lobby

    with lobby() as server:
        paths = server.get("/api/openapi.json")["paths"]
    return [f"route {method.upper()} {path}" for path in paths for method in paths[path]]


def test_nothing_public_changes_unnoticed():
    now = {*python_names(), *games_and_bots(), *flags(), *routes()}
    pinned = set(PINNED.read_text("utf-8").splitlines())
    if os.environ.get("UPDATE_PUBLIC_API"):
        PINNED.write_text("".join(f"{line}\n" for line in sorted(now)), "utf-8")
    else:
        assert not sorted(pinned - now), "these must keep working, or get a step in CHANGELOG.md"
        assert not sorted(now - pinned), "new public names: pin them with UPDATE_PUBLIC_API=1"


def test_the_manual_and_the_examples_use_only_pinned_names():
    pinned = {*PINNED.read_text("utf-8").splitlines(), *MODULES, *RETURNED}
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.py")]:
        text = path.read_text("utf-8")
        if path.suffix == ".md":
            text = "".join(re.findall(r"^```py\w*\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
        used = {*re.findall(r"(?<![\w/.])(cardhall\.\w+)\(", text)}
        for module, names in re.findall(
            r"^from (cardhall\S*) import ([\w, ]+)", text, re.MULTILINE
        ):
            used |= {f"{module}.{name.split()[0]}" for name in names.split(",")}
        assert not used - pinned, path.name
