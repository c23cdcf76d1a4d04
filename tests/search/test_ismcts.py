import json
import random
import time

import pytest

import cardhall
from cardhall import CardhallError


def search(view, spec="sims=2000"):
    return cardhall.bot(f"ismcts:seed=1,{spec}").search(view)


def opening(name, seed=1, **options):
    state = cardhall.game(name, **options).deal(seed=seed)
    return state.view(state.turn)


def shape(node):
    return [(each.kind, each.label, each.visits, each.value) for each in node.walk()]


@pytest.mark.parametrize(
    ("name", "options"),
    [("kariba", {"seats": 2}), ("kariba", {"seats": 4}), ("holdem", {"seats": 3}), ("kuhn", {})],
)
def test_hidden_cards_never_change_a_seeded_search(name, options):
    game, rng = cardhall.game(name, **options), random.Random(2)
    state = game.deal(seed=5)
    while not state.over:
        view = state.view(state.turn)
        twin = game.sample(view, seed=rng.randrange(1000)).view(state.turn)
        first, second = search(view, "sims=100"), search(twin, "sims=100")
        assert first.to_dict() == second.to_dict()
        assert {move.action for move in first.moves} == set(view.legal)
        assert sum(move.visits for move in first.moves) == first.sims == 100
        state.play(rng.choice(view.legal))


def test_a_seat_branches_on_its_own_draws_and_not_on_the_others():
    result = search(opening("kariba"), "sims=5000")
    for seat, tree in result.trees.items():
        events = [event for node in tree.walk() if node.kind == "infoset" for event in node.events]
        assert {event.seat for event in events if event.kind == "get"} == {seat}
    labels = [node.label for node in result.moves[0].children]
    assert len(set(labels)) == len(labels) > 20
    assert len({node.events[2].value for node in result.moves[0].children}) > 4
    # Whatever seat 0 drew, seat 1 is at one information set for each move that it saw.
    assert len(result.trees[1].children) == len(result.moves)


def test_a_move_is_available_only_in_worlds_that_allow_it():
    reply = search(opening("kariba"), "sims=5000").trees[1].children[0]
    available = {move.action: move.available for move in reply.children}
    assert reply.visits > available["1 mouse"] > available["2 mouse"] > 0
    assert all(move.visits <= move.available for move in reply.children)


def test_in_poker_an_opponent_branches_on_its_sampled_hand():
    view = cardhall.game("kuhn").deal(hands=["Qs", "Ks"]).view(0)
    tree = search(view, "sims=4000").trees[1]
    replies = {node.label: node.children[0].action for node in tree.children}
    assert replies["holding Js; seat 0 bets 1"] == "fold"
    assert replies["holding Ks; seat 0 bets 1"] == "call"
    assert len(search(view, "branch_on_hands=off").trees[1].children) == 2


def test_a_single_tree_holds_every_seat_s_moves():
    result = search(opening("kariba", seats=3), "sims=5000,single_tree=on")
    assert list(result.trees) == [0]
    assert {node.seat for node in result.tree.walk()} == {0, 1, 2}


def test_values_approach_the_true_ones():
    state = cardhall.game("kuhn").deal(hands=["Ks", "Qs"])
    state.play("bet")
    values = {move.action: move.value for move in search(state.view(1), "sims=20000").moves}
    assert values == {"call": pytest.approx(0, abs=0.05), "fold": -1}


def test_threads_share_the_budget_and_repeat_exactly():
    view = opening("kariba")
    first, second = (search(view, "sims=1001,threads=3") for _ in range(2))
    assert first.sims == first.tree.visits == 1001
    assert shape(first.trees[1]) == shape(second.trees[1])
    assert len(first.moves) == len(view.legal)


def test_a_timed_search_is_the_start_of_a_longer_one():
    view = opening("kariba")
    search(view, "sims=1")
    began = time.perf_counter()
    timed = search(view, "ms=30")
    assert time.perf_counter() - began >= 0.03
    assert timed.to_dict() == search(view, f"sims={timed.sims}").to_dict()
    assert search(view, "ms=60000,sims=50").sims == 50


def test_full_trees_stop_growing_and_the_search_goes_on():
    result = search(opening("kariba"), "sims=30000,memory=1")
    assert result.tree.visits == 30000
    assert sum(array.nbytes for array in result._growths[0].forest) <= 1_001_000


def test_results_print_and_serialise():
    result = search(opening("holdem"), "sims=2")
    assert json.loads(json.dumps(result.to_dict()))["moves"][-1]["value"] is None
    assert "untried" in str(result)
    assert result.tree.format(width=1).splitlines()[-1] == f"  and {len(result.moves) - 1} more"
    assert "<details open>" in result.tree._repr_html_()


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ("sims=0", "sims must be a whole number"),
        ("ms=soon", "ms must be a number"),
        ("threads=0", "threads must be"),
        ("memory=0", "memory .in MB. must be"),
        ("rollout=smart", "choose from game, random"),
        ("single_tree=2", "on or off"),
        ("simz=5", "did you mean sims"),
    ],
)
def test_bad_settings_are_refused(spec, reason):
    with pytest.raises(CardhallError, match=reason):
        cardhall.bot(f"ismcts:{spec}")


def test_only_the_seat_to_act_can_search():
    state = cardhall.game("kuhn").deal(seed=1)
    with pytest.raises(CardhallError, match="seat 0 is to act"):
        search(state.view(1))
    with pytest.raises(CardhallError, match="takes a view"):
        search(state)
