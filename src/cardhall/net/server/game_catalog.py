"""The games and bots that the operator offers. A client only ever picks among these, by name."""

import contextlib
import functools
import random
import re
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

from cardhall.arena.plan import is_built_in, is_python
from cardhall.bots.catalog import built_in, built_in_bots
from cardhall.bots.interface import Bot
from cardhall.bots.loading.entry import Entry
from cardhall.bots.process import process_bot
from cardhall.core.catalog import GAMES, described_game, game_type
from cardhall.core.events import jsonable
from cardhall.core.game import Game
from cardhall.core.options import Option
from cardhall.core.table import Table
from cardhall.net.entrants import public_name
from cardhall.net.server.schemas import DEFAULT_CLOCK
from cardhall.net.server.tables.house_bot import HouseBot
from cardhall.support.errors import IllegalAction, unknown

_DEFAULT_BOT = "best"
_NEEDS_A_FILE = "policy"
_GAMES_KEPT = 32
_WARM_UP_HANDS = 8  # enough random hands to reach a showdown


def warm_up(game: Game) -> None:
    """Load or compile all that a table of this game runs, which must not happen on the loop."""
    rng = random.Random(0)
    for seed in range(_WARM_UP_HANDS):
        state = game.replay(game.deal(seed=seed).setup, ())
        while not state.over:
            view = state.view(state.turn)
            view.to_dict()
            game.default_action(view)
            with contextlib.suppress(IllegalAction):  # explaining a refusal may compile too
                state.copy().play((state.actions or view.legal)[-1])
            state.play(rng.choice(view.legal))
        state.view(None).to_dict()


class GameCatalog:
    def __init__(self, games: Sequence[str | Game] = GAMES, bots: Sequence[str] = ()) -> None:
        """Without `bots`, each game's built-in bots at their usual budgets."""
        usual = [each if isinstance(each, Game) else game_type(each)() for each in games]
        self._games = {game.name: game for game in usual}
        entries = [Entry(spec) for spec in bots]
        self._bots = {game.name: _bots_for(game, entries) for game in usual}
        self._warmed_up: set[str] = set()
        # Tables with equal options share one game, and so its caches of events and menus.
        self._shared = functools.lru_cache(_GAMES_KEPT)(lambda game: game)
        self._outside: weakref.WeakSet[HouseBot] = weakref.WeakSet()

    def offered(self, name: str) -> Game | None:
        """The game of that name, with its usual options."""
        return self._games.get(name)

    def _usual(self, name: str) -> Game:
        key = name.strip().lower()
        if key not in self._games:
            raise unknown("game", name, self._games)
        return self._games[key]

    def table(self, name: str, options: Mapping[str, Any], seats: int | None) -> Table:
        """A new table. The first of a game is slow to make."""
        kind = type(self._usual(name))
        for_table = {key: options[key] for key in options.keys() & kind.table_type.accepts.keys()}
        for_game = {key: value for key, value in options.items() if key not in for_table}
        if seats is not None and "seats" in kind.accepts:
            for_game.setdefault("seats", seats)
        game: Game = self._shared(kind(**for_game))
        if game.name not in self._warmed_up:
            warm_up(game)
            self._warmed_up.add(game.name)
        game.table(**for_table).deal()  # refuses options with which no hand can be dealt
        return game.table(**for_table)

    def game_of(self, summary: Mapping[str, Any]) -> Game:
        game: Game = self._shared(described_game(summary, self._usual(summary["game"])))
        return game

    def has_bot(self, game: Game, name: str) -> bool:
        return name in self._bots[game.name]

    def bot(self, game: Game, name: str | None = None) -> HouseBot:
        """An offered bot, or else the default."""
        offered = self._bots[game.name]
        name = next(iter(offered)) if name is None else name
        if name not in offered:
            raise unknown("bot", name, offered)
        entry = offered[name]
        if is_built_in(entry):
            return HouseBot(name, functools.partial(entry.make, game))
        bot = HouseBot(name, functools.partial(_make_outside, entry, game))
        self._outside.add(bot)
        return bot

    @property
    def outside_bots(self) -> int:
        """How many seats the operator's own bots hold. Each may cost a process."""
        return sum(not bot.closed for bot in self._outside)

    def summaries(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "summary": (type(game).__doc__ or "").strip().partition("\n")[0],
                "how_to_play": _paragraphs(game.how_to_play),
                "has_end": game.table().has_end,
                "seats": game.seats,
                "teams": game.teams,
                "unit": game.unit,
                "options": _fields(game.accepts),
                "table_options": _fields(game.table_type.accepts),
                "bots": [
                    {"name": label, "summary": _summary(entry, game)}
                    for label, entry in self._bots[name].items()
                ],
            }
            for name, game in self._games.items()
        ]


def _paragraphs(text: str) -> list[str]:
    """A blank line or a bullet starts one. Other breaks are only where the source wraps."""
    parts = re.split(r"\n\s*[-*•] |\n\s*\n", "\n" + text)
    return [" ".join(part.split()) for part in parts if part.strip()]


def _make_outside(entry: Entry, game: Game) -> Bot:
    """Python that thought in this process would hold the interpreter, and so every table."""
    bot = process_bot.isolated(entry, game, None) if is_python(entry) else entry.make(game)
    if isinstance(bot, process_bot.ProcessBot):
        bot.clock = DEFAULT_CLOCK
        bot.begin(game)
    return bot


def _bots_for(game: Game, entries: Sequence[Entry]) -> dict[str, Entry]:
    names = [name for name in built_in_bots(game) if name != _NEEDS_A_FILE]
    if not entries:
        names.sort(key=lambda name: name != _DEFAULT_BOT)
        return {name: Entry(name) for name in names}
    offered = {}
    for entry in entries:
        assert entry.spec is not None
        if entry.spec.kind == "built-in" and entry.spec.target not in built_in_bots(game):
            built_in(entry.spec.target, None)  # refuses an unknown name
            continue
        offered[public_name(entry)] = entry
    return offered or {"random": Entry("random")}


def _summary(entry: Entry, game: Game) -> str:
    if entry.spec and entry.spec.kind == "built-in":
        return built_in_bots(game)[entry.spec.target].summary
    return "Offered by this server."


def _fields(options: Mapping[str, Option]) -> dict[str, Any]:
    return {name: jsonable(option.to_dict()) for name, option in options.items()}
