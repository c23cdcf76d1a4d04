"""Storing a submission as the next version of the right entry."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from cardhall.arena.results.handouts import file_stem
from cardhall.arena.tournament import MAX_ENTRIES
from cardhall.bots.lineup import free_name
from cardhall.contest import roster as rosters
from cardhall.contest.folder import FILES, RECORD, Version, write_model
from cardhall.contest.intake.finding import python_bots
from cardhall.contest.intake.pseudonyms import new_pseudonym
from cardhall.contest.intake.submissions import Submission
from cardhall.contest.intake.unpacking import unpack
from cardhall.contest.intake.uploads import Lister
from cardhall.support.errors import printable
from cardhall.support.files import explaining


@dataclass(frozen=True)
class Added:
    """What became of one submission."""

    entry: str
    """The entry's id, which names its folder and its feedback."""
    name: str
    status: Literal["new", "replaced", "unchanged"]
    version: int
    main: str
    """The file that was taken for the bot."""
    notes: Sequence[str]


class Store:
    def __init__(
        self,
        home: Path,
        entries: Mapping[str, Version],
        roster: Sequence[rosters.Student],
        lister: Lister,
    ) -> None:
        self._home, self._entries = home, dict(entries)
        self._roster, self._lister = roster, lister
        self._taken: set[str] = set()
        self._authors = {each.id: self._authors_of(each) for each in entries.values()}

    def _authors_of(self, version: Version) -> list[rosters.Student]:
        return rosters.authors(self._roster, version.record)[1]

    def take(self, submission: Submission) -> Added | None:
        staging = self._home / ".incoming"
        shutil.rmtree(staging, ignore_errors=True)
        try:
            new = unpack(submission, staging / FILES, self._lister)
            return self._keep(submission, new, staging) if new else None
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _keep(self, submission: Submission, new: Version, staging: Path) -> Added | None:
        old, record = self._earlier(submission, new), new.record
        if reason := self._why_not(submission, old):
            self._lister.leave_out(submission.files, reason)
            return None
        notes = self._notes(submission, new, old)
        if old and old.digest() == new.digest():
            self._taken.add(old.id)
            return Added(old.id, old.record.name, "unchanged", old.number, record.main, notes)
        if old:
            record.pseudonym = old.record.pseudonym
            if old.record.account and not record.account:
                record.name, record.account = old.record.name, old.record.account
            new = replace(new, id=old.id, number=old.number + 1)
        else:
            pseudonyms = {each.record.pseudonym for each in self._entries.values()}
            record.pseudonym = new_pseudonym(pseudonyms)
            if new.id in self._entries:
                new = replace(new, id=free_name(new.id, self._entries))
        target = self._home / new.id / str(new.number)
        write_model(staging / RECORD, "submission", record)
        with explaining("write", target):
            target.parent.mkdir(exist_ok=True)
            staging.rename(target)
        self._entries[new.id] = replace(new, files=target / FILES)
        self._authors[new.id] = self._authors_of(new)
        self._taken.add(new.id)
        status: Any = "replaced" if old else "new"
        return Added(new.id, record.name, status, new.number, record.main, notes)

    def _why_not(self, submission: Submission, old: Version | None) -> str | None:
        if old is None:
            full = len(self._entries) >= MAX_ENTRIES
            return f"a contest has at most {MAX_ENTRIES} entries" if full else None
        if old.id.startswith("_"):
            return f"its entry is withdrawn, in entries/{old.id}"
        if old.id in self._taken and not submission.account:
            return f"another submission is for {old.id} too; add this one alone, with --name"
        return None

    def _earlier(self, submission: Submission, new: Version) -> Version | None:
        """The entry that this submission replaces."""
        account, authors = submission.account, self._authors_of(new)
        for old in self._entries.values():
            if account and old.record.account == account:
                return old
        for old in sorted(self._entries.values(), key=lambda old: old.id != new.id):
            other, others = old.record.account, self._authors[old.id]
            # Canvas's numbers last. Moodle's change with the assignment, so there the name counts.
            if (
                account
                and other
                and (other in submission.classmates or other[0] == account[0] == "canvas")
            ):
                continue
            if account and old.id in self._taken:
                continue
            if (
                authors == others
                if authors and others
                else new.id in (old.id, file_stem(old.record.name))
            ):
                return old
        return None

    def _notes(self, submission: Submission, new: Version, old: Version | None) -> list[str]:
        notes = ["marked late"] if submission.late else []
        if self._roster and not (self._authors_of(new) or (old and self._authors[old.id])):
            notes.append("not on the roster")
        others = [bot.parts[-1] for bot in python_bots(submission.files)]
        if new.record.main in others and len(others) > 1:
            others.remove(new.record.main)
            notes.append(printable(f"other bots in it do not play: {', '.join(others)}"))
        return notes
