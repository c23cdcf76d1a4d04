"""How Canvas and Moodle name the files in a download of all submissions.

Canvas: lovelaceada_LATE_1815_90210_bot-1.py, where the numbers are the user's and the file's. A
group's files have its name, and the number of one member.
Moodle: Ada Lovelace_1815_assignsubmission_file/bot.py, or with _ in place of the /. The number is
the participant's in this assignment, or the group's.
"""

import re
from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

from cardhall.contest.folder import COMMAND_FILE
from cardhall.contest.intake.uploads import File

# No name holds a number between underscores, so a file's own name cannot pass for the label.
_NO_NUMBER = r"(?!_\d+_)"
# Python's \w lacks the combining marks that Canvas keeps.
_CANVAS_NAME = rf"(?:{_NO_NUMBER}[\w\x80-\U0010ffff])*?"
_CANVAS_REST = (
    r"(?P<late>LATE_|late_)?(?P<number>[1-9]\d*|anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_CANVAS = re.compile(rf"(?:(?=(?:LATE_)?anon_)|(?P<name>{_CANVAS_NAME})_){_CANVAS_REST}")
_CANVAS_TEAM = re.compile(rf"(?P<name>{_CANVAS_NAME}_\d+)_{_CANVAS_REST}")
_MOODLE = re.compile(
    rf"(?P<name>(?:{_NO_NUMBER}.)+?)(?:_(?P<number>\d+))?"
    r"_assignsubmission_(?:file|onlinetext)(?:_(?P<file>.*))?"
)
_DATE = re.compile(
    r"(?:20\d\d[01]\d[0-3]\d_[0-2]\d[0-5]\d(?:[0-5]\d)?|20\d\d_[01]?\d|\d\d?_\d\d?_20\d\d)[_.]"
)
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_RESUBMITTED = re.compile(rf"(.+?)-({_UUID}|\d+)((?:\.[A-Za-z]\w*)*(?:\.\w+)?)")


class Label(NamedTuple):
    """What a platform's name for a file or a folder tells."""

    account: tuple[str, str, str]
    """The platform, and the student's name and number there."""
    late: bool
    file: str
    """The name that the student gave it. Empty for a student's folder."""
    upload: int = 0
    """Canvas's number for the file."""


def read_label(name: str, known: Container[str] = ()) -> Label | None:
    """`known` has the numbers of Canvas's users, for a name that reads in two ways."""
    if found := _MOODLE.fullmatch(name):
        return Label(("moodle", found["name"], found["number"] or ""), False, found["file"] or "")
    matches = (pattern.fullmatch(name) for pattern in (_CANVAS, _CANVAS_TEAM))
    readings = [each for each in matches if each]
    readings = [each for each in readings if each["number"] in known] or readings
    if not readings or _DATE.match(name, readings[0].start("number")):
        return None
    # team_1_501_9040_bot.py is user 501's, but ann_501_9040_1_bot.py is not user 9040's.
    found = readings[-1] if len(readings[0]["number"]) <= 2 else readings[0]
    account = ("canvas", found["name"] or found["number"], found["number"])
    upload = int(found["upload"] or 0)
    return Label(account, bool(found["late"]), found["file"] or found["page"], upload)


def second_user(label: Label, known: Container[str]) -> str | None:
    """Another user whom the rest of the name fits. A student can put numbers in their own name."""
    numbers = re.findall(r"(?<![^_])(\d+)(?=_\d+_)", label.file) if label.upload else []
    return next((each for each in numbers if each in known and each != label.account[2]), None)


def with_original_names(files: Sequence[File]) -> list[File]:
    """Canvas turns a second helper.py into helper-1.py, and a ninth into helper-UUID.py."""
    names = [_possible_names(file) for file in files]
    claims = Counter(name for own in names for name in own)
    restored = []
    for file, own in zip(files, names, strict=True):
        free = [name for name in own if claims[name] == 1] or own[:1]
        # Any other file keeps each name, as a number may be its own.
        is_code = file.suffix == ".py" or own[-1].lower() == COMMAND_FILE
        restored += [file._replace(parts=(name,)) for name in (free[-1:] if is_code else free)]
    return restored


def _possible_names(file: File) -> list[str]:
    """Its name, then that without each of the last suffixes in turn."""
    names = [file.parts[-1]]
    while file.suffix != ".zip" and len(names) < 4 and (found := _RESUBMITTED.fullmatch(names[-1])):
        if not found[2].isdigit():
            names.pop()
        names.append(found[1] + found[3])
    return names
