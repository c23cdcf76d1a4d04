"""Comparing bots on the same deals."""

import dataclasses
from collections.abc import Sequence

from cardhall.arena import planning
from cardhall.arena.execution.running import run
from cardhall.arena.plan import RATES
from cardhall.arena.results.match_accumulator import MatchAccumulator
from cardhall.arena.results.match_result import MatchResult
from cardhall.arena.settings import MatchSettings, as_keywords
from cardhall.arena.stats.sequential import SequentialTest
from cardhall.bots.interface import BotLike
from cardhall.bots.loading.entry import Entry
from cardhall.core.catalog import game_and_table_options
from cardhall.core.game import Game
from cardhall.core.spec import hands_in
from cardhall.support.errors import CardhallError

_MARGIN_A_HAND, _MARGIN_OF_A_RATE = 0.05, 0.02


@as_keywords(MatchSettings)
def match(game: str | Game, bots: Sequence[BotLike], settings: MatchSettings) -> MatchResult:
    """Play `deals` deals (1,000 unless told) from every seat, and report each bot's result.

    Each keyword is the flag of the same name of `cardhall match`. With one job and no clock,
    the bots run in this process, where a debugger can reach them.

    >>> result = match("holdem", ["raise", "fold"], deals=50, seed=1)
    >>> [(bot.name, bot.mean) for bot in result.bots], result.unit
    ([('raise', 75.0), ('fold', -75.0)], 'bb/100')
    """
    entries = [Entry(bot) for bot in planning.listed(bots)]
    if len(entries) < 2:
        raise CardhallError(
            "a match needs a game and then at least two bots, as in: holdem mybot.py random"
        )
    chosen, table = game_and_table_options(game, settings.options or {}, len(entries))
    if len(entries) > chosen.seats:
        raise CardhallError(
            f"this {chosen.name} table has {chosen.seats} seats, too few for {len(entries)} bots; "
            "a tournament ranks any number"
        )
    test = _sequential_test(chosen, settings)
    plan = planning.plan_run("match", chosen, table, entries, settings, test=test)
    return run(dataclasses.replace(plan, strict=settings.strict), MatchAccumulator, settings)


def _sequential_test(game: Game, settings: MatchSettings) -> SequentialTest | None:
    if not settings.until_decided:
        if settings.margin is not None:
            raise CardhallError("a margin is for a sequential test; add --until-decided")
        return None
    if settings.margin is not None:
        margin = planning.positive("margin", settings.margin)
    elif settings.games is not None or game.unit in RATES:
        margin = _MARGIN_OF_A_RATE
    else:
        margin = _MARGIN_A_HAND * hands_in(game.unit)
    return SequentialTest(margin, planning.positive("error", settings.error, 0.5))
