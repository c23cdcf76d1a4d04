"""`cardhall icm`."""

import json
from typing import Annotated

import typer

from cardhall import poker
from cardhall.cli.common import Json, numbers


def command(
    stacks: Annotated[list[str], typer.Argument(metavar="STACK", help="Each player's chips.")],
    prizes: Annotated[str, typer.Option(metavar="LIST", help="From the first place: 50,30,20.")],
    trials: Annotated[
        int | None, typer.Option(metavar="N", help="Orders to sample, past 20 players.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same samples.")] = 0,
    as_json: Json = False,
) -> None:
    """What each stack is worth in a tournament's prizes."""
    from cardhall.support.tables import text_table

    chips, paid = numbers("stacks", *stacks), numbers("prizes", prizes)
    shares = poker.icm(chips, prizes=paid, trials=trials, seed=seed)
    if as_json:
        print(json.dumps({"stacks": chips, "prizes": paid} | shares.to_dict()))
        return
    rows = [["player", "stack", "of the chips", "worth", "of the prizes"]]
    total, pool = sum(chips), sum(paid)
    for at, (stack, share, error) in enumerate(zip(chips, shares, shares.errors, strict=True), 1):
        worth = f"{share:,.4f} ± {error:,.4f}" if shares.trials else f"{share:,.4f}"
        rows.append(
            [str(at), f"{stack:,.15g}", f"{stack / total:.2%}", worth, f"{share / pool:.2%}"]
        )
    print(text_table(rows))
    if shares.trials:
        print(f"Sampled from {shares.trials:,} finishing orders, with 95% intervals.")
