import random

import pytest

import cardhall

SEARCHES = [
    "ismcts:sims=5000,seed=1",
    "ismcts:sims=5000,seed=1,single_tree=on",
    "ismcts:sims=5000,seed=1,branch_on_hands=on,rollout=random",
]


def euchre(hands, actions):
    state = cardhall.game("euchre").deal(hands=hands, upcard="9h", dealer=3)
    for action in actions.split(", "):
        state.play(action)
    return state.view(0)


@pytest.mark.parametrize("spec", SEARCHES)
def test_euchre_draws_the_last_trump_before_cashing_an_ace(spec):
    hands = ["Jh Jd Ah As Ac", "Kh Qh Th Ks 9d", "9c Tc Qs Td Qd", "Kc Qc Js Kd Ad"]
    bids = "order, discard Ad, together"
    view = euchre(hands, f"{bids}, Jd, Th, 9c, 9h, Ah, Qh, Tc, Kd, As, Ks, Qs, Js")
    best = cardhall.bot(spec).search(view).moves[0]
    assert (best.action, best.value) == ("Jh", 2)


@pytest.mark.parametrize("spec", SEARCHES)
def test_euchre_leaves_the_partner_s_trick_and_keeps_the_bower(spec):
    hands = ["Jh 9c Ac Td 9s", "Tc As Ks Qd Ah", "Qc Ts Qs Ad Th", "Kc Js 9d Kd Kh"]
    bids = "pass, order, discard 9h, together"
    view = euchre(hands, f"{bids}, Ac, Tc, Qc, Kc, 9s, As, Ts, Js, Ks, Qs, 9d, Td, Qd, Ad, Kd")
    best = cardhall.bot(spec).search(view).moves[0]
    assert (best.action, best.value) == ("9c", 2)


def exact_values(state):
    """Each action's payoff to the mover with perfect play by two seats."""
    values = {}
    for action in state.view(state.turn).legal:
        after = state.copy()
        after.play(action)
        won = after.payoffs[state.turn] if after.over else 1 - max(exact_values(after).values())
        values[action] = won
    return values


@pytest.fixture(scope="module")
def kariba_endgames():
    """With the pile gone nothing is hidden. In these, one move wins and `basic` misses it."""
    game, rng, found = cardhall.game("kariba"), random.Random(1), []
    basic = cardhall.bot("basic", game=game)
    while len(found) < 8:
        state = game.deal(seed=rng.randrange(10**6))
        while not state.over and sum((view := state.view(state.turn)).hand_sizes) + view.pile > 7:
            state.play(basic.act(view))
        if not state.over and not view.pile:
            winning = [action for action, won in exact_values(state).items() if won == 1]
            if len(winning) == 1 and basic.act(view) not in winning:
                found.append((view, winning[0]))
    return found


@pytest.mark.parametrize("spec", [*SEARCHES, "best:seed=1"])
def test_kariba_finds_the_only_winning_move(kariba_endgames, spec):
    for view, winning in kariba_endgames:
        assert cardhall.bot(spec).act(view) == winning


@pytest.mark.parametrize(("name", "deals", "even"), [("kariba", 30, 0.5), ("euchre", 300, 0)])
def test_more_simulations_play_better(name, deals, even):
    result = cardhall.match(name, ["ismcts:sims=1000", "ismcts:sims=100"], deals=deals, seed=1)
    assert result.bots[0].low > even
