"""Solving a decision after the flop for everyone in the pot, from their ranges and real stacks.

CFR has no guarantee with three or more players, but it works well (Brown and Sandholm, 2019).
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cardhall.games.holdem.bots.multiway import betting
from cardhall.games.holdem.bots.multiway.iteration import (
    CHANCES,
    SQUARES,
    VALUES,
    WEIGHTS,
    iterate,
)
from cardhall.games.holdem.bots.search.rounding import rounded_mix
from cardhall.games.holdem.bots.spots import BettingSpot, Weighed
from cardhall.jit.compiler import Record
from cardhall.jit.streams import stream
from cardhall.poker.depth_limited.hand_classes import HandClasses, hand_classes
from cardhall.poker.equities.range_draws import DRAWS, prepare_draws
from cardhall.poker.prizes import icm_values
from cardhall.poker.ranges.board_strength import beaten_by
from cardhall.poker.vectors import Vector, aligned_zeros, board_mask, live_hands
from cardhall.poker_table.record import FLOP, LIMIT_BETS, RIVER, TURN

_LATER_BETS = {FLOP: 2.0, TURN: 1.1, RIVER: 0.0}  # in pots
_ROWS = 3000  # of regrets: three for each decision
_FOR_EVERY_RUNOUT = 15_000  # iterations, from which a sample of runouts is the larger error
_ANY_HANDS = 0.02  # of the field that hands are placed in, so that unequal hands never tie
_CLEARLY = 2.5  # standard errors, by which an action that is dropped is worse than another
_ROUNDING = 1e-5


def solve_multiway(
    spot: BettingSpot,
    board: tuple[int, ...],
    ranges: Mapping[int, Vector],
    loose: Mapping[int, float],
    actions: Sequence[str],
    iterations: int,
) -> Weighed:
    """The mix of these actions, and their values: NaN for a hand that no deal allows.

    `loose` has the chance that each opponent is a loose player. The search expects of them what the
    ranges will be read by, or it would count on folds that its own reading does not believe in.
    """
    every = spot.street == FLOP and iterations >= _FOR_EVERY_RUNOUT
    classes = HandClasses(board, every_runout=True) if every else hand_classes(board)
    live = live_hands(board)
    table, bettings = _lay_out(spot, actions)
    draws, field = np.empty(spot.view.seats, DRAWS), _ANY_HANDS * live / live.sum()
    for seat in spot.in_hand:
        weights = ranges[seat] * live
        prepare_draws(weights, draws[seat])
        table["loose_shares"][seat] = 0 if seat == spot.seat else loose.get(seat, 0)
        field += weights / weights.sum() / len(spot.in_hand)
    places, width = classes.beaten(classes.total(field)), classes.width
    regrets = np.empty((_ROWS, width), np.float32)
    regrets[: betting.MOST_ACTIONS] = 0
    blocks = aligned_zeros((betting.MOST_TURNS + 5) * betting.MOST_ACTIONS * width)
    sums, outcomes = np.split(blocks.reshape(-1, betting.MOST_ACTIONS, width), [4])
    cards = (classes.of_hand, classes.runouts, classes.runout_masks, classes.holding, classes.sizes)
    stronger = classes.total(beaten_by(board_mask(board))) / classes.sizes
    strengths = np.array([classes.mean(places), stronger], np.float32)
    arrays = (places, strengths, aligned_zeros(width), regrets, outcomes)
    rng = stream(board_mask(board), "multiway", spot.seat, len(spot.path()))
    iterate(table, bettings, draws, cards, arrays, sums, rng, iterations)

    chances, values = _conclude(sums[:, : len(actions)].astype(float), 1 + spot.to_call / spot.pot)
    values = (values - values[0] if spot.to_call else values) * spot.pot
    return Weighed(
        dict(zip(actions, chances[:, classes.of_hand], strict=True)),
        dict(zip(actions, values[:, classes.of_hand], strict=True)),
    )


def _conclude(sums: Any, pot: float) -> tuple[Any, Any]:
    """By action and class: the mix, without what is worse beyond the noise; and the values."""
    deals = np.where(sums[WEIGHTS] > 0, sums[WEIGHTS], np.nan)
    values = sums[VALUES] / deals
    noise = np.maximum(sums[SQUARES] / deals - values**2, 0) / deals
    margins = _CLEARLY * np.sqrt(noise[:, None] + noise) + _ROUNDING
    worse = (values[:, None] + margins < values).any(1)
    return rounded_mix(sums[CHANCES], values, pot, worse), values


def _lay_out(spot: BettingSpot, actions: Sequence[str]) -> tuple[Record, Any]:
    view, pot, seats = spot.view, spot.pot, spot.view.seats
    table = np.zeros(1, betting.TABLE)[0]
    bettings = np.zeros(betting.MOST_TURNS + 2, betting.BETTING)
    stakes, level = _stakes(spot)
    table["seats"], table["order"][:seats] = seats, (np.arange(seats) - view.button - 1) % seats
    table["street"] = spot.street
    table["caps"][:seats], table["dead"] = (stakes + view.stacks) / pot, 1 - stakes.sum() / pot
    totals = [min(spot.total_after(action), spot.effective) for action in actions]
    table["root_count"] = len(actions)
    table["root_actions"][: len(actions)] = [
        betting.FOLD if action == "fold" else (level + total) / pot
        for action, total in zip(actions, totals, strict=True)
    ]
    _set_limits(table, spot)
    _set_prizes(table, spot)
    root = bettings[0]
    root["stakes"][:seats], root["price"] = stakes / pot, (level + max(spot.bets)) / pot
    root["pot"], root["turn"] = 1, spot.seat
    root["in_hand"], root["pending"] = view.read("in_hand"), view.read("pending")
    root["deep"] = sum(
        1 << seat for seat in spot.in_hand if spot.all_in_totals[seat] > max(spot.bets)
    )
    return table, bettings


def _stakes(spot: BettingSpot) -> tuple[Any, int]:
    """What each seat has put in that others must match; and that of a full seat before the street.

    Antes may differ, and are then dead money.
    """
    view = spot.view
    earlier = np.array(view.committed) - spot.bets
    if view.read("antes_are_dead"):
        earlier = np.maximum(earlier - view.read("antes")[: view.seats], 0)
    playing = [seat for seat in spot.in_hand if spot.all_in_totals[seat]]
    level = int(earlier[playing].min())
    return np.minimum(earlier, level) + spot.bets, level


def _set_limits(table: Record, spot: BettingSpot) -> None:
    view = spot.view
    least = view.read("small_bet" if spot.street == FLOP else "big_bet") / spot.pot
    table["least_raise"], table["later_bets"] = least, _LATER_BETS[spot.street]
    table["most_raises"] = 2 if spot.to_call else 3
    table["most_size"] = 1 if view.betting == "pot-limit" else np.inf
    table["most_raise"] = table["most_later"] = np.inf
    if view.betting == "limit":
        table["most_raises"] = min(table["most_raises"], LIMIT_BETS - view.read("bet_count"))
        table["most_raise"] = least
        table["most_later"] = 1.5 * (RIVER - spot.street) * view.read("big_bet") / spot.pot


def _set_prizes(table: Record, spot: BettingSpot) -> None:
    """Each seat's results are scaled so that winning the pot as it stands is worth its chips."""
    behind, seats = np.array(spot.view.stacks) / spot.pot, spot.view.seats
    table["worst"][:seats], table["rate"] = behind, 1
    if not (prizes := spot.prizes):
        return
    table["prize_count"], table["prizes"][: len(prizes)] = len(prizes), prizes
    won = {seat: icm_values(behind + np.eye(seats)[seat], prizes) for seat in spot.in_hand}
    for seat in spot.in_hand:
        lost = np.mean([worth[seat] for winner, worth in won.items() if winner != seat])
        gain = max(won[seat][seat] - lost, 1e-9 * prizes[0])
        table["worst"][seat], table["rate"][seat] = lost, 1 / gain
