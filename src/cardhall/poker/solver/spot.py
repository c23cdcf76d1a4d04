"""A spot as a user gives it, read and checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cardhall.core.cards import CARDS, Card, cards_text, parse_cards
from cardhall.poker.equities.spots import read_cards
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.combos import COMBO_MASKS
from cardhall.poker.ranges.range import Range, weights_of
from cardhall.poker.ranges.spelling import range_text
from cardhall.poker.solver.sizes import (
    DEFAULT_BETS,
    DEFAULT_RAISES,
    SizeMenu,
    Sizes,
    size_menu,
    sizes_text,
)
from cardhall.poker.solver.tree import DEAL, DECISION, MAX_NODES, Rake, Tree, TreeNode, build_tree
from cardhall.support.errors import CardhallError, checked_number, quoted, whole_number

MAX_CHIPS = 10**9
SEATS = ("out of position", "in position")


@dataclass(frozen=True)
class Spot:
    """All that decides a game: the cards, the chips and the betting."""

    ranges: tuple[Range, Range]
    board: tuple[Card, ...]
    menu: SizeMenu
    tree: Tree

    def settings(self) -> dict[str, Any]:
        """The arguments of `read_spot` that give this spot, as JSON can hold them."""
        rake = self.tree.rake
        return {
            "oop": range_text(weights_of(self.ranges[0])),
            "ip": range_text(weights_of(self.ranges[1])),
            "board": cards_text(self.board, ""),
            "pot": self.tree.root.pot,
            "stack": self.tree.root.stack,
            "bets": sizes_text(self.menu.bets),
            "raises": sizes_text(self.menu.raises),
            "max_raises": self.menu.max_raises,
            "allin_threshold": self.menu.allin_threshold,
            "rake": rake.share,
            "rake_cap": rake.cap if rake.cap <= MAX_CHIPS else None,
        }

    def follow(self, path: Sequence[object]) -> tuple[TreeNode, tuple[int, ...], tuple[str, ...]]:
        """The node after some actions and cards, the cards among them, and their usual spelling."""
        node, cards, names = self.tree.root, list[int](), list[str]()
        for step in path:
            try:
                if node.kind == DEAL:
                    cards.append(self._next_card(step, cards))
                    node = node.children[0]
                else:
                    node = node.children[action_index(node, step)]
            except CardhallError as error:
                place = f"after {', '.join(names)}" if names else "at the root"
                raise CardhallError(f"{place}: {error}") from None
            names.append(node.action or str(CARDS[cards[-1]]))
        return node, tuple(cards), tuple(names)

    def _next_card(self, step: Any, dealt: list[int]) -> int:
        try:
            (card,) = parse_cards(step)
        except ValueError:
            raise CardhallError(f"a card comes next, such as 2s, not {quoted(step)}") from None
        if card in self.board or card.id in dealt:
            raise CardhallError(f"{card} is already on the board")
        return card.id


def read_spot(
    oop: str | Range,
    ip: str | Range,
    *,
    board: Any,
    pot: int,
    stack: int,
    bets: Sizes = DEFAULT_BETS,
    raises: Sizes = DEFAULT_RAISES,
    max_raises: int | None = None,
    allin_threshold: float = 1.0,
    rake: float = 0.0,
    rake_cap: float | None = None,
    max_nodes: int = MAX_NODES,
) -> Spot:
    """The arguments are those of `poker.solve`."""
    cards = read_cards("the board", board)
    if not 3 <= len(cards) <= 5:
        raise CardhallError(f"the board must have 3, 4 or 5 cards, not {len(cards)}")
    ranges = _read_range(SEATS[0], oop, cards), _read_range(SEATS[1], ip, cards)
    if max_raises is not None:
        max_raises = whole_number("the cap on raises", max_raises, 0, 1000)
    threshold = checked_number("the all-in threshold", allin_threshold, 0.01, 1)
    menu = size_menu(bets, raises, max_raises=max_raises, allin_threshold=threshold)
    house = Rake(checked_number("the rake, as a share of the pot,", rake, 0, 0.5))
    if rake_cap is not None:
        if not house.share:
            raise CardhallError("a cap on the rake needs a rake, such as 0.05")
        house = house._replace(cap=checked_number("the cap on the rake", rake_cap, 0, MAX_CHIPS))
    pot = whole_number("the pot", pot, 1, MAX_CHIPS)
    stack = whole_number("the stack", stack, 0, MAX_CHIPS)
    tree = build_tree(len(cards) - 3, pot, stack, menu, rake=house, max_nodes=max_nodes)
    return Spot(ranges, cards, menu, tree)


def _read_range(seat: str, text: str | Range, board: tuple[Card, ...]) -> Range:
    try:
        hands = Range(text)
    except CardhallError as error:
        raise CardhallError(f"{seat}: {error}") from None
    if not weights_of(hands)[COMBO_MASKS & mask_of(board) == 0].any():
        raise CardhallError(f"{seat}: the board leaves nothing of the range {quoted(str(hands))}")
    return hands


def split_path(path: object) -> list[object]:
    """The steps of "check, bet 100, call, 2s", or of a sequence. "root" has none."""
    if isinstance(path, list | tuple):
        return [step for part in path for step in split_path(part)]
    if not isinstance(path, str):
        return [path]
    return [step for step in map(str.strip, path.split(",")) if step.lower() not in ("", "root")]


def action_index(node: TreeNode, action: object) -> int:
    """Which of a node's children an action leads to. A bet may be named by its total alone."""
    if node.kind != DECISION:
        raise CardhallError(f"the hand is over, so {quoted(action)} cannot follow")
    text = " ".join(word for word in str(action).lower().split() if word != "to")
    is_allin = text.replace("-", "").replace(" ", "") == "allin"
    for index in reversed(range(len(node.children))):
        child = node.children[index]
        names = (child.action, child.action.split()[-1])
        if text in names or (is_allin and child.bets[node.player] == node.stack):
            return index
    raise CardhallError(
        f"{quoted(action)} is not in the tree; choose from {', '.join(node.actions)}"
    )
