"""What each size of bet would collect, over sampled hands of the opponents and boards."""

from typing import Any

import numpy as np

from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.jit.bits import count_bits, has_bit
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import below, uniform
from cardhall.poker.equities.range_draws import draw_one
from cardhall.poker.evaluator.scoring import card_bit, score_mask
from cardhall.poker.ranges.combos import COMBO_MASKS
from cardhall.poker_table.betting import all_in_total

# Sums over the trials, for one size of bet.
OUTLOOK = np.dtype(
    [
        ("total", np.int64),  # the bet on this street
        ("calls", np.float64, (MAX_SEATS,)),  # the best part of each range, which stays in
        ("uncontested", np.float64),
        ("taken", np.float64),  # chips gained when all fold
        ("pot", np.float64),  # chips at stake otherwise,
        ("won", np.float64),  # those of them that are won,
        ("paid", np.float64),  # and those that the bet adds
        ("callers", np.float64),
    ]
)
RIVAL = np.dtype(
    [("seat", np.int64), ("score", np.int64), ("place", np.float64), ("put", np.int64)]
)


@compiled
def _deal(known: int, board: int, ranges: Any, places: Any, rivals: Any, rng: Record) -> int:
    """Give each rival a hand and its score. Returns the whole board."""
    used = known | board
    for index in range(len(rivals)):
        combo = draw_one(ranges[index], rng)
        while COMBO_MASKS[combo] & used:
            combo = draw_one(ranges[index], rng)
        used |= COMBO_MASKS[combo]
        rivals[index].score = COMBO_MASKS[combo]
        # Players misjudge, so the line between calling and folding is blurred.
        rivals[index].place = places[index, combo] * (0.75 + 0.5 * uniform(rng))
    while count_bits(board) < 5:
        board |= card_bit(below(rng, 52)) & ~used
    for index in range(len(rivals)):
        rivals[index].score = score_mask(rivals[index].score | board)
    return board


@compiled
def _settle(position: Record, score: int, rivals: Any, outlook: Record) -> None:
    """Add one showdown. Each pot goes to the best hand that paid into it."""
    seat, callers, deepest, beaten_to, ties = position.turn, 0, 0, 0, 1
    stake = position.committed[seat] + outlook.total - position.bets[seat]
    for index in range(len(rivals)):
        rival = rivals[index]
        rival.put = position.committed[rival.seat]
        if rival.place <= outlook.calls[index]:
            owed = (
                min(outlook.total, all_in_total(position, rival.seat)) - position.bets[rival.seat]
            )
            rival.put += max(owed, 0)
            callers, deepest = callers + 1, max(deepest, rival.put)
            beaten_to = max(beaten_to, rival.put * (rival.score > score))
            ties += rival.score == score
    if not callers:
        outlook.uncontested += 1
        outlook.taken += position.pot
        return
    pot = stake = min(stake, deepest)
    lost = min(stake, beaten_to)
    for index in range(len(rivals)):
        pot += min(rivals[index].put, stake)
        lost += min(rivals[index].put, stake, beaten_to)
    for other in range(position.seats):
        if not has_bit(position.in_hand, other):
            pot += min(position.committed[other], stake)
            lost += min(position.committed[other], stake, beaten_to)
    outlook.pot += pot
    outlook.won += (pot - lost) / ties
    outlook.paid += stake - position.committed[seat]
    outlook.callers += callers


@compiled
def look_ahead(
    position: Record,
    hole: int,
    board: int,
    ranges: Any,
    places: Any,
    rivals: Any,
    trials: int,
    rng: Record,
    outlooks: Any,
) -> None:
    """Every size meets the same deals, so the differences between them are steady."""
    for _ in range(trials):
        score = score_mask(hole | _deal(hole, board, ranges, places, rivals, rng))
        for size in range(len(outlooks)):
            _settle(position, score, rivals, outlooks[size])
