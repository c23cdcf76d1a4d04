"""The AI's opinion of a position. It is given a view, so it cannot know a hidden card."""

from typing import TYPE_CHECKING, Any, cast

from fastapi import APIRouter

from cardhall import poker
from cardhall.core.view import View
from cardhall.server.api import Token
from cardhall.server.lobby import Lobby
from cardhall.server.site.desk import Desk

if TYPE_CHECKING:
    from cardhall.games.holdem.view import HoldemView

SIMS = 4000
_TRIALS = 20_000


def routes(lobby: Lobby) -> APIRouter:
    router, desk = APIRouter(), Desk("thinking", queue=64)

    @router.get("/tables/{table_id}/insight")
    async def insight(table_id: str, token: Token) -> dict[str, Any]:
        """On the token's turn: equity and pot odds in hold'em, and otherwise a search's moves."""
        # No refusal for asking late: a quick player has often moved, and even ended the game.
        finished = lobby.described(table_id).summary["status"] == "finished"
        view = None if finished else lobby.insight_view(table_id, token)
        return await desk.run(opinion_of, view) if view and view.legal else {"kind": "none"}

    return router


def opinion_of(view: View) -> dict[str, Any]:
    """Of a view whose seat is to act."""
    return _odds(view) if view.game.name == "holdem" else _search(view)


def _odds(view: View) -> dict[str, Any]:
    from cardhall.bots.holdem.assumed import assumed_ranges
    from cardhall.poker.ranges import range_of

    assumed = assumed_ranges(cast("HoldemView", view))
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


def _search(view: View) -> dict[str, Any]:
    from cardhall.bots.ismcts import SearchBot

    found = SearchBot(sims=SIMS, seed=0, threads=1).search(view)
    unit = view.game.unit.partition("/")[0]
    return {"kind": "search", "unit": unit, **found.to_dict()}
