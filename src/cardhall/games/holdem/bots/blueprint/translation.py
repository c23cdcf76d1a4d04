"""From the real betting to the places in the abstract trees that it may stand for.

A bet between two sizes of the menu is read as one or the other, with the pseudo-harmonic odds of
Ganzfried and Sandholm (2013), and a stack between two trained depths is read likewise. All the
readings are kept with their odds, so no coin is tossed and the bot's probabilities depend on the
view alone.

Below the smallest size the other reading is a check or call, which would have the bot call with
any cards. There the odds set only how much less it folds, and it is the best hands that stay.
"""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cardhall.core.view import View
from cardhall.games.holdem.bots.blueprint import tree as t
from cardhall.games.holdem.bots.spots import BettingSpot, odds_of_smaller, spot_of
from cardhall.poker_table.record import RIVER

_MAX_READINGS = 16
_SPOTS_TO_REMEMBER = 8000
_SMALL_BLIND_PRICE = 0.5  # what the small blind owes, as a bet into the rest of the pot
_LIKE_ALL_IN = 1.8  # a real all-in is read as the tree's, if their pots differ by less


class Translation(NamedTuple):
    node: int
    odds: float
    choices: tuple[tuple[int, int], ...]
    """The node and the action of each of the bot's own decisions on the way."""
    spared: float = 0.0
    """The share of this node's folds that call, because the real bet is smaller than it thinks."""


Translations: TypeAlias = list[tuple[Translation, list[str]]]
"""Each reading, with the real action for each of its node's if the bot is to act."""


def depth_of(first: BettingSpot) -> float:
    """A heads-up hand's depth in big blinds. Antes count as larger blinds."""
    behind = max(first.effective - max(first.bets), 0)
    return 1 + behind / ((first.pot + first.to_call) / 2)


class Translator:
    def __init__(self, tree: t.Tree) -> None:
        self._tree, self._depths = tree, t.roots_of(tree)["size"]
        self._known = functools.lru_cache(_SPOTS_TO_REMEMBER)(self._follow)

    def readings(self, view: View) -> Translations:
        """For the seat to act."""
        spot = spot_of(view)
        return self.readings_at(spot, spot.seat)

    def readings_at(self, spot: BettingSpot, seat: int) -> Translations:
        """For the bot in this seat."""
        for earlier in spot.path()[::64]:  # so that a long hand cannot recurse too deep
            self._known(earlier, seat)
        return self._known(spot, seat)

    def _follow(self, spot: BettingSpot, seat: int) -> Translations:
        if spot.before:
            readings = self._after(spot.before, spot.action, self._known(spot.before, seat), seat)
        else:
            readings = self._roots(spot)
        readings = [each._replace(node=self._catch_up(each.node, spot)) for each in readings]
        return [
            (each, self._menu(each.node, spot) if spot.seat == seat else []) for each in readings
        ]

    def _roots(self, spot: BettingSpot) -> list[Translation]:
        """With antes, the small blind pays less to complete than in training."""
        if len(self._depths) == 1:
            return [Translation(0, 1.0, ())]
        place = np.interp(np.log(depth_of(spot)), np.log(self._depths), range(len(self._depths)))
        root, deeper = divmod(round(float(place), 2), 1)
        price = min(spot.to_call / max(spot.pot - spot.to_call, 1), _SMALL_BLIND_PRICE)
        spared = odds_of_smaller(0, price, _SMALL_BLIND_PRICE)
        odds = {int(root): 1 - deeper, int(root) + 1: deeper}
        nearest_first = sorted(odds, key=odds.__getitem__, reverse=True)
        return [Translation(node, odds[node], (), spared) for node in nearest_first if odds[node]]

    def _after(
        self, spot: BettingSpot, action: str, earlier: Translations, seat: int
    ) -> list[Translation]:
        later = list(self._own_choices(action, earlier)) if spot.seat == seat else []
        if not later:  # the opponent's action, or one that somebody else made in the bot's seat
            size = spot.size_of(action)
            all_in = len(self._depths) > 1 and 0 < size == spot.size_of(f"raise {spot.effective}")
            later = [
                Translation(child, reading.odds * odds, reading.choices, spared)
                for reading, _ in earlier
                for child, odds, spared in self._neighbours(reading.node, size, all_in)
            ]
        later = sorted(later, key=lambda reading: -reading.odds)[:_MAX_READINGS]
        return [reading._replace(odds=reading.odds / later[0].odds) for reading in later]

    def _own_choices(self, action: str, earlier: Translations) -> Iterator[Translation]:
        for reading, menu in earlier:
            node = self._tree[reading.node]
            for index in (index for index, real in enumerate(menu) if real == action):
                if node["kind"] > t.BUTTON:
                    yield reading
                else:
                    choices = (*reading.choices, (reading.node, index))
                    yield Translation(int(node["first"]) + index, reading.odds, choices)

    def _children(self, index: int) -> Any:
        node = self._tree[index]
        return self._tree[node["first"] : node["first"] + node["count"]]

    def _neighbours(self, index: int, size: float, all_in: bool) -> list[tuple[int, float, float]]:
        """The children on either side of a size, each with its odds and the folds spared."""
        if self._tree[index]["kind"] > t.BUTTON:
            return [(index, 1.0, 0.0)]
        sizes, first = self._children(index)["size"].tolist(), int(self._tree[index]["first"])
        if all_in and size >= 1 and 1 + sizes[-1] < _LIKE_ALL_IN * (1 + size):
            return [(first + len(sizes) - 1, 1.0, 0.0)]
        above = next((place for place, each in enumerate(sizes) if each >= size), len(sizes) - 1)
        if sizes[above] <= size or not above:
            return [(first + above, 1.0, 0.0)]
        odds = odds_of_smaller(sizes[above - 1], size, sizes[above])
        spared = 0.0
        if sizes[above - 1] == 0:  # to bet at all says more about a hand than the size does
            odds, spared = odds * odds, odds
        return [(first + above - 1, odds, 0.0), (first + above, 1 - odds, spared)]

    def _catch_up(self, index: int, spot: BettingSpot) -> int:
        """Move on to the real street, by checks and calls if the abstract one is unfinished."""
        while (node := self._tree[index])["count"] and node["street"] < spot.street:
            dealing = node["kind"] == t.DEAL
            index = int(node["first"]) if dealing else self._neighbours(index, 0.0, False)[0][0]
        return index

    def _menu(self, index: int, spot: BettingSpot) -> list[str]:
        node = self._tree[index]
        if node["kind"] > t.BUTTON:  # a small bet was read as a check, or a raise as a call
            return [spot.passive]
        most = spot.view.legal[-1]
        # To call what was read as an all-in is to play for stacks, before more cards are seen.
        call = most if node["all_in"] and spot.street != RIVER else spot.passive
        menu = []
        for child in self._children(index):
            if child["size"] == t.FOLD_SIZE:
                menu.append("fold" if spot.to_call else "check")
            elif child["size"] == 0 or not spot.most:
                menu.append(call)
            else:
                total = t.raise_total(spot.view, float(child["size"]))
                menu.append(most if child["all_in"] or total == spot.most else f"raise {total}")
        return menu
