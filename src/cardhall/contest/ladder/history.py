"""The rounds that have been played, and which of their meetings still count.

A meeting's file is named after a digest of its two bots and the rules. So a changed bot or
limit finds its meetings missing, and nothing need ever be crossed out.
"""

import datetime
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from cardhall.arena.plan import Plan
from cardhall.arena.results.rounds import Group
from cardhall.contest.folder import digest, numbered, read_model, write_model
from cardhall.contest.ladder.field import Competitor, rules_of
from cardhall.contest.ladder.meetings import Forfeit, Meeting
from cardhall.records.log import header_line
from cardhall.support.files import explaining, write_atomically

_ROUND = "round.json"


class Mark(BaseModel):
    """Where a bot stood after a round."""

    version: int | None
    place: int | None
    mean: float | None
    low: float | None
    high: float | None


class Round(BaseModel):
    number: int
    final: bool
    date: str
    standings: dict[str, Mark] | None = None
    """By id. None until the round has ended."""


def read_rounds(home: Path) -> list[Round]:
    paths = (home / str(number) / _ROUND for number in numbered(home))
    return [read_model(path, "round", Round) for path in paths if path.exists()]


class RoundHistory:
    """A final sets all earlier rounds aside. Later rounds add to it."""

    def __init__(self, home: Path, *, final: bool) -> None:
        self._home, self.rounds = home, read_rounds(home)
        last = self.rounds[-1] if self.rounds else None
        if not last or last.standings is not None or (final and not last.final):
            number, today = max(numbered(home), default=0) + 1, datetime.date.today().isoformat()
            self.rounds.append(Round(number=number, final=final, date=today))
        first = max((n for n, each in enumerate(self.rounds) if each.final), default=0)
        self.after_final = self.rounds[first].final
        self._counted = [home / str(each.number) for each in self.rounds[first:]]
        self.meetings_ever = sum(1 for _ in home.glob("*/meetings/*.json"))
        self.played = 0

    def open_for(self, plan: Plan, field: Sequence[Competitor]) -> None:
        self._plan, self._field, self._rules = plan, field, digest(rules_of(plan))
        self._meetings, self._forfeits = (
            {path.stem: path for each in self._counted for path in each.glob(f"{kind}/*.json")}
            for kind in ("meetings", "forfeits")
        )

    def _stem(self, *entries: int) -> str:
        bots = sorted((self._field[entry].id, self._field[entry].code) for entry in entries)
        return "--".join([*(own_id[:30] for own_id, _ in bots), digest([bots, self._rules])])

    def forfeits(self) -> dict[int, Forfeit]:
        paths = {entry: self._forfeits.get(self._stem(entry)) for entry in range(len(self._field))}
        return {e: read_model(path, "forfeit", Forfeit) for e, path in paths.items() if path}

    def forget_forfeits(self) -> None:
        while self._forfeits:
            path = self._forfeits.popitem()[1]
            with explaining("remove", path):
                path.unlink()

    def _pairs(self) -> Iterator[Group]:
        out = self.forfeits()
        return itertools.combinations((e for e in range(len(self._field)) if e not in out), 2)

    def missing(self) -> list[Group]:
        return [pair for pair in self._pairs() if self._stem(*pair) not in self._meetings]

    def meetings(self) -> Iterator[Meeting]:
        """Those that count, once none is missing."""
        for pair in self._pairs():
            yield read_model(self._meetings[self._stem(*pair)], "meeting", Meeting)

    def _path(self, kind: str, name: str) -> Path:
        """A round is on disk only from its first result on, so a refused run leaves no trace."""
        current = self._counted[-1]
        if not (current / _ROUND).exists():
            write_model(current / _ROUND, "round", self.rounds[-1])
        with explaining("write", current / kind):
            (current / kind).mkdir(exist_ok=True)
        return current / kind / name

    def keep_meeting(self, pair: Group, meeting: Meeting, hands: bytes) -> None:
        stem, plan = self._stem(*pair), self._plan
        about = {"deals_per_unit": plan.deals_per_unit(pair), "rotations": plan.rotations}
        header = header_line(plan.game, **about).encode()
        write_atomically(self._path("hands", f"{stem}.jsonl"), header + hands)
        self._meetings[stem] = self._path("meetings", f"{stem}.json")
        write_model(self._meetings[stem], "meeting", meeting)
        self.played += 1

    def keep_forfeit(self, entry: int, forfeit: Forfeit) -> None:
        stem = self._stem(entry)
        self._forfeits[stem] = self._path("forfeits", f"{stem}.json")
        write_model(self._forfeits[stem], "forfeit", forfeit)

    def end_round(self, standings: dict[str, Mark]) -> Round:
        """With nothing new, there is no new round, and the last is brought up to date."""
        if not (self._counted[-1] / _ROUND).exists() and len(self._counted) > 1:
            self.rounds.pop()
            self._counted.pop()
        self.rounds[-1].standings = standings
        write_model(self._counted[-1] / _ROUND, "round", self.rounds[-1])
        return self.rounds[-1]
