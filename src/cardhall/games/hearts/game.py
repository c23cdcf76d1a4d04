"""Hearts' options, chosen cards, words and table."""

import random
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from cardhall.core.card_sets import card_set, cards_in
from cardhall.core.cards import CARDS, cards_text, parse_cards
from cardhall.core.events import EventKind
from cardhall.core.options import Choice, Flag, Number, Numbers, Option
from cardhall.core.preset_cards import fill, preset_hands
from cardhall.core.table import ScoreTable
from cardhall.core.view import View
from cardhall.games.hearts import record as r
from cardhall.games.hearts.rules import RULES
from cardhall.games.hearts.spec import SPEC
from cardhall.games.hearts.view import HeartsView
from cardhall.jit.compiler import Record
from cardhall.support.errors import CardhallError, quoted
from cardhall.tricks.game import TrickGame
from cardhall.tricks.play import CARD_ACTIONS, TRICK_EVENTS

_MAX_TARGET, _LOWEST_SCORE = 1000, -30_000
_IN_TURN = tuple(r.DIRECTIONS[direction] for direction in r.ROTATION)
_DIRECTION = Choice("", "", _IN_TURN)


class HeartsTable(ScoreTable):
    """Plays until a seat has `target` points. The lowest score wins."""

    lowest_wins = True

    @property
    def choosing_together(self) -> tuple[int, ...]:
        if not (self.state and self.state.read("to_pass")):
            return ()
        kept = r.HAND_SIZE - r.PASS_SIZE
        return tuple(size - kept for size in self.state.read("hand_sizes"))


class Hearts(TrickGame):
    """Four seats avoid hearts and the queen of spades; the lowest score at 100 wins."""

    how_to_play = """
        Pass three cards, one at a time, as in "pass Qs". The two of clubs leads; follow suit if you
        can. No points may be thrown on the first trick, and no heart led until hearts are broken.
        Each heart that you take is 1 point, and the queen of spades 13. Take all 26 to "shoot the
        moon": you score 0, and the others 26 each.
    """
    rules = RULES
    spec = SPEC
    view_type = HeartsView
    table_type = HeartsTable
    actions = (*CARD_ACTIONS, *(f"pass {card}" for card in CARDS))
    events = (
        *TRICK_EVENTS,
        EventKind("choose", "puts down {} to pass", CARDS.__getitem__),
        EventKind("pass", "passes three cards {}", r.DIRECTIONS.__getitem__),
        EventKind("receive", "receives {}", cards_in),
        EventKind("moon", "shoots the moon"),
        EventKind("score", "scores {}"),
    )
    accepts: ClassVar[Mapping[str, Option]] = {
        "passing": Choice("rotate", "Where three cards are passed.", ("rotate", *_IN_TURN)),
        "jack_of_diamonds": Flag(False, "The jack of diamonds counts -10."),
        "queen_breaks_hearts": Flag(True, "Hearts may be led once the queen of spades is played."),
        "target": Number(100, "The score that ends a table.", 1, _MAX_TARGET),
    }

    def configure(self, record: Record) -> None:
        super().configure(record)
        passing = self.options["passing"]
        record["fixed_direction"] = (
            r.ROTATING if passing == "rotate" else r.DIRECTIONS.index(passing)
        )
        # From taking all the points but one, to shooting the moon (with the jack).
        self.payoff_bounds = (-21, 27) if self.options["jack_of_diamonds"] else (-18.5, 19.5)

    def arrange(
        self,
        record: Record,
        rng: random.Random,
        *,
        hands: Any = (),
        passing: Any = None,
        scores: Any = None,
        **_: Any,
    ) -> None:
        """`scores` is each seat's points before the hand."""
        if passing is not None:
            record["direction"] = r.DIRECTIONS.index(_DIRECTION.read("passing", passing))
        if scores is not None:
            numbers = Numbers(0, "", _LOWEST_SCORE, self.options["target"] - 1)
            points = numbers.read("scores", scores)
            if not isinstance(points, tuple) or len(points) != r.SEATS:
                raise CardhallError(f"scores must be four numbers, not {quoted(scores)}")
            record["scores"] = points
        if any(preset := preset_hands(hands, r.SEATS)):
            record["hand"] = [*map(card_set, fill(preset, [r.HAND_SIZE] * r.SEATS, CARDS, rng))]

    def setup_of(self, record: Record) -> dict[str, Any]:
        setup = {
            "hands": [cards_text(cards_in(hand)) for hand in record["hand"].tolist()],
            "passing": r.DIRECTIONS[record["direction"]],
        }
        scores = record["scores"].tolist()
        return {**setup, "scores": scores} if any(scores) else setup

    def retell(self, view: View, world: Record) -> tuple[dict[str, Any], Iterable[str]]:
        start = world.copy()
        start["hand"] = (world["hand"] | world["played"]) & ~world["received"] | world["passed"]
        start["scores"] -= world["points"] * view.over
        passes = [cards_in(cards) for cards in world["passed"].tolist()]
        if view.seat is not None:  # in the order in which it chose them
            passes[view.seat] = tuple(e.value for e in view.events if e.kind == "choose")
        actions = [f"pass {card}" for cards in passes for card in cards]
        actions += [CARD_ACTIONS[card] for card in world["plays"][: world["play_count"]]]
        return self.setup_of(start), actions

    def parse_action(self, text: str) -> int:
        passes = text.startswith("pass")
        cards = parse_cards(text.removeprefix("pass" if passes else "play"))
        if len(cards) != 1:
            raise CardhallError(f"name one card, as in '{'pass ' * passes}Qs'")
        return cards[0].id + r.PASS * passes

    def why_not(self, view: View, code: int) -> str:
        card = CARDS[code % r.PASS]
        if view.phase == "pass" and code < r.PASS:
            return f"it is time to pass a card, as in 'pass {card}'"
        if view.phase == "play" and code >= r.PASS:
            return "it is time to play a card"
        if card not in view.hand:
            return f"you do not hold {card}"
        if view.led and any(each.suit == view.led for each in view.hand):
            return super().why_not(view, code)
        if view.led:
            return "no heart, nor the queen of spades, may be thrown on the first trick"
        return "hearts are not broken yet" if any(view.tricks) else "the two of clubs leads"
