"""Hand evaluation, ranges, equity and odds."""

from importlib import import_module
from typing import TYPE_CHECKING

# Names load on first use: the hold'em rules need only `scoring`.
_HOMES = {
    "CATEGORIES": "categories",
    "STARTING_HANDS": "starting_hands",
    "Equity": "results",
    "Hand": "hands",
    "PotOdds": "odds",
    "Range": "ranges",
    "chances": "draws",
    "chen": "ranges",
    "equity": "calculator",
    "evaluate": "hands",
    "evaluate_many": "bulk",
    "outs": "draws",
}

__all__ = [
    "CATEGORIES",
    "STARTING_HANDS",
    "Equity",
    "Hand",
    "PotOdds",
    "Range",
    "chances",
    "chen",
    "equity",
    "evaluate",
    "evaluate_many",
    "outs",
]

if TYPE_CHECKING:
    from cardhall.poker.bulk import evaluate_many
    from cardhall.poker.calculator import equity
    from cardhall.poker.categories import CATEGORIES
    from cardhall.poker.draws import chances, outs
    from cardhall.poker.hands import Hand, evaluate
    from cardhall.poker.odds import PotOdds
    from cardhall.poker.ranges import Range, chen
    from cardhall.poker.results import Equity
    from cardhall.poker.starting_hands import STARTING_HANDS
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'cardhall.poker' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"cardhall.poker.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
