import numpy as np
import pytest

import cardhall
from cardhall import poker
from cardhall.core.cards import parse_cards
from cardhall.games.holdem.analysis.action_values import opinion
from cardhall.games.holdem.bots import threshold_players as tp
from cardhall.games.holdem.bots.best.policies import BALANCED, OWN
from cardhall.games.holdem.bots.best.trainers import (
    BestDeepTrainer,
    BestPreflopTrainer,
    BestShortTrainer,
)
from cardhall.games.holdem.bots.blueprint.model import Model
from cardhall.games.holdem.bots.preflop import situations
from cardhall.games.holdem.bots.search.depth_limited import DepthLimitedSolver
from cardhall.games.holdem.bots.search.hand_classes import hand_classes
from cardhall.games.holdem.bots.search.threshold_reach import threshold_reach
from cardhall.games.holdem.bots.vectors import live_hands
from cardhall.poker.ranges.combos import COMBO_INDEX
from cardhall.poker.solver.tree import DECISION, TURN, build_tree
from cardhall.support.archive import read_archive

GAME = cardhall.game("holdem")
BOARD = tuple(card.id for card in parse_cards("Kh7h2c9s"))
TO_THE_RIVER = ["raise 4", "call", "check", "check", "check", "check"]


def chances_of(equity, odds, raises, sizes, **habits):
    record = np.zeros(1, tp.HABITS)[0]
    for name, value in ({"raises_from": 0.7, "bet_size": 0.5} | habits).items():
        record[name] = value
    chances = np.zeros((len(sizes), 32), np.float32)
    tp.choose(record, np.full(32, equity, np.float32), 32, odds, raises, np.array(sizes), chances)
    return pytest.approx(chances[:, 0].tolist(), abs=1e-5)


def view_after(actions, **options):
    game = cardhall.game("holdem", **options)
    state = game.replay({"board": "Kh8d3c2sTh"}, actions)
    return state.view(state.turn)


def mix_of(spec, view):
    mix = cardhall.bot(spec, game=view.game).range_probabilities(view)
    return {action: chances.tolist() for action, chances in mix.items()}


def test_a_player_follows_its_habits():
    bet, facing = [0, 0.5, 1], [-1, 0, 0.5]
    assert chances_of(0.9, 0.0, 0, bet, traps=0.15) == [0.15, 0.8, 0.05]
    assert chances_of(0.2, 0.0, 0, bet, bluffs=0.34) == [0.66, 0.32, 0.02]
    assert chances_of(0.5, 0.25, 1, facing) == [0, 1, 0]
    assert chances_of(0.5, 0.25, 1, facing, margin=0.25) == [0.5, 0.5, 0]
    assert chances_of(0.5, 0.25, 1, facing, fear=2) == [0.5, 0.5, 0]  # at 3 to 1 against
    assert chances_of(0.99, 0.25, 1, facing) == [0, 0, 1]
    assert chances_of(0.99, 0.25, 1, [-1, 0, np.inf]) == [0, 1, 0]


def test_the_equities_that_they_go_by_agree_with_the_calculator():
    cards, classes = Model.read(read_archive(BALANCED["blueprint"], "policy")).cards, hand_classes
    for hole in ("AhQh", "KsKd", "8c6d", "4d3s"):
        hand = COMBO_INDEX[tuple(card.id for card in parse_cards(hole))]
        for text in ("Kh7h2c", "Kh7h2c9s", "Kh7h2c9sJd"):
            board = tuple(card.id for card in parse_cards(text))
            exact = poker.equity([hole, "random"], board=text, exact=True).equities[0]
            texture, buckets = cards.streets(board)[-1]
            by_bucket = cards.equities(len(board) - 2)[texture, buckets[hand]]
            by_class = classes(board).equities()[classes(board).of_hand[hand]]
            assert [by_bucket, by_class] == pytest.approx([exact, exact], abs=0.07)


def turn_tree():
    return build_tree(TURN, 100, 900, lambda node: [75] * (node.street == TURN))


def test_their_reach_splits_at_their_own_decisions_alone():
    nodes = [turn_tree().root]
    for node in nodes:
        nodes.extend(node.children * (node.kind == DECISION))
    reach = dict(zip(nodes, threshold_reach(nodes, 1, hand_classes(BOARD).equities()), strict=True))
    for node in (node for node in nodes if node.kind == DECISION):
        below = np.array([reach[child] for child in node.children])
        whole = below.sum(0) if node.player == 1 else below.min(0)
        assert whole == pytest.approx(reach[node], abs=1e-5)


def test_a_search_that_expects_them_wins_more_and_gives_up_a_little():
    tree, ranges = turn_tree(), [1.0 * live_hands(BOARD)] * 2
    won = {}
    for share in (0, 0.3):
        solver = DepthLimitedSolver(BOARD, ranges, tree, lambda pot, behind: (pot / 2, pot))
        solver.expect_threshold_players(1, share)
        solver.run(200)
        won[share] = [np.average(solver.values(tree.root, (), p), 0, ranges[0]) for p in (0, 1)]
    ours, of_a_sound_opponent = np.subtract(won[0.3], won[0])
    assert 0 < of_a_sound_opponent < ours


@pytest.mark.parametrize("depth", [10, 14, 20, 32, 50, 100])
def test_at_its_own_depths_best_plays_its_own_blueprint(depth):
    for turns in (0, 1, 3, 6):
        view = view_after(TO_THE_RIVER[:turns], stack=2 * depth)
        name = "best-short" if depth < 100 else "best-deep"
        own = mix_of(f"policy:{OWN[name]}", view)
        assert mix_of("best:effort=0", view) == own != mix_of("blueprint", view)
        assert mix_of("best:effort=0,balanced=true", view) == mix_of("blueprint", view)


@pytest.mark.parametrize("depth", [3, 7, 300])
def test_at_other_depths_best_is_balanced(depth):
    for turns in (0, 3, 4):
        view = view_after(TO_THE_RIVER[:turns], stack=2 * depth)
        assert mix_of("best", view) == mix_of("best:balanced=true", view)


@pytest.mark.parametrize("file", ["best-short", "best-deep"])
def test_best_s_blueprints_have_the_buckets_of_the_one_below(file):
    own, balanced = (read_archive(p, "policy") for p in (OWN[file], BALANCED["blueprint"]))
    for name, array in Model.read(balanced).cards.arrays.items():
        assert np.array_equal(Model.read(own).cards.arrays[name], array)


@pytest.mark.parametrize(
    ("name", "trainer"),
    [
        ("best-short", BestShortTrainer),
        ("best-deep", BestDeepTrainer),
        ("best-preflop", BestPreflopTrainer),
    ],
)
def test_best_s_policies_match_their_trainers(name, trainer):
    header = read_archive(OWN[name], "policy").header
    assert (header["seed"], header["iterations"]) == (1, trainer.usual_iterations)


def test_a_hand_against_a_threshold_player_teaches_but_is_not_averaged(monkeypatch):
    monkeypatch.setattr(BestShortTrainer, "depths", (10,))
    trainer, changed = BestShortTrainer(GAME, 1, None, None), []
    for done in range(10):
        regrets, sums, worth = trainer.regrets.copy(), trainer.sums.copy(), trainer.worth.copy()
        trainer.advance(done, done + 1)
        assert (trainer.regrets != regrets).any()
        changed.append((trainer.sums != sums).any() or (trainer.worth != worth).any())
    assert changed == [True, True, True, True, False] * 2


def test_training_against_them_steals_the_blinds_more(monkeypatch):
    monkeypatch.setattr(situations, "DEPTHS", (6,))
    folds = []
    for share in (0, 0.9):
        monkeypatch.setattr(BestPreflopTrainer, "threshold_share", share)
        trainer = BestPreflopTrainer(GAME, 1, None, None)
        trainer.advance(0, 30)
        sums = trainer.sums.reshape(*situations.SITUATION, situations.ACTIONS, -1).sum(-1)
        first_in = sums[situations.SMALL_BLIND, 0, 0, 0, 0, 0]
        folds.append(first_in[situations.FOLD] / first_in.sum())
    assert folds[1] < folds[0] / 2


def test_reviews_do_not_count_on_an_opponent_s_faults():
    view = view_after(["raise 4", "fold", "call"], seats=3)
    usual, balanced = (cardhall.bot(s, game=view.game) for s in ("best", "best:balanced=true"))
    assert opinion(view, "check", 1).values == balanced.advise(view).values
    assert usual.advise(view).values != balanced.advise(view).values
    assert usual.resolved != balanced.resolved


def test_balanced_is_true_or_false():
    with pytest.raises(cardhall.CardhallError, match="balanced must be true or false, not 'very'"):
        cardhall.bot("best:balanced=very", game=GAME)
