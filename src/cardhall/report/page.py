"""Putting a run's report together."""

from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from typing import Any, TypeAlias

import cardhall
from cardhall.analysis.leaks import wording
from cardhall.analysis.leaks.result import Leaks
from cardhall.analysis.leaks.study import Progress
from cardhall.core.game import Game
from cardhall.records.log import LOG_NAME
from cardhall.records.reading import read_hands
from cardhall.records.selection import Selection
from cardhall.report.stored import Run, read_run
from cardhall.report.styles import Styles
from cardhall.report.viewer import Viewer
from cardhall.support.errors import CardhallError, printable, quoted, unknown
from cardhall.support.files import explaining
from cardhall.support.templates import render

# Comparing a bot with `best` takes seconds, so unasked it is done only where it will tell most.
_MOST_STUDIED = 4

Study: TypeAlias = Callable[..., list[Leaks]]
"""`leaks.study.study`, with the user's options."""


def run_page(
    folder: Path, selection: Selection, players: Sequence[str], study: Study, progress: Progress
) -> str:
    """`progress` gets done and total."""
    run = read_run(folder)
    names, note = _whom_to_study(run, players)
    studied: list[Leaks] = []
    if names and (folder / LOG_NAME).is_file():
        least = 0 if players else wording.LEAST_HANDS
        try:
            studied = study(selection, names, least_hands=least)
        except CardhallError as error:
            note = f"There are no leaks to show: {_shareable(error, folder)}"
    title = f"{run.game} {run.kind}"
    return _page(
        "run.html",
        title=title,
        verdict=run.verdict or [title],
        run=run,
        chart=run.chart(),
        styles=_styles(folder, run, selection.game, progress),
        studied=studied,
        leaks_note=note,
    )


def records_page(selection: Selection, players: Sequence[str], study: Study) -> str:
    """For hands that are not one run's: the leaks of these players, or of the selection's own."""
    studied = study(selection, players)
    for player in {printable(name) for name in players} - {each.player for each in studied}:
        raise CardhallError(f"{quoted(player)} plays in none of these hands")
    verdict = [", ".join(each.player for each in studied), str(selection.tally)]
    return _page("records.html", title=f"{studied[0].game} leaks", verdict=verdict, studied=studied)


def _whom_to_study(run: Run, players: Sequence[str]) -> tuple[list[str], str]:
    """The names, with the user's own bots first, and a note if some are left out unasked."""
    names = [bot.name for bot in run.own_bots_first]
    for player in set(players).difference(names):
        raise unknown("player", player, names)
    if players or len(names) <= _MOST_STUDIED:
        return list(players or names), ""
    own = [bot.name for bot in run.bots if not bot.built_in]
    return own if len(own) <= _MOST_STUDIED else [], "To add a bot's leaks, name it with --player."


def _page(template: str, **values: Any) -> str:
    return render(
        f"report/templates/{template}",
        version=cardhall.__version__,
        wording=wording,
        viewer=Viewer(),
        file_name=lambda file: PurePath(file).name,  # a page may be shared, so it names no folder
        **values,
    )


def _styles(folder: Path, run: Run, game: Game | None, progress: Progress) -> Styles | str:
    log = folder / LOG_NAME
    if not log.is_file():
        return "This run kept no hand log, so there is no play to describe."
    styles, expected = Styles([bot.name for bot in run.bots]), _roughly_the_lines(log)
    try:
        styles.count(read_hands(log, game), lambda hands: progress(hands, expected))
    except CardhallError as error:
        # The rest of the report stands without the log.
        return f"The hand log cannot be read: {_shareable(error, folder)}"
    return styles


def _shareable(error: CardhallError, folder: Path) -> str:
    """A page may be shared, so it names no folder."""
    return str(error).replace(str(folder / LOG_NAME), LOG_NAME)


def _roughly_the_lines(log: Path) -> float:
    with explaining("read", log), log.open("rb") as file:
        start = file.read(2**20)
    return start.count(b"\n") * log.stat().st_size / max(len(start), 1)
