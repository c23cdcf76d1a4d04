"""A quick grade for a hold'em hand, from 0 to 13, by how few holdings beat it right now.

`board_strength` scores all 1,326 hands of a board, once. A play-out meets a new board every few
actions and needs one hand on it, so this counts by ranks, and remembers the patterns.
"""

from typing import Any

import numpy as np

from cardhall.jit.bits import count_bits, highest_bit
from cardhall.jit.compiler import compiled
from cardhall.jit.streams import mix
from cardhall.poker.evaluator import scoring
from cardhall.poker.evaluator.scoring import ALL_RANKS, score_mask

GRADES = 14
_BEATEN_BY = (0.8, 0.62, 0.47, 0.34, 0.24, 0.17, 0.12, 0.08, 0.05, 0.032, 0.019, 0.01, 0.004)
_MEMO_BITS = 20
_SHARE_BITS = 16
_SEVEN, _TEN, _JACK, _KING, _ACE = 5, 8, 9, 11, 12


def new_memo() -> Any:
    """Room for `grade` to remember the patterns of ranks that it has counted."""
    return np.zeros(1 << _MEMO_BITS, np.int64)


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
def _with_rank(layers: int, rank: int) -> int:
    """Cards as layers of ranks: those held once, twice, three and four times."""
    bit = 1 << rank
    while layers & bit:
        bit <<= 16
    return layers | bit


@compiled
def _as_layers(cards: int) -> int:
    c, d, h, s = cards & ALL_RANKS, cards >> 16 & ALL_RANKS, cards >> 32 & ALL_RANKS, cards >> 48
    twice, thrice = c & d | h & s | (c | d) & (h | s), c & d & (h | s) | h & s & (c | d)
    return c | d | h | s | twice << 16 | thrice << 32 | (c & d & h & s) << 48


@compiled
def _rank_score(layers: int) -> int:
    """The score without flushes: each rank's cards are spread over the suits in turn."""
    cards, suit = 0, 0
    for rank in range(13):
        for _ in range(count_bits(layers >> rank & 0x1000100010001)):
            cards |= 1 << 16 * (suit & 3) + rank
            suit += 1
    return score_mask(cards)


@compiled
def _beaten_by_ranks(hand: int, board: int) -> float:
    own, beaten, total = _rank_score(hand), 0.0, 0
    for high in range(13):
        for low in range(high + 1):
            left_high = 4 - count_bits(hand >> high & 0x1000100010001)
            left_low = 4 - count_bits(hand >> low & 0x1000100010001)
            ways = left_high * (left_high - 1) // 2 if high == low else left_high * left_low
            if ways:
                theirs = _rank_score(_with_rank(_with_rank(board, high), low))
                beaten += ways * ((theirs > own) + (theirs == own) / 2)
                total += ways
    return beaten / total


@compiled
def _beaten(hole: int, board: int, memo: Any) -> float:
    """About what share of holdings beats this one."""
    hand, common = _as_layers(hole | board), _as_layers(board)
    key = np.int64(mix(mix(hand) + np.uint64(common)) >> np.uint64(1))
    slot = key & (1 << _MEMO_BITS) - 1
    if memo[slot] >> _SHARE_BITS != key >> _SHARE_BITS:
        share = int(_beaten_by_ranks(hand, common) * ((1 << _SHARE_BITS) - 1))
        memo[slot] = key >> _SHARE_BITS << _SHARE_BITS | share
    beaten: float = (memo[slot] & (1 << _SHARE_BITS) - 1) / (1 << _SHARE_BITS)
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
