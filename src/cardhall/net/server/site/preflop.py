"""The preflop page's routes. They read the charts in the box, and solve no larger table."""

import functools
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from cardhall.net.server.site.drills import DrillHand
from cardhall.net.server.site.work_queue import WorkQueue
from cardhall.support.errors import CardhallError

if TYPE_CHECKING:
    from cardhall.poker.charts.chart import Chart

_LONGEST_PATH = 100


class ChartRequest(BaseModel):
    """A table, in big blinds, and the actions that lead to a node."""

    seats: int = Field(ge=2, le=9)
    stack: float
    bb_ante: float = 0
    path: list[str] = Field([], max_length=_LONGEST_PATH)


class ChartDrill(ChartRequest, DrillHand):
    pass


class Line(BaseModel):
    line: str = Field(max_length=500, examples=["six seats, button opens, big blind calls"])


def routes() -> APIRouter:
    # One queue for all, as only one thread at a time may use a chart.
    router, reading = APIRouter(), WorkQueue("reading charts", queue=32)

    @router.get("/preflop")
    async def tables() -> list[dict[str, float]]:
        """The stacks and antes that have charts, each for two to nine seats."""
        return await reading.run(_tables)

    @router.post("/preflop")
    async def node(asked: ChartRequest) -> dict[str, Any]:
        """One node of one of those charts."""
        return await reading.run(_node, asked)

    @router.post("/preflop/drill")
    async def drill(asked: ChartDrill) -> dict[str, Any]:
        """A hand for practice, from that node."""
        return await reading.run(_drill, asked)

    @router.post("/preflop/spot")
    async def spot(asked: Line) -> dict[str, Any]:
        """The ranges, the pot and the stack with which a line in words reaches the flop."""
        return await reading.run(_spot, asked.line)

    return router


def _tables() -> list[dict[str, float]]:
    from cardhall.poker.charts.boxed import BOXED

    return [{"stack": stack, "bb_ante": ante} for stack, ante in BOXED]


@functools.lru_cache(maxsize=2)  # one of nine seats takes 125 MB
def _chart(seats: int, stack: float, bb_ante: float) -> "Chart":
    from cardhall import poker

    if {"stack": stack, "bb_ante": bb_ante} not in _tables():
        raise CardhallError("the server has no chart for this table; `cardhall preflop` solves any")
    return poker.preflop(seats=seats, stack=stack, bb_ante=bb_ante)


def _node(asked: ChartRequest) -> dict[str, Any]:
    node = _chart(asked.seats, asked.stack, asked.bb_ante).node(*asked.path)
    return {"node": node.to_dict(), "grids": [each.grid() if each else [] for each in node.ranges]}


def _drill(asked: ChartDrill) -> dict[str, Any]:
    chart = _chart(asked.seats, asked.stack, asked.bb_ante)
    return asked.played(chart, chart.node(*asked.path))


def _spot(line: str) -> dict[str, Any]:
    from cardhall import poker

    return poker.spot(line, solve=False)
