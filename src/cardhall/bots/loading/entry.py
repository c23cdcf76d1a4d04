"""From a spec, function, class or object to as many fresh bots as a match needs."""

import contextlib
import copy
import dataclasses
import functools
import hashlib
import os
import pickle
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cardhall.bots.catalog import built_in, built_in_bots
from cardhall.bots.generic.language_model import LanguageModelBot
from cardhall.bots.interface import Bot, BotLike
from cardhall.bots.loading.hooks import say_unused, unused_hooks
from cardhall.bots.loading.loader import Loader
from cardhall.bots.loading.members import (
    FunctionBot,
    described,
    fresh,
    instantiate,
    parameters_of,
    reseeded,
)
from cardhall.bots.spec import Spec, command_words, parse_spec
from cardhall.core.catalog import as_game, bridge_for
from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.core.view import View
from cardhall.support.errors import CardhallError, printable, quoted, unknown
from cardhall.support.seeds import checked_seed, derive, fresh_seed
from cardhall.support.user_code import read_source

_CONNECT = "cardhall.bots.process.process_bot:connect"  # which imports this module
_ORIGINS: dict[int, tuple["Entry", Game | None, int | None, dict[str, int]]] = {}
"""How each living object from `bot` was made, and its attributes then, by its id."""


def bot(spec: BotLike, /, *, game: str | Game | None = None, seed: int | None = None) -> Bot:
    """A bot from any spec, such as `"ismcts:sims=2000"` or `"mybot.py"`.

    >>> bot("call").act(as_game("holdem").deal(seed=1).view(1))
    'call'
    """
    entry, chosen = Entry(spec), None if game is None else as_game(game)
    parsed = entry.spec
    if seed is None and parsed and parsed.kind == "built-in" and "seed" not in parsed.arguments:
        seed = fresh_seed()
    made = entry.make(chosen, seed)
    if parsed and parsed.kind in ("built-in", "file", "module", "llm"):
        with contextlib.suppress(TypeError):  # a class with slots may allow no weak reference
            weakref.finalize(made, _ORIGINS.pop, id(made), None)
            _ORIGINS[id(made)] = copy.copy(entry), chosen, seed, _attribute_ids(made)
    return made


class Entry:
    """One competitor. It can be pickled for a worker if what it was given can."""

    name: str

    def __init__(
        self, given: BotLike | Path, name: str | None = None, *, folder: Path | None = None
    ) -> None:
        """`folder` is all the bot's own, and it runs there."""
        self._loader: Loader | None = None
        self._model: LanguageModelBot | None = None
        if origin := _origin_of(given):
            vars(self).update(origin.__getstate__(), name=name or origin.name)
            return
        self.given, self.spec = given, _spec_of(given)
        self.source: str | None = None
        """A bot file's text, read once, so that an edit during a run changes nothing."""
        self.place = Path.cwd()
        """A bot's file. For any other bot, the folder from which its spec is read."""
        self.working_folder = folder and folder.absolute()
        """Where the bot runs, if not in the current folder."""
        self.unused_hooks: dict[str, str] = {}
        """The file's functions that are named like hooks but are not called, each with why."""
        if self.spec:
            self.name = name or self.spec.name
            if self.spec.kind == "file":
                self.place, self.source = (
                    self.place / self.spec.target,
                    read_source(Path(self.spec.target)),
                )
                self.unused_hooks = unused_hooks(self.source, self.spec)
        elif callable(given) or hasattr(given, "act"):
            kind = type(getattr(given, "__wrapped__", given))
            own = getattr(given, "name", None) or getattr(given, "__name__", None)
            self.name = name or (own if isinstance(own, str) else kind.__name__).strip("<>")
        else:
            raise CardhallError(
                f"{quoted(given)} is not a bot: give a spec, a function or an object with act(view)"
            )
        self.folder = self.working_folder or self._implied_folder()
        """The folder that is all the bot's own, if there is one."""
        for hook, reason in self.unused_hooks.items():
            say_unused(described(printable(self.name), self.place), hook, reason)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_loader": None, "_model": None}

    def named_files(self) -> list[Path]:
        """The bot's file, or the files that its command or its arguments name."""
        spec = self.spec
        if spec is None or spec.kind == "file":
            return [self.place] if spec else []
        words = command_words(spec.target) if spec.kind == "cmd" else [spec.member or ""]
        paths = [(self.working_folder or self.place) / word for word in words]
        return [*filter(os.path.isfile, paths)] if spec.kind in ("cmd", "built-in") else []

    def _implied_folder(self) -> Path | None:
        """A file called `bot` stands for its folder, unless that is the user's home."""
        homes = [path.parent for path in self.named_files() if path.stem.lower() == "bot"]
        users = Path(os.path.expanduser("~"))  # noqa: PTH111
        return next((home for home in homes if not users.is_relative_to(home.resolve())), None)

    def resolved(self, game: Game) -> str:
        """What the spec stands for today, for a log."""
        if self.spec is None:
            kind: Any = self.given if hasattr(self.given, "__qualname__") else type(self.given)
            return f"{kind.__module__}:{kind.__qualname__}"
        if self.source is not None:
            return f"{self.spec.text} sha256:{hashlib.sha256(self.source.encode()).hexdigest()}"
        if self.spec.kind in ("built-in", "llm"):
            made = self.make(game, 0)
            return str(getattr(made, "resolved", self.spec.text))
        return self.spec.text

    @property
    def loader(self) -> Loader:
        """For a file or a module."""
        if self._loader is None:
            assert self.spec is not None
            name = described(self.name, None if self.source is None else self.place)
            about = (self.place, self.source, self.unused_hooks, self.working_folder)
            self._loader = Loader(self.spec, name, *about)
        return self._loader

    @property
    def model(self) -> LanguageModelBot:
        """For `llm:`. Every start gets the same one, which keeps the account of its tokens."""
        if self._model is None:
            assert self.spec is not None
            self._model = LanguageModelBot(self.spec)
        return self._model

    def start(self, seed: int, undo: contextlib.ExitStack | None = None) -> Bot:
        """A fresh Python bot, whose generators come from the seed. Call `seed_globals` next.

        `undo` is given what puts back the generators of a function, class or object.
        """
        if self.spec:
            return self.loader.make(seed, reseeding=True)
        return reseeded(functools.partial(self.make, None, seed), self.given, seed, {}, undo)

    def make(self, game: Game | None, seed: int | None = None) -> Bot:
        """A fresh bot. The seed goes to a built-in bot, and to any that has a `seed` parameter."""
        spec = self.spec
        if spec is None:
            return instantiate(fresh(self.given), {}, seed, self.name)
        if spec.kind == "built-in":
            return self._make_built_in(spec, game, seed)
        if spec.kind in ("file", "module"):
            return self.loader.make(seed, reseeding=False)
        if spec.kind == "llm":
            return self.model
        if spec.kind == "cmd":
            connected: Bot = resolve(_CONNECT)(self, game, seed)
        else:
            connected = resolve(bridge_for(spec.kind, game).connect)(spec, game, seed)
        return connected

    def _make_built_in(self, spec: Spec, game: Game | None, seed: int | None) -> Bot:
        maker = built_in(spec.target, game)
        if maker is None or (game is None and "game" in parameters_of(maker)):
            return _AwaitingGame(self, seed)
        parameters = parameters_of(maker)
        arguments = {key.lower(): value for key, value in spec.arguments.items()}
        if (own_seed := arguments.get("seed")) is not None:
            # Within a match, each block must still get a stream of its own.
            own_seed = checked_seed(own_seed)
            arguments["seed"] = own_seed if seed is None else derive(own_seed, seed)
        for key in arguments:
            if key not in parameters or key in ("game", "file"):
                raise unknown(
                    f"{spec.target} argument", key, sorted({*parameters} - {"game", "file"})
                )
        if ("file" in parameters) != (spec.member is not None):
            summary = built_in_bots(game)[spec.target].summary
            usage = summary if spec.member is None else "write key=value"
            raise CardhallError(f"cannot read the bot spec {quoted(spec.text)}: {usage}")
        supplied = {"game": game, "seed": seed, "file": spec.member}
        return maker(**{k: v for k, v in supplied.items() if k in parameters} | arguments)


def _spec_of(given: object) -> Spec | None:
    """A folder stands for the `bot.py` in it."""
    if isinstance(given, Path):
        spec = Spec(str(given), given.stem, "file", str(given))
    elif isinstance(given, str):
        spec = parse_spec(given)
    else:
        return None
    file = Path(spec.text, "bot.py")
    if spec.target in built_in_bots() or not os.path.isfile(file):  # noqa: PTH113
        return spec
    name = (
        file.resolve().parent.name if spec.name in (spec.text, Path(spec.text).stem) else spec.name
    )
    return dataclasses.replace(spec, name=name, kind="file", target=str(file), member=None)


def _origin_of(given: Any) -> Entry | None:
    """The entry behind an object from `bot`, unless the object has been changed since."""
    if id(given) not in _ORIGINS:
        return None
    entry, game, seed, attributes = _ORIGINS[id(given)]
    if _attribute_ids(given) != attributes:
        return None
    if isinstance(getattr(given, "__wrapped__", given), _AwaitingGame | FunctionBot):
        return entry
    with contextlib.suppress(Exception):
        pair = [given, copy.copy(entry).make(game, seed)]
        now, then = (pickle.dumps(vars(getattr(each, "__wrapped__", each))) for each in pair)
        return entry if now == then else None
    return None


def _attribute_ids(made: Any) -> dict[str, int]:
    own = getattr(getattr(made, "__wrapped__", made), "__dict__", {})
    return {name: id(value) for name, value in own.items()}


class _AwaitingGame:
    """A built-in bot that learns its game from the first view it is given."""

    def __init__(self, entry: Entry, seed: int | None) -> None:
        self._entry, self._seed = entry, seed
        self._bots: dict[Game, Bot] = {}

    def _for(self, game: Game) -> Bot:
        if game not in self._bots:
            self._bots[game] = self._entry.make(game, self._seed)
        return self._bots[game]

    def act(self, view: View) -> str:
        return self._for(view.game).act(view)

    def __getattr__(self, method: str) -> Callable[[View], Any]:
        if method not in ("explain", "probabilities", "search"):
            raise AttributeError(method)
        return lambda view: getattr(self._for(view.game), method)(view)
