"""The price of a call, and what calling or raising is worth."""

import math
from dataclasses import dataclass

from cardhall.support.errors import checked_number


def _chips(name: str, value: float) -> float:
    return checked_number(name, value, 0, 1e15)


def _fraction(name: str, value: float) -> float:
    return checked_number(name, value, 0, 1)


@dataclass(frozen=True, kw_only=True)
class PotOdds:
    """Facing `to_call` chips, when the pot, with that bet in it, is `pot`.

    Values are in chips, and are what an action gains over folding now.
    """

    pot: float
    to_call: float

    def __post_init__(self) -> None:
        _chips("pot", self.pot)
        _chips("to_call", self.to_call)

    @property
    def ratio(self) -> float:
        """The odds as "so many to 1"."""
        return self.pot / self.to_call if self.to_call else math.inf

    @property
    def break_even(self) -> float:
        """The equity at which a call neither gains nor loses."""
        return self.to_call / (self.pot + self.to_call) if self.to_call else 0.0

    def call_value(self, equity: float, *, implied: float = 0) -> float:
        """`implied` is how much more the hand collects later on, when it wins."""
        won = self.pot + self.to_call + _chips("implied", implied)
        return _fraction("equity", equity) * won - self.to_call

    def raise_value(self, equity: float, *, by: float, folds: float = 0) -> float:
        """Of putting in `by` chips above the call, against one opponent who never raises back.

        `folds` is the chance that the opponent folds, and `equity` is against the hands that call.
        """
        risked = self.to_call + _chips("by", by)
        called = _fraction("equity", equity) * (self.pot + risked + by) - risked
        return _fraction("folds", folds) * self.pot + (1 - folds) * called

    def implied_needed(self, equity: float) -> float:
        """How much more a winning hand must collect later on for the call to break even."""
        loss = -self.call_value(equity)
        if loss <= 0:
            return 0.0
        return loss / equity if equity else math.inf

    def __str__(self) -> str:
        if not self.to_call:
            return "nothing to call"
        return f"pot odds {self.ratio:.3g} to 1: a call breaks even at {self.break_even:.2%}"
