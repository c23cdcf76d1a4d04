"""Cardhall: an arena for card-game AI."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Names load on first use, which keeps Numba out of `cardhall --help`.
_HOMES = {
    "Card": "core.cards",
    "CardhallError": "support.errors",
    "Deck": "core.cards",
    "Event": "core.events",
    "Game": "core.game",
    "IllegalAction": "support.errors",
    "Outage": "bots.outages",
    "State": "core.state",
    "Table": "core.table",
    "View": "core.view",
    "bot": "bots.loading.entry",
    "exploit": "training.exploit",
    "game": "core.catalog",
    "join": "net.client.remote_seat",
    "load_hands": "records.api",
    "leaks": "analysis.leaks.study",
    "backup": "net.server.backup",
    "check_bot": "analysis.bot_checks",
    "match": "arena.match",
    "review": "analysis.review.records",
    "spot_of": "analysis.leaks.spots",
    "tournament": "arena.tournament",
    "train": "training.train",
    "wsgi_app": "games.holdem.bridges.http_player",
}
_MODULES = ("contest", "poker", "rl", "rules", "testing")

__all__ = [
    "Card",
    "CardhallError",
    "Deck",
    "Event",
    "Game",
    "IllegalAction",
    "Outage",
    "State",
    "Table",
    "View",
    "backup",
    "bot",
    "check_bot",
    "exploit",
    "game",
    "join",
    "leaks",
    "load_hands",
    "match",
    "review",
    "spot_of",
    "tournament",
    "train",
    "wsgi_app",
]

if TYPE_CHECKING:
    from cardhall.analysis.bot_checks import check_bot
    from cardhall.analysis.leaks.spots import spot_of
    from cardhall.analysis.leaks.study import leaks
    from cardhall.analysis.review.records import review
    from cardhall.arena.match import match
    from cardhall.arena.tournament import tournament
    from cardhall.bots.loading.entry import bot
    from cardhall.bots.outages import Outage
    from cardhall.core.cards import Card, Deck
    from cardhall.core.catalog import game
    from cardhall.core.events import Event
    from cardhall.core.game import Game
    from cardhall.core.state import State
    from cardhall.core.table import Table
    from cardhall.core.view import View
    from cardhall.games.holdem.bridges.http_player import wsgi_app
    from cardhall.net.client.remote_seat import join
    from cardhall.net.server.backup import backup
    from cardhall.records.api import load_hands
    from cardhall.support.errors import CardhallError, IllegalAction
    from cardhall.training.exploit import exploit
    from cardhall.training.train import train
else:

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return import_module(f"cardhall.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'cardhall' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"cardhall.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted([*__all__, *_MODULES])
