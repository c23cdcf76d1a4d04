"""A finished search's trees, to walk and to print. Nodes are made only when they are asked for."""

import functools
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardhall.core.events import Event
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.jit.compiler import RecordBytes
from cardhall.jit.streams import STREAM
from cardhall.search.ismcts.forest import NONE, Forest
from cardhall.search.ismcts.simulation import sample_world
from cardhall.support.templates import render
from cardhall.support.words import plural


@dataclass(frozen=True, eq=False)
class Growth:
    """What one thread grew."""

    forest: Forest
    seed: RecordBytes
    sims: int
    single_tree: bool
    branch_on_hands: bool

    def moves_at(self, infoset: int) -> Iterator[int]:
        row = int(self.forest.infosets["first_move"][infoset])
        while row != NONE:
            yield row
            row = int(self.forest.moves["next"][row])

    def infosets_after(self, move: int) -> list[int]:
        rows, parents = self._by_parent
        start, stop = np.searchsorted(parents, np.array([move, move + 1], np.int32))
        found: list[int] = rows[start:stop].tolist()
        return found

    @functools.cached_property
    def _by_parent(self) -> tuple[NDArray[Any], NDArray[Any]]:
        parents = self.forest.infosets["parent"][1 : self.forest.tally["infosets"][0] + 1]
        order = np.argsort(parents, kind="stable")
        return order + 1, parents[order]


Rows: TypeAlias = Sequence[tuple[Growth, int]]
"""The same node in each thread's forest that has it."""


class Node:
    """A seat's tree alternates its information sets and the moves that it tried at each."""

    kind: str
    """`infoset`, `move`, or `root` for the top of a tree whose seat is not yet to act."""
    seat: int
    label: str
    visits: int
    value: float | None
    """The seat's mean payoff from here. None if no simulation came this way."""

    def __init__(self, view: View, seat: int, rows: Rows) -> None:
        self._view, self.seat, self._rows = view, seat, rows

    def _count(self, moves: Rows) -> None:
        tried = [growth.forest.moves[row] for growth, row in moves]
        self.visits = sum(int(move["visits"]) for move in tried)
        total = sum(float(move["total"]) for move in tried)
        self.value = total / self.visits if self.visits else None

    @functools.cached_property
    def children(self) -> tuple["Node", ...]:
        """The most visited first."""
        return tuple(sorted(self._children(), key=lambda node: (-node.visits, -(node.value or 0))))

    def _children(self) -> Sequence["Node"]:
        after = [(growth, row) for growth, at in self._rows for row in growth.infosets_after(at)]
        return _infosets(self._view, after)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, depth first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def format(self, *, depth: int = 3, width: int = 6) -> str:
        """The tree to this depth, with the `width` most visited children of each node."""
        lines = [self._summary()]
        for child in self.children[:width] if depth > 0 else ():
            below = child.format(depth=depth - 1, width=width)
            lines += [f"  {line}" for line in below.split("\n")]
        if depth > 0 and len(self.children) > width:
            lines.append(f"  and {len(self.children) - width:,} more")
        return "\n".join(lines)

    def _summary(self) -> str:
        value = "" if self.value is None else f", value {self.value:.3f}"
        return f"{self.label} ({plural(self.visits, 'visit')}{value})"

    def _repr_html_(self) -> str:
        return render("search/ismcts/tree.html", root=self, depth=4, width=6)

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"<{self.kind} {self._summary()}>"


class Move(Node):
    kind = "move"
    action: str
    available: int
    """How often the move could have been chosen."""

    def __init__(self, view: View, seat: int, rows: Rows) -> None:
        super().__init__(view, seat, rows)
        self._count(rows)
        growth, row = rows[0]
        self.label = self.action = view.game.action_text(int(growth.forest.moves["action"][row]))
        self.available = sum(int(growth.forest.moves["available"][row]) for growth, row in rows)


class Infoset(Node):
    kind = "infoset"

    def __init__(self, view: View, rows: Rows) -> None:
        self._growth, row = rows[0]
        self._record = self._growth.forest.infosets[row]
        super().__init__(view, int(self._record["seat"]), rows)
        self._moves = _moves_at(rows)
        self._count(self._moves)

    @property
    def events(self) -> tuple[Event, ...]:
        """What the tree's seat saw since the move above, or since the search's start."""
        history = self._growth.forest.history[
            self._record["history_from"] : self._record["history_to"]
        ]
        return tuple(self._view.game.event(head, code) for head, code in history.tolist())

    @functools.cached_property
    def label(self) -> str:  # type: ignore[override]
        parts = [str(event) for event in self.events] or [f"seat {self.seat} to act"]
        is_first = self._record["parent"] == NONE and self.seat != self._view.seat
        if is_first and self._growth.branch_on_hands:
            parts.insert(0, f"holding {' '.join(map(str, self._sampled_hand()))}")
        return "; ".join(parts)

    def _sampled_hand(self) -> tuple[Any, ...]:
        view, seed = self._view, np.frombuffer(self._growth.seed, STREAM)[0]
        world = view.position()
        sample_world(view.position(), seed, self._record["world"], world, np.zeros(1, STREAM)[0])
        return State(view.game, RecordBytes(world.tobytes()), b"").view(self.seat).hand

    def _children(self) -> Sequence[Node]:
        actions = [growth.forest.moves["action"][row] for growth, row in self._moves]
        return [Move(self._view, self.seat, rows) for rows in _merged(self._moves, actions)]


class Root(Node):
    """Above the first information sets of a seat that is not yet to act."""

    kind = "root"

    def __init__(self, view: View, seat: int, growths: Sequence[Growth]) -> None:
        firsts = [
            (growth, row)
            for growth in growths
            for row in growth.infosets_after(NONE)
            if growth.forest.infosets["seat"][row] == seat
        ]
        super().__init__(view, seat, firsts)
        self._count(_moves_at(firsts))
        self.label = f"seat {seat}"

    def _children(self) -> Sequence[Node]:
        return _infosets(self._view, self._rows)


def _moves_at(infosets: Rows) -> Rows:
    return [(growth, row) for growth, at in infosets for row in growth.moves_at(at)]


def _infosets(view: View, rows: Rows) -> list[Infoset]:
    keys = [growth.forest.infosets["key"][row] for growth, row in rows]
    return [Infoset(view, same) for same in _merged(rows, keys)]


def _merged(rows: Rows, keys: Sequence[Hashable]) -> list[Rows]:
    groups = defaultdict(list)
    for key, row in zip(keys, rows, strict=True):
        groups[key].append(row)
    return list(groups.values())
