"""Practice against a solution or a chart."""

import json
import re
from collections import Counter

import pytest
from typer.testing import CliRunner

from cardhall import CardhallError, poker
from cardhall.cli.main import app

TEXTBOOK = {"board": "AhKd9c7s2d", "pot": 100, "stack": 100, "bets": "ip: allin"}


def test_hands_are_dealt_as_often_as_they_get_to_the_node():
    solution = poker.solve("QQ", "AA,43s", **TEXTBOOK)
    drill = poker.Drill(solution, seat="IP", seed=1)
    ranks = Counter(drill.deal()["hand"][0] for _ in range(600))
    assert ranks["A"] / 600 == pytest.approx(3 / 7, abs=0.06)
    drill, bluffs = poker.Drill(solution, seat="oop", seed=2), 0
    for _ in range(600):
        assert drill.deal()["history"][-1] == {"player": "ip", "action": "bet 100"}
        bluffs += drill._hands["ip"][0] == "4"
    assert bluffs / 600 == pytest.approx(1 / 3, abs=0.06)


def test_a_choice_costs_what_it_gives_up():
    drill = poker.Drill(poker.solve("QQ", "AA", **TEXTBOOK), seed=0, node="check, allin")
    for action, cost in (("call", 100), ("fold", 0)):
        question = drill.deal()
        assert not re.search("A[scd]", json.dumps(question))
        choice = drill.play(action)
        assert (choice["cost"], choice["right"]) == (pytest.approx(cost), not cost)
        assert drill.question is None
    assert drill.score == {"hands": 2, "choices": 2, "right": 1, "cost": pytest.approx(100)}
    with pytest.raises(CardhallError, match="deal a hand"):
        drill.play("fold")


@pytest.mark.parametrize(("streets", "cards"), [(1, 4), (2, 5)])
def test_a_hand_goes_on_to_the_next_street(streets, cards):
    spot = TEXTBOOK | {"board": "AhKd9c7s", "bets": "50%"}
    drill = poker.Drill(poker.solve("QQ,T8s", "AA,43s", **spot), streets=streets, seed=3)
    longest = 0
    for _ in range(30):
        question = drill.deal()
        while question:
            longest = max(longest, len(question["board"]))
            assert not any(card in "".join(drill._hands.values()) for card in question["board"])
            drill.play("call" if "call" in question["actions"] else "check")
            question = drill.question
    assert longest == cards


def test_following_a_chart_costs_next_to_nothing_and_folding_does_not():
    chart, costs = poker.preflop(seats=6), []
    for follows in (True, False):
        drill = poker.Drill(chart, seed=4)
        for _ in range(100):
            question = drill.deal()
            while question:
                node = chart.node(*(step["action"] for step in question["history"]))
                mix = node.strategy(question["hand"])
                drill.play(max(mix, key=mix.get) if follows else node.actions[0])
                question = drill.question
        costs.append(drill.score["cost"] / 100)
    assert costs[0] < 0.005 and costs[1] > 0.05


def test_the_command(tmp_path):
    def run(*words, typed):
        return CliRunner().invoke(app, ["drill", *words], input=typed, catch_exceptions=False)

    poker.solve("QQ", "AA", **TEXTBOOK).save(spot := str(tmp_path / "spot"))
    text = run(spot, "--seat", "ip", typed="what\nch\n2\nquit\n").stdout
    assert "Choose from check, bet 100" in text
    assert "Score: 2 of 2 choices right in 2 hands" in text
    poker.push_fold(10).save(chart := str(tmp_path / "chart"))
    found = json.loads(run(chart, "--hands", "3", "--seed", "1", "--json", typed="1\n" * 3).stdout)
    assert (found["hands"], found["unit"], found["played"][0]["action"]) == (
        3,
        "big blinds",
        "fold",
    )
    assert "You are UTG" in run("--seat", "utg", typed="").stdout
    for words, message in ((["--seat", "ip"], "unknown seat"), ([__file__], "not a solution")):
        with pytest.raises(CardhallError, match=message):
            run(*words, typed="")
