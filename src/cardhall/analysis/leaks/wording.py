"""Leaks in plain words, for the terminal and for a report."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardhall.analysis.leaks.profile import OTHER_MOVE
from cardhall.analysis.leaks.result import BreakdownTable, Example, Finding, Leaks, Row
from cardhall.arena.plan import WIN_RATE
from cardhall.arena.results.wording import interval, number
from cardhall.arena.stats.intervals import Estimate
from cardhall.core.spec import hands_in
from cardhall.support.tables import text_table
from cardhall.support.words import plural

FINDINGS_SHOWN = 5
LEAST_HANDS = 300
"""With fewer, a rare but costly reply, such as a call with aces, may not have come up."""
COLUMNS_NOTE = (
    'In each table, "adds" is a row\'s part of the whole result, and "others" is what the other '
    "players made of the same kind of hand. Among so many rows some stray by chance: only the "
    "findings allow for that."
)
_ROWS_SHOWN, _WIDTH = 12, 100


def worded(leaks: Leaks) -> Leaks:
    """The same, with its text and each finding's."""
    findings = [replace(each, text=" ".join(sentences(leaks, each))) for each in leaks.findings]
    leaks = replace(leaks, findings=tuple(findings))
    return replace(leaks, _text="\n\n".join(_paragraphs(leaks)))


def listed(words: Sequence[str]) -> str:
    """A last word that they all share is said once.

    >>> listed(["weak hands", "drawing hands", "medium hands"])
    'weak, drawing and medium hands'
    """
    *firsts, last = words
    if len({word.rpartition(" ")[2] for word in words}) == 1:
        firsts = [word.rpartition(" ")[0] or word for word in firsts]
    return f"{', '.join(firsts)} and {last}" if firsts else last


def _with_interval(estimate: Estimate, unit: str, *, signed: bool = False) -> str:
    size = number(estimate.mean, unit, signed=signed)
    return f"{size} {unit} (95% interval {interval(estimate, unit)})"


def summary(leaks: Leaks) -> str:
    result = _with_interval(leaks.result, leaks.unit, signed=True)
    seats = "" if leaks.seats == leaks.hands else f", in {leaks.seats:,} seats"
    return f"{result} over {plural(leaks.hands, 'hand')} of {leaks.game}{seats}"


def sentences(leaks: Leaks, finding: Finding) -> tuple[str, str, str]:
    """The habit, the counts behind it, and its cost."""
    where, spots = finding.situation, f"{finding.times:,} such spots"
    if finding.places:
        where += f", from {listed(finding.places)}"
    if finding.holdings:
        where += f", with {listed(finding.holdings)}"
    if finding.action == OTHER_MOVE:
        habit = "picks other moves"
        rates = (
            f"They agree in {1 - finding.rate:.0%} of {spots}, where {leaks.baseline}, "
            f"asked twice, agrees with itself in {1 - finding.baseline_rate:.0%}."
        )
    else:
        habit = finding.habit
        rates = (
            f"It {finding.action} in {finding.rate:.0%} of {spots}, "
            f"where {leaks.baseline} would in {finding.baseline_rate:.0%}."
        )
    return f"{leaks.player} {habit} than {leaks.baseline} {where}.", rates, _cost(leaks, finding)


def _cost(leaks: Leaks, finding: Finding) -> str:
    cost, unit = finding.cost, leaks.unit
    if leaks.hands < LEAST_HANDS:
        return f"Its cost cannot be told from fewer than {LEAST_HANDS} hands."
    if cost.low > 0:
        return f"That costs {_with_interval(cost, unit)}."
    if cost.high < 0:
        gain = _with_interval(Estimate(-cost.mean, -cost.high, -cost.low), unit)
        return f"Against these opponents it gains {gain}; others may punish it."
    return f"Its cost is uncertain: {_with_interval(cost, unit)}."


def example_text(example: Example, baseline: str) -> str:
    played, instead = example.words
    if example.baseline_chance < 0.995:
        instead += f", {example.baseline_chance:.0%} of the time"
    return f"{example.position}: {played} ({baseline}: {instead})"


def all_ins_text(leaks: Leaks) -> str:
    if leaks.all_ins is None:
        return ""
    found, unit = leaks.all_ins, leaks.unit
    won, due = (number(each, unit, signed=True) for each in (found.adds, found.adds_at_equity))
    whole = _with_interval(found.result_at_equity, unit, signed=True)
    return (
        f"{plural(found.count, 'all-in')} with cards to come added {won} {unit}, where their "
        f"equity was worth {due}. With them at equity, the result is {whole}."
    )


def row_heading(leaks: Leaks, title: str) -> list[str]:
    mean = "mean" if leaks.unit == WIN_RATE else leaks.unit
    return [title, "hands", "adds", mean, "95% interval", "others"]


def row_cells(row: Row, unit: str) -> list[str]:
    adds, mean = (number(each, unit, signed=True) for each in (row.adds, row.result.mean))
    others = "-" if row.others is None else number(row.others, unit, signed=True)
    return [row.label, f"{row.count:,}", adds, mean, interval(row.result, unit), others]


def weightiest(table: BreakdownTable) -> tuple[list[Row], list[Row]]:
    """The rows to show, and the rest. A long table keeps those that add or take most."""
    if len(table.rows) <= _ROWS_SHOWN + 1:
        return list(table.rows), []
    ranked = sorted(table.rows, key=lambda row: -abs(row.adds))
    return sorted(ranked[:_ROWS_SHOWN], key=lambda row: row.adds), ranked[_ROWS_SHOWN:]


def rest_cells(rest: Sequence[Row], unit: str) -> list[str]:
    count, adds = sum(row.count for row in rest), sum(row.adds for row in rest)
    mean = sum(row.count * row.result.mean for row in rest) / count
    figures = [number(each, unit, signed=True) for each in (adds, mean)]
    return [f"{len(rest)} more", f"{count:,}", *figures, "", ""]


def statistics_cells(leaks: Leaks) -> Iterator[list[str]]:
    yield ["Statistic", "chances", leaks.player, leaks.baseline, "95% interval", "others"]
    for each in leaks.statistics:
        baseline = ["-", "-"]
        if found := each.baseline:
            baseline = [f"{found.mean:.0%}", f"{found.low:.0%} to {found.high:.0%}"]
        others = "-" if each.others is None else f"{each.others:.0%}"
        yield [each.name, f"{each.times:,}", f"{each.rate:.0%}", *baseline, others]


def grid_cell(row: Row, unit: str) -> tuple[str, bool]:
    """The mean for one hand, and whether its interval leaves out zero."""
    return f"{row.result.mean / hands_in(unit):+z.1f}", not row.result.holds(0)


def grid_interval(row: Row, unit: str) -> str:
    """For one hand, as the cell is."""
    found, hands = row.result, hands_in(unit)
    return interval(Estimate(found.mean / hands, found.low / hands, found.high / hands), unit)


def _grid(table: BreakdownTable, unit: str) -> str:
    rows, cells = {row.label: row for row in table.rows}, []

    def cell(label: str) -> str:
        if label not in rows:
            return ""
        mean, clear = grid_cell(rows.pop(label), unit)
        return mean + ("*" if clear else " ")

    for labels in table.grid:
        cells += [[f"{label} " for label in labels], list(map(cell, labels))]
    lines = [f"{table.title}, in {table.unit}", text_table(cells, left=0, gap=1)]
    lines.append("* marks a mean whose 95% interval leaves out zero.")
    lines += [f"{row.label}: {row.count:,} hands" for row in rows.values()]
    return "\n".join(lines)


def breakdown_cells(leaks: Leaks, table: BreakdownTable) -> list[list[str]]:
    shown, rest = weightiest(table)
    cells = [row_cells(row, leaks.unit) for row in shown]
    if rest:
        cells.append(rest_cells(rest, leaks.unit))
    return [row_heading(leaks, table.title), *cells]


def _wrapped(paragraph: str, first: str = "") -> str:
    indent = " " * len(first)
    return textwrap.fill(
        paragraph, _WIDTH, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False
    )


def _paragraphs(leaks: Leaks) -> Iterator[str]:
    yield f"{leaks.player}: {summary(leaks)}"
    for place, finding in enumerate(leaks.findings[:FINDINGS_SHOWN], 1):
        lines = [_wrapped(finding.text, f"{place}. ")]
        for each in finding.examples:
            lines.append(f"   {each.file} --hand {each.hand}  {example_text(each, leaks.baseline)}")
        yield "\n".join(lines)
    if lesser := leaks.findings[FINDINGS_SHOWN:]:
        yield f"--json has {plural(len(lesser), 'lesser finding')}."
    if leaks.findings:
        yield "To see one of those hands: cardhall replay FILE --hand N"
    yield from map(_wrapped, leaks.notes)
    if leaks.statistics:
        yield text_table(statistics_cells(leaks))
    if leaks.all_ins:
        yield _wrapped(all_ins_text(leaks))
    yield _wrapped(COLUMNS_NOTE)
    for table in leaks.breakdowns:
        yield _grid(table, leaks.unit) if table.grid else text_table(breakdown_cells(leaks, table))
