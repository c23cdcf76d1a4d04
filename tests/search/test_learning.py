import json
import random
import signal
import subprocess
import sys

import numpy as np
import pytest
from support import CARDHALL, ROOT, cli, refusal, wait_for

import cardhall
from cardhall import rules
from cardhall.arena.execution.compiled_loop import is_compiled
from cardhall.core.catalog import game_description
from cardhall.search.learning import network as net
from cardhall.search.learning.declared import aligned_zeros, new_notes, own_notes
from cardhall.search.learning.learner import Learner
from cardhall.search.learning.trained import SELF_PLAY, Network, weights_shape
from cardhall.support.archive import read_archive, write_archive

EIGHTS = ROOT / "examples" / "crazy_eights.py"
LEDUC = cardhall.game("leduc")


def learned(game, steps, moves, **options):
    """By steps and not by the clock, so that a test's network is always the same."""
    learner = Learner(game, 1, **options)
    for step in range(steps):
        learner.step(moves, step / steps)
    return learner.network()


def saved(network, path, **arrays):
    header = game_description(network.game) | {"method": SELF_PLAY, "iterations": 1}
    write_archive(path, "policy", header, {**network.arrays(), **arrays})
    return f"policy:{path}"


def random_network(game):
    weights = aligned_zeros(weights_shape(game))
    weights[:] = np.random.default_rng(1).normal(0, 0.05, weights.shape)
    net.pack(weights, np.ones(weights.shape[1], bool))
    return Network(game, weights, 0.1, 1.0, mixed=True)


def views_of(game, hands):
    rng = random.Random(1)
    for seed in range(hands):
        state = game.deal(seed=seed)
        while not state.over:
            view = state.view(state.turn)
            if len(view.legal) > 1:
                yield view
            state.play(rng.choice(game.menu(bytes(view))))


def test_the_gradient_agrees_with_finite_differences():
    network, notes = random_network(LEDUC), own_notes(LEDUC)[0]
    view, slopes = next(v for v in views_of(LEDUC, 9) if len(v.legal) == 3), np.array([4, -1, -3.0])
    found = network.scores(view)

    def plain_scores(weights):
        def summed(move):
            return weights[:, notes["rows"][move, : notes["sizes"][move]]].sum(axis=1)

        (added, gate), scores = summed(rules.POSITION), []
        for own, multiplied in map(summed, range(3)):
            halves = np.maximum(added + own, 0).reshape(2, -1).sum(axis=1)
            scores.append(halves[0] - halves[1] + np.maximum(gate, 0) @ multiplied)
        return np.array(scores) - max(scores)

    weights = np.rint(512 * network.weights[: net.VALUE].astype(float)) / 512 - 1e-6
    assert found == pytest.approx(plain_scores(weights), abs=1e-3) and found.min() < -0.01
    gradient, used = np.zeros_like(network.weights), np.zeros(network.weights.shape[:2], bool)
    net.push_scores(notes, slopes, 3, gradient, used)
    for seed in range(5):
        nudge = np.random.default_rng(seed).normal(0, 1e-8, weights.shape)
        change = (plain_scores(weights + nudge) - plain_scores(weights)) @ slopes
        assert change == pytest.approx((gradient[: net.VALUE] * nudge).sum(), rel=0.01, abs=0)


@pytest.mark.parametrize("mixed", [False, True])
def test_a_network_plays_by_its_probabilities_and_alike_in_the_compiled_loop(mixed, tmp_path):
    spec = saved(learned(LEDUC, 300, 1000), tmp_path / "x", mixed=np.array([mixed]))
    bot, view = cardhall.bot(spec, game=LEDUC, seed=1), LEDUC.deal(seed=1).view(0)
    chances, played = bot.probabilities(view), [bot.act(view) for _ in range(4000)]
    assert len(chances) == 1 + mixed
    assert {a: played.count(a) / 4000 for a in played} == pytest.approx(chances, abs=0.03)
    assert is_compiled(bot)
    quick, logged = (
        cardhall.match(LEDUC, [spec, "random"], deals=200, seed=1, block=50, out=out).bots[0]
        for out in (None, tmp_path / "run")
    )
    assert quick.mean == logged.mean


def test_a_short_self_play_makes_leduc_far_less_exploitable(tmp_path):
    spec = saved(learned(LEDUC, 3000, 1000), tmp_path / "x")
    assert cardhall.exploit(LEDUC, spec).to_dict()["exploitability"] < 0.8  # `random` gives 2.37


def test_self_play_meets_bets_of_every_size():
    game = cardhall.game("holdem", stack=10**6)  # so that no short all-in has an odd size
    network, notes = learned(game, 20, 3000), own_notes(game)[0]
    for total in range(4, 12):  # into a pot of 8, where the menu has only 4, 8 and all-in
        state = game.replay({}, ["raise 4", "call", f"raise {total}"])
        network.scores(state.view(state.turn))
        rows = notes["rows"][rules.POSITION, : notes["sizes"][rules.POSITION]]
        assert network.weights[net.ADDED, rows].any(axis=1).all(), total


def test_a_users_game_is_learned_searched_and_made_its_best(tmp_path):
    game = cardhall.game(str(EIGHTS))
    spec = saved(learned(game, 300, 10_000), tmp_path / "best.policy")
    assert cardhall.match(game, [spec, "random"], deals=500, seed=1).bots[0].low > 1

    named = f"    spec = r.GameSpec(best=r.TrainedBest({str(tmp_path / 'best.policy')!r}))\n"
    (tmp_path / "own.py").write_text(EIGHTS.read_text("utf-8") + named, "utf-8")
    game = cardhall.game(str(tmp_path / "own.py"))
    result = cardhall.match(
        game, ["best:worlds=48", "random"], deals=150, seed=1, out=tmp_path / "r"
    )
    assert result.bots[0].low > 0 and not any(result.bots[0].faults.values())
    reviewed = cardhall.review(tmp_path / "r", player="random", hand=1, game=game)
    assert "trained network" in json.dumps(reviewed.to_dict())


def test_the_compiled_loop_sees_no_more_than_a_view():
    """In training the network is given the true state, and must score it as it scores the view."""
    game = cardhall.game(str(EIGHTS))
    network, notes = random_network(game), own_notes(game)[0]
    for seed, view in enumerate(views_of(game, 3)):
        expected = network.scores(view)
        world, blank = game.sample(view, seed=seed).record, np.zeros(1, game.layout.dtype)[0]
        count = net.score_moves(world, blank, network.weights, notes)
        assert notes["scores"][:count].tolist() == expected.tolist()
        assert expected.std() > 0


def test_a_policy_for_other_features_or_with_bad_weights_is_refused(tmp_path):
    network = random_network(LEDUC)
    good = network.arrays()
    for arrays, cause in [
        ({"features": np.zeros(8, np.uint8)}, "other rules or features of leduc"),
        ({"rows": good["rows"] + 1}, "out of range"),
        ({"weights": good["weights"] * np.float16("nan")}, "not a number"),
    ]:
        with pytest.raises(cardhall.CardhallError, match=cause):
            cardhall.bot(saved(network, tmp_path / "x", **arrays), game=LEDUC)
    with pytest.raises(cardhall.CardhallError, match="needs a network"):
        cardhall.bot(f"policy:{ROOT / 'tests/samples/kuhn.policy'},search=true", game="kuhn")


def test_a_games_own_features_are_used_checked_and_explained(tmp_path):
    def with_features(function):
        return type("Own", (type(LEDUC),), {"spec": rules.GameSpec(features=function)})()

    def pairs(state, notes):
        paired = (state.card[state.turn] + 1) // 2 == (state.board + 1) // 2
        rules.note(notes, rules.POSITION, 0, (paired, state.bet_count))

    def misspelt(state, notes):
        rules.note(notes, rules.POSITION, 0, (nowhere,))  # noqa: F821

    plain = saved(random_network(LEDUC), tmp_path / "x")
    with pytest.raises(cardhall.CardhallError, match="other rules or features"):
        cardhall.bot(plain, game=with_features(pairs))
    with pytest.raises(cardhall.CardhallError, match=r"cannot compile features.*nowhere"):
        new_notes(with_features(misspelt))


def test_the_stored_network_still_opens():
    spec = f"policy:{ROOT / 'tests/samples/leduc-network.policy'}"
    assert cardhall.exploit(LEDUC, spec).to_dict()["exploitability"] < 0.2


def test_a_learned_response_finds_most_of_the_exact_one():
    def never_bluffs(view):
        return view.legal[-1] if view.hand[0].rank == 13 else view.legal[0]

    exact = cardhall.exploit(LEDUC, never_bluffs).to_dict()["exploitability"]
    found = cardhall.exploit(LEDUC, never_bluffs, minutes=0.1, jobs=1, deals=3000, seed=1).won
    assert 0.6 * exact < found.high and found.low < 1.1 * exact and found.low > 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_the_command_stops_resumes_and_draws_its_curve(tmp_path):
    command = ["train", "leduc", "--minutes", "1", "--save-every", "0", "--jobs", "2"]
    with subprocess.Popen([*CARDHALL, *command], cwd=tmp_path, stderr=subprocess.PIPE) as process:
        wait_for((tmp_path / "leduc.policy.checkpoint").exists)
        process.send_signal(signal.SIGINT)
        assert b"--resume" in process.communicate()[1] and process.returncode == 130
    done = read_archive(tmp_path / "leduc.policy.checkpoint", "checkpoint").header["iterations"]
    again = ["train", "leduc", "--resume", "--minutes", (done + 1) / 60]
    assert "leave out --against" in refusal(*again, "--against", "random", cwd=tmp_path)
    result = json.loads(cli(*again, "--json", cwd=tmp_path).stdout)
    assert result["iterations"] == result["curve"][-1]["seconds"] == done + 1
    assert "against random" in (tmp_path / result["page"]).read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"minutes": 0}, "minutes must be above 0"),
        ({"minutes": float("nan")}, "minutes must be above 0"),
        ({"minutes": 1, "iterations": 5}, "choose one"),
        ({"minutes": 1, "jobs": 0}, "jobs must be"),
        ({"against": "nobody"}, "nobody"),
    ],
)
def test_bad_settings_are_refused_before_any_work(options, cause, tmp_path):
    with pytest.raises(cardhall.CardhallError, match=cause):
        cardhall.train("leduc", out=tmp_path / "x", **options)
    assert not list(tmp_path.iterdir())
