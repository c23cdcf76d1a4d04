"""A learner as the trainer of a run, which is measured against a baseline as it goes."""

import contextlib
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cardhall.arena.match import match
from cardhall.arena.stats.intervals import Estimate
from cardhall.bots.interface import Bot, BotLike
from cardhall.bots.training import Report
from cardhall.bots.turns import ask, play_answer
from cardhall.core.catalog import game_description
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.search.learning.learner import Learner
from cardhall.search.learning.trained import SELF_PLAY
from cardhall.support.archive import Archive, Arrays, write_archive
from cardhall.support.seeds import derive

USUAL_MINUTES = 10
_MEASURES = 8
_MEASURING = 0.05  # as a share of the time spent learning, but at least a second a measure
_FIRST_DEALS, _MOST_DEALS = 30, 100_000


class CurvePoint(NamedTuple):
    """A point of a learning curve: the result against the baseline after so many CPU seconds."""

    seconds: float
    mean: float
    low: float
    high: float


def result_against(game: Game, policy: Path, rival: BotLike, deals: int, seed: int) -> Estimate:
    """The policy has one seat, or one team, and the rival all the others."""
    bots = [f"learned=policy:{policy}", *[rival] * max(len(game.teams) - 1, 1)]
    found = match(game, bots, deals=deals, seed=seed).bots[0]
    return Estimate(found.mean, found.low, found.high)


@dataclass
class NetworkTrainer:
    """Its iterations are CPU seconds. `rival` is the bot to beat, or None for self-play."""

    threads: int
    baseline: BotLike | None
    rival: Bot | None = None
    on_measure: Callable[[CurvePoint], None] = lambda measure: None
    seconds: int = 60 * USUAL_MINUTES
    curve: list[CurvePoint] = field(default_factory=list)

    method, seeded, batch, usual_iterations = SELF_PLAY, True, 1, 60 * USUAL_MINUTES

    def __call__(
        self, game: Game, seed: int, saved: Archive | None, report: Report
    ) -> "NetworkTrainer":
        self._game, self._seed, self._deals = game, seed, _FIRST_DEALS
        asking = None if self.rival is None else self._ask
        self._learner = Learner(game, seed, threads=self.threads, ask=asking)
        if saved:
            self._learner.restore(saved)
            points = saved.array("curve", np.float64, None, len(CurvePoint._fields))
            self.curve = [CurvePoint(*point) for point in points.tolist()]
        self._learner.warm_up()
        return self

    def _ask(self, view: View) -> str:
        """As in a match, a fault counts as the safe action."""
        assert self.rival is not None
        with contextlib.redirect_stdout(sys.stderr):
            answer = ask(self.rival.act, view)
        if answer in view.legal:
            return str(answer)
        state = self._game.sample(view, seed=0)
        return self._game.default_action(view) if play_answer(state, answer) else state.actions[-1]

    def advance(self, done: int, until: int) -> None:
        self._learner.work(until - done, done, self.seconds)
        due = _MEASURES * until // self.seconds > _MEASURES * done // self.seconds
        if due and self.baseline is not None:
            self._measure(self.baseline, until)

    def _measure(self, baseline: BotLike, seconds: int) -> None:
        start, seed = time.monotonic(), derive(self._seed, "measure", seconds)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "learned.policy")
            header = game_description(self._game) | {"method": self.method, "iterations": seconds}
            write_archive(path, "policy", header, self.policy())
            found = result_against(self._game, path, baseline, self._deals, seed)
        self.curve.append(CurvePoint(seconds, found.mean, found.low, found.high))
        self.on_measure(self.curve[-1])
        room = max(_MEASURING * self.seconds / _MEASURES, 1) / (time.monotonic() - start)
        self._deals = int(np.clip(self._deals * room, _FIRST_DEALS, _MOST_DEALS))

    def checkpoint(self) -> Arrays:
        curve = np.array(self.curve, float).reshape(-1, len(CurvePoint._fields))
        return {**self._learner.arrays(), "curve": curve}

    def policy(self) -> Arrays:
        return self._learner.network().arrays()

    def figures(self) -> dict[str, float]:
        return {"hands": self._learner.hands}
