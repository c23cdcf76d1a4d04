"""A table before the deal, and the menu of bets at it. All amounts are in big blinds."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cardhall.poker.charts.tree import MOST_SEATS, NODE, RULES, pass_turn

UNLIMITED = 1000

SizeTable: TypeAlias = tuple[tuple[tuple[float, ...], tuple[float, ...]], ...]
"""By seat, the sizes in position and out of position."""


class Setup(NamedTuple):
    """Everything is by seat, from under the gun to the big blind."""

    stacks: tuple[float, ...]
    """Before anything is posted."""
    blinds: tuple[float, ...]
    """With any straddles."""
    antes: tuple[float, ...]
    prizes: tuple[float, ...] = ()
    rake: float = 0.0
    rake_cap: float = math.inf


class RaiseMenu(NamedTuple):
    """What the seats may do, besides going all-in."""

    sizes: tuple[SizeTable, ...]
    """For opens, three-bets and further raises. With none, it is push or fold."""
    limps: bool | None
    """None leaves them to the blinds."""
    players: int
    """The most that enter a pot; one fewer after a re-raise."""


def positions(seats: int) -> tuple[str, ...]:
    """The seats' names.

    >>> positions(6)
    ('UTG', 'HJ', 'CO', 'BTN', 'SB', 'BB')
    """
    late = ("LJ", "HJ", "CO", "BTN", "SB", "BB")
    early = ("UTG", "UTG+1", "UTG+2", "UTG+3")[: max(seats - len(late), seats > 4)]
    return early + late[len(late) + len(early) - seats :]


def rules_of(setup: Setup, menu: RaiseMenu) -> Any:
    """The record that compiled code reads."""
    rules, seats = np.zeros(1, RULES)[0], len(setup.stacks)
    rules["antes"][:seats] = antes = np.minimum(setup.antes, setup.stacks)
    rules["stacks"][:seats] = (setup.stacks - antes).round(9)
    for level, table in enumerate(menu.sizes):
        for seat, pair in enumerate(table):
            for out_of_position, sizes in enumerate(pair):
                rules["sizes"][level, seat, out_of_position, : len(sizes)] = sizes
    rules["rake"], rules["rake_cap"], rules["seats"] = setup.rake, setup.rake_cap, seats
    posting = sum(1 << seat for seat, blind in enumerate(setup.blinds) if blind)
    rules["limpers"] = posting if menu.limps is None else -int(menu.limps)
    for name in ("asking", "most_calls", "most_raises"):
        rules[name] = UNLIMITED
    rules["players"], rules["push_or_fold"] = menu.players, not menu.sizes
    return rules


def first_node(setup: Setup, rules: Any) -> Any:
    """An array of the one node at which the blinds have been posted."""
    nodes, seats = np.zeros(1, NODE), len(setup.stacks)
    node = nodes[0]
    node["bets"][:seats] = np.minimum(setup.blinds, rules["stacks"][:seats])
    node["price"] = node["least_raise"] = max(setup.blinds)
    node["pot"] = node["bets"].sum() + rules["antes"].sum()
    node["sources"], node["raiser"] = range(MOST_SEATS), -1
    node["calls_left"] = UNLIMITED
    pass_turn(rules, node, max(range(seats), key=lambda seat: (setup.blinds[seat], seat)))
    return nodes
