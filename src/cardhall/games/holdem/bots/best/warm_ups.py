"""Tiny jobs that each compile one large part of `best`. None needs the rules."""

import numpy as np

from cardhall.games.holdem.bots.blueprint.hand_features import prospects
from cardhall.poker.depth_limited.solver import DepthLimitedSolver
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.board_strength import scores_and_outs
from cardhall.poker.solver.cfr import Gadget, Solver
from cardhall.poker.solver.tree import Tree, build_tree
from cardhall.poker.vectors import Vector, live_hands
from cardhall.search.cfr.clustering import nearest

_RIVER = (0, 13, 26, 39, 48)
_TURN = _RIVER[:4]


def _spot(board: tuple[int, ...]) -> tuple[list[Vector], Tree]:
    return [live_hands(board) * 1.0] * 2, build_tree(len(board) - 3, 10, 10, lambda node: ())


def flop() -> None:
    scores_and_outs(mask_of(_TURN))
    chances = prospects(_TURN)
    nearest(chances, chances[:1])


def river_search() -> None:
    ranges, tree = _spot(_RIVER)
    Solver(_RIVER, ranges, tree, gadget=Gadget(0, np.zeros_like(ranges[0]))).run(2)


def turn_tree() -> DepthLimitedSolver:
    return DepthLimitedSolver(_TURN, *_spot(_TURN), lambda pot, behind: (pot, behind))


def turn_search() -> None:
    turn_tree().run(1)
