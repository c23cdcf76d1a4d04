"""Many graded decisions, added up in bounded memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from textwrap import fill
from typing import Any

from cardhall.analysis.review.reviewer import GRADES, Graded
from cardhall.support.errors import printable
from cardhall.support.tables import text_table

_WORST, _PLAYERS_SHOWN, _WIDTH = 5, 20, 100


def listing(decisions: list[Graded], unit: str) -> str:
    """A line for each decision, under a heading."""
    rows = [["hand", "player", "cards", "action", "grade", f"loss ({unit})", "better", "method"]]
    for each in decisions:
        lost = ["", ""] if each.grade == "good" else [f"{each.loss:,.2f}", each.best]
        hand = f"{each.file}, {each.hand}" if each.file else str(each.hand)
        rows.append([hand, each.player, _cards(each), each.words, each.grade, *lost, each.method])
    return text_table(rows, left=len(rows[0]), gap=2)


def _cards(decision: Graded) -> str:
    board = decision.details.get("board")
    return f"{decision.cards} on {board}" if board else decision.cards


@dataclass
class _Totals:
    grades: Counter[str] = field(default_factory=Counter)
    loss: float = 0.0
    verdicts: Counter[str] = field(default_factory=Counter)
    lost: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        return {
            "decisions": self.grades.total(),
            "grades": {grade: self.grades[grade] for grade in GRADES},
            "loss": self.loss,
            **{verdict: self.verdicts[verdict] for verdict in GRADES},
            "lost": self.lost,
        }


class Summary:
    """Each player's totals, and the worst decisions."""

    def __init__(self) -> None:
        self.count = 0
        self.unit = ""
        """Of a loss, such as big blinds."""
        self.methods: dict[str, str] = {}
        """Those that were used, each with what it assumes."""
        self.worst: list[Graded] = []
        """The five mistakes with the largest loss."""
        self._players = defaultdict[str, _Totals](_Totals)
        self._costliest: list[dict[str, Any]] = []

    def add(self, decision: Graded, methods: Mapping[str, str]) -> None:
        self.count += 1
        self.methods[decision.method] = methods[decision.method]
        totals, entry = self._players[decision.player], decision.to_dict()
        totals.grades[decision.grade] += 1
        totals.verdicts[entry["verdict"]] += 1
        if decision.grade == "mistake":
            totals.loss += decision.loss
            self.worst = sorted([*self.worst, decision], key=lambda each: -each.loss)[:_WORST]
        if entry["verdict"] == "mistake":
            totals.lost -= entry["value"]
            self._costliest.append(entry)
            self._costliest.sort(key=lambda each: each["value"] / each.get("big_blind", 1))
            del self._costliest[_WORST:]

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "unit": self.unit,
            "methods": self.methods,
            "players": [{"name": name, **each.to_dict()} for name, each in self._players.items()],
            "worst": [decision.to_dict() for decision in self.worst],
            "costliest": self._costliest,
        }

    def __str__(self) -> str:
        if not self.count:
            return "There is no decision by a player whose cards the record gives."
        methods = [
            fill(f"{name}: {about}", _WIDTH, initial_indent="  ", subsequent_indent="    ")
            for name, about in self.methods.items()
        ]
        return "\n".join([*self._table(), "", *self._mistakes(), "", "Methods:", *methods])

    def _table(self) -> Iterator[str]:
        ranked = sorted(self._players.items(), key=lambda item: -item[1].grades.total())
        rows = [["player", "decisions", "good", "close", "mistakes", f"their loss ({self.unit})"]]
        for name, each in ranked[:_PLAYERS_SHOWN]:
            counts = [each.grades.total(), *(each.grades[grade] for grade in GRADES)]
            rows.append([printable(name), *(f"{count:,}" for count in counts), f"{each.loss:,.2f}"])
        yield text_table(rows)
        if len(ranked) > _PLAYERS_SHOWN:
            yield f"and {len(ranked) - _PLAYERS_SHOWN:,} more; choose one with --player"

    def _mistakes(self) -> Iterator[str]:
        yield "Costliest:" if self.worst else "No clear mistakes."
        for each in self.worst:
            hand = f"{each.file}, hand" if each.file else "Hand"
            yield printable(
                f"  {hand} {each.hand}: {each.player} with {_cards(each)}, {each.words}."
            )
            yield fill(each.reason, _WIDTH, initial_indent="    ", subsequent_indent="    ")
