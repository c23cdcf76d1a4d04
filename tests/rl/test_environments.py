import runpy
import subprocess
import sys

import numpy as np
import pytest
from support import ROOT, needs

import cardhall
from cardhall import CardhallError, IllegalAction, rl
from cardhall.jit.streams import STREAM, branch, stream, stream_bytes
from cardhall.support.seeds import MAX_SEED

GAMES = ["holdem", "euchre", "kariba", "kuhn", "leduc", str(ROOT / "examples" / "goofspiel.py")]


def any_legal(mask, rng):
    return (rng.random(mask.shape) * mask + mask).argmax(axis=-1)


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("name", GAMES)
def test_pettingzoo_s_own_tests(name):
    checks = needs("pettingzoo.test")
    checks.api_test(rl.env(name), num_cycles=100)
    checks.seed_test(lambda: rl.env(name))
    checks.render_test(lambda render_mode: rl.env(name, render_mode=render_mode))


@pytest.mark.filterwarnings("ignore:.*not having a spec")
@pytest.mark.parametrize("name", GAMES)
def test_gymnasium_s_own_check(name):
    needs("gymnasium.utils.env_checker").check_env(rl.gym_env(name, render_mode="ansi"))


def test_every_agent_collects_its_payoff():
    needs("pettingzoo")
    env, collected = rl.env("holdem"), {}
    env.reset(seed=1)
    with pytest.raises(IllegalAction, match="cannot play 3"):
        env.step(3)  # half the pot is the minimum raise here
    for agent in env.agent_iter():
        _, collected[agent], over, _, _ = env.last()
        env.step(None if over else 0)
    assert collected == {"player_0": 1, "player_1": -1}
    with pytest.raises(CardhallError, match="call reset"):
        env.step(0)


def test_one_seat_plays_any_bots():
    needs("gymnasium")
    seen = []

    class Caller:
        def act(self, view):
            return "call"

        def observe(self, view):
            seen.append(view.payoffs[view.seat])

    env, rewards, seats = rl.gym_env("holdem", Caller), [], set()
    for hand in range(20):
        seats.add(env.reset(seed=hand)[1]["seat"])
        over = False
        while not over:
            _, reward, over, _, _ = env.step(1)
        rewards.append(-reward)
    assert rewards == seen
    assert seats == {0, 1}
    assert {-2, 2} <= set(rewards)


def test_an_illegal_action_raises_unless_it_is_forgiven():
    needs("gymnasium")
    strict, lenient = (rl.gym_env("kuhn", seat=0, forgive=forgive) for forgive in (False, True))
    strict.reset(seed=1), lenient.reset(seed=1)
    assert strict.action_masks().tolist() == [True, True, False, False]
    assert {strict.action_space.sample() for _ in range(50)} == {0, 1}
    with pytest.raises(IllegalAction):
        strict.step(2)
    assert lenient.step(2)[4]["illegal"]


@pytest.mark.parametrize("name", GAMES)
def test_the_vector_environment_agrees_with_the_referee(name):
    env, rng = rl.vector_env(name, 3, seed=5), np.random.default_rng(1)
    code, hands = env.encoding, [0, 0, 0]

    def deal(table):
        deals = stream_bytes(0)
        branch(stream(5, "tables"), table, np.frombuffer(deals, STREAM)[0])
        hands[table] += 1
        return env.game.deal_from(deals, hands[table] - 1)

    step, states = env.reset(), [deal(table) for table in range(3)]
    for _ in range(120):
        actions = any_legal(step.mask, rng)
        before, step = step, env.step(actions)
        for table, state in enumerate(states):
            view = state.view(state.turn)
            observation, mask = code.encode(view)
            assert before.seat[table] == state.turn
            assert np.array_equal(before.observation[table], observation)
            assert np.array_equal(before.mask[table], mask)
            state.play(code.action(view, actions[table]))
            assert (step.done[table], *step.reward[table]) == (state.over, *state.payoffs)
            states[table] = deal(table) if state.over else state
    assert min(hands) > 2


def test_bots_keep_their_seats_or_rotate():
    for rotate, seats in ((False, {0}), (True, {0, 1})):
        env = rl.vector_env("holdem", 8, seed=1, bots={1: "raise"}, rotate=rotate)
        step = env.reset()
        assert set(step.seat) == seats
        folded = env.step(np.zeros(8, int))
        assert folded.done.all()
        assert np.array_equal(folded.reward[range(8), step.seat], step.seat - 2)
        assert np.array_equal(folded.seat != step.seat, [rotate] * 8)


def test_a_hand_that_ends_before_the_learner_acts_is_paid_once():
    """Against a bot that folds, raising wins the small blind and the big one in turn."""
    env = rl.vector_env("holdem", 6, seed=1, bots={1: "fold"}, rotate=True)
    step, paid = env.reset(), []
    assert not step.done.any() and not step.reward.any()
    for _ in range(10):
        assert np.array_equal(step.mask.sum(axis=1) == 1, step.seat == 0)
        seats, step = step.seat, env.step(np.full(6, step.mask.shape[1] - 1))
        assert step.done.all() and np.array_equal(step.reward[range(6), seats], seats + 1)
        paid += [*step.reward[range(6), seats]]
    assert np.mean(paid) == 1.5


def test_gymnasium_pays_for_such_a_hand_too():
    needs("gymnasium")
    env = rl.gym_env("holdem", "fold", seat=0)
    env.reset(seed=1)
    assert env.step(env.action_space.sample())[1:3] == (1, True)
    with pytest.raises(CardhallError, match="call reset"):
        env.step(0)


def test_a_seed_repeats_a_run_and_a_refusal_changes_nothing():
    def run(env, seed, stumble):
        step, rng, rewards = env.reset(seed=seed), np.random.default_rng(1), []
        for _ in range(30):
            actions = any_legal(step.mask, rng)
            if stumble:
                with pytest.raises(IllegalAction, match="cannot play 99 at table 3"):
                    env.step([*actions[:3], 99])
            step = env.step(actions)
            rewards.append(step.reward.tolist())
        return rewards

    env = rl.vector_env("leduc", 4, bots={0: "random"})
    assert run(env, 1, False) == run(env, 1, True) != run(env, MAX_SEED, False)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: rl.vector_env("kuhn", 0), "n must be"),
        (lambda: rl.vector_env("kuhn", 1, bots={1: "nobody"}), "nobody"),
        (lambda: rl.vector_env("kuhn", 1).teacher_actions(), "there is no teacher"),
        (lambda: rl.vector_env("kuhn", 1, version=3), "versions 1 and 2"),
        (lambda: rl.vector_env("kuhn", 1, bots={2: "random"}), "a bot's seat must be"),
        (lambda: rl.vector_env("kuhn", 1, bots=["random"]), "bots maps seats"),
        (lambda: rl.vector_env("kuhn", 1, bots={0: "random", 1: "random"}), "every seat"),
        (lambda: rl.vector_env("kuhn", 1).step([0]), "call reset"),
    ],
)
def test_refusals(make, reason):
    with pytest.raises(CardhallError, match=reason):
        make()


def test_only_the_standard_environments_need_the_extra():
    code = """
import sys
sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
import cardhall
print(cardhall.rl.vector_env("kuhn", 2).reset().seat)
try:
    cardhall.rl.env("kuhn")
except cardhall.CardhallError as error:
    print(error)
"""
    seats, refusal = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert seats == "[0 0]"
    assert 'pip install ".[rl]"' in refusal


def test_a_python_bot_at_many_tables_plays_as_its_compiled_twin_and_observes_each_hand():
    basic, seen = cardhall.bot("basic", game="euchre"), []

    class Twin:
        act = staticmethod(basic.act)

        def observe(self, view):
            seen.append(view.payoffs[view.seat])

    envs = [
        rl.vector_env("euchre", 5, seed=1, bots={1: bot, 3: "basic"}, rotate=True, teacher="basic")
        for bot in ("basic", Twin)
    ]
    steps, won = [env.reset() for env in envs], []
    for _ in range(60):
        for ours, theirs in zip(*steps, strict=True):
            assert np.array_equal(ours, theirs)
        seats, steps = steps[0].seat, [env.step(env.teacher_actions()) for env in envs]
        won += steps[0].reward[np.arange(5), seats][steps[0].done].tolist()
    assert len(won) > 15 and sorted(seen) == sorted(-payoff for payoff in won)


@pytest.mark.parametrize(
    ("action", "meaning"), [("raise 7", "raise 100% pot"), ("allin", "max raise")]
)
def test_a_teacher_gives_its_own_choice_or_the_nearest_size(action, meaning):
    env = rl.vector_env("holdem", 2, seed=1, teacher=lambda view: action)
    env.reset()
    assert [env.encoding.actions[index] for index in env.teacher_actions()] == [meaning] * 2


def test_the_example_soon_gets_near_basic():
    example = runpy.run_path(str(ROOT / "examples" / "learn.py"))
    assert example["main"]("euchre", rounds=12).bots[0].low > -0.4


def test_a_forgiving_table_plays_the_safe_action_for_a_masked_one():
    table = rl.env("kuhn", forgive=True)
    table.reset(seed=1)
    table.step(table.encoding.actions.index("call"))
    assert table.infos["player_0"] == {"illegal": True} and table.agent_selection == "player_1"
    table.step(table.encoding.actions.index("check"))
    assert table.infos["player_1"] == {} and all(table.terminations.values())


def test_a_vector_of_tables_samples_within_its_masks_and_never_has_an_empty_one():
    tables, ended = rl.gym_vector_env("leduc", 3), 0
    seen, _ = tables.reset(seed=1)
    tables.action_space.seed(1)
    for _ in range(60):
        actions = tables.action_space.sample()
        assert seen["action_mask"][range(3), actions].all()
        seen, _, over, _, info = tables.step(actions)
        assert "illegal" not in info
        ended += over.sum()
    assert ended > 10


def test_a_vector_built_by_hand_forgives_its_own_samples_alone():
    from gymnasium.vector import SyncVectorEnv

    tables = SyncVectorEnv([lambda: rl.gym_env("kuhn", seat=0)] * 8)
    tables.reset(seed=1)
    tables.action_space.seed(1)
    assert tables.step(tables.action_space.sample())[-1]["illegal"].any()
    tables.reset(seed=1)
    with pytest.raises(cardhall.IllegalAction):
        tables.step(np.full(8, 2))


def test_an_opponents_fault_costs_it_the_turn():
    table = rl.gym_env("kuhn", lambda view: 1 / 0, seat=1)
    with pytest.warns(UserWarning, match="ZeroDivisionError"):
        seen, _ = table.reset(seed=1)
    assert seen["action_mask"].tolist() == [1, 1, 0, 0]  # it checked


@pytest.mark.parametrize(
    ("name", "bets", "count"),
    [("holdem", (0.33, 0.75, 1.5), 7), ("holdem", None, 6), ("kuhn", None, 4)],
)
def test_every_entry_point_takes_bets(name, bets, count):
    code = rl.encoding(name, bets=bets)
    envs = rl.env(name, bets=bets), rl.gym_env(name, bets=bets), rl.vector_env(name, 1, bets=bets)
    assert [len(env.encoding.actions) for env in envs] == [len(code.actions)] * 3 == [count] * 3
    masks, state = [], code.game.deal(seed=1)
    bot = rl.bot(lambda observation, mask: masks.append(mask) or mask.argmax(), bets=bets)
    state.play(bot.act(state.view(state.turn)))
    assert len(masks[0]) == count
