"""Following a hand from its start: every seat's range, and the mix of actions at each decision.

A range depends on the public actions alone. So does a mix, which covers all 1,326 hands.
"""

import functools
from dataclasses import dataclass, replace

import numpy as np

from cardhall.games.holdem.bots.best import before_the_flop, reading
from cardhall.games.holdem.bots.blueprint.bot import shipped_blueprint
from cardhall.games.holdem.bots.multiway.solver import solve_multiway
from cardhall.games.holdem.bots.search.menus import EFFORTS, root_actions
from cardhall.games.holdem.bots.search.resolving import Alternative, SolvedTree, solve
from cardhall.games.holdem.bots.spots import BettingSpot, Mix, Weighed
from cardhall.poker.ranges.combos import COMBOS
from cardhall.poker.vectors import Vector, live_hands
from cardhall.poker_table.record import FLOP, PREFLOP, RIVER

ONLOOKER = -1
"""Reads every seat as an opponent."""
_CARDS = (0, 3, 4, 5)  # on the board, by street
_ANY_HANDS = 0.2  # their weight beside a tracked range of 1, when a search starts
_SLACK = 0.04  # of the pot: values from an earlier street are estimates
_TRUSTED = 0.5  # the part of a bet's tracked range that must play the re-solve
_EXPECTED = 0.06  # after a rarer check, as after any bet, the street is solved again
_MOST_BETS = 8  # a longer raising war says nothing new


@dataclass(frozen=True)
class Tracked:
    """One decision of a hand, as one seat follows it."""

    spot: BettingSpot
    board: tuple[int, ...]
    effort: int
    ranges: dict[int, Vector]
    """By seat, for those still in. Each adds up to 1."""
    loose: dict[int, float]
    """By seat at a larger table: the chance that it is a loose player, from this hand alone."""
    tree: SolvedTree | None = None
    """In a heads-up pot that is searched."""

    @functools.cached_property
    def mix(self) -> Mix:
        """What `best` plays."""
        return looked_up(self.spot, self.board, self.effort) or self.weighed.mix

    @functools.cached_property
    def weighed(self) -> Weighed:
        """A solver's mix and values. That mix is played, unless the blueprint's is."""
        return self.tree.weighed(self.spot) if self.tree else self.solve()

    def solve(self, also: str | None = None, *, by_ranges: bool = False) -> Weighed:
        """Solve the decision afresh, with the raise `also` on the menu.

        Before the flop a chart answers where it can, unless the answer must go `by_ranges`.
        """
        spot, effort = self.spot, EFFORTS[self.effort]
        if spot.street == PREFLOP:
            return before_the_flop.weigh(spot, also, self.ranges, by_ranges=by_ranges)
        if _is_heads_up_search(spot, self.effort):
            rival, total = spot.opponent_of(spot.seat), spot.total_after(also) if also else 0
            tree, _ = solve(spot, self.board, self.ranges, rival, None, effort, total)
            return tree.weighed(spot)
        actions = root_actions(spot, effort, also)
        return solve_multiway(
            spot, self.board, self.ranges, self.loose, actions, effort.deals_at(spot)
        )


def looked_up(spot: BettingSpot, board: tuple[int, ...], effort: int) -> Mix | None:
    """The blueprint's mix, where that is played. It needs no tracked range."""
    if spot.street == PREFLOP and len(spot.first.in_hand) == 2:
        return _heads_up_opening(spot)
    if _has_blueprint(spot) and spot.street < EFFORTS[effort].first_street:
        return shipped_blueprint().mix(spot, board)
    return None


def follow(
    spot: BettingSpot, board: tuple[int, ...], effort: int, seat: int | None = None
) -> Tracked:
    """The decision at `spot`, for the seat that is to act, or for an `ONLOOKER` at effort 0."""
    seat = spot.seat if seat is None else seat
    board = (*sorted(board[:3]), *board[3:])
    for earlier in spot.path()[::32]:  # so that a long hand cannot recurse too deep
        _step(earlier, board, seat, effort)
    return _step(spot, board, seat, effort)


@functools.lru_cache(1024)
def _heads_up_opening(spot: BettingSpot) -> Mix:
    return shipped_blueprint().mix(spot, ())


def _has_blueprint(spot: BettingSpot) -> bool:
    return len(spot.first.in_hand) == 2 and spot.view.betting == "no-limit"


def _is_heads_up_search(spot: BettingSpot, effort: int) -> bool:
    """The solvers for two are exact where the other samples, but they count only chips."""
    by_stacks = spot.view.betting != "spread"
    return effort > 0 and len(spot.in_hand) == 2 and not spot.prizes and by_stacks


def _step(spot: BettingSpot, board: tuple[int, ...], seat: int, effort: int) -> Tracked:
    if spot.street == PREFLOP:
        return _early_step(spot, (), seat, 0)
    exact = EFFORTS[effort].exact_from < RIVER
    return (_exact_step if exact else _late_step)(spot, board[: _CARDS[spot.street]], seat, effort)


def _new_step(spot: BettingSpot, board: tuple[int, ...], seat: int, effort: int) -> Tracked:
    if spot.before is None:
        ranges = dict.fromkeys(spot.in_hand, np.full(COMBOS, 1 / COMBOS))
        loose = dict.fromkeys(spot.in_hand, reading.LOOSE_SHARE) if len(ranges) > 2 else {}
        return Tracked(spot, board, effort, ranges, loose)
    before = _step(spot.before, board, seat, effort)
    actor = before.spot.seat
    ranges = {each: before.ranges[each] for each in spot.in_hand}
    taken, loose = before.ranges[actor], before.loose
    if actor in ranges and before.spot.view.read("bet_count") < _MOST_BETS:
        likely, loose = _read(before, spot.action, seat)
        taken = taken * likely
        ranges[actor] = _scaled(taken)
    if board != before.board:
        ranges = {each: _scaled(weights * live_hands(board)) for each, weights in ranges.items()}
    step = Tracked(spot, board, effort, ranges, loose)
    first_street = EFFORTS[effort].first_street if _has_blueprint(spot) else FLOP
    if spot.street >= first_street and _is_heads_up_search(spot, effort):
        return _searched(step, before, taken, seat)
    return step


_early_step = functools.lru_cache(2048)(_new_step)
_late_step = functools.lru_cache(60)(_new_step)  # these hold solvers
_exact_step = functools.lru_cache(10)(_new_step)  # and these, solvers of 100 MB


def _read(step: Tracked, action: str, seat: int) -> tuple[Vector, dict[int, float]]:
    """As `seat` sees it: how readily each hand takes the action, and `loose` after it."""
    spot, board, actor = step.spot, step.board, step.spot.seat
    weights, share = step.ranges[actor], step.loose.get(actor)
    if actor == seat:
        return reading.own_likelihood(spot, step.mix, action, weights), step.loose
    chances = None
    if mix := step.mix if step.tree else looked_up(spot, board, step.effort):
        chances = reading.partly_by_strength(spot, mix, action, weights, board)
    elif spot.street == PREFLOP:
        chances = before_the_flop.sound_likelihood(spot, action, step.ranges)
    likely = reading.rival_likelihood(spot, chances, action, weights, board)
    if not share:
        return likely, step.loose
    likely, share = reading.with_loose_players(likely, share, spot, action, weights, board)
    return likely, step.loose | {actor: share}


def _scaled(weights: Vector) -> Vector:
    scaled: Vector = weights / weights.sum()
    return scaled


def _searched(step: Tracked, before: Tracked, taken: Vector, seat: int) -> Tracked:
    """`taken` is the last actor's range before it acted, times its chance of acting so."""
    spot, board, ranges = step.spot, step.board, step.ranges
    rival, earlier = spot.opponent_of(seat), before.spot
    followed = before.tree.after(earlier, spot.action) if before.tree else None
    any_hands, alternative = _ANY_HANDS * _scaled(live_hands(board)), None
    if spot.street > earlier.street:
        values = followed.values(rival, board[-1:]) if followed else None
        if not before.tree and _has_blueprint(spot):
            values = shipped_blueprint().start_values(spot, board, seat)
        if values is None:
            ranges = ranges | {rival: ranges[rival] + any_hands / 2}
        else:
            alternative = Alternative(any_hands, values + _SLACK * spot.pot)
    elif followed and (earlier.seat == seat or (not spot.to_call and taken.sum() > _EXPECTED)):
        return replace(step, tree=followed)
    elif before.tree and earlier.seat == rival:
        values = before.tree.values(rival)
        assert values is not None
        added = min(spot.bets[rival], spot.effective) - earlier.bets[rival]
        alternative = Alternative(before.ranges[rival] + any_hands, values + added)
        ranges = ranges | {rival: _TRUSTED * taken}
    tree, theirs = solve(spot, board, ranges, rival, alternative, EFFORTS[step.effort])
    return replace(step, ranges=ranges | {rival: _scaled(theirs)}, tree=tree)
