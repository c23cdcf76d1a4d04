"""How a networked table ended."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from cardhall.support.errors import printable
from cardhall.support.tables import text_table
from cardhall.support.words import plural

_ENDINGS = {
    "left": "The table ended because a player left.",
    "abandoned": "The table was closed before its end.",
    "error": "The table ended with an error on the server.",
}


@dataclass(frozen=True)
class PlayerTotal:
    name: str
    total: float


@dataclass(frozen=True)
class TableResult:
    """How a network table ended."""

    hands: int
    """How many were played."""
    players: tuple[PlayerTotal, ...]
    """By seat."""
    winners: tuple[int, ...]
    """Seats."""
    ending: str
    """`played`, `left`, `abandoned` or `error`."""
    seat: int | None = None
    """Your own, if you joined."""
    left: tuple[int, ...] = field(default=(), repr=False, compare=False)
    """The seats whose players left, and were played on by a bot."""

    @classmethod
    def of(cls, summary: Mapping[str, Any], seat: int | None = None) -> "TableResult":
        names = [each["name"] if each else "" for each in summary["seats"]]
        players = tuple(map(PlayerTotal, names, summary["totals"]))
        ending = summary["ending"] or "left"
        left = tuple(n for n, each in enumerate(summary["seats"]) if each and each["left"])
        return cls(summary["hands"], players, tuple(summary["winners"]), ending, seat, left)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        players = [{"name": player.name, "total": player.total} for player in self.players]
        outcome = {"winners": list(self.winners), "ending": self.ending}
        return {"hands": self.hands, "players": players, **outcome}

    def __str__(self) -> str:
        names = [printable(player.name) or "(empty)" for player in self.players]
        if self.ending == "played":
            names = [f"a bot for {n}" if s in self.left else n for s, n in enumerate(names)]
        lines = [f"After {plural(self.hands, 'hand')}:"]
        totals = (f"{round(player.total, 2):+,}" for player in self.players)
        lines.append(textwrap.indent(text_table(zip(names, totals, strict=True)), "  "))
        if self.ending in _ENDINGS:
            lines.append(_ENDINGS[self.ending])
        elif len(self.winners) == len(names):
            lines.append("A tie.")
        else:
            lines.append(f"Won by {' and '.join(names[seat] for seat in self.winners)}.")
        return "\n".join(lines)
