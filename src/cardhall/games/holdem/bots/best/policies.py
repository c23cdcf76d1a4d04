"""The trained strategies that `best` plays, and the share of threshold players that it expects.

The balanced ones come from self-play alone. They are also how it reads its opponents.
"""

import functools
from pathlib import Path

import numpy as np

from cardhall.games.holdem.bots import threshold_players as tp
from cardhall.games.holdem.bots.blueprint import bot as blueprint
from cardhall.games.holdem.bots.blueprint.strategy import Strategy
from cardhall.games.holdem.bots.blueprint.translation import depth_of
from cardhall.games.holdem.bots.preflop import strategy as preflop
from cardhall.games.holdem.bots.spots import Mix, Spot
from cardhall.support.archive import read_archive

BALANCED = {"blueprint": blueprint.SHIPPED, "preflop": preflop.SHIPPED}
_HEADS_UP = ("best-short", "best-deep")
OWN = {name: Path(__file__).with_name(f"{name}.policy") for name in (*_HEADS_UP, "best-preflop")}
# As the blueprints were trained.
_SHARE_BY_DEPTH = {7: 0, 10: tp.SHARE_SHORT, 50: tp.SHARE_SHORT, 100: tp.SHARE_DEEP, 300: 0}


def has_blueprint(spot: Spot) -> bool:
    return len(spot.first.in_hand) == 2 and spot.view.betting == "no-limit"


@functools.cache
def heads_up(balanced: bool) -> Strategy:
    own = [] if balanced else [read_archive(OWN[name], "policy") for name in _HEADS_UP]
    return blueprint.shipped_blueprint().overlaid(own)


@functools.cache
def _larger_tables(balanced: bool) -> preflop.PreflopStrategy:
    path = BALANCED["preflop"] if balanced else OWN["best-preflop"]
    return preflop.PreflopStrategy(read_archive(path, "policy"))


@functools.lru_cache(1024)
def before_the_flop(spot: Spot, balanced: bool) -> Mix:
    if len(spot.first.in_hand) == 2:
        return heads_up(balanced).mix(spot, ())
    return _larger_tables(balanced).mix(spot)


def heads_up_share(spot: Spot) -> float:
    """The share of threshold players that a search expects, unless it is balanced."""
    if not has_blueprint(spot):
        return tp.SHARE_SHORT
    depths, shares = zip(*_SHARE_BY_DEPTH.items(), strict=True)
    return float(np.interp(np.log(depth_of(spot.first)), np.log(depths), shares))
