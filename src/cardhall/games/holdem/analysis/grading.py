"""From what `best` makes of a hold'em decision to a grade."""

from collections.abc import Mapping
from typing import NamedTuple

from cardhall.games.holdem.analysis.action_values import Opinion, estimates
from cardhall.games.holdem.analysis.pot_odds import Odds
from cardhall.poker.ranges.combos import combo_index
from cardhall.poker_table.view import HoldemView

METHODS = {
    "solver": "The rest of a heads-up pot is solved, with the real bet among a few sizes. Both "
    "players are taken to hold what best would after this betting, the opponent with fewer bluffs "
    "and traps, and to play on perfectly; before the river, later streets are estimated. Against "
    "a weak opponent, a losing play may be right.",
    "best": "This is an estimate, not a solver. An action that best takes at least 1 time in 10 is "
    "good. Any other is valued as if opponents held about what best would, answered it as best "
    "does, and then checked down.",
    "pot odds": "This is arithmetic, not a solver. A call is weighed against a fold, as if "
    "opponents held the range that you gave and the hand were then checked down.",
}
USUAL = 0.1  # an action that `best` takes so often is good
_RARE = 0.02  # of the likeliest hand's weight
_SAME_SIZE = 1.5  # the ratio within which an estimate cannot tell two raises apart
# Shares of the pot after a call: a loss within the first is good, and past the second a mistake.
_MARGINS = {"solver": (0.02, 0.08), "best": (0.0, 0.15)}


class Assessment(NamedTuple):
    grade: str
    method: str
    best: str
    gain: float
    """In chips, over the best other action. Below 0, it is the loss."""


def _grade(method: str, loss: float, odds: Odds) -> str:
    good, close = (margin * odds.whole for margin in _MARGINS[method])
    return "good" if loss <= good else "close" if loss <= close else "mistake"


def by_solver(odds: Odds, share: float, found: Opinion, action: str) -> Assessment | None:
    if not found.values:
        return None
    fair = _fair_alternatives(odds.view, share, found, found.values)
    others = {each: value for each, value in fair.items() if each != action}
    best = max(others, key=others.__getitem__, default=action)
    gain, usual = found.values[action] - found.values[best], found.chances.get(action, 0) >= USUAL
    return Assessment("good" if usual else _grade("solver", -gain, odds), "solver", best, gain)


def by_best(odds: Odds, share: float, found: Opinion, action: str) -> Assessment:
    """An estimate alone never makes an action good, nor one that `best` plays a mistake."""
    view, chances = odds.view, found.chances
    usual = sum(chance for each, chance in chances.items() if _alike(view, each, action)) >= USUAL
    fair = _fair_alternatives(view, share, found, chances)
    others = {each: chance for each, chance in fair.items() if not _alike(view, each, action)}
    best = max(others, key=others.__getitem__, default=action)
    if usual or not others:
        return Assessment("good", "best", best, 0.0)
    values = estimates(odds, share, found.ranges, [action, best])
    gain = values[action] - values[best]
    grade = "mistake" if _grade("best", -gain, odds) == "mistake" else "close"
    return Assessment(grade, "best", best, gain)


def by_pot_odds(odds: Odds, share: float, action: str) -> Assessment:
    gain, other = odds.call_value(share), "call" if odds.view.to_call else "check"
    gain, other = (gain, "fold") if action == "call" else (-gain, other)
    return Assessment(odds.verdict(action, share), "pot odds", other, gain)


def _fair_alternatives(
    view: HoldemView, share: float, found: Opinion, actions: Mapping[str, float]
) -> Mapping[str, float]:
    """No bluff is asked of a hand that `best` would not hold here.

    Opponents who rule that hand out fold to it too readily, so the bluff only seems to gain.
    """
    own, (first, second) = found.ranges.get(view.seat or 0), view.hand
    if own is None or share >= 0.5 or own[combo_index(first.id, second.id)] > _RARE * own.max():
        return actions
    return {action: number for action, number in actions.items() if not _total(view, action)}


def _alike(view: HoldemView, first: str, second: str) -> bool:
    """Whether two actions are the same, or raises of about one size."""
    small, large = sorted(_total(view, action) for action in (first, second))
    return first == second or 0 < large <= _SAME_SIZE * small


def _total(view: HoldemView, action: str) -> int:
    """As much of a raise as can be called; 0 for any other action."""
    if action in ("fold", "check", "call"):
        return 0
    totals = [bet + stack for bet, stack in zip(view.bets, view.stacks, strict=True)]
    most = max(totals[seat] for seat in view.in_hand if seat != view.seat)
    return min(totals[view.seat or 0] if action == "allin" else int(action.split()[1]), most)
