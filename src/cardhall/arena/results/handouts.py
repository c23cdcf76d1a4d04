"""The files that a teacher hands out after a tournament."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from cardhall.arena.results import wording
from cardhall.arena.results.standings import Standing, TournamentResult
from cardhall.arena.stats.intervals import Estimate
from cardhall.bots.lineup import distinct_names
from cardhall.bots.turns import FAULT_KINDS
from cardhall.support.files import cell_text
from cardhall.support.tables import text_table

_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def handouts(result: TournamentResult) -> dict[str, str]:
    """The standings and the cross-table as CSV, and feedback for each entry, by file name."""
    ranked = [bot.name for bot in result.bots if bot.place]
    means = {pair: found.mean for pair, found in result.pairings.items()}
    rivals = result._rivals()
    cross = [[bot, *(means.get((bot, rival)) for rival in rivals)] for bot in ranked]
    files = {
        "standings.csv": csv_text(_standings(result)),
        "cross-table.csv": csv_text([["bot", *rivals], *cross]),
    }
    # In the order of entry, so that a bot's file keeps its name whatever its place.
    names = [entry.name for entry in result._plan.entries]
    stems = dict(zip(names, distinct_names([file_stem(name) for name in names]), strict=True))
    meetings = by_bot(result.pairings)
    for bot in result.bots:
        lines = feedback(bot, meetings[bot.name], len(ranked), result.unit)
        text = "\n".join([f"{bot.name} at {result.game}", "", *lines])
        files[f"feedback/{stems[bot.name]}.txt"] = text.rstrip() + "\n"
    return files


def by_bot(pairings: Mapping[tuple[str, str], Estimate]) -> dict[str, dict[str, Estimate]]:
    """Each bot's results, by its rival."""
    found: dict[str, dict[str, Estimate]] = defaultdict(dict)
    for (bot, rival), estimate in pairings.items():
        found[bot][rival] = estimate
    return found


def _standings(result: TournamentResult) -> list[list[Any]]:
    adjusted = ["adjusted", "adjusted_low", "adjusted_high"] if result._plan.adjust else []
    heading = ["place", "name", "mean", "low", "high", *adjusted, "unit", *FAULT_KINDS]
    rows: list[list[Any]] = [[*heading, "level_with", "forfeit", "mostly_faults", "remembers"]]
    for bot in result.bots:
        numbers = [Estimate.to_dict(each).values() for each in (bot, bot.adjusted) if each]
        scores = [value for values in numbers for value in values]
        notes = ["; ".join(bot.level_with), bot.forfeit, yes(bot.mostly_faults), yes(bot.remembers)]
        rows.append([bot.place, bot.name, *scores, result.unit, *bot.faults.values(), *notes])
    return rows


def yes(flag: bool) -> str:
    return "yes" if flag else ""


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    """For a spreadsheet, which must run no cell as a formula."""
    text = io.StringIO()
    safe = ([cell_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text).writerows(safe)
    # Excel reads other letters wrongly without the mark, and other readers trip over it.
    sheet = text.getvalue()
    return sheet if sheet.isascii() else f"\ufeff{sheet}"


def file_stem(name: str) -> str:
    """A name as every system accepts it for a file."""
    stem = re.sub(r"[^\w-]+", "_", name).strip("_").lower()[:60] or "bot"
    return f"{stem}_" if _RESERVED_ON_WINDOWS.fullmatch(stem) else stem


def feedback(bot: Standing, meetings: Mapping[str, Estimate], ranked: int, unit: str) -> list[str]:
    """A bot's place among so many, its results by rival, its timing and its faults."""
    stats, lines = bot._stats, []
    if bot.place:
        rows = [["against", unit, "95% interval"]]
        for rival, found in [("all", bot.adjusted or bot), *meetings.items()]:
            rows.append([rival, *wording.score_cells(found, unit)])
        lines += [f"Place {bot.place} of {ranked}.", "", text_table(rows), ""]
    if bot.remembers:
        lines.append("It did better when it met a deal again, so only new deals were scored.")
    if bot.forfeit:
        lines.append(f"Forfeited: {bot.forfeit}")
    if stats.decisions:
        mean, most = 1000 * stats.seconds / stats.decisions, 1000 * stats.slowest
        lines.append(
            f"{stats.decisions:,} moves took {mean:.2f} ms each, and {most:,.1f} ms at most."
        )
    lines.append("Faults: " + ", ".join(f"{kind} {count:,}" for kind, count in bot.faults.items()))
    for incident in stats.incidents:
        lines += [
            "",
            f"Deal {incident.deal:,} ({incident.kind}): {incident.reason}",
            incident.details(),
        ]
    return lines
