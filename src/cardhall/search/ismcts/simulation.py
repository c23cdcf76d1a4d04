"""One simulation: sample a world, descend the trees, roll out, and reward the moves chosen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import MAX_SEATS, OVER, may_see, rules_of
from cardhall.jit.compiler import Record, compiled, intrinsic
from cardhall.jit.intrinsics import borrowed, call_by_address, first_words
from cardhall.jit.streams import branch, mix
from cardhall.search.ismcts.forest import (
    NONE,
    Forest,
    add_infoset,
    has_room,
    reward,
    select,
    slot_of,
)

GAME_ROLLOUT, RANDOM_ROLLOUT = 0, 1
"""`Method.rollout` is one of these, or the address of a compiled policy."""
METHOD = np.dtype(
    [
        ("exploration", np.float64),
        ("rollout", np.int64),
        ("single_tree", np.bool_),
        ("branch_on_hands", np.bool_),
    ],
    align=True,
)

_FREE = -1
_MAX_DEPTH = 128
_MAX_EVENTS = 1024
_MAX_STEPS = 100_000
_LEAST_RANGE = 1e-6  # while all payoffs are equal, moves still take turns
DESCENT = np.dtype(
    [
        # By tree: its key, its last move, and how many events had happened by then.
        ("keys", np.uint64, MAX_SEATS),
        ("parents", np.int32, MAX_SEATS),
        ("marks", np.int32, MAX_SEATS),
        ("world", np.int64),
        ("first", np.int64),  # the root's action, or _FREE for the tree's own choice
        ("depth", np.int64),
        ("moves", np.int32, _MAX_DEPTH),
        ("movers", np.int32, _MAX_DEPTH),
        ("event_count", np.int64),
        ("events", np.int64, (_MAX_EVENTS, 2)),
    ],
    align=True,
)


@intrinsic
def _visible_words(typing_context: Any, position: Any) -> Any:
    return first_words(position, rules_of(position).layout.visible_size // 8)


@compiled
def _key_of_hand(state: Record, seat: int) -> np.uint64:
    position = engine.blank_like(state)
    engine.conceal(state, seat, position)
    key = np.uint64(seat)
    for word in _visible_words(position):
        key = mix(key + word)
    return key


@compiled(forceinline=True)
def sample_world(root: Record, seed: Record, number: int, state: Record, rng: Record) -> None:
    """World `number` of a search. It depends on nothing else, so a result can show it again."""
    branch(seed, number, rng)
    engine.copy_position(root, state)
    engine.resample(state, root.turn, rng)


@compiled(forceinline=True)
def _find_or_add(forest: Forest, descent: Record, state: Record, tree: int) -> int:
    key = mix(descent.keys[tree] + np.uint64(state.turn))
    slot = slot_of(forest, key)
    node: int = forest.slots[slot]
    if node != NONE:
        return node
    if not has_room(forest, state.move_count, descent.event_count - descent.marks[tree]):
        return NONE
    node = add_infoset(forest, slot, key, descent.parents[tree], state.turn)
    infoset, used = forest.infosets[node], forest.tally[0]
    infoset.world, infoset.history_from = descent.world, used.history
    for index in range(descent.marks[tree], descent.event_count):
        if may_see(descent.events[index, 0], tree):
            forest.history[used.history, 0] = descent.events[index, 0]
            forest.history[used.history, 1] = descent.events[index, 1]
            used.history += 1
    infoset.history_to = used.history
    return node


@compiled(forceinline=True)
def _note_step(descent: Record, state: Record, first_tree: int, last_tree: int) -> None:
    """Move each tree on by what its seat saw. Steps that look the same to it are merged."""
    for tree in range(first_tree, last_tree + 1):
        descent.keys[tree] = mix(descent.keys[tree] ^ engine.observation(state, tree))
    for index in range(state.event_count):
        descent.events[descent.event_count, 0] = state.events[index, 0]
        descent.events[descent.event_count, 1] = state.events[index, 1]
        descent.event_count += 1


@compiled
def _descend(
    forest: Forest,
    descent: Record,
    state: Record,
    method: Record,
    exploration_scale: float,
    rng: Record,
) -> None:
    """Play on from the root until a move is tried for the first time."""
    searcher = state.turn
    first, last = (searcher, searcher) if method.single_tree else (0, state.seats - 1)
    descent.depth = descent.event_count = 0
    for tree in range(first, last + 1):
        descent.keys[tree] = mix(tree + 1)
        if method.branch_on_hands and tree != searcher:
            descent.keys[tree] ^= _key_of_hand(state, tree)
        descent.parents[tree], descent.marks[tree] = NONE, 0
    while state.turn != OVER and descent.depth < _MAX_DEPTH:
        tree = searcher if method.single_tree else state.turn
        engine.list_moves(state)
        if descent.depth == 0 and descent.first != _FREE:
            state.moves[0], state.move_count = descent.first, 1
        node = _find_or_add(forest, descent, state, tree)
        row = NONE if node == NONE else select(forest, node, state, exploration_scale, rng)
        if row == NONE:
            return
        move = forest.moves[row]
        descent.moves[descent.depth], descent.movers[descent.depth] = row, state.turn
        descent.depth += 1
        engine.apply(state, move.action)
        if move.visits == 0 or descent.event_count + state.event_count > _MAX_EVENTS:
            return
        descent.keys[tree] = mix(descent.keys[tree] + np.uint64(move.action))
        descent.parents[tree], descent.marks[tree] = row, descent.event_count
        _note_step(descent, state, first, last)


@compiled
def _roll_out(state: Record, rollout: int, rng: Record) -> None:
    for _ in range(_MAX_STEPS):
        if state.turn == OVER:
            return
        if rollout == GAME_ROLLOUT:
            action = engine.rollout_move(state, rng)
        elif rollout == RANDOM_ROLLOUT:
            action = engine.random_move(state, rng)
        else:
            engine.list_moves(state)
            action = call_by_address(rollout, state, rng)
        engine.apply(state, action)
    raise RuntimeError("a sampled world did not end in 100,000 steps; check the game's resample")


@compiled(forceinline=True)
def reach_of(forest: Forest, exploration: float) -> float:
    """The weight of exploration, scaled to the payoffs so far so that it suits every game."""
    tally = forest.tally[0]
    exploration_scale: float = exploration * max(tally.highest - tally.lowest, _LEAST_RANGE)
    return exploration_scale


@compiled
def simulate(
    slots: NDArray[np.int32],
    infosets: NDArray[Any],
    moves: NDArray[Any],
    history: NDArray[np.int64],
    tallies: NDArray[Any],
    descent: Record,
    root: Record,
    method: Record,
    seed: Record,
    start: int,
    stop: int,
    actions: NDArray[np.int64],
    payoffs: NDArray[np.float64],
) -> None:
    """Run the simulations numbered from `start` up to `stop` on a `Forest`'s arrays.

    With `actions`, each of those worlds is played once after each, and `payoffs` gets the results.
    """
    forest = Forest(
        borrowed(slots),
        borrowed(infosets),
        borrowed(moves),
        borrowed(history),
        borrowed(tallies),
    )
    state, rng, tally = engine.blank_like(root), engine.blank_like(seed), tallies[0]
    for world in range(start, stop):
        for index in range(max(len(actions), 1)):
            descent.world, descent.first = world, actions[index] if len(actions) else _FREE
            sample_world(root, seed, world, state, rng)
            _descend(forest, descent, state, method, reach_of(forest, method.exploration), rng)
            if descent.depth == 0 and len(actions):  # the forest had no room
                engine.apply(state, descent.first)
            _roll_out(state, method.rollout, rng)
            for step in range(descent.depth):
                reward(forest, descent.moves[step], state.payoffs[descent.movers[step]])
            for seat in range(state.seats):
                tally.lowest = min(tally.lowest, state.payoffs[seat])
                tally.highest = max(tally.highest, state.payoffs[seat])
            if len(actions):
                payoffs[world - start, index] = state.payoffs[root.turn]
