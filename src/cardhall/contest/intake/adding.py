"""Adding submissions to a contest."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cardhall.contest import roster as rosters
from cardhall.contest.folder import ContestFolder
from cardhall.contest.intake.store import Added, EntryStore
from cardhall.contest.intake.submissions import Batch, Sorter, Submission
from cardhall.contest.intake.uploads import Lister, Unused
from cardhall.contest.starting import refresh_kit
from cardhall.support.errors import CardhallError
from cardhall.support.files import explaining, open_text, write_atomically


@dataclass(frozen=True, repr=False)
class Intake:
    """The submissions that were taken, and every file that was not."""

    added: Sequence[Added]
    """One item for each submission that was taken."""
    unused: Sequence[Unused]
    """Files that were not used, with the reasons."""
    questions: Sequence[str] = ()
    """What the roster leaves open about who gets a grade."""

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        added = [{**asdict(each), "notes": list(each.notes)} for each in self.added]
        unused = [each._asdict() for each in self.unused]
        return {"added": added, "unused": unused, "questions": list(self.questions)}

    def __str__(self) -> str:
        lines = []
        for each in self.added:
            who = each.entry if each.name == each.entry else f"{each.entry} ({each.name})"
            facts = "; ".join([f"version {each.version}", each.main, *each.notes])
            lines.append(f"{each.status:<10} {who}: {facts}")
        by_reason: dict[str, list[str]] = {}
        for file, reason in self.unused:
            by_reason.setdefault(reason, []).append(file)
        for reason, files in by_reason.items():
            lines += ["", f"Not used, as {reason}:", *(f"  {file}" for file in files)]
        lines += [f"\n{question}" for question in self.questions]
        taken = sum(each.status != "unchanged" for each in self.added)
        return "\n".join(
            [*lines, "", f"Stored: {taken:,}. Not used: {len(self.unused):,}."]
        ).strip()

    __repr__ = __str__


def add(
    folder: str | Path,
    paths: Sequence[str | Path] | str | Path = (),
    *,
    name: str | None = None,
    each: bool = False,
    roster: str | Path | None = None,
    encoding: str | None = None,
) -> Intake:
    """Take in bots' files, folders and zips, and downloads from Canvas and Moodle.

    A new submission replaces the entrant's last, which is kept. With `name`, all the paths make up
    that one entry. With `each`, you vouch that every zip or folder is a class's, not an entrant's.
    `roster` is a class list as CSV, which is copied into the contest, and `encoding` is its own.

    >>> cup = cardhall.contest.new("adding", game="kuhn")
    >>> len(add(cup, cup / "starter-kit" / "bot.py", name="ada").added)
    1
    """
    contest, lister = ContestFolder(folder), Lister()
    given = existing(paths)
    if not given and roster is None:
        raise CardhallError("name the files, folders or zips to add")
    if each and name is not None:
        raise CardhallError("--name makes one entry and --each makes several; give one of them")
    if any(contest.path.resolve().is_relative_to(path.resolve()) for path in given):
        raise CardhallError("that folder holds the contest itself; name the submissions in it")
    with contest.locked("entries") as home:
        if roster is not None:
            rosters.read_roster(Path(roster), encoding)
            # The mark tells Excel that the copy is Unicode.
            with open_text(Path(roster), encoding=encoding) as file:
                write_atomically(contest.path / rosters.FILE_NAME, "\ufeff" + file.read())
        entries, students = contest.entries(withdrawn=True), rosters.roster_of(contest.path)
        accounts = [one.record.account for one in entries.values()] + [s.account for s in students]
        known = {account[-1] for account in accounts if account and account[0] == "canvas"}
        store = EntryStore(home, entries, students, lister)
        sorter = Sorter(lister, known, each=each)
        batches = sorter.batches(given) if name is None else [Batch([as_one(name, given, lister)])]
        added = [taken for batch in batches for taken in store.take(batch)]
        records = {entry: version.record for entry, version in contest.entries().items()}
    refresh_kit(contest)
    return Intake(added, lister.unused, rosters.questions(students, records))


def existing(paths: Sequence[str | Path] | str | Path) -> list[Path]:
    found = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    for path in found:
        with explaining("read", path):
            path.stat()
    return found


def as_one(name: str, paths: Sequence[Path], lister: Lister) -> Submission:
    return Submission(name, [file for path in paths for file in lister.on_disk(path)], named=True)
