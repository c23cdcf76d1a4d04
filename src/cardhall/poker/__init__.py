"""Hand evaluation, ranges, equity and odds."""

from importlib import import_module
from typing import TYPE_CHECKING

# Names load on first use: the hold'em rules need only `scoring`.
_HOMES = {
    "CATEGORIES": "categories",
    "Hand": "hands",
    "evaluate": "hands",
    "evaluate_many": "bulk",
}

__all__ = ["CATEGORIES", "Hand", "evaluate", "evaluate_many"]

if TYPE_CHECKING:
    from cardhall.poker.bulk import evaluate_many
    from cardhall.poker.categories import CATEGORIES
    from cardhall.poker.hands import Hand, evaluate
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'cardhall.poker' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"cardhall.poker.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
