"""What `match` and `tournament` share: their flags, and showing a result."""

import contextlib
import gc
import inspect
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from cardhall.arena.settings import RunSettings
from cardhall.cli.common import INTERRUPTED, GameOptions, Seed
from cardhall.support.errors import Interrupted

CLOCK_SECONDS = 5.0
HALTED = 3

Jobs = Annotated[int, typer.Option("--jobs", "-j", help="How many processes share the work.")]
Concurrency = Annotated[
    int, typer.Option("--concurrency", help="Hands in play at once, for bots that wait.")
]
Sandbox = Annotated[
    bool, typer.Option("--sandbox", help="Confine users' bots: no files but their own, no network.")
]
Clock = Annotated[float, typer.Option("--clock", help="Seconds for each move; 0 for no limit.")]
Cluster = Annotated[
    str | None, typer.Option("--cluster", metavar="tcp://HOST:PORT", help="A Dask scheduler.")
]


def _flag(kind: Any, *names: str, help: str, metavar: str | None = None) -> Any:
    return Annotated[kind, typer.Option(*names, help=help, metavar=metavar)]


# By the name of the setting, in the order of `--help`.
_FLAGS = {
    "against": _flag(
        list[str] | None, metavar="BOT...", help="A gauntlet: the bots meet only these opponents."
    ),
    "field": _flag(bool, "--field", help="With --against: each bot sits alone among them all."),
    "confirm": _flag(bool, help="With --against: try the winner again, on fresh deals."),
    "deals": _flag(int | None, help="How many deals. Default: 1000."),
    "games": _flag(
        int | None, help="Play this many whole games instead: freezeouts, euchre to 10."
    ),
    "seed": Seed,
    "jobs": Jobs,
    "concurrency": Concurrency,
    "options": GameOptions,
    "adjust": _flag(bool, "--adjust", help="Also estimate with less luck."),
    "until_decided": _flag(
        bool, "--until-decided", help="Stop when the first two bots are told apart."
    ),
    "margin": _flag(float | None, help="For --until-decided: the least lead that matters."),
    "error": _flag(float, help="For --until-decided: the chance of a wrong verdict."),
    "duplicate": _flag(
        bool | None,
        "--duplicate/--independent",
        help="Play each deal from every seat (the default, but for remote bots), or once.",
    ),
    "block": _flag(int | None, help="Deals before bots start afresh, for bots that learn."),
    "strict": _flag(bool, "--strict", help="Stop at the first fault."),
    "isolate": _flag(bool, help="Run each bot in a process of its own."),
    "sandbox": Sandbox,
    "clock": Clock,
    "restarts": _flag(int, help="A bot that times out or dies more often forfeits."),
    "patience": _flag(float, help="Seconds to wait out a bot's outage; 0 counts it as a crash."),
    "out": _flag(Path | None, help="A folder for the hands and the result."),
    "log": _flag(bool, help="Keep every hand in the run's folder."),
    "resume": _flag(bool, "--resume", help="Go on with the run in --out."),
    "cluster": Cluster,
}


def with_flags(settings: type[RunSettings]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command a flag for each of these settings. It gets them as keywords."""
    defaults = vars(settings(clock=CLOCK_SECONDS))
    keyword = inspect.Parameter.KEYWORD_ONLY
    flags = [
        inspect.Parameter(name, keyword, default=defaults[name], annotation=flag)
        for name, flag in _FLAGS.items()
        if name in defaults
    ]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        game, bots, as_json, _ = inspect.signature(command).parameters.values()
        vars(command)["__signature__"] = inspect.Signature([game, bots, *flags, as_json])
        return command

    return decorate


def carry_out(label: str, work: Callable[..., Any], as_json: bool) -> Any:
    """Call `work(progress=...)`, and print its result, even one that Ctrl-C cut short."""
    from cardhall.bots.process.pool import ending_descendants
    from cardhall.terminal.progress import progress_bar

    # Spares the exit a walk through all of Numba. Not later: bots' objects must be finalised.
    gc.freeze()
    try:
        with progress_bar(label) as update, _printing_to_stderr(), ending_descendants():
            result = work(progress=update)
    except Interrupted as interruption:
        result = interruption.result
    print(json.dumps(result.to_dict()) if as_json else result)
    return result


def leave_if_interrupted(result: Any, out: Path | None, *more: str) -> None:
    """By Ctrl-C, or for want of a service or of tokens."""
    if result.stopped not in (None, "fault", "decided"):
        if out:
            again = [word for word in sys.argv[1:] if word != "--resume"]
            print(f"Go on with: {command_line(*again, *more, '--resume')}", file=sys.stderr)
        raise typer.Exit(INTERRUPTED if result.stopped == "interrupted" else HALTED)


def command_line(*words: object) -> str:
    join = shlex.join if os.name == "posix" else subprocess.list2cmdline
    return join(["cardhall", *map(str, words)])


@contextlib.contextmanager
def _printing_to_stderr() -> Iterator[None]:
    """Keep what bots print, even from C, out of the result."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)
