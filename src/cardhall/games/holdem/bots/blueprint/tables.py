"""A policy's stored numbers, looked up by a node of its tree."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.games.holdem.bots.blueprint.buckets import Bucketed
from cardhall.games.holdem.bots.blueprint.model import Model
from cardhall.games.holdem.bots.blueprint.tree import BUTTON, numbered_deals
from cardhall.support.archive import Archive


class BlueprintTables:
    def __init__(self, archive: Archive, model: Model) -> None:
        self.tree, self._shares = model.tree, model.read_shares(archive)
        deals = numbered_deals(model.tree) if "values" in archive.arrays else model.tree[:0]
        self._deal_before = dict(zip(deals["first"].tolist(), deals["row"].tolist(), strict=True))
        if len(deals):
            self._values = archive.array("values", np.uint8, *model.values_shape())

    def chances(self, index: int, streets: list[Bucketed], hands: NDArray[Any]) -> NDArray[Any]:
        """By action and hand."""
        node = self.tree[index]
        if node["kind"] > BUTTON:
            return np.ones((1, len(hands)))
        texture, buckets = streets[node["street"]]
        rows = self._shares[node["street"]][texture, node["row"] : node["row"] + node["count"]]
        shares = rows[:, np.minimum(buckets[hands], rows.shape[1] - 1)].astype(float)
        # Where training never came, check or call.
        passive = int(node["count"] > 1 and self.tree[node["first"]]["size"] < 0)
        shares[passive] += ~shares.any(0)
        chances: NDArray[Any] = shares / shares.sum(0)
        return chances

    def values(self, index: int) -> NDArray[np.uint8] | None:
        """By texture, seat and bucket, if the node starts a flop or a turn."""
        return self._values[self._deal_before[index]] if index in self._deal_before else None
