"""The bots that play a learned network: alone, or guiding a search."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cardhall.core.view import View
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import STREAM, stream_bytes
from cardhall.search.learning import network as net
from cardhall.search.learning.declared import own_notes
from cardhall.search.learning.guided import GuidedSearch
from cardhall.search.learning.trained import Network, events_of, score_view
from cardhall.support.errors import whole_number
from cardhall.support.seeds import checked_seed
from cardhall.support.tables import text_table
from cardhall.tricks.race import MoveValue


class NetworkBot:
    """Among compiled bots it plays in their loop, and draws from its `stream` in the same way."""

    def __init__(self, network: Network, resolved: str, seed: int | None) -> None:
        self.network, self.resolved = network, resolved
        self.stream = stream_bytes(seed, "policy")
        self._rng = np.frombuffer(self.stream, STREAM)[0]

    def probabilities(self, view: View) -> dict[str, float]:
        menu, scores = view.game.menu(bytes(view)), self.network.scores(view)
        if not self.network.mixed:
            return {menu[int(scores.argmax())]: 1.0}
        odds = np.exp(scores) * (scores > net.LOWEST_SCORE)
        chances = (odds / odds.sum()).tolist()
        return {action: chance for action, chance in zip(menu, chances, strict=True) if chance}

    def act(self, view: View) -> str:
        scorer = (self.network.weights, own_notes(view.game)[0])
        move = _choose(view.position(), events_of(view), *scorer, self.network.mixed, self._rng)
        return view.game.menu(bytes(view))[move]


@compiled
def _choose(
    seen: Record, events: Any, weights: Any, notes: Record, mixed: bool, rng: Record
) -> int:
    return net.choose_move(notes, score_view(seen, events, weights, notes), mixed, rng)


class SearchingBot:
    """It keeps nothing between moves. With a seed, equal views give equal actions."""

    def __init__(
        self,
        search: Callable[[View, int | None], GuidedSearch],
        name: str,
        seed: int | None,
        worlds: int,
    ) -> None:
        self.search, self.seed = search, None if seed is None else checked_seed(seed)
        self.worlds = whole_number("worlds", worlds, 1, 1_000_000)
        self.resolved = f"{name}, worlds={self.worlds}"

    def move_values(self, view: View) -> list[MoveValue]:
        """Each move with the payoff that it is expected to bring, the best first."""
        return self.search(view, self.seed).values(self.worlds)

    def act(self, view: View) -> str:
        menu = view.game.menu(bytes(view))
        return menu[0] if len(menu) == 1 else self.move_values(view)[0].action

    def explain(self, view: View) -> str:
        """What each move is worth, for a person."""
        scale, rows = view.game.unit_scale, [("action", view.game.unit, "worlds")]
        for move in self.move_values(view):
            rows.append((move.action, f"{move.value * scale:+.2f}", f"{move.worlds:,}"))
        return text_table(rows)
