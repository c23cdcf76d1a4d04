"""Moved to `poker.charts`."""

from cardhall.poker.charts.matchups import preflop_equities

__all__ = ["preflop_equities"]
