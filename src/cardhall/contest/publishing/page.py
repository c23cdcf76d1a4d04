"""The public page: one file. It is given results and hands, and no fault's text."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Any

import cardhall
from cardhall.arena.stats.intervals import Estimate
from cardhall.contest.ladder.history import Round
from cardhall.contest.ladder.meetings import BestHand
from cardhall.contest.ladder.ranking import ContestResult
from cardhall.core.game import Game
from cardhall.records.hand import RecordedHand
from cardhall.report import stored
from cardhall.report.viewer import Viewer
from cardhall.support.templates import render

_MOST_ROUNDS = 30
_PUBLIC = ("name", "place", "level_with", "mostly_faults", "remembers")


def public_page(
    result: ContestResult, rounds: Sequence[Round], hands: Mapping[str, Sequence[BestHand]]
) -> str:
    """`hands` has each entry's best and worst."""
    names = {bot.entry: bot.name for bot in result.bots}
    ended = [each for each in rounds if each.standings][-_MOST_ROUNDS:]
    tables = [each.standings or {} for each in ended]
    game = result._plan.game
    return render(
        "contest/publishing/page.html",
        version=cardhall.__version__,
        today=datetime.date.today(),
        title=f"{result._title} · {result._stage()}",
        verdict=[*result._verdict, *result._notes],
        run=_as_a_run(result),
        provisional=result.provisional,
        entries=sum(bot.version is not None for bot in result.bots),
        viewer=Viewer(),
        rounds=ended,
        courses=[(name, [each.get(entry) for each in tables]) for entry, name in names.items()],
        last_place=max((mark.place or 1 for each in tables for mark in each.values()), default=1),
        hands={names[each]: _shown(game, hands.get(each, ()), each, names) for each in names},
    )


def _shown(
    game: Game, hands: Sequence[BestHand], entry: str, names: Mapping[str, str]
) -> list[dict[str, Any]]:
    shown = []
    for kind, hand in zip(("best", "worst"), hands, strict=False):
        players = tuple(names[player] for player in hand.players)
        record = RecordedHand(1, game, players, hand.setup, tuple(hand.actions), None)
        rival = next(name for name in players if name != names[entry])
        seat = hand.players.index(entry)
        shown.append({"kind": kind, "rival": rival, "seat": seat, "record": record})
    return shown


def _as_a_run(result: ContestResult) -> stored.Run:
    """Only what anyone may see, in the form that a report draws."""
    bots = [
        {
            **Estimate.to_dict(bot),
            **{key: getattr(bot, key) for key in _PUBLIC},
            "faults": {},
            "forfeit": bot.forfeit and "forfeited",
        }
        for bot in result.bots
    ]
    return stored.Run.model_validate(
        {
            "kind": "tournament",
            "game": result.game,
            "options": result._plan.game.options,
            "seed": 0,
            "verdict": [],
            "deals": result.deals,
            "whole_games": False,
            "duplicate": True,
            "unit": result.unit,
            "even": result._plan.even,
            "bots": bots,
            "pairings": result.to_dict()["pairings"],
        }
    )
