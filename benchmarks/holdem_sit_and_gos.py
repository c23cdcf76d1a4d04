"""Short sit-and-gos between a bot that is told the prizes and the same bot that is not.

A game's prize is the sum of what each hand changes the stacks' worth by, under the chip model. So
the luck of each all-in can be subtracted from it, and the mean is still that of the real prizes.
"""

import random
from typing import Any

import numpy as np

import cardhall
from cardhall import poker
from cardhall.core.cards import cards_text

SEATS, PRIZES = 4, (50, 30, 20)
_STACK, _HANDS_A_LEVEL, _RUNOUTS = 200, 8, 40
_LEVELS = [cardhall.game("holdem", seats=SEATS, blinds=(10 << n, 20 << n)) for n in range(4)]


def prize_leads(bot: Any, games: int, seed: int) -> np.ndarray:
    """By game, what a seat that knows the prizes wins over one that does not, in % of the pool."""
    rng, leads = random.Random(seed), np.zeros(games)
    for game in range(games):
        told = rng.sample(range(SEATS), SEATS // 2)
        won = _play(bot, told, rng)
        leads[game] = won[told].mean() - np.delete(won, told).mean()
    return leads


def _play(bot: Any, told: list[int], rng: random.Random) -> np.ndarray:
    stacks, won, button, hand = np.full(SEATS, _STACK), np.zeros(SEATS), 0, 0
    while np.count_nonzero(stacks) > 1:
        game = _LEVELS[min(hand // _HANDS_A_LEVEL, len(_LEVELS) - 1)]
        setup = {"seed": rng.getrandbits(48), "stacks": stacks.tolist(), "button": button}
        for_prizes, for_chips = game.deal(**setup, prizes=PRIZES), game.deal(**setup)
        board = ""
        while not for_chips.over:
            view = (for_prizes if for_chips.turn in told else for_chips).view(for_chips.turn)
            action, board = bot.act(view), cards_text(view.board)
            for_prizes.play(action), for_chips.play(action)
        results = [for_chips.payoffs]
        if any(for_chips.view(None).shown):
            hands = [cards_text(for_chips.view(seat).hand) for seat in range(SEATS)]
            cards = {"hands": hands, "board": board}
            results = [_rerun(game, setup | cards, for_chips.actions, rng) for _ in range(_RUNOUTS)]
        won += np.mean([_worth(stacks, stacks + each) for each in results], 0)
        won -= _worth(stacks, stacks)
        stacks, hand = stacks + np.array(for_chips.payoffs, int), hand + 1
        button = next(s % SEATS for s in range(button + 1, 2 * SEATS + 1) if stacks[s % SEATS])
    return won


def _rerun(game: cardhall.Game, setup: dict, actions: list[str], rng: random.Random) -> Any:
    state = game.deal(**setup | {"seed": rng.getrandbits(48)})
    for action in actions:
        state.play(action)
    return state.payoffs


def _worth(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Of the seats that began the hand. Of two knocked out, the larger stack places higher."""
    worth, playing = np.zeros(SEATS), before > 0
    crumbs = 1e-30 * before.astype(float) ** 6
    worth[playing] = poker.icm((after + crumbs)[playing], prizes=PRIZES[: playing.sum()])
    return worth
