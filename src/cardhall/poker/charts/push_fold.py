"""Push or fold: the preflop solver, on a tree where every seat goes all-in or folds."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any

from cardhall.poker.charts.chart import Chart
from cardhall.poker.charts.settings import read_settings
from cardhall.poker.ranges.range import Range
from cardhall.poker.solver.locks import Strategy
from cardhall.support.errors import CardhallError

_TARGET, _HEADS_UP_TARGET = 1e-5, 2e-7


class PushFold(Chart):
    """A `Chart`, with short names for the first seat's push and the big blind's call of it.

    >>> chart = push_fold(10)
    >>> f"{chart.push.share:.0%} push, and {chart.call.share:.0%} call"
    '58% push, and 37% call'
    """

    @property
    def stack(self) -> float:
        """The shortest stack, before the blinds and antes are posted."""
        return min(self._settings.setup.stacks)

    @property
    def ante(self) -> float:
        """What each player posts besides a blind."""
        return self._settings.setup.antes[0]

    @property
    def push(self) -> Range:
        """The hands that the first seat goes all-in with. A weight is how often."""
        return self._playing(0)

    @property
    def call(self) -> Range:
        """The hands that the big blind calls it with, when the seats between have folded."""
        return self._playing(len(self.positions) - 1)

    @property
    def value(self) -> float:
        """The first seat's mean gain a hand; with prizes, its mean prize."""
        return self.values[0]

    @property
    def exploitability(self) -> float:
        """The mean of the seats' `gains`."""
        return sum(self.gains) / len(self.positions)

    def to_dict(self) -> dict[str, Any]:
        """All of the above too, as JSON can hold it. `stacks` is by seat."""
        found = super().to_dict()
        found |= {"stacks": found["stack"], "stack": self.stack, "value": self.value}
        for name, seat in (("push", 0), ("call", len(self.positions) - 1)):
            hands = self._ranges()[seat]
            found[name] = hands.to_dict() if hands else None
        return found | {"exploitability": self.exploitability}

    def _ranges(self) -> tuple[Range | None, ...]:
        """When the first seat and the big blind alone play."""
        node = self.node()
        while node.player:
            plays = node.player in (self.positions[0], self.positions[-1])
            node = self.node(*node.path, node.actions[-1 if plays else 0])
        return node.ranges

    def _playing(self, seat: int) -> Range:
        hands = self._ranges()[seat]
        if hands is None:
            raise CardhallError(f"{self.positions[seat]} folds every hand there")
        return hands


def push_fold(
    stack: float | Sequence[float],
    *,
    seats: int | None = None,
    ante: float = 0.0,
    bb_ante: float = 0.0,
    prizes: Sequence[float] | None = None,
    locks: Mapping[Any, Strategy] | None = None,
) -> PushFold:
    """The chart for going all-in or folding, with any number of callers.

    The arguments are those of `poker.preflop`, but one stack alone means heads-up.

    >>> chart = push_fold([12, 5, 30, 9], prizes=[50, 30, 20])
    >>> chart.node("fold", "fold", "allin").strategy("A2o")["fold"] > 0.99
    True
    """
    if seats is None and isinstance(stack, numbers.Real):
        seats = 2
    settings = read_settings(
        seats=seats, stack=stack, ante=ante, bb_ante=bb_ante, prizes=prizes, push_or_fold=True
    )
    chart = PushFold(settings, locks)
    heads_up = len(chart.positions) == 2
    return chart.resume(target=_HEADS_UP_TARGET if heads_up else _TARGET, max_iterations=1000)
