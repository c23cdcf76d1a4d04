"""The betting tree of a heads-up spot. It is the same whatever cards are dealt."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from cardhall.support.errors import CardhallError

FLOP, TURN, RIVER = range(3)
STREETS = ("flop", "turn", "river")
OOP, IP = 0, 1
DECISION, DEAL, FOLD, SHOWDOWN = range(4)
MAX_NODES = 200_000
MAX_DEPTH = 200


class Rake(NamedTuple):
    """What the house takes from each final pot."""

    share: float = 0.0
    cap: float = float("inf")


@dataclass(eq=False, slots=True)
class TreeNode:
    """A decision, the deal of a card, or the end of the hand."""

    kind: int
    street: int
    player: int
    """Who acts; at a `FOLD`, who folded."""
    pot: int
    """The chips in the middle before this street's bets."""
    stack: int
    """What each player had behind before this street's bets."""
    line: tuple[int, ...]
    """This street's actions so far, each as its player's total for the street: 0 is a check."""
    bets: tuple[int, int]
    """What each player has put in on this street."""
    parent: "TreeNode | None" = field(default=None, repr=False)
    action: str = ""
    """What led here: "check", "fold", "call", "bet 100" or "raise 500". Empty after a deal."""
    children: list["TreeNode"] = field(default_factory=list, repr=False)
    """Fold first, then check or call, then bets or raises in rising order. A deal has one."""

    @property
    def actions(self) -> list[str]:
        """The actions open at a decision."""
        return [child.action for child in self.children if child.action]

    @property
    def raises(self) -> int:
        """How many raises this street has had, not counting its first bet."""
        return max(sum(total > 0 for total in self.line) - 1, 0)

    @property
    def leads(self) -> bool:
        """Whether the player is first to act, after calling on the street before."""
        called = self.parent
        return bool(not self.line and called and called.action == "call" and called.player != OOP)

    def walk(self, *, one_street: bool = False) -> Iterator["TreeNode"]:
        """This node and all below it, or those on its street, each before its children."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            if not (one_street and node.kind == DEAL):
                waiting += reversed(node.children)


Menu: TypeAlias = Callable[[TreeNode], Iterable[int]]
"""The street's totals that the player at a decision may bet or raise to.

The tree lifts each to the smallest legal raise, lowers it to all-in, and drops duplicates.
"""


@dataclass(frozen=True, eq=False)
class Tree:
    """Every way that the betting can go."""

    root: TreeNode
    rake: Rake
    scale: int = 1
    """How many of its chips make one of the user's, in which actions are named."""

    def payoffs(self, node: TreeNode) -> tuple[float, float]:
        """Where the hand ends: what its winner gains, and what its loser loses.

        Both count from the start of the root's street, when the pot belonged to nobody.
        """
        matched = self.root.stack - node.stack + min(node.bets)
        rake = min((self.root.pot + 2 * matched) * self.rake.share, self.rake.cap)
        return self.root.pot + matched - rake, matched

    def spent(self, node: TreeNode, player: int) -> int:
        """What a player has put in since the start of the root's street."""
        return self.root.stack - node.stack + node.bets[player]


def build_tree(
    street: int,
    pot: int,
    stack: int,
    menu: Menu,
    *,
    line: Sequence[int] = (),
    rake: Rake | None = None,
    scale: int = 1,
    max_nodes: int = MAX_NODES,
) -> Tree:
    """The tree from a street on. `pot` and `stack` are as they were when the street began.

    The root comes after the actions in `line`: `(0, 60)` is a check and a bet of 60, which the
    player out of position now faces.
    """
    bets = [0, 0]
    for turn, total in enumerate(line):
        bets[turn % 2] = min(total, stack)
    root = _street_start(street, pot, stack)
    root.line, root.player, root.bets = tuple(line), len(line) % 2, (bets[OOP], bets[IP])
    waiting, count = [root], 1
    while waiting:
        node = waiting.pop()
        if node.kind == DECISION:
            node.children = _choices(node, menu, scale)
        elif node.kind == DEAL:
            called = node.bets[OOP]
            node.children = [
                _street_start(node.street + 1, node.pot + 2 * called, node.stack - called)
            ]
            node.children[0].parent = node
        waiting += node.children
        count += len(node.children)
        if count > max_nodes or len(node.line) > MAX_DEPTH:
            raise CardhallError(
                f"the betting tree has more than {max_nodes:,} nodes, or {MAX_DEPTH} raises in a "
                "row; use fewer or larger sizes, or cap the raises"
            )
    return Tree(root, rake or Rake(), scale)


def amount_of(chips: int, scale: int) -> float:
    """A tree's chips as the user's. A whole amount is an int, and so prints with no point."""
    return chips / scale if chips % scale else chips // scale


def _street_end(street: int) -> int:
    return SHOWDOWN if street == RIVER else DEAL


def _street_start(street: int, pot: int, stack: int) -> TreeNode:
    return TreeNode(DECISION if stack else _street_end(street), street, OOP, pot, stack, (), (0, 0))


def _choices(node: TreeNode, menu: Menu, scale: int) -> list[TreeNode]:
    player = node.player
    own, faced = node.bets[player], node.bets[1 - player]

    def after(action: str, kind: int, total: int) -> TreeNode:
        bets = (total, faced) if player == OOP else (faced, total)
        actor, line = player if kind == FOLD else 1 - player, (*node.line, total)
        return TreeNode(kind, node.street, actor, node.pot, node.stack, line, bets, node, action)

    if faced > own:
        choices = [after("fold", FOLD, own), after("call", _street_end(node.street), faced)]
    else:
        choices = [after("check", DECISION if player == OOP else _street_end(node.street), 0)]
    if faced < node.stack:
        least = max(2 * faced - own, 1)
        totals = sorted({min(max(int(total), least), node.stack) for total in menu(node)})
        verb = "raise" if faced else "bet"
        choices += [after(f"{verb} {amount_of(total, scale)}", DECISION, total) for total in totals]
    return choices
