"""What clients send and what the routes answer. OpenAPI is drawn from these."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from cardhall.bots.protocol import ViewForm
from cardhall.core.compiled.rules import MAX_SEATS

DEFAULT_CLOCK, MIN_CLOCK, MAX_CLOCK = 60, 0.05, 3600
MAX_PACE = 5

Word = Annotated[str, Field(max_length=200)]
Status = Literal["waiting", "playing", "finished"]
Ending = Literal["played", "left", "abandoned", "error"]


class _Sent(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class NewTable(_Sent):
    game: Word
    options: dict[str, Any] = Field(default={}, description="Of the game and its table together.")
    bots: list[Word | None] = Field(
        default=[], max_length=MAX_SEATS, description="By seat, an offered bot or null."
    )
    hands: int | None = Field(default=None, ge=1, description="End after this many hands.")
    clock: float = Field(default=DEFAULT_CLOCK, ge=MIN_CLOCK, le=MAX_CLOCK)
    pace: float = Field(default=0, ge=0, le=MAX_PACE)
    private: bool = False
    insight: bool = False
    password: Word | None = None


class Watch(_Sent):
    table: Word | None = None
    views: ViewForm = "json"


class Join(Watch):
    name: str | None = None
    token: str | None = Field(default=None, min_length=16, max_length=128)
    seat: int | None = None
    password: Word | None = None
    updates: bool = False
    user_bot: bool | None = None
    sends: list[Word] = Field(default=[], max_length=10)


class Planned(_Sent):
    hand: int
    actions: list[Word] = Field(max_length=100)
    ready: bool = False


class Move(_Sent):
    seat: int


class Start(_Sent):
    bot: Word | None = None


class SeatSummary(BaseModel):
    name: str
    bot: bool
    connected: bool
    left: bool
    user_bot: bool = False


class TableSummary(BaseModel):
    id: str
    game: str
    rules: int
    options: dict[str, Any]
    table_options: dict[str, Any]
    status: Status
    seats: list[SeatSummary | None]
    teams: list[list[int]]
    hands: int
    max_hands: int | None
    totals: list[int | float]
    out: list[int] = []
    may_rebuy: list[int] = []
    levels: list[dict[str, Any]] = []
    score_sheet: list[list[int]] | None = None
    winners: list[int]
    ending: Ending | None
    private: bool
    clock: int | float
    pace: int | float
    insight: bool
    spectators: int
    created: float


class Health(BaseModel):
    status: Literal["ok"]
    cardhall: str
    protocol: int
    tables: int
    connections: int
    password: bool
    can_create: bool


class BotSummary(BaseModel):
    name: str
    summary: str


class GameSummary(BaseModel):
    name: str
    summary: str
    how_to_play: list[str]
    has_end: bool
    seats: int
    teams: list[list[int]]
    unit: str
    options: dict[str, dict[str, Any]]
    table_options: dict[str, dict[str, Any]]
    bots: list[BotSummary]


class HandSummary(BaseModel):
    number: int
    payoffs: list[int | float]


class HandStep(BaseModel):
    view: dict[str, Any]
    seen: int


class HandHistory(BaseModel):
    number: int
    seat: int | None
    players: list[str]
    events: list[dict[str, Any]]
    steps: list[HandStep]


class Standing(BaseModel):
    game: str
    name: str
    bot: bool
    user_bot: bool
    tables: int
    wins: int
    hands: int
    total: int | float
    mean: float
    unit: str


class Problem(BaseModel):
    error: str
    code: str
