"""A poker game's options, chosen cards and action text."""

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from cardhall.core.cards import CARD_NAMES, parse_cards
from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.core.events import Event, EventKind, unpack_cards
from cardhall.core.game import Game
from cardhall.core.options import Choice, Number, Option
from cardhall.core.preset_cards import fill, preset_hands
from cardhall.core.view import View
from cardhall.jit.compiler import Record
from cardhall.poker_table import betting, stakes, tournament
from cardhall.poker_table import record as r
from cardhall.poker_table.spec import POKER_SPEC
from cardhall.poker_table.table import PokerTable
from cardhall.poker_table.variant import Variant
from cardhall.poker_table.view import TOLD, PokerView, ask_rule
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
_FURTHER_RULES = """
    Win as many chips as you can. There are four streets of betting: before the flop, and after the
    flop (three shared cards), the turn (a fourth) and the river (a fifth). The button is marked
    (D), and acts last after the flop. If two or more have not folded by the end, the best hand
    wins. Unless said otherwise, hands rank from the highest: straight flush, four of a kind, full
    house, flush, straight, three of a kind, two pair, pair, high card. A card is its rank and suit:
    As is the ace of spades, and Td the ten of diamonds.
"""


def _names(cards: bytes) -> str:
    return "".join([CARD_NAMES[card] for card in cards])


def action_of(event: Event) -> str | None:
    """The action behind an event, if a seat chose it."""
    if event.kind in ("bet", "raise"):
        return f"raise {event.value}"
    return event.kind if event.kind in _WORDS else None


class PokerGame(Game):
    """A poker game subclasses this, and sets `rules` and `variants`."""

    variants: ClassVar[tuple[Variant, ...]]
    """Its options choose one, which is its `variant`."""
    spec = POKER_SPEC
    view_type: ClassVar[type[PokerView]] = PokerView
    table_type = PokerTable
    unit = "bb/100"
    branch_on_hands = True
    first_amount = r.RAISE
    accepts: ClassVar[Mapping[str, Option]] = {
        "seats": Number(2, "How many play.", 2, MAX_SEATS),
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
        chosen = self.options.items()
        self.variant = next(each for each in self.variants if each.options.items() <= chosen)
        self.ranking = ranking = self.variant.ranking
        if self.seats > ranking.most_players:
            raise CardhallError(
                f"{ranking.title} has cards for {ranking.most_players} seats, not {self.seats}"
            )
        if "ranking" in self.layout.declared:
            record["ranking"] = ranking.code
        self.stacks = stakes.one_a_seat("stack", self.options["stack"], self.seats)
        self.blinds = stakes.checked_blinds(self.options["blinds"], self.seats)
        first, step = self.layout.offset("hole"), record["hole"].shape[1]
        starts = range(first, first + step * self.seats, step)
        self.holes = [slice(start, start + ranking.hole_cards) for start in starts]
        """By seat, the bytes of a record that hold its cards."""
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
        prizes: Any = None,
        hand_number: Any = None,
        next_blinds: Any = None,
        **_: Any,
    ) -> None:
        """Beyond the cards, a table says where the button is and what each seat has and posts.

        `house` holds what other people's records may rule otherwise. The last three are as in
        a view.
        """
        self._seat(record, button, stacks, posts, antes, big_blind)
        if house is not None:
            stakes.adopt_house(record, house)
        tournament.tell_hand(record, prizes, hand_number, next_blinds)
        preset = [*preset_hands(hands, self.seats), parse_cards(board)]
        if any(preset):
            size = self.ranking.hole_cards
            sizes = [size] * self.seats + [r.BOARD_SIZE]
            *holes, runout = fill(preset, sizes, self.ranking.deck, rng)
            record["hole"][: self.seats, :size] = [[card.id for card in hole] for hole in holes]
            record["runout"] = [card.id for card in runout]
        if int(record["dealt_in"]).bit_count() < self.seats:
            record["hole"][record["stacks"] == 0] = 0

    def forced_bets(
        self, stacks: Sequence[int], button: int, blinds: Sequence[int], ante: Any
    ) -> tuple[list[int], list[int]]:
        """Each seat's blind and ante."""
        return stakes.forced_bets(stacks, button, blinds, ante)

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
            usual = self.forced_bets(stacks, button, self.blinds, self.options["ante"])
            posts, antes = posts or usual[0], antes or usual[1]
        big_blind = self.blinds[1] if big_blind is None else big_blind
        big_blind = whole_number("big_blind", big_blind, 1, r.MAX_CHIPS)
        stakes.seat_players(record, stacks, button, posts, antes, big_blind)

    def setup_of(self, record: Record) -> dict[str, Any]:
        data, usual = record.tobytes(), self._template_bytes
        dealt_in = self.layout.readers["dealt_in"](data)
        runout = self.layout.offset("runout")
        setup = {
            "hands": [
                _names(data[hole]) if dealt_in >> seat & 1 else ""
                for seat, hole in enumerate(self.holes)
            ],
            "board": _names(data[runout : runout + r.BOARD_SIZE]),
        }
        hand = slice(TOLD.stop, self.holes[0].start)
        if data[hand] != usual[hand] or record["mucks"]:
            setup |= stakes.stakes_of(record)
        if data[TOLD] != usual[TOLD]:
            setup |= tournament.told_in(record)
        return setup

    def retell(self, view: View, world: Record) -> tuple[dict[str, Any], Iterable[str]] | None:
        start = world.copy()
        start["stacks"] += -world["payoffs"].astype(int) if view.over else world["committed"]
        if view.over and len(view.in_hand) > 1:
            start["mucks"] = world["in_hand"] & ~world["showing"]
        return self.setup_of(start), filter(None, map(action_of, view.events))

    def further_rules(self) -> str:
        return _FURTHER_RULES

    def choices_text(self, view: View) -> str:
        least, most = view.min_raise, view.max_raise
        if least == most:
            return ", ".join(view.legal)
        named = [action for action in view.legal if action in _WORDS]
        return ", ".join([*named, f"raise N (any total N from {least} to {most})"])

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
        if bar := _BARS.get(ask_rule(betting.raise_bar, view, view.seat)):
            return bar
        if code != r.ALL_IN and code - r.RAISE < view.min_raise:
            return f"the minimum raise is to {view.min_raise}"
        return f"the maximum raise is to {view.max_raise}"

    def default_action(self, view: View) -> str:
        return "check" if "check" in view.legal else "fold"
