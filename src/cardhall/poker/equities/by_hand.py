"""The equity of each starting hand within a range."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from cardhall.core.cards import RANKS, Cards
from cardhall.poker.equities.calculator import Progress, equity
from cardhall.poker.equities.results import Equity
from cardhall.poker.equities.spots import (
    ImpossibleDeal,
    Player,
    listed_players,
    read_cards,
    read_spot,
)
from cardhall.poker.ranges.combos import CELL_NAMES, COMBO_CELLS
from cardhall.poker.ranges.range import range_of, short
from cardhall.support.errors import checked_number
from cardhall.support.seeds import checked_seed, fresh_seed
from cardhall.support.tables import text_table

Grid: TypeAlias = list[list[float | None]]


@dataclass(frozen=True, repr=False)
class EquityGrid:
    """How each starting hand of one player's range does against the other players."""

    player: str
    """That player's range."""
    equities: dict[str, float]
    """By starting hand, such as "AKs": the mean over its combinations that can be dealt."""
    stderr: float
    """The largest standard error of any hand; 0 if every deal was counted."""
    seed: int | None
    """Of the sampling, if there was any."""

    def grid(self) -> Grid:
        """The equities as 13 rows, aces first and suited above the pairs; None for other hands."""
        cells = [self.equities.get(name) for name in CELL_NAMES]
        return [cells[start : start + 13] for start in range(0, len(cells), 13)]

    def to_dict(self) -> dict[str, Any]:
        """The fields and the grid, as JSON can hold them."""
        return vars(self) | {"grid": self.grid()}

    def __repr__(self) -> str:
        return f"<EquityGrid {short(self.player)}: {len(self.equities)} hands>"

    def __str__(self) -> str:
        method = "exact"
        if self.seed is not None:
            method = f"sampled, std. error at most {self.stderr:.2%}, seed {self.seed}"
        rows = [
            [rank, *("." if cell is None else f"{100 * cell:.1f}" for cell in row)]
            for rank, row in zip(RANKS[::-1], self.grid(), strict=True)
        ]
        table = text_table([["", *(rank.rjust(4) for rank in RANKS[::-1])], *rows], gap=2)
        heading = f"equity, in %, within {short(self.player)} (suited above the diagonal)"
        return f"{heading} · {method}\n{table}"


def equity_grid(
    players: Iterable[Player],
    *,
    board: Cards = "",
    dead: Cards = "",
    exact: bool | None = None,
    seed: int | None = None,
    threads: int | None = None,
    max_seconds: float | None = None,
    progress: Progress | None = None,
) -> EquityGrid:
    """The equity of each starting hand that the first player may hold.

    The arguments are those of `equity`. `max_seconds` is shared among the hands.

    >>> equity_grid(["AA,22", "KK"], board="Js7s3d9c4h").equities
    {'AA': 1.0, '22': 0.0}
    """
    first, *others = listed_players(players)
    shown, gone = read_cards("the board", board), read_cards("the dead cards", dead)
    spot = read_spot([first, *others], shown, gone)
    weights = spot.all_ranges()[0]
    cells = np.unique(COMBO_CELLS[weights > 0]).tolist()
    seconds = None if exact and max_seconds is None else 3.0
    if max_seconds is not None:
        seconds = checked_number("max_seconds", max_seconds, 1e-3, 86_400)
    options: dict[str, Any] = {"board": shown, "dead": gone, "threads": threads}
    options["seed"] = seed = fresh_seed() if seed is None else checked_seed(seed)
    equity([first, *others], **options, trials=1)  # refuses ranges that cannot be dealt together

    results: dict[str, Equity] = {}
    for done, cell in enumerate(cells, 1):
        lineup = [range_of(weights * (cell == COMBO_CELLS), CELL_NAMES[cell]), *others]
        with contextlib.suppress(ImpossibleDeal):
            share = seconds and seconds / len(cells)
            results[CELL_NAMES[cell]] = equity(lineup, **options, exact=exact, max_seconds=share)
        if progress:
            progress(done / len(cells))
    return EquityGrid(
        spot.labels[0],
        {name: result.equities[0] for name, result in results.items()},
        max((result.stderr[0] for result in results.values()), default=0.0),
        None if all(result.exact for result in results.values()) else seed,
    )
