"""Intervals hold for each way of writing a bot, in each command. `-s` prints the figures.

Each bot takes a mood at each start, which makes it bolder or shyer than `random` and as good on
average. So the truth is an even result, and starts that share their randomness miss it by far.

Coverage is pooled by command and by way, as 300 trials of every pair would take a day. Each pair
is also checked alone for a gross fault. Every hand of a short run is played. Long runs are played
as often as `LONG_RUNS` says, and further trials draw whole starts from those. The sandbox, `leaks`
and reports must give the very same intervals as the runs that are pooled.
"""

import dataclasses
import functools
import importlib.util
import itertools
import random
import shutil
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from bot_files import in_an_empty_folder, write  # noqa: F401
from coverage_trials import assert_covers

import cardhall
from cardhall import contest
from cardhall.arena.execution.block_runner import BlockRunner
from cardhall.contest import running
from cardhall.report.stored import read_run

pytestmark = pytest.mark.timeout(3600)
SHORT, LONG = 200, 10_000
# Only a hand's first choice follows the mood, so a result at Kuhn poker is linear in it.
CHOOSE = """
def choose(view, mood, flip, number):
    is_second = view.seat == 0 and "fold" in view.legal and view.game.name == "kuhn"
    return view.legal[-1 if number < (0.5 if is_second else abs(flip - mood)) else 0]
"""
ACT = """
def act(view, flip=0):
    global mood
    if mood is None:
        mood = draw()
    return choose(view, mood, flip, draw())
"""
OWN = """
import numpy as np
class Bot:
    def __init__(self, flip=0):
        self.rng, self.mood, self.flip = np.random.default_rng(42), None, flip
    def act(self, view):
        if self.mood is None:
            self.mood = self.rng.random()
        return choose(view, self.mood, self.flip, self.rng.random())
"""
LEARNER = """
from random import random as draw
mood, has_learnt = 0.5, False
def observe(view):
    global mood, has_learnt
    if not has_learnt:
        mood, has_learnt = (view.hand[0].rank + 1) % 3 / 2, True
"""
DRAWS = {
    "random": "from random import random as draw",
    "seeded": "import random\nrandom.seed(0)\ndraw = random.random",
    "numpy": "import numpy as np\nnp.random.seed(0)\ndraw = np.random.random",
    "helper": "from dice import rng\ndraw = rng.random",
    "helpers_class": "import dice\ndraw = dice.Dice.rng.random",
    "torch": "import torch\ndraw = lambda: torch.rand(1).item()",
}
SOURCES = {way: f"{text}\nmood = None{ACT}" for way, text in DRAWS.items()}
SOURCES["as_it_loads"] = f"from random import random as draw\nmood = draw(){ACT}"
SOURCES |= {"own": OWN, "learner": LEARNER + ACT}
HELPERS = {
    "helper": "import numpy\nrng = numpy.random.default_rng()",
    "helpers_class": "import random\nclass Dice:\n    rng = random.Random(7)",
}
WAYS = [way for way in SOURCES if way != "torch" or importlib.util.find_spec(way)]


@pytest.fixture(autouse=True)
def bots(in_an_empty_folder):  # noqa: F811
    write({f"{way}/bot.py": source + CHOOSE for way, source in SOURCES.items()})
    write({f"{way}/dice.py": source for way, source in HELPERS.items()})


def entered(way):
    return f"a={way}/bot.py"


def own(result):
    return next(bot for bot in result.bots if bot.name in ("a", "a (house)"))


def nothing_is_clear(result):
    level = all(len(bot.level_with) == len(result.bots) - 1 for bot in result.bots)
    return level and not any(pairing.clear for pairing in result.pairings.values())


# Each command gives its intervals, and whether each of its verdicts is right.


def match(way, **settings):
    return [own(cardhall.match("kuhn", [entered(way), "random"], **settings))], []


def until_decided(way, **settings):
    settings |= {"until_decided": True, "margin": 0.01}
    result = cardhall.match("kuhn", [entered(way), "random"], **settings)
    return [own(result)], [result.decision not in ("better", "worse")]


def adjust(way, **settings):
    return [match(way, adjust=True, **settings)[0][0].adjusted], []


def games(way, *, deals, seed):
    """A long run is 2,000 freezeouts from each seat, of a few deals each."""
    bots = [entered(way), "learner/bot.py" if way == "learner" else "random/bot.py"]
    settings = {"games": min(deals, 2000), "seed": seed, "options": {"stack": 2}}
    return [own(cardhall.match("holdem", bots, **settings))], []


def tournament(way, *, isolate=False, **settings):
    bots = [entered(way), "b=random", "c=random"]
    result = cardhall.tournament("kuhn", bots, isolate=isolate, **settings)
    return [own(result)], [nothing_is_clear(result)]


def gauntlet(way, **settings):
    """The other version has the opposite moods, from the same numbers."""
    settings |= {"against": ["c=random"], "confirm": False, "isolate": False}
    result = cardhall.tournament("kuhn", [f"b={way}/bot.py:flip=1", entered(way)], **settings)
    return [own(result), result.gains["a"]], []


def in_a_contest(way, *, deals, seed, sandbox=False):
    """Without the sandbox it is played in this process, which is eight times as quick."""
    house = [f"a={Path(way, 'bot.py').absolute()}", "b=random", "c=random"]
    home, plan_for = contest.new("cup", game="kuhn", deals=deals, house=house), running.plan_for
    (home / ".secret").write_text('{"format": "cardhall-secret", "version": 1, "secret": "a"}')
    here = {} if sandbox else {"isolate": False, "clock": None, "log": False}
    with mock.patch.object(
        running, "plan_for", lambda *a: dataclasses.replace(plan_for(*a), **here)
    ):
        result = contest.run(home, seed=seed, sandbox=sandbox)
    shutil.rmtree(home)
    return [own(result)], [nothing_is_clear(result)]


LONG_RUNS = {match: 15, until_decided: 2, adjust: 1, games: 1}
LONG_RUNS |= {tournament: 2, gauntlet: 2, in_a_contest: 2}
COMMANDS = [*LONG_RUNS]


def seed_of(*trial):
    return random.Random(repr(trial)).getrandbits(32)


def even(command):
    return 0.5 if command is games else 0


@functools.cache
def played(command, way, deals, number):
    """A run's intervals and verdicts. For a long one, also its outcomes by block and meeting."""
    outcomes, play = {}, BlockRunner.play

    def keeping(self, block, *arguments, **options):
        outcome = play(self, block, *arguments, **options)
        if deals == LONG and number < LONG_RUNS[command]:
            outcomes.setdefault(block.number, {})[block.entries] = outcome
        return outcome

    with mock.patch.object(BlockRunner, "play", keeping):
        found = command(way, deals=deals, seed=seed_of(command.__name__, way, deals, number))
    return *found, [*outcomes.values()]


def holds(command, way, deals, number):
    estimates, verdicts, _ = played(command, way, deals, number)
    return [*(each.holds(even(command)) for each in estimates), *verdicts]


def judged(command, way, rounds):
    """The command's intervals, were these its outcomes. A false alarm would change the truth."""

    def given(self, block, *arguments, **options):
        outcome = rounds[block.number][block.entries]
        return dataclasses.replace(outcome, block=block, by_rotation=None)

    with mock.patch.object(BlockRunner, "play", given):
        return command(way, deals=LONG, seed=1)[0]


@functools.cache
def population(command, way):
    """The outcomes of the long runs, by block, and their mean results."""
    runs = [played(command, way, LONG, run)[2] for run in range(LONG_RUNS[command])]
    means = [[each.mean for each in judged(command, way, rounds)] for rounds in runs]
    return [*itertools.chain(*runs)], np.mean(means, axis=0)


@functools.cache
def holds_when_drawn(command, way, number):
    """The command's blocks are drawn from those of its long runs, whose mean is thus the truth."""
    rounds, truths = population(command, way)
    picks = random.Random(seed_of(command.__name__, way, number)).choices(rounds, k=400)
    estimates = judged(command, way, picks)
    return [each.holds(truth) for each, truth in zip(estimates, truths, strict=True)]


def in_turn(choices, trial):
    """The trials of each choice, one after another."""
    return lambda number: trial(choices[number % len(choices)], number // len(choices))


def test_the_ways_in_turn_in_short_matches():
    ways = [way for way in WAYS if way != "torch"]
    assert_covers("match", in_turn(ways, lambda way, n: holds(match, way, SHORT, n)))


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_in_short_runs(command):
    trial = in_turn(WAYS, lambda way, n: holds(command, way, SHORT, n))
    assert_covers(f"{command.__name__}, short", trial, least=30 * len(WAYS))
    for way in WAYS:
        assert sum(holds(command, way, SHORT, n)[0] for n in range(30)) >= 23, way


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_each_way_in_short_runs(way):
    trial = in_turn(COMMANDS, lambda command, n: holds(command, way, SHORT, n)[0])
    assert_covers(f"{way}, short", trial, least=30 * len(COMMANDS))


@pytest.mark.slow
def test_long_runs_that_are_played():
    hits = {}
    for command, way in itertools.product(COMMANDS, WAYS):
        for number in range(LONG_RUNS[command]):
            estimates, _, _ = played(command, way, LONG, number)
            for each in estimates:  # five standard errors
                assert abs(each.mean - even(command)) < 1.25 * (each.high - each.low), (
                    command,
                    way,
                )
            hits[command.__name__, way, number] = estimates[0].holds(even(command))
    for pool in (*(command.__name__ for command in COMMANDS), *WAYS):
        found = [hit for trial, hit in hits.items() if pool in trial]
        print(f"\n{pool}, long and played: {sum(found)} of {len(found)}", end="")
    first, more = [*hits.values()], in_turn(WAYS, lambda way, n: holds(match, way, LONG, 100 + n))
    trial = lambda n: first[n] if n < len(first) else more(n - len(first))[0]  # noqa: E731
    assert_covers("all, long and played", trial, least=len(first))


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_in_long_runs(command):
    trial = in_turn(WAYS, functools.partial(holds_when_drawn, command))
    assert_covers(f"{command.__name__}, long and drawn", trial, least=10 * len(WAYS))


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_each_way_in_long_runs(way):
    commands = [match, tournament, gauntlet, in_a_contest, adjust]  # the others hardly ever miss
    trial = in_turn(commands, lambda command, n: holds_when_drawn(command, way, n)[0])
    assert_covers(f"{way}, long and drawn", trial, least=100)


def interval(estimate):
    return pytest.approx((estimate.mean, estimate.low, estimate.high))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox is for Linux")
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("command", "deals"),
    [(match, SHORT), (tournament, SHORT), (in_a_contest, SHORT), (match, LONG)],
)
def test_the_sandbox_gives_the_same_intervals(command, deals, way):
    seed = seed_of(command.__name__, way, deals, 0)
    (found,), _ = command(way, deals=deals, seed=seed, sandbox=True)
    assert (found.mean, found.low, found.high) == interval(played(command, way, deals, 0)[0][0])


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("deals", [SHORT, LONG])
def test_leaks_and_reports_give_the_same_intervals(deals, way):
    match(way, deals=deals, seed=seed_of("match", way, deals, 0), out="run")
    found = cardhall.leaks("run", player="a", baseline="random").result
    for each in (found, own(read_run(Path("run")))):
        assert (each.mean, each.low, each.high) == interval(played(match, way, deals, 0)[0][0])
