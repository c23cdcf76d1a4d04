"""Each player's hands on each board, weakest first, with all that a showdown needs to look up.

A hand's place in that order is its *slot*. A showdown keeps running sums of the opponent's reach,
over all hands and over the hands with each card; `HANDS` says which of those sums a hand reads.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.core.cards import CARD_NAMES
from cardhall.jit.compiler import compiled
from cardhall.jit.vectors import TILE
from cardhall.poker.evaluator.scoring import score_mask
from cardhall.poker.ranges.combos import COMBO_MASKS, COMBOS, HIGH_CARDS, LOW_CARDS
from cardhall.poker.solver.runouts import Runout

SUMS_A_HAND = 3
"""Each hand adds three running sums: of all hands, and of those with its high and its low card."""

HANDS = np.dtype(
    [
        # Places among the running sums of the opponent's reach. Place 0 holds zero.
        ("weaker", "u2", SUMS_A_HAND),
        ("not_stronger", "u2", SUMS_A_HAND),
        ("with_card", "u2", 2),  # the last sum for each of its cards
        ("same", "u2"),  # where the opponent's reach with these very cards is, counted from 1
        # Among the sums of this player's own reach, the one before for each of its cards.
        ("previous", "u2", 2),
        ("cards", "u1", 2),
        ("parent", "u2"),  # its slot before the last card was dealt
    ]
)

_COMBO_BITS = 11
_COMBO = (1 << _COMBO_BITS) - 1
_BLOCKED = 1 << 62


def combo_name(combo: int) -> str:
    """Such as "AsKd"."""
    return f"{CARD_NAMES[HIGH_CARDS[combo]]}{CARD_NAMES[LOW_CARDS[combo]]}"


def count_hands(runouts: Sequence[Runout], held: NDArray[np.bool_]) -> NDArray[np.int64]:
    """By board and player, how many of the combinations `held` miss the board."""
    masks = np.array([runout.mask for runout in runouts])[:, None]
    return np.stack([(masks & COMBO_MASKS[each] == 0).sum(axis=1) for each in held], axis=1)


def list_hands(boards: Any, held: NDArray[np.bool_]) -> tuple[Any, NDArray[np.uint16]]:
    """The `HANDS` of all `BOARDS`, and the combination that each is."""
    keys = []
    for each in held:
        combos = np.flatnonzero(each)
        keys.append(np.empty((len(boards), len(combos)), np.int64))
        _fill_keys(boards, combos, COMBO_MASKS, keys[-1])
        keys[-1].sort()
    total = int(boards["size"].sum())
    hands, order = np.zeros(total, HANDS), np.zeros(total, np.uint16)
    slots, last = np.zeros(COMBOS, np.int64), np.zeros((2, 52), np.int64)
    for player in (0, 1):
        _link_own(boards, player, keys[player], hands, order, slots, last[0])
        _link_opposing(boards, player, keys[player], keys[1 - player], hands, slots, last)
    return hands, order


@compiled(_nrt=False)
def _fill_keys(boards: Any, combos: Any, masks: Any, keys: Any) -> None:
    """Keys that sort hands by strength on the river, and put those that the board blocks last."""
    for index in range(len(boards)):
        board = boards[index]
        for at in range(len(combos)):
            mask = masks[combos[at]]
            if mask & board.mask:
                keys[index, at] = _BLOCKED
            else:
                score = 0 if board.sum_count else score_mask(mask | board.mask)
                keys[index, at] = score << _COMBO_BITS | combos[at]


@compiled(_nrt=False)
def _link_own(
    boards: Any, player: int, keys: Any, hands: Any, order: Any, slots: Any, last: Any
) -> None:
    for index in range(len(boards)):
        board, parent = boards[index], boards[index].parent
        for slot in range(boards[parent].count[player]):
            slots[keys[parent, slot] & _COMBO] = slot
        for card in range(52):
            last[card] = 0
        for slot in range(board.count[player]):
            combo = order[board.first[player] + slot] = keys[index, slot] & _COMBO
            hand = hands[board.first[player] + slot]
            hand.parent = slots[combo]
            hand.cards[0], hand.cards[1] = HIGH_CARDS[combo], LOW_CARDS[combo]
            hand.previous[0], hand.previous[1] = last[HIGH_CARDS[combo]], last[LOW_CARDS[combo]]
            _count_in(last, combo, slot)


@compiled(_nrt=False, forceinline=True)
def _count_in(last: Any, combo: int, slot: int) -> None:
    last[HIGH_CARDS[combo]] = (SUMS_A_HAND * slot + 1) * TILE
    last[LOW_CARDS[combo]] = (SUMS_A_HAND * slot + 2) * TILE


@compiled(_nrt=False)
def _link_opposing(
    boards: Any, player: int, keys: Any, their_keys: Any, hands: Any, slots: Any, last: Any
) -> None:
    below, level = last[0], last[1]
    for index in range(len(boards)):
        board = boards[index]
        first, theirs = board.first[player], board.count[1 - player]
        for card in range(52):
            below[card] = level[card] = 0
        weaker = not_stronger = 0
        for slot in range(board.count[player]):
            key, hand = keys[index, slot], hands[first + slot]
            while weaker < theirs and their_keys[index, weaker] < key & ~_COMBO:
                _count_in(below, their_keys[index, weaker] & _COMBO, weaker)
                weaker += 1
            while not_stronger < theirs and their_keys[index, not_stronger] <= key | _COMBO:
                _count_in(level, their_keys[index, not_stronger] & _COMBO, not_stronger)
                slots[their_keys[index, not_stronger] & _COMBO] = not_stronger
                not_stronger += 1
            high, low = HIGH_CARDS[key & _COMBO], LOW_CARDS[key & _COMBO]
            hand.weaker[0] = SUMS_A_HAND * weaker * TILE
            hand.weaker[1], hand.weaker[2] = below[high], below[low]
            hand.not_stronger[0] = SUMS_A_HAND * not_stronger * TILE
            hand.not_stronger[1], hand.not_stronger[2] = level[high], level[low]
            same = slots[key & _COMBO]  # perhaps left over from another board
            found = same < theirs and their_keys[index, same] == key
            hand.same = (same + 1) * TILE if found else 0
        for slot in range(not_stronger, theirs):
            _count_in(level, their_keys[index, slot] & _COMBO, slot)
        for slot in range(board.count[player]):
            combo, hand = keys[index, slot] & _COMBO, hands[first + slot]
            hand.with_card[0], hand.with_card[1] = level[HIGH_CARDS[combo]], level[LOW_CARDS[combo]]
