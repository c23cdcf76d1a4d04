"""One place in a chart, and what each starting hand does and is worth there."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.core.cards import Cards, cards_text, parse_cards
from cardhall.poker.charts.matchups import HANDS
from cardhall.poker.charts.paths import BettingTree
from cardhall.poker.charts.solver import DEALT, ChartSolver
from cardhall.poker.charts.tree import place_after_flop
from cardhall.poker.ranges.combos import CELL_NAMES, COMBO_CELLS
from cardhall.poker.ranges.range import Range, weights_of
from cardhall.poker.ranges.spelling import range_text
from cardhall.support.errors import CardhallError

RARE = 1e-4
"""A line with a lower `frequency` barely counts in a seat's gain, so it may be far off."""
CHIPS_A_BLIND = 10


class ChartNode:
    """A decision before the flop, or the end of that betting. Amounts are in big blinds.

    A `hand` is two cards, or a range such as "AKs" for the mean over its hands; without one, a
    figure is for the whole range. A value is the chips that a hand goes on to collect, less those
    that it adds from here on. With prizes, it is the player's mean prize.

    >>> from cardhall import poker
    >>> node = poker.preflop(seats=6).node("button opens", "fold")
    >>> node.player, node.actions, node.strategy("72o")["fold"]
    ('BB', ['fold', 'call', 'raise 10'], 1.0)
    """

    path: tuple[str, ...]
    """The actions that lead here."""
    player: str | None
    """The position that acts, if any does."""
    actions: list[str]
    """What it can do: "fold", "check", "call", "raise N" to a total of N, or "allin"."""
    pot: float
    """All the chips in the middle."""
    locked: bool
    """Whether a lock fixes the strategy here."""
    forced: bool
    """Whether the player must fold only because the tree lets no more players into the pot."""

    def __init__(
        self, tree: BettingTree, solver: ChartSolver, way: list[int], *, locked: bool
    ) -> None:
        self._tree, self._solver, self._way = tree, solver, way
        self._node = tree.nodes[way[-1]]
        self._seat = int(self._node["turn"])
        self.path, self.actions = tree.path(way), tree.actions(way[-1])
        self.player = tree.positions[self._seat] if self.actions else None
        self.pot = round(float(self._node["pot"]), 9)
        self.locked, self.forced = locked, self.actions == ["fold"]

    @property
    def ranges(self) -> tuple[Range | None, ...]:
        """By seat, each hand's chance of playing this way. It is None if no hand does."""
        return tuple(map(range_by_hand, self._reach()))

    @property
    def frequency(self) -> float:
        """How often the betting goes this way, leaving blockers aside."""
        return float((self._reach() @ DEALT).prod())

    @property
    def rare(self) -> bool:
        """Whether play so seldom comes this way that the figures may be far off."""
        return self.frequency < RARE

    def strategy(self, hand: Cards | None = None) -> dict[str, float]:
        """The chance of each action."""
        self._require_player()
        return self._means(self._solver.strategy(self._way[-1]), hand)

    def values(self, hand: Cards | None = None) -> dict[str, float]:
        """The value of each action. Without prizes, a fold is worth 0."""
        self._require_player()
        return self._means(self._values(), hand)

    def spot(self) -> dict[str, Any]:
        """Where two players see a flop: the arguments of `poker.solve`, at 10 chips a big blind."""
        line, setup = ", ".join(self.path), self._tree.setup
        if (ending := self._ending()) != "flop":
            outcomes = {"fold": "nobody has called", "showdown": "no betting is left"}
            outcome = outcomes.get(ending or "", f"{self.player} has yet to act")
            raise CardhallError(
                f"there is no flop to solve after {line or 'the blinds'}: {outcome}"
            )
        seats = sorted(self._live(), key=lambda seat: place_after_flop(seat, len(setup.stacks)))
        if len(seats) > 2:
            raise CardhallError(f"{len(seats)} players see this flop, and the solver takes two")
        ranges = self.ranges
        for seat in seats:
            if ranges[seat] is None:
                raise CardhallError(f"{self._tree.positions[seat]} never plays this way: {line}")
        found: dict[str, Any] = {"oop": str(ranges[seats[0]]), "ip": str(ranges[seats[1]])}
        found["pot"] = round(CHIPS_A_BLIND * self.pot)
        found["stack"] = round(CHIPS_A_BLIND * min(map(self._behind, seats)))
        if setup.rake:
            found["rake"] = setup.rake
        if np.isfinite(setup.rake_cap):
            found["rake_cap"] = CHIPS_A_BLIND * setup.rake_cap
        return found

    def to_dict(self) -> dict[str, Any]:
        """All of the above, for each seat and starting hand, as JSON can hold it."""
        names, reach, hands, live = self._tree.positions, self._reach(), [], self._live()
        if self.player:
            columns = reach[self._seat], self._solver.strategy(self._way[-1]).T, self._values().T
            rows = zip(CELL_NAMES, *(column.round(6).tolist() for column in columns), strict=True)
            keys = "hand", "weight", "strategy", "values"
            hands = [dict(zip(keys, row, strict=True)) for row in rows]
        seats = [
            {
                "position": names[seat],
                "bet": float(self._node["bets"][seat]),
                "stack": self._behind(seat),
                "folded": seat not in live,
                "share": float(reach[seat] @ DEALT),
                "range": str(hands_here or ""),
            }
            for seat, hands_here in enumerate(self.ranges)
        ]
        has_spot = self._ending() == "flop" and len(live) == 2
        return {
            "path": list(self.path),
            "history": [
                {"player": names[self._tree.nodes[index]["turn"]], "action": action}
                for index, action in zip(self._way, self.path, strict=False)
            ],
            "player": self.player,
            "actions": self.actions,
            "pot": self.pot,
            "frequency": self.frequency,
            "rare": self.rare,
            "forced": self.forced,
            "locked": self.locked,
            "ending": self._ending(),
            "strategy": list(self.strategy().values()) if self.player else [],
            "hands": hands,
            "seats": seats,
            "spot": self.spot() if has_spot and all(seats[at]["range"] for at in live) else None,
        }

    def __repr__(self) -> str:
        turn = f"; {self.player} chooses from {', '.join(self.actions)}" if self.player else ""
        return f"<ChartNode {', '.join(self.path) or 'root'}{turn}>"

    def _live(self) -> list[int]:
        return [seat for seat in range(self._solver.seats) if not self._node["folded"] >> seat & 1]

    def _behind(self, seat: int) -> float:
        return round(float(self._tree.rules["stacks"][seat] - self._node["bets"][seat]), 9)

    def _ending(self) -> str | None:
        if self.player:
            return None
        if len(live := self._live()) == 1:
            return "fold"
        return "flop" if sum(self._behind(seat) > 0 for seat in live) > 1 else "showdown"

    def _require_player(self) -> None:
        if not self.player:
            raise CardhallError("nobody acts here: the betting before the flop is over")

    def _reach(self) -> NDArray[np.float64]:
        reach = np.ones((self._solver.seats, HANDS))
        for index, child in zip(self._way, self._way[1:], strict=False):
            node = self._tree.nodes[index]
            reach[node["turn"]] *= self._solver.strategy(index)[child - node["first"]]
        return reach

    def _values(self) -> Any:
        solver, seat = self._solver, self._seat
        gains = solver.values(solver.children(self._way[-1]), seat)
        if solver.prize_a_chip:
            return self._tree.worth[seat] + gains * solver.prize_a_chip
        values = gains + self._node["bets"][seat] + self._tree.rules["antes"][seat]
        if self.actions[0] == "fold":
            values[0] = 0  # as it is already, but for rounding
        return values

    def _means(self, table: Any, hand: Cards | None) -> dict[str, float]:
        """Over some hands, by how often they are here; if never, by how often they are dealt."""
        dealt: Any = DEALT
        if hand is not None:
            text = hand if isinstance(hand, str | Range) else cards_text(parse_cards(hand), "")
            dealt = np.bincount(COMBO_CELLS, weights_of(Range(text)) > 0)
        weights = dealt * self._reach()[self._seat]
        means = np.average(table, axis=1, weights=weights if weights.any() else dealt)
        return dict(zip(self.actions, means.tolist(), strict=True))


def range_by_hand(chances: Any) -> Range | None:
    """The range with these weights by starting hand, to three places, unless that is empty."""
    text = range_text(chances.round(3)[COMBO_CELLS])
    return Range(text) if text else None
