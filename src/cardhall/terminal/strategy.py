"""A solved node as text: its totals, and a 13×13 grid coloured by what each hand does."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.text import Text

from cardhall.core.cards import RANKS, parse_cards
from cardhall.poker.ranges.combos import CELL_NAMES, COMBO_CELLS, combo_index
from cardhall.support.tables import text_table

_CELL_WIDTH = 5
_FOLD, _PASSIVE = "#3b6ea5", "#2e8b57"
_SMALLEST_BET, _LARGEST_BET = np.array([0xD9, 0x6C, 0x2C]), np.array([0x80, 0x10, 0x38])


def show_node(node: dict[str, Any], hands: Sequence[str] = ()) -> None:
    """Print a `Node.to_dict`, with a line for each of some of its hands."""
    console = Console(highlight=False, soft_wrap=True, markup=False)
    _show_heading(node)
    console.print(f"\n{_totals(node)}")
    if node["player"]:
        actor = node[node["player"]]
        console.print(f"\n{_actions(node, actor)}\n")
        show_grid(node["actions"], _cell_strategies(actor["hands"], len(node["actions"])))
        console.print(f"\n{_kinds(node['actions'], actor['kinds'])}")
        if hands:
            console.print(f"\n{_hands(node['actions'], actor, hands)}")


def show_cards(node: dict[str, Any], cards: Sequence[dict[str, Any]]) -> None:
    """Print a `Node.by_card`."""
    _show_heading(node)
    actions = [f"{cards[0]['player'].upper()} {each}" for each in cards[0]["actions"]]
    rows = [["card", "OOP equity", "OOP value", "IP value", *actions]]
    for card in cards:
        rows.append([card["card"], _figure(card["equity"][0], ".1%")])
        rows[-1] += [_figure(value, "z,.2f") for value in card["value"]]
        rows[-1] += [_figure(each, ".0%") for each in card["strategy"] or [None] * len(actions)]
    print(f"\n{text_table(rows, gap=2)}")


def _show_heading(node: dict[str, Any]) -> None:
    console = Console(highlight=False, soft_wrap=True, markup=False)
    console.print(f"{', '.join(node['path']) or 'root'} · {_situation(node)}", style="bold")
    if node["rare"]:
        console.print(
            "The solution seldom or never comes this way, so these figures may be far off."
        )


def show_grid(actions: Sequence[str], chances: NDArray[np.float64], *, calls: bool = False) -> None:
    """Print chances by action and cell. A cell whose chances are all 0 is not in the range.

    Without colours it shows the bets, and with `calls` a grid for each way to put chips in.
    """
    console = Console(highlight=False, soft_wrap=True, markup=False)
    if console.color_system is None or console.no_color:
        groups = [_bets(actions) or [len(actions) - 1]]
        if calls:
            groups = [[at] for at, name in enumerate(actions) if name not in ("fold", "check")]
        console.print("\n\n".join(_plain_grid(actions, chances, shown) for shown in groups))
        return
    colours = _colours(actions)
    for row in range(13):
        cells = (_cell(cell, chances[:, cell], colours) for cell in range(13 * row, 13 * row + 13))
        console.print(Text(" ").join(cells))
    keys = (
        Text(f" {name} ", f"bright_white on {each}")
        for name, each in zip(actions, colours, strict=True)
    )
    console.print(Text(" ").join(keys))


def _situation(node: dict[str, Any]) -> str:
    turn = "a card comes next" if node["cards"] else "the hand is over"
    if node["player"]:
        turn = f"{node['player'].upper()} to act" + " (locked)" * node["locked"]
    parts = [" ".join(node["board"]), f"pot {node['pot']:,}", f"stack {node['stack']:,}", turn]
    if node["to_call"]:
        parts.append(f"{node['to_call']:,} to call, which needs {node['needed']:.0%}")
    if node["path"]:
        parts.append(f"reached {node['frequency']:.1%}")
    return " · ".join(parts)


def _figure(number: float | None, style: str) -> str:
    return "-" if number is None else format(number, style)


def _totals(node: dict[str, Any]) -> str:
    styles = {"combinations": ",.1f", "equity": ".1%", "value": "z,.2f"}
    rows = [
        [player.upper(), *(_figure(node[player][name], style) for name, style in styles.items())]
        for player in ("oop", "ip")
    ]
    return text_table([["player", *styles], *rows], gap=2)


def _actions(node: dict[str, Any], actor: dict[str, Any]) -> str:
    columns = node["actions"], node["sizes"], actor["strategy"] or [None] * len(node["actions"])
    rows = [
        [name, f"{size:.0%}" if size else "", _figure(chance, ".1%")]
        for name, size, chance in zip(*columns, strict=True)
    ]
    return text_table([["action", "of the pot", "how often"], *rows], gap=2)


def _kinds(actions: Sequence[str], kinds: Sequence[dict[str, Any]]) -> str:
    rows = [["kind of hand", "share", "equity", "value", *actions]]
    for kind in kinds:
        rows.append([kind["kind"], f"{kind['share']:.1%}", _figure(kind["equity"], ".0%")])
        rows[-1] += [_figure(kind["value"], "z,.1f"), *(f"{each:.0%}" for each in kind["strategy"])]
    return text_table(rows, gap=2)


def _hands(actions: Sequence[str], actor: dict[str, Any], names: Sequence[str]) -> str:
    rows = [["hand", "weight", "equity", *(each for name in actions for each in (name, "value"))]]
    for hand in actor["hands"]:
        if hand["hand"] in names:
            rows.append([hand["hand"], f"{hand['weight']:.2f}", _figure(hand["equity"], ".1%")])
            for chance, value in zip(hand["strategy"], hand["values"], strict=True):
                rows[-1] += [f"{chance:.0%}", _figure(value, "z,.1f")]
    return text_table(rows, gap=2)


def _cell_strategies(hands: Sequence[dict[str, Any]], actions: int) -> NDArray[np.float64]:
    """Hands that hardly ever get here are left out."""
    chances = np.zeros((actions, len(CELL_NAMES)))
    least = max((hand["weight"] for hand in hands), default=0) / 200
    for hand in hands:
        if hand["weight"] > least:
            cell = COMBO_CELLS[combo_index(*(card.id for card in parse_cards(hand["hand"])))]
            chances[:, cell] += hand["share"] * np.array(hand["strategy"])
    shares: NDArray[np.float64] = chances / np.maximum(chances.sum(axis=0), 1e-300)
    return shares


def _bets(actions: Sequence[str]) -> list[int]:
    return [at for at, action in enumerate(actions) if action not in ("fold", "check", "call")]


def _colours(actions: Sequence[str]) -> list[str]:
    shades = np.linspace(_SMALLEST_BET, _LARGEST_BET, len(_bets(actions))).astype(np.uint8)
    passive = [
        _FOLD if name == "fold" else _PASSIVE for name in actions[: len(actions) - len(shades)]
    ]
    return passive + [f"#{shade.tobytes().hex()}" for shade in shades]


def _cell(cell: int, chances: NDArray[np.float64], colours: Sequence[str]) -> Text:
    """Each character takes the colour of a fifth of the strategy, the largest bet first."""
    text = Text(CELL_NAMES[cell].center(_CELL_WIDTH), "" if chances.any() else "dim")
    if chances.any():
        ends = chances[::-1].cumsum()
        for at in range(_CELL_WIDTH):
            colour = colours[-1 - int(ends.searchsorted((at + 0.5) / _CELL_WIDTH))]
            text.stylize(f"bright_white on {colour}", at, at + 1)
    return text


def _plain_grid(actions: Sequence[str], chances: NDArray[np.float64], shown: list[int]) -> str:
    cells = [f"{cell[shown].sum() * 100:.0f}" if cell.any() else "." for cell in chances.T]
    rows = [[rank, *cells[13 * row : 13 * row + 13]] for row, rank in enumerate(RANKS[::-1])]
    grid = text_table([["", *(rank.rjust(3) for rank in RANKS[::-1])], *rows], gap=2)
    verb = actions[shown[0]].replace("allin", "go all-in")
    if len(shown) > 1:
        verb = verb.split()[0]
    return f"How often, in %, each hand chooses to {verb} (suited above the diagonal)\n{grid}"
