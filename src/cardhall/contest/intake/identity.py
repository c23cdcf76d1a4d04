"""Which entry a submission belongs to, and whether a zip or folder may speak for several."""

import unicodedata
from collections.abc import Mapping, Sequence

from cardhall.contest import roster as rosters
from cardhall.contest.folder import Record, Version
from cardhall.contest.intake.submissions import Batch, Submission
from cardhall.support.errors import printable

# One entry that comes back unchanged may be the sender's own.
_WITNESSES = 2


class Doubt(Exception):
    """Why a submission is not stored, with what the organiser can do about it."""


class Identities:
    def __init__(self, entries: Mapping[str, Version], roster: Sequence[rosters.Student]) -> None:
        self._entries, self._roster = entries, roster
        self._authors: dict[object, list[rosters.Student]] = {}

    def authors(self, version: Version) -> list[rosters.Student]:
        key = version.record.name, version.record.account
        if key not in self._authors:
            self._authors[key] = rosters.authors(self._roster, version.record)[1]
        return self._authors[key]

    def earlier(self, submission: Submission, new: Version, batch: Batch) -> Version | None:
        """The entry that this submission replaces."""
        if submission.named and submission.name in self._entries:
            return self._entries[submission.name]
        entries, record = [*self._entries.values()], new.record
        if same := [old for old in entries if rosters.same_account(old.record, record)]:
            old = max(same, key=lambda each: each.record.added)
            if _is_another_s(record, old.record) and old.digest() != new.digest():
                raise Doubt(f"it has {old.id}'s number, but not the name; add it with --name")
            return old
        if authors := self.authors(new):
            same = [old for old in entries if self.authors(old) == authors]
            # Only teammates have one entry under two numbers of the same course or assignment.
            same = [old for old in same if authors[1:] or not self._apart(old, record, batch)]
        if not same and not record.account:
            same = [old for old in entries if _folded(old.record.name) == _folded(record.name)]
        if same[1:]:
            raise Doubt(f"it fits {same[0].id} and {same[1].id}; give one of them with --name")
        if not same:
            self._check_namesakes(new, batch)
        return same[0] if same else None

    def _apart(self, old: Version, record: Record, batch: Batch) -> bool:
        """Whether two numbers are two people's. Canvas's last, and Moodle's are an assignment's."""
        own, other = record.account, old.record.account
        if not own or not other or own[0] != other[0]:
            return False
        listed = {student.account for student in self._roster}
        numbers = {each.account[::2] for each in batch.submissions if each.account}
        return (
            own[0] == "canvas"
            or rosters.is_anonymous(own[1])
            or other[::2] in numbers
            or {own[::2], other[::2]} <= listed
        )

    def _check_namesakes(self, new: Version, batch: Batch) -> None:
        account = new.record.account
        for old in self._entries.values():
            other = old.record.account
            same_name = account and other and account[:2] == other[:2]
            if same_name and not self._apart(old, new.record, batch) and not self.authors(new):
                raise Doubt(
                    "Moodle had this name under another number, so it is a namesake's or from "
                    "another assignment; give this assignment's grading worksheet with --roster"
                )

    def doubt_about(self, batch: Batch, staged: Sequence[tuple[Submission, Version]]) -> str | None:
        """An entrant chooses every name in a zip, so names alone never change a stored entry."""
        if batch.bundle is None:
            return None
        changed, witnesses = set(), set()
        for submission, new in staged:
            for old in self._concerned(submission, new, batch):
                if old.digest() != new.digest():
                    if not submission.source or submission.source != old.record.source:
                        changed.add(old.id)
                elif rosters.same_account(old.record, new.record):
                    witnesses |= {old.id} if old.record.uploads == new.record.uploads else set()
        if len(witnesses) >= _WITNESSES or not (changed or self._is_like_one_entrant_s(batch)):
            return None
        ids = ", ".join(sorted(changed)[:5]) + (" and more" if len(changed) > 5 else "")
        return printable(
            f"{batch.bundle} may be one entrant's"
            + (f", and would change {ids}" if changed else "")
            + ". If you or your platform put it together, repeat with --each; if an entrant did, "
            "with --name NAME"
        )

    def _concerned(self, submission: Submission, new: Version, batch: Batch) -> list[Version]:
        """The entry that it would replace, or those whose students it would claim."""
        try:
            if old := self.earlier(submission, new, batch):
                return [] if old.id.startswith("_") else [old]
        except Doubt:
            return []
        authors = set(self.authors(new))
        return [old for old in self._entries.values() if authors & set(self.authors(old))]

    def _is_like_one_entrant_s(self, batch: Batch) -> bool:
        """It has an entrant's name, or is a zip of bare Python files."""
        assert batch.bundle
        name, is_zip = rosters.squeezed(batch.bundle.stem), batch.bundle.is_file()
        names = [each.record.name for each in self._entries.values()]
        names += [each.name for each in batch.submissions]
        bare = any(
            not each.account and each.files[0].parts == (f"{each.name}.py",)
            for each in batch.submissions
        )
        listed = any(name in student.keys for student in self._roster)
        return (is_zip and bare) or listed or name in map(rosters.squeezed, names)


def _is_another_s(new: Record, old: Record) -> bool:
    """A student's name may change, but Canvas then still numbers a new file above the last."""
    if new.name == old.name or not new.uploads or not old.uploads:
        return False
    return new.uploads[-1] <= old.uploads[-1]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
