"""What an action says about the hand that took it."""

import functools

import numpy as np

from cardhall.games.holdem.bots import threshold_players as tp
from cardhall.games.holdem.bots.blueprint.buckets import STARTING_BUCKETS
from cardhall.games.holdem.bots.blueprint.matchups import starting_strengths
from cardhall.games.holdem.bots.search.hand_classes import hand_classes
from cardhall.games.holdem.bots.spots import Mix, Spot, odds_of_smaller
from cardhall.games.holdem.bots.vectors import Vector, above, padded
from cardhall.poker.ranges.combos import COMBOS

# Any hand of an opponent may take any action: this often, less for a large bet, and besides that
# this share as often as the range as a whole does.
_SURPRISE, _DISGUISE = 0.01, 0.04
_OWN_SURPRISE = 1e-4  # a person who asks for a hint may hold what `best` would not
_BY_STRENGTH = 0.35  # how often an opponent neither bluffs nor traps
_BLUR = 0.15  # the share of a range over which one action gives way to the next
_PLAYERS = tp.players(16)
_SHARES = (0.1, 0.8)  # a few actions never settle what kind of player took them
_USUAL_SIZE = 1.3  # of the pot: threshold players seldom bet more


def own_likelihood(spot: Spot, mix: Mix, action: str) -> Vector:
    """How readily `best` takes the action with each hand."""
    return _chances(spot, mix, action) + _OWN_SURPRISE


def rival_likelihood(
    spot: Spot, mix: Mix, action: str, weights: Vector, board: tuple[int, ...]
) -> Vector:
    """The same for an opponent with the range `weights`, who may play otherwise."""
    chances, size = _chances(spot, mix, action), spot.size_of(action)
    usual = float(weights @ chances)
    folding, passive = (float(weights @ mix[a]) if a in mix else 0 for a in ("fold", spot.passive))
    places = _places(weights, board)
    raising = _above(places, folding + passive)
    plain = raising if size else np.maximum(_above(places, folding) - raising, 0)
    plain = plain * usual / (weights @ plain + 1e-12)
    likely: Vector = chances + _BY_STRENGTH * (plain - chances)
    return likely + _SURPRISE / (1 + size) ** 2 + _DISGUISE * usual


def with_threshold_players(
    likely: Vector, share: float, spot: Spot, action: str, weights: Vector, board: tuple[int, ...]
) -> tuple[Vector, float]:
    """A rival's likelihood if it is a threshold player with the chance `share`; that chance after.

    Self-play seldom limps or sees a flop four ways, so its ranges there are far too narrow.
    """
    theirs = share * _by_thresholds(spot, action, board)
    likely = (1 - share) * likely + theirs
    return likely, float(np.clip(weights @ theirs / (weights @ likely), *_SHARES))


def _by_thresholds(spot: Spot, action: str, board: tuple[int, ...]) -> Vector:
    """How readily they call, or raise by any amount."""
    size, raises = spot.size_of(action), max(spot.view.read("bet_count") - (not board), 0)
    equities, places = _equities(board)
    sizes = np.array([-1.0, 0.0, 1.0 if spot.most else np.inf])
    chances = np.zeros((len(_PLAYERS), len(sizes), len(equities)), np.float32)
    stage = tp.AFTER_THE_FLOP if board else tp.LARGER_TABLE
    for habits, each in zip(_PLAYERS[:, stage], chances, strict=True):
        tp.choose(habits, equities, len(equities), spot.view.pot_odds, raises, sizes, each)
    taken: Vector = chances[:, 2 if size else 1].mean(0)[places]
    return taken / max(size / _USUAL_SIZE, 1) ** 2


@functools.lru_cache(16)
def _equities(board: tuple[int, ...]) -> tuple[Vector, Vector]:
    """Against a random hand, by class; and each hand's class."""
    if board:
        return hand_classes(board).equities(), hand_classes(board).of_hand
    strengths = starting_strengths().astype(np.float32)
    return np.resize(strengths, padded(len(strengths))), STARTING_BUCKETS


def _chances(spot: Spot, mix: Mix, action: str) -> Vector:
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


@functools.lru_cache(64)
def _ranks(board: tuple[int, ...]) -> Vector:
    """From 0 for the weakest hands. The mean square of a hand's strength gives draws their due."""
    if board:
        classes = hand_classes(board)
        beaten = classes.beaten(classes.total(np.ones(COMBOS)))
        merit = classes.mean(beaten**2)[classes.of_hand]
    else:
        merit = starting_strengths()[STARTING_BUCKETS]
    ranks: Vector = np.unique(merit, return_inverse=True)[1]
    return ranks


def _places(weights: Vector, board: tuple[int, ...]) -> Vector:
    """The share of the range that is weaker than each hand. Equals count half."""
    by_rank = np.bincount(_ranks(board), weights)
    places: Vector = (by_rank.cumsum() - by_rank / 2)[_ranks(board)]
    return places


def _above(places: Vector, share: float) -> Vector:
    """The blur narrows near either end, so that it stays within the range."""
    part: Vector = above(places, share, max(min(_BLUR, 2 * share, 2 - 2 * share), 1e-6))
    return part
