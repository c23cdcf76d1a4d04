"""Omaha: four to six hole cards, of which exactly two play."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from cardhall.core.options import Flag, Number, Option
from cardhall.games.omaha.spec import SPEC
from cardhall.poker.variants.rankings import OMAHAS, Ranking
from cardhall.poker_table.game import PokerGame
from cardhall.poker_table.variant import Variant, variant_rules

_NAME = r"(?:omaha|\bPLO(?![a-z]))"
_HI_LO = r"(?:[ _(-]*(?:hi(?:gh)?[ _/-]?low?|h/?l\b|8 or better)|/?8(?![\d/.,]))"


def _variant(ranking: Ranking) -> Variant:
    size = ranking.hole_cards
    # PHH itself has only PO and FO/8. The others are named in its manner.
    code = "O" + str(size) * (size > 4) + "/8" * ranking.hi_lo
    name = rf"\b{size}[ -]?cards? {_NAME}|{_NAME}(?:[_-]?{size}(?!\d| ?-?max)| {size}(?= hi))"
    return Variant(
        ranking,
        {"pot-limit": f"P{code}", "limit": f"F{code}", "no-limit": f"N{code}"},
        f"(?:{name}{f'|{_NAME}' * (size == 4)}){_HI_LO * ranking.hi_lo}",
        {"cards": size, "hi_lo": ranking.hi_lo},
    )


class Omaha(PokerGame):
    """Omaha with four, five or six cards, high or hi-lo: pot-limit, or any other betting."""

    rules = variant_rules("omaha")
    variants = tuple(map(_variant, OMAHAS))
    spec = SPEC
    accepts: ClassVar[Mapping[str, Option]] = {
        **PokerGame.accepts,
        "betting": replace(PokerGame.accepts["betting"], default="pot-limit"),
        "cards": Number(4, "Hole cards each. Five seat nine at most, and six seat seven.", 4, 6),
        "hi_lo": Flag(False, "The best low, of eight or better, takes half of each pot."),
    }
    how_to_play = (
        "A hand is exactly two of your own cards with exactly three of the board. With hi_lo, the "
        "best low takes half of each pot: five different ranks of eight or under, again two of "
        "yours and three of the board. Aces are low there, straights and flushes do not count, and "
        "the lower highest card wins. With no low, the high hand takes all. "
        '"raise N" makes your total for this street N.'
    )
