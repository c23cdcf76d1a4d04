import csv
import json
from collections import Counter

import numpy as np
import pytest
from support import cli

import cardhall
from cardhall.records.reading import read_hands

BOTS = ["tight", "raise", "call", "fold"]


def test_a_result_is_the_mean_of_its_pairings_which_are_matches():
    result = cardhall.tournament("holdem", BOTS, deals=3000, seed=1)
    assert [bot.place for bot in result.bots] == [1, 2, 3, 4] and result.bots[0].name == "tight"
    for bot in result.bots:
        means = [result.pairings[bot.name, rival].mean for rival in BOTS if rival != bot.name]
        assert bot.mean == pytest.approx(np.mean(means))
    alone = cardhall.match("holdem", ["tight", "call"], deals=3000, seed=1).bots[0]
    assert result.pairings["tight", "call"].mean == pytest.approx(alone.mean)


def test_equals_are_too_close_to_call_and_intervals_cover_the_truth():
    results = [cardhall.tournament("kuhn", ["random"] * 3, deals=300, seed=s) for s in range(200)]
    assert 0.92 < np.mean([bot.holds(0) for result in results for bot in result.bots]) < 0.98
    assert sum("too close to call in places 1 to 3" in str(result) for result in results) > 170


@pytest.mark.parametrize(("game", "options"), [("holdem", {"seats": 5}), ("euchre", {})])
def test_seating_is_balanced(tmp_path, game, options):
    bots = ["a=random", "b=random", "c=random"]
    cardhall.tournament(game, bots, deals=5, seed=1, options=options, out=tmp_path)
    hands = list(read_hands(tmp_path))
    assert (
        len(set(Counter(pair for hand in hands for pair in enumerate(hand.players)).values())) == 1
    )
    assert len({json.dumps(hand.setup) for hand in hands}) == 5


def test_a_class_with_broken_entries(tmp_path):
    folder = tmp_path / "class"
    (folder / "team").mkdir(parents=True)
    sources = {
        "=sum, é.py": "def act(view):\n    return 'call'\n",
        "team/bot.py": "def act(view):\n    return view.legal[-1]\n",
        "crashes.py": "def act(view):\n    return 1 / 0\n",
        "_helper.py": "raise SystemExit\n",
    }
    for name, source in sources.items():
        (folder / name).write_text(source)
    sound = cardhall.tournament("holdem", [folder], deals=20, block=10, seed=1, isolate=False)
    (folder / "typo.py").write_text("def act(view:\n")
    (folder / "dies.py").write_text("import os\ndef act(view):\n    os._exit(1)\n")
    flags = ["--deals", 20, "--block", 10, "--seed", 1, "--restarts", 1, "--jobs", 2, "--json"]
    bots = json.loads(cli("tournament", "holdem", folder, *flags, cwd=tmp_path).stdout)["bots"]
    assert [(bot["name"], bot["mean"]) for bot in bots[:3]] == [
        (b.name, b.mean) for b in sound.bots
    ]
    assert [(bot["name"], bot["place"]) for bot in bots[3:]] == [("dies", None), ("typo", None)]
    run = tmp_path / "runs" / "tournament-1"
    with (run / "standings.csv").open(encoding="utf-8-sig") as file:
        assert "'=sum, é" in [row["name"] for row in csv.DictReader(file)]
    feedback = {path.stem: path.read_text("utf-8") for path in (run / "feedback").iterdir()}
    assert len(feedback) == 5 and "SyntaxError on line 1" in feedback["typo"]
    assert "ZeroDivisionError" in feedback["crashes"] and "It saw" in feedback["crashes"]


def test_the_seed_is_secret_until_the_end_and_survives_a_resume(tmp_path):
    early = []

    def peek(done, total):
        early.extend(p.read_text() for p in tmp_path.iterdir() if p.is_file() and p.name != ".seed")
        if done > 25:
            raise KeyboardInterrupt

    settings = {"deals": 60, "block": 20}
    with pytest.raises(KeyboardInterrupt) as stop:
        cardhall.tournament("holdem", BOTS, out=tmp_path, progress=peek, **settings)
    assert stop.value.result.deals == 20
    result = cardhall.tournament("holdem", BOTS, out=tmp_path, resume=True, **settings)
    assert not any(str(result.seed) in text for text in early)
    assert (
        result.to_dict()
        == cardhall.tournament("holdem", BOTS, seed=result.seed, **settings).to_dict()
    )


def test_whole_games_and_adjusting():
    games = cardhall.tournament("euchre", ["basic", "random", "random"], games=10, seed=1)
    assert (games.unit, games.bots[0].name) == ("win rate", "basic")
    adjusted = cardhall.tournament("holdem", BOTS[:3], deals=150, seed=1, adjust=True)
    assert adjusted.bots[0].adjusted.mean != adjusted.bots[0].mean
