"""What a stored run remembers of its plan, to refuse a resume that would mix two runs."""

import contextlib
import hashlib
import inspect
import json
import logging
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cardhall.arena.plan import Plan
from cardhall.arena.storage.first_digest import first_digest
from cardhall.bots.loading.dependencies import digests, files_of, with_dependencies
from cardhall.bots.loading.entry import Entry
from cardhall.core.catalog import game_description, is_built_in_game
from cardhall.core.game import Game
from cardhall.support.errors import printable, quoted

_log = logging.getLogger("cardhall.runs")


def describe(plan: Plan) -> dict[str, Any]:
    """JSON that differs between any two plans whose results may differ, but for the seed."""
    game = plan.game
    # Earlier releases lack these keys, and `difference` reads a missing key as null.
    later = {"sandbox": plan.sandbox, "memory": plan.memory, "time bank": plan.time_bank}
    later["independent starts"] = bool(plan.may_remember)
    if plan.opponents:
        later |= {"against": plan.opponents, "confirm": plan.confirm, "field": plan.field}
    description = {
        "kind": plan.kind,
        **game_description(game),
        "game source": None if is_built_in_game(game) else _game_digest(game),
        "bots": [describe_bot(entry, game) for entry in plan.entries],
        "deals": plan.deals,
        "table": plan.table,
        "duplicate": plan.duplicate,
        "block": plan.block_size,
        "learning": plan.block_is_given,
        "adjust": plan.adjust,
        "until-decided": plan.test and [plan.test.margin, plan.test.error],
        "strict": plan.strict,
        **{key: value for key, value in later.items() if value},
        "isolate": plan.isolate,
        "clock": plan.clock,
        "restarts": plan.restarts,
        "log": plan.log,
    }
    return dict(json.loads(json.dumps(description)))


def describe_bot(entry: Entry, game: Game) -> dict[str, Any]:
    about = {"name": entry.name, "resolved": entry.resolved(game)}
    if entry.spec is None:
        return {**about, "code": _object_digest(entry.given)}
    home = entry.place if entry.source is None else entry.place.parent
    files = digests(files_of(entry), entry.working_folder or home)
    return {**about, "code": first_digest(entry), **({"files": files} if files else {})}


def _object_digest(given: Any) -> str:
    is_code = inspect.isroutine(given) or inspect.isclass(given)
    given = given if is_code else getattr(given, "__wrapped__", given)
    text = "" if is_code else re.sub(r" at 0x\w+", "", repr(getattr(given, "__dict__", "")))
    with contextlib.suppress(OSError, TypeError):  # code that was typed in has no source
        text += inspect.getsource(given if is_code else type(given))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _game_digest(game: Game) -> str:
    """Of a user's game's own files, so that it lasts from one release of Cardhall to the next."""
    file = Path(getattr(sys.modules.get(type(game).__module__), "__file__", None) or "")
    if not file.is_file():
        return game.layout.tag
    code = [path for path in with_dependencies([file], file.parent)[0] if path.suffix == ".py"]
    return hashlib.sha256("".join(digests(code, file.parent).values()).encode()).hexdigest()


def difference(then: Mapping[str, Any], now: Mapping[str, Any]) -> str | None:
    """The first thing that has changed, in words."""
    then = dict(then)
    if then.pop("game code", None):  # a digest that took in Cardhall's own source
        _log.warning("An earlier Cardhall started this run, so the game's code cannot be compared.")
        then["game source"] = now.get("game source")
    if now.get("independent starts") and "independent starts" not in then:
        _log.warning(
            "An earlier Cardhall started this run, and may have given a bot the same random "
            "numbers in each block. If a bot draws any, trust only a new run."
        )
        then["independent starts"] = True
    for key in {**now, **then}:
        old, value = then.get(key), now.get(key)
        if old == value:
            continue
        if key == "bots" and isinstance(old, list) and len(old) == len(now[key]):
            if change := next(filter(None, map(bot_difference, old, now[key])), None):
                return change
        elif key in ("bots", "game source"):
            return f"the {key} changed"
        elif isinstance(old, dict) and isinstance(value, dict):
            if change := difference(old, value):
                return change
        else:
            return f"{key} was {quoted(old)}, and is now {quoted(value)}"
    return None


def bot_difference(then: Any, now: Mapping[str, Any]) -> str | None:
    """A new file is no change: the bot may have written it."""
    then = then if isinstance(then, dict) else {}
    files = then["files"] if isinstance(then.get("files"), dict) else {}
    edited = [name for name, digest in files.items() if now.get("files", {}).get(name) != digest]
    if not edited and all(then.get(key) == now[key] for key in ("name", "resolved", "code")):
        return None
    return f"the bot {now['name']} has changed" + (f" ({printable(edited[0])})" if edited else "")
