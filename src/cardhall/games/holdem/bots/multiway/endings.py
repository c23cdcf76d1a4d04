"""What each of the learner's hands wins when the street's betting is over.

The pots are paid as at a showdown. Before the river, the best hand also wins later bets from the
others: the more, the stronger both are. The winner and a loser, who beat the shares `w` and `l`
of the field, move `w * w * l` of the later bets. That is about what one solved round of betting
moves between two equal ranges, and it leaves every hand worth more than folding.
"""

from typing import Any

from cardhall.cfr import WIDTH, fill, load
from cardhall.games.holdem.bots.multiway.betting import KEYS, hashed
from cardhall.jit.bits import count_bits, has_bit, lowest_bit
from cardhall.jit.compiler import Record
from cardhall.jit.vectors import store, where_above
from cardhall.poker.prizes import icm_after
from cardhall.poker.vectors import inlined, kernel

_POSITION = 0.15  # the seat that acts later wins this share more of the later bets, and loses less
_HAIR = 1e-9  # less than any gap between two places


@inlined
def _pay_pots(table: Record, now: Record) -> None:
    """Fill in `table.last_stacks`. Each pot goes to the best hands that paid into it."""
    for seat in range(table.seats):
        table.last_stacks[seat] = table.caps[seat] - now.stakes[seat]
    contenders, paid = now.in_hand, 0.0
    while contenders:
        level, best, winners, deeper, rest = 1e300, -2.0, 0, 0, contenders
        while rest:
            seat = lowest_bit(rest)
            rest &= rest - 1
            level = min(level, now.stakes[seat])
            if table.places[seat] >= best:
                winners = (winners if table.places[seat] == best else 0) | 1 << seat
                best = table.places[seat]
        chips = table.dead
        for seat in range(table.seats):
            chips += min(now.stakes[seat], level)
            deeper |= (now.stakes[seat] > level) << seat
        share = (chips - paid) / count_bits(winners)
        while winners:
            table.last_stacks[lowest_bit(winners)] += share
            winners &= winners - 1
        contenders, paid = contenders & deeper, chips


@kernel
def _prize_equity(table: Record) -> float:
    key, seats = 0, table.seats
    for seat in range(seats):
        key = hashed(key, int(table.last_stacks[seat] * 2**16) + (table.last_stacks[seat] > 0))
    worth = table.known_worth[key % KEYS]
    if table.known_stacks[key % KEYS] != key:
        table.known_stacks[key % KEYS] = key
        prizes = table.prizes[: table.prize_count]
        icm_after(table.caps[:seats], table.last_stacks[:seats], prizes, table.scratch[:], worth)
    return float(worth[table.learner])


@kernel
def _result(table: Record, now: Record, place: float) -> float:
    """The learner's, with a hand at this place."""
    seat = table.learner
    table.places[seat] = place
    _pay_pots(table, now)
    worth = _prize_equity(table) if table.prize_count else table.last_stacks[seat]
    return float((worth - table.worst[seat]) * table.rate[seat])


@inlined
def _next_to_beat(table: Record, now: Record, rivals: int, above: float) -> float:
    """The lowest place over `above` at which the learner's result changes, or else 2."""
    lowest, own = 2.0, now.stakes[table.learner]
    for seat in range(table.seats):
        if has_bit(rivals, seat) and above < table.places[seat] < lowest:
            hidden = False  # behind a better hand, in every pot that the learner can win from it
            for other in range(table.seats):
                if has_bit(rivals, other) and table.places[other] > table.places[seat]:
                    hidden |= now.stakes[other] >= min(now.stakes[seat], own)
            if not hidden:
                lowest = table.places[seat]
    return lowest


@inlined
def _add_later_bets(table: Record, now: Record, rivals: int, places: Any, values: Any) -> None:
    seat, field = table.learner, count_bits(rivals)
    bets = min(table.later_bets * now.pot, table.most_later, table.caps[seat] - now.stakes[seat])
    to_win, to_lose, best = 0.0, 0.0, -1.0
    while rivals:
        other = lowest_bit(rivals)
        rivals &= rivals - 1
        at_stake = min(bets, table.caps[other] - now.stakes[other])
        edge, theirs = _POSITION * (2 * (table.order[seat] > table.order[other]) - 1), 1.0
        for _ in range(field):
            theirs *= table.places[other]
        to_win += at_stake * theirs * (1 + edge)
        if table.places[other] > best:
            best, to_lose = table.places[other], at_stake * theirs * theirs * (1 - edge)
    for at in range(0, len(places), WIDTH):
        place = ours = load(places, at)
        for _ in range(field - 1):
            ours *= place
        change = where_above(place, best, ours * to_win, where_above(best, place, -to_lose, 0))
        store(values, at, load(values, at) + ours * change)


@inlined
def _raise_values(places: Any, values: Any, step: float, tied: float, won: float) -> None:
    """Set the values of the classes at the place `step`, and of those above it."""
    for at in range(0, len(places), WIDTH):
        place = load(places, at)
        otherwise = where_above(step, place, load(values, at), tied)
        store(values, at, where_above(place, step, won, otherwise))


@inlined
def settle(table: Record, now: Record, places: Any, values: Any) -> None:
    """Fill in the learner's `values`, by class, from its `places` on the runout."""
    seat = table.learner
    rivals = rest = now.in_hand & ~(1 << seat)
    best, ties, least = -1.0, 0, now.stakes[seat]
    while rest:
        other = lowest_bit(rest)
        rest &= rest - 1
        place = table.places[other]
        ties = ties * (place <= best) + (place >= best)
        best, least = max(best, place), min(least, now.stakes[other])
    folded, lost = rivals == now.in_hand, table.caps[seat] - now.stakes[seat] - table.worst[seat]
    one_pot = not table.prize_count and (folded or least >= now.price)  # as most endings are
    worst = fill(lost + now.pot * (not rivals) if one_pot else _result(table, now, -1.0))
    for at in range(0, len(places), WIDTH):
        store(values, at, worst)
    if folded or not rivals:
        return
    if one_pot:
        _raise_values(places, values, best, lost + now.pot / (ties + 1), lost + now.pot)
    else:
        step = _next_to_beat(table, now, rivals, -1.0)
        while step <= 1:
            tied, won = _result(table, now, step), _result(table, now, step + _HAIR)
            _raise_values(places, values, step, tied, won)
            step = _next_to_beat(table, now, rivals, step)
    if table.later_bets:
        _add_later_bets(table, now, rivals, places, values)
