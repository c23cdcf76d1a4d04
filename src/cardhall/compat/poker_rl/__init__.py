"""For programs written for poker_rl: its names, over Cardhall's hold'em and server."""

from cardhall.compat.poker_rl.agents import Client, DummyAgent, LimpAgent
from cardhall.compat.poker_rl.cards import Card, Deck, combine_decks, rank_hand
from cardhall.compat.poker_rl.logic import as_bot
from cardhall.compat.poker_rl.server import Server
from cardhall.compat.poker_rl.table import TexasHoldEm, TexasHoldem

__all__ = [
    "Card",
    "Client",
    "Deck",
    "DummyAgent",
    "LimpAgent",
    "Server",
    "TexasHoldEm",
    "TexasHoldem",
    "as_bot",
    "combine_decks",
    "rank_hand",
]
