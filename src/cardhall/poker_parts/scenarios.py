"""The tables at which poker bots go wrong, for `cardhall check`."""

from collections.abc import Iterator

from cardhall.analysis.bot_checks import Scenario
from cardhall.poker_table.game import PokerGame


def scenarios(game: PokerGame) -> Iterator[Scenario]:
    blind = game.options["blinds"][1]
    yield Scenario("against a bot that always calls", "call")
    yield Scenario("against a bot that always raises", "raise")
    full = game.ranking.most_players
    yield Scenario("ten seats" if full == 10 else "a full table", options={"seats": full})
    uneven = [blind * depth for depth in (3, 100, 7, 20, 55)]
    yield Scenario("side pots", options={"seats": 5, "stack": uneven})
    if game.options["betting"] != "spread":
        short = [1, blind, blind + 1, 2 * blind + 1]
        yield Scenario("too few chips to raise or call", options={"seats": 4, "stack": short})
    yield Scenario("a million big blinds", options={"stack": min(blind * 10**6, 10**12)})
    forced = {"seats": 4, "ante": 1, "blinds": (blind // 2, blind, 2 * blind)}
    yield Scenario("antes and a straddle", options=forced)
