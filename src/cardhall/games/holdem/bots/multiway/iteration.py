"""Monte Carlo CFR with external sampling (Lanctot and others, 2009), for all of a seat's hands.

Each iteration has one learner. The other seats are dealt real cards and a runout is drawn. Their
actions are sampled, while the learner tries each of its own with every class of hands at once.
Regrets are weighted by the iteration's number: discounting would keep the noise of the last few.
"""

from typing import Any

from cardhall.cfr import WIDTH, fill, load, positive
from cardhall.games.holdem.bots.multiway import betting
from cardhall.games.holdem.bots.multiway.betting import KEYS, MOST_ACTIONS, OVER
from cardhall.games.holdem.bots.multiway.endings import settle
from cardhall.games.holdem.bots.toy_game import LOOSE_CROWD, USUAL_SIZE, toy_chances
from cardhall.jit.bits import count_bits, has_bit
from cardhall.jit.compiler import Record, widen
from cardhall.jit.streams import below, uniform
from cardhall.jit.vectors import store, where_above
from cardhall.poker.equities.range_draws import draw_one
from cardhall.poker.ranges.combos import COMBO_CARDS, COMBO_INDEX, COMBO_MASKS
from cardhall.poker.vectors import inlined, kernel
from cardhall.poker_table.pots import next_seat

WEIGHTS, CHANCES, VALUES, SQUARES = range(4)
"""The sums that are kept for the root, by action and class."""

_TREMBLE = 0.01  # how often a seat takes any action, so that each answer is learned
_FIRST_GUESS = 6.0  # the weight of a new decision's guess, in deals
_TRIES = 30
_NO_ROW = -1


@kernel
def _guess(table: Record, now: Record, strengths: Any, regrets: Any) -> None:
    """Start a new decision from play by strength. Most are met too seldom to start from nothing."""
    owed = min(now.price, table.caps[now.turn]) - now.stakes[now.turn]
    stays = (owed / now.pot) ** (1 / max(count_bits(now.in_hand) + now.raises - 2, 1))
    raises, weight = max(0.7, (2 + stays) / 3), _FIRST_GUESS * table.weight * now.pot
    passive, width = widen(owed > 0), len(strengths)
    for at in range(0, width, WIDTH):
        strength = load(strengths, at)
        store(regrets, at, weight * (stays - strength))
        staying = where_above(strength, stays + 0.1, 0.1, strength - stays)
        store(regrets, passive * width + at, weight * staying)
        store(regrets, (passive + 1) * width + at, weight * 2 * (strength - raises))


@kernel
def _play_loosely(table: Record, now: Record, stronger: Any, chances: Any) -> None:
    """Fill in a loose player's decision, which never learns."""
    own, before = now.stakes[now.turn], now.pot
    for seat in range(table.seats):
        before -= max(now.stakes[seat] - own, 0)
    owed = min(now.price, table.caps[now.turn]) - own
    rivals, passive = (count_bits(now.in_hand) - 1) ** LOOSE_CROWD, widen(owed > 0)
    for at in range(0, len(stronger), WIDTH):
        hands = load(stronger, at)
        raising, staying = toy_chances(hands, table.street, rivals, owed / before, USUAL_SIZE)
        store(chances, at, (1 - raising) * (1 - staying))
        store(chances[passive], at, (1 - raising) * staying)
        store(chances[passive + 1], at, raising)


@inlined
def _row_of(table: Record, now: Record, strengths: Any, regrets: Any) -> int:
    """The first row of a decision's regrets. When there is no more room, the seat just calls."""
    if betting.is_root(now):
        return 0
    loose = has_bit(table.loose, now.turn)
    key = betting.decision_key(now) + loose
    slot = key % KEYS
    while table.keys[slot] and table.keys[slot] != key:
        slot = (slot + 1) % KEYS
    if not table.keys[slot]:
        if table.rows_used + 3 > len(regrets):
            return _NO_ROW
        table.keys[slot], table.rows[slot] = key, table.rows_used
        if loose:
            _play_loosely(table, now, strengths[1], regrets[table.rows_used :])
        else:
            _guess(table, now, strengths[0], regrets[table.rows_used :])
        table.rows_used += 3
    return widen(table.rows[slot])


@inlined
def _sample(regrets: Any, row: int, count: int, hand: int, rng: Record) -> int:
    total = 0.0
    for action in range(count):
        total += max(regrets[row + action, hand], 0)
    roll = uniform(rng) - _TREMBLE
    if roll < 0 or total <= 0:
        return below(rng, count)
    roll *= total / (1 - _TREMBLE)
    for action in range(count - 1):
        roll -= max(regrets[row + action, hand], 0)
        if roll < 0:
            return action
    return count - 1


@inlined
def _learn(
    regrets: Any, count: int, outcomes: Any, unblocked: Any, weight: float, value: Any
) -> None:
    width = len(unblocked)
    for at in range(0, width, WIDTH):
        total = mean = fill(0)
        for action in range(count):
            regret = positive(load(regrets, action * width + at))
            total += regret
            mean += regret * load(outcomes, action * width + at)
        mean /= total
        store(value, at, mean)
        for action in range(count):
            place = action * width + at
            gain = weight * load(unblocked, at) * (load(outcomes, place) - mean)
            store(regrets, place, load(regrets, place) + gain)


@kernel
def _walk(table: Record, bettings: Any, arrays: Any, rng: Record, depth: int, value: Any) -> None:
    """Fill in the learner's `value` by class, from the betting at this depth on.

    `strengths` has each class's mean place in the field, and the share of all hands that beat it.
    """
    places, strengths, unblocked, regrets, outcomes = arrays
    now = bettings[depth]
    while now.turn != OVER and (has_bit(now.in_hand, table.learner) or table.prize_count):
        row, count = _row_of(table, now, strengths, regrets), betting.count_actions(table, now)
        if row == _NO_ROW:
            betting.play(table, now, widen(now.price > now.stakes[now.turn]))
        elif now.turn != table.learner:
            betting.play(table, now, _sample(regrets, row, count, table.classes[now.turn], rng))
        else:
            for action in range(count):
                bettings[depth + 1] = now
                betting.play(table, bettings[depth + 1], action)
                _walk(table, bettings, arrays, rng, depth + 1, outcomes[depth, action])
            _learn(regrets[row:], count, outcomes[depth], unblocked, table.weight, value)
            return
    settle(table, now, places[table.runout], value)


@kernel
def _deal(table: Record, in_hand: int, draws: Any, cards: Any, places: Any, rng: Record) -> int:
    """Deal to all but the learner. Returns the number of cards, or 0 if the ranges clash."""
    class_of, runouts, runout_masks = cards[0], cards[1], cards[2]
    used = dealt = table.loose = 0
    for seat in range(table.seats):
        if has_bit(in_hand, seat) and seat != table.learner:
            for attempt in range(_TRIES + 1):
                hand = widen(draw_one(draws[seat], rng))
                if not used & COMBO_MASKS[hand]:
                    break
                if attempt == _TRIES:
                    return 0
            used |= COMBO_MASKS[hand]
            table.classes[seat] = class_of[hand]
            table.loose |= (uniform(rng) < table.loose_shares[seat]) << seat
            table.cards[dealt], table.cards[dealt + 1] = COMBO_CARDS[hand, 0], COMBO_CARDS[hand, 1]
            dealt += 2
    runout = below(rng, len(runouts))
    while used & runout_masks[runout]:  # nine hands block at most 72 of a flop's 96
        runout = below(rng, len(runouts))
    table.runout = runout
    for seat in range(table.seats):
        table.places[seat] = places[runout, table.classes[seat]]
    for index in range(runouts.shape[1]):
        table.cards[dealt + index] = runouts[runout, index]
    return dealt + widen(runouts.shape[1])


@kernel
def _count_unblocked(table: Record, dealt: int, cards: Any, unblocked: Any) -> None:
    """By class, the share of its hands that hold none of the cards dealt."""
    class_of, holding, sizes, width = cards[0], cards[3], cards[4], len(unblocked)
    for at in range(0, width, WIDTH):
        left = load(sizes, at)
        for index in range(dealt):
            left -= load(holding, table.cards[index] * width + at)
        store(unblocked, at, left)
    for index in range(dealt):  # a hand of two such cards was taken away twice
        for other in range(index):
            unblocked[class_of[COMBO_INDEX[table.cards[index], table.cards[other]]]] += 1
    for at in range(0, width, WIDTH):
        store(unblocked, at, load(unblocked, at) / load(sizes, at))


@kernel
def _add_to_sums(count: int, regrets: Any, outcomes: Any, unblocked: Any, sums: Any) -> None:
    width = len(unblocked)
    for at in range(0, width, WIDTH):
        total, weight = fill(0), load(unblocked, at)
        for action in range(count):
            total += positive(load(regrets, action * width + at))
        for action in range(count):
            place = action * width + at
            chance, value = positive(load(regrets, place)) / total, load(outcomes, place)
            chance = where_above(chance, 1e-9, chance, 0)
            store(sums[WEIGHTS], place, load(sums[WEIGHTS], place) + weight)
            store(sums[CHANCES], place, load(sums[CHANCES], place) + chance)
            store(sums[VALUES], place, load(sums[VALUES], place) + weight * value)
            store(sums[SQUARES], place, load(sums[SQUARES], place) + weight * value * value)


@kernel
def iterate(
    table: Record,
    bettings: Any,
    draws: Any,
    cards: Any,
    arrays: Any,
    sums: Any,
    rng: Record,
    iterations: int,
) -> None:
    """`bettings` starts with the root. Its seat learns in every third iteration, or in each.

    `cards` has each hand's class; the runouts as cards and as masks; by card and class, how many
    hands hold it; and the classes' sizes. `sums` counts the last two thirds of the iterations.
    """
    places, _, unblocked, regrets, outcomes = arrays
    root, others = bettings[0], 0
    for seat in range(table.seats):
        if has_bit(root.in_hand, seat) and table.caps[seat] > root.stakes[seat]:
            others |= (seat != root.turn) << seat
    table.rows_used, other = MOST_ACTIONS, root.turn
    for number in range(iterations):
        table.learner, table.weight = root.turn, (number + 1) / iterations
        if others and number % min(count_bits(others) + 1, 3):
            table.learner = other = next_seat(others, other)
            if uniform(rng) < table.loose_shares[other]:  # its answers count for so much less
                continue
        dealt = _deal(table, root.in_hand, draws, cards, places, rng)
        if dealt:
            _count_unblocked(table, dealt, cards, unblocked)
            bettings[1] = root
            _walk(table, bettings, arrays, rng, widen(1), outcomes[0, 0])
            if table.learner == root.turn and 3 * number >= iterations:
                _add_to_sums(table.root_count, regrets, outcomes[1], unblocked, sums)
