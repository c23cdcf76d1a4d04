import random

import pytest

import cardhall
from cardhall.games.holdem.bots.blueprint.bot import SHIPPED
from cardhall.games.holdem.bots.blueprint.model import Model
from cardhall.games.holdem.bots.blueprint.trainer import DESIGN, EveryDepthTrainer
from cardhall.games.holdem.bots.blueprint.translation import Translator
from cardhall.games.holdem.bots.blueprint.tree import build_tree
from cardhall.games.holdem.bots.spots import odds_of_smaller
from cardhall.poker.ranges.combos import COMBO_INDEX, HOLDS_CARD
from cardhall.support.archive import read_archive

GAME = cardhall.game("holdem")


@pytest.fixture(scope="module")
def shipped():
    return read_archive(SHIPPED, "policy")


@pytest.fixture(scope="module")
def bot():
    return cardhall.bot("blueprint", game=GAME, seed=1)


def turn_after(actions, game=GAME, **cards):
    state = game.replay(cards or {"hands": ["AsKd"]}, actions)
    return state.view(state.turn)


def test_the_shipped_policy_is_what_the_documented_command_asks_for(shipped):
    assert SHIPPED.stat().st_size <= 15_000_000
    assert (shipped.header["seed"], shipped.header["iterations"]) == (
        1,
        EveryDepthTrainer.usual_iterations,
    )
    tree = build_tree(GAME, DESIGN.sizes, EveryDepthTrainer.depths)
    assert shipped.arrays["tree"].tobytes() == tree.tobytes()


def test_the_stored_flops_are_what_the_code_works_out(shipped):
    stored, fresh = Model.read(shipped).cards, Model.read(shipped).cards
    fresh.arrays["flops"][:] = 255
    for seed in range(10):
        flop = random.Random(seed).sample(range(52), 3)
        one, other = stored.streets(flop)[1], fresh.streets(flop)[1]
        assert (one.texture, one.buckets.tolist()) == (other.texture, other.buckets.tolist())


def test_the_pseudo_harmonic_odds():
    assert odds_of_smaller(0, 0.25, 1) == pytest.approx(0.6)
    assert (odds_of_smaller(0.5, 0.5, 1), odds_of_smaller(0.5, 1, 1)) == (1, 0)


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        (["raise 6"], {1.0: 1}),
        (["raise 5"], {0.5: 3 / 7, 1.0: 4 / 7}),
        (["allin"], {49.5: 1}),
        (["raise 6", "call", "check", "raise 2"], {0.0: (3 / 7) ** 2, 1 / 3: 1 - (3 / 7) ** 2}),
    ],
)
def test_a_bet_is_read_as_the_sizes_on_either_side(shipped, actions, expected):
    tree = shipped.arrays["tree"]
    readings = [each for each, _ in Translator(tree).readings(turn_after(actions))]
    total = sum(each.odds for each in readings)
    assert {tree[r.node]["size"]: r.odds / total for r in readings} == pytest.approx(expected)


def test_against_a_cheap_bet_it_folds_less_and_only_its_worst_hands(bot):
    def folds(bet):
        view = turn_after(["raise 6", "call", "check", bet], board="Kh 8d 3c")
        return bot.range_probabilities(view)["fold"][~HOLDS_CARD[[c.id for c in view.board]].any(0)]

    usual, cheap = folds("raise 4"), folds("raise 2")
    assert (cheap <= usual).all() and cheap.sum() < 0.9 * usual.sum()
    assert cheap.max() == usual.max() == 1


def wild_action(view, rng):
    if view.min_raise and rng.random() < 0.5:
        extra = int((view.max_raise - view.min_raise) * rng.random() ** 5)
        return f"raise {view.min_raise + extra}"
    return "call"


@pytest.mark.parametrize(
    "options",
    [{}, {"stack": (37, 500)}, {"stack": 20_000, "blinds": (50, 100)}, {"ante": 1}, {"stack": 3}],
)
@pytest.mark.parametrize("follows_itself", [True, False])
def test_every_action_that_it_may_take_is_legal(options, follows_itself):
    game, rng = cardhall.game("holdem", **options), random.Random(1)
    bot = cardhall.bot("blueprint", game=game, seed=1)
    for deal in range(40):
        state = game.deal(seed=deal, button=deal // 2 % 2)
        while not state.over:
            view = state.view(state.turn)
            if view.seat == deal % 2:
                chances, by_hand = bot.probabilities(view), bot.range_probabilities(view)
                assert sum(chances.values()) == pytest.approx(1)
                held = COMBO_INDEX[view.hand[0].id, view.hand[1].id]
                assert chances == pytest.approx({a: p[held] for a, p in by_hand.items() if p[held]})
                assert view.to_call or "fold" not in chances
                for action in chances:
                    after = state.copy()
                    after.play(action)
                    assert after.actions[-1] == action
            own = follows_itself and view.seat == deal % 2
            state.play(bot.act(view) if own else wild_action(view, rng))


def test_a_very_long_hand_is_followed():
    game = cardhall.game("holdem", stack=10**6)
    view = turn_after([f"raise {total}" for total in range(4, 3000, 2)], game)
    assert sum(cardhall.bot("blueprint", game=game).probabilities(view).values()) == pytest.approx(
        1
    )


def test_the_scale_of_the_chips_changes_nothing(bot):
    large = cardhall.game("holdem", stack=10_000, blinds=(50, 100))
    small = bot.probabilities(turn_after(["raise 6"], hands=["Qs9s"]))
    scaled = cardhall.bot("blueprint", game=large).probabilities(
        turn_after(["raise 300"], large, hands=["Qs9s"])
    )
    assert list(scaled.values()) == list(small.values())


@pytest.mark.parametrize("bet", ["raise 2", "raise 12", "raise 70", "allin"])
def test_it_never_folds_the_nuts_nor_pays_off_with_nothing(bot, bet):
    actions = ["raise 6", "call", *["check"] * 5, bet]
    nuts, nothing = (
        bot.probabilities(turn_after(actions, hands=[cards], board="Kh Qd 7c 4s Jh"))
        for cards in ("AsTs", "3s2s")
    )
    assert "fold" not in nuts
    assert bet == "raise 2" or "call" not in nothing


def test_it_beats_a_caller_and_a_maniac():
    for rival in ("call", "raise"):
        result = cardhall.match(GAME, ["blueprint", rival], deals=500, seed=1).bots[0]
        assert result.low > 0 and not any(result.faults.values())


@pytest.mark.parametrize(
    ("options", "plays_as"),
    [
        ({}, "blueprint"),
        ({"stack": (120, 280)}, "blueprint"),
        ({"stack": 20}, "blueprint"),
        ({"stack": 2000}, "blueprint"),
        ({"ante": 1}, "blueprint"),
        ({"betting": "spread"}, "equity"),
    ],
)
def test_best_is_the_blueprint_where_that_applies(options, plays_as):
    game = cardhall.game("holdem", **options)
    best, same = (cardhall.bot(name, game=game) for name in ("best", plays_as))
    for seed in range(5):
        state = game.deal(seed=seed)
        view = state.view(state.turn)
        assert best.probabilities(view) == pytest.approx(same.probabilities(view))
    assert plays_as in best.resolved


@pytest.mark.parametrize("options", [{"seats": 3}, {"betting": "limit"}])
def test_it_refuses_a_game_that_it_cannot_play(options):
    with pytest.raises(cardhall.CardhallError, match="plays heads-up no-limit"):
        cardhall.bot("blueprint", game=cardhall.game("holdem", **options))
