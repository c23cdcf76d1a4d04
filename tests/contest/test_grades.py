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


# The headings; what a row's number follows; and the remarks for late work and for an overdue draft.
MOODLE = {
    "English": (
        "Identifier,Full name,Status,Grade,Last modified (grade)",
        *("Participant ", "2 days late", "Assignment is overdue by: 2 days"),
    ),
    "German": (
        "ID,Vollständiger Name,Status,Bewertung,Zuletzt geändert (Bewertung)",
        *("Teilnehmer/in", "2 Tage zu spät", "Abgabeende überschritten seit: 2 Tage"),
    ),
    "French": (
        "Identifiant,Nom complet,Statut,Note,Dernière modification (note)",
        *("Participant", "En retard de 2 jours", "Le devoir est en retard de 2 jours"),
    ),
    "Spanish": (
        "Identificador,Nombre completo,Estado,Calificación,Última modificación (calificación)",
        *("Participante", "2 días después", "La Tarea está retrasada por: 2 días"),
    ),
    "Catalan": (
        "Identificador,Nom complet,Estat,Qualificació,Darrera modificació (qualificació)",
        *("Participant", "2 dies tard", "La tasca ha vençut fa: 2 dies"),
    ),
    "Portuguese": (
        "Identificador,Nome completo,Estado,Avaliação,Última atualização (avaliação)",
        *("Participante", "'2 dias' atrasado", "Trabalho está '2 dias' atrasado"),
    ),
    "Italian": (
        "Identificativo,Nome,Stato,Valutazione,Ultima modifica (valutazione)",
        *("Partecipante", "2 giorni in ritardo", "Consegna in ritardo da: 2 giorni"),
    ),
    "Dutch": (
        "Identificatie,Volledige naam,Status,Beoordeling,Laatst gewijzigd (beoordeling)",
        *("Deelnemer", "2 dagen laat", "Opdracht te laat ingestuurd: 2 dagen"),
    ),
    "Swedish": (
        "Identifierare,Fullständigt namn,Status,Betyg,Senast modifierat (betyg)",
        *("Deltagare", "2 dagar sent", "Inlämningsuppgiften är försenad med: 2 dagar"),
    ),
}


@pytest.mark.parametrize(("heading", "who", "late", "overdue"), MOODLE.values(), ids=MOODLE)
def test_grades_for_moodle(tmp_path, heading, who, late, overdue):
    files = {
        "Ann_11_assignsubmission_file_bot.py": RAISE,
        "Bo_12_assignsubmission_file_bot.py": FOLD,
    }
    roster = f"{heading},Comments\n{who}12,=Bo,no - {overdue},,-,\n"
    roster += f"{who}11,Ann,ok - {late},3,4 May,good\n{who}13,Cy,,,-,"
    home, _ = graded(tmp_path, files, roster)
    identifier, name, _, grade, changed = heading.split(",")
    assert rows(home / "grades-moodle.csv") == [
        [identifier, name, grade, changed],
        [f"{who}12", "'=Bo", "6.5", ""],
        [f"{who}11", "Ann", "9", "4 May"],
    ]
