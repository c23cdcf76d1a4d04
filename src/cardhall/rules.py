"""All that a game in a file of its own imports. docs/new-game.md shows how to write one."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from cardhall.bots.generic.policy import TrainedBest
from cardhall.core.card_sets import ALL_CARDS, CARD_SET, card_set, cards_in
from cardhall.core.cards import Card
from cardhall.core.compiled import rules
from cardhall.core.compiled.engine import random_move
from cardhall.core.compiled.layout import hidden, own, public
from cardhall.core.compiled.rules import NOBODY, OVER, announce, offer, whisper
from cardhall.core.events import EventKind
from cardhall.core.game import Game
from cardhall.core.options import Flag, Number
from cardhall.core.spec import BuiltInBot, GameSpec
from cardhall.core.table import ScoreTable
from cardhall.core.view import View
from cardhall.jit import booleans, compiler  # noqa: F401 (importing booleans is what adds them)
from cardhall.jit.streams import below
from cardhall.jit.streams import shuffle as permute
from cardhall.search.learning.notes import POSITION, note
from cardhall.tricks.game import TrickGame
from cardhall.tricks.open_cards import open_card_values
from cardhall.tricks.play import (
    CARD_ACTIONS,
    TRICK_EVENTS,
    deal_hands,
    deal_unseen,
    play_card,
    playable,
    show_hands,
    trick_fields,
)
from cardhall.tricks.sets import (
    count_cards,
    draw_cards,
    highest_card,
    lowest_card,
    offer_cards,
    suit_cards,
)
from cardhall.tricks.view import TrickView

__all__ = [
    "ALL_CARDS",
    "CARD_ACTIONS",
    "CARD_SET",
    "NOBODY",
    "OVER",
    "POSITION",
    "TRICK_EVENTS",
    "BuiltInBot",
    "Card",
    "EventKind",
    "Flag",
    "Game",
    "GameSpec",
    "Number",
    "Rules",
    "ScoreTable",
    "TrainedBest",
    "TrickGame",
    "TrickView",
    "View",
    "announce",
    "below",
    "card_set",
    "cards_in",
    "compiled",
    "count_cards",
    "deal_hands",
    "deal_unseen",
    "draw_cards",
    "hidden",
    "highest_card",
    "lowest_card",
    "note",
    "offer",
    "offer_cards",
    "open_card_values",
    "own",
    "permute",
    "play_card",
    "playable",
    "public",
    "random_move",
    "show_hands",
    "suit_cards",
    "trick_fields",
    "whisper",
]

_F = TypeVar("_F", bound=Callable[..., Any])


def compiled(function: _F) -> _F:
    """Compile a function that rules call. An index out of range raises IndexError."""
    return compiler.compiled(boundscheck=True)(function)


class Rules(rules.Rules):
    """A game's fields, and the plain functions on them that Cardhall compiles."""

    def __init__(self, name: str, **parts: Any) -> None:
        self._again = functools.partial(Rules, name, **parts)
        checked: dict[str, Any] = {role: compiled(f) for role, f in parts.items() if callable(f)}
        super().__init__(name, **parts | checked)

    def __reduce__(self) -> tuple[Any, ...]:
        """A game from a script or a notebook travels to workers as its functions."""
        return self._again, ()
