"""What a hold'em view has beyond any poker game's."""

from collections.abc import Mapping
from typing import TypeAlias

from cardhall import poker
from cardhall.poker.ranges.combos import CELL_NAMES, COMBO_CELLS, combo_index
from cardhall.poker_table.view import PokerView, view_seed
from cardhall.support.errors import CardhallError, whole_number

Ranges: TypeAlias = "str | poker.Range | Mapping[int, str | poker.Range]"


class HoldemView(PokerView):
    """What one seat knows of a hold'em hand.

    >>> cardhall.game("holdem").deal(hands=["Kh Ah"]).view(0).hand_class
    'AKs'
    """

    __slots__ = ()

    @property
    def hand_class(self) -> str | None:
        """This seat's cards without their suits, such as `AKs`, `T9o` or `QQ`."""
        if not (hand := self.hand):
            return None
        return CELL_NAMES[int(COMBO_CELLS[combo_index(hand[0].id, hand[1].id)])]

    def equity(self, ranges: Ranges = "random", *, trials: int = 2000) -> float:
        """This hand's share of the pot at a showdown against the seats still in.

        `ranges` is one range for them all, or a range by seat. The sample is seeded by the
        view itself, so the same spot always gives the same answer.
        """
        if not self.hand:
            raise CardhallError("only a seat with cards has equity")
        in_hand, shown = self.in_hand, self.shown
        by_seat = ranges if isinstance(ranges, Mapping) else dict.fromkeys(in_hand, ranges)
        for seat in by_seat:
            whole_number("the seat of a range", seat, 0, self.seats - 1)
        rivals = [
            shown[seat] or by_seat.get(seat, "random") for seat in in_hand if seat != self.seat
        ]
        if self.seat not in in_hand or not rivals:
            return float(self.seat in in_hand)
        players, seed = [self.hand, *rivals], view_seed(self)
        result = poker.equity(players, board=self.board, trials=trials, seed=seed, threads=1)
        return result.equities[0]
