"""What an action says about the hand that took it."""

import numpy as np

from cardhall.games.holdem.bots.best.loose_players import loose_likelihood
from cardhall.games.holdem.bots.spots import BettingSpot, Mix, odds_of_smaller
from cardhall.games.holdem.bots.vectors import Vector, above, board_mask
from cardhall.poker.ranges.board_strength import places_in_range
from cardhall.poker.ranges.combos import COMBOS

LOOSE_SHARE = 0.3
"""At a larger table, the chance that a seat is a loose player, before it has acted."""
# Any hand of an opponent may take any action: this often, less for a large bet, and besides that
# this share as often as the range as a whole does.
_SURPRISE, _DISGUISE = 0.01, 0.04
_OWN_SURPRISE = 1e-4  # a person who asks for a hint may hold what `best` would not
_BY_STRENGTH = 0.35  # how often an opponent neither bluffs nor traps
_BLUR = 0.15  # the share of a range over which one action gives way to the next
_SHARES = (0.1, 0.8)  # a few actions never settle what kind of player took them


def own_likelihood(spot: BettingSpot, mix: Mix, action: str) -> Vector:
    """How readily `best` takes the action with each hand."""
    return _chances(spot, mix, action) + _OWN_SURPRISE


def rival_likelihood(
    spot: BettingSpot, mix: Mix, action: str, weights: Vector, board: tuple[int, ...]
) -> Vector:
    """The same for an opponent with the range `weights`, who may play otherwise."""
    chances, size = _chances(spot, mix, action), spot.size_of(action)
    usual = float(weights @ chances)
    folding, passive = (float(weights @ mix[a]) if a in mix else 0 for a in ("fold", spot.passive))
    places = places_in_range(weights, board_mask(board))
    raising = _above(places, folding + passive)
    plain = raising if size else np.maximum(_above(places, folding) - raising, 0)
    plain = plain * usual / (weights @ plain + 1e-12)
    likely: Vector = chances + _BY_STRENGTH * (plain - chances)
    return likely + _SURPRISE / (1 + size) ** 2 + _DISGUISE * usual


def with_loose_players(
    likely: Vector,
    share: float,
    spot: BettingSpot,
    action: str,
    weights: Vector,
    board: tuple[int, ...],
) -> tuple[Vector, float]:
    """A rival's likelihood if it is a loose player with the chance `share`; that chance after."""
    theirs = share * loose_likelihood(spot, action, board)
    likely = (1 - share) * likely + theirs
    return likely, float(np.clip(weights @ theirs / (weights @ likely), *_SHARES))


def _chances(spot: BettingSpot, mix: Mix, action: str) -> Vector:
    """A size off the menu is read as its neighbours."""
    if action in mix:
        return mix[action]
    size = spot.size_of(action)
    sizes = {spot.size_of(each): chances for each, chances in mix.items() if each != "fold"}
    smaller = max((each for each in sizes if 0 < each <= size), default=0.0)
    larger = min((each for each in sizes if each >= size), default=smaller)
    if not 0 < smaller < larger:
        return sizes.get(larger, np.ones(COMBOS))
    odds = odds_of_smaller(smaller, size, larger)
    return odds * sizes[smaller] + (1 - odds) * sizes[larger]


def _above(places: Vector, share: float) -> Vector:
    """The blur narrows near either end, so that it stays within the range."""
    part: Vector = above(places, share, max(min(_BLUR, 2 * share, 2 - 2 * share), 1e-6))
    return part
