"""The trained strategies that `best` plays, and reads its opponents by."""

import functools

from cardhall.games.holdem.bots.blueprint import bot as blueprint
from cardhall.games.holdem.bots.preflop import strategy as preflop
from cardhall.games.holdem.bots.spots import BettingSpot, Mix
from cardhall.support.archive import read_archive

SHIPPED = {"blueprint": blueprint.SHIPPED, "preflop": preflop.SHIPPED}


def has_blueprint(spot: BettingSpot) -> bool:
    return len(spot.first.in_hand) == 2 and spot.view.betting == "no-limit"


@functools.cache
def _larger_tables() -> preflop.PreflopStrategy:
    return preflop.PreflopStrategy(read_archive(SHIPPED["preflop"], "policy"))


@functools.lru_cache(1024)
def preflop_mix(spot: BettingSpot) -> Mix:
    if len(spot.first.in_hand) == 2:
        return blueprint.shipped_blueprint().mix(spot, ())
    return _larger_tables().mix(spot)
