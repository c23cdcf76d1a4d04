"""Short deck: hold'em with sixes and up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from cardhall.core.options import Flag, Numbers, Option
from cardhall.games.short_deck.spec import SPEC
from cardhall.poker.variants.rankings import SHORT_DECKS
from cardhall.poker_table.game import PokerGame
from cardhall.poker_table.record import MAX_CHIPS
from cardhall.poker_table.stakes import ANTE
from cardhall.poker_table.variant import Variant, variant_rules


@dataclass(frozen=True)
class Blinds(Numbers):
    def read(self, name: str, value: Any) -> Any:
        blinds = super().read(name, value)
        return (0, blinds) if isinstance(blinds, int) else blinds


class ShortDeck(PokerGame):
    """Hold'em with 36 cards, sixes and up. Everyone antes, and the button posts the only blind."""

    rules = variant_rules("short-deck")
    variants = (
        Variant(
            SHORT_DECKS[0],
            {"no-limit": "NS", "limit": "FS", "pot-limit": "NS"},
            r"(?:6\+|six plus) (?:texas )?hold.{0,3}em|short[ _-]?deck(?: hold.{0,3}em)?",
            {"trips_beat_straight": False},
        ),
        Variant(
            SHORT_DECKS[1],
            {"no-limit": "NS/3", "limit": "FS/3", "pot-limit": "NS/3"},
            options={"trips_beat_straight": True},
        ),
    )
    spec = SPEC
    accepts: ClassVar[Mapping[str, Option]] = {
        **PokerGame.accepts,
        "blinds": Blinds(
            (0, 2), "N or 0,N is the button's blind. Any others are as in hold'em.", 0, MAX_CHIPS
        ),
        "ante": replace(ANTE, default=2),
        "trips_beat_straight": Flag(False, "Three of a kind beats a straight."),
    }
    how_to_play = (
        "Make the best five cards of your two and the five on the board, or make the others fold. "
        "The deck has no card below a six. A flush beats a full house, and A-6-7-8-9 is the lowest "
        "straight. With trips_beat_straight, three of a kind beats a straight. "
        '"raise N" makes your total for this street N.'
    )

    def forced_bets(
        self, stacks: Sequence[int], button: int, blinds: Sequence[int], ante: Any
    ) -> tuple[list[int], list[int]]:
        posts, antes = super().forced_bets(stacks, button, blinds, ante)
        if len(blinds) == 2 and not blinds[0]:
            posts = [blinds[1] * (seat == button) for seat in range(len(stacks))]
        return posts, antes
