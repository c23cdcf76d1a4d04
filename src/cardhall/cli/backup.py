"""`cardhall backup`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cardhall.cli.common import Json
from cardhall.cli.network import DEFAULT_STORE, StoreFile
from cardhall.support.errors import printable
from cardhall.support.words import plural


def command(
    copy: Annotated[Path, typer.Argument(metavar="COPY", help="The new file to write.")],
    store: StoreFile = DEFAULT_STORE,
    as_json: Json = False,
) -> None:
    """Copy a lobby's store safely, even while it runs."""
    from cardhall.net.server.backup import backup

    tables = backup(copy, store=store)
    words = f"Copied {plural(tables, 'table')} to {printable(str(copy))}"
    print(json.dumps({"copy": str(copy), "tables": tables}) if as_json else words)
