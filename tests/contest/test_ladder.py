"""A contest from the first entry to the grades, with real processes."""

import csv
import json
import re
import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from support import CARDHALL, ROOT, cli, missing, unpacked, wait_for

from cardhall import CardhallError, contest
from cardhall.arena.outcome import BotStats, Outcome
from cardhall.arena.plan import Block
from cardhall.contest.folder import ContestFolder
from cardhall.contest.ladder.field import house_bots, plan_for
from cardhall.contest.ladder.meetings import Meeting
from cardhall.contest.ladder.ranking import LadderRanking
from cardhall.records.reading import read_hands

MOVES = {"ada": "'call'", "bo": "view.legal[-1]", "cy": "'fold'"}


def enter(home, name, move=None, source=None):
    path = home.parent / "in" / f"{name}.py"
    path.parent.mkdir(exist_ok=True)
    path.write_text(source or f"def act(view):\n    return {move or MOVES[name]}\n")
    contest.add(home, path)


def started(tmp_path, names=MOVES, **settings):
    home = contest.new(tmp_path / "contest", **{"deals": 10} | settings)
    for name in names:
        enter(home, name)
    return home


def run(home, **options):
    return contest.run(home, **{"sandbox": False, "seed": 1} | options)


def edit(home, old, new):
    text = (home / "contest.toml").read_text()
    assert old in text
    (home / "contest.toml").write_text(text.replace(old, new))


def grades(home):
    with (home / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def hands(home):
    return [hand for log in home.glob("rounds/*/hands/*") for hand in read_hands(log)]


def test_only_missing_meetings_are_played_and_no_deal_is_used_twice(tmp_path):
    home = started(tmp_path, house=["tight"])
    first = run(home)
    assert (first.round, first.played, len(first.bots)) == (1, 6, 4)
    won = [h.payoffs[h.players.index("bo")] for h in hands(home) if "bo" in h.players]
    assert {bot.entry: bot.mean for bot in first.bots}["bo"] == pytest.approx(50 * np.mean(won))
    assert run(home).to_dict() == first.to_dict() | {"played": 0}

    enter(home, "di", "'call'")
    late = run(home)
    assert (late.round, late.played) == (2, 4)
    assert all(late.pairings[pair] == found for pair, found in first.pairings.items())
    enter(home, "cy", "'call'")
    assert (run(home).played, grades(home)["cy"]["version"]) == (4, "2")
    (home / "entries" / "di").rename(home / "entries" / "_di")
    enter(home, "di", "'fold'")
    assert run(home).played == 0 and "di" not in grades(home)

    edit(home, "# final_deals = 1000", "final_deals = 15")
    final = run(home, final=True)
    assert (final.round, final.final, final.played, final.deals) == (4, True, 6, 15)
    assert run(home).to_dict() == final.to_dict() | {"played": 0}
    assert set(Counter(json.dumps(hand.setup) for hand in hands(home)).values()) == {2}
    page = (home / "public" / "index.html").read_text("utf-8")
    assert all(label in page for label in ("Round 1", "Round 3", "Final", 'title="version 2"'))
    edit(home, "options.stack = 200", "options.stack = 50")
    assert run(home).played == 6


def test_what_is_public_private_and_graded(tmp_path):
    home = started(tmp_path, ["ada", "bo"], pseudonyms=True, title="<i>Cup</i>", house=["fold"])
    enter(home, "crashes", source="def act(view):\n    return SECRET_WORD[view.hand]\n")
    enter(home, "typo", source="def act(view:  # SECRET_WORD\n")
    (home / "roster.csv").write_text(
        "name,id,entry\n<b>Ada</b>,1,ada\n=Bo(),2,bo\nBea,3,bo\nCy Late,4,\n"
    )
    result = run(home)
    assert "On the roster, with no entry: Cy Late" in str(result) and "typo forfeits" in str(result)
    sheet = grades(home)
    assert list(sheet) == ["<b>Ada</b>", "'=Bo()", "Bea", "Cy Late", "crashes", "typo"]
    statuses = ["played"] * 3 + ["no entry", "mostly faults", "forfeit"]
    assert [row["status"] for row in sheet.values()] == statuses
    assert sheet["Bea"]["mean"] == sheet["'=Bo()"]["mean"] != "" and sheet["Bea"]["id"] == "3"

    page, packed = unpacked((home / "public" / "index.html").read_text("utf-8"))
    body = page.partition("</style>")[2] + json.dumps(packed["hands"])
    assert packed["hands"]
    assert all(row["pseudonym"] in body for row in sheet.values()) and "&lt;i&gt;Cup" in body
    private = r"\b(ada|bo|crashes|typo)\b|SECRET|Error|\.py|<script|<i>|https?:|" + tmp_path.name
    assert not re.search(private, body, re.IGNORECASE)
    told = (home / "feedback" / "crashes.txt").read_text("utf-8")
    assert told.count("(crash)") == 1 and "SECRET_WORD" in told and str(tmp_path) not in told
    assert sheet["crashes"]["pseudonym"] in told and "Ada" not in told
    assert "SyntaxError" in (home / "feedback" / "typo.txt").read_text("utf-8")
    edit(home, "pseudonyms = true", "pseudonyms = false")
    assert run(home).played == 0
    assert "&lt;b&gt;Ada" in (home / "public" / "index.html").read_text("utf-8")


def test_a_forfeit_stands_until_a_new_version_or_a_retry(tmp_path):
    home = started(tmp_path, ["ada", "bo"])
    enter(home, "needy", source=f"open({str(tmp_path / 'lib')!r})\nact = lambda view: 'call'\n")
    edit(home, "restarts = 5", "restarts = 0")
    enter(home, "dies", source="import os\ndef act(view):\n    os._exit(1)\n")
    (tmp_path / "command.txt").write_text("node 'bot.js")
    contest.add(home, tmp_path / "command.txt", name="quote")
    assert [bot.name for bot in run(home).bots if bot.forfeit] == ["dies", "needy", "quote"]
    shutil.rmtree(home / "entries" / "quote")
    (tmp_path / "lib").touch()
    assert run(home).played == 0
    assert [bot.name for bot in run(home, retry=True).bots if bot.forfeit] == ["dies"]
    enter(home, "dies", "'call'")
    assert all(bot.place for bot in run(home).bots)


@pytest.mark.skipif(sys.platform == "win32", reason="it kills by a signal")
def test_a_kill_loses_no_finished_meeting_and_a_final_goes_on(tmp_path):
    home = started(tmp_path, ["ada", "bo"], house=["tight"])
    enter(
        home, "slow", source="import time\ndef act(view):\n    time.sleep(0.01)\n    return 'call'"
    )
    words = ["contest", "run", str(home), "--final", "--no-sandbox", "--json"]
    with subprocess.Popen([*CARDHALL, *words], stdout=subprocess.DEVNULL) as playing:
        try:
            wait_for(lambda: any(home.glob("rounds/1/meetings/*.json")))
            with pytest.raises(CardhallError, match="another command"):
                run(home)
        finally:
            playing.kill()
    kept = {path: path.read_bytes() for path in home.glob("rounds/1/meetings/*.json")}
    result = json.loads(cli(*words).stdout)
    assert (result["round"], result["final"], result["played"]) == (1, True, 6 - len(kept))
    assert result["played"] and all(path.read_bytes() == then for path, then in kept.items())


def test_check_gives_a_line_for_each_entry_and_the_kit_rehearses(tmp_path):
    home = started(tmp_path, ["ada"], game="euchre")
    contest.add(home, home / "starter-kit" / "bot.py", name="kit")
    enter(home, "typo", source="def act(view:\n")
    (home / "entries" / "dropped.py").touch()
    lines = str(contest.check(home, sandbox=False)).splitlines()
    assert [line.split()[:2] for line in lines[:3]] == [
        ["FAIL", "ada"],
        ["ok", "kit"],
        ["FAIL", "typo"],
    ]
    assert "illegal" in lines[0] and "SyntaxError" in lines[2] and "dropped.py" in lines[3]
    kit = shutil.copytree(home / "starter-kit", tmp_path / "elsewhere")
    command = re.search(r"cardhall (contest check .*)", (kit / "RULES.md").read_text())[1]
    assert cli(*command.split(), "--no-sandbox", cwd=kit).stdout.startswith("ok")


def test_the_sandbox_is_the_default_and_keeps_rivals_and_rounds_out_of_reach(tmp_path):
    from cardhall.bots.sandbox.availability import require_sandbox

    try:
        require_sandbox()
    except CardhallError as error:
        missing(str(error))
    home = started(tmp_path, ["ada", "bo"])
    run(home)
    secrets = [
        *home.glob("entries/ada/1/files/*"),
        *home.glob("rounds/1/hands/*"),
        home / "grades.csv",
    ]
    spy = tmp_path / "spy"
    spy.mkdir()
    (spy / "move.txt").write_text("call")
    (spy / "main.py").write_text(
        "def act(view):\n"
        f"    for path in {[*map(str, secrets)]!r}:\n"
        "        try:\n            return open(path).read()[:50]\n"
        "        except OSError:\n            pass\n"
        "    return open('move.txt').read()\n"
    )
    contest.add(home, spy)
    assert not contest.check(home, sandbox=False).ok and contest.check(home).ok
    result = contest.run(home)
    assert result.played == 2 and not any(sum(bot.faults.values()) for bot in result.bots)
    assert "without the sandbox: 1." in str(result)


def test_intervals_and_close_places_hold(tmp_path):
    """Equal bots, whose results are small but for a rare stack."""
    folder = ContestFolder(started(tmp_path, [], house=[f"{n}=random" for n in "abcd"], deals=200))
    field = house_bots(folder.settings, folder.game, folder.path)
    plan, rng = plan_for(folder, field, 200, 1, False), np.random.default_rng(1)

    def meeting(a, b):
        won = rng.normal(25, 200, 200) - 5000 * (rng.random(200) < 0.005)
        stats = [BotStats(), BotStats()]
        block = Block(0, (0, 1))
        whole = Outcome(block, np.c_[won, -won], np.zeros((200, 2, 0)), stats, 0)
        return Meeting(bots=(a.id, b.id), sandbox=True, outcome=whole.to_dict(), best_hands={})

    bots = []
    for _ in range(100):
        meetings = [meeting(a, b) for n, a in enumerate(field) for b in field[n + 1 :]]
        bots += LadderRanking(plan, field, meetings, {}).result({c.id: c.name for c in field}).bots
    assert np.mean([bot.holds(0) for bot in bots]) >= 0.93
    assert np.mean([len(bot.level_with) for bot in bots]) >= 0.93 * 3
    assert np.mean([bot.high - bot.low for bot in bots]) < 130


@pytest.mark.parametrize("sample", ["contest-1", "contest-2"])
def test_the_stored_sample_opens_and_goes_on(tmp_path, sample):
    home = shutil.copytree(ROOT / "tests" / "samples" / sample, tmp_path / "contest")
    stored = json.loads((home / "rounds" / "1" / "round.json").read_text())["standings"]
    result = run(home)
    assert result.played == 0
    assert {bot.entry: bot.place for bot in result.bots} == {
        k: v["place"] for k, v in stored.items()
    }
    enter(home, "cy")
    assert (run(home).played, grades(home)["Ada Lovelace"]["id"]) == (2, "1815")
