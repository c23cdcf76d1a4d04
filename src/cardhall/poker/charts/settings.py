"""A table and its menu as a user gives them, read and checked."""

import functools
import math
import numbers
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from cardhall.poker.charts.setups import UNLIMITED, RaiseMenu, Setup, SizeTable, positions
from cardhall.poker.charts.tree import MOST_SIZES
from cardhall.poker.charts.words import seat_named
from cardhall.poker.prizes import read_numbers, read_prizes
from cardhall.support.errors import CardhallError, checked_number, quoted, whole_number

MOST_SEATS = 9
MOST_STACK = 10_000
OPENS, THREE_BETS, FOUR_BETS = "2.5; oop: 3", "3; oop: 4", "2.2; oop: 2.4"
PLAYERS = 4

_USUAL = {"opens": OPENS, "three-bets": THREE_BETS, "four-bets": FOUR_BETS}

Multiples: TypeAlias = "float | str | Sequence[float] | Mapping[str, Multiples]"
"""Raises as multiples of the bet faced, or a mapping to them from positions, "ip" and "oop"."""


class Settings(NamedTuple):
    setup: Setup
    menu: RaiseMenu
    options: dict[str, Any]
    """The arguments of `read_settings` that give them, as JSON can hold them."""


def read_settings(
    *,
    seats: int | None = None,
    stack: float | Sequence[float] = 100,
    ante: float = 0,
    bb_ante: float = 0,
    straddles: Sequence[float] = (),
    rake: float = 0,
    rake_cap: float | None = None,
    prizes: Sequence[float] | None = None,
    limps: bool | None = None,
    opens: Multiples = OPENS,
    three_bets: Multiples = THREE_BETS,
    four_bets: Multiples = FOUR_BETS,
    players: int = PLAYERS,
    push_or_fold: bool = False,
) -> Settings:
    """The arguments are those of `poker.preflop`."""
    stacks = _read_stacks(seats, stack)
    seats = len(stacks)
    ante = checked_number("the ante, in big blinds,", ante, 0, MOST_STACK)
    bb_ante = checked_number("the big blind's ante, in big blinds,", bb_ante, 0, MOST_STACK)
    antes = (ante,) * (seats - 1) + (ante + bb_ante,)
    for posted, chips in zip(antes, stacks, strict=True):
        if posted >= chips:
            raise CardhallError(f"an ante of {posted:g} leaves nothing of a stack of {chips:g}")
    straddles = _read_straddles(straddles, seats)
    blinds = straddles + (0.0,) * (seats - 2 - len(straddles)) + (0.5, 1.0)
    paid = () if prizes is None else read_prizes(prizes, seats)
    if len(paid) == seats and paid[0] == paid[-1]:
        raise CardhallError("every place pays the same, so there is nothing to play for")
    rake = checked_number("the rake, as a share of the pot,", rake, 0, 0.5)
    if rake and paid:
        raise CardhallError("a tournament's pots are not raked; give prizes or a rake")
    if rake_cap is not None:
        if not rake:
            raise CardhallError("a cap on the rake needs a rake, such as 0.05")
        rake_cap = checked_number("the cap on the rake, in big blinds,", rake_cap, 0, MOST_STACK)
    setup = Setup(stacks, blinds, antes, paid, rake, math.inf if rake_cap is None else rake_cap)
    options = {"seats": seats, "stack": list(stacks), "ante": ante, "bb_ante": bb_ante}
    options |= {"straddles": list(straddles), "rake": rake, "rake_cap": rake_cap}
    options |= {"prizes": list(paid) or None, "push_or_fold": bool(push_or_fold)}
    if push_or_fold:
        return Settings(setup, RaiseMenu((), False, UNLIMITED), options)
    if not (limps is None or isinstance(limps, bool)):
        raise CardhallError(f"limps is True, False or None, not {quoted(limps)}")
    players = whole_number("the most players in a pot", players, 2, MOST_SEATS)
    given = {"opens": opens, "three_bets": three_bets, "four_bets": four_bets}
    sizes = {name: _read_sizes(name, each, seats) for name, each in given.items()}
    menu = RaiseMenu(tuple(_size_table(each, seats) for each in sizes.values()), limps, players)
    return Settings(setup, menu, options | sizes | {"limps": limps, "players": players})


@functools.cache
def usual_menu(seats: int) -> RaiseMenu:
    """The default one, for any table that the engine deals."""
    sizes = (_read_sizes(what, each, seats) for what, each in _USUAL.items())
    return RaiseMenu(tuple(_size_table(each, seats) for each in sizes), None, PLAYERS)


def _read_stacks(seats: Any, stack: Any) -> tuple[float, ...]:
    if seats is not None:
        seats = whole_number("seats", seats, 2, MOST_SEATS)
    if isinstance(stack, numbers.Real | str):
        return (checked_number("the stack, in big blinds,", stack, 0.01, MOST_STACK),) * (
            seats or 6
        )
    stacks = read_numbers("stack", stack, 1000)
    if len(stacks) != (seats or len(stacks)) or not 2 <= len(stacks) <= MOST_SEATS:
        table = seats or f"2 to {MOST_SEATS}"
        raise CardhallError(f"give one stack for each of {table} seats, not {len(stacks)}")
    for name, chips in zip(positions(len(stacks)), stacks, strict=True):
        checked_number(f"the stack of {name}, in big blinds,", chips, 0.01, MOST_STACK)
    return stacks


def _read_straddles(given: Any, seats: int) -> tuple[float, ...]:
    if isinstance(given, list | tuple) and not given:
        return ()
    straddles = read_numbers("straddle", given, MOST_SEATS)
    if len(straddles) > seats - 2:
        raise CardhallError(f"{seats} seats have room for {seats - 2} straddles")
    for before, straddle in zip((1.0, *straddles), straddles, strict=False):
        checked_number(f"a straddle after {before:g}", straddle, 2 * before, MOST_STACK)
    return straddles


def _read_sizes(what: str, given: Any, seats: int) -> dict[str, list[float]]:
    """By position, "ip" and "oop". Both of the last are there."""
    what = what.replace("_", "-")
    if isinstance(given, str):
        parts = [part.rpartition(":") for part in given.split(";") if part.strip()]
        given = {key: text for key, _, text in parts}
    elif not isinstance(given, Mapping):
        given = {"": given}
    sizes = {}
    for key, listed in given.items():
        name = str(key).strip().lower()
        if name not in ("", "ip", "oop"):
            name = positions(seats)[seat_named(name, seats)]
        sizes[name] = _read_multiples(what, listed)
    if "" not in sizes:
        return _read_sizes(what, _USUAL[what], seats) | sizes
    return dict.fromkeys(("ip", "oop"), sizes.pop("")) | sizes


def _read_multiples(what: str, listed: Any) -> list[float]:
    if isinstance(listed, str):
        words = re.sub(r"all[ -]?in", "", listed.lower()).replace(",", " ").split()
        try:
            listed = [float(word.removesuffix("x")) for word in words]
        except ValueError:
            raise CardhallError(
                f"cannot read the {what} {quoted(listed)}; write multiples such as '2.5,3; SB: 4'"
            ) from None
    sizes = listed if isinstance(listed, list | tuple) else [listed]
    if len(sizes) > MOST_SIZES:
        raise CardhallError(f"the {what} have {len(sizes):,} sizes; the most is {MOST_SIZES}")
    name = f"a size of the {what}, as a multiple of the bet faced,"
    return sorted({checked_number(name, size, 1.1, 100) for size in sizes})


def _size_table(sizes: dict[str, list[float]], seats: int) -> SizeTable:
    return tuple(
        (tuple(sizes.get(name, sizes["ip"])), tuple(sizes.get(name, sizes["oop"])))
        for name in positions(seats)
    )
