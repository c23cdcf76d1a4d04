"""What tells one poker game from another."""

import copy
import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from cardhall.core.compiled.layout import Field
from cardhall.core.compiled.rules import MAX_SEATS, Rules
from cardhall.jit.compiler import compiled
from cardhall.poker.variants import scoring
from cardhall.poker.variants.rankings import Ranking
from cardhall.poker_table import betting, record, rules


@dataclass(frozen=True, eq=False)
class Variant:
    """A game with hole cards, a flop, a turn and a river. The table does all the rest."""

    ranking: Ranking
    """Its deck and hole cards, and how hands rank."""
    phh_codes: Mapping[str, str]
    """By betting structure. Where two share a code, it is read as the first."""
    site_name: str = "(?!)"
    """A pattern for its name in poker sites' histories. Later variants are tried first."""
    options: Mapping[str, object] = field(default_factory=dict)
    """Those of the game's options that choose it."""


def table_rules(
    name: str, fields: Mapping[str, Field], score: Callable[[int, int, int, bool], int]
) -> Rules:
    """`score(ranking, hole, board, low)` takes masks of `card_bit`s. The highest wins."""
    return Rules(
        name,
        fields=fields,
        shuffle=rules.shuffle,
        begin=rules.begin,
        legal=betting.legal,
        apply=rules.apply,
        resample=rules.resample,
        accept=betting.accept,
        supplied={"score": compiled(score)},
        max_seats=MAX_SEATS,
        max_moves=record.MAX_MOVES,
        max_events=5 * MAX_SEATS + 4,  # forced bets alone can carry a hand to its showdown
    )


def variant_rules(name: str) -> Rules:
    """For any game but hold'em. They read the ranking from the record, and so compile once."""
    named = copy.copy(_shared_rules())
    named.name = name
    return named


@functools.cache
def _shared_rules() -> Rules:
    return table_rules("poker", record.VARIANT_FIELDS, scoring.score)
