"""The solver's routes.

Each request does a slice of the work, so a solve stops as soon as its page stops asking. Solves are
kept by their spot: visitors with the same link share one, and one that was dropped starts again.
"""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from cardhall.net.server.limits import Limits
from cardhall.net.server.site.drills import DrillHand
from cardhall.net.server.site.work_queue import WorkQueue

if TYPE_CHECKING:
    from cardhall.net.server.site.solves import Solves

_IDLE_SECONDS = 600
_FILE = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}


class SolverSpot(BaseModel):
    """The arguments of `poker.solve`."""

    oop: str
    ip: str
    board: str = Field(max_length=100)
    pot: float
    stack: float
    bets: str = Field(max_length=500)
    raises: str = Field(max_length=500)
    leads: str | None = Field(None, max_length=500)
    max_raises: int | None = None
    allin_threshold: float = 1.0
    rake: float = 0.0
    rake_cap: float | None = None


class Place(BaseModel):
    spot: SolverSpot
    locks: list[str] = Field([], max_length=20, description="As for `cardhall solve --lock`.")
    file: str | None = Field(None, description="From `/api/solve/open`, in place of those two.")
    path: list[str] | None = Field(None, max_length=700, description="A node's actions and cards.")


class SolveRequest(Place):
    advance: bool = Field(True, description="Whether to solve a little more.")
    draw: bool = Field(True, description="Whether to send back the node, if there is a path.")


class DrillRequest(Place, DrillHand):
    pass


def routes(limits: Limits) -> APIRouter:
    router, solving = APIRouter(), WorkQueue("solving", queue=16)
    timers: list[asyncio.TimerHandle] = []
    kept: list[Solves] = []

    def work(job: Callable[["Solves"], Any]) -> Any:
        from cardhall.net.server.site.solves import Solves

        solves = kept[0] if kept else Solves(limits)
        kept[:] = [solves]
        return job(solves)

    async def run(job: Callable[["Solves"], Any]) -> dict[str, Any]:
        while timers:
            timers.pop().cancel()
        timers.append(asyncio.get_running_loop().call_later(_IDLE_SECONDS, kept.clear))
        answer: dict[str, Any] = await solving.run(work, job)
        return answer

    @router.post("/solve")
    async def solve(request: SolveRequest) -> dict[str, Any]:
        """Solve a spot a little more. Ask again until the answer says `finished`.

        A flop that is too large for the server is estimated.
        """
        return await run(lambda solves: solves.answer(request))

    @router.post("/solve/cards")
    async def by_card(place: Place) -> dict[str, Any]:
        """Where a card comes next, what each one leads to."""
        return await run(lambda solves: solves.by_card(place))

    @router.post("/solve/drill")
    async def drill(request: DrillRequest) -> dict[str, Any]:
        """A hand for practice, from a node of a finished solve."""
        return await run(lambda solves: solves.drill(request))

    @router.post("/solve/open", openapi_extra=_FILE)
    async def open_file(request: Request) -> dict[str, Any]:
        """Keep a saved solution for a while, and give its spot, its locks and a name for it."""
        content = await request.body()
        return await run(lambda solves: solves.open(content))

    return router
