"""The bot `best`, and its advice."""

from typing import TYPE_CHECKING

from cardhall.bots.generic.mixed import MixedBot
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.games.holdem.bots.best.advice import USUAL_EFFORT, Advice, advise, for_the_hand
from cardhall.games.holdem.bots.best.tracking import follow, looked_up
from cardhall.games.holdem.bots.blueprint.bot import SHIPPED
from cardhall.games.holdem.bots.search.menus import EFFORTS
from cardhall.games.holdem.bots.spots import Mix, board_of, spot_of
from cardhall.poker.charts.matchups import MODEL_FILE
from cardhall.support.archive import file_digest
from cardhall.support.errors import whole_number
from cardhall.support.tables import text_table

if TYPE_CHECKING:
    from cardhall.games.holdem.bots.equity import EquityBot

_REVISION = 9  # raise it when the play changes, so that no run or ladder mixes two bots


class BestBot(MixedBot):
    """`effort` is 0 for the quickest search, and up to 3 to search earlier and wider."""

    def __init__(self, *, effort: int = USUAL_EFFORT, seed: int | None = None) -> None:
        self._effort = whole_number("effort", effort, 0, max(EFFORTS))
        policies = f"blueprint {file_digest(SHIPPED)}, preflop {file_digest(MODEL_FILE)}"
        super().__init__(f"{policies}, search {_REVISION} at effort {self._effort}", seed)

    def range_probabilities(self, view: View) -> Mix:
        """`probabilities` for every combination at once. The caller must not change it."""
        spot, board = spot_of(view), board_of(view)
        return looked_up(spot, board, self._effort) or follow(spot, board, self._effort).mix

    def probabilities(self, view: View) -> dict[str, float]:
        chances = for_the_hand(self.range_probabilities(view), view)
        return {action: min(chance, 1.0) for action, chance in chances.items() if chance}

    def advise(self, view: View, *, also: str | None = None) -> Advice:
        """`also` is a legal action to value too, such as the bet that was really made."""
        return advise(view, also=also, effort=self._effort)

    def explain(self, view: View) -> str:
        """Its mix of actions, and their values."""
        chances, values, _ = self.advise(view)
        rows = [[a, f"{chances[a]:.0%}", f"{values[a]:+z,.1f} chips"] for a in chances]
        return f"How often best plays each, and its worth over folding:\n{text_table(rows)}"


def make_best(
    *, game: Game, effort: int = USUAL_EFFORT, seed: int | None = None
) -> "BestBot | EquityBot":
    """A spread game has no all-in, which the strategies and the search rely on."""
    bot = BestBot(effort=effort, seed=seed)
    if game.options["betting"] != "spread":
        return bot
    from cardhall.games.holdem.bots.equity import EquityBot

    stand_in = EquityBot()
    stand_in.resolved = "equity"  # type: ignore[attr-defined]
    return stand_in
