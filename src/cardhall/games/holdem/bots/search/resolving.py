"""Solving what is left of a heads-up pot, from the two ranges and the real bets so far.

The opponent may not hold the range that we have tracked. So beside it they get a wider one, whose
hands play the spot only if that wins more than the earlier plan allowed them. This is the gadget
of Burch, Johanson and Bowling (2014), nested as in Brown and Sandholm (2017).
"""

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from cardhall.games.holdem.bots.search.menus import Effort, Menu
from cardhall.games.holdem.bots.search.rounding import rounded_mix
from cardhall.games.holdem.bots.spots import BettingSpot, Weighed, merged
from cardhall.poker.depth_limited.solver import DepthLimitedSolver
from cardhall.poker.solver.cfr import Gadget, Solver
from cardhall.poker.solver.tree import DEAL, Tree, TreeNode, build_tree
from cardhall.poker.vectors import Vector
from cardhall.poker_table.record import FLOP, TURN


class Alternative(NamedTuple):
    """What the opponent could have had in place of a spot."""

    hands: Vector
    """The weights of the hands that may choose, beside those of the tracked range."""
    values: Vector
    """The chips that each would collect, counted from the spot."""


class SolvedTree(NamedTuple):
    """A solved tree, and the node in it where the hand stands."""

    solver: Any
    node: TreeNode
    players: tuple[int, int]
    """The seats, out of position first."""

    def actions(self, spot: BettingSpot) -> list[str]:
        """The node's actions, as the real game takes them."""
        return [
            child.action if child.action.isalpha() else spot.raising_to(child.line[-1])
            for child in self.node.children
        ]

    def weighed(self, spot: BettingSpot) -> Weighed:
        actions, values = self.actions(spot), self.solver.action_values(self.node)
        chances = self.solver.strategy(self.node).astype(float)
        chances[actions.index(spot.passive)] += ~chances.any(0)  # blocked by the board
        chances = rounded_mix(chances, values, spot.pot + spot.to_call)
        mix = merged(list(zip(actions, chances, strict=True)))
        return Weighed(mix, dict(zip(actions, values, strict=True)))

    def after(self, spot: BettingSpot, action: str) -> "SolvedTree | None":
        """None if the tree does not have the action."""
        children = dict(zip(self.actions(spot), self.node.children, strict=True))
        return self._replace(node=children[action]) if action in children else None

    def values(self, seat: int, dealt: tuple[int, ...] = ()) -> Vector | None:
        """What a seat's hands collect from here, or after the card `dealt`, if that is known."""
        if dealt and (self.node.kind != DEAL or self.node.street + FLOP < TURN):
            return None
        node = self.node.children[0] if dealt else self.node
        values: Vector = self.solver.values(node, dealt, self.players.index(seat))
        return values


def solve(
    spot: BettingSpot,
    board: tuple[int, ...],
    ranges: dict[int, Vector],
    rival: int,
    alternative: Alternative | None,
    effort: Effort,
    also: int = 0,
) -> tuple[SolvedTree, Vector]:
    """The plan, and the range with which the opponent, in the seat `rival`, plays it."""
    seats, button = spot.view.seats, spot.view.button
    first, last = sorted(spot.in_hand, key=lambda seat: (seat - button - 1) % seats)
    players, gadget, theirs = (first, last), None, ranges[rival]
    if alternative:
        theirs = theirs + alternative.hands
        forced = np.divide(ranges[rival], theirs, out=np.zeros(len(theirs)), where=theirs > 0)
        gadget = Gadget(players.index(rival), alternative.values, forced)
    weights = [theirs if seat == rival else ranges[seat] for seat in players]
    tree, menu = _tree(spot, players, effort, also)
    if spot.street >= effort.exact_from:
        exact = Solver(board, weights, tree, gadget=gadget)
        exact.run(effort.iterations_at(spot))
        playing = exact.settle_gadget() if gadget else 1
        return SolvedTree(exact, tree.root, players), theirs * playing
    solver = DepthLimitedSolver(board, weights, tree, menu.later_bets, gadget, effort.lines)
    solver.run(effort.iterations_at(spot))
    return SolvedTree(solver, tree.root, players), theirs * solver.playing(players.index(rival))


@functools.lru_cache(256)
def _tree(
    spot: BettingSpot, players: tuple[int, int], effort: Effort, also: int
) -> tuple[Tree, Menu]:
    other = spot.opponent_of(spot.seat)
    line = [min(spot.bets[seat], spot.effective) for seat in (spot.seat, other)]
    if spot.seat == players[1]:
        line = [0, *line] if line[0] else line[1:]
    elif not spot.to_call:
        line = []
    pot = spot.pot - sum(spot.bets[seat] for seat in players)
    menu = Menu(spot, line, effort, also)
    exact = spot.street >= effort.exact_from

    def totals(node: TreeNode) -> Iterable[int]:
        return menu(node) if exact or node.street + FLOP == spot.street else ()

    return build_tree(spot.street - FLOP, pot, spot.effective, totals, line=line), menu
