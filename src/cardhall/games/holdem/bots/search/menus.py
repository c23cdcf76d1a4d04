"""How hard the search works at each effort, and the bets that it weighs."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardhall.games.holdem.bots.spots import BettingSpot
from cardhall.poker.solver.tree import TreeNode
from cardhall.poker_table.record import FLOP, LIMIT_BETS, RIVER, TURN


class Effort(NamedTuple):
    first_street: int
    """From which it searches where the blueprint applies. Elsewhere it starts on the flop."""
    exact_from: int
    """The street from which the postflop solver takes over from the depth-limited one."""
    iterations: int
    """For a pot of the usual size, before the river."""
    lines: int | None
    """The most ways to end a street for which the depth-limited solver plays on."""
    bets: tuple[float, ...]
    """Shares of the pot."""
    raises: tuple[float, ...]
    sampled_bets: tuple[float, ...]
    """Before the river, for the search that samples. More sizes mean more noise."""
    deals: int
    """For a pot of the usual size: the iterations of the search that samples."""

    def deals_at(self, spot: BettingSpot) -> int:
        """The noise grows with each player's stake, and a vast one is rare enough to work on."""
        pot = 2 * (spot.pot / len(spot.in_hand) + spot.to_call) / spot.view.big_blind
        return round(self.deals * max(_weight_of(pot), min(pot / _LARGE_POT, _MOST_WEIGHT)))

    def iterations_at(self, spot: BettingSpot) -> int:
        """More on the river, where they are cheap."""
        weight = _weight_of(spot.pot / spot.view.big_blind)
        return round(self.iterations * weight * (1.6 if spot.street == RIVER else 1))


def _weight_of(pot: float) -> float:
    """A larger pot gets more work, as an error there costs more."""
    return min(max(math.sqrt(pot / _USUAL_POT), 0.7), 2.2)


_USUAL_POT, _LARGE_POT = 6, 30  # in big blinds
_MOST_WEIGHT = 10
EFFORTS = {
    0: Effort(RIVER + 1, RIVER, 0, None, (0.4, 1.0), (0.75,), (0.4, 1.0), 900),
    1: Effort(TURN, RIVER, 50, 8, (0.33, 0.75, 1.5), (0.75,), (0.4, 1.0), 4000),
    2: Effort(FLOP, RIVER, 200, None, (0.25, 0.5, 1, 2), (0.5, 1.25), (0.33, 0.75, 1.5), 20_000),
    3: Effort(FLOP, TURN, 150, None, (0.33, 0.75, 1.5), (0.75,), (0.33, 0.75, 1.5), 80_000),
}
_SIZED_RAISES = 2  # bets and raises below the root; after them at most all-in is left
_NEARLY_ALL_IN = 0.7
_WIDEST_ALL_IN = 5  # in pots; the regrets of a larger one would swamp the others for too long
_WIDEST_SAMPLED_ALL_IN = 2.5  # the noise in the value of a larger one would swamp the others
_LATER_BETS = {FLOP: (1.0, 3.0), TURN: (0.6, 1.75)}  # on the flop, they stand for two streets


def root_actions(spot: BettingSpot, effort: Effort, also: str | None = None) -> list[str]:
    """The legal actions that the search for any number of players weighs."""
    bets = effort.bets if spot.street == RIVER else effort.sampled_bets
    totals = [spot.total_of(size) for size in (effort.raises if spot.to_call else bets)]
    if spot.effective <= spot.total_of(_WIDEST_SAMPLED_ALL_IN):
        totals.append(spot.effective)
    raises = [
        spot.raising_to(math.inf if total >= _NEARLY_ALL_IN * spot.effective else total)
        for total in totals
    ]
    passive = ["fold", "call"] if spot.to_call else ["check"]
    return list(dict.fromkeys([*passive, *raises, also or spot.passive]))


class Menu:
    """The menu of a search from `spot`, whose line is `line`. `also` is a total to weigh too."""

    def __init__(
        self, spot: BettingSpot, line: Sequence[int], effort: Effort, also: int = 0
    ) -> None:
        self._spot, self._line, self._effort, self._also = spot, tuple(line), effort, also
        self._betting, self._made = spot.view.betting, sum(total > 0 for total in line)

    def _least_bet(self, street: int) -> int:
        return int(self._spot.view.read("small_bet" if street < TURN else "big_bet"))

    def __call__(self, node: TreeNode) -> Iterator[int]:
        spot, street, faced = self._spot, node.street + FLOP, max(node.bets)
        made, now = sum(total > 0 for total in node.line), street == spot.street
        at_root = now and node.line == self._line
        if at_root and not spot.most:
            return
        if self._also and now and node.line == self._line:
            yield self._also
        if self._betting == "limit":
            before = spot.view.read("bet_count") - self._made if now else 0
            if before + made < LIMIT_BETS:
                yield faced + self._least_bet(street)
            return
        pot = node.pot + 2 * faced
        most = node.stack if self._betting == "no-limit" else min(node.stack, faced + pot)
        if not now:  # the river below a turn that is solved exactly
            sizes: Sequence[float] = () if faced else _LATER_BETS[TURN]
        elif made - self._made < _SIZED_RAISES:
            sizes = self._effort.raises if faced else self._effort.bets
        else:
            sizes = ()
        for size in sizes:
            total = max(faced + round(size * pot), spot.least * at_root, self._least_bet(street))
            yield most if total >= min(most, _NEARLY_ALL_IN * node.stack) else total
        if most == node.stack and most - faced <= _WIDEST_ALL_IN * pot:
            yield most

    def later_bets(self, pot: int, behind: int) -> Sequence[float]:
        """The two bets of the round that stands for the later streets."""
        street = self._spot.street
        if self._betting == "limit":
            return [self._least_bet(RIVER) * bets for bets in (1, RIVER - street)]
        most = behind if self._betting == "no-limit" or street == FLOP else pot
        return [min(size * pot, most) for size in _LATER_BETS[street]]
