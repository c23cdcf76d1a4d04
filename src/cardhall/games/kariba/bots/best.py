"""Kariba's `best`: it tries each move in the same likely worlds, and plays three rounds on.

At the end little is hidden, and the tree search finds the exact line.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.bots.generic.ismcts import SearchBot
from cardhall.bots.generic.network import SearchingBot
from cardhall.core.view import View
from cardhall.games.kariba.bots.beliefs import weigh_worlds
from cardhall.search.learning.declared import own_notes
from cardhall.search.learning.guided import GuidedSearch
from cardhall.search.learning.trained import shipped_network
from cardhall.tricks.race import Floats

WORLDS = 768
ENDGAME_PILE, _ENDGAME_SIMS = 2, 20_000
POLICY = Path(__file__).with_name("best.policy")


class KaribaSearch(GuidedSearch):
    def __init__(self, view: View, seed: int | None) -> None:
        super().__init__(shipped_network(POLICY, type(view.game)), view, seed)

    def worlds(self, size: int) -> tuple[NDArray[Any], Floats]:
        worlds, shares = np.empty(size, self.game.layout.dtype), np.empty(size)
        scorer = (self.network.weights, own_notes(self.game)[0])
        weigh_worlds(self.position, self.events, worlds, shares, *scorer, self.rng)
        return worlds, shares


class BestBot(SearchingBot):
    def __init__(self, seed: int | None, worlds: int) -> None:
        super().__init__(KaribaSearch, "best, revision 2", seed, worlds)
        self._endgame = SearchBot(sims=_ENDGAME_SIMS, seed=seed, branch_on_hands=True)

    def act(self, view: View) -> str:
        return self._endgame.act(view) if view.pile <= ENDGAME_PILE else super().act(view)


def make_best(*, worlds: int = WORLDS, seed: int | None = None) -> BestBot:
    return BestBot(seed, worlds)
