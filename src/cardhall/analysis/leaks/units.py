"""Which recorded hands are independent of each other, by the rule that a match follows."""

import contextlib
import itertools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cardhall.analysis.leaks.profile import Ints
from cardhall.arena.stats.intervals import Floats
from cardhall.arena.stats.sequential import SequentialTest
from cardhall.arena.storage.run_folder import read_stamped
from cardhall.bots.catalog import built_in_bots
from cardhall.records.hand import RecordedHand
from cardhall.records.log import LOG_NAME
from cardhall.support.errors import CardhallError

_EARLIER_BLOCK = 100
"""The deals for which earlier releases started a user's bot, which their logs do not say."""


class PlacedHand(NamedTuple):
    """A hand, where it was read, and what it is not independent of."""

    file: str
    hand: RecordedHand
    deal: int
    """The same for hands with the same cards."""
    unit: int
    """The same for the hands of one deal, of one whole game, or of one start of the bots."""
    rotations: int
    """How often its deal was played. 0 unless a run of single deals says so."""


class HandPlacer:
    """Places each hand by its log's header. A hand from anywhere else is a unit by itself."""

    def __init__(self) -> None:
        self._lone = itertools.count(-1, -1)
        self._header: Mapping[str, Any] | None = None
        self._deals_per_unit, self._rotations = 1, 0

    def of(self, file: str, hand: RecordedHand) -> PlacedHand:
        deal, header = hand.notes.get("deal"), hand.header
        if header is None or type(deal) is not int or not 0 < deal < 2**62:
            lone = next(self._lone)
            return PlacedHand(file, hand, lone, lone, 0)
        if header is not self._header:
            self._header = header
            usual = 1 if _all_built_in(header, hand) else _EARLIER_BLOCK
            self._deals_per_unit = _count(header, "deals_per_unit", usual)
            self._rotations = _count(header, "rotations", 0)
        unit = (deal - 1) // self._deals_per_unit
        if "hand" in hand.notes:  # `deal` numbers a whole game
            return PlacedHand(file, hand, next(self._lone), unit, 0)
        return PlacedHand(file, hand, deal, unit, self._rotations)


def remembering(file: str) -> set[str]:
    """The bots of this log's run that were found to gain from having seen a deal before."""
    if Path(file).name == LOG_NAME:
        with contextlib.suppress(CardhallError, LookupError, TypeError, AttributeError):
            result = read_stamped(Path(file).with_name("result.json"), "result")
            return {bot["name"] for bot in result["bots"] if bot.get("remembers")}
    return set()


def sequential_test(hand: RecordedHand) -> SequentialTest | None:
    """That of a match that stopped when it was decided, which widens its interval."""
    match (hand.header or {}).get("until-decided"):
        case [float(margin), float(error)] if 0 < margin < 1e100 and 0 < error < 0.5:
            return SequentialTest(margin, error)
    return None


def _count(header: Mapping[str, Any], key: str, usual: int) -> int:
    value = header.get(key)
    return value if type(value) is int and 0 < value < 2**62 else usual


def _all_built_in(header: Mapping[str, Any], hand: RecordedHand) -> bool:
    bots = header.get("bots")
    specs = bots.values() if isinstance(bots, dict) else ()
    return all(re.split("[:, ]", str(spec))[0] in built_in_bots(hand.game) for spec in specs)


def sum_by(keys: Ints, columns: Floats) -> tuple[Ints, Floats]:
    """The distinct keys, and each column's sum for each.

    >>> sum_by(np.array([7, 3, 7]), np.array([[1.0, 2.0, 4.0]]))
    (array([3, 7]), array([[2., 5.]]))
    """
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, np.array([np.bincount(places, column) for column in columns])
