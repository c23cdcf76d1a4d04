"""Learn to play against `basic` by PPO (Schulman et al., 2017), with nothing but NumPy.

python examples/learn.py [GAME]

Version 2 of the observations lists the features of the position and of each move, by number. Here
each feature has one weight: a move's add up to its score, and the position's to its value.
"""

import sys

import numpy as np

import cardhall
from cardhall import rl

TABLES, STEPS = 256, 32  # the experience for one update
EPOCHS, CLIP, RATE = 3, 0.2, 0.1


class Weights:
    """One for each feature, moved by Adagrad. Feature 0 stands for none."""

    def __init__(self, count):
        self.values, self.squares = np.zeros((2, count + 1))

    def __call__(self, features):
        return self.values[features].sum(axis=-1)

    def climb(self, features, slopes):
        each = np.broadcast_to(slopes[..., None], features.shape)
        gradient = np.bincount(features.ravel(), each.ravel(), len(self.values))
        gradient[0] = 0
        self.squares += gradient**2
        self.values += RATE * gradient / (np.sqrt(self.squares) + 1)


def chances(policy, moves, mask):
    scores = np.where(mask, policy(moves), -np.inf)
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def explore(env, step, policy, rng):
    """Play on. Gives the last step, and the decisions whose hands ended, with their payoffs."""
    trail = []
    for _ in range(STEPS):
        parts = env.encoding.split(step.observation)
        position, moves = parts["position"].astype(int), parts["moves"].astype(int)
        odds = chances(policy, moves, step.mask)
        actions = (odds / rng.exponential(size=odds.shape)).argmax(axis=1)  # a weighted draw
        before, step = step, env.step(actions)
        trail.append((before.seat, step, (position, moves, before.mask, actions)))
    payoffs, kept = np.full((env.n, env.game.seats), np.nan), []
    for seats, after, decision in reversed(trail):
        payoffs[after.done] = after.reward[after.done]
        won = payoffs[np.arange(env.n), seats]
        kept.append([part[np.isfinite(won)] for part in (*decision, won)])
    return step, map(np.concatenate, zip(*kept, strict=True))


def update(policy, value, position, moves, mask, actions, won):
    moves = moves[..., moves.any(axis=(0, 1))]
    chosen = np.eye(mask.shape[1], dtype=bool)[actions]
    old, advantage = chances(policy, moves, mask)[chosen], won - value(position)
    for _ in range(EPOCHS):
        odds = chances(policy, moves, mask)
        ratio = odds[chosen] / old
        free = np.sign(advantage) * (ratio - 1) < CLIP
        policy.climb(moves, (chosen - odds) * (free * ratio * advantage)[:, None])
        value.climb(position, won - value(position))


def main(name="euchre", rounds=60):
    game = cardhall.game(name)
    rivals = {seat: "basic" for team in game.teams[1:] for seat in team}
    env = rl.vector_env(game, TABLES, seed=1, bots=rivals, rotate=True, version=2)
    policy, value = Weights(env.encoding.high), Weights(env.encoding.high)
    step, rng = env.reset(), np.random.default_rng(1)
    for _ in range(rounds):
        step, decisions = explore(env, step, policy, rng)
        update(policy, value, *decisions)

    def learner(observation, mask):
        return chances(policy, env.encoding.split(observation)["moves"].astype(int), mask).argmax()

    bots = [rl.bot(learner, version=2), *["basic"] * (len(game.teams) - 1)]
    return cardhall.match(game, bots, deals=50 * rounds, seed=2)


if __name__ == "__main__":
    print(main(*sys.argv[1:2]))
