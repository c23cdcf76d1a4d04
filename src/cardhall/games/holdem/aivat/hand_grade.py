"""A quick grade for a hold'em hand, from 0 to 13, by how few holdings beat it right now.

`board_strength` scores all 1,326 hands of a board, once. A play-out meets a new board every few
actions and needs one hand on it, so this counts by ranks, and remembers the patterns.
"""

import math
from typing import Any

import numpy as np

from cardhall.jit.bits import count_bits, highest_bit, lowest_bit
from cardhall.jit.compiler import compiled, widen
from cardhall.poker.evaluator import scoring
from cardhall.poker.evaluator.scoring import ALL_RANKS, score_mask

GRADES = 14
_BEATEN_BY = (0.8, 0.62, 0.47, 0.34, 0.24, 0.17, 0.12, 0.08, 0.05, 0.032, 0.019, 0.01, 0.004)
_CHOOSE = np.array([[math.comb(n, k) for k in range(6)] for n in range(19)])
_RANK_PAIRS, _EACH_SUIT = 91, 0x1000100010001
_HIGHS, _LOWS = (ranks.copy() for ranks in np.tril_indices(13))
_SEVEN, _TEN, _JACK, _KING, _ACE = 5, 8, 9, 11, 12


def new_memo() -> Any:
    """Room for `grade` to remember what it has counted, by the ranks of board and hand."""
    return np.zeros((_CHOOSE[18, 5], _RANK_PAIRS), np.float32)


@compiled
def starting_grade(first: int, second: int) -> int:
    high, low = max(first, second) // 4, min(first, second) // 4
    if high == low:
        return 13 if high >= _JACK else 11 if high >= _SEVEN else 9
    if high == _ACE and low >= _TEN:
        return 12 if low == _KING else 10
    if low >= _TEN:
        return 8
    suited = first % 4 == second % 4
    if high >= _KING:
        return 7 if high == _ACE and suited else 6 if high == _ACE else 5
    return 4 if low >= _SEVEN else min(3, (2 * high + low + 4 * suited) // 7)


@compiled(forceinline=True)
def _ranks(cards: int) -> int:
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & ALL_RANKS


@compiled(forceinline=True)
def _copies(cards: int, rank: int) -> int:
    copies: int = count_bits(cards >> rank & _EACH_SUIT)
    return copies


@compiled
def _pattern(board: int) -> int:
    """A number for the board's ranks, in the combinatorial number system."""
    number, place, ranks = 0, 5 - count_bits(board), _ranks(board)
    while ranks:
        rank, ranks = lowest_bit(ranks), ranks & ranks - 1
        for _ in range(_copies(board, rank)):
            place += 1
            number += widen(_CHOOSE[rank + place, place])
    return number


@compiled
def _rank_score(board: int, high: int, low: int) -> int:
    """The score without flushes: each rank's cards are spread over the suits in turn."""
    cards, suit = 0, 0
    for rank in range(13):
        for _ in range(_copies(board, rank) + (rank == high) + (rank == low)):
            cards |= 1 << 16 * (suit & 3) + rank
            suit += 1
    return score_mask(cards)


@compiled
def _count_by_ranks(board: int, shares: Any) -> None:
    """For each pair of ranks, the share of holdings that beats it. A tie counts half."""
    scores = np.empty(_RANK_PAIRS, np.int64)
    for pair in range(_RANK_PAIRS):
        scores[pair] = _rank_score(board, _HIGHS[pair], _LOWS[pair])
    for own in range(_RANK_PAIRS):
        halves = total = 0
        for other in range(_RANK_PAIRS):
            high, low = _HIGHS[other], _LOWS[other]
            left_high = 4 - _copies(board, high) - (high == _HIGHS[own]) - (high == _LOWS[own])
            left_low = 4 - _copies(board, low) - (low == _HIGHS[own]) - (low == _LOWS[own])
            ways = left_high * (left_high - 1) // 2 if high == low else left_high * left_low
            halves += ways * (2 * (scores[other] > scores[own]) + (scores[other] == scores[own]))
            total += ways
        shares[own] = max(halves / (2 * total), 1e-9)  # 0 stands for not yet counted


@compiled
def _beaten(hole: int, board: int, memo: Any) -> float:
    """About what share of holdings beats this one."""
    high, pattern = highest_bit(_ranks(hole)), _pattern(board)
    pair = high * (high + 1) // 2 + lowest_bit(_ranks(hole))
    if not memo[pattern, pair]:
        _count_by_ranks(board, memo[pattern])
    beaten: float = np.float64(memo[pattern, pair])
    for shift in range(0, 64, 16):
        shared, own = board >> shift & ALL_RANKS, hole >> shift & ALL_RANKS
        if count_bits(shared) >= 3:
            if score_mask(hole | board) >> scoring.CATEGORY_SHIFT > scoring.FLUSH:
                return beaten
            live = ALL_RANKS & ~(shared | own)
            better, suited = count_bits(live), count_bits(live)
            if count_bits(shared | own) >= 5:
                better = count_bits(live >> highest_bit(own | 1))
                beaten = 0.0 if own else 0.3
            partners = suited if count_bits(shared) == 3 else 45
            flushes: float = better * (2 * partners - better - 1) / 1980
            return beaten + flushes * (1 - beaten)
    return beaten


@compiled
def grade(hole: int, board: int, memo: Any) -> int:
    beaten, level = _beaten(hole, board, memo), 0
    for bound in _BEATEN_BY:
        level += beaten < bound
    return level


@compiled
def has_draw(hole: int, board: int) -> bool:
    """Four to a flush, or four ranks in a row, with a hole card among them."""
    for shift in range(0, 64, 16):
        if hole >> shift & ALL_RANKS and count_bits((hole | board) >> shift & ALL_RANKS) == 4:
            return True
    ranks, own = _ranks(hole | board), _ranks(hole)
    return (
        ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & (own | own >> 1 | own >> 2 | own >> 3) != 0
    )
