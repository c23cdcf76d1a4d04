"""The lobby's HTTP routes. Each is a coroutine, as the lobby lives on the event loop."""

import asyncio
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

import cardhall
from cardhall.bots.protocol import VERSION
from cardhall.net.server import schemas
from cardhall.net.server.lobby import Lobby
from cardhall.net.server.transport.guard import address_of
from cardhall.records.hand import RecordedHand
from cardhall.records.replay import Replay
from cardhall.records.steps import stepped

_PAGE = 200
_MAX_COUNT = 10**9
_BEARER = HTTPBearer(auto_error=False, description="A seat's token.")


async def _token(
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
) -> str | None:
    return given.credentials if given else None


Token = Annotated[str | None, Depends(_token)]


def routes(lobby: Lobby) -> APIRouter:
    refused = {"model": schemas.Problem, "description": "A refusal."}
    router = APIRouter(prefix="/api", responses={"4XX": refused})

    @router.get("/health", response_model=schemas.Health)
    async def health() -> Any:
        """Whether the server is up, and how busy."""
        return {
            "status": "ok",
            "cardhall": cardhall.__version__,
            "protocol": VERSION,
            "tables": len(lobby.rooms),
            "connections": lobby.connections,
            "password": lobby.password is not None,
            "can_create": lobby.can_create,
        }

    @router.get("/games", response_model=list[schemas.GameSummary])
    async def games() -> Any:
        """The games on offer, with their options and bots."""
        return lobby.catalog.summaries()

    @router.get("/tables", response_model=list[schemas.TableSummary])
    async def tables(
        status: Literal["waiting", "playing", "finished"] | None = None,
        limit: Annotated[int, Query(ge=1, le=_PAGE, description="Of finished tables.")] = 50,
    ) -> Any:
        """The public tables that are waiting or playing, oldest first; or finished ones."""
        if status == "finished":
            return [table.summary for table in lobby.store.finished_tables(limit)]
        return [room.summary() for room in lobby.public_rooms() if status in (None, room.status)]

    @router.post("/tables", response_model=schemas.TableSummary, status_code=201)
    async def create_table(asked: schemas.NewTable, request: Request) -> Any:
        """Create a table. To take a seat at it, join over the WebSocket at /ws."""
        return (await lobby.create(asked, address_of(request.scope))).summary()

    @router.get("/tables/{table_id}", response_model=schemas.TableSummary)
    async def table(table_id: str) -> Any:
        """One table, private or finished ones too."""
        return lobby.described(table_id).summary

    @router.post("/tables/{table_id}/leave", response_model=schemas.TableSummary)
    async def leave(table_id: str, token: Token) -> Any:
        """Give up the token's seat for good. Asking again does no harm."""
        lobby.leave(table_id, token)
        return lobby.described(table_id).summary

    @router.post("/tables/{table_id}/rematch", response_model=schemas.TableSummary)
    async def rematch(table_id: str, token: Token, request: Request) -> Any:
        """A new table like the token's. Its other players get the same one, while that waits."""
        return (await lobby.rematch(table_id, token, address_of(request.scope))).summary()

    @router.get("/tables/{table_id}/hands", response_model=list[schemas.HandSummary])
    async def hands(table_id: str, after: Annotated[int, Query(ge=0, le=_MAX_COUNT)] = 0) -> Any:
        """Up to 200 finished hands, in order."""
        lobby.described(table_id)
        return lobby.store.payoffs(table_id, after, _PAGE)

    @router.get("/tables/{table_id}/hands/{number}", response_model=schemas.HandHistory)
    async def hand(table_id: str, number: int, token: Token) -> Any:
        """A finished hand as a spectator saw it, or as the token's seat did."""
        played, seat = await finished_hand(lobby, table_id, number, token)
        return {"number": number, **await asyncio.to_thread(stepped, played, seat)}

    @router.get("/leaderboard", response_model=list[schemas.Standing])
    async def leaderboard(
        game: str | None = None, offset: Annotated[int, Query(ge=0, le=_MAX_COUNT)] = 0
    ) -> Any:
        """Up to 200 players of finished public tables, by wins and then mean."""
        return lobby.store.leaderboard(game.lower() if game else None, _PAGE, offset)

    return router


async def finished_hand(
    lobby: Lobby, table_id: str, number: int, token: str | None
) -> tuple[Replay, int | None]:
    """The hand with every card, and the seat whose view the token earns."""
    state, players, seat = await lobby.finished_hand(table_id, number, token)
    hand = RecordedHand(number, state.game, tuple(players), state.setup, state.actions, None)
    return Replay(hand, state), seat
