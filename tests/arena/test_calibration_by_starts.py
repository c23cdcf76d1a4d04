"""Intervals hold for each way of writing a bot, in each command. Every hand is really played.

A bot that picks uniformly is the equal of `random`, and any bot is the equal of its copy, so the
truth is an even result. Each test takes the ways in turn. With TRIALS=1000 every way is also
judged alone, which takes days of CPU time. `-s` prints the figures.
"""

import itertools
import os
import shutil
from pathlib import Path

import pytest
from bot_files import in_an_empty_folder, write  # noqa: F401
from coverage_trials import assert_covers

import cardhall
from cardhall import contest
from cardhall.report.stored import read_run

PICK = "def act(view):\n    return view.legal[int({} * len(view.legal))]\n"
NUMPY = "import numpy as np\n"
UNIFORM = {
    "random": {"bot.py": "import random\n" + PICK.format("random.random()")},
    "seeded": {"bot.py": "import random\nrandom.seed(0)\n" + PICK.format("random.random()")},
    "numpy": {"bot.py": NUMPY + "np.random.seed(0)\n" + PICK.format("np.random.random()")},
    "helper": {
        "bot.py": "from dice import rng\n" + PICK.format("rng.random()"),
        "dice.py": NUMPY + "rng = np.random.default_rng()\n",
    },
    "seeded_helper": {
        "bot.py": "import dice\n" + PICK.format("dice.Dice.rng.random()"),
        "dice.py": "import random\nclass Dice:\n    rng = random.Random(7)\n",
    },
    "own": {
        "bot.py": """
            import numpy as np
            class Bot:
                def __init__(self):
                    self.rng = np.random.default_rng(42)
                def act(self, view):
                    return view.legal[self.rng.integers(len(view.legal))]
        """
    },
    "torch": {"bot.py": "import torch\n" + PICK.format("torch.rand(1).item()")},
}
BY_START = {
    "moody": {
        "bot.py": """
            import random
            MOOD = random.random()
            def act(view):
                return view.legal[-1 if random.random() < MOOD else 0]
        """
    },
    "learner": {
        "bot.py": """
            class Bot:
                eager = None
                def observe(self, view):
                    if self.eager is None:
                        self.eager = view.payoffs[view.seat] > 0
                def act(self, view):
                    return view.legal[0 if self.eager is False else -1]
        """
    },
}
WAYS = UNIFORM | BY_START


def written(way):
    """The bot, and its equal."""
    if way == "torch":
        pytest.importorskip("torch")
    write(WAYS[way], Path(way))
    return f"a={way}/bot.py", "random" if way in UNIFORM else f"{way}/bot.py"


def own(result):
    return next(bot for bot in result.bots if bot.name == "a")


def nothing_is_clear(result):
    level = all(len(bot.level_with) == len(result.bots) - 1 for bot in result.bots)
    return level and not any(pairing.clear for pairing in result.pairings.values())


def match(bot, rival, **settings):
    result = cardhall.match("kuhn", [bot, rival], **settings)
    return own(result).holds(0)


def until_decided(bot, rival, **settings):
    result = cardhall.match("kuhn", [bot, rival], until_decided=True, margin=0.01, **settings)
    return own(result).holds(0), result.decision not in ("better", "worse")


def adjust(bot, rival, **settings):
    return own(cardhall.match("kuhn", [bot, rival], adjust=True, **settings)).adjusted.holds(0)


def games(bot, rival, *, deals, seed):
    result = cardhall.match("holdem", [bot, rival], games=deals, seed=seed, options={"stack": 4})
    return own(result).holds(0.5)


def tournament(bot, rival, *, isolate=False, **settings):
    bots = [bot, f"b={bot[2:]}", f"c={rival}"]
    result = cardhall.tournament("kuhn", bots, isolate=isolate, **settings)
    return own(result).holds(0), nothing_is_clear(result)


def sandbox(bot, rival, **settings):
    return tournament(bot, rival, sandbox=True, **settings)


def gauntlet(bot, rival, **settings):
    settings |= {"against": [f"c={rival}"], "confirm": False, "isolate": False}
    result = cardhall.tournament("kuhn", [f"b={rival}", bot], **settings)
    return own(result).holds(0), result.gains["a"].holds(0)


def in_a_contest(bot, rival, *, deals, seed):
    home = contest.new("cup", game="kuhn", deals=deals, house=[f"c={rival}"])
    for name in "ab":
        contest.add(home, Path(bot[2:]).parent, name=name)
    result = contest.run(home, seed=seed, sandbox=False)
    shutil.rmtree(home)
    return own(result).holds(0), nothing_is_clear(result)


def leaks_and_report(bot, rival, **settings):
    cardhall.match("kuhn", [bot, rival], out="run", **settings)
    found, drawn = cardhall.leaks("run", player="a", baseline="random"), own(read_run(Path("run")))
    shutil.rmtree("run")
    return found.result.holds(0), drawn.low <= 0 <= drawn.high


COMMANDS = [match, until_decided, adjust, games, tournament, sandbox, gauntlet]
COMMANDS += [in_a_contest, leaks_and_report]


@pytest.mark.slow
@pytest.mark.skipif("TRIALS" not in os.environ, reason="set TRIALS to judge every way alone")
@pytest.mark.parametrize(
    ("command", "way", "deals"), [*itertools.product(COMMANDS, WAYS, (200, 10_000))]
)
def test_every_way_in_every_command(command, way, deals):
    bots, label = written(way), f"{command.__name__}, {way}, {deals} deals"
    assert_covers(label, lambda seed: command(*bots, deals=deals, seed=seed), full=True)


@pytest.mark.parametrize(
    ("command", "deals"),
    [
        pytest.param(*case, marks=() if case == (match, 200) else pytest.mark.slow)
        for case in itertools.product(COMMANDS, (200, 10_000))
    ],
)
def test_the_ways_in_turn(command, deals):
    bots = [written(way) for way in WAYS if way != "torch"]

    def covers(seed):
        return command(*bots[seed % len(bots)], deals=deals, seed=seed)

    assert_covers(f"{command.__name__}, {deals} deals", covers)
