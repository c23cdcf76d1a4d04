"""Omaha and short-deck showdowns, 64 at a time. What only the board decides is worked out once.

Totals have a row for each player: the weight of the deals that end in each category of hand, and
then the columns below. A share of a pot is counted in `POT` parts, so that every split is whole.
"""

from typing import Any

import numpy as np

from cardhall.jit.compiler import Record, compiled
from cardhall.jit.simd import Lanes, lanewise, where
from cardhall.poker.equities.showdown import (
    BOARD,
    LANES,
    MAX_PLAYERS,
    OUTCOMES,
    SUM_LANES,
    add_categories,
    add_weights,
    collect,
)
from cardhall.poker.variants import scoring
from cardhall.poker.variants.scoring import HI_LO, SHORT_DECK, Board

POT = 5040
WHOLE, PART, HIGHS, LOWS, SQUARED, SQUARED_SHARE, SQUARED_SQUARE, SHARE, COLUMNS = range(
    OUTCOMES, OUTCOMES + 9
)
"""The three squared columns go by each deal's weight squared, for the standard error."""
HIGH, LOW = 0, 1
_STEP = 16

SHOWDOWNS = np.dtype(
    [
        ("cards", np.uint16, (MAX_PLAYERS + 1, 4, LANES)),
        ("board", np.uint16, (len(Board._fields) + 1, _STEP)),
        ("weights", np.float32, (LANES,)),
        ("scores", np.uint32, (2 * MAX_PLAYERS, LANES)),  # the highs, then the lows
        ("best", np.uint32, (2, LANES)),
        ("winners", np.uint32, (2, LANES)),
        ("prizes", np.float32, (2, LANES)),  # what each of those winners gets
        ("sums", np.float32, (MAX_PLAYERS, SHARE, SUM_LANES)),
        ("shares", np.float64, (MAX_PLAYERS, SUM_LANES)),
    ]
)
BLANK = np.zeros(1, SHOWDOWNS)
"""For `blank_like(BLANK[0])`."""


def _cards(table: Any, row: Lanes | int, lane: Lanes) -> list[Lanes]:
    return [table.cards.load(_STEP, row, suit, lane) for suit in range(4)]


def _board(table: Any) -> Board:
    return Board(*(table.board.load(_STEP, row) for row in range(len(Board._fields))))


@lanewise
def _read_board(table: Any, lane: Lanes, least_suited: Lanes) -> None:
    for row, ranks in enumerate(scoring.read_board(_cards(table, BOARD, lane), least_suited)):
        table.board.store(ranks, row)


@lanewise
def _score_omaha(table: Any, player: Lanes, lane: Lanes) -> None:
    scores = scoring.omaha_lanes(_cards(table, player, lane), _board(table))
    table.scores.store(scores, player, lane)


@lanewise
def _score_low(table: Any, player: Lanes, lane: Lanes) -> None:
    scores = scoring.low_lanes(_cards(table, player, lane), _board(table))
    table.scores.store(scores.cast(32), player + MAX_PLAYERS, lane)


@lanewise
def _score_short_deck(
    table: Any, player: Lanes, lane: Lanes, size: Lanes, flush_size: Lanes, ranking: Lanes
) -> None:
    pairs = zip(_cards(table, player, lane), _cards(table, BOARD, lane), strict=True)
    suits = [hole | board for hole, board in pairs]
    table.scores.store(scoring.short_deck_lanes(suits, size, flush_size, ranking), player, lane)


@compiled
def score_hands(table: Record, ranking: int, players: int, board_size: int, flushes: bool) -> None:
    for lane in range(0, LANES, _STEP):
        if ranking & SHORT_DECK:
            for player in range(players):
                _score_short_deck(table, player, lane, 2 + board_size, 5 if flushes else 8, ranking)
            continue
        _read_board(table, lane, 3 if flushes else 6)
        for player in range(players):
            _score_omaha(table, player, lane)
            if ranking & HI_LO:
                _score_low(table, player, lane)


def _scores(table: Any, half: Lanes | int, player: Lanes) -> Lanes:
    scores: Lanes = table.scores.load(LANES, player + player.like(half) * MAX_PLAYERS)
    return scores


@lanewise
def _lead(table: Any, half: Lanes) -> None:
    scores = _scores(table, half, half.like(0))
    table.best.store(scores, half)
    table.winners.store(scores.like(1), half)


@lanewise
def _challenge(table: Any, half: Lanes, player: Lanes) -> None:
    scores, best = _scores(table, half, player), table.best.load(LANES, half)
    winners = table.winners.load(LANES, half)
    table.winners.store(where(scores > best, 1, where(scores == best, winners + 1, winners)), half)
    table.best.store(where(scores > best, scores, best), half)


@lanewise
def _divide(table: Any, half: Lanes) -> None:
    winners = table.winners.load(LANES, half).floats()
    unsplit = where(half == HIGH, winners.like(POT), 0.0)
    table.prizes.store(where(table.best.load(LANES, LOW) != 0, POT / 2, unsplit) / winners, half)


@compiled
def find_winners(table: Record, ranking: int, players: int) -> None:
    for half in range(LOW if ranking & HI_LO else HIGH, -1, -1):
        _lead(table, half)
        for player in range(1, players):
            _challenge(table, half, player)
        _divide(table, half)


def prize_of(table: Any, half: int, player: Lanes) -> Lanes:
    wins = _scores(table, half, player) == table.best.load(LANES, half)
    return where(wins, table.prizes.load(LANES, half), 0.0)


def add_lanes(sums: Any, values: Lanes, *index: Lanes | int) -> None:
    total = sums.load(SUM_LANES, *index)
    for start in range(0, LANES, SUM_LANES):
        total += values[start : start + SUM_LANES]
    sums.store(total, *index)


@lanewise
def _add_shares(table: Any, player: Lanes) -> None:
    weights = table.weights.load(LANES)
    share = prize_of(table, HIGH, player) + prize_of(table, LOW, player)
    whole, weighted = share == float(POT), weights * share
    add_weights(table, player, WHOLE, whole, weights)
    add_weights(table, player, PART, (share != 0.0) & ~whole, weights)
    add_lanes(table.shares, weighted.doubles(), player)
    add_lanes(table.sums, weights * weights, player, SQUARED)
    add_lanes(table.sums, weights * weighted, player, SQUARED_SHARE)
    add_lanes(table.sums, weighted * weighted, player, SQUARED_SQUARE)


@lanewise
def _add_halves(table: Any, player: Lanes) -> None:
    for half, column in ((HIGH, HIGHS), (LOW, LOWS)):
        wins = prize_of(table, half, player) != 0.0
        add_weights(table, player, column, wins, table.weights.load(LANES))


@compiled
def show_down(table: Record, ranking: int, players: int, flushes: bool) -> None:
    """Rank the hands in every lane, and add the lanes' weights to the table's sums."""
    score_hands(table, ranking, players, 5, flushes)
    find_winners(table, ranking, players)
    for player in range(players):
        add_categories(table, player)
        _add_shares(table, player)
        if ranking & HI_LO:
            _add_halves(table, player)


@compiled
def collect_all(table: Record, weight: float, totals: Any) -> None:
    """Move the table's sums into the totals."""
    collect(table, SHARE, weight, totals)
    for player in range(len(totals)):
        for lane in range(SUM_LANES):
            totals[player, SHARE] += weight * table.shares[player, lane]
            table.shares[player, lane] = 0
