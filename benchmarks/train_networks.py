"""Fit the network of euchre's or Hearts' `best` by self-play, and write it into the package.

Usage: train_networks.py GAME STEPS [--resume]

At a decision, every move is played out by the network itself in the true deal. The scores are then
pulled toward those payoffs, the likelier moves more so: a policy gradient with an entropy bonus.
"""

import importlib
import sys
import time

import numpy as np

from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import OVER
from cardhall.jit.compiler import compiled
from cardhall.jit.intrinsics import borrowed
from cardhall.jit.row_sums import UNITS, sum_rows
from cardhall.jit.streams import stream, uniform
from cardhall.tricks import network as net

# By game: the hands of a step, the share of its decisions to learn from, and its options in turn.
STUCK = {"stick_the_dealer": True, "keep_upcard": True}
PLANS = {
    "euchre": (128, 1.0, [{}, {}, STUCK, {}, {"lone_defender": True}, STUCK]),
    "hearts": (32, 0.5, [{}] * 7 + [{"jack_of_diamonds": True}]),
}
RATE, DECAY = 0.003, 0.002
SIGNS = np.repeat(np.float32([1, -1]), UNITS // 2)


@compiled
def add_gradient(scratch, slopes, count, gradient, pulls):
    """`pulls` is scratch for the gradient of the hidden layer: a move's, and that of them all."""
    gradient, pulls = borrowed(gradient), borrowed(pulls)
    pulls[1] = 0
    for index in range(count + 1):
        is_position = int(index == count)
        part = net.POSITION if is_position else index
        if not is_position:
            if slopes[index] == 0:
                continue
            for unit in range(pulls.shape[1]):
                pull = np.float32(slopes[index]) * SIGNS[unit]
                pulls[0, unit] = pull if scratch.hidden[index, unit] > 0 else np.float32(0)
                pulls[1, unit] += pulls[0, unit]
        for feature in range(scratch.sizes[part]):
            row = scratch.rows[part, feature]
            sum_rows(gradient, scratch.rows[part, feature:], 1, pulls[is_position], gradient[row])


@compiled
def learn(template, number, share, worth, focus, network, scratch, spare, gradient, deals, rng):
    """Play a hand, and add to the gradient."""
    state, ahead = engine.blank_like(template), engine.blank_like(template)
    gains, pulls = np.empty(net.MAX_MOVES), np.empty((2, UNITS), np.float32)
    engine.copy_position(template, state)
    engine.shuffle_deal(state, deals, number)
    engine.begin(state)
    while state.turn != OVER:
        best, count = net.score_moves(state, network, scratch), state.move_count
        if count > 1 and uniform(rng) < share * min(1, 5 / count):  # long menus are costly
            net.fill_chances(scratch, count, best, focus)
            mean = 0.0
            for index in range(count):
                payoff = net.play_out(state, state.moves[index], ahead, network, spare)
                gains[index] = payoff - worth * scratch.scores[index]
                mean += scratch.chances[index] * gains[index]
            for index in range(count):
                slope = scratch.chances[index] * (gains[index] - mean)
                gains[index] = slope if abs(slope) > worth / 100 else 0
            add_gradient(scratch, gains, count, gradient, pulls)
        net.fill_chances(scratch, count, best, 1.0)
        index, lot = 0, uniform(rng)
        while index < count - 1 and lot > scratch.chances[index]:
            lot -= scratch.chances[index]
            index += 1
        engine.apply(state, state.moves[index])


@compiled(fastmath=True, error_model="numpy")
def adam(weights, gradient, first, second, step, rate):
    """One step of AdamW, damped for the rows that are seldom used."""
    scale, floor = 1 / (1 - 0.999**step), 0.0
    used = [row for row in range(len(weights)) if second[row, 0] or gradient[row].any()]
    for row in used:
        for unit in range(UNITS):
            first[row, unit] += 0.1 * (gradient[row, unit] - first[row, unit])
            second[row, unit] += 0.001 * (gradient[row, unit] ** 2 + 1e-12 - second[row, unit])
            floor += np.sqrt(scale * second[row, unit]) / (10 * UNITS * len(used))
    for row in used:
        for unit in range(UNITS):
            push = first[row, unit] / (np.sqrt(scale * second[row, unit]) + floor)
            weights[row, unit] += rate * (push - DECAY * weights[row, unit])
            gradient[row, unit] = 0


def train(name, steps, resume):
    kind = getattr(importlib.import_module(f"cardhall.games.{name}.game"), name.title())
    player = importlib.import_module(f"cardhall.games.{name}.bots.best").PLAYER
    hands, share, variants = PLANS[name]
    templates = [kind(**options).template for options in variants]
    scratches = [net.new_scratch(player.describe, kind.rules) for _ in range(2)]
    network, labels = net.aligned(net.NETWORK), (steps, "training", int(resume))
    weights = network["weights"]
    weights[:] = np.random.default_rng(0).normal(0, 0.05, weights.shape)
    if resume:
        weights[:] = net.load_network(player.network)["weights"]
    start, streams = weights.copy(), (stream(*labels, "deals"), stream(*labels, "moves"))
    gradient, first, second = np.zeros((3, *weights.shape), np.float32)
    for step in range(steps):
        left = 1 - step / steps
        # A fresh network starts with a wide view of its moves, and ends near its best ones.
        early = 0 if resume else left**2
        settings = (share, player.score_worth * (1 + 2 * early), 0.6 - 0.3 * early)
        for number in range(step * hands, (step + 1) * hands):
            template = templates[number // 4 % len(templates)]
            learn(template, number, *settings, network, *scratches, gradient, *streams)
        adam(weights, gradient, first, second, step + 1, RATE * min(left, (step + 1) / 100))
        if step % max(steps // 5, 1) == 0:
            print(f"step {step:,}: {time.process_time():.0f} CPU seconds", flush=True)
    if not resume:
        weights[(weights == start).all(axis=1)] = 0  # the rows that no feature picks
    np.savez_compressed(player.network, weights=weights.astype(np.float16))


if __name__ == "__main__":
    train(sys.argv[1], int(sys.argv[2]), "--resume" in sys.argv)
