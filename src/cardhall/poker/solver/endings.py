"""The values of showdowns and folds, eight at a time.

All showdowns on a board share one order of hands, so each takes a lane of a vector. One sweep up
the opponent's hands makes running sums of their reach. A hand then reads how much reach it beats,
less the hands that share a card with it, from places that were worked out beforehand. Folds need
only the sum for each card.
"""

from typing import Any

from cardhall.jit.compiler import compiled
from cardhall.jit.vectors import (
    TILE,
    Vector,
    columns_to_rows,
    filler,
    loader,
    prefetch,
    row_starts,
    rows_to_columns,
    store,
)
from cardhall.poker.solver.hands import SUMS_A_HAND

load, fill = loader(TILE), filler(TILE)
_inlined = compiled(_nrt=False, error_model="numpy", forceinline=True)


def sweep_floats(stride: int) -> int:
    """The size of a sweep's scratch memory: values, the opponent's reach, and its sums."""
    return ((SUMS_A_HAND + 1) * (stride + 1) + TILE + 52) * TILE


@compiled(_nrt=False, error_model="numpy")
def value_endings(
    batches: Any,
    own: Any,
    theirs: Any,
    player: int,
    rows: Any,
    offset: int,
    stride: int,
    sweep: Any,
    wanted: tuple[Any, Any, Any],
) -> None:
    """Replace the opponent's reach by the player's values, in the rows of some batches.

    The sweeps leave the memory bus idle, so they also fetch the arrays that are `wanted` next into
    the cache, a little with each hand. The last two are of one length.
    """
    span = (stride + 1) * TILE  # the first vector of `sweep`, and of `sums`, stays zero
    reach, sums, by_card = sweep[TILE:], sweep[span + TILE * TILE :], sweep[-52 * TILE :]
    first_at, first_step = 0, len(wanted[0]) * 2 // max(len(batches) * len(theirs), 1) + 1
    later_at, later_step = 0, len(wanted[1]) * 2 // max(len(batches) * len(own), 1) + 1
    for index in range(len(batches)):
        batch, total = batches[index], fill(0)
        has_showdown = batch.has_showdown
        for card in range(0 if has_showdown else 52):
            store(by_card, card * TILE, total)
        starts = row_starts(batch.reach_rows[1 - player], stride, offset)
        for first in range(0, len(theirs), TILE):
            rows_to_columns(rows, starts, first, reach)
            for _ in range(TILE // 2):
                prefetch(wanted[0], first_at)
                first_at += first_step
            if has_showdown:
                total = _add_running(theirs[first:], reach, first, total, sums)
            else:
                total = _add_by_card(theirs[first:], reach, first, total, by_card)

        margin, base = load(batch.margin, 0), load(batch.base[player], 0)
        starts = row_starts(batch.rows, stride, offset)
        for first in range(0, len(own), TILE):
            for _ in range(TILE // 2):
                prefetch(wanted[1], later_at)
                prefetch(wanted[2], later_at)
                later_at += later_step
            if has_showdown:
                _value_showdowns(own[first:], sweep, sums, total, base, margin, span)
            else:
                _value_folds(own[first:], sweep, by_card, total, base, span)
            columns_to_rows(rows, starts, first, sweep[span - first * TILE :])


@_inlined
def _add_running(hands: Any, reach: Any, first: int, total: Vector, sums: Any) -> Vector:
    for line in range(TILE):
        hand, weight = hands[line], load(reach, (first + line) * TILE)
        at = (first + line) * SUMS_A_HAND * TILE
        total += weight
        store(sums, at + TILE, load(sums, hand.previous[0]) + weight)
        store(sums, at + 2 * TILE, load(sums, hand.previous[1]) + weight)
        store(sums, at + 3 * TILE, total)
    return total


@_inlined
def _add_by_card(hands: Any, reach: Any, first: int, total: Vector, by_card: Any) -> Vector:
    for line in range(TILE):
        high, low = hands[line].cards[0] * TILE, hands[line].cards[1] * TILE
        weight = load(reach, (first + line) * TILE)
        total += weight
        store(by_card, high, load(by_card, high) + weight)
        store(by_card, low, load(by_card, low) + weight)
    return total


@_inlined
def _value_showdowns(
    hands: Any, sweep: Any, sums: Any, total: Vector, base: Vector, margin: Vector, to: int
) -> None:
    """With `met` for the reach that shares no card with a hand, its wins less its losses are
    `weaker + not_stronger - met`. The same two cards are taken out twice, so put back once."""
    for line in range(TILE):
        hand = hands[line]
        met = total - load(sums, hand.with_card[0]) - load(sums, hand.with_card[1])
        weaker = load(sums, hand.weaker[0]) - load(sums, hand.weaker[1])
        weaker -= load(sums, hand.weaker[2])
        not_stronger = load(sums, hand.not_stronger[0]) - load(sums, hand.not_stronger[1])
        not_stronger -= load(sums, hand.not_stronger[2])
        value = base * (met + load(sweep, hand.same))
        store(sweep, to + line * TILE, value + margin * (weaker + not_stronger - met))


@_inlined
def _value_folds(
    hands: Any, sweep: Any, by_card: Any, total: Vector, base: Vector, to: int
) -> None:
    for line in range(TILE):
        high, low = hands[line].cards[0] * TILE, hands[line].cards[1] * TILE
        met = total - load(by_card, high) - load(by_card, low)
        store(sweep, to + line * TILE, base * (met + load(sweep, hands[line].same)))
