"""The open-card solver against plain recursion, and what the networks may know."""

import importlib
import json
import random
import statistics

import numpy as np
import pytest
from support import ROOT

import cardhall
from cardhall import CardhallError
from cardhall.games.euchre import record
from cardhall.rules import open_card_values
from cardhall.search.learning.declared import new_notes
from cardhall.search.learning.lookahead import Lookahead
from cardhall.search.learning.network import score_moves
from cardhall.search.learning.trained import shipped_network

ENDGAME = json.loads((ROOT / "tests" / "tricks" / "euchre-last-two-tricks.json").read_text())


def best_payoffs(state):
    if state.over:
        return state.payoffs
    return max(map(best_payoffs, successors(state).values()), key=lambda p: p[state.turn])


def successors(state):
    found = {action: state.copy() for action in state.view(state.turn).legal}
    for action, twin in found.items():
        twin.play(action)
    return found


def near_the_end(name, seed, moves_left):
    game, rng = cardhall.game(name), random.Random(seed)
    state = game.deal(seed=seed)
    while not state.over:
        state.play(rng.choice([a for a in state.view(state.turn).legal if a != "pass"]))
    return game.replay(state.setup, state.actions[:-moves_left])


@pytest.mark.parametrize("name", ["euchre", "hearts"])
def test_the_solver_agrees_with_plain_recursion(name):
    differing = 0
    for seed in range(40):
        state = near_the_end(name, seed, 8 + seed % 5)
        expected = {a: best_payoffs(after)[state.turn] for a, after in successors(state).items()}
        assert open_card_values(state) == expected
        differing += len(set(expected.values())) > 1
    assert differing >= 3


def test_pruning_changes_no_value_of_a_whole_hand():
    for seed in range(15):
        state = near_the_end("euchre", seed, 15 + seed % 2)
        assert open_card_values(state, zero_sum=True) == open_card_values(state)


def test_the_solver_refuses_what_it_cannot_answer():
    state = cardhall.game("hearts").deal(seed=1)
    with pytest.raises(CardhallError, match="not solved within 1,000 positions"):
        open_card_values(state, limit=1000)
    with pytest.raises(CardhallError, match="needs two teams"):
        open_card_values(state, zero_sum=True)
    with pytest.raises(CardhallError, match="takes a hand in play"):
        open_card_values(state.view(0))


@pytest.mark.parametrize("seed", range(5))
def test_best_draws_trumps_from_the_top_when_it_needs_both_tricks(seed):
    state = cardhall.game("euchre").deal(**ENDGAME["deal"])
    for action in ENDGAME["actions"]:
        state.play(action)
    assert cardhall.bot("best", game="euchre", seed=seed).act(state.view(0)) == "Js"


def player_of(name):
    return importlib.import_module(f"cardhall.games.{name}.bots.best").PLAYER


@pytest.mark.parametrize(
    ("name", "options"),
    [("euchre", {"lone_defender": True}), ("hearts", {"jack_of_diamonds": True})],
)
def test_a_network_scores_a_true_hand_as_it_does_the_view_of_it(name, options):
    game, rng = cardhall.game(name, **options), random.Random(1)
    network, notes = shipped_network(player_of(name).policy, type(game)), new_notes(game)
    blank, spreads = np.zeros(1, game.layout.dtype)[0], []
    for seed in range(30):
        state = game.deal(seed=seed)
        while not state.over:
            view = state.view(state.turn)
            count = score_moves(state.copy().record, blank, network.weights, notes)
            assert notes["scores"][:count].tolist() == network.scores(view).tolist()
            spreads += [notes["scores"][:count].min()] * (count > 1)
            state.play(rng.choice(view.legal))
    assert statistics.median(spreads) < -1


def test_a_bid_changes_which_worlds_are_believed():
    """A defender expects less against a seat that chose to order than against a random hand."""
    state = cardhall.game("euchre").deal(hands=[None, "Ac Ad Qh 9h Ks"], upcard="Th", seed=1)
    state.play("order")
    for _ in ("discard", "together", "lead"):
        state.play(state.view(state.turn).legal[0])

    def expected(actions):
        """One look ends after few worlds once its choice is clear, so many are averaged."""
        looks = (
            Lookahead(player_of("euchre"), state.view(1), actions, seed=seed, open_cards=False)
            for seed in range(40)
        )
        return statistics.mean(look.values(400)[0].value for look in looks)

    assert expected([record.ORDER]) < expected([]) - 0.25
