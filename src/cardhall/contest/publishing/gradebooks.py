"""Points by the organiser's rule, and the files in which Canvas and Moodle take them in."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from cardhall.arena.results.handouts import csv_text
from cardhall.contest.roster import FILE_NAME, IDENTIFIER, Student, squeezed
from cardhall.contest.settings import ContestSettings
from cardhall.support.errors import CardhallError, printable

UPLOADS = {"canvas": "grades-canvas.csv", "moodle": "grades-moodle.csv"}
_MOODLE_GRADE = (
    "grade",
    "bewertung",
    "note",
    "calificacion",
    "nota",
    "avaliacao",
    "qualificacio",
    "valutazione",
    "cijfer",
    "beoordeling",
    "betyg",
)


def points(settings: ContestSettings, row: Mapping[str, Any]) -> float | None:
    """For a row of grades.csv. None where the rule does not say, which is not the same as 0."""
    if settings.grade_by is None or settings.grade_bands is None:
        return None
    if row["status"] == "forfeit":
        earned = settings.grade_forfeit
    elif (measured := row.get(settings.grade_by)) is not None:
        reached = [(least, worth) for least, worth in settings.grade_bands if measured >= least]
        earned = max(reached)[1] if reached else 0
    else:
        return None
    if earned is None:
        return None
    earned = round(max(earned - (settings.grade_late or 0) * bool(row.get("late")), 0), 2)
    return int(earned) if earned == int(earned) else earned


def upload(
    settings: ContestSettings, roster: Sequence[Student], grades: Mapping[Student, float]
) -> tuple[str, str]:
    """The file's name and text. A student with no grade has no row, as a blank would erase one."""
    listed = [student for student in roster if student.account]
    if not listed or not listed[0].account:
        raise CardhallError(f"{FILE_NAME} is neither Canvas's gradebook nor Moodle's worksheet")
    platform, graded = listed[0].account[0], {s: grades[s] for s in listed if s in grades}
    write = _for_canvas if platform == "canvas" else _for_moodle
    return UPLOADS[platform], csv_text(write(settings, [*listed[0].row], graded))


def _for_canvas(
    settings: ContestSettings, headings: Sequence[str], grades: Mapping[Student, float]
) -> list[list[Any]]:
    """Canvas finds students by ID, and an assignment by the number in brackets or by its title."""
    wanted = settings.grade_column or settings.title
    found = [each for each in headings if wanted in (each, re.sub(r" \(\d+\)$", "", each))]
    if found[1:]:
        raise CardhallError(printable(f"grade_column must say which of {' and '.join(found)}"))
    rows = [
        [student.name, student.account[1], student.row.get("Section"), grade]
        for student, grade in grades.items()
        if student.account
    ]
    return [["Student", "ID", "Section", found[0] if found else wanted], *rows]


def _for_moodle(
    settings: ContestSettings, headings: Sequence[str], grades: Mapping[Student, float]
) -> list[list[Any]]:
    """Moodle needs three of its own headings: the identifier, the grade, and its last change."""
    found = [each for each in headings if each == settings.grade_column]
    found += [each for each in headings if squeezed(each) in _MOODLE_GRADE]
    if not found:
        raise CardhallError(f"grade_column must name the column of grades in {FILE_NAME}")
    kept = [h for n, h in enumerate(headings) if n < 2 or squeezed(h) in IDENTIFIER]
    kept = [each for each in kept if each != found[0]]
    changed = [each for each in headings if each.endswith(")") and each not in (*kept, found[0])]
    if not changed and found[0] == "Grade" and "Last modified (grade)" not in kept:
        changed = ["Last modified (grade)"]
    elif not any(each.endswith(")") for each in kept + changed):
        raise CardhallError(f"{FILE_NAME} lacks the worksheet's column for a grade's last change")
    rows = [
        # A lone dash, which means never, would be taken for a formula.
        [*map(student.row.get, kept), grade, *(student.row.get(c, "").strip("-") for c in changed)]
        for student, grade in grades.items()
    ]
    return [[*kept, found[0], *changed], *rows]
