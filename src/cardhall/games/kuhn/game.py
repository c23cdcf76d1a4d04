"""Kuhn poker's cards, view and text."""

import itertools
import random
from collections.abc import Iterable, Sequence
from typing import Any

from cardhall.core.cards import Card
from cardhall.core.events import EventKind, seat_name
from cardhall.core.game import Game
from cardhall.core.preset_cards import fill, preset_hands
from cardhall.core.view import View
from cardhall.games.kuhn.rules import JACK, RULES
from cardhall.games.kuhn.spec import SPEC
from cardhall.jit.compiler import Record

_DECK = (Card("Js"), Card("Qs"), Card("Ks"))


def _cards(code: int) -> tuple[Card, ...]:
    return (_DECK[code - JACK],) if code else ()


class KuhnView(View):
    __slots__ = ()
    fields = ("pot", "to_call", "shown")

    @property
    def hand(self) -> tuple[Card, ...]:
        return () if self.seat is None else _cards(self.read("card")[self.seat])

    @property
    def pot(self) -> int:
        return sum(self.read("paid"))

    @property
    def to_call(self) -> int:
        return int("call" in self.legal)

    @property
    def shown(self) -> tuple[tuple[Card, ...], ...]:
        return tuple(map(_cards, self.read("shown")))

    def summary(self, names: Sequence[str] | None = None) -> str:
        if self.seat is None:
            return f"pot {self.pot}"
        return f"pot {self.pot} · {seat_name(self.seat, names)} holds {self.hand[0]}"


class Kuhn(Game):
    """Three-card poker for two seats, small enough to solve by hand."""

    rules = RULES
    spec = SPEC
    how_to_play = "The higher of J, Q and K wins. Each antes 1, and one bet of 1 may follow."
    payoff_bounds = (-2, 2)
    view_type = KuhnView
    unit = "chips/hand"
    branch_on_hands = True
    actions = ("check", "bet", "call", "fold")
    events = (
        EventKind("check", "checks"),
        EventKind("bet", "bets 1"),
        EventKind("call", "calls"),
        EventKind("fold", "folds"),
        EventKind("deal", "is dealt {}", _cards),
        EventKind("show", "shows {}", _cards),
    )

    def arrange(self, record: Record, rng: random.Random, *, hands: Any = (), **_: Any) -> None:
        dealt = fill(preset_hands(hands, 2), (1, 1), _DECK, rng)
        record["card"] = [JACK + _DECK.index(card) for (card,) in dealt]

    def setup_of(self, record: Record) -> dict[str, Any]:
        return {"hands": [str(_cards(code)[0]) for code in record["card"]]}

    def retell(self, view: View, world: Record) -> tuple[dict[str, Any], Iterable[str]]:
        return self.setup_of(world), [e.kind for e in view.events if e.kind in self.actions]

    def all_deals(self) -> Iterable[tuple[dict[str, Any], float]]:
        pairs = list(itertools.permutations(map(str, _DECK), 2))
        return [({"hands": list(pair)}, 1 / len(pairs)) for pair in pairs]
