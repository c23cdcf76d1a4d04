import itertools
import random
import shutil

import numpy as np
import pytest
from support import ROOT

import cardhall
from cardhall import poker
from cardhall.analysis.exploit import exploit
from cardhall.bots.training import Training
from cardhall.core.cards import parse_cards
from cardhall.games.holdem.bots.blueprint import hand_features, trainer, tree
from cardhall.games.holdem.bots.blueprint.board_model import lay_out
from cardhall.games.holdem.bots.blueprint.iteration import iterate
from cardhall.poker.ranges.combos import COMBO_CARDS, COMBO_INDEX, COMBO_MASKS, HOLDS_CARD
from cardhall.support.archive import read_archive, write_archive

SHORT = cardhall.game("holdem", stack=20)
SMALL = trainer.Design(
    sizes=(((100,),),) * 4, textures=(1, 2, 2, 2), buckets=8, boards=(0, 6, 6, 6)
)


def ids(cards):
    return [card.id for card in parse_cards(cards)]


def hand(cards):
    return COMBO_INDEX[tuple(ids(cards))]


def train(game, out, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trainer, "DESIGN", SMALL)
        training = Training(game, out, **options)
        training.prepare()
    assert training.run()
    return training


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return train(SHORT, tmp_path_factory.mktemp("holdem") / "short", iterations=400, seed=1)


def test_grades_follow_from_the_evaluator():
    rng = random.Random(1)
    boards = [rng.sample(range(52), 5) for _ in range(40)]
    boards += map(ids, ["AsKsQsJsTs", "2h5h9hKh3c", "2c2d2h2s3c", "5c6d7h8s9c", "4d9dJd4cJh"])
    for board in boards:
        live = ~HOLDS_CARD[board].any(0)
        scores = poker.evaluate_many(np.c_[COMBO_CARDS[live], np.tile(board, (1081, 1))])
        better, tied = (scores > scores[:, None]).sum(1), (scores == scores[:, None]).sum(1)
        expected = np.where(better, 1 + (31 * np.sqrt((better + tied / 2) / 1081)).astype(int), 0)
        grades = hand_features.river_grades(board)
        assert grades[live].tolist() == expected.tolist()
        assert (grades[~live] == hand_features.BLOCKED).all()


def test_prospects_count_the_outs():
    unbeaten = hand_features.prospects(ids("Kh7h2c9s"))[hand("AhQh"), 0]
    assert unbeaten == round(255 * 7 / 46)  # two of the nine hearts pair the board


def test_buckets_ignore_the_names_of_suits_and_the_order_of_the_flop(trained):
    cards = trained.trainer.model.cards
    one, other = cards.streets(ids("Kh7h2c9s3h")), cards.streets(ids("2s7dKd9c3d"))
    for first, second in zip(one, other, strict=True):
        assert first.texture == second.texture
        for ours, twin in [("Ah4h", "Ad4d"), ("Ks9c", "Kc9s"), ("6c4d", "6s4h")]:
            assert first.buckets[hand(ours)] == second.buckets[hand(twin)]
    assert all(each.buckets[hand("AhKs")] < each.buckets[hand("6c4d")] for each in one)
    assert len(set(one[0].buckets)) == 169


def test_the_tree_follows_the_rules():
    nodes = tree.build_tree(SHORT, SMALL.sizes)
    fold, limp, pot, shove = nodes[1:5]
    assert (fold["kind"], fold["stake"]) == (tree.FOLDED, 1)
    assert (limp["kind"], limp["count"]) == (tree.BIG_BLIND, 3)
    assert (pot["size"], shove["size"], shove["all_in"]) == (1, 4.5, True)
    folded, called = nodes[shove["first"] :][:2]
    assert (folded["stake"], called["kind"], called["stake"]) == (-2, tree.SHOWDOWN, 20)


def test_a_board_counts_the_hands_that_block_each_other(trained):
    board = trained.trainer._board
    streets = trained.trainer.model.cards.streets(ids("Kh7h2c9s3h"))
    lay_out(board, np.array([each.buckets for each in streets]))
    live = streets[3].buckets != hand_features.BLOCKED
    grades, masks = streets[3].buckets[live], COMBO_MASKS[live]
    for ours, theirs in itertools.product(set(grades), repeat=2):
        apart = (masks[grades == ours][:, None] & masks[grades == theirs] == 0).mean()
        assert board["pairs"][3, theirs, ours] == pytest.approx(apart, abs=1e-5)
    aces, kings = (streets[0].buckets[hand(cards)] for cards in ("AsAd", "AhKh"))
    edge = 2 * poker.equity(["AA", "AKs"], trials=200_000, seed=1).equities[0] - 1
    assert board["edges"][0, kings, aces] == pytest.approx(edge / 2, abs=0.005)


def test_an_iteration_matches_plain_cfr(tmp_path):
    """With no line skipped, the regrets must agree."""
    real = train(cardhall.game("holdem", stack=6), tmp_path / "x", iterations=1, seed=1).trainer
    nodes, board, widths = real.model.tree, real._board, real.model.cards.widths
    real.regrets[:] = np.random.default_rng(1).uniform(50, 100, len(real.regrets))
    start, expected = real.regrets.copy(), np.zeros(len(real.regrets))

    def values(node, reach):
        street = node["street"]
        here, after = (slice(width) for width in [*widths, 0][street : street + 2])
        if node["kind"] in (tree.FOLDED, tree.SHOWDOWN):
            matrix = board["pairs" if node["kind"] == tree.FOLDED else "edges"]
            return node["stake"] * reach @ matrix[street, here, here]
        children = nodes[node["first"] :][: node["count"]]
        if node["kind"] == tree.DEAL:
            onward = reach @ board["onward"][street, here, after]
            gain = values(children[0], onward)
            gain -= node["stake"] * onward @ board["edges"][street + 1, after, after]
            checked_down = node["stake"] * reach @ board["edges"][street, here, here]
            return checked_down + gain @ board["back"][street, after, here]
        rows = slice(node["row"], node["row"] + node["count"])
        chances = real.by_street(start)[street][0, rows]
        chances = chances / chances.sum(0)
        if node["kind"] == tree.BUTTON:
            trembles = 1e-4 + 4e-3 / (1 + children["size"].clip(0)[:, None]) ** 2
            return sum(
                map(values, children, reach * (chances + trembles * (1 - len(chances) * chances)))
            )
        outcomes = np.array([values(child, reach) for child in children])
        mean = (chances * outcomes).sum(0)
        real.by_street(expected)[street][0, rows] = (outcomes - mean) * board["hands"][street, here]
        return mean

    values(nodes[0], board["dealt"][:169].astype(float))
    real._work["start"], real._work["rare"] = real._starts[:-1], 1e-30
    iterate(real._work, board, (nodes, real.regrets, real.sums, real.worth), real._rng, 100)
    learned = expected != 0
    assert learned.sum() > 500
    assert (real.regrets - start)[learned] / 100 == pytest.approx(expected[learned], abs=1e-6)


def test_a_short_run_learns_the_basics(trained):
    bot = cardhall.bot(f"policy:{trained.out}", game=SHORT)
    for cards, answer in [("AsAd", "call"), ("7s2d", "fold")]:
        view = SHORT.replay({"hands": [cards]}, ["allin"]).view(0)
        assert bot.probabilities(view)[answer] > 0.9


def test_a_resumed_run_gives_the_same_bytes(tmp_path):
    train(SHORT, tmp_path / "whole", iterations=20, seed=2)
    train(SHORT, tmp_path / "parts", iterations=7, seed=2)
    train(SHORT, tmp_path / "parts", iterations=20, resume=True)
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "parts").read_bytes()


def test_the_first_release_s_policy_plays_as_it_did_and_its_checkpoint_resumes(tmp_path):
    stored = ROOT / "tests" / "samples" / "holdem.policy"
    bot = cardhall.bot(f"policy:{stored}", game=SHORT)
    for actions, expected in [
        ([], {"call": 0.2, "raise 6": 0.35, "allin": 0.45}),
        (["raise 5"], {"call": 0.002041, "allin": 0.979592, "raise 15": 0.018367}),
        (["call", "check", "raise 3"], {"fold": 0.93317, "call": 0.02339, "raise 13": 0.043439}),
    ]:
        state = SHORT.replay({"hands": ["Qs9s", "Td8d"], "board": "Kh9d3c2s7h"}, actions)
        assert bot.probabilities(state.view(state.turn)) == pytest.approx(expected, abs=1e-5)
    shutil.copy(f"{stored}.checkpoint", tmp_path / "x.checkpoint")
    before = read_archive(tmp_path / "x.checkpoint", "checkpoint").arrays["sums"]
    train(SHORT, tmp_path / "x", iterations=45, resume=True)
    after = read_archive(tmp_path / "x.checkpoint", "checkpoint").arrays["sums"]
    assert (after >= before).all() and before.sum() < after.sum() < 2 * before.sum()


@pytest.mark.parametrize("betting", ["pot-limit", "limit"])
def test_other_betting_structures_train_and_play(betting, tmp_path):
    game = cardhall.game("holdem", betting=betting, stack=40)
    spec = f"policy:{train(game, tmp_path / 'x', iterations=5, seed=1).out}"
    result = cardhall.match(game, [spec, "random"], deals=20, seed=1)
    assert not any(result.bots[0].faults.values())
    with pytest.raises(cardhall.CardhallError, match=f"plays heads-up {betting}"):
        cardhall.bot(spec, game=SHORT)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seats": 3}, "heads-up"),
        ({"betting": "spread"}, "not spread"),
        ({"ante": 1}, "without antes"),
        ({"stack": 1}, "nothing to train"),
        ({"stack": 10**12}, "too deep"),
    ],
)
def test_what_cannot_be_trained_is_refused(options, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(tree, "MAX_NODES", 5000)
    with pytest.raises(cardhall.CardhallError, match=cause):
        train(cardhall.game("holdem", **options), tmp_path / "x", iterations=1)


@pytest.mark.parametrize("field", ["first", "row", "count", "kind", "street"])
def test_a_tree_with_a_wrong_index_is_refused_or_stays_in_bounds(trained, field, tmp_path):
    old, rng = read_archive(trained.out, "policy"), random.Random(field)
    refused = 0
    for trial in range(25):
        nodes = old.arrays["tree"].copy()
        nodes[field][rng.choice(np.flatnonzero(nodes["count"]))] = rng.choice([-1, 0, 1, 3, 120])
        path = tmp_path / str(trial)
        write_archive(path, "policy", old.header, {**old.arrays, "tree": nodes})
        try:
            exploit(SHORT, f"policy:{path}", deals=5, seed=1, street="preflop")
        except cardhall.CardhallError as error:
            refused += "damaged" in str(error)
    assert refused
