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
        lost = [_interval(each.loss, each.low, each.high), each.best] if each.loss else ["", ""]
        grade = each.grade + (" (blunder)" if each.blunder else "")
        hand = f"{each.file}, {each.hand}" if each.file else str(each.hand)
        rows.append([hand, each.player, _cards(each), each.words, grade, *lost, each.method])
    return text_table(rows, left=len(rows[0]), gap=2)


def assumptions(decision: Graded) -> Iterator[str]:
    """A decision's reason and the ranges behind it, in lines that can be pasted."""
    yield _heading(decision)
    yield _paragraph(decision.reason, 2)
    for name, hands in decision.details.get("ranges", {}).items():
        yield printable(f"  {name}={hands}")
    if command := decision.details.get("solve"):
        yield f"  {command}"


def _interval(loss: float, low: float, high: float) -> str:
    return f"{loss:,.2f} ({low:,.2f} to {high:,.2f})"


def _cards(decision: Graded) -> str:
    board = decision.details.get("board")
    return f"{decision.cards} on {board}" if board else decision.cards


def _heading(decision: Graded) -> str:
    hand = f"{decision.file}, hand" if decision.file else "Hand"
    who = f"{decision.player} with {_cards(decision)}"
    return printable(f"{hand} {decision.hand}: {who}, {decision.words}.")


def _paragraph(text: str, indent: int, hanging: int = 0) -> str:
    first, rest = " " * indent, " " * (indent + hanging)
    return fill(printable(text), _WIDTH, initial_indent=first, subsequent_indent=rest)


@dataclass
class _Totals:
    grades: Counter[str] = field(default_factory=Counter)
    blunders: int = 0
    loss: float = 0.0
    low: float = 0.0
    high: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        grades = {grade: self.grades[grade] for grade in GRADES}
        return vars(self) | {"decisions": self.grades.total(), "grades": grades}


class Summary:
    """Each player's totals, and the worst decisions."""

    def __init__(self) -> None:
        self.count = 0
        self.unit = ""
        """Of a loss, such as big blinds."""
        self.methods: dict[str, str] = {}
        """Those that were used, each with what it assumes."""
        self.notes: list[str] = []
        """What was assumed of these hands in particular."""
        self.worst: list[Graded] = []
        """The five mistakes with the largest loss."""
        self._players = defaultdict[str, _Totals](_Totals)

    def add(self, decision: Graded, methods: Mapping[str, str]) -> None:
        self.count += 1
        self.methods[decision.method] = methods[decision.method]
        totals = self._players[decision.player]
        totals.grades[decision.grade] += 1
        if decision.grade == "mistake":
            totals.blunders += decision.blunder
            totals.loss += decision.loss
            totals.low += decision.low
            totals.high += decision.high
            self.worst = sorted([*self.worst, decision], key=lambda each: -each.loss)[:_WORST]

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "unit": self.unit,
            "methods": self.methods,
            "notes": self.notes,
            "players": [{"name": name, **each.to_dict()} for name, each in self._players.items()],
            "worst": [decision.to_dict() for decision in self.worst],
        }

    def __str__(self) -> str:
        if not self.count:
            return "There is no decision by a player whose cards the record gives."
        lines = [*self._table(), "", "Costliest:" if self.worst else "No clear mistakes."]
        for each in self.worst:
            lines += [f"  {_heading(each)}", _paragraph(each.reason, 4)]
        if self.notes:
            lines += ["", *(_paragraph(note, 0) for note in self.notes)]
        lines += ["", "Methods:"]
        lines += [_paragraph(f"{name}: {about}", 2, 2) for name, about in self.methods.items()]
        return "\n".join(lines)

    def _table(self) -> Iterator[str]:
        ranked = sorted(self._players.items(), key=lambda item: -item[1].grades.total())
        rows = [["player", "decisions", "good", "close", "mistakes", "blunders"]]
        rows[0].append(f"mistakes' loss ({self.unit})")
        for name, each in ranked[:_PLAYERS_SHOWN]:
            counts = [each.grades.total(), *(each.grades[grade] for grade in GRADES), each.blunders]
            lost = _interval(each.loss, each.low, each.high) if each.loss else "0"
            rows.append([name, *(f"{count:,}" for count in counts), lost])
        yield text_table(rows)
        if len(ranked) > _PLAYERS_SHOWN:
            yield f"and {len(ranked) - _PLAYERS_SHOWN:,} more; choose one with --player"
