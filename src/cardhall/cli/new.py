"""`cardhall new`."""

from pathlib import Path
from typing import Annotated

import typer

from cardhall.cli.compiling import compile_ahead
from cardhall.support.errors import CardhallError, printable
from cardhall.support.files import explaining


def command(
    file: Annotated[Path, typer.Argument(metavar="NAME.py", help="The file to create.")],
    game: Annotated[str, typer.Option(help="The game that it will play.")] = "holdem",
) -> None:
    """Start a bot: write a small working one to edit."""
    from cardhall.bots.starter import starter
    from cardhall.core import catalog

    source, rival = starter(catalog.game(game))
    if file.suffix.lower() != ".py":
        file = Path(f"{file}.py")
    if file.exists():
        raise CardhallError(f"{printable(str(file))} exists already; choose another name")
    with explaining("write", file):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source, encoding="utf-8")
    shown = f'"{file}"' if " " in str(file) else file
    print(f"Wrote {file}. See how good it is:\n\n  cardhall match {game} {shown} {rival}")
    compile_ahead(game)
