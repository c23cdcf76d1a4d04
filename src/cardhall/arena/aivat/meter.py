"""Measuring the luck of a hand, in any game."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.arena.execution.compiled_loop import has_policy
from cardhall.arena.execution.hand_runner import HandRunner, SeatedBot
from cardhall.arena.stats.intervals import Floats
from cardhall.bots.turns import MAX_ACTIONS, BotFailure, Fault, fault_of
from cardhall.core.compiled import engine
from cardhall.core.compiled.policy import DeterministicBot, policy_address, policy_move
from cardhall.core.compiled.rules import OVER
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import stream
from cardhall.search.probabilities import ask
from cardhall.support.errors import CardhallError

DEAL, CHOICES = range(2)
FRESH_DEAL, NO_ACTION = -2, -1
"""In place of the first action of a play-out."""


class LuckMeter:
    """A compiled bot stands in for itself, and the game's rollout policy for any other."""

    terms = 2
    play_outs = 64
    last_term_is_exact = False
    """Whether to subtract the last term whole, whatever the regression says."""
    model_shape = (0, 0)
    """The kinds of spot and of move that it counts to model a bot. Without any, it models none."""

    @staticmethod
    def fit_model(counts: NDArray[np.int32]) -> Any:
        """A bot's model, from how often it made each kind of move in each kind of spot."""
        return None

    def __init__(self, game: Game, seed: int) -> None:
        self.game, self._seed = game, seed
        self.opponent_models: Any = None
        """Those of the block being played, by entry."""

    def play(self, hand_runner: HandRunner, state: State, players: Sequence[SeatedBot]) -> Floats:
        """Have the hand played. Returns each seat's terms of luck."""
        replay, stated = state.copy(), dict[int, dict[int, float]]()
        hand_runner.play(state, [_stating(player, state, stated) for player in players])
        for player in players:
            hand_runner.dismiss_if_due(player, self.game)
        for fault in hand_runner.faults:
            stated.pop(fault["step"], None)
        self._rng = stream(self._seed, "luck", hand_runner.deal, hand_runner.rotation)
        self._addresses = np.array([self._address(player.bot) for player in players])
        self._players = players
        luck = np.zeros((self.terms, len(players)))
        luck[DEAL] = self._value(replay, NO_ACTION) - self._value(replay, FRESH_DEAL)
        for step, action in enumerate(state.actions):
            before, code = replay.copy(), self.game.read_action(action)
            replay.play(action)
            if len(chances := stated.get(step, {})) > 1 and code in chances:
                for other, chance in chances.items():
                    luck[CHOICES] += ((other == code) - chance) * self._value(before, other)
            self._after(before, code, replay, luck)
        return luck.T

    def _address(self, bot: Any) -> int:
        return policy_address(bot.policy, self.game.rules) if has_policy(bot) else 0

    def _after(self, before: State, action: int, after: State, luck: Floats) -> None:
        """A hook, for the luck that an action reveals."""

    def _value(self, state: State, action: int) -> Floats:
        start = self.game.template if action == FRESH_DEAL else state.record
        total = np.zeros(self.game.seats)
        _play_outs(start, action, self._addresses, self.play_outs, self._rng, total)
        return total / self.play_outs


def _stating(player: SeatedBot, state: State, stated: dict[int, dict[int, float]]) -> SeatedBot:
    """The player, asked for its probabilities before each move if it has any."""
    probabilities = getattr(player.bot, "probabilities", None)
    if probabilities is None or isinstance(player.bot, DeterministicBot):
        return player

    def act(view: View) -> str:
        try:
            chances = ask(probabilities, state, view)
        except CardhallError as error:
            crash = error.__cause__
            raise BotFailure(fault_of(crash) if crash else Fault("illegal", str(error))) from None
        stated[len(state.actions)] = {state.game.read_action(a): p for a, p in chances.items()}
        return player.act(view)

    twin = copy.copy(player)
    twin.act = act
    return twin


@compiled
def _play_outs(
    start: Record, action: int, addresses: NDArray[np.int64], count: int, rng: Record, total: Floats
) -> None:
    state, position = engine.blank_like(start), engine.blank_like(start)
    for number in range(count):
        engine.copy_position(start, state)
        if action == FRESH_DEAL:
            engine.shuffle_deal(state, rng, number)
            engine.begin(state)
        elif action != NO_ACTION:
            engine.apply(state, action)
        for _ in range(MAX_ACTIONS):
            if state.turn == OVER:
                break
            if addresses[state.turn]:
                engine.apply(state, policy_move(state, position, addresses[state.turn], rng))
            else:
                engine.apply(state, engine.rollout_move(state, rng))
        for seat in range(len(total)):
            total[seat] += state.payoffs[seat]
