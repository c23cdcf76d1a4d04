"""Following a hand from its start: every seat's range, and the mix of actions at each decision.

A range depends on the public actions alone. So does a mix, which covers all 1,326 hands.
"""

import functools
from typing import NamedTuple

import numpy as np

from cardhall.games.holdem.bots.best import policies, reading
from cardhall.games.holdem.bots.best.multiway import rule_of_thumb
from cardhall.games.holdem.bots.blueprint.bot import shipped_blueprint
from cardhall.games.holdem.bots.search.menus import EFFORTS
from cardhall.games.holdem.bots.search.resolving import Alternative, SolvedTree, solve
from cardhall.games.holdem.bots.spots import BettingSpot, Mix
from cardhall.games.holdem.bots.vectors import Vector, live_hands
from cardhall.poker.ranges.combos import COMBOS
from cardhall.poker_table.record import FLOP, PREFLOP, RIVER

_CARDS = (0, 3, 4, 5)  # on the board, by street
_ANY_HANDS = 0.2  # their weight beside a tracked range of 1, when a search starts
_SLACK = 0.04  # of the pot: values from an earlier street are estimates
_TRUSTED = 0.5  # the part of a bet's tracked range that must play the re-solve
_EXPECTED = 0.06  # after a rarer check, as after any bet, the street is solved again
_MOST_BETS = 8  # a longer raising war says nothing new


class Tracked(NamedTuple):
    """One decision of a hand, as one seat follows it."""

    spot: BettingSpot
    board: tuple[int, ...]
    ranges: dict[int, Vector]
    """By seat, for those still in. Each adds up to 1."""
    shares: dict[int, float]
    """By seat at a larger table: the chance that it is a loose player, from this hand alone."""
    mix: Mix
    plan: SolvedTree | None = None
    """Where the mix comes from a search."""


def looked_up(spot: BettingSpot, board: tuple[int, ...], effort: int) -> Mix | None:
    """The mix, where a trained strategy gives it and no range is needed."""
    if spot.street == PREFLOP:
        return policies.before_the_flop(spot)
    if policies.has_blueprint(spot) and not _searches(spot, effort):
        return shipped_blueprint().mix(spot, board)
    return None


def follow(spot: BettingSpot, board: tuple[int, ...], effort: int) -> Tracked:
    """The decision at `spot`, for the seat that is to act."""
    board = (*sorted(board[:3]), *board[3:])
    for earlier in spot.path()[::32]:  # so that a long hand cannot recurse too deep
        _step(earlier, board, spot.seat, effort)
    return _step(spot, board, spot.seat, effort)


def action_values(
    step: Tracked, effort: int, also: str | None, *, again: bool = False
) -> Mix | None:
    """Where it searched: what each action is worth to each hand, in chips over folding."""
    spot, plan = step.spot, step.plan
    if plan is None:
        return None
    size = spot.size_of(also) if also and also not in step.mix else 0
    # After a bet, the postflop solver would count the hands that the gadget let decline.
    if size or again or (spot.to_call and spot.street >= EFFORTS[effort].exact_from):
        total, rival = round(spot.total_of(size)) if size else 0, spot.opponent_of(spot.seat)
        plan = solve(spot, step.board, step.ranges, rival, None, EFFORTS[effort], total)[0]
    return plan.action_values(spot)


def _searches(spot: BettingSpot, effort: int) -> bool:
    if not effort or len(spot.in_hand) > 2:
        return False
    return spot.street >= (EFFORTS[effort].first_street if policies.has_blueprint(spot) else FLOP)


def _step(spot: BettingSpot, board: tuple[int, ...], seat: int, effort: int) -> Tracked:
    if spot.street == PREFLOP:
        return _early_step(spot, (), seat, 0)
    exact = effort and EFFORTS[effort].exact_from < RIVER
    return (_exact_step if exact else _late_step)(spot, board[: _CARDS[spot.street]], seat, effort)


def _new_step(spot: BettingSpot, board: tuple[int, ...], seat: int, effort: int) -> Tracked:
    if spot.before is None:
        ranges = dict.fromkeys(spot.in_hand, np.full(COMBOS, 1 / COMBOS))
        shares = dict.fromkeys(spot.in_hand, reading.LOOSE_SHARE) if len(ranges) > 2 else {}
        mix = policies.before_the_flop(spot)
        return Tracked(spot, board, ranges, shares, mix)
    before = _step(spot.before, board, seat, effort)
    actor = before.spot.seat
    ranges = {each: before.ranges[each] for each in spot.in_hand}
    taken, shares = before.ranges[actor], before.shares
    if actor in ranges and before.spot.view.read("bet_count") < _MOST_BETS:
        likely, shares = _read(before, spot.action, seat)
        taken = taken * likely
        ranges[actor] = _scaled(taken)
    if board != before.board:
        ranges = {each: _scaled(weights * live_hands(board)) for each, weights in ranges.items()}
    if spot.street != PREFLOP and _searches(spot, effort):
        return _searched(Tracked(spot, board, ranges, shares, {}), before, taken, seat, effort)
    mix = looked_up(spot, board, 0) or rule_of_thumb(spot, board, ranges)
    return Tracked(spot, board, ranges, shares, mix)


_early_step = functools.lru_cache(2048)(_new_step)
_late_step = functools.lru_cache(40)(_new_step)  # these hold solvers
_exact_step = functools.lru_cache(10)(_new_step)  # and these, solvers of 100 MB


def _read(step: Tracked, action: str, seat: int) -> tuple[Vector, dict[int, float]]:
    """As `seat` sees it: how readily each hand takes the action, and the shares after it."""
    spot, board, actor = step.spot, step.board, step.spot.seat
    if actor == seat:
        return reading.own_likelihood(spot, step.mix, action), step.shares
    weights, share = step.ranges[actor], step.shares.get(actor)
    likely = reading.rival_likelihood(spot, step.mix, action, weights, board)
    if not share:
        return likely, step.shares
    likely, share = reading.with_loose_players(likely, share, spot, action, weights, board)
    return likely, step.shares | {actor: share}


def _scaled(weights: Vector) -> Vector:
    scaled: Vector = weights / weights.sum()
    return scaled


def _searched(step: Tracked, before: Tracked, taken: Vector, seat: int, effort: int) -> Tracked:
    """`taken` is the last actor's range before it acted, times its chance of acting so."""
    spot, board, ranges = step.spot, step.board, step.ranges
    rival, earlier = spot.opponent_of(seat), before.spot
    followed = before.plan.after(earlier, spot.action) if before.plan else None
    any_hands, alternative = _ANY_HANDS * _scaled(live_hands(board)), None
    if spot.street > earlier.street:
        values = followed.values(rival, board[-1:]) if followed else None
        if not before.plan and policies.has_blueprint(spot):
            values = shipped_blueprint().start_values(spot, board, seat)
        if values is None:
            ranges = ranges | {rival: ranges[rival] + any_hands / 2}
        else:
            alternative = Alternative(any_hands, values + _SLACK * spot.pot)
    elif followed and (earlier.seat == seat or (not spot.to_call and taken.sum() > _EXPECTED)):
        return step._replace(mix=followed.mix(spot), plan=followed)
    elif before.plan and earlier.seat == rival:
        values = before.plan.values(rival)
        assert values is not None
        added = min(spot.bets[rival], spot.effective) - earlier.bets[rival]
        alternative = Alternative(before.ranges[rival] + any_hands, values + added)
        ranges = ranges | {rival: _TRUSTED * taken}
    plan, theirs = solve(spot, board, ranges, rival, alternative, EFFORTS[effort])
    return step._replace(ranges=ranges | {rival: _scaled(theirs)}, mix=plan.mix(spot), plan=plan)
