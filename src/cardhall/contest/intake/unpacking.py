"""Writing a submission's files into a folder."""

import datetime
import os
from pathlib import Path

from cardhall.arena.results.handouts import file_stem
from cardhall.contest.folder import Record, Version
from cardhall.contest.intake.finding import find_bot
from cardhall.contest.intake.submissions import Submission
from cardhall.contest.intake.uploads import File, Lister
from cardhall.support.errors import CardhallError, printable
from cardhall.support.files import explaining

_MAX_NAME = 80


def unpack(submission: Submission, target: Path, lister: Lister) -> Version | None:
    """Write a submission's bot into a new folder. None if it has no bot, or is damaged."""
    before = len(lister.unused)
    if (found := find_bot(submission.files, submission.name, lister)) is None:
        return None
    main, files = found
    try:
        for file in [main, *(each for each in files if each != main)]:
            if not _write(file, target.joinpath(*file.parts), main):
                lister.leave_out([file], "another file or folder has the same name")
    except _Unreadable as error:
        lister.leave_out(files, str(error))
        return None
    record = Record(
        name=printable(submission.name.strip())[:_MAX_NAME] or "bot",
        main=main.parts[0],
        account=submission.account,
        uploads=list(submission.uploads),
        source=submission.source,
        late=submission.late,
        added=datetime.datetime.now().astimezone().isoformat(timespec="seconds"),
        unused=[
            (file.replace("\\", "/").rpartition("/")[2], why)
            for file, why in lister.unused[before:]
        ],
    )
    return Version(file_stem(record.name), 1, record, target)


class _Unreadable(Exception):
    """The submission is at fault, not the contest's disk."""


def _write(file: File, path: Path, main: File) -> bool:
    try:
        content = file.read()
    except CardhallError as error:
        raise _Unreadable(error) from None
    # Windows and the platforms lose the mark that lets a program run.
    runs = file.executable or (main.suffix != ".py" and content.startswith((b"#!", b"\x7fELF")))
    with explaining("write", path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as written:
                written.write(content)
                written.flush()
                os.fsync(written.fileno())
        except (FileExistsError, NotADirectoryError):
            return False
        path.chmod(0o755 if runs else 0o644)
    return True
