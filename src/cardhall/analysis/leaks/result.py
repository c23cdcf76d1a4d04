"""What `cardhall leaks` found. Amounts are in the game's unit, such as bb/100."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any

from cardhall.analysis.leaks.profile import SpotKind
from cardhall.arena.stats.intervals import Estimate
from cardhall.records.hand import RecordedHand


@dataclass(frozen=True)
class Example:
    """A decision to look at."""

    file: str
    hand: int
    """Its number in the file, as `cardhall replay --hand` takes it."""
    step: int
    """How many actions came before."""
    position: str
    action: str
    baseline_action: str
    baseline_chance: float
    """How often the baseline would play that."""
    words: tuple[str, str]
    """The two actions, with any amounts in the unit of `position`."""
    seat: int
    record: RecordedHand = field(repr=False, compare=False)


@dataclass(frozen=True)
class Finding:
    """A habit in which the player departs from the baseline by more than chance explains."""

    habit: str
    """Such as "folds more often"."""
    situation: str
    """Such as "in the big blind facing a raise"."""
    holdings: tuple[str, ...]
    """The kinds of hand with which it happens."""
    places: tuple[str, ...]
    """Empty if the habit is not particular to any."""
    spots: tuple[SpotKind, ...]
    """Those that it covers, as `cardhall.spot_of` gives them."""
    action: str
    """The kind of action that the player is too fond of, such as "folds"."""
    times: int
    """How often the player was in these spots."""
    rate: float
    """The share of those times in which it took `action`."""
    baseline_rate: float
    """The share in which the baseline would have."""
    asked: int
    """How many of those decisions were put to the baseline."""
    cost: Estimate
    """What playing these spots as the baseline does would gain. Below 0, the habit pays."""
    replayed: bool
    """Whether its spots were played again with the real bots, and not only with a model."""
    examples: tuple[Example, ...]
    """Hands to look at."""
    text: str = ""
    """All that in three sentences."""


@dataclass(frozen=True)
class Row:
    """The player's results in one kind of hand."""

    label: str
    count: int
    adds: float
    """Its part of the whole result. A breakdown's rows add up to that."""
    result: Estimate
    """The mean in these hands."""
    others: float | None
    """The other players' mean in the same kind of hand."""


@dataclass(frozen=True)
class BreakdownTable:
    """One breakdown of the results."""

    title: str
    rows: tuple[Row, ...]
    """Those that have any hands."""
    grid: tuple[tuple[str, ...], ...]
    """The labels as a square, for a breakdown that is drawn as one."""
    unit: str
    """Of the means in that square, such as "big blinds a hand"."""


@dataclass(frozen=True)
class Rate:
    """A usual statistic, beside what the baseline would have done at the same decisions."""

    name: str
    meaning: str
    times: int
    rate: float
    baseline: Estimate | None
    """None if the records lack the player's cards."""
    others: float | None


@dataclass(frozen=True)
class AllIns:
    """The hands in which the player was in a called all-in with cards to come."""

    count: int
    adds: float
    adds_at_equity: float
    result_at_equity: Estimate
    """The whole result, with those hands at their equity."""


@dataclass(frozen=True)
class Leaks:
    """Where one player wins and loses. Print it, or read its fields."""

    player: str
    game: str
    unit: str
    baseline: str
    """The bot with which the player was compared."""
    hands: int
    seats: int
    """More than `hands` where the player held several seats. Breakdowns count seats."""
    result: Estimate
    """The player's winnings, in `unit`."""
    findings: tuple[Finding, ...]
    """Those that surely cost most come first."""
    breakdowns: tuple[BreakdownTable, ...]
    """Tables of winnings, such as by position. Each adds up to `result`."""
    statistics: tuple[Rate, ...]
    """How often the player makes certain plays, beside the baseline."""
    all_ins: AllIns | None
    """In hold'em, what called all-ins won, and what their equity was worth."""
    notes: tuple[str, ...]
    """What the findings rest on, and what was left out."""
    _text: str = field(default="", repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        found: dict[str, Any] = _plain(self)
        return found

    def __str__(self) -> str:
        return self._text


def _plain(value: Any) -> Any:
    if isinstance(value, Estimate):
        return value.to_dict()
    if isinstance(value, SpotKind):
        return value._asdict()
    if dataclasses.is_dataclass(value):
        shown = [each.name for each in dataclasses.fields(value) if each.repr]
        return {name: _plain(getattr(value, name)) for name in shown}
    return list(map(_plain, value)) if isinstance(value, tuple) else value
