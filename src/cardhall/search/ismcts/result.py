"""What a search found."""

import functools
import html
from collections.abc import Sequence
from typing import Any, cast

from cardhall.core.view import View
from cardhall.search.ismcts.tree import Growth, Infoset, Move, Node, Root

_FIRST_INFOSET = 1


class SearchResult:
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
        width = max(4, *(len(move.action) for move in self.moves))
        lines = [f"{self.sims:,} simulations favour {self.action}"]
        lines.append(f"  {'move':<{width}}  {'visits':>9}  {'value':>8}")
        for move in self.moves:
            value = "untried" if move.value is None else f"{move.value:,.3f}"
            lines.append(f"  {move.action:<{width}}  {move.visits:>9,}  {value:>8}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<search result, {self.action!r} after {self.sims:,} simulations>"

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"
