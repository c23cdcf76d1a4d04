"""The betting that the search imagines, and the record that it works in. Chips count in pots."""

import numpy as np

from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.jit.bits import has_bit
from cardhall.jit.compiler import Record, widen
from cardhall.jit.streams import mix
from cardhall.poker.prizes import scratch_size
from cardhall.poker.vectors import inlined
from cardhall.poker_table.pots import next_seat

MOST_ACTIONS = 8  # at the root. Below it there are three: fold, check or call, and one raise
MOST_TURNS = 5  # of one seat in the street
KEYS = 4096
FOLD = -1.0
"""An action is the seat's stake after it, or this."""
OVER = -1

_BET, _RAISE = 0.66, 0.75  # shares of the pot
_NEARLY_ALL_IN = 0.6  # of what is behind

BETTING = np.dtype(
    [
        ("stakes", np.float64, MAX_SEATS),  # in the whole hand
        ("price", np.float64),  # the stake to match
        ("pot", np.float64),
        ("in_hand", np.int64),
        ("pending", np.int64),
        ("deep", np.int64),  # the seats that have more than the price
        ("entered", np.int64),  # the seats that have added chips since the root
        ("turn", np.int64),
        ("raises", np.int64),  # since the root
        ("callers", np.int64),  # of the last of them
        ("line", np.int64),  # a hash of who raised, and by which action
    ]
)
TABLE = np.dtype(
    [
        ("seats", np.int64),
        ("order", np.int64, MAX_SEATS),  # each seat's place in a round of betting
        ("most_raises", np.int64),
        ("caps", np.float64, MAX_SEATS),  # each seat's stake if it goes all-in
        ("dead", np.float64),  # chips in the main pot that are nobody's stake
        ("least_raise", np.float64),
        ("most_raise", np.float64),  # in chips, as in limit,
        ("most_size", np.float64),  # and as a share of the pot, as in pot-limit
        ("later_bets", np.float64),  # what the later streets put at stake, in pots,
        ("most_later", np.float64),  # and at most
        ("street", np.int64),
        ("loose_shares", np.float64, MAX_SEATS),
        ("root_count", np.int64),
        ("root_actions", np.float64, MOST_ACTIONS),
        # The deal, in which each hand has a class, and a place from 0 to 1 on the runout.
        ("learner", np.int64),
        ("runout", np.int64),
        ("classes", np.int64, MAX_SEATS),
        ("places", np.float64, MAX_SEATS),
        ("loose", np.int64),  # the seats that play as loose players do
        ("cards", np.int64, 2 * MAX_SEATS + 2),
        ("weight", np.float64),
        # A seat's result is the worth of its last stack, less `worst`, times `rate`.
        ("last_stacks", np.float64, MAX_SEATS),
        ("worst", np.float64, MAX_SEATS),
        ("rate", np.float64, MAX_SEATS),
        ("prize_count", np.int64),
        ("prizes", np.float64, MAX_SEATS),
        ("scratch", np.float64, scratch_size(MAX_SEATS)),
        ("known_stacks", np.int64, KEYS),  # hashes of stacks, and their worth in prizes
        ("known_worth", np.float64, (KEYS, MAX_SEATS)),
        # The decisions met so far, and the row at which the regrets of each start.
        ("keys", np.int64, KEYS),
        ("rows", np.int64, KEYS),
        ("rows_used", np.int64),
    ]
)


@inlined
def hashed(so_far: int, number: int) -> int:
    """Above 0."""
    return widen(mix(so_far + number) >> np.uint64(2)) + 1


@inlined
def decision_key(now: Record) -> int:
    """A seat remembers the raises, whether it has put chips in, and up to two callers."""
    seat = now.turn
    return hashed(now.line, 8 * seat + 2 * min(now.callers, 2) + has_bit(now.entered, seat))


@inlined
def is_root(now: Record) -> bool:
    return bool(now.line == 0)


@inlined
def _may_raise(table: Record, now: Record) -> bool:
    deep = now.deep & now.in_hand
    return bool(now.raises < table.most_raises and has_bit(deep, now.turn) and deep & (deep - 1))


@inlined
def _raise_to(table: Record, now: Record) -> float:
    """The stake after the one raise of the menu."""
    seat, callable_stake = now.turn, 0.0
    for other in range(table.seats):
        if other != seat and has_bit(now.in_hand, other):
            callable_stake = max(callable_stake, table.caps[other])
    behind = min(callable_stake, table.caps[seat]) - now.price
    owed = now.price - now.stakes[seat]
    added = max((_RAISE if owed else _BET) * (now.pot + owed), table.least_raise)
    if added > _NEARLY_ALL_IN * behind:
        added = behind
    added = min(added, table.most_raise, table.most_size * (now.pot + owed))
    return float(min(callable_stake, table.caps[seat]) if added == behind else now.price + added)


@inlined
def count_actions(table: Record, now: Record) -> int:
    if is_root(now):
        return widen(table.root_count)
    return widen(1 + (now.price > now.stakes[now.turn]) + _may_raise(table, now))


@inlined
def action_at(table: Record, now: Record, index: int) -> float:
    if is_root(now):
        return float(table.root_actions[index])
    index += now.price == now.stakes[now.turn]  # a free hand is never folded
    if index == 0:
        return FOLD
    return float(min(now.price, table.caps[now.turn])) if index == 1 else _raise_to(table, now)


@inlined
def play(table: Record, now: Record, index: int) -> None:
    seat, stake = now.turn, action_at(table, now, index)
    now.line = max(now.line, 1)
    if stake == FOLD:
        now.in_hand &= ~(1 << seat)
    elif stake > now.stakes[seat]:
        now.pot += stake - now.stakes[seat]
        now.stakes[seat] = stake
        now.entered |= 1 << seat
        now.callers += 1
    if stake > now.price:
        now.price, now.callers, now.pending = stake, 0, 0
        now.raises += 1
        now.line = hashed(now.line, MOST_ACTIONS * seat + index)
        for other in range(table.seats):
            now.pending |= (table.caps[other] > now.stakes[other]) << other
            now.deep &= ~((table.caps[other] <= stake) << other)
        now.pending &= now.in_hand
    now.pending &= ~(1 << seat)
    contested = now.in_hand & (now.in_hand - 1)
    now.turn = next_seat(now.pending, seat) if now.pending and contested else OVER
