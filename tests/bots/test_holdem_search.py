import numpy as np
import pytest

from cardhall import poker
from cardhall.core.cards import parse_cards
from cardhall.poker.depth_limited.hand_classes import HandClasses
from cardhall.poker.depth_limited.solver import DepthLimitedSolver
from cardhall.poker.ranges.combos import COMBO_CARDS, COMBO_INDEX, HOLDS_CARD
from cardhall.poker.solver.cfr import Gadget, Lock, Solver, opposing
from cardhall.poker.solver.tree import RIVER, TURN, build_tree


def ids(cards):
    return tuple(card.id for card in parse_cards(cards))


BOARD = ids("Kh7h2c9s")
LIVE = ~HOLDS_CARD[list(BOARD)].any(0)


def some_hands(seed):
    return 1.0 * LIVE * (np.random.default_rng(seed).random(1326) < 0.06)


def later_bets(pot, behind):
    return 0.6 * pot, 1.75 * pot


def menu(node):
    if max(node.bets):
        return []
    return later_bets(node.pot, node.stack) if node.street == RIVER else [0.75 * node.pot]


@pytest.mark.parametrize("board", ["Kh7h2c9s", "Kh7h2h9h", "5c5d6c7d", "Kh7h2c9s3h"])
def test_hands_of_one_class_score_alike_on_every_runout(board):
    board = ids(board)
    classes = HandClasses(board)
    for runout in classes.runouts[::3]:
        live = ~HOLDS_CARD[[*board, *runout]].any(0)
        scores = poker.evaluate_many(
            np.c_[COMBO_CARDS[live], np.tile([*board, *runout], (1081, 1))]
        )
        pairs = set(zip(classes.of_hand[live].tolist(), scores.tolist(), strict=True))
        assert len(pairs) == len(dict(pairs))


def test_checking_down_agrees_with_the_calculator():
    classes = HandClasses(BOARD)
    pairs, edges = classes.matrices()
    for cards in ("AhQh", "KsKd", "8c6d"):
        ours, theirs = classes.of_hand[COMBO_INDEX[ids(cards)]], classes.total(1.0 * LIVE)
        equity = (1 + theirs @ edges[:, ours] / (theirs @ pairs[:, ours])) / 2
        exact = poker.equity([cards, "random"], board="Kh7h2c9s", exact=True).equities[0]
        assert equity == pytest.approx(exact, abs=0.004)


def test_the_depth_limited_strategy_does_well_in_the_whole_game():
    """Locked into the postflop solver, with the river solved exactly, it loses next to nothing."""
    ranges, tree = [some_hands(1), some_hands(2)], build_tree(TURN, 100, 900, menu)
    quick = DepthLimitedSolver(BOARD, ranges, tree, later_bets)
    quick.run(100)
    nodes = [node for node in tree.root.walk() if node.street == TURN and len(node.children) > 1]
    locks = [Lock(node, (), quick.strategy(node)) for node in nodes if node.player == 0]
    free, locked = Solver(BOARD, ranges, tree), Solver(BOARD, ranges, tree, locks=locks)
    free.run(80), locked.run(80)
    assert locked.range_value(0) > free.range_value(0) - 1.5
    estimate = np.average(quick.values(tree.root, (), 0), weights=ranges[0] * opposing(ranges[1]))
    assert estimate == pytest.approx(free.range_value(0), abs=1.5)


def test_the_gadget_guards_against_hands_that_were_not_expected():
    """Against nothing but bluffs one would always call, and so pay off the hands that are good."""
    tree = build_tree(TURN, 100, 300, menu, line=(300,))
    sets, bluffs, catchers = (poker.Range(text)._weights * LIVE for text in ("KK,77", "43o", "A9"))
    unsafe = DepthLimitedSolver(BOARD, [bluffs, catchers], tree, later_bets)
    gadget = Gadget(0, 300.0 + 150 * (sets > 0), 0.3 * (bluffs > 0))
    safe = DepthLimitedSolver(BOARD, [bluffs + sets, catchers], tree, later_bets, gadget)
    unsafe.run(200), safe.run(200)
    calls = [np.average(each.strategy(tree.root)[1], weights=catchers) for each in (unsafe, safe)]
    assert calls[0] > 0.99 and 0.15 < calls[1] < 0.6
