"""The entry point: the list of commands, and how every one of them fails."""

import atexit
import gc
import io
import logging
import os
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

import cardhall
from cardhall.cli.common import INTERRUPTED
from cardhall.cli.compiling import NOTICE
from cardhall.support.errors import CardhallError

# In the order of `--help`. Each is the function `command`, or the group `app`, of a module here.
COMMANDS = (
    "new",
    "match",
    "play",
    "tournament",
    "contest",
    "check",
    "list",
    "replay",
    "report",
    "export",
    "equity",
    "solve",
    "flops",
    "drill",
    "preflop",
    "push-fold",
    "icm",
    "review",
    "leaks",
    "serve",
    "backup",
    "host",
    "join",
    "serve-bot",
    "train",
    "exploit",
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _name in COMMANDS:
    _module = import_module(f"cardhall.cli.{_name.replace('-', '_')}")
    if hasattr(_module, "app"):
        app.add_typer(_module.app, name=_name)
    else:
        app.command(_name, cls=getattr(_module, "Command", None))(_module.command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"cardhall {cardhall.__version__}")
        raise typer.Exit


@app.callback()
def _cardhall(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """An arena for card-game AI. Start with: cardhall new mybot.py"""


def run(commands: typer.Typer) -> None:
    """Run a command line. Exit status: 0 done, 1 a check failed, 2 bad input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in a code page that lacks most names' letters.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")
    compiling = logging.getLogger("cardhall.compile")
    compiling.setLevel(logging.INFO)
    compiling.propagate = False
    compiling.addHandler(NOTICE)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its thread pool only slows the start
    try:
        sys.exit(commands(standalone_mode=False))
    except CardhallError as error:
        _refuse(str(error))
    except typer.Abort:
        sys.exit(INTERRUPTED)
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer keeps its class of usage errors private
            raise
        _refuse(error.format_message())


def _refuse(reason: str) -> NoReturn:
    # With no arguments at all, the reason is the whole help.
    print(reason if reason.startswith("Usage:") else f"error: {reason}", file=sys.stderr)
    sys.exit(2)


def main() -> None:
    # Importing Numba makes a great many objects, which the collector would visit again and
    # again, and once more at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    run(app)
