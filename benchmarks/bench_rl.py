"""Hold'em steps with observations, against PettingZoo's own environment and RLCard.

Every side plays heads-up no-limit at 100 big blinds, and the time includes choosing any legal
action.
"""

import random
import warnings

import numpy as np
import rlcard
from harness import compare, report

from cardhall import rl

TABLES = 256


def aec_steps(env, hands):
    env.reset(seed=1)

    def work():
        steps = 0
        for _ in range(hands):
            env.reset()
            for _ in env.agent_iter():
                observation, _, over, _, _ = env.last()
                env.step(None if over else random.choice(observation["action_mask"].nonzero()[0]))
                steps += not over
        return steps

    return work


def rlcard_steps(hands):
    env = rlcard.make("no-limit-holdem", config={"seed": 1, "chips_for_each": 200})

    def work():
        steps = 0
        for _ in range(hands):
            state, _ = env.reset()
            while not env.is_over():
                state, _ = env.step(random.choice(list(state["legal_actions"])))
                steps += 1
            env.get_payoffs()
        return steps

    return work


def vector_steps(rounds):
    env, rng = rl.vector_env("holdem", TABLES, seed=1), np.random.default_rng(1)

    def work():
        step = env.reset()
        for _ in range(rounds):
            step = env.step(((1 + rng.random(step.mask.shape, np.float32)) * step.mask).argmax(1))
        return rounds * TABLES

    return work


def rows():
    with warnings.catch_warnings(action="ignore"):
        from pettingzoo.classic import texas_holdem_no_limit_v6
    yield compare(
        "Hold'em steps, AEC environment",
        aec_steps(rl.env("holdem"), 4000),
        aec_steps(texas_holdem_no_limit_v6.env(), 1000),
        peer_name="PettingZoo",
        target=5,
    )
    yield compare(
        f"Hold'em steps, vector environment of {TABLES}",
        vector_steps(4000),
        rlcard_steps(3000),
        peer_name="RLCard",
        target=100,
    )


if __name__ == "__main__":
    report(rows())
