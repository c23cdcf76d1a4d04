"""Who starts with what, and who must post what."""

from collections.abc import Sequence
from typing import Any

from cardhall.core.options import Numbers
from cardhall.jit.compiler import Record
from cardhall.poker_table.record import LIMIT, MAX_CHIPS, SPREAD, STREETS
from cardhall.support.errors import CardhallError, quoted, whole_number

STACK = Numbers(200, "Chips to start with: one number, or one a seat.", 1, MAX_CHIPS)
BLINDS = Numbers((1, 2), "The small and big blinds. Further entries are straddles.", 0, MAX_CHIPS)
ANTE = Numbers(0, "One number, or one a seat, as for a big-blind ante.", 0, MAX_CHIPS)
# Winners at a table hold more than any seat may start with.
TABLE_CHIPS = Numbers(0, "", 0, 10 * MAX_CHIPS)
LIMIT_BLINDS = 24  # four bets on each street, which double from the turn
HOUSE_FIELDS = ("last_blind", "antes_are_dead", "big_bet", "lenient")
"""The keys of `deal(house=...)` that bear on the betting."""


def one_a_seat(name: str, value: Any, seats: int) -> tuple[int, ...]:
    if isinstance(value, int):
        return (value,) * seats
    if len(value) != seats:
        raise CardhallError(f"{name} needs one number, or {seats} (one a seat), not {len(value)}")
    return tuple(value)


def checked_blinds(value: Any, seats: int) -> tuple[int, ...]:
    blinds = BLINDS.read("blinds", value)
    if isinstance(blinds, int) or not 2 <= len(blinds) <= seats:
        raise CardhallError(
            f"blinds needs a small and a big blind, such as 1,2, and at most one a seat "
            f"({seats}), not {quoted(blinds)}"
        )
    if blinds[1] == 0 or list(blinds) != sorted(blinds):
        raise CardhallError(f"blinds must not go down, nor the big blind be 0: {quoted(blinds)}")
    return tuple(blinds)


def posting_order(stacks: Sequence[int], button: int) -> list[int]:
    """The seats with chips, from the small blind on. Heads-up, that is the button."""
    seats = len(stacks)
    order = [seat % seats for seat in range(button + 1, button + 1 + seats) if stacks[seat % seats]]
    return order[::-1] if len(order) == 2 else order


def forced_bets(
    stacks: Sequence[int], button: int, blinds: Sequence[int], ante: Any
) -> tuple[list[int], list[int]]:
    """Each seat's blind and ante. Antes are given for a lone deal, and move with the button."""
    seats = len(stacks)
    lone_antes = one_a_seat("ante", ante, seats)
    antes = [lone_antes[seat] for seat in posting_order([1] * seats, seats - 1)]
    posts, paid = [0] * seats, [0] * seats
    for place, seat in enumerate(posting_order(stacks, button)):
        posts[seat] = blinds[place] if place < len(blinds) else 0
        paid[seat] = antes[place]
    return posts, paid


def seat_players(
    record: Record,
    stacks: Sequence[int],
    button: int,
    posts: Sequence[int],
    antes: Sequence[int],
    big_blind: int,
) -> None:
    """Write the stakes into a record. A seat with no chips sits out."""
    order = posting_order(stacks, button)
    if len(order) < 2 or not stacks[button]:
        raise CardhallError("a hand needs two seats with chips, one of them on the button")
    betting = int(record["betting"])
    for seat, stack in enumerate(stacks):
        if not stack and (posts[seat] or antes[seat]):
            raise CardhallError(f"seat {seat} has no chips, so it cannot post")
        if betting == SPREAD and stack < posts[seat] + antes[seat]:
            raise CardhallError(f"seat {seat} cannot pay its blind, and spread has no all-in")
    for name, values in (("stacks", stacks), ("blinds", posts), ("antes", antes)):
        record[name][: len(stacks)] = values
    record["dealt_in"] = sum(1 << seat for seat in order)
    record["button"] = button
    record["small_bet"] = big_blind
    for name, value in _usual_rules(betting, order, posts, antes, big_blind).items():
        record[name] = value


def _usual_rules(
    betting: int, order: Sequence[int], posts: Sequence[int], antes: Sequence[int], big_blind: int
) -> dict[str, int]:
    """The fields that follow from the stakes, unless a record's `house` says otherwise."""
    return {
        "last_blind": max(reversed(order), key=posts.__getitem__),
        "antes_are_dead": len({antes[seat] for seat in order}) > 1,
        "big_bet": 2 * big_blind if betting == LIMIT else big_blind,
        "lenient": 0,
        "mucks": 0,
    }


def adopt_house(record: Record, house: Any) -> None:
    seats = int(record["seats"])
    ranges = {
        "last_blind": (0, seats - 1),
        "antes_are_dead": (0, 1),
        "big_bet": (1, 2 * MAX_CHIPS),
        "lenient": (0, 1),
        "mucks": (0, (1 << seats) - 1),
    }
    if isinstance(house, dict) and "house_rules" in house:  # as earlier releases stored it
        house = {"lenient" if name == "house_rules" else name: house[name] for name in house}
    if not isinstance(house, dict) or house.keys() - ranges.keys():
        raise CardhallError(f"house may set {', '.join(ranges)}, not {quoted(house)}")
    for name, value in house.items():
        record[name] = whole_number(name, value, *ranges[name])


def stakes_of(record: Record) -> dict[str, Any]:
    """The keywords of `deal` that seat the players as they are in a record not yet begun."""
    seats, button, big_blind = (int(record[name]) for name in ("seats", "button", "small_bet"))
    stacks, posts, antes = (record[name].tolist()[:seats] for name in ("stacks", "blinds", "antes"))
    usual = _usual_rules(record["betting"], posting_order(stacks, button), posts, antes, big_blind)
    house = {name: int(record[name]) for name in usual if record[name] != usual[name]}
    stakes = {"stacks": stacks, "posts": posts, "antes": antes, "big_blind": big_blind}
    return {"button": button, **stakes} | ({"house": house} if house else {})


def payoff_bounds(record: Record, seats: int) -> tuple[int, int]:
    """The most that a seat can lose and win, in a hand that starts from this record."""
    ante, blind = int(record["antes"].max()), int(record["blinds"].max())
    most_bet = {
        LIMIT: LIMIT_BLINDS * blind,
        SPREAD: blind + len(STREETS) * seats * int(record["spread_limit"]),
    }.get(int(record["betting"]), MAX_CHIPS)
    deepest, *others = sorted(
        (min(int(stack), ante + most_bet) for stack in record["stacks"][:seats]), reverse=True
    )
    # Nobody need match an ante, so it is at stake beside what is matched.
    return -min(deepest, others[0] + ante), sum(others) + min(ante, deepest - others[0])
