"""Reviewing many recorded hands, a batch at a time, in one process or several."""

import contextlib
import dataclasses
import functools
import itertools
import logging
import multiprocessing
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeAlias

from cardhall.analysis.review.reviewer import (
    Graded,
    Reviewer,
    ReviewSettings,
    case_of,
    reviewer_for,
)
from cardhall.analysis.review.summary import Summary
from cardhall.core.catalog import as_game
from cardhall.core.game import Game
from cardhall.records.details import details_of
from cardhall.records.hand import RecordedHand
from cardhall.records.selection import Selection
from cardhall.support.errors import CardhallError, quoted, whole_number

ProgressBar: TypeAlias = Callable[
    [str], contextlib.AbstractContextManager[Callable[[float, float], object]]
]
_Task: TypeAlias = tuple[RecordedHand, Sequence[int]]
_log = logging.getLogger("cardhall.records")
_BATCH, _HANDS_A_TASK, _MOST_EFFORT, _MOST_JOBS = 1000, 10, 100, 60
_SHORT_REVIEW = 50  # hands, in which every decision is studied


class Review(Summary):
    """Every graded decision, with each player's totals. Print it, or read its fields."""

    def __init__(self) -> None:
        super().__init__()
        self.decisions: list[Graded] = []
        """In the order of the records."""

    def to_dict(self) -> dict[str, Any]:
        """As `cardhall review --json` prints it."""
        return {"decisions": [each.to_dict() for each in self.decisions], **super().to_dict()}


def review(
    *paths: str | Path,
    player: str | None = None,
    hand: int | None = None,
    against: object = None,
    ranges: bool = False,
    prizes: Sequence[float] | None = None,
    rake: float | None = None,
    effort: float = 1,
    jobs: int = 1,
    game: str | Game | None = None,
) -> Review:
    """Grade the decisions in recorded hands, of one player or of all whose cards are known.

    `hand` keeps the hand with that number. `effort` multiplies the sampling, and `jobs` processes
    share the work. `game` is needed for a game of your own.

    In hold'em, `ranges` adds the assumed ranges to each decision. `against` replaces them: it is a
    range for every opponent, or ranges by name. `prizes` are a tournament's, from the first place
    down. `rake` is the share of each pot that the house takes, in place of the record's own.

    >>> import cardhall, tempfile
    >>> with tempfile.TemporaryDirectory() as run:
    ...     _ = cardhall.match("holdem", ["fold", "call"], deals=1, seed=1, out=run)
    ...     first = review(run, player="fold").decisions[0]
    >>> first.low <= first.loss <= first.high
    True
    """
    settings = ReviewSettings(
        effort=effort, against=against, prizes=prizes, rake=rake, ranges=ranges
    )
    own, found = None if game is None else as_game(game), Review()
    chosen = Selection(paths, _log.warning, player=player, number=hand, game=own)
    everything = Selection(paths, lambda _: None, game=own, trusting=True)
    for batch in graded_batches(chosen, everything, found, settings, jobs):
        found.decisions += batch
    return found


def graded_batches(
    chosen: Selection,
    everything: Selection,
    summary: Summary,
    settings: ReviewSettings,
    jobs: int,
    progress_bar: ProgressBar = lambda label: contextlib.nullcontext(lambda done, total: None),
) -> Iterator[list[Graded]]:
    """Each decision is added to `summary` too. The players' habits are learnt from `everything`."""
    if not (isinstance(settings.effort, int | float) and 0 <= settings.effort <= _MOST_EFFORT):
        raise CardhallError(f"effort must be a number from 0 to {_MOST_EFFORT}")
    jobs = whole_number("jobs", jobs, 1, _MOST_JOBS)
    chosen.keep_to_one_game()
    found = ((chosen.file, (hand, seats)) for hand, seats in chosen)
    reviewer: Reviewer | None = None
    with _mapper(jobs) as each_of:
        for first in itertools.count(1, _BATCH):
            if not (batch := list(itertools.islice(found, _BATCH))):
                return
            files, tasks = zip(*batch, strict=True)
            hands = [hand for hand, _ in tasks]
            reviewer = reviewer or _start(tasks, everything, summary, settings)
            _check_game(hands, reviewer.game)
            caveats = dict.fromkeys(filter(None, map(reviewer.caveat, hands)))
            reasons = filter(None, map(details_of(reviewer.game).why_not_judged, hands))
            caveats |= dict.fromkeys(f"Some hands are left out, as {why}." for why in reasons)
            summary.notes += [each for each in caveats if each not in summary.notes]
            results, graded = each_of(functools.partial(_grade, reviewer), tasks), list[Graded]()
            with progress_bar(f"reviewing hands {first:,} to {first + len(batch) - 1:,}") as update:
                for done, (file, hand, result) in enumerate(
                    zip(files, hands, results, strict=True)
                ):
                    update(done, len(batch))
                    if isinstance(result, str):
                        chosen.skip(hand.number, result, file)
                        continue
                    where = file if chosen.several else None
                    graded += [dataclasses.replace(each, file=where) for each in result]
            for each in graded:
                summary.add(each, reviewer.methods)
            yield graded


def _start(
    tasks: Sequence[_Task], everything: Selection, summary: Summary, settings: ReviewSettings
) -> Reviewer:
    """The reviewer for a review that starts with this batch."""
    game, study_all = tasks[0][0].game, len(tasks) <= _SHORT_REVIEW or settings.effort > 1
    reviewer = reviewer_for(game, dataclasses.replace(settings, study_all=study_all))
    players = None
    if len(tasks) < _BATCH:  # the only batch, so only its opponents matter
        players = {
            name
            for hand, seats in tasks
            for seat, name in enumerate(hand.players)
            if set(seats) != {seat}
        }
    same_game = (hand for hand, _ in everything if hand.game.name == game.name)
    judged = itertools.filterfalse(details_of(game).why_not_judged, same_game)
    summary.unit = reviewer.unit
    summary.notes += reviewer.survey(judged, players)
    return reviewer


def _check_game(hands: Iterable[RecordedHand], game: Game) -> None:
    for name in {hand.game.name for hand in hands} - {game.name}:
        games = f"{quoted(game.name)} and {quoted(name)}"
        raise CardhallError(f"the records hold both {games}; give one game at a time")


def _grade(reviewer: Reviewer, task: _Task) -> list[Graded] | str:
    """A hand's decisions, or why it cannot be graded."""
    try:
        return list(reviewer.grade(case_of(*task)))
    except CardhallError as error:
        return str(error)


@contextlib.contextmanager
def _mapper(jobs: int) -> Iterator[Callable[[Any, Sequence[_Task]], Iterator[Any]]]:
    """Yields a `map` that keeps the order."""
    if jobs == 1:
        yield map
        return
    # Forking spares the imports, but is safe only while there is no other thread.
    forks = sys.platform == "linux" and threading.active_count() == 1
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork" if forks else "spawn"))

    def shared(function: Any, tasks: Sequence[_Task]) -> Iterator[Any]:
        plain = [(dataclasses.replace(hand, checked=None), seats) for hand, seats in tasks]
        return pool.map(function, plain, chunksize=_HANDS_A_TASK)

    try:
        yield shared
    finally:
        pool.shutdown(cancel_futures=True)
