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

    later = add(
        home, "week2.zip", zipped({"leekim_8_999_bot-1.py": CALL, "leekim_7_905_bot.py": CALL})
    )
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
    again = add(
        home, "b.zip", zipped({f"Zoë O'Neil_90_assignsubmission_file{between}bot.py": FOLD})
    )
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
        "hal": ["x.py"],
        "typo": ["typo.py"],
    }
    assert os.access(home / "entries/gus/1/files/run", os.X_OK)
    left = reasons(intake)
    assert len(intake.unused) == 6 and "--name" in left["ada.py"] and "any of" in left["bot.py"]
    assert "damaged" in left["di.zip"] and "only a zip" in left["ed.rar"] and left["notes.docx"]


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
    added = add(home, "all.zip", zipped(files)).added
    assert [(each.entry, each.version) for each in added] == [("s1", 2), ("ngzoë", 1), ("xy", 1)]
    assert [each.notes for each in added] == [[], [], ["not on the roster"]]
    records = {entry: each.record for entry, each in ContestFolder(home).entries().items()}
    matched = match_roster(read_roster(home / "roster.csv"), records)
    assert {entry: who.id for entry, (who,) in matched.items()} == {"s1": "s1", "ngzoë": "s2"}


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
