"""Advice on a hold'em position, for the browser and the terminal."""

from collections.abc import Callable
from typing import Any

from cardhall import poker
from cardhall.core.game import Game
from cardhall.games.holdem.bots.assumed_ranges import assumed_ranges
from cardhall.games.holdem.bots.best.bot import BestBot, make_best
from cardhall.poker.ranges.range import range_of
from cardhall.poker_table.view import HoldemView

_TRIALS = 20_000


def odds_insight(view: HoldemView) -> dict[str, Any]:
    """The hand's equity, its outs and the pot odds."""
    assumed = assumed_ranges(view)
    ranges = {seat: range_of(each.weights, "assumed") for seat, each in assumed.items()}
    hand, board = view.hand, view.board
    drawing = len(board) in (3, 4)
    return {
        "kind": "odds",
        "equity": view.equity(ranges, trials=_TRIALS),
        "against_random": view.equity(trials=_TRIALS),
        "opponents": len(view.in_hand) - 1,
        "to_call": view.to_call,
        "pot_odds": view.pot_odds,
        "made": poker.evaluate(hand + board).description if board else None,
        "outs": list(map(str, poker.outs(hand, board=board))) if drawing else [],
    }


def table_insight(view: HoldemView) -> dict[str, Any]:
    """The odds, and under `best` that bot's actions with their chances and values."""
    bot = make_best(game=view.game)
    chances, values = (
        bot.advise(view)[:2] if isinstance(bot, BestBot) else ({bot.act(view): 1}, None)
    )
    actions = [
        {"action": action, "chance": chance, "value": values and values[action]}
        for action, chance in chances.items()
        if values or chance
    ]
    return odds_insight(view) | {"best": actions}


def hints(game: Game) -> Callable[[HoldemView], str]:
    bot = make_best(game=game)
    return lambda view: f"{bot.explain(view)}\nEquity against random hands: {view.equity():.0%}"
