"""What an action says about the hand that took it.

Where a solver or a trained strategy has an opinion, an opponent is read mostly by that. The rest
of the reading, and all of it on other lines, is that of `toy_game`.
"""

import numpy as np

from cardhall.games.holdem.bots.spots import BettingSpot, Mix, odds_of_smaller
from cardhall.games.holdem.bots.toy_game import LOOSE_CROWD, USUAL_SIZE, toy_chances
from cardhall.poker.ranges.board_strength import (
    LEVELS,
    places_in_range,
    places_of_levels,
    strength_levels,
)
from cardhall.poker.ranges.combos import COMBOS
from cardhall.poker.vectors import Vector, above, board_mask

LOOSE_SHARE = 0.3
"""At a larger table, the chance that a seat is a loose player, before it has acted."""
_LOOSE_SHARES = (0.1, 0.8)  # a few actions never settle what kind of player took them
_LIMPS = 0.3  # how often a sound player calls the big blind with a hand that it plays
# Before the flop, each raise makes a player so many times as choosy to raise again, and to call.
_RERAISES, _CALLS = 4.0, 2.0

# Any hand of an opponent may take any action: this often, less if it risks much, and besides that
# this share as often as the range as a whole does.
_SURPRISE, _DISGUISE = 0.01, 0.04
_OWN_SURPRISE, _OWN_DISGUISE = (
    1e-4,
    0.03,
)  # a person who asks for a hint may hold what `best` would not
_BESIDE_ERRORS = 0.25  # of both, where the preflop solver has allowed for errors itself
_BY_STRENGTH = 0.35  # how often an opponent neither bluffs nor traps
_OFF_THE_TREE = 0.03  # how often it takes a line of the toy game, whatever the solver thinks
_BLUR = 0.15  # the share of a range over which one action gives way to the next


def own_likelihood(spot: BettingSpot, mix: Mix, action: str, weights: Vector) -> Vector:
    """How readily `best` takes the action with each hand, as others may think."""
    chances = _chances(spot, mix, action)
    likely: Vector = chances + _OWN_DISGUISE * (weights @ chances) + _OWN_SURPRISE
    return likely


def partly_by_strength(
    spot: BettingSpot, mix: Mix, action: str, weights: Vector, board: tuple[int, ...]
) -> Vector:
    """The action's chances for an opponent who acts as often as `mix`, but at times more simply."""
    chances, places = _chances(spot, mix, action), places_in_range(weights, board_mask(board))
    folding, passive = (float(weights @ mix[a]) if a in mix else 0 for a in ("fold", spot.passive))
    raising = _above(places, folding + passive)
    plain = raising if spot.size_of(action) else np.maximum(_above(places, folding) - raising, 0)
    plain = plain * (weights @ chances) / (weights @ plain + 1e-12)
    blend: Vector = chances + _BY_STRENGTH * (plain - chances)
    return blend


def rival_likelihood(
    spot: BettingSpot, chances: Vector | None, action: str, weights: Vector, board: tuple[int, ...]
) -> Vector:
    """How readily an opponent with the range `weights` takes it. `chances` is a solver's view."""
    rivals = len(spot.in_hand) - 1
    if chances is None and not board:
        limps = action == "call" and spot.view.read("bet_count") == 1
        chances = _among_all_hands(spot, action, board, rivals) * (_LIMPS if limps else 1)
    levels = strength_levels(board_mask(board))
    stronger = 1 - places_of_levels(weights, levels)
    by_toy_game = _toy_game(spot, action, stronger, rivals)[levels]
    if chances is None:
        return by_toy_game
    risk = spot.size_of(action) or _size_faced(spot) / 3
    floor = _SURPRISE / (1 + risk) ** 2 + _DISGUISE * (weights @ chances)
    if not board and len(spot.first.in_hand) > 2:
        floor *= _BESIDE_ERRORS
    likely: Vector = chances + _OFF_THE_TREE * by_toy_game + floor
    return likely


def with_loose_players(
    likely: Vector,
    share: float,
    spot: BettingSpot,
    action: str,
    weights: Vector,
    board: tuple[int, ...],
) -> tuple[Vector, float]:
    """A rival's likelihood if it is a loose player with the chance `share`; that chance after.

    Self-play seldom limps or sees a flop four ways, so its ranges there would be far too narrow.
    """
    loose = share * _among_all_hands(spot, action, board, (len(spot.in_hand) - 1) ** LOOSE_CROWD)
    likely = (1 - share) * likely + loose
    return likely, float(np.clip(weights @ loose / (weights @ likely), *_LOOSE_SHARES))


def _among_all_hands(
    spot: BettingSpot, action: str, board: tuple[int, ...], rivals: float
) -> Vector:
    """The toy game's chances, for a player who weighs a hand against all hands."""
    stronger, raises = 1 - (np.arange(LEVELS) + 0.5) / LEVELS, spot.view.read("bet_count") - 1
    if not board and spot.size_of(action):
        stronger = stronger * _RERAISES**raises
    elif not board and raises > 1:
        stronger = stronger * _CALLS ** (raises - 1)
    chances: Vector = _toy_game(spot, action, stronger, rivals)[strength_levels(board_mask(board))]
    return chances


def _toy_game(spot: BettingSpot, action: str, stronger: Vector, rivals: float) -> Vector:
    size = spot.size_of(action)
    raising, staying = toy_chances.py_func(  # type: ignore[attr-defined]
        stronger, spot.street, rivals, _size_faced(spot), size or USUAL_SIZE
    )
    chances: Vector = raising if size else (1 - raising * bool(spot.most)) * staying
    return chances


def _size_faced(spot: BettingSpot) -> float:
    """What a call costs, as a share of the pot without the bets that it answers."""
    own = spot.bets[spot.seat]
    before = spot.pot - sum(max(bet - own, 0) for bet in spot.bets)
    return spot.to_call / max(before, spot.first.pot)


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
