"""The equity calculator's routes."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from cardhall import poker
from cardhall.core.cards import Card, parse_cards, refuse_repeats
from cardhall.net.server.site.work_queue import WorkQueue, checkpoint
from cardhall.support.errors import CardhallError, printable

if TYPE_CHECKING:
    from cardhall.poker.variants.rankings import Ranking

MAX_SPOT_BYTES = 64_000
WORK_SECONDS = 0.25
"""Counted in showdowns, not by a clock, so that a link gives everyone the same figures."""
_MOST_PLAYERS = 10
_BOARD_SIZE = 5
_MOST_SIFTED = 21_000_000  # hands that ranges are picked from: one range of six cards


class EquityRequest(BaseModel):
    players: list[str] = Field(
        max_length=_MOST_PLAYERS, description="Cards or a range; empty text is a random hand."
    )
    board: str = ""
    dead: str = ""
    game: str = Field("holdem", description="As `poker.equity` takes it.")

    @property
    def holdings(self) -> list[str]:
        return [text.strip() or "random" for text in self.players]


def routes() -> APIRouter:
    router = APIRouter()
    reading = WorkQueue("reading ranges", queue=64, seconds=1)
    counting = WorkQueue("counting equities", queue=32)
    charting = WorkQueue("counting each hand's equity", queue=16)

    @router.post("/equity")
    async def equity(spot: EquityRequest) -> dict[str, Any]:
        """Each player's share of the pot: exact where that is quick, and otherwise sampled."""
        return await counting.run(_equity, spot)

    @router.post("/equity/hands")
    async def equity_by_hand(spot: EquityRequest) -> dict[str, Any]:
        """The equity of each starting hand that the first player may hold."""
        return await charting.run(_equity_grid, spot)

    @router.post("/spot")
    async def read_spot(spot: EquityRequest) -> dict[str, Any]:
        """What each text of a spot means, or what is wrong with it. For a form that is typed in."""
        return await reading.run(_readings, spot)

    return router


def _equity(spot: EquityRequest) -> dict[str, Any]:
    _check(spot)
    return poker.equity(
        spot.holdings,
        game=spot.game,
        board=spot.board,
        dead=spot.dead,
        seed=0,
        threads=1,
        max_seconds=WORK_SECONDS,
    ).to_dict()


def _equity_grid(spot: EquityRequest) -> dict[str, Any]:
    if (ranking := _ranking(spot)).name != "holdem":
        raise CardhallError(f"each hand's equity is for hold'em, not {ranking.title}")
    return poker.equity_grid(
        spot.holdings,
        board=spot.board,
        dead=spot.dead,
        seed=0,
        threads=1,
        max_seconds=2 * WORK_SECONDS,
        progress=lambda fraction: checkpoint(),
    ).to_dict()


def _readings(spot: EquityRequest) -> dict[str, Any]:
    taken: list[Card] = []
    holding = functools.partial(_holding, _ranking(spot))
    players = [_reading(holding, text, taken) for text in spot.players]
    board, dead = _reading(_board, spot.board, taken), _reading(parse_cards, spot.dead, taken)
    sound = not any(each["error"] for each in (*players, board, dead))
    error = _conflict(spot) if sound else None
    return {
        "players": players,
        "board": board,
        "dead": dead,
        "error": error,
        "ok": sound and not error,
    }


def _reading(
    read: Callable[[str], "tuple[Card, ...] | poker.Range"], text: str, taken: list[Card]
) -> dict[str, Any]:
    """`taken` holds the cards of the earlier texts, and gains those of this one."""
    checkpoint()
    found: dict[str, Any] = {"cards": [], "range": None, "error": None}
    try:
        meaning = read(text)
        if not isinstance(meaning, tuple):
            return found | {"range": meaning.to_dict()}
        found["cards"] = list(map(str, meaning))
        refuse_repeats([*taken, *meaning])
        taken += meaning
    except CardhallError as error:
        found["error"] = printable(str(error))
    return found


def _ranking(spot: EquityRequest) -> "Ranking":
    from cardhall.poker.variants.rankings import ranking_named

    return ranking_named(spot.game)


def _holding(ranking: "Ranking", text: str) -> "tuple[Card, ...] | poker.Range":
    """An Omaha pattern shows as the cards that it is sure to hold."""
    from cardhall.poker.ranges.range import known_cards
    from cardhall.poker.variants import holdings

    if not text.strip():
        return ()
    if ranking.name == "holdem":
        return known_cards(text) or poker.Range(text)
    held = holdings.read_holding(text, ranking)
    holdings.check_size(held, ranking)
    return held if isinstance(held, poker.Range) else held[0].cards * (len(held) == 1)


def _board(text: str) -> tuple[Card, ...]:
    cards = parse_cards(text)
    if len(cards) > _BOARD_SIZE:
        raise CardhallError(f"a board has at most {_BOARD_SIZE} cards, not {len(cards)}")
    return cards


def _check(spot: EquityRequest) -> None:
    from cardhall.poker.equities.calculator import checked_spot

    if checked_spot(spot.holdings, spot.game, spot.board, spot.dead).sifted > _MOST_SIFTED:
        raise CardhallError("these ranges are too much work for this page; use cardhall equity")


def _conflict(spot: EquityRequest) -> str | None:
    """What is wrong with texts that are each sound alone."""
    try:
        _check(spot)
    except CardhallError as error:
        return printable(str(error))
    return None
