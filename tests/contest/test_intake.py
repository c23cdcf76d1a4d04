"""What `contest add` makes of the things that entrants and platforms hand over."""

import io
import os
import stat
import sys
import zipfile

import pytest

from cardhall import CardhallError, contest
from cardhall.contest.folder import ContestFolder
from cardhall.contest.intake import finding
from cardhall.contest.roster import match_roster, read_roster
from cardhall.contest.settings import read_settings

CALL, FOLD = (f"def act(view):\n    return '{move}'\n" for move in ("call", "fold"))


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.fixture
def home(tmp_path):
    return contest.new(tmp_path / "contest")


def add(home, name, content, **options):
    return contest.add(home, written(home.parent / "in", {name: content}) / name, **options)


def stored(home):
    """Each entry's files, with its main file first."""
    return {
        entry: [
            version.record.main,
            *sorted(
                path.relative_to(version.files).as_posix()
                for path in version.files.rglob("*")
                if path.is_file() and path.name != version.record.main
            ),
        ]
        for entry, version in ContestFolder(home).entries().items()
    }


def listed(home, text):
    return written(home.parent, {"list.csv": text}) / "list.csv"


def gradebook(home, *rows, more=""):
    heading = (
        f"Student,ID,SIS User ID,SIS Login ID,Section,Bot (77){more}\n  Points Possible,,,,,10\n"
    )
    lines = [f'"{name}",{n},S{n},u{n},A,,{",".join(rest)}\n' for name, n, *rest in rows]
    return listed(home, heading + "".join(lines))


def bots(home):
    entries = ContestFolder(home).entries().values()
    return {each.id: (each.files / each.record.main).read_text() for each in entries}


def owners(home):
    records = {entry: each.record for entry, each in ContestFolder(home).entries().items()}
    found = match_roster(read_roster(home / "roster.csv"), records)
    return {entry: [student.name for student in who] for entry, who in found.items()}


def reasons(intake):
    return {
        each.file.replace(os.sep, "/").rpartition("/")[2]: each.reason for each in intake.unused
    }


def test_a_canvas_download(home):
    download = {
        "lovelaceada_1815_901_bot-2.py": "import helper\n" + CALL,
        "lovelaceada_1815_902_helper-1.py": "",
        "lovelaceada_1815_903_weights-1.json": "{}",
        "turingalan_LATE_1912_904_project.zip": zipped(
            {
                "p/src/Main_v2.PY": CALL,
                "p/src/data/w.txt": "",
                "p/report.pdf": "",
                "__MACOSX/p/._x": "",
            }
        ),
        "leekim_7_905_bot.py": CALL,
        "leekim_8_906_bot.py": FOLD,
        "hoppergrace_1906_907_bot.ipynb": "{}",
        "babbagecharles_1791_text.html": "<p>sorry</p>",
        "anon_aB3xQ_908_my_bot_1_2_final.py": CALL,
    }
    intake = add(home, "submissions.zip", zipped(download))
    assert stored(home) == {
        "anon_ab3xq": ["my_bot_1_2_final.py"],
        "leekim": ["bot.py"],
        "leekim-2": ["bot.py"],
        "lovelaceada": ["bot.py", "helper.py", "weights-1.json", "weights.json"],
        "turingalan": ["Main_v2.PY", "data/w.txt"],
    }
    left = reasons(intake)
    assert len(left) == 4 and "outside" in left["report.pdf"] and "tool" in left["__MACOSX"]
    assert "notebook" in left["hoppergrace_1906_907_bot.ipynb"]
    assert "marked late" in str(intake) and "babbagecharles_1791_text.html" in str(intake)

    week2 = zipped({"leekim_8_999_bot-1.py": CALL, "leekim_7_905_bot.py": CALL})
    later = add(home, "week2.zip", week2, each=True)
    assert [(each.entry, each.status) for each in later.added] == [
        ("leekim-2", "replaced"),
        ("leekim", "unchanged"),
    ]
    assert (home / "entries/leekim-2/1/files/bot.py").read_text() == FOLD


@pytest.mark.parametrize("between", ["/", "_/", "_"], ids=["folders", "older", "flat"])
@pytest.mark.parametrize("unpacked", [False, True])
def test_a_moodle_download(home, between, unpacked):
    files = {
        f"Zoë O'Neil_31_assignsubmission_file{between}bot.py": CALL,
        f"Zoë O'Neil_31_assignsubmission_file{between}helper.py": "",
        f"Kim Lee_32_assignsubmission_file{between}entry.zip": zipped({"a/b/bot.py": CALL}),
        f"Kim Lee_33_assignsubmission_file{between}command.txt": "sh run.sh",
        f"Al Bell_34_assignsubmission_onlinetext{between}onlinetext.html": "",
    }
    if unpacked:
        intake = contest.add(home, sorted(written(home.parent / "in", files).iterdir()))
    else:
        intake = add(home, "CS101-Bots-77.zip", zipped(files))
    expected = {"kim_lee": ["bot.py"], "kim_lee-2": ["command.txt"]}
    assert stored(home) == expected | {"zoë_o_neil": ["bot.py", "helper.py"]}
    assert len(intake.unused) == 1 and "Al Bell" in intake.unused[0].file
    # Another assignment numbers its participants anew.
    other = zipped({f"Zoë O'Neil_90_assignsubmission_file{between}bot.py": FOLD})
    assert "--roster" in add(home, "b.zip", other, each=True).unused[0].reason
    roster = listed(home, "Identifier,Full name\nParticipant 90,Zoë O'Neil\n")
    again = add(home, "b.zip", other, each=True, roster=roster)
    assert [(each.name, each.version) for each in again.added] == [("Zoë O'Neil", 2)]


def test_a_class_in_a_folder_loses_no_file_without_a_word(home):
    files = {
        "ada.py": CALL,
        "ADA.zip": zipped({"bot.py": FOLD}),
        "typo.py": "def akt(view:\n",
        "bo/deep/er/agent.py": "from base import Base\nclass A(Base):\n    def act(self, v): ...\n",
        "bo/deep/er/base.py": "class Base:\n    def act(self, v): ...\n",
        "cy.zip": zipped({"old/bot.py": CALL, "new/bot.py": FOLD}),
        "di.zip": b"not a zip",
        "ed.rar": "",
        "flo/notes.docx": "",
        "gus.zip": zipped({"inner.zip": zipped({"command.txt": "./run", "run": "#!/bin/sh\n"})}),
        "con.py": CALL,
        "submissions.zip": zipped({"hal_5_55_x.py": CALL}),
    }
    intake = contest.add(home, written(home.parent / "class", files))
    assert stored(home) == {
        "ada": ["bot.py"],
        "bo": ["agent.py", "base.py"],
        "con_": ["con.py"],
        "gus": ["command.txt", "run"],
        "typo": ["typo.py"],
    }
    assert os.access(home / "entries/gus/1/files/run", os.X_OK)
    left = reasons(intake)
    assert len(intake.unused) == 7 and "--name" in left["ada.py"] and "any of" in left["bot.py"]
    assert "damaged" in left["di.zip"] and "only a zip" in left["ed.rar"] and left["notes.docx"]
    assert "by itself" in left["hal_5_55_x.py"]


def test_one_entrant_s_files(home):
    inbox = written(home.parent / "in", {"ada/bot.py": CALL, "ada/old.py": FOLD, "w.json": "{}"})
    assert "do not play: old.py" in str(contest.add(home, inbox / "ada"))
    assert contest.add(home, inbox / "ada" / "bot.py").added[0].version == 2
    contest.add(home, [inbox / "ada" / "old.py", inbox / "w.json"], name="Team <1>")
    assert stored(home) == {"ada": ["bot.py"], "team_1": ["old.py", "w.json"]}
    for paths, reason in [(inbox / "nobody.py", "No such file"), (home.parent, "contest itself")]:
        with pytest.raises(CardhallError, match=reason):
            contest.add(home, paths)


def test_unpacking_never_leaves_the_entry_s_folder(home):
    outside = home.parent / "outside.py"
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    hostile = [
        "../../../../outside.py",
        "..\\..\\x.py",
        str(outside),
        "C:/x.py",
        "a\x1b[2J",
        "n" * 300,
    ]
    files = {"bot.py": CALL, link: str(home), "d": "", "d/e": "", **dict.fromkeys(hostile, "")}
    before = {*home.parent.rglob("*")}
    intake = add(home, "eve.zip", zipped(files))
    made = {path for path in home.parent.rglob("*") if path.is_file()} - before
    own = home / "entries" / "eve" / "1"
    expected = [
        "submission.json",
        "files/bot.py",
        "files/d",
        "../../.lock",
        "../../../../in/eve.zip",
    ]
    assert made == {(own / name).resolve() for name in expected}
    assert len(intake.unused) == 8 and "\x1b" not in str(intake)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs links")
def test_a_link_in_a_folder_is_not_followed(home):
    folder = written(home.parent / "eve", {"bot.py": CALL})
    (folder / "settings").symlink_to(home / "contest.toml")
    assert reasons(contest.add(home, folder)) == {"settings": "it is a link"}


def test_a_submission_past_the_limits_or_damaged_leaves_the_old_one(home, monkeypatch):
    add(home, "ada.py", CALL)
    monkeypatch.setattr(finding, "MAX_ENTRY_BYTES", 10**6)
    damaged = zipped({"bot.py": FOLD, "w": "x" * 500}).replace(b"PK\x03\x04", b"XX\x03\x04")
    for content, reason in [
        (zipped({"bot.py": FOLD, "w": bytes(10**6)}), "at most 1 MB"),
        (zipped({"bot.py": FOLD} | {f"{n}.txt": "" for n in range(2000)}), "2,000 files"),
        (damaged, "damaged"),
    ]:
        intake = add(home, "ada.zip", content)
        assert not intake.added and reason in reasons(intake)["bot.py"]
    assert [path.name for path in (home / "entries" / "ada").iterdir()] == ["1"]


CLASS = [("Adams, Ann", 501), ("Baker, Bo", 502), ("Cole, Cy", 503), ("Dunn, Di", 504)]
CANVAS = {
    "adamsann_501_9000_bot.py": CALL,
    "bakerbo_502_9001_bot.py": CALL,
    "colecy_503_9002_bot.py": CALL,
}
FORGERIES = {
    "canvas": {"ada_1_1_bot.py": FOLD, "eve_2_2_bot.py": CALL},
    "numbers": {"adamsann_501_9999_bot.py": FOLD},
    "guessed": {
        "adamsann_501_9999_bot.py": FOLD,
        "bakerbo_502_9998_bot.py": CALL,
        "colecy_503_9997_bot.py": CALL,
    },
    "own": {"adamsann_501_9999_bot.py": FOLD, "bakerbo_502_9001_bot.py": CALL},
    "moodle": {"Ann Adams_11_assignsubmission_file/bot.py": FOLD},
    "files": {"mybot.py": CALL, "always_fold.py": FOLD, "bob.py": FOLD},
    "folders": {f"all/{name}/bot.py": FOLD for name in ("ada", "bob", "u501")},
    "zips": {f"{name}.zip": zipped({"bot.py": FOLD}) for name in ("ada", "bob", "u501")},
}


@pytest.mark.parametrize("forgery", FORGERIES)
@pytest.mark.parametrize("with_roster", [False, True])
def test_nothing_inside_a_submission_changes_another_entry(home, forgery, with_roster):
    week1 = {"ada.zip": zipped({"bot.py": CALL}), "bob.zip": zipped({"bot.py": CALL})}
    contest.add(home, written(home.parent / "week1", week1))
    add(home, "all.zip", zipped(CANVAS), roster=gradebook(home, *CLASS) if with_roster else None)
    before, files = bots(home), FORGERIES[forgery]
    assert len(before) == 5
    for place, inbox in enumerate(
        [
            {"submissions.zip": zipped(files)},
            {f"carl/{name}": content for name, content in files.items()},
            {"week2/eve.zip": zipped(files)},
            {f"week2/eve/{name}": content for name, content in files.items()},
        ]
    ):
        (path,) = written(home.parent / str(place), inbox).iterdir()
        contest.add(home, path)
        if path.name == "week2":
            contest.add(home, path, each=True)
        assert bots(home).items() >= before.items()
    assert not with_roster or owners(home)["adamsann"] == ["Adams, Ann"]


def test_a_zip_in_a_class_is_one_entry_and_a_doubtful_one_gets_a_question(home):
    contest.add(home, written(home.parent / "week1", {"ada.py": CALL, "bob.py": CALL}))
    contest.add(home, written(home.parent / "week2", {"eve.zip": zipped(FORGERIES["canvas"])}))
    assert stored(home)["eve"] == ["eve_2_2_bot.py", "ada_1_1_bot.py"]
    asked = add(home, "carl.zip", zipped(FORGERIES["files"]))
    assert not asked.added and len(asked.unused) == 3
    assert all(words in str(asked) for words in ("would change bob", "--each", "--name"))
    # The organiser's own folder, added again, needs no word.
    again = contest.add(home, written(home.parent / "week1", {"bob.py": FOLD}))
    assert [each.status for each in again.added] == ["unchanged", "replaced"]
    with pytest.raises(CardhallError, match="one of them"):
        contest.add(home, home.parent / "week1", name="a", each=True)


def test_a_name_on_canvas_cannot_carry_a_rival_s_number(home):
    intake = add(home, "all.zip", zipped(CANVAS | {"adamsann_501_1__502_9005_bot.py": FOLD}))
    assert stored(home)["adamsann"] == ["bot.py"] and "502 too" in intake.unused[0].reason


def test_dated_names_and_names_that_reduce_to_one_word_are_entries_of_their_own(home):
    names = ["20261201_1200_ada", "20261201_1300_bob", "20261202_0900_carl", "c++", "c#"]
    names += ["di_20261201_1200_bot", "ed_2026_12_1_bot", "flo_2026_12_1_bot", "राम", "रीम"]
    contest.add(home, written(home.parent / "dated", {f"{n}.py": f"{CALL}#{n}" for n in names}))
    assert sorted(each.record.name for each in ContestFolder(home).entries().values()) == sorted(
        names
    )
    assert [(each.name, each.version) for each in add(home, "c++.py", FOLD).added] == [("c++", 2)]
    contest.add(home, roster=listed(home, "Name,Team\nAl,C++\nBo,C#\nराम,\nरीम,\n"))
    assert sorted(owners(home).values()) == [["Al"], ["Bo"], ["राम"], ["रीम"]]


def test_anonymous_marking_on_moodle(home):
    def download(*numbers):
        return zipped(
            {f"Participant_{n}_assignsubmission_file/bot.py": f"{CALL}#{n}" for n in numbers}
        )

    add(home, "blind1.zip", download(11, 12))
    roster = listed(home, "Identifier,Status,Grade\nParticipant 11,,\nParticipant 12,,\n")
    add(home, "blind2.zip", download(13), roster=roster)
    assert bots(home) == {f"participant_{n}": f"{CALL}#{n}" for n in (11, 12, 13)}
    assert owners(home) == {f"participant_{n}": [f"Participant {n}"] for n in (11, 12)}
    revealed = zipped({"Ann Adams_12_assignsubmission_file/bot.py": FOLD})
    assert add(home, "named.zip", revealed, each=True).added[0].entry == "participant_12"


def test_canvas_s_number_outlasts_a_name(home):
    add(home, "rename1.zip", zipped(CANVAS), roster=gradebook(home, *CLASS))
    later = {name: bot for name, bot in CANVAS.items() if "_501_" not in name}
    # Two entries that come back as they were show that this is Canvas's own.
    later |= {"adamsannie_501_9020_bot-1.py": FOLD, "dunndi_777_9021_bot.py": CALL}
    assert not add(home, "rename2.zip", zipped(later)).questions
    assert bots(home) == {"adamsann": FOLD, "bakerbo": CALL, "colecy": CALL, "dunndi": CALL}
    assert owners(home)["adamsann"] == ["Adams, Ann"] and "dunndi" not in owners(home)


def test_an_extension_takes_canvas_s_late_mark_off(home):
    add(home, "a.zip", zipped({"ann_LATE_501_9000_bot.py": CALL}))
    assert ContestFolder(home).entries()["ann"].record.late
    assert "no longer" in str(add(home, "b.zip", zipped({"ann_501_9000_bot.py": CALL})))
    assert not ContestFolder(home).entries()["ann"].record.late


def test_files_get_their_first_names_back(home):
    uuid = "3f2b8c1e-7a4d-4e9b-9c55-012345678901"
    files = {
        f"ann_501_9010_bot-{uuid}.py": CALL,
        f"ann_501_9011_helper-{uuid}.py": "",
        f"ann_501_9012_net-2-{uuid}.npz": "",
        "bo_502_9013_command-1.txt": "./bot",
        "bo_502_9014_bot-1": "#!/bin/sh\n",
        "cy_503_9015_bot-7.py": CALL,
        "cy_503_9016_table-1.json.gz": "",
        "cy_503_9017_1_notes.txt": "",
    }
    add(home, "all.zip", zipped(files))
    assert stored(home) == {
        "ann": ["bot.py", "helper.py", "net-2.npz", "net.npz"],
        "bo": ["command.txt", "bot", "bot-1"],
        "cy": ["bot.py", "1_notes.txt", "table-1.json.gz", "table.json.gz"],
    }


def test_names_with_combining_marks(home):
    names = {"kayai\u0307pek_LATE_601": "Kaya, İpek", "शर्माराम_602": "शर्मा, राम"}
    files = {
        f"{who}_903{n}_{file}": CALL for who in names for n, file in enumerate(["bot.py", "h.py"])
    }
    roster = gradebook(home, *((name, label[-3:]) for label, name in names.items()))
    intake = add(home, "marks.zip", zipped(files), roster=roster)
    assert list(stored(home).values()) == [["bot.py", "h.py"]] * 2 and not intake.questions
    assert list(owners(home).values()) == [[name] for name in names.values()]
    assert intake.added[0].notes[0] == "marked late"


@pytest.mark.parametrize("team", ["team", "team_"])
@pytest.mark.parametrize("roster_first", [False, True])
def test_groups_on_canvas_share_an_entry_once_the_teams_are_known(home, team, roster_first):
    files = {f"{team}1_501_9040_bot.py": CALL, f"{team}1_501_9042_helper.py": ""}
    files[f"{team}2_503_9041_bot.py"] = CALL
    roster = gradebook(home, *CLASS)
    add(home, "groups.zip", zipped(files), roster=roster if roster_first else None)
    assert stored(home) == {f"{team}1": ["bot.py", "helper.py"], f"{team}2": ["bot.py"]}
    assert "add a column Team" in str(contest.add(home, roster=roster))
    rows = [(*student, colour) for student, colour in zip(CLASS, "rrbb", strict=True)]
    assert not contest.add(home, roster=gradebook(home, *rows, more=",Team")).questions
    assert list(owners(home).values()) == [["Adams, Ann", "Baker, Bo"], ["Cole, Cy", "Dunn, Di"]]
    teammate = add(home, "again.zip", zipped({f"{team}1_502_9050_bot.py": FOLD}), each=True)
    assert [(each.entry, each.version) for each in teammate.added] == [(f"{team}1", 2)]


WORKSHEETS = [
    "Identifier,Full name,Email address,Status,Grade\n"
    "Participant 11,Ann Adams,ann@school.test,Submitted for grading - 2 days 3 hours late,\n"
    'Participant 12,Bo Baker,bo@school.test,"Submitted - Extension granted until: 4 May 2026",\n',
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung\n"
    "Teilnehmer/in11,Ann Adams,ann@school.test,Zur Bewertung abgegeben - 2 Tage später,\n"
    "Teilnehmer/in12,Bo Baker,bo@school.test,Zur Bewertung abgegeben - Bewertet,\n",
    "Status;Full name;Identifier\nSubmitted \u2013 5 mins late;Ann Adams;Participant 11\n"
    "Submitted;Bo Baker;Participant 12\n;Total;\n",
    "Statut,Nom complet,Identifiant\nRemis - En retard de 2 jours,Ann Adams,Participant11\n"
    "Remis,Bo Baker,Participant12\n",
]


@pytest.mark.parametrize("worksheet", WORKSHEETS, ids=["English", "German", "edited", "French"])
def test_moodle_s_worksheet_tells_who_was_late(home, worksheet):
    files = {f"{who}_assignsubmission_file/bot.py": CALL for who in ("Ann Adams_11", "B Baker_12")}
    intake = add(home, "moodle.zip", zipped(files), roster=listed(home, worksheet))
    assert [each.notes for each in intake.added] == [["marked late"], []]
    assert owners(home) == {"ann_adams": ["Ann Adams"], "b_baker": ["Bo Baker"]}


def test_a_group_s_number_on_moodle_is_no_participant_s(home):
    rows = "Participant 1,Al,Red\nParticipant 2,Bo,Blue\nParticipant 3,Cy,Blue\n"
    roster = listed(home, "Identifier,Full name,Group\n" + rows)
    add(home, "all.zip", zipped({"Blue_1_assignsubmission_file/bot.py": CALL}), roster=roster)
    assert owners(home) == {"blue": ["Bo", "Cy"]}


def test_numbers_that_a_spreadsheet_has_changed(home):
    add(home, "20311.py", CALL, roster=listed(home, "Name,Student ID\nIlka,20311.0\nJoss,203110\n"))
    assert owners(home) == {"20311": ["Ilka"]}
    # Joss's number at school is somebody else's on Canvas.
    assert add(home, "leekim_203110_9_bot.py", CALL).added[0].notes == ["not on the roster"]
    with pytest.raises(CardhallError, match=r"line 2: .* has lost digits"):
        contest.add(home, roster=listed(home, "Name,ID\nIlka,2.03E+11\n"))


ROSTERS = {
    "plain": "Name,Student ID\r\nAda Lovelace,s1\r\nZoë Ng,s2\r\n,\r\n",
    "european": "sep=;\nLast name; First name; ID number\nLovelace; Ada; s1\nNg; Zoë; s2\n",
    "canvas": 'Student,ID,Section\n    Points Possible,,\n"Lovelace, Ada",s1,A\n"Ng, Zoë",s2,A\n',
    "titled": "CS 101, autumn\n\nFULL NAME\tID\nAda  Lovelace\ts1\nZoë Ng\ts2\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("style", ROSTERS)
def test_a_roster_joins_an_entrant_s_submissions(home, style, encoding):
    (roster := home.parent / "list.csv").write_bytes(ROSTERS[style].encode(encoding))
    add(home, "s1.py", CALL, roster=roster)
    files = {"lovelaceada_5_55_a.py": FOLD, "ngzoë_6_66_a.py": CALL, "xy_7_77_a.py": CALL}
    added = add(home, "all.zip", zipped(files), each=True).added
    assert [(each.entry, each.version) for each in added] == [("s1", 2), ("ngzoë", 1), ("xy", 1)]
    assert [each.notes for each in added] == [[], [], ["not on the roster"]]
    records = {entry: each.record for entry, each in ContestFolder(home).entries().items()}
    matched = match_roster(read_roster(home / "roster.csv"), records)
    assert {entry: who.id for entry, (who,) in matched.items()} == {"s1": "s1", "ngzoë": "s2"}


def test_a_roster_in_another_code_page(home):
    roster = listed(home, "Name\nLech Wałęsa\n".encode("cp1250"))
    add(home, "lech_wałęsa.py", CALL, roster=roster, encoding="cp1250")
    assert owners(home) == {"lech_wałęsa": ["Lech Wałęsa"]}


def test_namesakes_on_a_roster_are_told_apart_by_number_or_not_at_all(home):
    add(home, "all.zip", zipped({"leekim_7_70_a.py": CALL, "leekim_8_80_a.py": FOLD}))
    records = {entry: each.record for entry, each in ContestFolder(home).entries().items()}

    def matched(text):
        (home / "roster.csv").write_text(text)
        found = match_roster(read_roster(home / "roster.csv"), records)
        return {entry: who.id for entry, (who,) in found.items()}

    assert matched("name,id\nKim Lee,8\nKim Lee,7\n") == {"leekim": "7", "leekim-2": "8"}
    assert matched("name,id\nKim Lee,a\nKim Lee,b\n") == matched("name,id\nKim Lee,a\n") == {}
    with pytest.raises(CardhallError, match="column called Name"):
        matched("Kim Lee,a\n")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("dealz = 5", "did you mean deals"),
        ("deals = 0", "deals must be"),
        ("clock = “2”", "line 1"),
        ("options.stak = 5", "did you mean stack"),
        ("house = 5", "house is a list"),
        ("", "names no game"),
        ('grade_by = "percentil"', "did you mean percentile"),
        ("grade_late = 5", "needs both"),
        ("grade_late = -5", "from 0 up"),
        ("grade_bands = [0, 70]", "a list of"),
        ("grade_bands = [[0, 70], [0, 80]]", "same value"),
        ('grade_by = "house_beaten"\ngrade_bands = [[0, 1]]', "needs some house bots"),
        ("version = 3", "upgrade Cardhall"),
    ],
)
def test_wrong_settings_are_refused_with_the_place(home, line, reason):
    (home / "contest.toml").write_text(line, encoding="utf-8")
    with pytest.raises(CardhallError, match=rf"contest\.toml: .*{reason}"):
        read_settings(home)


def test_the_kit_follows_the_settings_and_tells_nothing_private(tmp_path):
    (tmp_path / "secret.py").write_text(CALL)
    settings = {"options": {"blinds": "5/10"}, "house": [f"Boss={tmp_path / 'secret.py'}"]}
    home = contest.new(tmp_path / "c", title='A "big" one', time_bank=9, **settings)
    path, kit = home / "contest.toml", home / "starter-kit"
    path.write_text(path.read_text().replace("clock = 5.0", "Clock = 0.5"), encoding="utf-16")
    assert contest.check(home, sandbox=False).ok
    (own, game), (theirs, same) = read_settings(home), read_settings(kit)
    assert (theirs.clock, theirs.time_bank, theirs.title, same) == (0.5, 9, own.title, game)
    assert game.options["blinds"] == (5, 10) and "may take 0.5 s" in (kit / "RULES.md").read_text()
    assert not any("secret" in file.read_text() for file in kit.iterdir())
    with pytest.raises(CardhallError, match="holds a contest already"):
        contest.new(home)
