"""Playing a round of a contest."""

import dataclasses
import functools
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from cardhall.arena.settings import RunSettings
from cardhall.arena.stats.intervals import LEAST_STARTS, Estimate
from cardhall.arena.storage.run_folder import write_handouts
from cardhall.bots.lineup import distinct_names
from cardhall.contest.folder import ContestFolder
from cardhall.contest.ladder.field import Competitor, entrant, house_bots, plan_for
from cardhall.contest.ladder.history import Mark, RoundHistory
from cardhall.contest.ladder.meetings import play_meetings
from cardhall.contest.ladder.ranking import ContestResult, LadderRanking
from cardhall.contest.publishing.gradebooks import UPLOADS, upload
from cardhall.contest.publishing.page import public_page
from cardhall.contest.publishing.sheets import feedback_files, grade_rows, grade_sheet
from cardhall.contest.roster import Student, display_name, match_roster, questions, roster_of
from cardhall.contest.settings import FILE_NAME
from cardhall.contest.starting import refresh_kit
from cardhall.support.errors import CardhallError
from cardhall.support.files import explaining
from cardhall.support.seeds import checked_seed, derive

PAGE, GRADES = "public/index.html", "grades.csv"


def run(
    folder: str | Path,
    *,
    final: bool = False,
    retry: bool = False,
    sandbox: bool = True,
    seed: int | None = None,
    jobs: int = 1,
    concurrency: int = 1,
    cluster: str | None = None,
    progress: Callable[[float, float], None] | None = None,
) -> ContestResult:
    """Play the meetings that are missing, and write the public page, feedback and grades.

    A `final` plays everyone again. `retry` gives the bots that forfeited another go. With a `seed`,
    the same commands give the same results in a copy of the folder, whose secret is mixed in.

    >>> cup = cardhall.contest.new("running", deals=10, house=["raise", "fold"])
    >>> result = run(cup, sandbox=False)
    >>> result.bots[0].name, result.bots[0].mean, result.provisional
    ('raise (house)', 75.0, True)
    """
    contest, start = ContestFolder(folder), time.monotonic()
    settings, entries, roster = contest.settings, contest.entries(), roster_of(contest.path)
    field = [*map(entrant, entries.values()), *house_bots(settings, contest.game, contest.path)]
    if len(field) < 2:
        raise CardhallError("a contest needs two bots; add entries, or name some house bots")
    with contest.locked("rounds") as home:
        history = RoundHistory(home, final=final)
        deals = (history.after_final and settings.final_deals) or settings.deals
        if seed is not None:
            stage = history.rounds[-1].number, history.meetings_ever
            seed = derive(checked_seed(seed), contest.secret(), *stage)
        plan = plan_for(contest, field, deals, seed, sandbox)
        history.open_for(plan, field)
        if retry:
            history.forget_forfeits()
        how = RunSettings(jobs=jobs, concurrency=concurrency, cluster=cluster, progress=progress)
        play_meetings(plan, field, history.missing(), history, how)

        ranking = LadderRanking(plan, field, history.meetings(), history.forfeits())
        records = {each.id: each.record for each in entries.values()}
        authors = match_roster(roster, records)
        rank = functools.partial(ranking.result, final=history.after_final)
        result = rank(_names(field, authors, pseudonyms=False))
        public = rank(_names(field, authors, pseudonyms=True)) if settings.pseudonyms else result
        number = history.end_round(_marks(result)).number
        stamp = functools.partial(
            dataclasses.replace,
            round=number,
            played=history.played,
            provisional=not history.rounds[-1].final,
            _title=settings.title,
        )
        result, public = stamp(result), stamp(public)
        rows = grade_rows(result, settings, entries, roster, authors)
        files = {
            GRADES: grade_sheet(rows),
            PAGE: public_page(public, history.rounds, ranking.hands),
            **feedback_files(public, field, pseudonyms=settings.pseudonyms),
        }
        write_handouts(contest.path, files, "repeat the command")
        about_upload = _write_upload(contest, roster, rows)
    refresh_kit(contest)
    notes = [*result._notes, *_organisers_notes(contest, result, ranking, roster, authors)]
    notes += [*questions(roster, records), *about_upload]
    return dataclasses.replace(result, _notes=notes, _seconds=time.monotonic() - start)


def _write_upload(
    contest: ContestFolder, roster: Sequence[Student], rows: Sequence[Mapping[str, Any]]
) -> list[str]:
    """Write the platform's file of grades, and say what it lacks. No older one is left about."""
    for name in UPLOADS.values():
        with explaining("replace", contest.path / name):
            (contest.path / name).unlink(missing_ok=True)
    if contest.settings.grade_by is None:
        return []
    own = dict(zip(roster, rows, strict=False))
    grades = {student: row["grade"] for student, row in own.items() if row["grade"] is not None}
    try:
        name, text = upload(contest.settings, roster, grades)
    except CardhallError as error:
        return [f"The grades are in {GRADES} alone, as {error}."]
    write_handouts(contest.path, {name: text}, "repeat the command")
    left = "; ".join(each.name for each in roster if each not in grades or not each.account)
    return [f"To import: {name}." + (f" It has no grade for: {left}" if left else "")]


def _names(
    field: Sequence[Competitor], authors: Mapping[str, list[Student]], *, pseudonyms: bool
) -> dict[str, str]:
    def name(bot: Competitor) -> str:
        if bot.version is None:
            return bot.name
        record = bot.version.record
        return record.pseudonym if pseudonyms else display_name(record, authors.get(bot.id, []))

    return dict(zip((bot.id for bot in field), distinct_names([*map(name, field)]), strict=True))


def _marks(result: ContestResult) -> dict[str, Mark]:
    return {
        bot.entry: Mark(version=bot.version, place=bot.place, **Estimate.to_dict(bot))
        for bot in result.bots
    }


def _organisers_notes(
    contest: ContestFolder,
    result: ContestResult,
    ranking: LadderRanking,
    roster: Sequence[Student],
    authors: Mapping[str, list[Student]],
) -> list[str]:
    notes = [f"{bot.name} forfeits: {bot.forfeit}" for bot in result.bots if bot.forfeit]
    entered = {student for students in authors.values() for student in students}
    strangers = [bot.entry for bot in result.bots if bot.version and bot.entry not in authors]
    lists = {
        "On the roster, with no entry": [each.name for each in roster if each not in entered],
        "Not matched to the roster": strangers if roster else [],
        "In entries/, but not put there by `contest add`, so not playing": contest.strays(),
    }
    notes += [f"{label}: {'; '.join(names)}" for label, names in lists.items() if names]
    if ranking.too_few_starts:
        notes.append(
            f"A meeting takes {LEAST_STARTS} blocks to have an interval. In {FILE_NAME}, remove "
            f"block, or make deals {LEAST_STARTS} times as large as it."
        )
    if result.provisional:
        again = "Meetings were played after the final. " if result.final else ""
        notes.append(
            f"{again}Grades are provisional until `contest run --final`, as an entrant can "
            "resubmit until a result is lucky."
        )
    if ranking.unconfined:
        notes.append(f"Meetings that were played without the sandbox: {ranking.unconfined:,}.")
    return notes
