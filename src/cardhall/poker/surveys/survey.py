"""What a spot's flops came to, as rows, a sheet and a page."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cardhall.poker.surveys.subsets import FLOPS
from cardhall.support.files import write_atomically
from cardhall.support.templates import render
from cardhall.support.words import plural


@dataclass(frozen=True)
class Survey:
    """One spot over many flops. `poker.flops` makes one."""

    spot: dict[str, Any]
    """The arguments of `poker.solve`, but for the board."""
    rows: list[dict[str, Any]]
    """For each flop: its `flop`, `weight`, `textures` and `figures`, the last by column."""
    notes: list[str]
    """How far to trust it."""

    def by_texture(self) -> list[dict[str, Any]]:
        """The weighted means of all the flops, and then of each group, such as "two-tone"."""
        groups = {"all flops": self.rows}
        for way in self.rows[0]["textures"]:
            for row in self.rows:
                groups.setdefault(row["textures"][way], []).append(row)
        return [
            {
                "texture": name,
                "flops": len(rows),
                "weight": sum(row["weight"] for row in rows),
                "figures": {column: _mean(rows, column) for column in rows[0]["figures"]},
            }
            for name, rows in groups.items()
        ]

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "spot": self.spot,
            "notes": self.notes,
            "by_flop": self.rows,
            "by_texture": self.by_texture(),
        }

    def cells(self, *, by_flop: bool) -> list[list[str]]:
        """A table of text, with its heading."""
        keys = ["flop"] if by_flop else ["texture", "flops"]
        table = [[*keys, "weight", *self.rows[0]["figures"]]]
        for row in self.rows if by_flop else self.by_texture():
            table.append([*(str(row[key]) for key in keys), f"{row['weight']:.{1 + by_flop}%}"])
            table[-1] += [_text(column, figure) for column, figure in row["figures"].items()]
        return table

    def write(self, folder: Path) -> None:
        """Write `flops.csv`, `textures.csv` and `flops.html`."""
        for name, rows in (("flops.csv", self.rows), ("textures.csv", self.by_texture())):
            write_atomically(folder / name, _sheet(rows, self.spot["estimate"]))
        figures = [[*row["figures"].values()] for row in (*self.by_texture(), *self.rows)]
        sizes = ("pot", "stack", "bets", "raises", "leads", "max_raises", "rake", "rake_cap")
        page = render(
            "poker/surveys/survey.html",
            title=f"One spot over {plural(len(self.rows), 'flop')} of {FLOPS:,}",
            notes=self.notes,
            spot={name: self.spot[name] for name in ("oop", "ip", *sizes) if self.spot[name]},
            tables={"By texture": self.cells(by_flop=False), "By flop": self.cells(by_flop=True)},
            shades=_shades(figures),
        )
        write_atomically(folder / "flops.html", page)


def _mean(rows: Sequence[dict[str, Any]], column: str) -> float | None:
    known = [row for row in rows if row["figures"][column] is not None]
    figures, weights = [row["figures"][column] for row in known], [row["weight"] for row in known]
    return float(np.average(figures, weights=weights)) if known else None


def _text(column: str, figure: float | None) -> str:
    if figure is None:
        return "-"
    if column == "exploitability":
        return f"{figure:.2%}"
    return f"{figure:z,.2f}" if column.endswith("value") else f"{figure:.1%}"


def _shades(figures: Sequence[Sequence[float | None]]) -> list[list[int]]:
    """From -60 to 60: how far each figure lies from the first row's, within its column."""
    table = np.array(figures, float)
    gaps = np.nan_to_num(table - table[0])
    shades: list[list[int]] = (
        (60 * gaps / np.maximum(abs(gaps).max(axis=0), 0.1)).astype(int).tolist()
    )
    return shades


def _sheet(rows: Sequence[dict[str, Any]], estimate: bool) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    for at, row in enumerate(rows):
        cells = {key: value for key, value in row.items() if not isinstance(value, dict)}
        cells |= row.get("textures", {}) | row["figures"]
        cells["method"] = "estimate" if estimate else "exact"
        if not at:
            writer.writerow(cells)
        writer.writerow(
            round(cell, 6) if isinstance(cell, float) else cell for cell in cells.values()
        )
    return text.getvalue()
