"""The replay page's routes: reading an upload, stepping through a hand, and reviewing it."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from cardhall.analysis.review import decisions
from cardhall.net.server.api import Token, finished_hand
from cardhall.net.server.lobby import Lobby
from cardhall.net.server.refusal import Refusal
from cardhall.net.server.site.uploads import UploadedHand, read_batch
from cardhall.net.server.site.work_queue import WorkQueue, checkpoint
from cardhall.records.hand import RecordedHand
from cardhall.records.steps import stepped
from cardhall.support.errors import whole_number

_FILE = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}


class Viewing(BaseModel):
    hand: UploadedHand
    seat: int | str | None = Field(default=None, description="A number, or a player's name.")


def routes(lobby: Lobby) -> APIRouter:
    router = APIRouter()
    reading = WorkQueue("reading files", queue=8)
    stepping, reviewing = (
        WorkQueue("replaying hands", queue=32),
        WorkQueue("reviewing hands", queue=32, seconds=15),
    )

    @router.post("/hands", openapi_extra=_FILE)
    async def read_file(
        request: Request, around: Annotated[int, Query(ge=1, le=10**9)] = 1
    ) -> dict[str, Any]:
        """Up to 200 hands of a file that `cardhall replay` reads, the `around`-th among them."""
        return await reading.run(read_batch, await request.body(), around)

    @router.post("/replay")
    async def replay(asked: Viewing) -> dict[str, Any]:
        """One of those hands, step by step."""
        return await stepping.run(_steps, asked)

    @router.post("/review")
    async def review(asked: Viewing) -> list[dict[str, Any]]:
        """One seat's decisions in one of those hands."""
        return await reviewing.run(_review, asked)

    @router.get("/tables/{table_id}/hands/{number}/review")
    async def review_played(table_id: str, number: int, token: Token) -> list[dict[str, Any]]:
        """The decisions of the token's seat in a finished hand, judged from its own views."""
        played, seat = await finished_hand(lobby, table_id, number, token)
        if seat is None:
            raise Refusal("refused", "a review needs the token of a seat")
        return await reviewing.run(
            decisions, played.hand, seat, hindsight=False, progress=checkpoint
        )

    return router


def _seat_to_follow(hand: RecordedHand, asked: int | str | None) -> int:
    """A seat by number or by name. Failing that, the first whose cards the record gives."""
    if isinstance(asked, int):
        return whole_number("seat", asked, 0, hand.game.seats - 1)
    if asked in hand.players:
        return hand.players.index(asked)
    return next(filter(hand.knows_cards, range(hand.game.seats)), 0)


def _steps(asked: Viewing) -> dict[str, Any]:
    played = asked.hand.played()
    return stepped(played, _seat_to_follow(played.hand, asked.seat), face_up=True)


def _review(asked: Viewing) -> list[dict[str, Any]]:
    hand = asked.hand.played().hand
    return decisions(hand, _seat_to_follow(hand, asked.seat), hindsight=True, progress=checkpoint)
