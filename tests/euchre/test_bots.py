import random

import pytest

import cardhall
from cardhall import CardhallError

LAY_DOWN = "Jh Jd Ah Kh As"


def view_after(actions, hands, upcard, seed=0, **setup):
    state = cardhall.game("euchre").deal(hands=hands, upcard=upcard, seed=seed, **setup)
    for action in filter(None, actions.split(", ")):
        state.play(state.view(state.turn).legal[0] if action == "any" else action)
    return state.view(state.turn)


def choice(name, *position, **setup):
    return cardhall.bot(name, seed=1).act(view_after(*position, **setup))


@pytest.mark.parametrize("name", ["basic", "best"])
def test_sensible_bids(name):
    assert choice(name, "", [LAY_DOWN], "9h") == "order"
    assert choice(name, "", ["9c Tc 9d Td 9s"], "Jh") == "pass"
    assert choice(name, "pass, pass, pass, pass", ["Js Jc As 9s Ad"], "9h") == "trump s"
    assert choice(name, "order, any", [LAY_DOWN], "9h") == "alone"


def test_basic_knows_the_left_bower():
    assert choice("basic", "", ["Jd Ah Kh 9c Ac"], "9h") == "order"
    assert choice("basic", "", ["Js Ah Kh 9c Ac"], "9h") == "pass"
    assert choice("basic", "order", [None, None, None, "Jd Ah Kh Qc Ac"], "9h") == "discard Qc"


@pytest.mark.parametrize("name", ["basic", "best"])
def test_never_alone_into_a_jack_that_an_opponent_picked_up(name):
    assert choice(name, "order, any", ["Jd Ah Kh Qh As"], "Jh") == "together"


@pytest.mark.parametrize("name", ["basic", "best"])
@pytest.mark.parametrize(
    ("hand", "fine"), [("Jh Jd Ah 9s Ts", {"9s", "Ts"}), ("Jh Jd Ah Kh Th", {"Th"})]
)
def test_no_high_trump_goes_on_the_partners_trick(name, hand, fine):
    hands = ["Kc", "Ac", "9c", hand]
    assert (
        choice(name, "pass, pass, pass, pass, trump h, together, Kc, Ac, 9c", hands, "9d") in fine
    )


def test_best_bids_with_the_score_in_mind():
    assert choice("best", "order, any", [LAY_DOWN], "9h", score=(8, 0)) == "together"

    bot, game, changed = cardhall.bot("best:worlds=300", seed=1), cardhall.game("euchre"), 0
    for seed in range(60):
        ahead, behind = (game.deal(seed=seed, score=s).view(0) for s in ((9, 6), (6, 9)))
        changed += bot.act(ahead) != bot.act(behind)
    assert changed


@pytest.mark.parametrize("name", ["random", "basic", "best:worlds=5", "ismcts:sims=20"])
def test_built_in_bots_never_renege_whatever_the_options(name):
    game = cardhall.game(
        "euchre", renege="penalize", farmers_hand=True, lone_defender=True, stick_the_dealer=True
    )
    bot, rng = cardhall.bot(name, game=game, seed=1), random.Random(1)
    for seed in range(60):
        state = game.deal(
            seed=seed, hands=[None] * (seed % 4) + ["9c 9d Th Ts Tc"] * (seed % 3 == 0)
        )
        while not state.over:
            view = state.view(state.turn)
            action = rng.choice(view.legal) if state.turn == 1 else bot.act(view)
            assert state.turn == 1 or action in (view.following or view.legal)
            state.play(action)


def test_hidden_cards_do_not_change_a_seeded_choice():
    bot = cardhall.bot("best:worlds=3", seed=1)
    position = ("order, any, together", ["Jd Qh 9c Ks Ad"], "9h")
    assert len({bot.act(view_after(*position, seed=seed)) for seed in range(10)}) == 1


def test_best_beats_basic_which_beats_random():
    assert cardhall.match("euchre", ["best:worlds=100", "basic"], deals=300, seed=1).bots[0].low > 0
    assert cardhall.match("euchre", ["basic", "random"], deals=300, seed=1).bots[0].low > 1


def test_a_bad_budget_is_refused():
    with pytest.raises(CardhallError, match="worlds must be a whole number"):
        cardhall.bot("best:worlds=0", game="euchre")
