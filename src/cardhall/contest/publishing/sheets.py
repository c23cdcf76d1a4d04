"""The sheet of grades, which is the organiser's, and each entrant's own feedback."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from cardhall.arena.results.handouts import by_bot, csv_text, feedback, yes
from cardhall.arena.stats.intervals import Estimate
from cardhall.bots.turns import FAULT_KINDS
from cardhall.contest.folder import Version
from cardhall.contest.ladder.field import Competitor
from cardhall.contest.ladder.ranking import ContestResult, ContestStanding
from cardhall.contest.publishing.gradebooks import points
from cardhall.contest.roster import Student
from cardhall.contest.settings import ContestSettings

_COLUMNS = (
    *("id", "name", "entry", "status", "place", "percentile", "mean", "low", "high", "unit"),
    *("house_beaten", *FAULT_KINDS, "level_with", "version", "added", "late", "pseudonym"),
    *("grade", "remembers", "provisional"),
)


def grade_rows(
    result: ContestResult,
    settings: ContestSettings,
    entries: Mapping[str, Version],
    roster: Sequence[Student],
    authors: Mapping[str, list[Student]],
) -> list[dict[str, Any]]:
    """A row for each student, in the roster's order, then one for each entry that is nobody's."""
    facts = {
        bot.entry: _facts(result, bot, entries[bot.entry]) for bot in result.bots if bot.version
    }
    entry_of = {student: entry for entry, students in authors.items() for student in students}
    rows = []
    for student in roster:
        own = facts[entry_of[student]] if student in entry_of else {"status": "no entry"}
        late = {"late": "yes"} if student.late else {}
        rows.append({**own, **late, "id": student.id, "name": student.name})
    rows += [own for entry, own in facts.items() if entry not in authors]
    return [row | {"grade": points(settings, row)} for row in rows]


def grade_sheet(rows: Sequence[Mapping[str, Any]]) -> str:
    return csv_text([_COLUMNS, *([row.get(column) for column in _COLUMNS] for row in rows)])


def _facts(result: ContestResult, bot: ContestStanding, version: Version) -> dict[str, Any]:
    ranked = [each for each in result.bots if each.place and each is not bot]
    facts = {
        "name": bot.name,
        "entry": bot.entry,
        "status": "forfeit" if bot.forfeit else "mostly faults" if bot.mostly_faults else "played",
        **bot.faults,
        "version": version.number,
        "added": version.record.added,
        "late": yes(version.record.late),
        "remembers": yes(bot.remembers),
        "provisional": yes(result.provisional),
        "pseudonym": version.record.pseudonym,
    }
    if bot.place is None:
        return facts | ({} if bot.forfeit else {"status": "no opponent"})
    rivals = [each.place or 0 for each in ranked if each.version]
    behind = sum((place > bot.place) + (place == bot.place) / 2 for place in rivals)
    house = [result.pairings[bot.name, each.name] for each in ranked if not each.version]
    beaten = sum(each.clear and each.mean > result._plan.even for each in house)
    scores = {key: value and round(value, 4) for key, value in Estimate.to_dict(bot).items()}
    return facts | {
        **scores,
        "place": bot.place,
        "percentile": round(100 * behind / len(rivals)) if rivals else None,
        "unit": result.unit,
        "house_beaten": beaten if all(math.isfinite(each.low) for each in house) else None,
        "level_with": "; ".join(bot.level_with),
    }


def feedback_files(
    public: ContestResult, field: Sequence[Competitor], *, pseudonyms: bool
) -> dict[str, str]:
    """Rivals go by their public names."""
    meetings, ranked, files = by_bot(public.pairings), len(public._rivals()), {}
    competitors = {each.id: each for each in field}
    for bot in public.bots:
        version, code = competitors[bot.entry].version, competitors[bot.entry].bot
        if version is None:
            continue
        record = version.record
        lines = [f"{public._title}, {public._stage()}: {record.name}"]
        lines.append(f"Version {version.number}, added {record.added[:10]}, ran {record.main}.")
        if pseudonyms:
            lines.append(f"On the public page you are {bot.name}.")
        if public.provisional:
            lines.append("This result is provisional until a final has been played.")
        lines += [f"Not used: {file}, as {reason}." for file, reason in record.unused]
        hooks = {} if isinstance(code, str) else code.unused_hooks
        lines += [f"Your {hook} is not called: {why}" for hook, why in hooks.items()]
        lines += ["", *feedback(bot, meetings[bot.name], ranked, public.unit)]
        files[f"feedback/{bot.entry}.txt"] = "\n".join(lines).rstrip() + "\n"
    return files
