"""A betting tree as the flat tables that compiled code walks.

On each board, the solver works through all of that street's betting, in *parts* that are small
enough to stay in cache. Every node of a part has a *row* of scratch memory, with a number for each
hand. On the way down a row holds the opponent's reach, and on the way up the player's values.
"""

from typing import Any

import numpy as np

from cardhall.jit.vectors import TILE
from cardhall.poker.solver.tree import DEAL, DECISION, FOLD, RIVER, SHOWDOWN, Tree, TreeNode

NOBODY = 2
"""The owner of a decision that has one action, and so needs no regrets."""

ENDINGS_IN_A_PART = 40

DECISIONS = np.dtype(
    [
        ("owner", "i4"),
        ("row", "i4"),
        ("reach_row", "i4"),  # where its owner's reach is
        ("first_child", "i4"),  # the row; its siblings follow
        ("actions", "i4"),
        ("actions_before", "i4"),  # of the same owner, on this street
    ]
)
DEALS = np.dtype([("row", "i4"), ("reach_rows", "i4", 2)])
BATCHES = np.dtype(
    [
        ("rows", "i4", TILE),
        ("reach_rows", "i4", (2, TILE)),
        ("margin", "f4", TILE),  # what a win pays more than a tie; 0 for a fold
        ("base", "f4", (2, TILE)),  # what a tie or the fold pays each player
        ("has_showdown", "i4"),
    ]
)
"""Eight endings of the hand, which are valued at once."""

PARTS = np.dtype(
    [
        ("first_row", "i4"),  # its roots come first
        ("roots", "i4", 2),  # the deals that lead here: like the next three, a start and a stop
        ("decisions", "i4", 2),
        ("batches", "i4", 2),
        ("deals", "i4", 2),
        ("stop_row", "i4"),
        ("actions_before", "i4", 2),  # by player, on this street
        ("actions", "i4", 2),
    ]
)


class TreeLayout:
    """The tables of one tree. A *depth* is the number of cards dealt since its root."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.row: dict[TreeNode, int] = {}
        self.part: dict[TreeNode, int] = {}
        self.actions_before: dict[TreeNode, int] = {}
        self.parts_at: list[range] = []
        """By depth, the parts of that street."""
        self.actions_at: list[list[int]] = []
        """By depth and player, how many actions have regrets."""
        self.row_count = 0
        self._decisions: list[Any] = []
        self._deals: list[Any] = []
        self._batches: list[Any] = []
        self._parts: list[Any] = []

        roots, first_deal = [tree.root], 0
        while roots:
            first_row, first_part, next_deal = self.row_count, len(self._parts), len(self._deals)
            self.actions_at.append([0, 0, 0])
            following = []
            for group in _groups(roots):
                following += self._add_part(group, first_row, first_deal)
                first_deal += len(group)
            self.parts_at.append(range(first_part, len(self._parts)))
            roots, first_deal = following, next_deal
        self.decisions = np.array(self._decisions, DECISIONS)
        self.deals = np.array(self._deals, DEALS)
        self.batches = np.array(self._batches, BATCHES)
        self.parts = np.array(self._parts, PARTS)

    def _add_part(self, roots: list[TreeNode], first_row: int, first_deal: int) -> list[TreeNode]:
        """Lay out some subtrees of one street. Returns the roots of the next street."""
        starts = len(self._decisions), len(self._batches), len(self._deals)
        nodes, before = list(roots), self.actions_at[-1][:NOBODY]
        reach_rows = {node: (row, row) for row, node in enumerate(roots, first_row)}
        for row, node in enumerate(nodes, first_row):  # which grows, breadth first
            self.row[node], self.part[node] = row, len(self._parts)
            if node.kind == DECISION:
                self._add_decision(node, first_row + len(nodes), reach_rows)
                nodes += node.children
            elif node.kind == DEAL:
                self._deals.append((row, reach_rows[node]))
        endings = [node for kind in (SHOWDOWN, FOLD) for node in nodes if node.kind == kind]
        for at in range(0, len(endings), TILE):
            self._add_batch(endings[at : at + TILE], reach_rows)
        stops = len(self._decisions), len(self._batches), len(self._deals)
        spans = zip((first_deal, *starts), (first_deal + len(roots), *stops), strict=True)
        actions = [self.actions_at[-1][player] - before[player] for player in (0, 1)]
        self._parts.append((first_row, *spans, first_row + len(nodes), before, actions))
        self.row_count = max(self.row_count, first_row + len(nodes))
        return [node.children[0] for node in nodes if node.kind == DEAL]

    def _add_decision(self, node: TreeNode, first_child: int, reach_rows: Any) -> None:
        count, reach = len(node.children), reach_rows[node]
        owner = node.player if count > 1 else NOBODY
        before = self.actions_before[node] = self.actions_at[-1][owner]
        self.actions_at[-1][owner] += count
        self._decisions.append(
            (owner, self.row[node], reach[node.player], first_child, count, before)
        )
        for row, child in enumerate(node.children, first_child):
            reach_rows[child] = (row if owner == 0 else reach[0], row if owner == 1 else reach[1])

    def _add_batch(self, endings: list[TreeNode], reach_rows: Any) -> None:
        endings += endings[-1:] * (TILE - len(endings))  # spare lanes repeat the last one's work
        margins, bases = [], []
        for node in endings:
            gain, loss = self.tree.payoffs(node)
            if node.kind == SHOWDOWN:
                margins.append((gain + loss) / 2)
                bases.append(((gain - loss) / 2,) * 2)
            else:
                margins.append(0.0)
                bases.append((gain, -loss) if node.player else (-loss, gain))
        self._batches.append(
            (
                [self.row[node] for node in endings],
                list(zip(*(reach_rows[node] for node in endings), strict=True)),
                margins,
                list(zip(*bases, strict=True)),
                endings[0].kind == SHOWDOWN,
            )
        )


def _groups(roots: list[TreeNode]) -> list[list[TreeNode]]:
    """An earlier street is one part, as its rows must outlast the next street's."""
    if roots[0].street != RIVER or len(roots) == 1:
        return [roots]
    groups: list[list[TreeNode]] = []
    endings = ENDINGS_IN_A_PART
    for root in roots:
        if endings >= ENDINGS_IN_A_PART:
            groups.append([])
            endings = 0
        groups[-1].append(root)
        endings += sum(not node.children for node in root.walk())
    return groups
