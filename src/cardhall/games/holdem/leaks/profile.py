"""Hold'em's part in `cardhall leaks`."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.analysis.leaks.profile import Breakdown, Ints, Statistic, Valuer
from cardhall.core.game import Game
from cardhall.games.holdem.aivat.hand_grade import new_memo
from cardhall.games.holdem.aivat.spots import MOVES, SHAPE
from cardhall.games.holdem.leaks.play_outs import ModelValuer
from cardhall.games.holdem.leaks.sorting import CELL_OF, holding, model_move
from cardhall.poker.ranges.combos import CELL_NAMES
from cardhall.poker_parts.leaks import labels
from cardhall.poker_parts.leaks.profile import PokerLeaks
from cardhall.poker_parts.leaks.sorting import sorter

_BY_CELL = Breakdown("By starting hand", [*CELL_NAMES, "cards unknown"], grid=13, needs_cards=True)


class HoldemLeaks(PokerLeaks):
    spot_number, sort_hands = sorter(holding, model_move)
    model_size = math.prod(SHAPE) * MOVES
    quick_best = "best:effort=0"
    cost_method = (
        "Costs come from playing each choice out many times, with everyone going on as a model "
        "of their recorded play. The intervals are widened for that model's errors."
    )
    doubt, has_quick_valuer, most_valued = 0.5, True, 200

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.breakdowns, self.memo = [*self.breakdowns, _BY_CELL], new_memo()
        if game.seats > 2:  # where even the quickest `best` searches
            self.most_screened = 8

    def best_is_slow(self, group: int | Statistic) -> bool:
        """It searches from the turn heads-up, and from the flop at a larger table."""
        if isinstance(group, Statistic):
            return self.game.seats > 2 and 1 << self.statistics.index(group) >= labels.C_BET
        situation = labels.SITUATIONS.index(self.spots[group].situation)
        if situation in (labels.UNOPENED_FLOP, labels.FACING_FLOP_BET):
            return self.game.seats > 2
        return situation > labels.UNOPENED_FLOP

    def valuer(self, own: Ints, others: Ints | None) -> Valuer:
        return ModelValuer(own, others, self.memo)

    def add_rows(self, states: NDArray[Any], known: NDArray[np.bool_], rows: Ints) -> None:
        holes = states["hole"][:, : known.shape[1]]
        rows[..., -1] = np.where(known, CELL_OF[holes[..., 0], holes[..., 1]], len(CELL_NAMES))
