"""Hold'em's options, chosen cards and action text."""

import random
import re
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from cardhall.core.cards import CARD_NAMES, CARDS, parse_cards
from cardhall.core.events import Event, EventKind, unpack_cards
from cardhall.core.game import Game
from cardhall.core.options import Choice, Number, Option
from cardhall.core.preset_cards import fill, preset_hands
from cardhall.core.view import View
from cardhall.games.holdem.spec import SPEC
from cardhall.jit.compiler import Record
from cardhall.poker_table import betting, stakes
from cardhall.poker_table import record as r
from cardhall.poker_table.rules import RULES
from cardhall.poker_table.table import HoldemTable
from cardhall.poker_table.view import HoldemView, rule
from cardhall.support.errors import CardhallError, whole_number

_WORDS = ("fold", "check", "call", "allin")
_RAISE = re.compile(r"(?:raise|bet) ?(?:to )?(\d{1,3}(?:,\d{3})+|\d+)(?:\.0*)?", re.ASCII)
_BARS = {
    betting.TOO_SHORT: "you have too few chips to raise",
    betting.NOBODY_TO_CALL: "no opponent has chips to call a raise",
    betting.NOT_REOPENED: "a short all-in does not reopen the betting",
    betting.CAPPED: "the betting is capped at a bet and three raises",
    betting.RAISED_ALREADY: "you have already raised on this street",
}


def _names(data: bytes, start: int, count: int) -> str:
    return "".join([CARD_NAMES[card] for card in data[start : start + count]])


def action_of(event: Event) -> str | None:
    """The action behind an event, if a seat chose it."""
    if event.kind in ("bet", "raise"):
        return f"raise {event.value}"
    return event.kind if event.kind in _WORDS else None


class Holdem(Game):
    """Texas hold'em for 2 to 10 seats: no-limit, pot-limit, limit or spread."""

    rules = RULES
    spec = SPEC
    how_to_play = (
        "Make the best five cards of your two and the five on the board, or make the others fold. "
        '"raise N" makes your total for this street N.'
    )
    view_type = HoldemView
    table_type = HoldemTable
    unit = "bb/100"
    branch_on_hands = True
    accepts: ClassVar[Mapping[str, Option]] = {
        "seats": Number(2, "How many play.", 2, RULES.max_seats),
        "stack": stakes.STACK,
        "blinds": stakes.BLINDS,
        "ante": stakes.ANTE,
        "betting": Choice("no-limit", "The betting structure.", r.BETTING),
        "limit": Number(20, "In a spread game, the most that a raise adds.", 1, r.MAX_CHIPS),
    }
    events = (
        EventKind("fold", "folds"),
        EventKind("check", "checks"),
        EventKind("call", "calls {:,}"),
        EventKind("bet", "bets {:,}"),
        EventKind("raise", "raises to {:,}"),
        EventKind("ante", "antes {:,}", street="preflop"),
        EventKind("blind", "posts {:,}", street="preflop"),
        EventKind("deal", "is dealt {}", unpack_cards, street="preflop"),
        EventKind("return", "takes back {:,}"),
        EventKind("show", "shows {}", unpack_cards),
        EventKind("win", "wins {:,}"),
        EventKind("flop", "Flop: {}", unpack_cards, street="flop"),
        EventKind("turn", "Turn: {}", unpack_cards, street="turn"),
        EventKind("river", "River: {}", unpack_cards, street="river"),
    )

    def configure(self, record: Record) -> None:
        self.stacks = stakes.one_a_seat("stack", self.options["stack"], self.seats)
        self.blinds = stakes.checked_blinds(self.options["blinds"], self.seats)
        self.unit_scale = 100 / self.blinds[1]
        record["betting"] = r.BETTING.index(self.options["betting"])
        record["spread_limit"] = self.options["limit"]
        self._seat(record)
        self.payoff_bounds = stakes.payoff_bounds(record, self.seats)

    def arrange(
        self,
        record: Record,
        rng: random.Random,
        *,
        hands: Any = (),
        board: Any = (),
        button: Any = None,
        stacks: Any = None,
        posts: Any = None,
        antes: Any = None,
        big_blind: Any = None,
        house: Any = None,
        **_: Any,
    ) -> None:
        """Beyond the cards, a table says where the button is and what each seat has and posts.

        `house` holds what other people's records may rule otherwise.
        """
        self._seat(record, button, stacks, posts, antes, big_blind)
        if house is not None:
            stakes.adopt_house_rules(record, house)
        preset = [*preset_hands(hands, self.seats), parse_cards(board)]
        if any(preset):
            *holes, runout = fill(preset, [2] * self.seats + [5], CARDS, rng)
            record["hole"].flat[: 2 * self.seats] = [card.id for hole in holes for card in hole]
            record["runout"] = [card.id for card in runout]
        if int(record["dealt_in"]).bit_count() < self.seats:
            record["hole"][record["stacks"] == 0] = 0

    def _seat(
        self,
        record: Record,
        button: Any = None,
        stacks: Any = None,
        posts: Any = None,
        antes: Any = None,
        big_blind: Any = None,
    ) -> None:
        def by_seat(name: str, given: Any, usual: Any) -> Any:
            if given is None:
                return usual
            return stakes.one_a_seat(name, stakes.TABLE_CHIPS.read(name, given), self.seats)

        last = self.seats - 1
        button = last if button is None else whole_number("button", button, 0, last)
        stacks = by_seat("stacks", stacks, self.stacks)
        posts, antes = by_seat("posts", posts, None), by_seat("antes", antes, None)
        if not (posts and antes):
            usual = stakes.forced_bets(stacks, button, self.blinds, self.options["ante"])
            posts, antes = posts or usual[0], antes or usual[1]
        big_blind = self.blinds[1] if big_blind is None else big_blind
        big_blind = whole_number("big_blind", big_blind, 1, r.MAX_CHIPS)
        stakes.seat_players(record, stacks, button, posts, antes, big_blind)

    def setup_of(self, record: Record) -> dict[str, Any]:
        seats, data = self.seats, record.tobytes()
        dealt_in, holes = self.layout.readers["dealt_in"](data), self.layout.offset("hole")
        setup = {
            "hands": [
                _names(data, holes + 2 * seat, 2) if dealt_in >> seat & 1 else ""
                for seat in range(seats)
            ],
            "board": _names(data, self.layout.offset("runout"), 5),
        }
        if data[:holes] != self._template_bytes[:holes] or record["mucks"]:
            setup |= stakes.stakes_of(record)
        return setup

    def retell(self, view: View, world: Record) -> tuple[dict[str, Any], Iterable[str]] | None:
        start = world.copy()
        start["stacks"] += -world["payoffs"].astype(int) if view.over else world["committed"]
        if view.over and len(view.in_hand) > 1:
            start["mucks"] = world["in_hand"] & ~world["showing"]
        return self.setup_of(start), filter(None, map(action_of, view.events))

    def terms(self) -> list[str]:
        stack = self.options["stack"]
        return [f"{stack / self.blinds[1]:,g} bb"] if isinstance(stack, int) else []

    def action_text(self, code: int) -> str:
        return _WORDS[code] if code < r.RAISE else f"raise {code - r.RAISE}"

    def parse_action(self, text: str) -> int:
        if (word := re.sub("[ _-]", "", text)) in _WORDS:
            return _WORDS.index(word)
        if match := _RAISE.fullmatch(text):
            return r.RAISE + min(int(match[1].replace(",", "")), 100 * r.MAX_CHIPS)
        if text.startswith(("raise", "bet")):
            raise CardhallError("say raise N, where N is your total for this street in whole chips")
        raise CardhallError("the actions are fold, check, call, raise N and allin")

    def why_not(self, view: View, code: int) -> str:
        if code == r.CHECK:
            return f"there is {view.to_call} to call"
        if code in (r.CALL, r.ALL_IN) and view.betting == "spread":
            return "a spread game has no all-in, and a seat that cannot pay folds"
        if bar := _BARS.get(rule(betting.raise_bar)(view.buffer(), view.seat)):
            return bar
        if code != r.ALL_IN and code - r.RAISE < view.min_raise:
            return f"the minimum raise is to {view.min_raise}"
        return f"the maximum raise is to {view.max_raise}"

    def default_action(self, view: View) -> str:
        return "check" if "check" in view.legal else "fold"
