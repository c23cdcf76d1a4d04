"""The class list, as a spreadsheet or a learning platform saves it."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardhall.contest.folder import Record
from cardhall.support.errors import CardhallError, printable, quoted
from cardhall.support.files import open_text

FILE_NAME = "roster.csv"
_MAX_CHARACTERS = 5_000_000

# Headings, without case, spaces or accents. Of several for one thing, the earliest counts.
_NAME: tuple[str, ...] = ("name", "fullname", "studentname", "student", "vollstandigername")
_NAME += ("nomcomplet", "nombrecompleto", "nomecompleto", "volledigenaam", "fullstandigtnamn")
_FIRST = ("firstname", "givenname", "first")
_LAST = ("lastname", "surname", "familyname", "last")
_ID = ("studentid", "studentnumber", "idnumber", "id", "sisuserid", "canvasuserid", "identifier")
_LOGIN = ("username", "login", "sisloginid", "loginid", "email", "emailaddress")
_ENTRY = ("entry", "file", "filename", "team", "teamname", "group", "groupname")
# Moodle's words: English, German, French, Spanish, Catalan, Portuguese, Italian, Dutch and Swedish.
_PARTICIPANT = (
    "participant",
    "participante",
    "partecipante",
    "teilnehmerin",
    "teilnehmer",
    "deelnemer",
    "deltagare",
)
_STATUS = ("status", "statut", "estado", "estatus", "estat", "stato")
_GROUP = ("gruppe", "groupe", "grupo", "grup", "gruppo", "groep", "grupp")
IDENTIFIER: tuple[str, ...] = ("identifier", "id", "identifiant", "identificador")
IDENTIFIER += ("identificativo", "identificatie", "identifierare")
# Those of Canvas's gradebook, and of its list of groups.
_CANVAS_HEADINGS = ({"student", "id", "section"}, {"id", "sisloginid"}, {"canvasuserid"})
_BY_NUMBER, _BY_ENTRY, _BY_ID, _BY_NAME = 8, 4, 2, 1


@dataclass(frozen=True, eq=False)
class Student:
    name: str
    id: str
    entry: str
    """What the roster calls their entry, which several may share."""
    keys: Mapping[str, int]
    """The words that point to them, each with how surely."""
    account: tuple[str, str] | None
    """The platform that wrote the roster, and their number there."""
    late: bool
    row: Mapping[str, str]
    """Their cells, by the headings as they are written."""


def squeezed(text: str) -> str:
    """Letters and digits alone, without case or accents. Other scripts' marks are letters."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return "".join(char for char in plain if unicodedata.category(char)[0] in "LMN")


def is_anonymous(name: str) -> bool:
    """Whether this is what Moodle calls everyone under anonymous marking."""
    return squeezed(name) in _PARTICIPANT


def roster_of(contest: Path) -> list[Student]:
    return read_roster(contest / FILE_NAME) if (contest / FILE_NAME).exists() else []


def read_roster(path: Path, encoding: str | None = None) -> list[Student]:
    name = printable(str(path))
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise CardhallError(f"{name} is a workbook; save the sheet as CSV")
    with open_text(path, encoding=encoding) as file:
        text = file.read(_MAX_CHARACTERS + 1)
    if len(text) > _MAX_CHARACTERS:
        raise CardhallError(f"{name} is longer than {_MAX_CHARACTERS:,} characters")
    lines = io.StringIO(text).readlines()
    # The heading is the first line with a column of names, or the last above a worksheet's rows.
    for number, line in enumerate(lines[:50]):
        cells = {squeezed(cell) for cell in re.split("[,;\t]", line)} - {""}
        below = next((each for each in lines[number + 1 : number + 50] if squeezed(each)), "")
        worksheet = len(cells) > 1 and any(map(_participant, re.split("[,;\t]", below)))
        if worksheet or not cells.isdisjoint(_NAME + _LAST):
            separator = max(",;\t", key=line.count)
            rows = csv.reader(lines[number:], delimiter=separator, skipinitialspace=True)
            try:
                heading = next(rows)
                found = [_student(dict(zip(heading, row, strict=False))) for row in rows]
            except (csv.Error, CardhallError) as error:
                raise CardhallError(f"{name}, line {number + rows.line_num}: {error}") from None
            if not any(found):
                raise CardhallError(f"{name} lists nobody below its heading")
            return [student for student in found if student]
    raise CardhallError(
        f"{name} needs a heading with a column called Name, or Last name. If it is a worksheet of "
        "Moodle's, download it in English"
    )


def _participant(cell: str) -> str | None:
    """The number in the first cell of a row of Moodle's grading worksheet."""
    found = re.fullmatch(r"(\D+)(\d+)", squeezed(cell))
    return found[2] if found and found[1] in _PARTICIPANT else None


def _student(row: Mapping[str, str]) -> Student | None:
    tidy = {squeezed(heading): " ".join(cell.split()) for heading, cell in row.items()}

    def cells(headings: Iterable[str]) -> list[str]:
        return [tidy[each] for each in headings if tidy.get(each)]

    name = next(iter(cells(_NAME)), " ".join(cells(_FIRST)[:1] + cells(_LAST)[:1]))
    ids, logins, entries = [*map(_whole, cells(_ID))], cells(_LOGIN), cells(_ENTRY)
    account, late, headings, values = None, False, [*tidy], [*tidy.values()]
    identifier = next(iter(cells(IDENTIFIER) or values), "")
    if values[1:] and (number := _participant(identifier)):
        account, ids = ("moodle", number), ids or [identifier]
        has_names = values[0] == identifier and headings[1] not in _STATUS
        name = name or (values[1] if has_names else "")
        logins += [cell for cell in values if re.fullmatch(r"\S+@\S+", cell)]
        entries += cells(_GROUP)
        late = any(map(_is_late, cells(_STATUS)))
    elif any(tidy.keys() >= own for own in _CANVAS_HEADINGS):
        number = _whole(tidy.get("canvasuserid") or tidy.get("id", ""))
        account = ("canvas", number) if number.isdecimal() else None
    if squeezed(name + "".join(ids)) in ("", "pointspossible") or squeezed(name) == "total":
        return None
    entry, words = _whole(next(iter(entries), "")), re.split(r"[\s,]+", name)[:10]
    # Platforms put the family name first or last.
    keys = {squeezed("".join(words[n:] + words[:n])): _BY_NAME for n in range(len(words))}
    keys |= {squeezed(cell.partition("@")[0]): _BY_ID for cell in ids + logins}
    keys[_entry_key(entry)] = _BY_ENTRY
    keys.pop("", None)
    own_id = printable(ids[0]) if ids else ""
    return Student(printable(name) or own_id, own_id, printable(entry), keys, account, late, row)


def _whole(cell: str) -> str:
    """A number as it was before a spreadsheet took it for a quantity."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE):
        raise CardhallError(f"{quoted(cell)} has lost digits; format that column as text")
    return re.sub(r"^(\d+)[.,]00?$", r"\1", cell)


def _is_late(status: str) -> bool:
    """A delay follows a dash. An extension has a year, and "overdue" a colon or a subject."""
    remarks = re.split(" [-\u2013\u2014] ", status)[1:]
    delays = (each for each in remarks if not re.search(r"\d{4}|:|devoir|Trabalho", each))
    return any(re.search(r"\d", each) for each in delays)


def _entry_key(entry: str) -> str:
    return squeezed(re.sub(r"(?i)\.(py|zip)$", "", entry))


def same_account(one: Record, other: Record) -> bool:
    """By the platform's number. Only Moodle's default group has none."""
    if not one.account or not other.account:
        return False
    return one.account == other.account or (
        bool(one.account[2]) and one.account[::2] == other.account[::2]
    )


def _has_name_of(student: Student, record: Record) -> bool:
    """Whether the entry is named after them, and not after a group. Half of a name may change."""
    name, (family, _, given) = squeezed(record.name), student.name.partition(",")
    halves = name.startswith(squeezed(family)) or name.endswith(squeezed(given))
    return student.keys.get(name, _BY_ENTRY) < _BY_ENTRY or (bool(given) and halves)


def authors(roster: Sequence[Student], record: Record) -> tuple[int, list[Student]]:
    """How surely the roster knows whose entry this is, and who they are. Namesakes are nobody."""
    name = squeezed(record.name)
    platform, _, number = record.account or ("", "", "")
    team = [student for student in roster if student.keys.get(name) == _BY_ENTRY]
    owner = next((student for student in roster if student.account == (platform, number)), None)
    # Moodle numbers groups apart from participants, so there a group's name comes first.
    if owner and not (team and platform == "moodle"):
        if owner not in team and (not owner.entry or _has_name_of(owner, record)):
            return _BY_NUMBER, [owner]
        return _BY_NUMBER, [each for each in roster if _same_team(each, owner)]
    numbered = any(student.account and student.account[0] == "canvas" for student in roster)
    if numbered and platform == "canvas" and number.isdecimal():
        return 0, []
    if team:
        return _BY_ENTRY, _spelt_as(record.name, team)
    scores = {student: student.keys.get(name, 0) for student in roster}
    for student in roster:
        # A school's own numbers may be the platform's too, or only happen to be.
        if platform == "canvas" and number in student.keys and _has_name_of(student, record):
            scores[student] += _BY_ID
    best = max(scores.values(), default=0)
    found = [student for student, score in scores.items() if score == best]
    return (best, found) if best and len(found) == 1 else (0, [])


def _same_team(one: Student, other: Student) -> bool:
    return one.entry.casefold() == other.entry.casefold()


def _spelt_as(name: str, students: Sequence[Student]) -> list[Student]:
    """Teams such as C++ and C# reduce to one word, and are then told apart by their spelling."""
    spellings = [re.sub(r"\s|\.(py|zip)$", "", each.entry.casefold()) for each in students]
    if len(set(spellings)) == 1:
        return list(students)
    wanted = "".join(name.casefold().split())
    return [each for each, spelt in zip(students, spellings, strict=True) if spelt == wanted]


def match_roster(
    roster: Sequence[Student], records: Mapping[str, Record]
) -> dict[str, list[Student]]:
    """The students behind each entry. One who fits two entries equally well gets neither."""
    claims = defaultdict(list)
    for entry, record in records.items():
        score, students = authors(roster, record)
        for student in students:
            own = record.account is not None and record.account[::2] == student.account
            alone = own and not students[1:]
            claims[student].append((score + alone, record.added, entry))
    found = defaultdict(list)
    for student, claimed in claims.items():
        (score, _, entry), *others = sorted(claimed, reverse=True)
        rivals = [other for each, _, other in others if each == score]
        if all(same_account(records[entry], records[rival]) for rival in rivals):
            found[entry].append(student)
    return dict(found)


def questions(roster: Sequence[Student], records: Mapping[str, Record]) -> list[str]:
    """Canvas files a group's work under one member's number, and does not say who the rest are."""
    doubtful = [
        f"{entry} ({student.name})"
        for entry, (student, *others) in match_roster(roster, records).items()
        if not others and not student.entry and student.account and student.account[0] == "canvas"
        if records[entry].account and not _has_name_of(student, records[entry])
    ]
    question = (
        f"Are these teams? {'; '.join(doubtful)}. Only the student in brackets gets the grade. To "
        f"share it, add a column Team to {FILE_NAME}, with the same word for all who are in one."
    )
    return [question] if doubtful else []


def display_name(record: Record, students: Sequence[Student]) -> str:
    if len(students) > 1:
        return students[0].entry
    return students[0].name if students else record.name
