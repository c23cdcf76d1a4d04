"""For programs written for kariba_moismcts."""

from cardhall.compat.kariba.game import Kariba
from cardhall.compat.kariba.play import interactive_game, moismcts
from cardhall.compat.kariba.simulators import Node, Simulators

__all__ = ["Kariba", "Node", "Simulators", "interactive_game", "moismcts"]
