"""`cardhall push-fold`."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from cardhall import poker
from cardhall.cli import preflop
from cardhall.cli.common import Json

if TYPE_CHECKING:
    from cardhall.poker import PushFold


def command(
    stack: Annotated[
        list[str],
        typer.Argument(
            metavar="STACK",
            help="In big blinds: one for heads-up, or one a seat from under the gun.",
        ),
    ],
    seats: preflop.Seats = None,
    ante: preflop.Ante = None,
    bb_ante: preflop.BigBlindAnte = None,
    prizes: preflop.Prizes = None,
    node: preflop.NodePath = "",
    hands: preflop.Hands = None,
    as_json: Json = False,
) -> None:
    """Solve hold'em's all-in or fold, for chips or prizes."""
    table = preflop.table_options(" ".join(stack), prizes, seats=seats, ante=ante, bb_ante=bb_ante)
    listed = preflop.listed_hands(hands)
    chart = poker.push_fold(**table)
    if len(chart.positions) > 2 or node or hands or prizes:
        preflop.show(chart, node, listed, as_json)
    elif as_json:
        print(json.dumps(chart.to_dict()))
    else:
        _show_heads_up(chart)


def _show_heads_up(chart: "PushFold") -> None:
    import numpy as np

    from cardhall.terminal.strategy import show_grid

    gain = f"the small blind gains {chart.value:+.3f} a hand"
    print(f"{chart.stack:g} big blinds · ante {chart.ante:g} · {gain}")
    for heading, action, hands in (
        ("The small blind pushes", "push", chart.push),
        ("The big blind calls with", "call", chart.call),
    ):
        print(f"\n{heading} {hands.share:.1%} of hands")
        chances = np.ravel(hands.grid())
        show_grid(["fold", action], np.array([1 - chances, chances]))
