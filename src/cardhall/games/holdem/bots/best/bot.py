"""The bot `best`, and its advice."""

from typing import TYPE_CHECKING, NamedTuple

from cardhall.bots.generic.mixed import MixedBot
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.games.holdem.bots.best.policies import BALANCED, OWN
from cardhall.games.holdem.bots.best.tracking import Style, action_values, follow, looked_up
from cardhall.games.holdem.bots.search.menus import EFFORTS
from cardhall.games.holdem.bots.spots import Mix, board_of, spot_of
from cardhall.games.holdem.bots.vectors import Vector
from cardhall.poker.ranges.combos import COMBO_INDEX
from cardhall.support.archive import file_digest
from cardhall.support.errors import CardhallError, quoted, whole_number

if TYPE_CHECKING:
    from cardhall.games.holdem.bots.equity import EquityBot

USUAL_EFFORT = 1
_REVISION = 3  # raise it when the play changes, so that no run or ladder mixes two bots


class Advice(NamedTuple):
    """What `best` makes of a decision."""

    chances: dict[str, float]
    """How often it takes each action that it weighed."""
    values: dict[str, float] | None
    """What each is worth, in chips over folding. None where it did not search."""
    ranges: dict[int, Vector]
    """The weights of the 1,326 hands for each seat still in, from the public actions alone."""


class BestBot(MixedBot):
    """`effort` is 0 for no search, and up to 3 to search earlier and wider.

    With `balanced` it expects every opponent to play well, and none by thresholds.
    """

    def __init__(
        self, *, effort: int = USUAL_EFFORT, balanced: bool = False, seed: int | None = None
    ) -> None:
        if balanced not in (True, False):
            raise CardhallError(f"balanced must be true or false, not {quoted(balanced)}")
        self._style = Style(whole_number("effort", effort, 0, max(EFFORTS)), bool(balanced))
        files = BALANCED if balanced else BALANCED | OWN
        policies = ", ".join(f"{name} {file_digest(path)}" for name, path in files.items())
        super().__init__(f"{policies}, search {_REVISION} at effort {self._style.effort}", seed)

    def range_probabilities(self, view: View) -> Mix:
        """`probabilities` for every combination at once. The caller must not change it."""
        spot, board = spot_of(view), board_of(view)
        return looked_up(spot, board, self._style) or follow(spot, board, self._style).mix

    def probabilities(self, view: View) -> dict[str, float]:
        chances = _for_the_hand(self.range_probabilities(view), view)
        return {action: min(chance, 1.0) for action, chance in chances.items() if chance}

    def advise(self, view: View, *, also: str | None = None) -> Advice:
        """`also` is a legal action to value too, such as the bet that was really made."""
        step = follow(spot_of(view), board_of(view), self._style)
        by_hand = action_values(step, self._style, also)
        values = _for_the_hand(by_hand, view) if by_hand else None
        if values and also and also not in values:  # more than can be called, or a needless fold
            values[also] = values[view.legal[-1]] if step.spot.size_of(also) else 0.0
        return Advice(_for_the_hand(step.mix, view), values, step.ranges)

    def explain(self, view: View) -> str:
        """Its mix of actions, and their values where it searched."""
        chances, values, _ = self.advise(view)
        width = max(map(len, chances))
        lines = ["How often best plays each" + (", and its worth over folding:" if values else ":")]
        for action, chance in chances.items():
            worth = f"  {round(values[action], 1) + 0:+9,.1f} chips" if values else ""
            lines += [f"  {action:<{width}}  {chance:4.0%}{worth}"] * bool(values or chance > 0.005)
        return "\n".join(lines)


def _for_the_hand(by_hand: Mix, view: View) -> dict[str, float]:
    hand = COMBO_INDEX[view.read("hole")[view.seat or 0]]
    return {action: float(numbers[hand]) for action, numbers in by_hand.items()}


def make_best(
    *, game: Game, effort: int = USUAL_EFFORT, balanced: bool = False, seed: int | None = None
) -> "BestBot | EquityBot":
    """A spread game has no all-in, which the strategies and the search rely on."""
    bot = BestBot(effort=effort, balanced=balanced, seed=seed)
    if game.options["betting"] != "spread":
        return bot
    from cardhall.games.holdem.bots.equity import EquityBot

    stand_in = EquityBot()
    stand_in.resolved = "equity"  # type: ignore[attr-defined]
    return stand_in
