"""A network that learns: by self-play, or against a model of one bot."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.jit.streams import stream
from cardhall.search.learning.adam import Weights
from cardhall.search.learning.declared import new_notes
from cardhall.search.learning.imitation import EXPLORING, Imitation
from cardhall.search.learning.self_play import LESSON, MAX_MOVES_A_HAND, learn
from cardhall.search.learning.trained import Network, check_features, feature_digest
from cardhall.support.archive import Archive, Arrays
from cardhall.support.errors import CardhallError
from cardhall.support.seeds import derive


class Schedule(NamedTuple):
    """How a run cools. Each pair goes from its first to its last, by equal ratios."""

    temperatures: tuple[float, float]
    """As shares of a usual payoff."""
    rates: tuple[float, float]
    focus: float
    floor: float
    """A move's weight in a lesson is `floor + exp(focus * score)`, where the best score is 0."""


PLAIN = Schedule((0.04, 0.005), (0.002, 0.002), 0.5, 0.01)
# Where bluffing pays, cold self-play goes round in circles, and only small steps settle. A small
# game has the time for that; a large one still has much to learn when its run ends.
BLUFFING = Schedule((0.1, 0.015), (0.002, 0.0002), 0.5, 0.01)
SETTLING = Schedule((0.27, 0.027), (0.002, 0.00002), 1.0, 0.0)

_MOVES_A_STEP = 1500  # for each square root of the run's seconds
_LEAST_SCALE = 1e-6
_WATCHING, _FITTING = 0.3, 0.15  # shares of the time against a bot
_MOST_PASSES = 20  # over the bot's choices, which a network would otherwise learn by heart


class Learner:
    """`ask(view)`, if given, is the action of the bot to beat."""

    def __init__(
        self, game: Game, seed: int, *, threads: int = 1, ask: Callable[[View], str] | None = None
    ) -> None:
        self.game, self.hands, self._seed = game, 0, seed
        self.schedule = PLAIN
        if game.branch_on_hands and not ask:
            self.schedule = BLUFFING if game.all_deals() is None else SETTLING
        self._weights = Weights(game, seed, threads)
        self._notes = [(new_notes(game), new_notes(game)) for _ in range(threads)]
        self._imitation = ask and Imitation(game, ask, derive(seed, "imitation"))
        self._scale = self._temperature = 0.0
        self._fitted = 0
        teams = game.teams if ask else [range(game.seats)]
        self._teams = np.array([sum(1 << seat for seat in team) for team in teams])

    def warm_up(self) -> None:
        """Compile, so that a run's clock counts only learning."""
        self._play(0, 0)
        Weights(self.game, 0).step(0)
        if self._imitation:
            self._imitation.watch_hand(self.network())
            self._imitation.fit(0)

    def work(self, seconds: float, done: float, total: float) -> None:
        """Learn for so many CPU seconds, when `done` of the run's `total` have gone."""
        start = time.process_time()

        def spent() -> float:
            return time.process_time() - start

        if self._imitation:
            self._imitate(self._imitation, seconds, done / total)
        moves = int(_MOVES_A_STEP * total**0.5 / (1 if self.schedule == PLAIN else 5))
        with ThreadPoolExecutor(len(self._notes), "learner") as pool:
            each = map if len(self._notes) == 1 else pool.map
            while True:
                self.step(moves, min((done + spent()) / total, 1), each)
                if spent() >= seconds:
                    return

    def _imitate(self, imitation: Imitation, seconds: float, done: float) -> None:
        network, until = self.network(), time.process_time() + _WATCHING * seconds
        latest = time.monotonic() + 2 * seconds  # the bot may think in another process
        while time.process_time() < until and time.monotonic() < latest:
            imitation.watch_hand(network)
        until = time.process_time() + _FITTING * seconds
        while time.process_time() < until and self._fitted < _MOST_PASSES * imitation.examples:
            self._fitted += imitation.fit(done)

    def step(self, moves: int, done: float, each: Callable[..., Any] = map) -> None:
        """Play about so many moves, and move the weights once. `done` runs from 0 to 1."""
        threads, steps = len(self._notes), self._weights.steps + 1
        self._temperature = self._scale * _between(self.schedule.temperatures, done)
        lessons = list(each(self._play, range(threads), [moves // threads] * threads))
        hands, roots = (sum(lesson[name] for lesson in lessons) for name in ("hands", "roots"))
        self.hands += int(hands)
        # A mean of square roots, so that a few huge pots do not set the scale of every decision.
        root = self._scale**0.5 + (roots / hands - self._scale**0.5) * max(1 / steps, 0.01)
        self._scale = max(float(root) ** 2, _LEAST_SCALE)
        if steps == 1:  # these lessons were on no scale
            self._weights.gradients[:] = 0
        self._weights.step(_between(self.schedule.rates, done) * (1 - done))

    def _play(self, thread: int, moves: int) -> Any:
        game, weights, lesson = self.game, self._weights, np.zeros(1, LESSON)[0]
        lesson["scale"], lesson["even"] = self._scale or 1, game.even_payoff
        lesson["temperature"] = self._temperature
        lesson["focus"], lesson["floor"] = self.schedule.focus, self.schedule.floor
        # In self-play, random moves would teach the other seats to expect them.
        lesson["exploring"] = EXPLORING if self._imitation else 0
        rival = self._imitation.model if self._imitation else weights
        tables = (weights.now, rival.now, weights.gradients[thread], weights.used)
        rng = stream(self._seed, "learning", weights.steps, thread)
        if not learn(game.template, self._teams, tables, *self._notes[thread], lesson, rng, moves):
            raise CardhallError(f"a hand of {game.name} went on for {MAX_MOVES_A_HAND:,} actions")
        return lesson

    def network(self) -> Network:
        return Network(self.game, self._weights.learned(), self._temperature, self._scale)

    def arrays(self) -> Arrays:
        """All that `restore` needs."""
        totals = np.array([self._temperature, self._scale, self.hands], float)
        model = self._imitation.model.arrays("model-") if self._imitation else {}
        own = {"totals": totals, "features": feature_digest(self.game)}
        return {**self._weights.arrays(""), **model, **own}

    def restore(self, saved: Archive) -> None:
        check_features(saved, self.game)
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
