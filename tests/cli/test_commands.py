import json
import os
import shlex
import subprocess
import sys

import pytest
from support import cli, refusal

from cardhall.core.catalog import GAMES


def test_help_does_not_import_numba():
    code = (
        "import sys, cardhall.cli.main; sys.exit('numba' in sys.modules or 'numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert "tournament" in cli("--help").stdout


def test_help_explains_an_argument_and_marks_it_once():
    usage, *rest = cli("play", "--help").stdout.splitlines()
    assert "Your opponents" in " ".join(rest)
    assert usage.count("...") == 1 and "[[" not in usage


def test_list_shows_games_options_and_bots():
    listing = cli("list").stdout
    assert all(word in listing for word in (*GAMES, "stick_the_dealer", "tight", "ismcts"))


@pytest.mark.parametrize("game", GAMES)
def test_a_new_bot_plays_without_faults(tmp_path, game):
    cli("new", "mybot.py", "--game", game, cwd=tmp_path)
    done = cli("match", game, "mybot.py", "random", "--deals", 20, "--json", cwd=tmp_path)
    result = json.loads(done.stdout)
    assert (result["game"], result["deals"], result["bots"][0]["name"]) == (game, 20, "mybot")
    assert result["bots"][0]["faults"] == {"illegal": 0, "crash": 0, "timeout": 0}


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("match holdm call fold", "did you mean holdem"),
        ("match holdem call absent.py", "absent.py: No such file"),
        ("match holdem call fold -o seats=11", "from 2 to 10"),
        ("match holdem call fold --deals many", "--deals"),
        ("match holdem call fold --dels 5", "--dels"),
        ("new there.py", "there.py"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, words, reason):
    (tmp_path / "there.py").write_text("mine")
    assert reason in refusal(*words.split(), cwd=tmp_path)
    assert (tmp_path / "there.py").read_text() == "mine"


@pytest.mark.skipif(sys.platform == "win32", reason="it splits a POSIX command line")
def test_the_commands_given_for_a_fault_show_it(tmp_path):
    (tmp_path / "b.py").write_text(
        "def act(view):\n    return 'raise 3' if view.hand[0].rank == 2 else 'call'\n"
    )
    told = cli("match", "holdem", "b.py", "call", "--deals", 150, cwd=tmp_path).stdout
    again, show = (shlex.split(line.partition(": cardhall")[2]) for line in told.splitlines()[-2:])
    cli(*again, cwd=tmp_path, status=1)
    assert "Fault: b (illegal): cannot play 'raise 3'" in cli(*show, cwd=tmp_path).stdout


def test_a_person_plays_holdem_and_a_typo_is_asked_again(tmp_path):
    typed = "rase 5\nraise 1\n" + "call\n" * 12
    words = ["holdem", "call", "--hands", 2, "--seed", 1, "--hints", "--out", tmp_path]
    screen = cli("play", *words, input=typed).stdout
    assert "the actions are" in screen and "minimum raise" in screen and "After 2 hands" in screen
    assert "call is dealt" not in screen
    assert "2 verified" in cli("replay", tmp_path).stdout


def test_redirected_output_keeps_every_letter_of_a_name():
    windows = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert "Łukasz" in cli("match", "kuhn", "Łukasz=random", "random", env=windows).stdout


def test_no_command_is_cut_short_in_the_help():
    assert not [line for line in cli("--help").stdout.splitlines()[1:] if line.endswith("...")]


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["match", "mybot.py", "tight"], "a game and then at least two bots"),
        (["match", "kuhn", "mine.policy", "random"], "policy:mine.policy"),
    ],
)
def test_a_newcomers_slip_is_told_what_to_type(words, advice):
    assert advice in refusal(*words)


def test_leaks_without_a_player_names_those_of_a_run(tmp_path):
    cli("match", "holdem", "call", "tight", "--deals", 5, "--out", tmp_path / "run")
    assert "give --player: " in (said := refusal("leaks", tmp_path / "run"))
    assert "call" in said and "tight" in said
