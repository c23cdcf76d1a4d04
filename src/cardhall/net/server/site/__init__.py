"""The browser's pages, and the routes that they need beyond the lobby's."""

from fastapi import APIRouter, FastAPI

from cardhall.net.server import schemas
from cardhall.net.server.lobby import Lobby
from cardhall.net.server.site import (
    calculator,
    game_files,
    insight,
    pages,
    preflop,
    replay,
    solver,
    uploads,
)


def install(app: FastAPI, lobby: Lobby) -> None:
    refused = {"model": schemas.Problem, "description": "A refusal."}
    api = APIRouter(prefix="/api", responses={"4XX": refused})
    for routes in (
        calculator.routes(),
        preflop.routes(),
        solver.routes(lobby.limits),
        insight.routes(lobby),
        replay.routes(lobby),
    ):
        api.include_router(routes)
    app.include_router(api)
    game_files.install(app, lobby.catalog)
    pages.install(app)
    app.state.body_limits |= {
        **dict.fromkeys(("/api/hands", "/api/solve/open"), uploads.MAX_FILE_BYTES),
        **dict.fromkeys(("/api/solve/cards", "/api/solve/drill"), calculator.MAX_SPOT_BYTES),
        **dict.fromkeys(("/api/replay", "/api/review"), uploads.MAX_HAND_BYTES),
        **dict.fromkeys(
            ("/api/spot", "/api/equity", "/api/equity/hands", "/api/solve"),
            calculator.MAX_SPOT_BYTES,
        ),
    }
