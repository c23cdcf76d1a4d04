"""From a platform's download to the file of grades that it imports."""

import csv

import pytest

from cardhall import contest

RAISE, FOLD = (f"def act(view):\n    return {move}\n" for move in ("view.legal[-1]", "'fold'"))
RULE = 'grade_by = "mean"\ngrade_bands = [[50, 10], [-100, 6.5]]\ngrade_late = 1\n'


def graded(tmp_path, files, roster, rule=RULE):
    home = contest.new(tmp_path / "cup", title="Bot", deals=2)
    (tmp_path / "in").mkdir()
    for name, source in files.items():
        (tmp_path / "in" / name).write_text(source)
    (tmp_path / "list.csv").write_text(roster, "utf-8")
    contest.add(home, tmp_path / "in", roster=tmp_path / "list.csv")
    with (home / "contest.toml").open("a") as settings:
        settings.write(rule)
    return home, contest.run(home, sandbox=False)


def rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_grades_for_canvas(tmp_path):
    files = {
        "red_LATE_501_9000_bot.py": RAISE,
        "cy_503_9001_bot.py": FOLD,
        "di_504_9002_bot.py": "(",
    }
    roster = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (76),Bot (77),Team
    Points Possible,,,,,5.00,10.00,
"Adams, Ann",501,S1,ann,A,4,,r
"Baker, Bo",502,S2,bo,B,3,,r
"Cole, Cy",503,S3,cy,A,2,,
"Dunn, Di",504,S4,di,A,1,,
"Eng, Ed",505,S5,ed,A,1,7,
"""
    home, result = graded(tmp_path, files, roster)
    assert rows(home / "grades-canvas.csv") == [
        ["Student", "ID", "Section", "Bot (77)"],
        ["Adams, Ann", "501", "A", "9"],
        ["Baker, Bo", "502", "B", "9"],
        ["Cole, Cy", "503", "A", "6.5"],
    ]
    assert "Dunn, Di; Eng, Ed" in " ".join(str(result).split())
    assert "\ngrade_" not in (home / "starter-kit" / "contest.toml").read_text()

    with (home / "contest.toml").open("a") as settings:
        settings.write("grade_forfeit = 0\n")
    assert contest.run(home, sandbox=False).played == 0
    assert rows(home / "grades-canvas.csv")[-1] == ["Dunn, Di", "504", "A", "0"]

    (home / "roster.csv").write_text("Name\nCy\n")
    assert "neither" in str(contest.run(home, sandbox=False))
    heading, cy, *_ = rows(home / "grades.csv")
    assert cy[heading.index("grade")] == "6.5" and not (home / "grades-canvas.csv").exists()


@pytest.mark.parametrize(
    ("heading", "who", "late"),
    [
        (
            "Identifier,Full name,Status,Grade,Last modified (grade),Comments",
            "Participant ",
            "late",
        ),
        (
            "ID,Vollständiger Name,Status,Bewertung,Zuletzt geändert (Bewertung),Kommentar",
            "Teilnehmer/in",
            "später",
        ),
    ],
    ids=["English", "German"],
)
def test_grades_for_moodle(tmp_path, heading, who, late):
    files = {
        "Ann_11_assignsubmission_file_bot.py": RAISE,
        "Bo_12_assignsubmission_file_bot.py": FOLD,
    }
    roster = (
        f"{heading}\n{who}12,=Bo,ok,,-,\n{who}11,Ann,ok - 2 h {late},3,4 May,good\n{who}13,Cy,,,-,"
    )
    home, _ = graded(tmp_path, files, roster)
    identifier, name, _, grade, changed, _ = heading.split(",")
    assert rows(home / "grades-moodle.csv") == [
        [identifier, name, grade, changed],
        [f"{who}12", "'=Bo", "6.5", ""],
        [f"{who}11", "Ann", "9", "4 May"],
    ]
