"""Trying entries under a contest's limits, before it matters."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from cardhall.arena.outcome import BotStats, Outcome
from cardhall.arena.results.handouts import file_stem
from cardhall.arena.results.rounds import Group
from cardhall.arena.settings import RunSettings
from cardhall.bots.lineup import distinct_names
from cardhall.bots.loading.entry import Entry
from cardhall.contest.folder import ContestFolder, Version
from cardhall.contest.intake.adding import as_one, existing
from cardhall.contest.intake.unpacking import unpack
from cardhall.contest.intake.uploads import Lister, Unused
from cardhall.contest.ladder.field import Competitor, entrant, house_bots, plan_for
from cardhall.contest.ladder.meetings import Forfeit, Meeting, play_meetings
from cardhall.contest.starting import refresh_kit
from cardhall.support.errors import printable
from cardhall.support.tables import text_table

_LEAST_DEALS = 100


@dataclass(frozen=True)
class EntryCheck:
    """How one entry did."""

    entry: str
    ok: bool
    summary: str
    """One line."""
    _stats: BotStats = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        faults = [asdict(each) for each in self._stats.incidents]
        return {"entry": self.entry, "ok": self.ok, "summary": self.summary, "faults": faults}


@dataclass(frozen=True, repr=False)
class ContestCheck:
    """A line for each entry."""

    entries: Sequence[EntryCheck]
    unused: Sequence[Unused]
    """Files that were not used, with the reasons."""
    _detailed: bool

    @property
    def ok(self) -> bool:
        """Whether every entry played without a fault."""
        return all(each.ok for each in self.entries)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        entries = [each.to_dict() for each in self.entries]
        return {"ok": self.ok, "entries": entries, "unused": [u._asdict() for u in self.unused]}

    def __str__(self) -> str:
        rows = [["ok" if each.ok else "FAIL", each.entry, each.summary] for each in self.entries]
        table, lines = text_table(rows, left=3, gap=2) if rows else "", []
        for each, line in zip(self.entries, table.splitlines(), strict=True):
            lines.append(line)
            for fault in each._stats.incidents if self._detailed else ():
                lines.append(f"\n    {fault.kind}: {fault.reason}\n{fault.details()}\n")
        lines += [f"Not used: {file}, as {reason}" for file, reason in self.unused]
        return "\n".join(lines) or "There are no entries yet."

    __repr__ = __str__


def check(
    folder: str | Path,
    paths: Sequence[str | Path] | str | Path = (),
    *,
    sandbox: bool = True,
    jobs: int = 1,
    progress: Callable[[float, float], None] | None = None,
) -> ContestCheck:
    """Play each entry for 100 deals, or a longer block, against `random`.

    The deals are not the contest's. With `paths`, each of those is tried as a submission instead,
    and nothing is added.

    >>> cup = cardhall.contest.new("checking", game="kuhn", deals=2)
    >>> check(cup, cup / "starter-kit" / "bot.py", sandbox=False).ok
    True
    """
    contest, lister, given = ContestFolder(folder), Lister(), existing(paths)
    house_bots(contest.settings, contest.game, contest.path)  # refuses a wrong name early
    refresh_kit(contest)
    with tempfile.TemporaryDirectory(prefix="cardhall-check-") as scratch:
        versions: dict[str, Version | None] = {} if given else {**contest.entries()}
        ids = distinct_names([file_stem(path.stem) for path in given])
        for number, path in enumerate(given):
            submission, target = as_one(path.stem, [path], lister), Path(scratch, str(number))
            version = unpack(submission, target, lister)
            versions[printable(str(path))] = version and replace(version, id=ids[number])
        found = {label: entrant(version) for label, version in versions.items() if version}
        rival = Competitor("house.random", "random", "", Entry("random", "house.random"))
        field = [*found.values(), rival]
        deals = min(contest.settings.deals, max(contest.settings.block_size, _LEAST_DEALS))
        plan = plan_for(contest, field, deals, 0, sandbox)
        trials, pairs = _Trials(list(found)), [(entry, len(found)) for entry in range(len(found))]
        play_meetings(plan, field, pairs, trials, RunSettings(jobs=jobs, progress=progress))
    checks = [
        trials.checks.get(label) or EntryCheck(label, False, "no bot was found", BotStats())
        for label in versions
    ]
    strays = [
        Unused(f"entries/{name}", "`contest add` did not put it there") for name in contest.strays()
    ]
    return ContestCheck(checks, lister.unused if given else strays, bool(given))


class _Trials:
    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self.checks: dict[str, EntryCheck] = {}

    def keep_meeting(self, pair: Group, meeting: Meeting, hands: bytes) -> None:
        label, stats = self._labels[pair[0]], Outcome.from_dict(meeting.outcome).stats[0]
        summary = f"{stats.decisions:,} moves; the slowest took {1000 * stats.slowest:,.1f} ms"
        if faults := sum(stats.faults.values()):
            first = stats.incidents[0]
            summary = (
                f"faults on {faults:,} of {stats.decisions:,} moves. {first.kind}: {first.reason}"
            )
        self.checks[label] = EntryCheck(label, not faults, summary, stats)

    def keep_forfeit(self, entry: int, forfeit: Forfeit) -> None:
        label, stats = self._labels[entry], BotStats.from_dict(forfeit.conduct)
        self.checks[label] = EntryCheck(label, False, f"would forfeit: {forfeit.reason}", stats)
