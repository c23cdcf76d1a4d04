"""Storing a submission as the next version of the right entry."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from cardhall.arena.tournament import MAX_ENTRIES
from cardhall.bots.lineup import free_name
from cardhall.contest.folder import FILES, RECORD, Version, write_model
from cardhall.contest.intake.finding import python_bots
from cardhall.contest.intake.identity import Doubt, Identities
from cardhall.contest.intake.pseudonyms import new_pseudonym
from cardhall.contest.intake.submissions import Batch, Submission
from cardhall.contest.intake.unpacking import unpack
from cardhall.contest.intake.uploads import Lister
from cardhall.contest.roster import Student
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


class EntryStore:
    def __init__(
        self, home: Path, entries: Mapping[str, Version], roster: Sequence[Student], lister: Lister
    ) -> None:
        self._home, self._entries = home, dict(entries)
        self._roster, self._lister = roster, lister
        self._identities = Identities(self._entries, roster)
        self._taken: set[str] = set()

    def take(self, batch: Batch) -> list[Added]:
        """All of it is unpacked first, as a doubt about a bundle must change nothing."""
        staging = self._home / ".incoming"
        shutil.rmtree(staging, ignore_errors=True)
        try:
            staged = [
                (submission, new)
                for place, submission in enumerate(batch.submissions)
                if (new := unpack(submission, staging / str(place) / FILES, self._lister))
            ]
            if doubt := self._identities.doubt_about(batch, staged):
                self._lister.leave_out((file for each, _ in staged for file in each.files), doubt)
                return []
            return [added for each, new in staged if (added := self._keep(each, new, batch))]
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _keep(self, submission: Submission, new: Version, batch: Batch) -> Added | None:
        try:
            old, record = self._identities.earlier(submission, new, batch), new.record
            self._check_room(old)
        except Doubt as doubt:
            self._lister.leave_out(submission.files, printable(str(doubt)))
            return None
        notes = self._notes(submission, new, old)
        if old and old.digest() == new.digest():
            self._taken.add(old.id)
            # Canvas takes its mark off the same files when an extension is granted.
            if record.uploads and (record.uploads, not record.late) == (
                old.record.uploads,
                old.record.late,
            ):
                old.record.late = record.late
                write_model(old.files.parent / RECORD, "submission", old.record)
                notes += [] if record.late else ["no longer marked late"]
            return Added(old.id, old.record.name, "unchanged", old.number, record.main, notes)
        if old:
            record.pseudonym = old.record.pseudonym
            if not record.account and (old.record.account or submission.named):
                record.name, record.account = old.record.name, old.record.account
            new = replace(new, id=old.id, number=old.number + 1)
        else:
            pseudonyms = {each.record.pseudonym for each in self._entries.values()}
            record.pseudonym = new_pseudonym(pseudonyms)
            ids = {each.lstrip("_") for each in self._entries}
            if new.id in ids:
                notes.append(f"kept apart from the entry {new.id}")
                new = replace(new, id=free_name(new.id, ids))
        staged, target = new.files.parent, self._home / new.id / str(new.number)
        write_model(staged / RECORD, "submission", record)
        with explaining("write", target):
            target.parent.mkdir(exist_ok=True)
            staged.rename(target)
        self._entries[new.id] = replace(new, files=target / FILES)
        self._taken.add(new.id)
        status: Any = "replaced" if old else "new"
        return Added(new.id, record.name, status, new.number, record.main, notes)

    def _check_room(self, old: Version | None) -> None:
        if old is None and len(self._entries) >= MAX_ENTRIES:
            raise Doubt(f"a contest has at most {MAX_ENTRIES} entries")
        if old and old.id.startswith("_"):
            raise Doubt(f"its entry is withdrawn, in entries/{old.id}")
        if old and old.id in self._taken:
            raise Doubt(f"another submission is for {old.id} too; add this one alone, with --name")

    def _notes(self, submission: Submission, new: Version, old: Version | None) -> list[str]:
        authors = self._identities.authors(new) or (self._identities.authors(old) if old else [])
        notes = ["marked late"] if submission.late or any(each.late for each in authors) else []
        if self._roster and not authors:
            notes.append("not on the roster")
        others = [bot.parts[-1] for bot in python_bots(submission.files)]
        if new.record.main in others and len(others) > 1:
            others.remove(new.record.main)
            notes.append(printable(f"other bots in it do not play: {', '.join(others)}"))
        return notes
