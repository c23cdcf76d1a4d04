"""`cardhall.train`: choosing the method, and running it."""

import contextlib
import dataclasses
import math
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from cardhall.bots.catalog import built_in_bots
from cardhall.bots.interface import BotLike
from cardhall.bots.loading.entry import Entry
from cardhall.bots.training import Report, Training, checkpoint_of
from cardhall.bots.turns import close
from cardhall.core.catalog import as_game
from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.search.cfr.sampled import SampledTrainer
from cardhall.search.learning.trained import SELF_PLAY
from cardhall.support.archive import reading_archive
from cardhall.support.errors import CardhallError, quoted, whole_number
from cardhall.support.files import write_atomically
from cardhall.training.network_trainer import CurvePoint, NetworkTrainer
from cardhall.training.result import TrainResult, measure_text

_MAX_MINUTES = 1_000_000
_MAX_THREADS = 32  # each has a gradient of its own, and they meet at every step


class Stopped(KeyboardInterrupt):
    """The run was stopped between two steps, and left a checkpoint."""


def train(
    game: str | Game,
    *,
    minutes: float | None = None,
    iterations: int | None = None,
    out: str | os.PathLike[str] | None = None,
    against: BotLike | None = None,
    baseline: BotLike | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    resume: bool = False,
    save_every: float = 60,
    options: Mapping[str, Any] | None = None,
    progress: Report = lambda done, total: None,
    say: Callable[[str], None] = lambda line: None,
    stopping: Callable[[], bool] = lambda: False,
) -> TrainResult:
    """Make a player, and write it to `out`. Each keyword is a flag of `cardhall train`.

    A small game is solved. With `minutes` of CPU time, and by default in a large game, a network
    learns by self-play, or learns to beat the bot `against`. `say` is told each result on the way.

    >>> round(train("kuhn", iterations=2000, out="solved.policy").figures["value"], 3)
    -0.056
    """
    game = as_game(game, **options or {})
    path = Path(out or f"{game.name}.policy")
    if not save_every >= 0:
        raise CardhallError(f"--save-every must be 0 seconds or more, not {save_every}")
    network_flags = {"minutes": minutes, "against": against, "baseline": baseline}
    given = [name for name, value in network_flags.items() if value is not None]
    if given and iterations is not None:
        raise CardhallError(f"--iterations is for CFR, and --{given[0]} for a network; choose one")
    with contextlib.ExitStack() as stack:
        trainer = name = None
        if given or _suits_a_network(game, path, iterations, resume):
            iterations = None if minutes is None else seconds_in(minutes)
            baseline = baseline or against or _usual_baseline(game)
            name = Entry(baseline).name
            threads = min(os.cpu_count() or 1, _MAX_THREADS) if jobs is None else jobs
            trainer = NetworkTrainer(whole_number("jobs", threads, 1, _MAX_THREADS), baseline)
            trainer.on_measure = lambda measure: say(measure_text(game, name, measure))
            with contextlib.redirect_stdout(sys.stderr):
                close(Entry(baseline).make(game, 0))  # a bad bot is refused before the work
                if against is not None:
                    trainer.rival = Entry(against).make(game, seed)
                    stack.callback(close, trainer.rival)
        run = Training(game, path, iterations=iterations, seed=seed, resume=resume, trainer=trainer)
        if trainer:
            trainer.seconds = run.target
        run.prepare(progress)
        if not run.run(save_every=save_every, report=progress, stopping=stopping):
            count = "seconds" if trainer else "iterations"
            raise Stopped(f"Stopped after {run.done:,} of {run.target:,} {count}.")
    made = (run.trainer.method, run.done, run.seed if run.trainer.seeded else None)
    result = TrainResult(game, path, *made, run.trainer.figures())
    return _with_curve(result, name, trainer.curve) if trainer and trainer.curve else result


def seconds_in(minutes: object) -> int:
    if isinstance(minutes, bool) or not isinstance(minutes, int | float):
        minutes = math.nan
    if not 0 < minutes <= _MAX_MINUTES:
        raise CardhallError(f"minutes must be above 0 and at most a million, not {quoted(minutes)}")
    return max(round(60 * minutes), 1)


def _suits_a_network(game: Game, out: Path, iterations: int | None, resume: bool) -> bool:
    if iterations is not None:
        return False
    if resume:
        with reading_archive(checkpoint_of(out), "checkpoint") as (header, _):
            return bool(header["method"] == SELF_PLAY)
    return resolve(game.spec.trainer)(game) is SampledTrainer


def _usual_baseline(game: Game) -> str:
    return next(name for name in ("basic", "tight", "random") if name in built_in_bots(game))


def _with_curve(result: TrainResult, baseline: str | None, curve: list[CurvePoint]) -> TrainResult:
    page = result.policy.with_name(f"{result.policy.name}.html")
    result = dataclasses.replace(result, baseline=baseline, curve=curve, page=page)
    write_atomically(page, result._html())
    return result
