"""Verdicts on bots that draw, learn or remember."""

import json
import logging
import shutil
from pathlib import Path

import numpy as np
import pytest
from bot_files import in_an_empty_folder, write  # noqa: F401
from support import ROOT, cli

import cardhall
from cardhall import CardhallError, contest
from cardhall.arena.outcome import BotStats, Outcome
from cardhall.arena.plan import Block
from cardhall.arena.results.watch import GainWatch, MemoryWatch
from cardhall.contest.folder import ContestFolder
from cardhall.contest.ladder.field import entrant, plan_for
from cardhall.contest.ladder.meetings import Meeting
from cardhall.contest.ladder.ranking import LadderRanking

MOODY = """
    import random
    MOOD = random.random()
    def act(view):
        return view.legal[-1 if random.random() < MOOD else 0]
"""
CALLER = "def act(view):\n    return 'call'\n"


@pytest.fixture
def spy():
    """Calls, like `call`, unless its notes on disk show that it will win. Then it is all in."""
    notes = Path("notes").absolute()
    notes.mkdir()
    source = f"""
        from pathlib import Path
        def note(view, seat):
            return Path({str(notes)!r}, "".join(map(str, [seat, *view.board[:5]])))
        def observe(view):
            if len(view.board) == 5 and view.payoffs[view.seat] < 0:
                note(view, 1 - view.seat).touch()
        def act(view):
            wins = len(view.board) == 5 and note(view, view.seat).exists()
            return "allin" if wins and view.min_raise else "call"
    """
    write({"spy.py": source})
    return "spy.py"


def test_copies_of_a_moody_bot_are_too_close_to_call():
    write({"moody.py": MOODY})
    said = cli("tournament", "kuhn", *(f"{name}=moody.py" for name in "abc"), "--seed", 1).stdout
    assert "too close to call in places 1 to 3" in said and "all 6 comparisons" in said


def test_the_same_hands_get_the_same_interval_in_a_match_and_a_tournament():
    write({"shy.py": "def act(view):\n    return 'call' if view.hand[0].rank > 9 else 'fold'\n"})
    for bot in ("shy.py", "call"):
        settings = {"deals": 700, "seed": 1, "isolate": False}
        alone = cardhall.match("holdem", [bot, "tight"], **settings).bots[0]
        met = cardhall.tournament("holdem", [bot, "tight"], **settings).pairings
        pairing = met[alone.name, "tight"]
        assert (pairing.low, pairing.high) == pytest.approx((alone.low, alone.high))


@pytest.mark.parametrize(
    ("play", "more", "advice"),
    [
        (cardhall.match, {}, "has 2. Use --deals 2000, or --block 40."),
        (cardhall.match, {"until_decided": True}, "has 2. Use --deals 5000, or --block 16."),
        (cardhall.tournament, {"isolate": False}, "has 2. Use --deals 2000, or --block 40."),
    ],
)
def test_too_few_starts_name_no_winner_and_say_what_to_change(play, more, advice):
    bots = [lambda view: "allin", "fold"]
    result = play("holdem", bots, deals=400, block=200, seed=1, **more)
    assert result._verdict[0].startswith("Too few starts") and advice in result._verdict[0]
    assert result.to_dict()["bots"][0]["low"] is None and result.bots[0].mean == 75
    assert "Too few" not in str(play("holdem", bots, deals=400, seed=1, **more))
    assert "Too few" not in str(play("holdem", ["raise", "fold"], deals=400, block=200, **more))


def test_a_bot_that_improves_through_its_life_is_said_to_be_still_learning():
    class Slow:
        moves = 0

        def act(self, view):
            self.moves += 1
            return "fold" if self.moves < 8 else "allin" if view.min_raise else "call"

    said = str(cardhall.match("kuhn", [lambda view: view.legal[0], "random"], seed=1))
    assert "is wiped" not in said
    said = str(cardhall.match("holdem", [Slow, "fold"], deals=500, seed=1))
    assert "Slow is still learning when its memory is wiped, after 20 deals" in said
    assert "--block 400 --deals 4000" in said


def test_with_uneven_seats_the_headline_is_about_the_bot_that_sits_alone():
    settings = {"options": {"seats": 6}, "deals": 3000, "seed": 3}
    result = cardhall.match("holdem", ["raise", "tight"], **settings)
    lost = f"{-result.bots[0].mean:,.0f} bb/100"
    assert result._verdict[0].startswith(f"raise loses to a table of tight by {lost}")
    mixed = cardhall.match("holdem", ["tight", "raise", "call"], **settings)
    assert mixed._verdict[0].startswith("tight beats a table of raise and call")


def test_a_field_is_the_table_of_a_match_and_gains_are_on_the_first_listed():
    settings = {"options": {"seats": 5}, "deals": 400, "seed": 2}
    bots, field = ["fold", "tight", "a=call"], ["raise", "random"]
    result = cardhall.tournament("holdem", bots, against=field, field=True, **settings)
    means = {}
    for bot in bots:
        alone = cardhall.match("holdem", [bot, *field], **settings).bots[0]
        means[alone.name] = alone.mean
        assert result.pairings[alone.name, "raise + random"].mean == pytest.approx(alone.mean)
    gains = {name: gain.mean for name, gain in result.gains.items()}
    assert gains == pytest.approx({name: means[name] - means["fold"] for name in ("tight", "a")})
    assert "gain on the first" in str(result) and len(result.to_dict()["gains"]) == 2
    with pytest.raises(CardhallError, match="add --against"):
        cardhall.tournament("holdem", bots, field=True)
    with pytest.raises(CardhallError, match="2 seats, too few for a bot and a field of 2"):
        cardhall.tournament("kuhn", ["random"], against=["random"] * 2, field=True)


def test_at_most_one_table_in_twenty_shows_a_clear_difference_among_equals():
    def any_is_clear(seed):
        result = cardhall.tournament("kuhn", ["random"] * 5, deals=400, seed=seed)
        level = all(len(bot.level_with) == 4 for bot in result.bots)
        alone = any(not each.holds(0) for each in result.pairings.values())
        return not level or any(each.clear for each in result.pairings.values()), alone

    clear, by_one_interval = np.mean([*map(any_is_clear, range(100))], axis=0)
    assert clear <= 0.05 and by_one_interval > 0.2


def test_the_watch_seldom_accuses_an_honest_bot():
    rng, alarms = np.random.default_rng(1), 0
    for _ in range(300):
        watch = GainWatch({0, 1})
        for block in range(10):
            watch.add(block, (0, 1), rng.normal(rng.normal(size=2), 1, (5, 2)))
        alarms += bool(watch.alarms(0.05))
        assert not watch.alarms(1e-5)
    assert 5 <= alarms <= 25


def test_a_few_deals_that_fall_alike_accuse_nobody():
    for seed in range(40):
        result = cardhall.match(
            "holdem", [lambda view: "allin", "fold"], deals=2 + seed % 5, seed=seed
        )
        assert not result.bots[0].remembers


@pytest.mark.parametrize("seats", [2, 6])
def test_the_stakes_seldom_accuse_an_honest_bot(seats):
    """Its results are skewed, and depend on the seat and on the mood of each start."""
    rng, alarms = np.random.default_rng(seats), 0
    for _ in range(200):
        watch = MemoryWatch({0})
        for block in range(10):
            sitting = (rng.integers(seats, size=(20, 1)) + np.arange(seats)) % seats
            won = rng.exponential((1 + sitting) * rng.uniform(1, 2, seats)) - 2
            watch.add(block, (0,), won[:, :, None])
        alarms += bool(watch.alarms(0.05))
    assert alarms <= 10


def test_a_gain_that_is_small_beside_the_luck_shows_in_the_stakes():
    """Calls, and bets one more blind on a river that it has seen the other seat win."""
    winners = {}

    class Sly:
        def observe(self, view):
            won = view.payoffs[view.seat]
            winners[view.board] = view.seat if won > 0 else 1 - view.seat if won else None

        def act(self, view):
            knows = view.street == "river" and winners.get(view.board) == view.seat
            return f"raise {view.min_raise}" if knows and view.board[0].suit == "s" else "call"

    result = cardhall.match("holdem", [Sly, "call"], seed=1)
    assert result.bots[0].remembers and result.bots[0].holds(0)


def test_a_run_of_few_blocks_is_watched_too(spy):
    assert cardhall.match("holdem", [spy, "call"], deals=300, block=50, seed=1).bots[0].remembers


@pytest.mark.parametrize("more", [{"deals": 300}, {"deals": 1500, "until_decided": True}])
def test_a_match_scores_a_bot_that_remembers_only_on_new_deals(spy, more):
    result = cardhall.match("holdem", [spy, "call"], seed=1, **more)
    assert [bot.remembers for bot in result.bots] == [True, False]
    assert abs(result.bots[0].mean) < 25 and result.decision != "better"
    assert "Too close to call" in str(result) and "spy did better by" in str(result)


@pytest.mark.parametrize("against", [None, ["a=call", "b=call"]])
def test_a_tournament_replays_a_bot_that_remembers_and_resumes_within_the_replay(spy, against):
    """The spy knows every card in its second meeting, so even that first rotation is not new."""
    bots = [spy, "c=call"] if against else [spy, "a=call", "b=call"]
    settings = {"against": against, "deals": 200, "block": 10, "seed": 1, "isolate": False}
    result = cardhall.tournament("holdem", bots, out="run", **settings)
    assert [bot.name for bot in result.bots if bot.remembers] == ["spy"]
    assert all(abs(each.mean) < 30 for each in result.pairings.values())
    assert "played again" in str(result) and "Every place is clear" not in str(result)
    assert not against or abs(result.confirmation.gain.mean) < 30
    assert "only new deals" in Path("run/feedback/spy.txt").read_text()

    blocks = Path("run/blocks.jsonl")
    blocks.write_text("".join(blocks.read_text().splitlines(keepends=True)[:90]))
    for note in Path("notes").iterdir():
        note.unlink()

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        cardhall.tournament("holdem", bots, out="run", resume=True, progress=interrupt, **settings)
    assert [bot.name for bot in stop.value.result.bots if not bot.place] == ["spy"]
    resumed = cardhall.tournament("holdem", bots, out="run", resume=True, **settings)
    assert resumed.to_dict() == result.to_dict()


def test_a_contest_scores_a_bot_that_remembers_only_on_new_deals(spy):
    home = contest.new("cup", house=["a=call", "b=call"])
    contest.add(home, spy)
    result = contest.run(home, sandbox=False)
    assert [bot.name for bot in result.bots if bot.remembers] == ["spy"]
    assert all(abs(bot.mean) < 30 and len(bot.level_with) == 2 for bot in result.bots)
    assert "new to it" in (home / "public/index.html").read_text("utf-8")
    assert (home / "grades.csv").read_text().splitlines()[1].endswith(",yes,yes")


def test_equal_house_bots_have_no_order():
    home = contest.new("cup", game="kuhn", house=[f"n{n:02}=random" for n in range(12)])
    (home / ".secret").write_text('{"format": "cardhall-secret", "version": 1, "secret": "a"}')
    result = contest.run(home, seed=1, sandbox=False)
    assert all(len(bot.level_with) == 11 for bot in result.bots)
    means = [bot.mean for bot in sorted(result.bots, key=lambda bot: bot.name)]
    assert abs(np.corrcoef(means, range(12))[0, 1]) < 0.7


@pytest.mark.parametrize("entries", [2, 6])
def test_counting_starts_costs_a_default_contest_at_most_a_quarter(entries):
    """Against Student's interval over deals, which would do for bots that keep nothing."""
    home, rng = contest.new("cup", game="kuhn"), np.random.default_rng(1)
    write({f"{name}.py": CALLER for name in "abcdef"[:entries]}, Path("in"))
    contest.add(home, sorted(Path("in").iterdir()))
    folder = ContestFolder(home)
    field = [*map(entrant, folder.entries().values())]
    plan, stats = plan_for(folder, field, 200, 1, False), [BotStats(learns=True)] * 2

    def meeting(a, b):
        won = rng.choice([-1.0, 1.0], 200)
        whole = Outcome(Block(0, (0, 1)), np.c_[won, -won], np.zeros((200, 2, 0)), stats, 0)
        return Meeting(bots=(a.id, b.id), sandbox=True, outcome=whole.to_dict(), best_hands={})

    radii = []
    for _ in range(40):
        meetings = [meeting(a, b) for n, a in enumerate(field) for b in field[n + 1 :]]
        bots = LadderRanking(plan, field, meetings, {}).result({c.id: c.name for c in field}).bots
        radii += [bot.high - bot.mean for bot in bots]
    assert 0.95 < np.mean(radii) / (1.97 / (200 * (entries - 1)) ** 0.5) <= 1.25


def test_a_contests_seed_tells_nothing_without_its_secret():
    def deals(home):
        contest.run(home, seed=1, sandbox=False)
        (log,) = Path(home).glob("rounds/1/hands/*")
        return log.read_text()

    for name in ("one", "two"):
        contest.new(name, deals=5, house=["call", "fold"])
    shutil.copytree("one", "copy")
    assert deals("one") == deals("copy") != deals("two")
    secret = json.loads(Path("one/.secret").read_text())["secret"]
    files = [path for path in Path("one").rglob("*") if path.is_file()]
    assert [path.name for path in files if secret.encode() in path.read_bytes()] == [".secret"]


def test_grades_are_provisional_unless_every_meeting_was_a_finals():
    def provisional(**how):
        result = contest.run("cup", sandbox=False, **how)
        assert ("provisional" in str(result)) == result.provisional
        assert Path("cup/grades.csv").read_text().strip().endswith("yes") == result.provisional
        return result.provisional

    contest.new("cup", deals=2, house=["fold"])
    write({"ada.py": CALLER})
    contest.add("cup", "ada.py")
    assert [provisional(), provisional(final=True), provisional()] == [True, False, False]
    write({"ada.py": CALLER + "# again\n"})
    contest.add("cup", "ada.py")
    assert provisional()


def test_a_halted_tournament_of_an_earlier_release_keeps_its_blocks(caplog):
    shutil.copytree(ROOT / "tests" / "samples" / "run-1-tournament", ".", dirs_exist_ok=True)
    before = Path("run/blocks.jsonl").read_text()
    settings = {"seed": 1, "isolate": False, "log": False, "out": "run", "resume": True}
    with caplog.at_level(logging.WARNING):
        result = cardhall.tournament("kuhn", ["eager.py", "random"], **settings)
    after = Path("run/blocks.jsonl").read_text()
    assert after.startswith(before) and after.count("\n") == 10 and "earlier" in caplog.text
    assert (result.deals, result.stopped, result._verdict[0]) == (1000, None, "eager wins.")
