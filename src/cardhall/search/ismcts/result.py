"""What a search found."""

import functools
import textwrap
from collections.abc import Sequence
from typing import Any, cast

from cardhall.core.view import View
from cardhall.search.ismcts.tree import Growth, Infoset, Move, Node, Root
from cardhall.support.tables import text_table
from cardhall.support.templates import notebook_html

_FIRST_INFOSET = 1


class SearchResult:
    """What a search made of each legal action, and the trees that it grew.

    >>> import cardhall
    >>> state = cardhall.game("kuhn").deal(hands=["Js", "Ks"])
    >>> state.play("bet")
    >>> found = cardhall.bot("ismcts:sims=200,seed=1").search(state.view(1))
    >>> [(move.action, move.value) for move in found.moves]
    [('call', 2.0), ('fold', -1.0)]
    """

    def __init__(self, view: View, growths: Sequence[Growth]) -> None:
        self._view, self._growths = view, growths
        self.tree = Infoset(view, [(growth, _FIRST_INFOSET) for growth in growths])
        """The tree of the seat that searched."""
        self.moves = cast(tuple[Move, ...], self.tree.children)
        """Each legal action with its visits and value, the most visited first."""
        self.action = self.moves[0].action
        self.sims = sum(growth.sims for growth in growths)

    @functools.cached_property
    def trees(self) -> dict[int, Node]:
        """Each seat's tree. A single-tree search has only the searcher's."""
        view = self._view
        seats = [self.tree.seat] if self._growths[0].single_tree else range(view.seats)
        return {s: self.tree if s == view.seat else Root(view, s, self._growths) for s in seats}

    def to_dict(self) -> dict[str, Any]:
        """The result without the trees, ready for JSON."""
        moves = [{"action": m.action, "visits": m.visits, "value": m.value} for m in self.moves]
        return {"action": self.action, "sims": self.sims, "moves": moves}

    def __str__(self) -> str:
        return f"{self._heading()}\n{textwrap.indent(text_table(self._rows(), gap=2), '  ')}"

    def __repr__(self) -> str:
        return f"<search result, {self.action!r} after {self.sims:,} simulations>"

    def _repr_html_(self) -> str:
        return notebook_html([self._heading(), self._rows()])

    def _heading(self) -> str:
        return f"{self.sims:,} simulations favour {self.action}"

    def _rows(self) -> list[list[str]]:
        rows = [["move", "visits", "value"]]
        for move in self.moves:
            value = "untried" if move.value is None else f"{move.value:,.3f}"
            rows.append([move.action, f"{move.visits:,}", value])
        return rows
