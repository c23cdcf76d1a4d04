"""A position made up around the little that a request from an outside dealer says."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardhall.core.cards import Card
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.games.holdem.game import Holdem
from cardhall.games.holdem.view import HoldemView
from cardhall.jit.compiler import Record, RecordBytes
from cardhall.poker_table.record import DEALT, TURNS_FLOP

_KNOWN_EVENTS = (DEALT, TURNS_FLOP, TURNS_FLOP + 1, TURNS_FLOP + 2)


@dataclass(frozen=True)
class StatedPosition:
    hand: tuple[Card, ...]
    board: tuple[Card, ...]
    seats: int
    pot: int
    to_call: int
    stack: int
    most_raise: int
    """The most that may be added above the call."""


class ApproximateView(HoldemView):
    __slots__ = ()
    approximate = True

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"approximate": True}


class ApproximateHoldem(Holdem):
    """Spread hold'em whose hands start in the middle, with no betting in their history."""

    view_type = ApproximateView

    def retell(self, view: View, world: Record) -> tuple[dict[str, Any], Iterable[str]] | None:
        return None

    def state_at(self, spot: StatedPosition) -> State:
        """Seat 0 is to act. Any bet is the last seat's, and the rest of the pot is everyone's."""
        checked_down = self.deal(seed=0, hands=[spot.hand], board=spot.board)
        while checked_down.view(0).board != spot.board:
            checked_down.play("call")
        record = RecordBytes(checked_down.record.tobytes())
        self._put_chips(np.frombuffer(record, self.layout.dtype)[0], spot)
        events = np.frombuffer(checked_down.view(0).history(), np.int64).reshape(-1, 2)
        return State(self, record, events[np.isin(events[:, 0] & 0xFF, _KNOWN_EVENTS)].tobytes())

    def _put_chips(self, record: Record, spot: StatedPosition) -> None:
        seats, bettor = self.seats, self.seats - 1
        pot = max(spot.pot, spot.to_call or seats)  # bots divide by it
        share, odd = divmod(pot - spot.to_call, seats)
        record["bets"] = 0
        record["bets"][bettor] = record["price"] = spot.to_call
        record["committed"][:seats] = share + record["bets"][:seats]
        record["committed"][bettor] += odd
        record["pot"] = record["committed"].sum()
        record["stacks"][:seats] = max(spot.stack, spot.to_call + spot.most_raise)
        record["stacks"][0] = spot.stack
        record["spread_limit"] = spot.most_raise or self.options["limit"]
        record["raised"] = int(not spot.most_raise)  # a seat raises once a street
        record["bet_count"] = int(spot.to_call > 0)
        record["acted"] = bool(spot.to_call) << bettor
        record["pending"] = record["in_hand"] & ~record["acted"]
        record["turn"] = 0
