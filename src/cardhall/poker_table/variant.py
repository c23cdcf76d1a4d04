"""What tells one poker game from another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from cardhall.core.card_sets import ALL_CARDS
from cardhall.core.cards import CARDS, Card
from cardhall.core.compiled.rules import MAX_SEATS, Rules
from cardhall.jit.compiler import compiled
from cardhall.poker_table import betting, record, rules


class MadeHand(Protocol):
    """A hand as a showdown names it. A `poker.Hand` is one."""

    @property
    def score(self) -> int: ...

    @property
    def description(self) -> str: ...

    @property
    def best(self) -> tuple[Card, ...]: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Variant:
    """A game with hole cards, a flop, a turn and a river. The table does all the rest."""

    name: str
    """As `cardhall.game` takes it."""
    title: str
    """As messages name it."""
    deck: tuple[Card, ...] = CARDS
    hole_cards: int = 2
    score: Callable[[int, int], int]
    """`score(hole, board)`, to be compiled, takes masks of `card_bit`s. Above 0; highest wins."""
    made_hand: Callable[[tuple[Card, ...], tuple[Card, ...]], MadeHand]
    """`made_hand(hole, board)`, from the flop on."""
    phh_codes: Mapping[str, str] = field(default_factory=dict)
    """By betting structure. Where two share a code, it is read as the first."""
    site_name: str = "(?!)"
    """A pattern for its name in poker sites' histories."""

    @property
    def max_seats(self) -> int:
        return min(MAX_SEATS, (len(self.deck) - record.BOARD_SIZE) // self.hole_cards)

    @cached_property
    def rules(self) -> Rules:
        left_out = ALL_CARDS - sum(1 << card.id for card in self.deck)
        return Rules(
            self.name,
            fields=record.fields_for(self.hole_cards),
            shuffle=rules.shuffle,
            begin=rules.begin,
            legal=betting.legal,
            apply=rules.apply,
            resample=rules.resample,
            accept=betting.accept,
            supplied={"score": compiled(self.score), "left_out": left_out},
            max_seats=MAX_SEATS,
            max_moves=record.MAX_MOVES,
            max_events=5 * MAX_SEATS + 4,  # forced bets alone can carry a hand to its showdown
        )

    @cached_property
    def hole_offset(self) -> int:
        """Where the record holds the seats' cards, at a byte each."""
        return self.rules.layout.offset("hole")
