import json
import pickle
import subprocess
import sys

import pytest
from support import ROOT, cli, refusal

import cardhall
from cardhall import CardhallError

GOOFSPIEL = str(ROOT / "examples" / "goofspiel.py")
GUESS = """\
import numpy as np
from cardhall.rules import *

def shuffle(state, rng):
    state.coin = below(rng, 2)

def begin(state):
    state.turn = 0

def legal(state):
    offer(state, 0)
    offer(state, 1)

def apply(state, action):
    announce(state, 0, 0, action)
    state.payoffs[0] = state.stake * (action == state.coin)
    state.turn = OVER

def resample(state, seat, rng):
    state.coin = below(rng, 2)

class Guess(Game):
    rules = Rules(
        "guess", fields={"coin": np.int8, "stake": public(np.int8)},
        shuffle=shuffle, begin=begin, legal=legal, apply=apply, resample=resample,
    )
    accepts = {"stake": Number(1, "What a right guess wins.", 1, 9)}
    actions = ["heads", "tails"]
    events = [EventKind("guess", "guesses {}")]

def helper(state):
    return 0

@compiled
def broken(state):
    return state.coin + "x"

POINTS = [1, 2]
"""


def guess(folder, old="", new="", **options):
    assert old in GUESS
    (folder / "guess.py").write_text(GUESS.replace(old, new, 1))
    return cardhall.game(str(folder / "guess.py"), **options)


def test_search_plays_the_example_well_in_workers_too(tmp_path):
    arguments = ("match", GOOFSPIEL, "ismcts:sims=300", "random", "--deals", 60, "--seed", 1)
    printed = json.loads(cli(*arguments, "--jobs", 2, "--json", "--out", tmp_path).stdout)
    here = cardhall.match(GOOFSPIEL, ["ismcts:sims=300", "random"], deals=60, seed=1)
    assert printed == here.to_dict()
    assert here.bots[0].low > 0
    assert "120 verified" in cli("replay", tmp_path, "--game", GOOFSPIEL).stdout


def test_search_merges_the_moves_that_a_seat_cannot_see():
    view = cardhall.game(GOOFSPIEL).deal(seed=1).view(0)
    result = cardhall.bot("ismcts:seed=1").search(view)
    assert len(result.moves) == 7
    assert [node.label for node in result.trees[1].children] == ["seat 0 puts a card face down"]


def test_a_pickled_game_needs_no_file(tmp_path):
    game = guess(tmp_path, stake=3)
    (tmp_path / "guess.py").unlink()
    assert pickle.loads(pickle.dumps(game)) == game
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).deal().view(0).stake)"
    assert subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(game)) == b"3\n"


def test_a_copy_of_a_file_runs_after_the_original_was_compiled(tmp_path):
    guess(tmp_path)
    (tmp_path / "copy.py").write_text(GUESS)
    assert "guess" in cli("list", tmp_path / "copy.py").stdout


def test_a_game_defined_in_a_script_reaches_workers(tmp_path):
    bots = '["random", "random"]'
    script = f"""{GUESS}
import cardhall
if __name__ == "__main__":
    one, two = (cardhall.match(Guess(), {bots}, deals=300, seed=1, jobs=n) for n in (1, 2))
    assert one.to_dict() == two.to_dict()
"""
    (tmp_path / "script.py").write_text(script)
    subprocess.run([sys.executable, tmp_path / "script.py"], check=True)


def test_an_edit_takes_effect(tmp_path):
    for stake, game in ((1, guess(tmp_path)), (5, guess(tmp_path, "state.stake *", "5 *"))):
        state = game.deal(coin=1)
        state.play("tails")
        assert state.payoffs[0] == stake


def test_a_file_may_be_saved_as_on_windows(tmp_path):
    (tmp_path / "GUESS.PY").write_bytes(GUESS.replace("\n", "\r\n").encode("utf-8-sig"))
    assert cardhall.game(str(tmp_path / "GUESS.PY")).deal().view(0).legal == ("heads", "tails")


SHUFFLE = "state.coin = below(rng, 2)"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (SHUFFLE, "helper(state)", "line 5: cannot compile shuffle: helper is plain Python; put @"),
        (SHUFFLE, "state.coin = POINTS[0]", "line 5: .*POINTS is a list; make it a tuple"),
        (SHUFFLE, "state.coin = state.con", "line 5: .*no field con"),
        (SHUFFLE, "state.con = 1", "line 5: .*no field con"),
        (SHUFFLE, "state.coin = nothing", "line 5: .*nothing is not defined"),
        (SHUFFLE, "broken(state)", r"line 36: .*add does not work on these values \(in `return"),
        (SHUFFLE, "open('cards')", "line 5: .*compiled code cannot use open"),
        (SHUFFLE, "import random", "line [45]: cannot compile shuffle"),
        (SHUFFLE, "state.payoffs[2] = 1", "shuffle failed: IndexError on line 5"),
        (SHUFFLE, "state.coin = = 1", "SyntaxError on line 5"),
        ("shuffle(state, rng)", "shuffle(state)", r"line 4: shuffle must take \(state, rng\)"),
        ("shuffle(state, rng)", "shuffle(rng, state)", r"shuffle must take \(state, rng\)"),
        ("offer(state, 1)", "offer(state)", r"offer takes \(state, action\): missing .*'action'"),
        ("offer(state, 1)", "offer(1, state)", "state is in the place of action"),
        ("state.turn = 0", "state.turn = 2", "state.turn became 2"),
        ("offer(state, 1)", "offer(state, 2)", "legal offered 2, which is not an index"),
        ("def legal(state):", "def legal(state):\n    return", "legal offered seat 0 no action"),
        ("announce(state, 0,", "announce(state, 1,", "event kind 1 is not an index"),
        ("state.turn = OVER", "pass", "a hand went on for 10,000 moves"),
        ("seat, rng):", "seat, rng):\n    state.stake = 7", "resample changed stake"),
        ("class Guess(Game)", "class Guess", "no subclass of cardhall.rules.Game"),
        ("POINTS =", "class Other(Guess): ...\nPOINTS =", r"several games \(Guess, Other\)"),
        ("rules = Rules", "rule = Rules", "Guess needs rules = Rules"),
        ('["heads", "tails"]', '"heads"', "Guess needs actions"),
        ('[EventKind("guess", "guesses {}")]', '["guess"]', "Guess needs events"),
        (" resample=resample,", "", "line 23: .*'resample'"),
    ],
)
def test_a_slip_is_reported_by_its_place(tmp_path, old, new, message):
    with pytest.raises(CardhallError, match=f"guess.py.*{message}") as caught:
        guess(tmp_path, old, new)
    assert len(str(caught.value)) < 300


def test_the_command_refuses_in_one_line(tmp_path):
    (tmp_path / "bad.py").write_text(GUESS.replace(SHUFFLE, "helper(state)"))
    assert "bad.py: line 5" in refusal("match", tmp_path / "bad.py", "random", "random")
