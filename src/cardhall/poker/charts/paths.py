"""A table's whole betting tree, with names for its actions and paths."""

import itertools
from collections.abc import Sequence
from typing import Any

from cardhall.poker.charts.setups import RaiseMenu, Setup, first_node, positions, rules_of
from cardhall.poker.charts.solver import build_nodes, bytes_a_node, count_nodes, menu_at
from cardhall.poker.charts.tree import FOLD, ROOT
from cardhall.poker.charts.words import Phrase, read_phrase
from cardhall.poker.prizes import icm_values
from cardhall.poker.solver.memory import check_memory
from cardhall.support.errors import CardhallError, quoted

MOST_NODES = 3_000_000

_CUTS = "turn limps off, or use fewer sizes, fewer players in a pot or fewer seats"


class BettingTree:
    """A `way` is the nodes from the root to some place, by their indices."""

    def __init__(self, setup: Setup, menu: RaiseMenu, max_memory: int | None = None) -> None:
        self.setup, self.positions = setup, positions(len(setup.stacks))
        self.worth = icm_values(setup.stacks, setup.prizes)
        self.rules = rules = rules_of(setup, menu)
        root = first_node(setup, rules)
        opening = menu_at(rules, root[0])
        count = count_nodes(rules, root, opening, MOST_NODES)
        self.memory = count * bytes_a_node(len(setup.stacks))
        if count > MOST_NODES:
            raise CardhallError(
                f"this tree has over {MOST_NODES:,} nodes, which need over "
                f"{self.memory // 10**9} GB of memory; {_CUTS}"
            )
        check_memory(self.memory, max_memory, what=f"this tree of {count:,} nodes", cuts=_CUTS)
        self.nodes = build_nodes(rules, root, opening, count)

    def totals(self, index: int) -> list[float]:
        node = self.nodes[index]
        totals: list[float] = self.nodes["total"][node["first"] :][: node["actions"]].tolist()
        return totals

    def actions(self, index: int) -> list[str]:
        return [self._name(self.nodes[index], total) for total in self.totals(index)]

    def path(self, way: Sequence[int]) -> tuple[str, ...]:
        steps = itertools.pairwise(way)
        return tuple(self._name(self.nodes[at], self.nodes[to]["total"]) for at, to in steps)

    def follow(self, steps: Sequence[object]) -> list[int]:
        """The way that some actions or phrases take."""
        way = [ROOT]
        for step in steps:
            try:
                phrase = read_phrase(step, len(self.positions))
                if phrase.seat is not None:
                    self.fold_to(way, phrase.seat)
                if phrase.verb:
                    way.append(int(self.nodes[way[-1]]["first"]) + self.choice(way[-1], step))
            except CardhallError as error:
                place = f"after {', '.join(self.path(way))}" if way[1:] else "at the root"
                raise CardhallError(f"{place}: {error}") from None
        return way

    def fold_to(self, way: list[int], seat: int | None) -> None:
        """Lengthen a way by folds until a seat acts, or with None for as long as seats may fold."""
        ahead = way.copy()
        while self.nodes[ahead[-1]]["turn"] != seat and self.totals(ahead[-1])[:1] == [FOLD]:
            ahead.append(int(self.nodes[ahead[-1]]["first"]))
        if seat is not None and self.nodes[ahead[-1]]["turn"] != seat:
            raise CardhallError(f"{self.positions[seat]} does not get to act")
        way[:] = ahead

    def choice(self, index: int, step: object) -> int:
        """Which of a node's actions a step names."""
        node, actions = self.nodes[index], self.actions(index)
        if not actions:
            raise CardhallError(f"the betting is over, so {quoted(step)} cannot follow")
        phrase = read_phrase(step, len(self.positions))
        if phrase.raises in (None, node["raises"]):
            for at, total in enumerate(self.totals(index)):
                if self._fits(phrase, node, total, last=at == len(actions) - 1):
                    return at
        hint = ""
        if actions == ["fold"]:
            hint = ", or let more players into a pot"
        elif phrase.verb == "call" and not node["raises"] and not self.rules["push_or_fold"]:
            hint = ", or turn limps on"
        raise CardhallError(
            f"{quoted(step)} is not in the tree; for {self.positions[node['turn']]}, "
            f"choose from {', '.join(actions)}{hint}"
        )

    def _fits(self, phrase: Phrase, node: Any, total: float, *, last: bool) -> bool:
        verb = self._name(node, total).split()[0]
        if phrase.total is not None and abs(phrase.total - total) > 0.005:
            return False
        if phrase.verb == "call":  # in push or fold, to call is to go all-in
            pushed = verb == "allin" and self.rules["push_or_fold"] and node["entered"]
            return verb in ("call", "check") or bool(pushed)
        if phrase.verb == "allin":
            return verb == "allin" or (verb == "call" and last)
        return verb == phrase.verb or (phrase.verb, verb) == ("raise", "allin")

    def _name(self, node: Any, total: float) -> str:
        if total == FOLD:
            return "fold"
        if total <= node["price"]:
            return "check" if total == node["bets"][node["turn"]] else "call"
        return "allin" if total == self.rules["stacks"][node["turn"]] else f"raise {total:g}"
