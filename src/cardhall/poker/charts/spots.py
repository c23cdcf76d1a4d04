"""From a line in words to a spot on the flop."""

import re
from typing import Any

from cardhall.poker.charts.boxed import BOXED, boxed_chart
from cardhall.poker.charts.chart import Chart
from cardhall.poker.charts.paths import BettingTree
from cardhall.poker.charts.settings import Settings, read_settings
from cardhall.poker.charts.tree import ROOT
from cardhall.poker.charts.words import Phrase, read_phrase
from cardhall.support.errors import CardhallError, quoted

EXAMPLE = "six seats, button opens, big blind calls"

_COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = r"(\d{1,6}(?:\.\d{1,6})?)"
_SEATS = rf"(\d{{1,3}}|{'|'.join(_COUNTS)})[ -]?(?:seats|max|handed|players)|heads[ -]up"
_AMOUNTS = {
    "bb_ante": rf"(?:with )?(?:a )?(?:bb|big[ -]blind)[ -]ante(?: of)? ?{_NUMBER}?",
    "ante": rf"(?:with )?(?:an )?antes?(?: of)? {_NUMBER}",
    "stack": rf"(?:at )?{_NUMBER} ?(?:bbs?|big blinds)(?: deep)?",
}


def spot(line: str, *, solve: bool = True, **options: Any) -> dict[str, Any]:
    """The ranges, pot and stack that a line leads to, as arguments of `poker.solve`.

    The line may start with its table: "nine seats, 40 big blinds, big-blind ante". `options` are
    `poker.preflop`'s for the table. Seats that it does not name fold. A big blind is 10 chips.
    Unless it may `solve`, a table of three or more seats that has no boxed chart is refused.

    >>> found = spot("six seats, button opens, big blind calls")
    >>> found["pot"], found["stack"]
    (55, 975)
    """
    table, steps = _read_line(line)
    if twice := table.keys() & options.keys():
        raise CardhallError(f"both the line and an option give {', '.join(sorted(twice))}")
    options |= table
    seats = len(read_settings(**options).setup.stacks)
    phrases = [read_phrase(step, seats) for step in steps]
    settings = read_settings(**options)
    if size := _new_open(settings, phrases):
        options.setdefault("opens", size)
        settings = read_settings(**options)
    if not solve and seats > 2 and not boxed_chart(settings.setup, settings.menu):
        stacks = ", ".join(str(stack) for stack, ante in BOXED if not ante)
        raise CardhallError(
            f"no chart in the box has this table: they have the usual sizes, and stacks of {stacks}"
        )
    chart = Chart(settings).resume()
    node = chart.node(*steps)
    while node.actions:
        node = chart.node(*node.path, node.actions[0])  # a fold, or else a check
    return node.spot()


def _new_open(settings: Settings, phrases: list[Phrase]) -> float | None:
    """The size of the line's open, as a multiple of the blind, if the menu lacks it."""
    first = next((at for at, phrase in enumerate(phrases) if phrase.verb != "fold"), None)
    if first is None or phrases[first].verb != "raise" or not (total := phrases[first].total):
        return None
    tree = BettingTree(settings.setup, settings.menu)
    way = [ROOT]
    tree.fold_to(way, first if phrases[first].seat is None else phrases[first].seat)
    return None if total in tree.totals(way[-1]) else total / max(settings.setup.blinds)


def _read_line(line: object) -> tuple[dict[str, Any], list[str]]:
    """What it says of the table, and its steps."""
    if not isinstance(line, str) or not line.strip() or len(line) > 1000:
        raise CardhallError(f"a line is a few words such as '{EXAMPLE}', not {quoted(line)}")
    text, table = " ".join(line.lower().split()).removesuffix("."), dict[str, Any]()
    if said := re.search(rf"\b(?:{_SEATS})\b", text):
        count = said[1] or "two"
        table["seats"] = _COUNTS.index(count) if count in _COUNTS else int(count)
        text = text.replace(said[0], ",", 1)
    steps = []
    for part in filter(None, map(str.strip, re.split(r"[,;]|\band\b|\bthen\b", text))):
        for name, pattern in _AMOUNTS.items():
            if said := re.fullmatch(pattern, part):
                table[name] = float(said[1] or 1)
                break
        else:
            steps.append(part)
    return table, steps
