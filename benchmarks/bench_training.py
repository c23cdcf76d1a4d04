"""`cardhall train` beside plain PPO in PyTorch, by CPU time to one strength; and on two threads.

PPO plays every seat of a `vector_env` with one network of two 128-unit layers. Strength is the
greedy policy's result against `basic`. Without PyTorch, only the threads are measured.
"""

import importlib.util
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import Row, at_least, report

import cardhall
from cardhall import rl
from cardhall.search.learning.learner import Learner

PPO_SECONDS, DEALS = 60, 2000
TABLES, STEPS, EPOCHS, BATCH, CLIP, ENTROPY, RATE = 256, 64, 3, 1024, 0.2, 0.01, 1e-3


def result(game, bot):
    bots = [bot, *["basic"] * (len(game.teams) - 1)]
    return cardhall.match(game, bots, deals=DEALS, seed=7).bots[0]


def ppo(game):
    import torch
    from torch import nn

    torch.set_num_threads(1)
    torch.manual_seed(1)
    env = rl.vector_env(game, TABLES, seed=1)
    layers = (nn.Linear(env.encoding.size, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU())
    model = nn.Sequential(*layers, nn.Linear(128, len(env.encoding.actions) + 1))
    optimizer, step = torch.optim.Adam(model.parameters(), RATE), env.reset()

    def judge(observations, masks):
        out = model(torch.as_tensor(observations))
        scores = out[..., 1:].masked_fill(torch.as_tensor(masks) == 0, -1e9)
        return torch.distributions.Categorical(logits=scores, validate_args=False), out[..., 0]

    start = time.process_time()
    while time.process_time() - start < PPO_SECONDS:
        trail, kept, payoffs = [], [], np.full((TABLES, game.seats), np.nan, np.float32)
        with torch.no_grad():
            for _ in range(STEPS):
                policy, values = judge(step.observation, step.mask)
                actions = policy.sample()
                before, step = step, env.step(actions.numpy())
                trail.append((before, step, actions, policy.log_prob(actions), values))
        for before, after, *made in reversed(trail):
            payoffs[after.done] = after.reward[after.done]
            won = payoffs[np.arange(TABLES), before.seat]
            parts = (before.observation, before.mask, *made, won)
            kept.append([torch.as_tensor(part)[np.isfinite(won)] for part in parts])
        seen, masks, actions, old, values, won = map(torch.cat, zip(*kept, strict=True))
        gains = (won - values) / (won - values).std()
        for _ in range(EPOCHS):
            for at in torch.randperm(len(won)).split(BATCH):
                policy, values = judge(seen[at], masks[at])
                ratio = (policy.log_prob(actions[at]) - old[at]).exp()
                gain = torch.minimum(ratio * gains[at], ratio.clamp(1 - CLIP, 1 + CLIP) * gains[at])
                loss = (values - won[at]) ** 2 / 2 - gain - ENTROPY * policy.entropy()
                optimizer.zero_grad()
                loss.mean().backward()
                optimizer.step()
    with torch.no_grad():
        return result(game, rl.bot(lambda seen, mask: int(judge(seen, mask)[0].logits.argmax())))


def beside_ppo(name):
    """The shortest run, of 1, 2, 4... seconds, whose interval lies above PPO's."""
    game, seconds = cardhall.game(name), 1
    theirs = ppo(game)
    with tempfile.TemporaryDirectory() as folder:
        while True:
            made = cardhall.train(
                game, minutes=seconds / 60, jobs=1, out=Path(folder, str(seconds))
            )
            ours = result(game, f"policy:{made.policy}")
            if ours.low > theirs.high or seconds > PPO_SECONDS:
                break
            seconds *= 2
    return Row(
        f"CPU time to beat PPO's strength at {name}, in {game.unit} against `basic`",
        f"{ours.mean:+.2f} in {seconds} s",
        f"PyTorch {theirs.mean:+.2f} in {PPO_SECONDS} s",
        f"{PPO_SECONDS / seconds:.0f}×",
        "≥ 10×",
        10 * seconds <= PPO_SECONDS,
    )


def hands_a_second(game, threads):
    """By the clock, in the steps of a ten-minute run."""
    learner = Learner(game, 1, threads=threads)
    learner.warm_up()
    start = time.monotonic()
    for second in range(3):
        learner.work(1, second, 600)
    return learner.hands / (time.monotonic() - start)


def rows():
    if importlib.util.find_spec("torch"):
        yield beside_ppo("euchre")
    game = cardhall.game("hearts")
    gain = np.median([hands_a_second(game, 2) / hands_a_second(game, 1) for _ in range(3)])
    yield at_least("Learning Hearts on two threads, beside one", gain, 1.7, "×")


if __name__ == "__main__":
    report(rows())
