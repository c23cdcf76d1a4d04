"""`cardhall train`."""

import contextlib
import json
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from cardhall.cli.common import INTERRUPTED, GameArgument, GameOptions, Json, Seed, option_values
from cardhall.support.words import say

_SECONDS_BETWEEN_LINES = 30


def command(
    name: GameArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write. [default: GAME.policy]")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(help="Learn a network for this much CPU time in all.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="BOT", help="Learn to beat this bot, not by self-play.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="BOT", help="Measure the network against this bot.")
    ] = None,
    iterations: Annotated[
        int | None, typer.Option(help="Run CFR for so many in all. The default suits the game.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", help="Cores for a network; all by default.")
    ] = None,
    seed: Seed = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the checkpoint.")] = False,
    save_every: Annotated[
        float, typer.Option(metavar="SECONDS", help="The time between checkpoints.")
    ] = 60,
    options: GameOptions = None,
    as_json: Json = False,
) -> None:
    """Make a player: solve a small game, or learn any by self-play. It plays as policy:FILE."""
    from cardhall.terminal.progress import progress_bar
    from cardhall.training.train import Stopped, train

    try:
        with progress_bar("training") as report, _catching_interrupts() as interrupted:
            result = train(
                name,
                minutes=minutes,
                iterations=iterations,
                out=out,
                against=against,
                baseline=baseline,
                seed=seed,
                jobs=jobs,
                resume=resume,
                save_every=save_every,
                options=option_values(options),
                progress=report if sys.stderr.isatty() else _progress_lines(),
                say=say,
                stopping=interrupted,
            )
    except Stopped as stop:
        print(f"{stop} To go on, run the same command with --resume.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    print(json.dumps(result.to_dict()) if as_json else result)


def _progress_lines() -> Callable[[float, float], None]:
    """For a log file, where a bar is no use."""
    last = time.monotonic()

    def report(done: float, total: float) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            print(f"{done / total:.0%} done", file=sys.stderr, flush=True)
            last = time.monotonic()

    return report


@contextlib.contextmanager
def _catching_interrupts() -> Iterator[Callable[[], bool]]:
    """Ctrl-C or a polite kill ends the run between iterations, where it can be saved."""
    caught = threading.Event()
    signals = (signal.SIGINT, signal.SIGTERM)
    before = [signal.signal(number, lambda *_: caught.set()) for number in signals]
    try:
        yield caught.is_set
    finally:
        for number, handler in zip(signals, before, strict=True):
            signal.signal(number, handler)
