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

_MOST_ROUNDS = _MOST_HANDS = 30
_PUBLIC = ("name", "place", "level_with", "mostly_faults", "remembers")


def public_page(
    result: ContestResult, rounds: Sequence[Round], hands: Mapping[str, BestHand]
) -> str:
    names = {bot.entry: bot.name for bot in result.bots}
    ended = [each for each in rounds if each.standings][-_MOST_ROUNDS:]
    tables = [each.standings or {} for each in ended]
    winners = [entry for entry in names if entry in hands][:_MOST_HANDS]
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
        hands=[_best_hand(result._plan.game, hands[each], each, names) for each in winners],
    )


def _best_hand(game: Game, hand: BestHand, winner: str, names: Mapping[str, str]) -> dict[str, Any]:
    players = tuple(names[player] for player in hand.players)
    record = RecordedHand(1, game, players, hand.setup, tuple(hand.actions), None)
    return {
        "winner": names[winner],
        "rival": next(names[player] for player in hand.players if player != winner),
        "seat": hand.players.index(winner),
        "record": record,
    }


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
