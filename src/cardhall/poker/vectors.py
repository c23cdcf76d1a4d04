"""Compiled routines that the trainers and the searches share. They work on whole ranges at once."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardhall.jit.compiler import compiled
from cardhall.jit.vectors import filler, loader, store
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.evaluator.scoring import score_mask
from cardhall.poker.ranges.combos import COMBO_MASKS

Vector: TypeAlias = NDArray[Any]
"""A number for each of the 1,326 hands."""
CARD_MASKS = 1 << (16 * (np.arange(52, dtype=np.int64) & 3) + (np.arange(52) >> 2))
LANES = 32
"""Compiled loops take so many floats at a time, so their arrays are padded to a multiple."""
load, fill = loader(LANES), filler(LANES)

kernel = compiled(_nrt=False, error_model="numpy")
"""For a function that allocates nothing, so that its slices need no reference counts."""
inlined = compiled(_nrt=False, error_model="numpy", forceinline=True)


def padded(count: int) -> int:
    return -(-count // LANES) * LANES


def aligned_zeros(count: int, dtype: Any = np.float32) -> NDArray[Any]:
    """An array that starts on a cache line, so that no vector spans two."""
    size = count * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    zeros: NDArray[Any] = memory[-memory.ctypes.data % 64 :][:size].view(dtype)
    return zeros


@kernel
def multiply(vector: Any, rows: int, matrix: Any, columns: int, out: Any) -> None:
    """`out = vector @ matrix`, over so many of its rows, an even number, and of its columns."""
    stride = matrix.shape[1]
    for column in range(0, columns, LANES):
        even, odd, at = fill(0), fill(0), column
        for pair in range(rows // 2):
            even += vector[2 * pair] * load(matrix, at)
            odd += vector[2 * pair + 1] * load(matrix, at + stride)
            at += 2 * stride
        store(out, column, even + odd)


@kernel
def _score(boards: Any, hands: Any, scores: Any) -> None:
    for board in range(len(boards)):
        for hand in range(len(hands)):
            blocked = boards[board] & hands[hand]
            scores[board, hand] = 0 if blocked else score_mask(boards[board] | hands[hand])


def scores_on(boards: Any, hands: NDArray[np.int64] = COMBO_MASKS) -> NDArray[np.int32]:
    """By board and hand, both as masks: the hand's score, or 0 if they share a card."""
    scores = np.empty((len(boards), len(hands)), np.int32)
    _score(np.array(boards, np.int64), np.array(hands), scores)
    return scores


def board_mask(cards: Sequence[int]) -> int:
    return mask_of(cards)


def live_hands(board: Sequence[int]) -> Vector:
    """Whether each hand shares no card with the board."""
    live: Vector = COMBO_MASKS & board_mask(board) == 0
    return live


def above(numbers: Any, least: float, band: float) -> Any:
    """From 0 to 1 across a band around `least`, so that a range has no sharp edge."""
    return np.clip((numbers - least) / band + 0.5, 0, 1)
