"""Bet sizes as people type them, and the menu of bets that they give at each decision."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from cardhall.poker.solver.tree import RIVER, STREETS, TreeNode
from cardhall.support.errors import CardhallError, quoted, unknown

PLAYERS = ("oop", "ip")
MAX_SIZES = 12
DEFAULT_BETS = "50%,100%,allin"
DEFAULT_RAISES = "100%,allin"

Sizes: TypeAlias = "str | Sequence[str] | Mapping[str, Sizes]"
"""Sizes such as "50%,allin", or a mapping to them from streets, players or both."""

_SIZE = re.compile(r"(\d{1,10}(?:\.\d{0,6})?|\.\d{1,6})(%|x|c|chips)", re.ASCII)
_EXAMPLES = "write 50% of the pot, 2.5x the bet faced, 120c for chips, geo, or allin"


class Size(NamedTuple):
    """A share of the pot ("%"), a multiple of the bet faced ("x"), chips ("c"), or "allin".

    Or "geo": the share that would put the stacks in by `amount` equal bets; with 0, by the river.
    """

    unit: str
    amount: Fraction
    text: str

    def total(self, node: TreeNode, scale: int) -> int:
        """What the player's bets on this street come to. Halves round up."""
        faced, (top, bottom) = max(node.bets), self.amount.as_integer_ratio()
        if self.unit == "allin":
            return node.stack
        if self.unit == "geo":
            pot, bets = node.pot + 2 * faced, top or RIVER + 1 - node.street
            grown = pot * (1 + 2 * (node.stack - faced) / pot) ** (1 / bets)
            return faced + int((grown - pot) / 2 + 0.5)
        if self.unit == "c":
            top *= scale
        elif self.unit == "%":
            top = faced * bottom + top * (node.pot + 2 * faced)
        elif self.unit == "x":
            top *= faced
        return (2 * top + bottom) // (2 * bottom)


SizeTable: TypeAlias = dict[tuple[int, int], tuple[Size, ...]]
"""The sizes of each street and player."""


@dataclass(frozen=True)
class SizeMenu:
    """A `Menu` made of bet sizes and raise sizes."""

    bets: SizeTable
    raises: SizeTable
    max_raises: int | None = None
    allin_threshold: float = 1.0
    """A bet or raise that puts in this share of the street's stack, or more, goes all-in."""
    leads: SizeTable = field(default_factory=dict)
    """In place of the bets, for a player who `leads`, on the streets that it has."""
    scale: int = 1

    def __call__(self, node: TreeNode) -> Iterator[int]:
        facing = max(node.bets) > 0
        if facing and self.max_raises is not None and node.raises >= self.max_raises:
            return
        table, place = self.raises if facing else self.bets, (node.street, node.player)
        if place in self.leads and node.leads:
            table = self.leads
        for size in table.get(place, ()):
            total = size.total(node, self.scale)
            yield node.stack if total / node.stack >= self.allin_threshold else total


def size_menu(
    bets: Sizes,
    raises: Sizes,
    *,
    leads: "Sizes | None" = None,
    max_raises: int | None = None,
    allin_threshold: float = 1.0,
    scale: int = 1,
) -> SizeMenu:
    """Read sizes into a menu. A street or player that a mapping leaves out gets none."""
    tables = read_sizes("bets", bets), read_sizes("raises", raises)
    leading = {} if leads is None else read_sizes("leads", leads)
    return SizeMenu(*tables, max_raises, allin_threshold, leading, scale)


def read_sizes(what: str, sizes: Sizes, scope: frozenset[str] = frozenset()) -> SizeTable:
    """The table of "bets", "leads" or "raises". A key with a street and a player prevails."""
    if isinstance(sizes, str) and ":" in sizes:
        parts = (part.rpartition(":") for part in sizes.split(";") if part.strip())
        sizes = {key: text for key, _, text in parts}
    if not isinstance(sizes, Mapping):
        listed = _read_list(what, sizes)
        streets = [at for at, name in enumerate(STREETS) if name in scope] or range(len(STREETS))
        players = [at for at, name in enumerate(PLAYERS) if name in scope] or range(len(PLAYERS))
        return {(street, player): listed for street in streets for player in players}
    table: SizeTable = {}
    for key in sorted(sizes, key=lambda key: len(_read_key(what, key))):
        table |= read_sizes(what, sizes[key], scope | _read_key(what, key))
    return table


def sizes_text(table: SizeTable) -> dict[str, str]:
    """A mapping that `read_sizes` reads as this table."""
    return {
        f"{STREETS[street]} {PLAYERS[player]}": ",".join(size.text for size in sizes)
        for (street, player), sizes in sorted(table.items())
    }


def _read_key(what: str, key: object) -> frozenset[str]:
    words = frozenset(re.findall(r"[^\s._,-]+", str(key).lower()))
    for word in words:
        if word not in STREETS + PLAYERS:
            raise unknown(f"street or player in the {what}:", word, STREETS + PLAYERS)
    return words


def _read_list(what: str, sizes: object) -> tuple[Size, ...]:
    if isinstance(sizes, list | tuple):
        sizes = ",".join(map(str, sizes))
    if not isinstance(sizes, str):
        raise CardhallError(f"the {what} are text such as '50%,allin', not {quoted(sizes)}")
    text = re.sub(r"all[ -]in", "allin", " ".join(sizes.lower().split()))
    words = re.sub(r"(?<=\d) (?=[%xc])", "", text).replace(",", " ").split()
    if len(words) > MAX_SIZES:
        raise CardhallError(f"the {what} have {len(words):,} sizes; the most is {MAX_SIZES}")
    return () if words == ["none"] else tuple(_read_size(what, word) for word in words)


def _read_size(what: str, word: str) -> Size:
    if word in ("allin", "a", "pot"):
        return Size("%" if word == "pot" else "allin", Fraction(1), word)
    if match := re.fullmatch(r"([1-9]?)(geo|geometric|e)", word):
        return Size("geo", Fraction(match[1] or 0), word)
    match = _SIZE.fullmatch(word)
    if not match or not Fraction(match[1]):
        raise CardhallError(f"cannot read the size {quoted(word)} in the {what}; {_EXAMPLES}")
    amount, unit = Fraction(match[1]), match[2][0]
    if unit == "x" and what != "raises":
        raise CardhallError(f"the size {word} multiplies a bet, so it suits raises and not {what}")
    if unit == "x" and amount <= 1:
        raise CardhallError(f"a raise to {word} the bet is no raise; write 2x or more")
    return Size(unit, amount / 100 if unit == "%" else amount, word)
