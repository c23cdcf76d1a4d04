import json

import pytest
from support import refusal
from typer.testing import CliRunner

from cardhall.cli.main import app


def run(*args):
    done = CliRunner().invoke(app, ["equity", *args], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def test_json():
    answer = json.loads(run("AhAs", "KdKc", "--json", "--pot", "200", "--to-call", "100"))
    assert answer["equities"][0] == pytest.approx(0.8125548968)
    assert (answer["exact"], answer["trials"], answer["stderr"]) == (True, 1_712_304, [0, 0])
    assert answer["call_value"] == pytest.approx(0.8125548968 * 300 - 100)


def test_outs_and_the_price_of_a_draw():
    shown = run("Ah9h", "KsKd", "--board", "2h 7h Kc", "--pot", "200", "--to-call", "100")
    assert "Ah9h has 8 outs: Qh Jh" in shown and "call loses" in shown


def test_sampling_repeats_with_a_seed():
    args = ("AK", "random", "--trials", "5000", "--seed", "4", "--grid")
    assert run(*args) == run(*args, "--jobs", "1")
    assert "sampled, 5,000 trials, seed 4" in run(*args) and "16 combinations" in run(*args)


def test_a_lone_range_shows_as_a_grid():
    assert len(run("top 15%", "--grid").splitlines()) == 14


def test_a_bad_range_gets_one_line():
    assert "'AZ' at character 5" in refusal("equity", "AhKh", "QQ+,AZ")
