"""The calculator's answer, and how it is shown."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

from cardhall.core.cards import Card, cards_text
from cardhall.poker.equities.plans import Totals
from cardhall.poker.equities.showdown import OUTCOMES, SQUARES
from cardhall.poker.evaluator.categories import CATEGORIES
from cardhall.poker.ranges.range import short
from cardhall.support.tables import text_table
from cardhall.support.templates import notebook_html

Table = list[list[str]]


@dataclasses.dataclass(frozen=True, repr=False)
class Equity:
    """Fractions, one for each player. `ties` are split pots; `equities` count their share."""

    players: tuple[str, ...]
    """Each player's cards or range, as text."""
    board: tuple[Card, ...]
    dead: tuple[Card, ...]
    """Cards that are out of the deck."""
    equities: tuple[float, ...]
    wins: tuple[float, ...]
    """How often each player wins the whole pot."""
    ties: tuple[float, ...]
    stderr: tuple[float, ...]
    """The standard error of each equity. It is 0 when exact."""
    categories: tuple[dict[str, float], ...]
    """How often each player ends with each category of hand."""
    exact: bool
    """Whether every deal was counted."""
    trials: int
    """The showdowns that were counted or sampled."""
    seed: int | None
    """What repeats a sample. None when exact."""
    game: str = "holdem"
    """Such as "omaha-5-hi-lo"."""
    highs: tuple[float, ...] | None = None
    """In hi-lo, how often each player wins or shares the high."""
    lows: tuple[float, ...] | None = None
    """In hi-lo, how often each player wins or shares a low."""

    @property
    def scoops(self) -> tuple[float, ...]:
        """Hi-lo's word for `wins`."""
        return self.wins

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        fields = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in vars(self).items()
            if value or name not in ("highs", "lows")
        }
        if self.lows:
            fields["scoops"] = list(self.scoops)
        return fields | {"board": list(map(str, self.board)), "dead": list(map(str, self.dead))}

    def __repr__(self) -> str:
        shares = zip(self.players, self.equities, strict=True)
        listing = ", ".join(f"{short(player)} {share:.2%}" for player, share in shares)
        return f"<Equity {listing}; {self._method()}>"

    def __str__(self) -> str:
        tables = (text_table(rows, gap=2) for rows in self._tables())
        return "\n\n".join([self._heading(), *tables])

    def _repr_html_(self) -> str:
        return notebook_html([self._heading(), *self._tables()])

    def _method(self) -> str:
        plural = "s" * (self.trials != 1)
        if self.exact:
            return f"exact, {self.trials:,} showdown{plural}"
        return f"sampled, {self.trials:,} trial{plural}, seed {self.seed}"

    def _heading(self) -> str:
        parts = [] if self.game == "holdem" else [self.game]
        parts.append(f"board {cards_text(self.board)}" if self.board else "before the flop")
        parts += [f"dead {cards_text(self.dead)}"] * bool(self.dead)
        return " · ".join([*parts, self._method()])

    def _tables(self) -> list[Table]:
        columns = {"equity": self.equities, "win": self.wins, "tie": self.ties}
        if self.highs and self.lows:
            halves = {"scoop": self.scoops, "high": self.highs, "low": self.lows}
            columns = {"equity": self.equities, **halves}
        shares = [["player", *columns] + ["std. error"] * (not self.exact)]
        for index, player in enumerate(self.players):
            row = [_percent(column[index]) for column in columns.values()]
            row += [f"{self.stderr[index]:.3%}"] * (not self.exact)
            shares.append([short(player), *row])
        width = max(7, 64 // len(self.players))
        endings = [["ends with", *(short(player, width) for player in self.players)]]
        for name in self.categories[0]:
            if any(each[name] for each in self.categories):
                endings.append([name, *(_percent(each[name]) for each in self.categories)])
        return [shares, endings]


def summarise(
    players: tuple[str, ...],
    board: tuple[Card, ...],
    dead: tuple[Card, ...],
    totals: Totals,
    trials: int,
    seed: int | None,
) -> Equity:
    """Without a seed, the totals are those of every deal."""
    rows, end = totals.tolist(), OUTCOMES + len(totals) + 1
    weight = sum(rows[0][OUTCOMES:end])
    return Equity(
        players,
        board,
        dead,
        equities=tuple(share_of_pot(row[OUTCOMES:end]) for row in rows),
        wins=tuple(row[OUTCOMES + 1] / weight for row in rows),
        ties=tuple(sum(row[OUTCOMES + 2 : end]) / weight for row in rows),
        stderr=(0.0,) * len(rows) if seed is None else standard_errors(rows, trials),
        categories=tuple(map(category_shares, rows)),
        exact=seed is None,
        trials=trials,
        seed=seed,
    )


def category_shares(row: Sequence[float]) -> dict[str, float]:
    weight = sum(row[:OUTCOMES])
    return {name: part / weight for name, part in zip(CATEGORIES, row, strict=False)}


def standard_errors(rows: list[list[float]], trials: int) -> tuple[float, ...]:
    """Of each player's weighted mean share of the pot."""
    errors = []
    for row in rows:
        outcomes = row[OUTCOMES : OUTCOMES + len(rows) + 1]
        squares = row[SQUARES : SQUARES + len(outcomes)]
        if not any(squares):  # trials of weight 1 are not counted a second time
            squares = outcomes
        mean = share_of_pot(outcomes)
        spread = squares[0] * mean**2
        for ways in range(1, len(outcomes)):
            spread += squares[ways] * (1 / ways - mean) ** 2
        # One trial says nothing of the spread; a share of a pot has at most this much.
        errors.append(
            math.sqrt(spread * trials / (trials - 1)) / sum(outcomes) if trials > 1 else 0.5
        )
    return tuple(errors)


def share_of_pot(outcomes: list[float]) -> float:
    return sum(outcomes[ways] / ways for ways in range(1, len(outcomes))) / sum(outcomes)


def _percent(fraction: float) -> str:
    """Never rounds the possible to 0% or the uncertain to 100%."""
    if 0 < fraction < 0.00005:
        return "<0.01%"
    return ">99.99%" if 0.99995 <= fraction < 1 - 1e-12 else f"{fraction:.2%}"
