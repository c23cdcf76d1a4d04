"""Learn to beat `random` by policy gradient, with nothing but NumPy.

python examples/learn.py [GAME]
"""

import sys

import numpy as np

import cardhall
from cardhall import rl

TABLES, STEPS = 128, 64  # the experience for one update


def chances(weights, observation, mask):
    """A linear policy: a softmax over the legal actions."""
    scores = np.where(mask, observation @ weights, -np.inf)
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def explore(env, step, weights, rng):
    """Play on. Gives the last step, the policy's gradient, and the mean payoff."""
    tables, trail = np.arange(env.n), []
    for _ in range(STEPS):
        policy = chances(weights, step.observation, step.mask)
        actions = (policy / rng.exponential(size=policy.shape)).argmax(axis=1)  # a weighted draw
        after = env.step(actions)
        policy[tables, actions] -= 1
        trail.append((step.observation, -policy, after.reward[tables, step.seat], after.done))
        step = after
    mean = np.concatenate([reward[done] for *_, reward, done in trail]).mean()
    gradient, advantage = np.zeros_like(weights), np.zeros(env.n, np.float32)
    for observation, direction, reward, done in reversed(trail):
        advantage[done] = reward[done] - mean  # each move shares in how its hand ended
        gradient += observation.T @ (direction * advantage[:, None])
    return step, gradient, mean


def train(game, rounds):
    rivals = dict.fromkeys(range(1, game.seats), "random")
    env, rng = (
        rl.vector_env(game, TABLES, seed=1, bots=rivals, rotate=True),
        np.random.default_rng(1),
    )
    weights = np.zeros((env.encoding.size, len(env.encoding.actions)), np.float32)
    step, scale = env.reset(), np.zeros_like(weights)
    for number in range(1, rounds + 1):
        step, gradient, mean = explore(env, step, weights, rng)
        scale += gradient**2
        weights += 0.2 * gradient / (np.sqrt(scale) + 1e-6)  # Adagrad
        if number % 20 == 0:
            print(f"round {number}: mean payoff {mean:+.3f}", file=sys.stderr)
    return weights


def main(name="euchre", rounds=200):
    game = cardhall.game(name)
    weights = train(game, rounds)

    def learner(observation, mask):
        return chances(weights, observation, mask).argmax()

    return cardhall.match(game, [rl.bot(learner), "random"], deals=2000, seed=2)


if __name__ == "__main__":
    print(main(*sys.argv[1:2]))
