"""Tiny jobs that each compile one large part of `best`. None needs the rules, or another."""

import numpy as np

from cardhall.games.holdem.bots.blueprint.hand_features import prospects
from cardhall.poker.depth_limited.solver import DepthLimitedSolver
from cardhall.poker.solver.cfr import Gadget, Solver
from cardhall.poker.solver.tree import Tree, build_tree
from cardhall.poker.vectors import Vector, live_hands

_RIVER = (0, 13, 26, 39, 48)
_TURN = _RIVER[:4]


def _spot(board: tuple[int, ...]) -> tuple[list[Vector], Tree]:
    return [live_hands(board) * 1.0] * 2, build_tree(len(board) - 3, 10, 10, lambda node: ())


def river_search() -> None:
    ranges, tree = _spot(_RIVER)
    Solver(_RIVER, ranges, tree, gadget=Gadget(0, np.zeros_like(ranges[0]))).run(2)


def turn_search() -> None:
    DepthLimitedSolver(_TURN, *_spot(_TURN), lambda pot, behind: (pot, behind)).run(1)


def blueprint() -> None:
    prospects(_TURN)
