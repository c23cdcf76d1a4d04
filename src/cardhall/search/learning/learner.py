"""A network that learns: by self-play, or against a model of one bot."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from cardhall.core.catalog import as_game
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.jit.streams import stream
from cardhall.search.learning.adam import Weights
from cardhall.search.learning.declared import own_notes
from cardhall.search.learning.imitation import EXPLORING, Imitation
from cardhall.search.learning.self_play import MAX_MOVES_A_HAND, learn
from cardhall.search.learning.trained import Network, check_features, feature_digest, new_lesson
from cardhall.support.archive import Archive, Arrays
from cardhall.support.errors import CardhallError
from cardhall.support.seeds import derive


class Cooling(NamedTuple):
    """How a run cools. Each pair goes from its first to its last, by equal ratios."""

    temperatures: tuple[float, float]
    """As shares of a usual payoff."""
    rates: tuple[float, float]
    moves: int
    """Of a step, for each square root of the run's seconds."""
    focus: float = 0.5
    reach: float = 0
    floor: float = 0.01
    """A move's weight in a lesson is `floor + exp(focus * score)`, where the best score is 0.

    A score within `reach` of the best counts as the best.
    """
    spring: float = 0
    """How hard a very low score is pushed back, so that its move can return when play changes."""


PLAIN = Cooling((0.1, 0.02), (0.003, 0.003), 1500)
# Where bluffing pays, cold self-play goes round in circles, and only small steps settle. A small
# game has the time for that; a large one still has much to learn when its run ends.
BLUFFING = Cooling((0.1, 0.015), (0.002, 0.0002), 300, floor=0.03, spring=2)
SETTLING = Cooling((0.2, 0.06), (0.001, 0.00003), 200, focus=1, reach=2, floor=0.05, spring=0.5)

_LEAST_SCALE = 1e-6
_WATCHING, _FITTING = 0.3, 0.15  # shares of the time against a bot
_MOST_PASSES = 20  # over the bot's choices, which a network would otherwise learn by heart


class Learner:
    """`ask(view)`, if given, is the action of the bot to beat."""

    def __init__(
        self, game: Game, seed: int, *, threads: int = 1, ask: Callable[[View], str] | None = None
    ) -> None:
        self.game, self.hands, self._seed, self._threads = game, 0, seed, threads
        self.schedule, self._mixed = PLAIN, game.branch_on_hands and not ask
        if self._mixed:
            self.schedule = BLUFFING if game.all_deals() is None else SETTLING
        others = () if ask else game.spec.trained_options
        self._games = [game, *(as_game(game, **options) for options in others)]
        self._weights, self._stepping = Weights(game, seed, threads), threading.Lock()
        self._imitation = ask and Imitation(game, ask, derive(seed, "imitation"))
        self._scale = self._temperature = 0.0
        self._fitted = 0

    def warm_up(self) -> None:
        """Compile, so that a run's clock counts only learning."""
        self._play(0, 0)
        Weights(self.game, 0).step(0)
        if self._imitation:
            self._imitation.watch_hand(self.network())
            self._imitation.fit(0)

    def work(self, seconds: float, done: float, total: float) -> None:
        """Learn for so many CPU seconds, when `done` of the run's `total` have gone."""
        start, moves = time.process_time(), int(self.schedule.moves * total**0.5)

        def steps(thread: int) -> None:
            """Threads do not wait for each other's hands, so a gradient may be a step old."""
            while (spent := time.process_time() - start) < seconds:
                self.step(moves, min((done + spent) / total, 1), thread)

        if self._imitation:
            self._imitate(self._imitation, seconds, done / total)
        self.step(moves, done / total)
        with ThreadPoolExecutor(self._threads, "learner") as pool:
            list(pool.map(steps, range(self._threads)))

    def _imitate(self, imitation: Imitation, seconds: float, done: float) -> None:
        network, until = self.network(), time.process_time() + _WATCHING * seconds
        latest = time.monotonic() + 2 * seconds  # the bot may think in another process
        while time.process_time() < until and time.monotonic() < latest:
            imitation.watch_hand(network)
        until = time.process_time() + _FITTING * seconds
        while time.process_time() < until and self._fitted < _MOST_PASSES * imitation.examples:
            self._fitted += imitation.fit(done)

    def step(self, moves: int, done: float, thread: int = 0) -> None:
        """Play about so many moves, and move the weights once. `done` runs from 0 to 1."""
        schedule, weights = self.schedule, self._weights
        self._temperature = self._scale * _between(schedule.temperatures, done)
        lesson = self._play(thread, moves)
        with self._stepping:
            self.hands += int(lesson["hands"])
            # A mean of square roots, so that a few huge pots do not set every decision's scale.
            root, share = self._scale**0.5, max(1 / (weights.steps + 1), 0.01)
            root += share * (lesson["roots"] / lesson["hands"] - root)
            self._scale = max(float(root) ** 2, _LEAST_SCALE)
            if weights.steps == 0:  # these lessons were on no scale
                weights.gradients[:] = 0
            weights.step(_between(schedule.rates, done) * (1 - done), thread)

    def _play(self, thread: int, moves: int) -> Any:
        weights, schedule = self._weights, self.schedule
        game = self._games[weights.steps % len(self._games)]
        lesson = new_lesson(game, self._scale or 1)
        lesson["temperature"], lesson["focus"] = self._temperature, schedule.focus
        lesson["reach"], lesson["floor"] = schedule.reach, schedule.floor
        lesson["spring"] = schedule.spring
        # In self-play, random moves would teach the other seats to expect them.
        lesson["exploring"] = EXPLORING if self._imitation else 0
        rival = self._imitation.model if self._imitation else weights
        sides = game.teams if self._imitation else [range(game.seats)]
        teams = np.array([sum(1 << seat for seat in side) for side in sides])
        tables = (weights.now, rival.now, weights.gradients[thread], weights.used)
        rng = stream(self._seed, "learning", weights.steps, thread)
        means = (tables, *own_notes(game), lesson, rng)
        if not learn(game.template, teams, self._mixed, *means, moves):
            raise CardhallError(f"a hand of {game.name} went on for {MAX_MOVES_A_HAND:,} actions")
        return lesson

    def network(self) -> Network:
        weights = self._weights.learned()
        return Network(self.game, weights, self._temperature, self._scale, self._mixed)

    def arrays(self) -> Arrays:
        """All that `restore` needs."""
        totals = np.array([self._temperature, self._scale, self.hands], float)
        model = self._imitation.model.arrays("model-") if self._imitation else {}
        own = {"totals": totals, "features": feature_digest(self.game)}
        return {**self._weights.arrays(""), **model, **own}

    def restore(self, saved: Archive) -> None:
        check_features(saved, self.game, same_options=True)
        if ("model-rows" in saved.arrays) != bool(self._imitation):
            advice = "leave out --against" if self._imitation else "give the same --against"
            raise saved.refusal(f"this is another kind of run; {advice}")
        self._weights.restore(saved, "")
        if self._imitation:
            self._imitation.model.restore(saved, "model-")
        self._temperature, self._scale, hands = saved.numbers("totals", np.float64, 3).tolist()
        self.hands = int(hands)


def _between(ends: tuple[float, float], done: float) -> float:
    return float(ends[0] * (ends[1] / ends[0]) ** done)
