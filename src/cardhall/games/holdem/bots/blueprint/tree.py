"""The abstract betting tree: the real rules, played with a short menu of bet sizes.

An array holds one tree for each trained depth. Their roots come first, shallowest first.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.poker_table.record import TURN
from cardhall.support.errors import CardhallError

Tree: TypeAlias = NDArray[Any]
Sizes: TypeAlias = Sequence[Sequence[Sequence[int]]]
"""Percentages of the pot, by street and by the raises so far. The last entry repeats."""

BIG_BLIND, BUTTON, DEAL, FOLDED, SHOWDOWN = range(5)  # the first two are a lone deal's seats
FOLD_SIZE = -1.0
MAX_ACTIONS = 8
MAX_DEPTH = 48
MAX_NODES = 400_000
NODE = np.dtype(
    [
        # Of the action that leads here, in pots after a call; 0 checks or calls. A root has its
        # depth here, in big blinds, if there are several.
        ("size", "<f8"),
        ("stake", "<f4"),  # what the big blind wins by a fold, or the best hand at a showdown
        ("first", "<i4"),  # the children lie side by side from here
        ("row", "<i4"),  # where its actions start among its street's, or a deal's number
        ("count", "i1"),
        ("kind", "i1"),
        ("street", "i1"),
        ("all_in", "?"),  # the action that leads here raises all that is left
    ]
)
_NEARLY_ALL_IN = 0.6  # a raise that leaves less behind plays like an all-in
_BIG_BLIND_WINS = {"hands": ["AsAh", "7d2c"], "board": "Ks 9h 5d 4c Jh"}


def raise_size(view: View, total: int) -> float:
    """How much raising to `total` adds to a call, as a share of the pot after that call."""
    price = max(view.bets)
    return float((total - price) / (view.pot + view.to_call))


def raise_total(view: View, size: float) -> int:
    """The legal total nearest to a size."""
    total = max(view.bets) + round(size * (view.pot + view.to_call))
    return int(min(max(total, view.min_raise), view.max_raise))


def rows_by_street(tree: Tree) -> list[int]:
    decisions = tree[tree["kind"] <= BUTTON]
    return [int(decisions["count"][decisions["street"] == street].sum()) for street in range(4)]


def roots_of(tree: Tree) -> Tree:
    return tree[: tree[0]["first"]]


def numbered_deals(tree: Tree) -> Tree:
    """The nodes that deal the flop or the turn, where a policy may keep the buckets' values."""
    deals: Tree = tree[(tree["kind"] == DEAL) & (tree["street"] < TURN)]
    return deals


def build_tree(game: Game, sizes: Sizes, depths: Sequence[int] = ()) -> Tree:
    """For these depths in big blinds, or else for the game's own stacks."""
    builder = _Builder(sizes, max(len(depths), 1))
    for root, depth in enumerate(depths or [0]):
        stacks = depth * game.options["blinds"][1] or None
        builder.nodes[root]["size"] = depth
        builder.grow(root, game.deal(seed=0, stacks=stacks, **_BIG_BLIND_WINS), 0, 0, 0)
    return builder.nodes[: builder.used].copy()


class _Builder:
    def __init__(self, sizes: Sizes, roots: int) -> None:
        self.sizes = sizes
        self.nodes = np.zeros(MAX_NODES, NODE)
        self.used, self.deals = roots, 0
        self.rows = [0] * 4

    def grow(self, index: int, state: State, street: int, raises: int, depth: int) -> None:
        node, view = self.nodes[index], state.view(state.turn)
        node["street"] = street
        if state.over:
            node["kind"] = SHOWDOWN if len(view.in_hand) == 2 else FOLDED
            node["stake"] = state.payoffs[BIG_BLIND]
        elif view.read("street") > street:
            node["kind"], node["stake"] = DEAL, min(view.committed)
            if street < TURN:
                node["row"], self.deals = self.deals, self.deals + 1
            self.grow(self._add_children(node, 1, depth), state, street + 1, 0, depth + 1)
        else:
            menu = self._menu(view, self.sizes[street][min(raises, len(self.sizes[street]) - 1)])
            node["kind"], node["row"] = state.turn, self.rows[street]
            self.rows[street] += len(menu)
            first = self._add_children(node, len(menu), depth)
            for child, (action, size) in enumerate(menu.items(), first):
                after = state.copy()
                after.play(action)
                self.nodes[child]["size"], self.nodes[child]["all_in"] = size, action == "allin"
                self.grow(child, after, street, raises + (size > 0), depth + 1)

    def _add_children(self, node: Any, count: int, depth: int) -> int:
        if self.used + count > MAX_NODES or depth + 1 >= MAX_DEPTH:
            raise CardhallError(
                f"these stacks are too deep to train: the betting has over {MAX_NODES:,} positions"
            )
        node["first"], node["count"] = self.used, count
        self.used += count
        return self.used - count

    @staticmethod
    def _menu(view: View, percents: Sequence[int]) -> dict[str, float]:
        """Actions with their sizes, smallest first."""
        menu = {"fold": FOLD_SIZE, "call": 0.0} if view.to_call else {"check": 0.0}
        if most := view.max_raise:
            for percent in percents:
                total = raise_total(view, percent / 100)
                if total < most and (total <= _NEARLY_ALL_IN * most or "allin" not in view.legal):
                    menu[f"raise {total}"] = raise_size(view, total)
            menu[view.legal[-1]] = raise_size(view, most)
        return menu
