"""What a hold'em view has beyond any poker game's."""

from cardhall.poker.ranges.combos import CELL_NAMES, COMBO_CELLS, combo_index
from cardhall.poker_table.view import PokerView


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
