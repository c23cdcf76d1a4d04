"""A result by hands played."""

import numpy as np
import pytest
from support import cli

import cardhall


class Learner:
    """Against `fold`, it wins 75 bb/100 by raising and 0 by folding. It raises more as it ages."""

    def __init__(self, seed, grown_at=100):
        self.hands, self.grown_at, self.rng = 0, grown_at, np.random.default_rng(seed)

    def act(self, view):
        bold = self.rng.random() < self.hands / self.grown_at
        return "allin" if bold else "fold"

    def observe(self, view):
        self.hands += 1


def play(bot, **settings):
    return cardhall.match("holdem", [bot, "fold"], deals=2000, block=100, seed=1, **settings)


def test_stages_add_up_and_a_bot_that_still_improves_is_told_of_block(tmp_path):
    result = play(Learner, out=tmp_path, log=False)
    stages = result.bots[0].by_hands
    assert [(each.first, each.last) for each in stages] == [
        (n + 1, n + 20) for n in range(0, 100, 20)
    ]
    assert np.mean([each.mean for each in stages]) == pytest.approx(result.bots[0].mean)
    for stage, truth in zip(stages, 75 * (np.arange(9.5, 100, 20) / 100), strict=True):
        assert stage.holds(truth) and stage.mean == pytest.approx(truth, abs=8)
    assert not result.bots[1].by_hands and len(result.to_dict()["bots"][0]["by_hands"]) == 5
    said = str(result)
    assert "Learner, by hands played" in said and "81 to 100" in said
    assert "Learner is still learning" in said and "--block 2000" in said
    cli("report", tmp_path, "--out", tmp_path / "page.html")
    learning = (tmp_path / "page.html").read_text("utf-8").partition("<h2>Learning")[2]
    assert "<polygon" in learning.partition("</section>")[0] and "81 to 100" in learning


def test_a_bot_that_has_finished_learning_or_never_began_is_not_said_to_be_learning():
    class Quick(Learner):
        def __init__(self, seed):
            super().__init__(seed, grown_at=25)

    said = str(play(Quick))
    assert "still learning" not in said and "no further gain" in said
    assert not play(lambda view: "call")._notes
