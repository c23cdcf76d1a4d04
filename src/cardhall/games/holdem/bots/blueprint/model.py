"""What training and play share: the two abstractions, and tables laid out over them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardhall.core.game import Game
from cardhall.games.holdem.bots.blueprint import tree as t
from cardhall.games.holdem.bots.blueprint.buckets import CardAbstraction
from cardhall.poker.ranges.combos import COMBO_INDEX
from cardhall.poker_table.record import FLOP, RIVER, STREETS
from cardhall.support.archive import Archive, Arrays
from cardhall.support.errors import CardhallError, quoted

METHOD = "abstract-mccfr"
VALUE_STEPS, NO_VALUE = 16, 255
"""A stored value counts these steps for each stake won, starting from the loss of the stake."""


def require_plain_heads_up(game: Game, purpose: str) -> None:
    if game.seats != 2:
        raise CardhallError(f"{purpose} needs heads-up hold'em, not {game.seats} seats")
    if game.options["betting"] == "spread":
        raise CardhallError(f"{purpose} needs no-limit, pot-limit or limit betting, not spread")
    if np.any(game.options["ante"]):
        raise CardhallError(f"{purpose} needs hold'em without antes")


# A stored flop is its texture, then each hand's bucket, with hands sorted by their lower card.
_STORED_COLUMNS = np.r_[0, 1 + COMBO_INDEX[np.triu_indices(52, 1)]]


@dataclass(frozen=True)
class Model:
    tree: t.Tree
    cards: CardAbstraction

    def shapes(self) -> list[tuple[int, int, int]]:
        """Each street's part of a table: textures, by the tree's actions, by buckets."""
        rows = t.rows_by_street(self.tree)
        return list(zip(self.cards.textures, rows, self.cards.widths, strict=True))

    def values_shape(self) -> tuple[int, ...]:
        """Deals of the flop or turn, by textures, by seats, by buckets."""
        deals = 1 + int(t.numbered_deals(self.tree)["row"].max(initial=0))
        return deals, max(self.cards.textures[FLOP:RIVER]), 2, self.cards.widths[FLOP]

    def arrays(self) -> Arrays:
        flops = self.cards.arrays["flops"][:, _STORED_COLUMNS]
        return {"tree": self.tree, **self.cards.arrays, "flops": np.ascontiguousarray(flops)}

    def read_shares(self, archive: Archive) -> list[NDArray[np.uint8]]:
        return [
            np.moveaxis(archive.array(f"{street}_shares", np.uint8, rows, width, textures), -1, 0)
            for street, (textures, rows, width) in zip(STREETS, self.shapes(), strict=True)
        ]

    @classmethod
    def read(cls, archive: Archive) -> "Model":
        """Compiled code trusts these arrays, so every index in them is checked here."""
        if (method := archive.header["method"]) != METHOD:
            raise archive.refusal(f"this Cardhall does not know the method {quoted(method)}")
        tree = archive.array("tree", t.NODE, None).copy()
        archive.require(_is_sound(tree), "the betting tree is not a tree")
        centres = [archive.array(f"{name}_textures", np.uint8, None, None) for name in STREETS[1:]]
        textures = [1, *map(len, centres)]
        buckets = archive.array("flop_hands", np.uint8, None, None, None).shape[1]
        shapes = CardAbstraction.shapes(textures, buckets)
        arrays = {name: archive.array(name, np.uint8, *shape) for name, shape in shapes.items()}
        arrays["flops"] = arrays["flops"][:, _STORED_COLUMNS.argsort()]
        cards = CardAbstraction({name: array.copy() for name, array in arrays.items()})
        archive.require(cards.is_sound(), "the card buckets are out of range")
        return cls(tree, cards)


def stored_shares(shares: list[NDArray[np.uint8]]) -> Arrays:
    """Textures go last in a file, where their like entries pack best."""
    return {
        f"{street}_shares": np.ascontiguousarray(np.moveaxis(part, 0, -1))
        for street, part in zip(STREETS, shares, strict=True)
    }


def _is_sound(tree: t.Tree) -> bool:
    kinds, counts, streets = tree["kind"], tree["count"].astype(int), tree["street"]
    if not 1 < len(tree) <= t.MAX_NODES or not 0 < tree[0]["first"] < len(tree):
        return False
    roots = t.roots_of(tree)
    if np.any((roots["kind"] != t.BUTTON) | (roots["street"] != 0)):
        return False
    if len(roots) > 1 and not np.all(np.diff(roots["size"], prepend=0) > 0):
        return False
    deciding = kinds <= t.BUTTON
    rows = np.take(t.rows_by_street(tree), streets, mode="clip")
    checks = (
        (kinds >= 0) & (kinds <= t.SHOWDOWN) & (streets <= RIVER),
        np.where(deciding, (counts > 0) & (counts <= t.MAX_ACTIONS), counts == (kinds == t.DEAL)),
        ~deciding | (tree["row"] + counts <= rows),
        (tree["row"] >= 0) & (tree["row"] < len(tree)),
        (tree["first"] >= 0) & (tree["first"] + counts <= len(tree)),
        np.isfinite(tree["size"]) & np.isfinite(tree["stake"]),
    )
    if not np.all(checks):
        return False
    level, seen = np.arange(len(roots)), len(roots)
    for _ in range(t.MAX_DEPTH):
        parents = np.repeat(level, counts[level])
        places = np.arange(len(parents)) - np.repeat(
            counts[level].cumsum() - counts[level], counts[level]
        )
        level = tree["first"][parents] + places
        seen += len(level)
        dealt = kinds[parents] == t.DEAL
        if seen > len(tree) or np.any(streets[level] != streets[parents] + dealt):
            return False
        if np.any(dealt & (kinds[level] > t.BUTTON)):
            return False
    return seen == len(tree) and not len(level)
