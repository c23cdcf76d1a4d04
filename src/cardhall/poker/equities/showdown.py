"""Showdowns, 64 at a time, and the totals that every way of calculating equity adds to.

Totals have a row for each player: the weight of the deals that end in each category of hand, then
of those in which the player loses, wins alone, splits two ways, three ways and so on, and then the
same outcomes by squared weight, from which a standard error follows.
"""

from typing import Any

import numpy as np

from cardhall.jit.compiler import Record, compiled
from cardhall.jit.simd import Lanes, lanewise, where
from cardhall.poker.evaluator.categories import CATEGORIES, ROYAL_SCORE
from cardhall.poker.evaluator.scoring import CATEGORY_SHIFT
from cardhall.poker.evaluator.simd_scoring import HANDS_AT_ONCE, score_lanes

MAX_PLAYERS = 10
LANES = 64
OUTCOMES = len(CATEGORIES)
SQUARES = OUTCOMES + MAX_PLAYERS + 1
COLUMNS = SQUARES + MAX_PLAYERS + 1
BOARD = MAX_PLAYERS  # its row in `cards`
SUM_LANES = 16

SHOWDOWNS = np.dtype(
    [
        ("cards", np.uint16, (MAX_PLAYERS + 1, 4, LANES)),
        ("weights", np.float32, (LANES,)),
        ("scores", np.uint32, (MAX_PLAYERS, LANES)),
        ("best", np.uint32, (LANES,)),
        ("winners", np.uint32, (LANES,)),
        # Exact for whole weights while a lane's sum stays below 2**24.
        ("sums", np.float32, (MAX_PLAYERS, COLUMNS, SUM_LANES)),
    ]
)


@lanewise
def set_cards(table: Any, row: Lanes, mask: Lanes) -> None:
    """Give a player, or the board, the same cards in every lane."""
    for suit in range(4):
        table.cards.store(table.cards.load(LANES, row, suit).like(mask >> 16 * suit), row, suit)


@lanewise
def _score(table: Any, player: Lanes, lane: Lanes, flush_size: Lanes) -> None:
    suits = [
        table.cards.load(HANDS_AT_ONCE, player, suit, lane)
        | table.cards.load(HANDS_AT_ONCE, BOARD, suit, lane)
        for suit in range(4)
    ]
    table.scores.store(score_lanes(suits, 7, flush_size), player, lane)


@lanewise
def _lead(table: Any) -> None:
    scores = table.scores.load(LANES, 0)
    table.best.store(scores)
    table.winners.store(scores.like(1))


@lanewise
def _challenge(table: Any, player: Lanes) -> None:
    scores, best = table.scores.load(LANES, player), table.best.load(LANES)
    winners = table.winners.load(LANES)
    table.winners.store(where(scores > best, 1, where(scores == best, winners + 1, winners)))
    table.best.store(where(scores > best, scores, best))


def add_weights(
    table: Any, player: Lanes, column: Lanes | int, chosen: Lanes, weights: Lanes
) -> None:
    picked = where(chosen, weights, 0.0)
    total = table.sums.load(SUM_LANES, player, column)
    for start in range(0, LANES, SUM_LANES):
        total += picked[start : start + SUM_LANES]
    table.sums.store(total, player, column)


@lanewise
def add_categories(table: Any, player: Lanes) -> None:
    scores, weights = table.scores.load(LANES, player), table.weights.load(LANES)
    category = where(scores == ROYAL_SCORE, OUTCOMES - 1, scores >> CATEGORY_SHIFT)
    for column in range(OUTCOMES):
        add_weights(table, player, column, category == column, weights)


@lanewise
def _add_outcome(table: Any, player: Lanes, ways: Lanes, column: Lanes) -> None:
    won = table.scores.load(LANES, player) == table.best.load(LANES)
    outcome = where(won, table.winners.load(LANES), 0)
    add_weights(table, player, column, outcome == ways, table.weights.load(LANES))


@compiled
def add_outcomes(table: Record, players: int, first_column: int) -> None:
    for player in range(players):
        for ways in range(players + 1):
            _add_outcome(table, player, ways, first_column + ways)


@compiled
def show_down(table: Record, players: int, flush_size: int) -> None:
    """Rank the hands in every lane, and add the lanes' weights to the table's sums."""
    for step in range(players * (LANES // HANDS_AT_ONCE)):
        _score(table, step >> 1, (step & 1) * HANDS_AT_ONCE, flush_size)
    _lead(table)
    for player in range(1, players):
        _challenge(table, player)
    for player in range(players):
        add_categories(table, player)
    add_outcomes(table, players, OUTCOMES)


@compiled
def clear_sums(table: Record, players: int) -> None:
    for player in range(players):
        for column in range(COLUMNS):
            for lane in range(SUM_LANES):
                table.sums[player, column, lane] = 0


@compiled(fastmath={"reassoc"})
def collect(table: Record, columns: int, weight: float, totals: Any) -> None:
    """Move the first columns of the table's sums into the totals."""
    for player in range(len(totals)):
        for column in range(columns):
            total = 0.0
            for lane in range(SUM_LANES):
                total += table.sums[player, column, lane]
                table.sums[player, column, lane] = 0
            totals[player, column] += weight * total
