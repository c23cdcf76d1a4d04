"""The bots that play a learned network: alone, or guiding a search."""

from cardhall.bots.generic.mixed import MixedBot
from cardhall.core.view import View
from cardhall.search.learning.declared import new_notes
from cardhall.search.learning.guided import GuidedSearch
from cardhall.search.learning.trained import Network
from cardhall.support.errors import whole_number
from cardhall.support.seeds import checked_seed
from cardhall.support.tables import text_table
from cardhall.tricks.race import MoveValue

_WORLDS = 400


class NetworkBot(MixedBot):
    def __init__(self, network: Network, resolved: str, seed: int | None) -> None:
        super().__init__(resolved, seed)
        self._network, self._notes = network, new_notes(network.game)

    def probabilities(self, view: View) -> dict[str, float]:
        menu = view.game.menu(bytes(view))
        self._network.score(view, self._notes)
        chances = self._notes["chances"][: len(menu)].tolist()
        return {action: chance for action, chance in zip(menu, chances, strict=True) if chance}


class SearchingBot:
    """It keeps nothing between moves. With a seed, equal views give equal actions."""

    def __init__(
        self, network: Network, resolved: str, seed: int | None, worlds: int | None
    ) -> None:
        self._network, self._seed = network, None if seed is None else checked_seed(seed)
        self._worlds = _WORLDS if worlds is None else whole_number("worlds", worlds, 1, 1_000_000)
        self._notes = new_notes(network.game), new_notes(network.game)
        self.resolved = f"{resolved}, search=true, worlds={self._worlds}"

    def race(self, view: View, seed: int | None) -> GuidedSearch:
        return GuidedSearch(self._network, view, *self._notes, seed)

    def move_values(self, view: View) -> list[MoveValue]:
        return self.race(view, self._seed).values(self._worlds)

    def act(self, view: View) -> str:
        menu = view.game.menu(bytes(view))
        return menu[0] if len(menu) == 1 else self.move_values(view)[0].action

    def explain(self, view: View) -> str:
        """What each move is worth, for a person."""
        scale, rows = view.game.unit_scale, [("action", view.game.unit, "worlds")]
        for move in self.move_values(view):
            rows.append((move.action, f"{move.value * scale:+.2f}", f"{move.worlds:,}"))
        return text_table(rows)
