"""Testing whether a bot remembers a deal after it has been started afresh."""

import contextlib
import dataclasses
import math

import numpy as np

from cardhall.arena.execution.hand_runner import HandRunner, introduce
from cardhall.arena.execution.roster import Roster
from cardhall.arena.outcome import BotStats
from cardhall.arena.plan import Block, Plan
from cardhall.arena.seating import seatings
from cardhall.bots.loading.global_generators import restoring_globals
from cardhall.bots.process.pool import POOL
from cardhall.jit.streams import stream_bytes
from cardhall.support.seeds import fresh_seed

_CLEAR_GAIN = 4.0  # in standard errors
_ADVICE = "keep nothing between blocks, or play it with --independent"


def check_memory(plan: Plan) -> tuple[bool, str]:
    """Whether the plan's first entry forgets, and a remark.

    It plays some deals twice, then from every other seat, then twice as at first. Its seed stays
    the same, so a bot that forgets plays alike each time, unless it has its own randomness.
    """
    # New deals each time, as a file could remember those of the last check.
    plan = dataclasses.replace(plan, seed=fresh_seed(), block_size=plan.deals, restarts=0)
    runner = HandRunner(plan.restarts)
    with contextlib.closing(Roster(plan, runner.deadline)) as roster, restoring_globals():
        order = [0, 0, *range(1, plan.rotations), 0, 0]
        first, second, *_, last, again = (_play(plan, roster, runner, turn) for turn in order)
    POOL.retire_idle()
    changed = sum(now[0] != before[0] for now, before in zip(last, first, strict=True))
    repeats = first == second and last == again
    if repeats and changed:
        after = "once it had seen them from other seats"
        return False, f"it played {changed} of {plan.deals} deals differently {after}; {_ADVICE}"
    if repeats:
        return True, f"it played {plan.deals} deals alike before and after it saw other seats"
    gains = np.array([now[1] - before[1] for now, before in zip(last, first, strict=True)])
    if len(gains) >= 20 and gains.mean() > _CLEAR_GAIN * gains.std(ddof=1) / math.sqrt(len(gains)):
        return False, f"it won clearly more once it had seen the deals from other seats; {_ADVICE}"
    return True, (
        "not proven: it does not repeat itself from the same seed, so it draws from the "
        "system's randomness, reads the time, or remembers"
    )


def _play(
    plan: Plan, roster: Roster, runner: HandRunner, rotation: int
) -> list[tuple[tuple[str, ...], float]]:
    """Each deal's actions, and what the first entry won."""
    block, deals = Block(0, (0, 1)), stream_bytes(plan.seed, "deals")
    owners = [0 if seat in plan.sides[0] else 1 for seat in range(plan.game.seats)]
    orders = seatings(plan.sides, plan.seed, range(plan.deals), duplicate=True)[:, rotation]
    played = []
    # A function's globals would be copied to another process, where they would seem to forget.
    isolate = plan.entries[0].spec is not None
    stats = {0: BotStats(), 1: BotStats()}
    with roster.players(block, rotation, owners, stats, isolate) as players:
        introduce(players, orders[0])
        for deal, order in enumerate(orders.tolist()):
            state = plan.game.deal_from(deals, deal)
            runner.play(state, [players[player] for player in order])
            played.append((state.actions, state.payoffs[order.index(owners.index(0))]))
    return played
