"""Arguments that several commands share, so that one idea has one flag."""

from pathlib import Path
from typing import Annotated

import typer

from cardhall.support.errors import CardhallError, quoted

INTERRUPTED = 130
"""The exit status after Ctrl-C."""

GameArgument = Annotated[
    str, typer.Argument(metavar="GAME", help="A name from `cardhall list`, or a game's .py file.")
]
GameOptions = Annotated[
    list[str] | None,
    typer.Option("--option", "-o", metavar="KEY=VALUE", help="An option of the game; repeatable."),
]
OwnGame = Annotated[
    str | None, typer.Option("--game", metavar="FILE.py", help="The file of a game of your own.")
]
RecordPaths = Annotated[
    list[Path],
    typer.Argument(metavar="PATH", help="Runs' folders, hand logs, PHH, sites' histories or zips."),
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of files that are not Unicode, such as cp1250.")
]
Seed = Annotated[int | None, typer.Option("--seed", help="The same seed gives the same result.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Host = Annotated[str, typer.Option("--host", help="The address to listen on.")]
Port = Annotated[int, typer.Option("--port", help="The port to listen on; 0 picks a free one.")]


def option_values(pairs: list[str] | None) -> dict[str, str]:
    """The `-o` pairs as keywords. Games and tables read the text themselves."""
    values = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise CardhallError(f"an option is written key=value, not {quoted(pair)}")
        values[key.strip().lower().replace("-", "_")] = value.strip()
    return values


def numbers(what: str, *texts: str) -> list[float]:
    """The numbers in texts such as "50,30,20"."""
    found = []
    for word in " ".join(texts).replace(",", " ").split():
        if word[0] == "0" and word[1:2].isdigit():
            raise CardhallError(f"a comma parts the {what}, so write 5000 and not 5,000")
        try:
            found.append(float(word))
        except ValueError:
            raise CardhallError(f"the {what} are numbers, not {quoted(word)}") from None
    return found
