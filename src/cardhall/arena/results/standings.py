"""A tournament's result."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cardhall.arena.results import wording
from cardhall.arena.results.bot_result import BotResult, RunResult
from cardhall.arena.stats.intervals import Comparison, Estimate

UNKNOWN = Estimate(math.nan, -math.inf, math.inf)
_WIDEST_CROSS_TABLE = 12
_NAMED_RIVALS = 4


@dataclass(frozen=True)
class Standing(BotResult):
    """A bot's result in a tournament: its mean over its opponents."""

    place: int | None
    """From 1, and shared by equal results. None after a forfeit, when the mean is not a number."""
    level_with: tuple[str, ...]
    """The bots that are too close to it to call."""

    def to_dict(self) -> dict[str, Any]:
        return {"place": self.place, **super().to_dict(), "level_with": list(self.level_with)}


@dataclass(frozen=True, repr=False)
class TournamentResult(RunResult):
    """The standings, and the result of each meeting."""

    bots: Sequence[Standing]
    """Best first."""
    pairings: Mapping[tuple[str, str], Comparison] = field(default_factory=dict)
    """The first bot's result against the second."""
    skipped: Mapping[str, str] = field(default_factory=dict)
    """Why each file of a folder of bots that did not enter was left out."""

    def to_dict(self) -> dict[str, Any]:
        pairings = [
            {"bot": bot, "against": rival, **result.to_dict()}
            for (bot, rival), result in self.pairings.items()
        ]
        skipped = [{"file": file, "reason": why} for file, why in self.skipped.items()]
        return {**super().to_dict(), "pairings": pairings, "skipped": skipped}

    def _closing(self) -> list[str]:
        closing = super()._closing()
        if self.skipped:
            closing.append("\n".join(f"Skipped {f}: {why}" for f, why in self.skipped.items()))
        return closing

    def _rivals(self) -> list[str]:
        return [bot.name for bot in self.bots if bot.place]

    def _label(self, bot: Standing) -> str:
        return f"{bot.place or '-':>{len(str(len(self.bots)))}} {bot._flagged_name()}"

    def _tables(self) -> list[list[list[str]]]:
        (ranking,) = super()._tables()
        for row, bot in zip(ranking[1:], self.bots, strict=True):
            row[0] = self._label(bot)
        return [ranking, self._cross_table()] if self.pairings else [ranking]

    def _cross_table(self) -> list[list[str]]:
        shown = [bot for bot in self.bots if bot.place][:_WIDEST_CROSS_TABLE]
        rows = [["against (~ is too close to call)", *(str(bot.place) for bot in shown)]]
        for bot in shown:
            rows.append([self._label(bot), *(self._cell(bot.name, rival.name) for rival in shown)])
        return rows

    def _cell(self, bot: str, rival: str) -> str:
        return "." if bot == rival else marked(self.pairings[bot, rival], self.unit)


def comparisons_among(bots: int) -> int:
    """Each two are compared by their places and by their meeting, which for a lone pair is one."""
    return 2 * math.comb(bots, 2) if bots > 2 else 1


def marked(comparison: Comparison, unit: str) -> str:
    number = wording.number(comparison.mean, unit, signed=True)
    return number if comparison.clear else f"~{number}"


def shared_places(means: Sequence[float]) -> list[int]:
    """For results that come best first. Equal ones share a place: 1, 2, 2, 4."""
    found: list[int] = []
    for index, mean in enumerate(means):
        tied = index and math.isclose(mean, means[index - 1], rel_tol=1e-9, abs_tol=1e-9)
        found.append(found[-1] if tied else index + 1)
    return found


def verdict(standings: Sequence[Standing], *, final: bool = True) -> list[str]:
    """Who leads, and which places are in doubt."""
    ranked = [standing for standing in standings if standing.place]
    if not ranked:
        return ["There is no ranking: that takes two bots that finish a round."]
    if len(ranked) == 1:
        return [f"{ranked[0].name} is the only bot on trial."]
    runs = [[1]]
    for place, (above, below) in enumerate(itertools.pairwise(ranked), 2):
        if below.name not in above.level_with:
            runs.append([])
        runs[-1].append(place)
    close = [f"{run[0]} {'and' if len(run) == 2 else 'to'} {run[-1]}" for run in runs if run[1:]]
    leader, level = ranked[0].name, ranked[0].level_with
    opening = f"{leader} wins." if final else f"{leader} is clearly ahead."
    if len(first := [bot.name for bot in ranked if bot.place == 1]) > 1:
        opening = f"{_listed(first, 'bots')} share first place."
    elif level:
        opening = f"{leader} leads, but is not clearly ahead of {_listed(level, 'others')}."
    doubt = f"Neighbours are too close to call in places {', '.join(close)}."
    return [opening, doubt if close else "Every place is clear."]


def _listed(names: Sequence[str], noun: str) -> str:
    comma = "; " if any("," in name for name in names) else ", "
    return comma.join(names) if len(names) <= _NAMED_RIVALS else f"{len(names)} {noun}"
