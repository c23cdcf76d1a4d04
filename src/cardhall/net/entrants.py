"""A bot that somebody brings to a networked table: how it is made, and what it is called."""

import inspect
import re
from collections.abc import Callable
from typing import cast

from cardhall.bots.interface import Bot, BotLike
from cardhall.bots.loading.entry import Entry
from cardhall.bots.loading.members import awaited
from cardhall.core.game import Game

MAX_NAME_LENGTH = 32


def bot_maker(given: BotLike) -> Callable[[Game], Bot]:
    """What makes the bot for a game. An object plays itself, so its owner can look at it after."""
    if hasattr(given, "act") and not inspect.isclass(given):
        return lambda game: awaited(cast(Bot, given))
    return Entry(given).make


def public_name(entry: Entry) -> str:
    """A bot's name as clients see it: a URL's password and path stay with the operator."""
    return re.sub(r"^(\w+://)(?:[^/]*@)?([^/?]*).*", r"\1\2", entry.name)
