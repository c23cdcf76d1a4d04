"""What comes of playing a block."""

import base64
import functools
import re
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from cardhall.arena.plan import Block
from cardhall.arena.stats.intervals import Floats
from cardhall.bots.turns import FAULT_KINDS
from cardhall.support.errors import printable

_INCIDENTS_KEPT = 10
_PARTICULARS = re.compile(r"""(line \d+)|(?<!\w)(?:'[^']*'|"[^"]*")|\d[\d,.]*""")


@functools.lru_cache(1024)
def _gist(reason: str) -> str:
    """A fault's reason without its cards and amounts, which is the same for one mistake."""
    return _PARTICULARS.sub(r"\1", reason)


@dataclass(frozen=True, order=True)
class Incident:
    """A fault, with where it happened."""

    deal: int
    """Counted from 1, as in the log."""
    rotation: int
    bot: str
    kind: str
    reason: str
    traceback: str = ""
    view: str = ""
    """What the bot was looking at, in words."""

    def details(self) -> str:
        parts = (self.view and f"It saw:\n{self.view}", self.traceback)
        return "\n".join(f"    {printable(line)}" for part in parts for line in part.splitlines())


@dataclass
class BotStats:
    """How one entry behaved."""

    faults: dict[str, int] = field(default_factory=lambda: dict.fromkeys(FAULT_KINDS, 0))
    restarts_used: int = 0
    """Timeouts and lost processes, which count towards forfeiting."""
    incidents: list[Incident] = field(default_factory=list)
    """The earliest of each different fault."""
    start_failure: str | None = None
    learns: bool = False
    decisions: int = 0
    """Those that were timed, which leaves out the compiled loop's."""
    seconds: float = 0.0
    slowest: float = 0.0
    moves: list[int] = field(default_factory=list)
    """One block's, for modelling the bot when adjusting for luck."""

    @property
    def pace(self) -> float:
        """Seconds for a decision. The slowest is left out, as it may have compiled."""
        return max(self.seconds - self.slowest, 0.0) / max(self.decisions - 1, 1)

    def wants(self, deal: int, reason: str) -> bool:
        """Whether such an incident would be kept."""
        rivals = [each for each in self.incidents if _gist(each.reason) == _gist(reason)]
        if not rivals and len(self.incidents) < _INCIDENTS_KEPT:
            return True
        return deal < (rivals or self.incidents)[-1].deal

    def keep(self, incident: Incident) -> None:
        if self.wants(incident.deal, incident.reason):
            gist = _gist(incident.reason)
            others = [each for each in self.incidents if _gist(each.reason) != gist]
            self.incidents = sorted([*others, incident])[:_INCIDENTS_KEPT]

    def add(self, other: "BotStats") -> None:
        for kind, count in other.faults.items():
            self.faults[kind] += count
        for incident in other.incidents:
            self.keep(incident)
        self.restarts_used += other.restarts_used
        self.start_failure = self.start_failure or other.start_failure
        self.learns |= other.learns
        self.decisions += other.decisions
        self.seconds += other.seconds
        self.slowest = max(self.slowest, other.slowest)

    def forfeit(self, restarts: int) -> str | None:
        """Why the bot is out, if it is."""
        if self.restarts_used > restarts and not self.start_failure:
            return f"it timed out or died more than {restarts} times"
        return self.start_failure

    def to_dict(self) -> dict[str, Any]:
        stored = asdict(self)
        stored["setbacks"] = stored.pop("restarts_used")  # its key in a run's folder
        return stored

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "BotStats":
        fields = {**stored, "incidents": [Incident(**each) for each in stored["incidents"]]}
        return cls(restarts_used=fields.pop("setbacks"), **fields)


@dataclass
class Outcome:
    block: Block
    scores: Floats
    """By deal, then by each of the block's entries: its mean a seat, in the run's unit."""
    luck: Floats
    """By deal, entry and term: quantities whose true mean is zero. No terms unless adjusting."""
    stats: list[BotStats]
    seconds: float
    log: bytes = b""
    by_rotation: Floats | None = None
    """By deal, rotation in the order played, and entry. Only where a bot may remember a deal."""
    places: Floats | None = None
    """By game, entry and place: the share of its seats that finished there. Only with prizes."""

    def first_rotation(self) -> "Outcome":
        """Each deal as it was played when it was new."""
        if self.by_rotation is None:
            return self
        return replace(self, scores=self.by_rotation[:, 0], places=None)

    def to_dict(self) -> dict[str, Any]:
        """All but the log, as JSON from which `from_dict` restores every bit."""
        numbers = np.concatenate([self.scores[:, :, None], self.luck], axis=2)
        stored = {
            "block": self.block.number,
            "entries": self.block.entries,
            "shape": numbers.shape,
            "numbers": _encoded(numbers),
            "conduct": [each.to_dict() for each in self.stats],
            "seconds": self.seconds,
        }
        if self.by_rotation is not None:
            stored["rotations"] = self.by_rotation.shape[1]
            stored["by_rotation"] = _encoded(self.by_rotation)
        if self.places is not None:
            stored["places"] = _encoded(self.places)
        return stored

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Outcome":
        numbers = _decoded(stored["numbers"]).reshape(stored["shape"])
        stats = [BotStats.from_dict(each) for each in stored["conduct"]]
        block = Block(stored["block"], tuple(stored["entries"]))
        scores, luck = numbers[:, :, 0].copy(), numbers[:, :, 1:].copy()
        outcome = cls(block, scores, luck, stats, stored["seconds"])
        if "by_rotation" in stored:
            shape = (len(scores), stored["rotations"], len(stats))
            outcome.by_rotation = _decoded(stored["by_rotation"]).reshape(shape)
        if "places" in stored:
            outcome.places = _decoded(stored["places"]).reshape(*scores.shape, -1)
        return outcome


def _encoded(numbers: Floats) -> str:
    return base64.b64encode(numbers.astype("<f8").tobytes()).decode()


def _decoded(text: str) -> Floats:
    return np.frombuffer(base64.b64decode(text), "<f8")
