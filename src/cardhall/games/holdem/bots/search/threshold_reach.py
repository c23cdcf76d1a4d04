"""How often threshold players take each line of a search's tree."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.games.holdem.bots import threshold_players as tp
from cardhall.jit.compiler import compiled
from cardhall.poker.solver.tree import DECISION, FOLD, TreeNode

_PLAYERS = tp.players(16)[:, tp.AFTER_THE_FLOP].copy()
_DECISION = np.dtype(
    [(name, np.int64) for name in ("node", "count", "theirs", "raises")] + [("odds", np.float64)]
)


def threshold_reach(
    nodes: Sequence[TreeNode], player: int, equities: NDArray[np.float32]
) -> NDArray[np.float32]:
    """By node and class, the mean chance that they play that way as `player`.

    `nodes` is a street's tree, level by level.
    """
    decisions, sizes = [], [0.0]
    for index, node in enumerate(nodes):
        if node.kind == DECISION:
            price = max(node.bets)
            pot, made = node.pot + 2 * price, sum(total > 0 for total in node.line)
            odds = (price - min(node.bets)) / pot
            decisions.append((index, len(node.children), node.player == player, made, odds))
            sizes += [
                -1.0 if child.kind == FOLD else (max(child.bets) - price) / pot
                for child in node.children
            ]
    return _mean_reach(np.array(decisions, _DECISION), np.array(sizes), _PLAYERS, equities)


@compiled
def _mean_reach(decisions: Any, sizes: Any, players: Any, equities: Any) -> NDArray[np.float32]:
    width = len(equities)
    reach, mean = (
        np.ones((len(sizes), width), np.float32),
        np.zeros((len(sizes), width), np.float32),
    )
    for habits in players:
        first = 1
        for each in decisions:
            below = reach[first : first + each.count]
            if each.theirs:
                menu = sizes[first : first + each.count]
                tp.choose(habits, equities, width, each.odds, each.raises, menu, below)
            for child in range(each.count):
                for at in range(width):
                    chance = below[child, at] if each.theirs else np.float32(1)
                    below[child, at] = chance * reach[each.node, at]
            first += each.count
        for node in range(len(sizes)):
            for at in range(width):
                mean[node, at] += reach[node, at] / len(players)
    return mean
