"""Cardhall: an arena for card-game AI."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Names load on first use, which keeps Numba out of `cardhall --help`.
_HOMES = {
    "Card": "core.cards",
    "CardhallError": "core.errors",
    "Deck": "core.cards",
    "IllegalAction": "core.errors",
}
_MODULES = ("poker", "rl")

__all__ = [
    "Card",
    "CardhallError",
    "Deck",
    "IllegalAction",
]

if TYPE_CHECKING:
    from cardhall.core.cards import Card, Deck
    from cardhall.core.errors import CardhallError, IllegalAction
else:

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return import_module(f"cardhall.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'cardhall' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"cardhall.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted([*__all__, *_MODULES])
