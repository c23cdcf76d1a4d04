"""Everything that decides a run's result, and the blocks into which it is cut."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from cardhall.arena.seating import Sides
from cardhall.arena.stats.intervals import Floats
from cardhall.arena.stats.sequential import SequentialTest
from cardhall.bots.lineup import fill_seats
from cardhall.bots.loading.entry import Entry
from cardhall.core.game import Game
from cardhall.support.seeds import derive

WIN_RATE, PRIZE_SHARE = RATES = "win rate", "prize share"
MAX_BLOCK = 100_000


class Block(NamedTuple):
    """The unit of work. Its outcome depends on the plan and on these fields alone."""

    number: int
    entries: tuple[int, ...]
    """Who plays, as indices into the plan's entries."""
    forfeited: frozenset[int] = frozenset()
    """Those of them that are no longer asked, and play the game's safe action."""
    opponent_models: tuple[Any, ...] = ()
    """A model of each, for taking out luck."""


@dataclass(frozen=True)
class Plan:
    kind: Literal["match", "tournament"]
    game: Game
    entries: tuple[Entry, ...]
    sides: Sides
    seed: int
    seed_is_given: bool
    deals: int
    """How many deals, or whole games, each meeting lasts."""
    table: Mapping[str, Any] | None
    """The table's options, if whole games are the unit."""
    duplicate: bool
    block_size: int
    block_is_given: bool
    may_remember: frozenset[int]
    """The entries that are not known to keep nothing from one deal to the next."""
    adjust: bool
    test: SequentialTest | None
    isolate: bool
    clock: float | None
    restarts: int
    log: bool
    strict: bool = False
    sandbox: bool = False
    """Users' bots are confined. It implies `isolate`."""
    memory: int | None = None
    """Megabytes for each bot, in place of the usual limit."""
    time_bank: float | None = None
    """Seconds that a bot may think in a whole block, besides the clock for each move."""
    out_of_reach: tuple[Path, ...] = ()
    """What a confined bot may not read, even if it lies in its folder or among the libraries."""
    opponents: int = 0
    """In a gauntlet, how many of the last entries are there only for the others to meet."""
    field: bool = False
    """In a gauntlet, the opponents sit together, and each of the others alone among them."""
    confirm: bool = False
    """A gauntlet's winner plays as many blocks again, numbered on from the others."""
    patience: float = 0.0
    """Seconds that a run waits out an outage. With none, an outage is the bot's fault."""
    unfinished: Path | None = None
    """Where slow starts save their hands."""
    own_deals: bool = False
    """Each pair has deals of its own."""
    unclear_names: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """The spec behind each name that does not tell it."""

    @property
    def blocks(self) -> int:
        return -(-self.deals // self.block_size)

    def deals_in(self, block: Block) -> range:
        """The numbers of its deals, in the seed's stream."""
        series, number = divmod(block.number, self.blocks)
        if self.own_deals:
            series = block.entries[0] * len(self.entries) + block.entries[1]
        start, first = series * self.deals, number * self.block_size
        return range(start + first, start + min(first + self.block_size, self.deals))

    def deals_per_unit(self, entries: Iterable[int] | None = None) -> int:
        """How many deals make one independent unit, where these entries play, or all of them."""
        keepers = self.may_remember if entries is None else self.may_remember.intersection(entries)
        return self.block_size if keepers else 1

    def start_seed(self, block: Block, rotation: int, player: int) -> int:
        """No two starts share a seed, but for a gauntlet's versions in the same place.

        A meeting goes by names, so that it does not depend on who else has entered.
        """
        meeting = [self.entries[entry].name for entry in block.entries]
        if self.kind == "match" or self.field:
            meeting = []
        elif self.opponents:
            meeting = meeting[1:]
        return derive(self.seed, "bot", block.number, rotation, player, *map(repr, meeting))

    def lineups(self, block: Block) -> list[tuple[int, ...]]:
        """The entry on each side, for each way in which the block is played."""
        sides, entries = len(self.sides), block.entries
        if self.kind == "match" or self.field:
            return [tuple(fill_seats(entries, sides))]
        # A pair shares the table evenly. If a side is left over, each has it once.
        orders = (entries, entries[::-1]) if sides % 2 else (entries,)
        return [(order * sides)[:sides] for order in orders]

    @property
    def seat_shares(self) -> Floats:
        """The share of the seats that each entry of a meeting has."""
        entries = 2
        if self.kind == "match" or self.field:
            entries = 1 + self.opponents if self.field else len(self.entries)
        seats = np.ravel(self.lineups(Block(0, tuple(range(entries)))))
        return np.bincount(seats) / len(seats)

    @property
    def rotations(self) -> int:
        return len(self.sides) if self.duplicate else 1

    @property
    def unit(self) -> str:
        if self.table is None:
            return self.game.unit
        return PRIZE_SHARE if self.prizes else WIN_RATE

    @property
    def prizes(self) -> tuple[float, ...]:
        """What each place pays, from the first, if whole games are played for prizes."""
        return tuple((self.table or {}).get("prizes") or ())

    @property
    def places(self) -> int:
        """How many places a result counts: all of them with prizes, and none without."""
        return self.game.seats if self.prizes else 0

    @property
    def is_rate(self) -> bool:
        return self.unit in RATES

    @property
    def scale(self) -> float:
        return self.game.unit_scale if self.table is None else 1.0

    @property
    def even(self) -> float:
        """The score of a bot among its equals."""
        share = self.game.even_payoff if self.table is None else 1 / len(self.game.teams)
        return share * self.scale

    @property
    def needs_supervisor(self) -> bool:
        """Whether a user's code runs beside the referee, under a clock that another must keep."""
        return self.clock is not None and not self.isolate and any(map(is_python, self.entries))


def is_built_in(entry: Entry) -> bool:
    return entry.spec is not None and entry.spec.kind == "built-in"


def is_remote(entry: Entry) -> bool:
    """Whether it runs where it cannot be made to forget."""
    return entry.spec is not None and entry.spec.kind in ("http", "acpc")


def is_model(entry: Entry) -> bool:
    """Whether it is a language model, which keeps nothing, and may be paid by the token."""
    return entry.spec is not None and entry.spec.kind == "llm"


def is_python(entry: Entry) -> bool:
    """Whether it is a user's Python code."""
    return entry.spec is None or entry.spec.kind in ("file", "module")
