"""A spot as a user gives it, read and checked."""

import math
import re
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
from cardhall.poker.solver.tree import (
    DEAL,
    DECISION,
    MAX_NODES,
    STREETS,
    Rake,
    Tree,
    TreeNode,
    amount_of,
    build_tree,
)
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
        rake, scale = self.tree.rake, self.tree.scale
        return {
            "oop": range_text(weights_of(self.ranges[0])),
            "ip": range_text(weights_of(self.ranges[1])),
            "board": cards_text(self.board, ""),
            "pot": amount_of(self.tree.root.pot, scale),
            "stack": amount_of(self.tree.root.stack, scale),
            "bets": sizes_text(self.menu.bets),
            "raises": sizes_text(self.menu.raises),
            "leads": sizes_text(self.menu.leads) or None,
            "max_raises": self.menu.max_raises,
            "allin_threshold": self.menu.allin_threshold,
            "rake": rake.share,
            "rake_cap": rake.cap / scale if math.isfinite(rake.cap) else None,
        }

    @property
    def cards(self) -> tuple[int, ...]:
        """The board's ids."""
        return tuple(card.id for card in self.board)

    @property
    def weights(self) -> list[Any]:
        """Both ranges, by combination."""
        return [weights_of(hands) for hands in self.ranges]

    def notes(self) -> list[str]:
        """What may not be as the user meant."""
        node, silent = self.tree.root, dict[int, bool]()
        while node.children:  # the line in which both check to the end
            if node.kind == DECISION:
                silent[node.street] = silent.get(node.street, True) and len(node.children) == 1
            node = node.children[0]
        streets = " or the ".join(STREETS[street] for street in silent if silent[street])
        return [f"Nobody can bet on the {streets}: the bets have no size there."] if streets else []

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
    pot: float,
    stack: float,
    bets: Sizes = DEFAULT_BETS,
    raises: Sizes = DEFAULT_RAISES,
    leads: "Sizes | None" = None,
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
    scale, in_pot, behind = _read_chips(pot, stack)
    menu = size_menu(
        bets, raises, leads=leads, max_raises=max_raises, allin_threshold=threshold, scale=scale
    )
    house = Rake(checked_number("the rake, as a share of the pot,", rake, 0, 0.5))
    if rake_cap is not None:
        if not house.share:
            raise CardhallError("a cap on the rake needs a rake, such as 0.05")
        house = house._replace(
            cap=scale * checked_number("the cap on the rake", rake_cap, 0, MAX_CHIPS)
        )
    tree = build_tree(
        len(cards) - 3, in_pot, behind, menu, rake=house, scale=scale, max_nodes=max_nodes
    )
    return Spot(ranges, cards, menu, tree)


def _read_chips(pot: float, stack: float) -> tuple[int, int, int]:
    """The tree's `scale`, and both amounts in its chips."""
    amounts = (
        checked_number("the pot", pot, 0.001, MAX_CHIPS),
        checked_number("the stack", stack, 0, MAX_CHIPS),
    )
    for scale in (1, 100, 1000):
        in_pot, behind = (round(amount * scale, 6) for amount in amounts)
        if in_pot.is_integer() and behind.is_integer():
            return scale, int(in_pot), int(behind)
    raise CardhallError(f"the pot and the stack take three decimals at most, not {pot} and {stack}")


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
    text = re.sub(r"\.0*$|(\.\d*[1-9])0+$", r"\1", text)  # 2.50 is 2.5
    is_allin = text.replace("-", "").replace(" ", "") == "allin"
    for index in reversed(range(len(node.children))):
        child = node.children[index]
        names = (child.action, child.action.split()[-1])
        if text in names or (is_allin and child.bets[node.player] == node.stack):
            return index
    raise CardhallError(
        f"{quoted(action)} is not in the tree; choose from {', '.join(node.actions)}"
    )
