"""A preflop chart as text: its seats, and one node's 13×13 grid."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cardhall.support.tables import text_table
from cardhall.terminal.strategy import show_grid

_ENDINGS = {"fold": "nobody calls", "flop": "the flop comes", "showdown": "no betting is left"}
_LEAST_WEIGHT = 0.005


def show_seats(chart: dict[str, Any], stacks: Sequence[float]) -> None:
    """Print a `Chart.to_dict`."""
    unit, scale = ("prize", 1) if chart["prizes"] else ("bb/100", 100)
    digits = 4 if chart["prizes"] else 2
    rows = [["seat", "stack", "plays first in", unit, "a best response adds"]]
    columns = chart["positions"], stacks, chart["first_in"], chart["values"], chart["gains"]
    for name, stack, plays, *amounts in zip(*columns, strict=True):
        rows.append([name, f"{stack:g}", "" if plays is None else f"{plays:.1%}"])
        rows[-1] += [f"{amount * scale:z,.{digits}f}" for amount in amounts]
    print(text_table(rows), end="\n\n")


def show_chart_node(node: dict[str, Any], hands: Sequence[str] = ()) -> None:
    """Print a `ChartNode.to_dict`, with a line for each of some starting hands."""
    line = ", ".join(f"{step['player']} {step['action']}" for step in node["history"])
    turn = f"{node['player']} to act" if node["player"] else _ENDINGS[node["ending"]]
    parts = [line or "first to act", f"pot {node['pot']:g}", turn]
    if node["locked"]:
        parts.append("locked")
    if line:
        parts.append(f"reached {node['frequency']:.2%}")
    print(" · ".join(parts))
    if node["forced"]:
        print("The tree lets no more players into this pot, so this fold is no advice.")
        return
    if node["rare"]:
        print("The chart seldom or never comes this way, so these figures may be far off.")
    if not node["player"]:
        for seat in node["seats"]:
            if not seat["folded"]:
                print(f"\n{seat['position']}, {seat['share']:.1%} of hands: {seat['range'] or '-'}")
        return
    actions = node["actions"]
    shares = [[name, f"{share:.1%}"] for name, share in zip(actions, node["strategy"], strict=True)]
    print(f"\n{text_table([['action', 'how often'], *shares])}\n")
    chances = np.array([hand["strategy"] for hand in node["hands"]]).T
    weights = np.array([hand["weight"] for hand in node["hands"]])
    show_grid(actions, chances * (weights >= _LEAST_WEIGHT * weights.max()), calls=True)
    if hands:
        rows = [["hand", "weight", *(each for name in actions for each in (name, "value"))]]
        for hand in node["hands"]:
            if hand["hand"] in hands:
                rows.append([hand["hand"], f"{hand['weight']:.2f}"])
                for chance, value in zip(hand["strategy"], hand["values"], strict=True):
                    rows[-1] += [f"{chance:.0%}", f"{value:z,.2f}"]
        print(f"\n{text_table(rows)}")
