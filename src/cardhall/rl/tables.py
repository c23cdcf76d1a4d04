"""Many tables at once, compiled."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardhall.core.compiled import engine
from cardhall.core.compiled.policy import policy_move
from cardhall.core.compiled.rules import OVER
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import branch
from cardhall.rl.encoder import MASKED, Ints

LEARNER, ASKED = 0, -1
"""In place of a policy's address: a seat that is stepped, and one whose bot Python asks."""
TABLE = np.dtype(
    [
        ("deals", np.int64),  # how many it has dealt
        ("shift", np.int64),  # how far the line-up has moved round
        ("shown", np.bool_),  # whether the learner has had a step of this hand
        ("unobserved", np.bool_),  # whether some bot is still to see how this hand ends
        ("pending", np.bool_),  # whether it is not yet ready for the learner
    ],
    align=True,
)


class Tables(NamedTuple):
    states: NDArray[Any]
    progress: NDArray[Any]
    streams: NDArray[Any]
    """One a table, for its bots."""
    logs: Ints
    used: Ints
    """How many events each log holds."""


@compiled
def first_illegal(actions: Ints, codes: Ints, chosen: Ints) -> int:
    """Look up each table's action in the rules. Gives a table whose action is masked, or -1."""
    for table in range(len(actions)):
        if not 0 <= actions[table] < codes.shape[1] or codes[table, actions[table]] == MASKED:
            return table
        chosen[table] = codes[table, actions[table]]
    return -1


@compiled
def _deal(state: Record, template: Record, deals: Record, table: int, number: int) -> None:
    own = engine.blank_like(deals)
    branch(deals, table, own)
    engine.copy_position(template, state)
    engine.shuffle_deal(state, own, number)
    engine.begin(state)


@compiled
def advance(
    states: NDArray[Any],
    progress: NDArray[Any],
    streams: NDArray[Any],
    logs: Ints,
    used: Ints,
    template: Record,
    deals: Record,
    addresses: Ints,
    rotate: bool,
    observed: bool,
    chosen: Ints,
    seats: Ints,
    rewards: NDArray[np.float32],
    done: NDArray[np.bool_],
) -> bool:
    """Play each pending table's chosen action, then bots and new deals until the learner is to act.

    A hand that ends before that waits for one step, so that it has a `done` row of its own. A
    table stays pending if an `ASKED` bot is to act or to observe.
    False if it needs longer logs to go on.
    """
    position, seat_count = engine.blank_like(template), template.seats
    for table in range(len(states)):
        state, own = states[table], progress[table]
        while own.pending:
            if used[table] + len(state.events) > logs.shape[1]:
                return False
            if state.turn == OVER:
                if own.unobserved or not own.shown:
                    own.pending = own.unobserved
                    break
                done[table], chosen[table] = True, MASKED
                for seat in range(seat_count):
                    rewards[table, seat] = state.payoffs[seat]
                _deal(state, template, deals, table, own.deals)
                own.shift = (own.deals + table) % seat_count if rotate else 0
                own.deals, own.shown, used[table] = own.deals + 1, False, 0
                own.unobserved = observed
            else:
                action, address = chosen[table], addresses[state.turn + seat_count - own.shift]
                if action != MASKED:
                    chosen[table] = MASKED
                elif address > LEARNER:
                    action = policy_move(state, position, address, streams[table])
                else:
                    own.pending = address == ASKED
                    break
                engine.apply(state, action)
            if not OVER <= state.turn < seat_count:
                raise IndexError("the rules set state.turn to a seat that is not at the table")
            for index in range(state.event_count):
                logs[table, used[table] + index, 0] = state.events[index, 0]
                logs[table, used[table] + index, 1] = state.events[index, 1]
            used[table] += state.event_count
        seat, own.shown = max(state.turn, 0), own.shown or not own.pending
        while not own.pending and addresses[seat + seat_count - own.shift] != LEARNER:
            seat += 1
        seats[table] = seat
    return True
