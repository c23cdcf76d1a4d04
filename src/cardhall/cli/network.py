"""Flags that the network commands share."""

from typing import Annotated

import typer

Password = Annotated[
    str | None,
    typer.Option(envvar="CARDHALL_PASSWORD", help="The server's password, to sit or to create."),
]
Origins = Annotated[
    list[str] | None,
    typer.Option(
        "--origin", metavar="URL", help="The server's public URL behind a proxy; repeatable."
    ),
]
Hands = Annotated[int | None, typer.Option("--hands", help="End the table after this many hands.")]
