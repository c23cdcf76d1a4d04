"""What a habit costs for each hand played, from what some of its decisions lost."""

import math
from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

import numpy as np

from cardhall.analysis.leaks.findings import Habit
from cardhall.analysis.leaks.profile import Valuer
from cardhall.analysis.leaks.tally import KeptDecision, PlayerTally
from cardhall.arena.stats.intervals import Estimate, sample_of

GROUPS = 16
"""The independent units are merged into so many, and a replay starts the bots afresh for each."""

Losses = defaultdict[KeptDecision, list[float]]
"""By decision, what the baseline's action won less what the player's did, in each trial."""


class PerHand(NamedTuple):
    """Some losses, for each hand played."""

    mean: float
    radius: float
    size: float
    """The mean if every gain were a loss too."""


def modelled_losses(habit: Habit, valuer: Valuer) -> Losses:
    losses = Losses(list)
    for answer in habit.answers:
        others = [action for action in answer.actions if action != answer.played]
        played, *values = valuer(answer.state, [answer.played, *others]) if others else [0.0]
        gains = [answer.actions[a] * (v - played) for a, v in zip(others, values, strict=True)]
        losses[answer.decision].append(sum(gains))
    return losses


def cost(
    habit: Habit, tally: PlayerTally, modelled: Losses | None, replayed: Losses | None
) -> Estimate:
    """From a model, which is steady but may be wrong, or a replay, which is right but noisy.

    Given both, each counts by its precision, so the model fades as the replay grows.
    """
    mean, radius, size = per_hand(habit, tally, modelled or replayed or Losses(list))
    if math.isinf(radius):
        return Estimate(mean, -math.inf, math.inf)
    doubt = tally.profile.doubt * size if modelled else 0.0
    if modelled and replayed:
        real_mean, real_radius, _ = per_hand(habit, tally, replayed)
        # Both rest on the same decisions, so the luck of those does not cancel.
        noise = max(real_radius**2 - radius**2, 0)
        weight = doubt**2 / (doubt**2 + noise) if noise else 1.0
        mean, doubt = mean + weight * (real_mean - mean), math.sqrt(weight * noise)
    radius, (least, most) = math.hypot(radius, doubt), tally.winnings.limits()
    reach = (most - least) * habit.times / tally.sides
    return Estimate(mean, max(mean - radius, -reach), min(mean + radius, reach))


def per_hand(habit: Habit, tally: PlayerTally, losses: Losses) -> PerHand:
    totals, size = np.zeros(GROUPS), 0.0
    for compared in habit.compared.values():
        valued = [each.decision for each in compared.answers if each.decision in losses]
        for decision in valued:
            lost = fmean(losses[decision]) * compared.times / len(valued)
            totals[decision.source.unit % GROUPS] += lost
            size += abs(lost) / tally.sides
    units, (seats, *_) = tally.winnings.by_unit()
    hands = np.bincount(units % GROUPS, seats, GROUPS) * tally.sides / seats.sum()
    found = sample_of(totals[hands > 0], hands[hands > 0]).estimate()
    return PerHand(found.mean, found.high - found.mean, size)
