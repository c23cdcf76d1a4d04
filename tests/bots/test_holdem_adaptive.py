"""`adaptive`: it is `best` until it knows better, and it lets go of what stops being true."""

import numpy as np
import pytest

import cardhall
from cardhall.games.holdem.bots.adaptive import situations
from cardhall.games.holdem.bots.adaptive.model import STAYING, OpponentModel, SeenHand, chance_of

QUICK = "adaptive:effort=0"


def play(bot, rivals, hands, first=0, **options):
    """The bot has seat 0. Returns what it won in each hand, and each hand's actions."""
    game, won, actions = cardhall.game("holdem", seats=1 + len(rivals), **options), [], []
    for number in range(first, first + hands):
        state = game.deal(seed=number, button=number % game.seats)
        while not state.over:
            state.play([bot, *rivals][state.turn].act(state.view(state.turn)))
        getattr(bot, "observe", id)(state.view(0))
        won.append(state.payoffs[0])
        actions.append(state.actions)
    return won, actions


def test_against_a_sound_player_it_plays_every_hand_as_best_does():
    played = [
        play(cardhall.bot(spec, seed=1), [cardhall.bot("best:effort=0", seed=2)], 150)[1]
        for spec in (QUICK, "best:effort=0")
    ]
    assert played[0] == played[1]


def test_it_punishes_a_caller_says_why_and_stops_when_the_caller_does():
    bot = cardhall.bot(f"{QUICK},notes=true", seed=1)
    assert "nothing" in bot.learned()
    play(bot, [cardhall.bot("call")], 150)
    assert "folds to a bet 0/" in bot.learned() and "in 100% of hands" in bot.learned()
    game = cardhall.game("holdem")

    def river(hand):
        state = game.replay({"hands": [hand], "board": "Kh9d4c2s7h"}, ["call"] + ["check"] * 5)
        return state.view(0)

    (action, note), (bluff, _) = bot.act(river("KsQd")), bot.act(river("5s3d"))
    assert (action, bluff) == ("allin", "check") and note.startswith("seat 1: before the flop")
    assert "allin wins most" in bot.explain(river("KsQd"))
    play(bot, [cardhall.bot("best:effort=0", seed=2)], 20, first=150)
    assert "as sound as best" in bot.learned() and isinstance(bot.act(river("KsQd")), str)


def test_it_tells_opponents_apart_and_leaves_best_only_against_those_that_it_knows():
    bot = cardhall.bot(f"{QUICK},notes=true", seed=1)
    play(bot, [cardhall.bot("call"), cardhall.bot("best:effort=0", seed=2)], 80, stack=20)
    caller, sound = bot.learned().splitlines()
    assert "by its model" in caller and "as sound as best" in sound
    state = cardhall.game("holdem", seats=3, stack=20).replay({"button": 0}, [])
    assert isinstance(bot.act(state.view(0)), str)
    state = state.game.replay({"button": 0}, ["call", "call", "fold", "check"])
    assert isinstance(bot.act(state.view(0)), tuple)


def test_a_model_finds_a_threshold_from_folds_and_showdowns():
    """The truth: it stays in with the upper third of the bands, which are then shown."""
    rng, model = np.random.default_rng(1), OpponentModel()
    situation = np.ravel_multi_index((3, situations.FACES_A_BET, 1, 1, 0), situations.SHAPE)
    every = np.outer(range(14), [0, 0, 0, 1]).astype(np.uint8)
    for band in rng.integers(14, size=300):
        held, move = (every[[band]], 1) if band > 8 else (every, 0)
        model.hands.append(SeenHand(np.array([[situation, move]]), held, np.ones(len(held))))
    model.fit(0 * model.effects, rounds=40)
    stays = np.array([chance_of(model.curves, situation, STAYING, band) for band in range(14)])
    assert stays[:7].max() < 0.1 and stays[11:].min() > 0.9


@pytest.mark.parametrize(
    "settings",
    [
        {"deals": 60, "options": {"betting": "limit"}},
        {"deals": 3, "options": {"betting": "spread"}},
        {"games": 6, "options": {"seats": 3, "stack": 30}},
    ],
)
def test_it_plays_other_tables_without_a_fault_and_a_seed_repeats_it(settings):
    settings = {"seed": 1, "block": 60, "duplicate": False, **settings}
    one, again = (cardhall.match("holdem", [QUICK, "call"], **settings) for _ in range(2))
    assert not any(one.bots[0].faults.values()) and one.to_dict() == again.to_dict()
