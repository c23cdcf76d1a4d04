"""Leduc poker's cards, view and text."""

import itertools
import random
from collections.abc import Iterable, Sequence
from typing import Any

from cardhall.core.cards import Card, cards_text, parse_cards
from cardhall.core.events import EventKind, seat_name
from cardhall.core.game import Game
from cardhall.core.preset_cards import fill, preset_hands
from cardhall.core.view import View
from cardhall.games.leduc.rules import RULES
from cardhall.games.leduc.spec import SPEC
from cardhall.jit.compiler import Record

_DECK = parse_cards("Jh Js Qh Qs Kh Ks")


def _cards(code: int) -> tuple[Card, ...]:
    return (_DECK[code - 1],) if code else ()


class LeducView(View):
    __slots__ = ()
    fields = ("board", "pot", "to_call", "shown")

    @property
    def hand(self) -> tuple[Card, ...]:
        return () if self.seat is None else _cards(self.read("card")[self.seat])

    @property
    def board(self) -> tuple[Card, ...]:
        """Empty in the first round, and one card in the second."""
        return _cards(self.read("board"))

    @property
    def pot(self) -> int:
        return sum(self.read("paid"))

    @property
    def to_call(self) -> int:
        paid: tuple[int, ...] = self.read("paid")
        return 0 if self.seat is None or self.over else max(paid) - paid[self.seat]

    @property
    def shown(self) -> tuple[tuple[Card, ...], ...]:
        return tuple(map(_cards, self.read("shown")))

    def summary(self, names: Sequence[str] | None = None) -> str:
        parts = [f"pot {self.pot}", cards_text(self.board) or "no board yet"]
        if self.seat is not None:
            parts.append(f"{seat_name(self.seat, names)} holds {self.hand[0]}")
        if self.to_call:
            parts.append(f"{self.to_call} to call")
        return " · ".join(parts)


class Leduc(Game):
    """Six-card poker for two seats, with a board card and two rounds of betting."""

    rules = RULES
    spec = SPEC
    how_to_play = (
        "A pair with the board card wins, and otherwise the higher card. "
        "Bets are 2 before that card and 4 after it, with one raise a round."
    )
    payoff_bounds = (-13, 13)
    view_type = LeducView
    unit = "chips/hand"
    branch_on_hands = True
    actions = ("check", "bet", "call", "fold", "raise")
    events = (
        EventKind("check", "checks"),
        EventKind("bet", "bets {}"),
        EventKind("call", "calls {}"),
        EventKind("fold", "folds"),
        EventKind("raise", "raises by {}"),
        EventKind("deal", "is dealt {}", _cards),
        EventKind("show", "shows {}", _cards),
        EventKind("board", "Board: {}", _cards),
        EventKind("win", "wins {}"),
    )

    def arrange(
        self, record: Record, rng: random.Random, *, hands: Any = (), board: Any = (), **_: Any
    ) -> None:
        dealt = fill([*preset_hands(hands, 2), parse_cards(board)], (1, 1, 1), _DECK, rng)
        *record["card"], record["face_down"] = (1 + _DECK.index(card) for (card,) in dealt)

    def setup_of(self, record: Record) -> dict[str, Any]:
        return {
            "hands": [cards_text(_cards(code)) for code in record["card"]],
            "board": cards_text(_cards(record["face_down"])),
        }

    def retell(self, view: View, world: Record) -> tuple[dict[str, Any], Iterable[str]]:
        return self.setup_of(world), [e.kind for e in view.events if e.kind in self.actions]

    def all_deals(self) -> Iterable[tuple[dict[str, Any], float]]:
        deals = list(itertools.permutations(map(str, _DECK), 3))
        return [({"hands": hands, "board": board}, 1 / len(deals)) for *hands, board in deals]

    def why_not(self, view: View, code: int) -> str:
        if not view.to_call:
            return "nobody has bet in this round"
        if self.actions[code] == "raise":
            return "a round has at most a bet and one raise"
        return f"there is {view.to_call} to call"
