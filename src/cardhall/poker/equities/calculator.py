"""The equity calculator: choosing between enumerating and sampling, and running the work."""

import collections
import contextlib
import itertools
import math
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from cardhall.core.cards import Card, Cards
from cardhall.poker.equities.plans import Enumeration, Job, Sampler, Totals, cheapest_enumeration
from cardhall.poker.equities.results import Equity, standard_errors, summarise
from cardhall.poker.equities.spots import Player, listed_players, read_cards, read_spot
from cardhall.poker.variants.rankings import HOLDEM, ranking_named
from cardhall.support.errors import CardhallError, Interrupted, checked_number, quoted, whole_number
from cardhall.support.seeds import checked_seed, fresh_seed

if TYPE_CHECKING:
    from cardhall.poker.variants.plans import VariantSpot

MAX_TRIALS = 10**12
MAX_THREADS = 1024
_USUAL_SECONDS = 1.5
_USUAL_PRECISION = 1e-4
_LONGEST_SECONDS = 24 * 3600.0
_FEWEST_TRIALS = 64

Progress: TypeAlias = Callable[[float], object]


class _HoldemSpot:
    sifted = 0

    def __init__(self, players: list[Player], board: tuple[Card, ...], dead: tuple[Card, ...]):
        self._spot, self._cards = read_spot(players, board, dead), (board, dead)

    def enumeration(self) -> Enumeration:
        return cheapest_enumeration(self._spot)

    def sampler(self) -> Sampler:
        return Sampler(self._spot)

    def errors(self, totals: Totals, trials: int) -> tuple[float, ...]:
        return standard_errors(totals.tolist(), trials)

    def result(self, totals: Totals, trials: int, seed: int | None) -> Equity:
        return summarise(self._spot.labels, *self._cards, totals, trials, seed)


def checked_spot(
    players: Iterable[Player], game: str, board: Cards, dead: Cards
) -> "_HoldemSpot | VariantSpot":
    ranking = HOLDEM if game == "holdem" else ranking_named(game)
    cards = read_cards("the board", board), read_cards("the dead cards", dead)
    if ranking is HOLDEM:
        return _HoldemSpot(listed_players(players), *cards)
    from cardhall.poker.variants.plans import VariantSpot

    return VariantSpot(ranking, listed_players(players), *cards)


def equity(
    players: Iterable[Player],
    *,
    game: str = "holdem",
    board: Cards = "",
    dead: Cards = "",
    exact: bool | None = None,
    trials: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    max_seconds: float | None = None,
    progress: Progress | None = None,
) -> Equity:
    """Each player's share of the pot, were the hand dealt out to a showdown.

    A player is two cards, one card, "random" or a range. Every deal is counted where that takes
    about a second; otherwise, or if `trials` or `precision` (a standard error) is given, deals are
    sampled. `max_seconds` caps the work, by its count and not by a clock. `progress` is called now
    and then with the fraction done.

    `game` may be "short-deck", "omaha" or "omaha-hi-lo". An Omaha player is four to six cards, a
    few of them, "random", "top 10%" or a pattern such as "AA** ds".

    >>> round(equity(["AsKs", "QhQd"], board="Js7s2d").equities[0], 2)
    0.54
    >>> round(equity(["AsAhKsKh", "JdTd9c8c"], game="omaha").equities[0], 2)
    0.61
    """
    spot = checked_spot(players, game, board, dead)
    sampled = _wants_samples(exact, trials, precision)
    if max_seconds is not None:
        max_seconds = checked_number("max_seconds", max_seconds, 1e-6, _LONGEST_SECONDS)
    seed = fresh_seed() if seed is None else checked_seed(seed)
    threads = thread_count(threads)

    if not sampled:
        plan = spot.enumeration()
        limit = max_seconds or (_LONGEST_SECONDS if exact else _USUAL_SECONDS)
        if plan.seconds <= limit:
            totals, showdowns = enumerate_all(plan, threads, progress)
            return spot.result(totals, showdowns, None)
        if exact:
            raise CardhallError(
                f"counting every deal would take about {_duration(plan.seconds)}, and the limit "
                f"is {_duration(limit)}; sample instead, or narrow the ranges"
            )

    sampler = spot.sampler()
    most, precision = _sampling_goal(sampler, trials, precision, max_seconds)
    latest = None
    try:
        for latest in _sample(sampler, spot.errors, most, precision, seed, threads, progress):  # noqa: B007
            pass
    except KeyboardInterrupt:
        if latest is None:
            raise
        raise Interrupted(spot.result(*latest, seed)) from None
    assert latest is not None
    return spot.result(*latest, seed)


def enumerate_all(plan: Enumeration, threads: int, progress: Progress | None) -> tuple[Totals, int]:
    """The totals, and the number of showdowns that they cover."""
    with contextlib.closing(_running_totals(plan.jobs(), threads)) as steps:
        for totals, covered in steps:  # noqa: B007
            if progress:
                progress(min(covered / plan.size, 1.0))
    # Subtraction can leave an impossible outcome a rounding error away from 0.
    totals[totals < 1e-13 * totals.max()] = 0
    return totals, plan.showdowns(covered)


def _wants_samples(exact: object, trials: object, precision: object) -> bool:
    if exact not in (None, True, False):
        raise CardhallError(f"exact must be True, False or None, not {quoted(exact)}")
    if trials is not None and precision is not None:
        raise CardhallError("give a number of trials or a precision, not both")
    sized = trials is not None or precision is not None
    if exact and sized:
        raise CardhallError("an exact result takes neither a number of trials nor a precision")
    return sized or not (exact or exact is None)


def _sampling_goal(
    sampler: Sampler, trials: int | None, precision: float | None, max_seconds: float | None
) -> tuple[int, float]:
    """The most trials to make, and the standard error at which to stop sooner (0 for none)."""
    if trials is not None:
        most, precision = whole_number("trials", trials, 1, MAX_TRIALS), 0.0
    elif precision is not None:
        most, precision = MAX_TRIALS, checked_number("precision", precision, 1e-6, 0.5)
    else:
        most, precision, max_seconds = MAX_TRIALS, _USUAL_PRECISION, max_seconds or _USUAL_SECONDS
    if max_seconds:
        most = min(most, max(_FEWEST_TRIALS, int(max_seconds / sampler.trial_seconds)))
    return most, precision


def _sample(
    sampler: Sampler,
    errors: Callable[[Totals, int], tuple[float, ...]],
    most: int,
    precision: float,
    seed: int,
    threads: int,
    progress: Progress | None,
) -> Iterator[tuple[Totals, int]]:
    jobs = sampler.jobs(most, seed, start_small=precision > 0)
    for totals, done in _running_totals(jobs, threads):
        yield totals, done
        fraction = done / most
        if precision:
            # An outcome not yet seen in n trials may still have a chance of about 1 / n.
            error = max(*errors(totals, done), 1 / done)
            fraction = max(fraction, (precision / error) ** 2)
        if progress:
            progress(min(fraction, 1.0))
        if fraction >= 1:
            return


def _running_totals(jobs: Iterator[Job], threads: int) -> Generator[tuple[Totals, int], None, None]:
    """Adds in the order of the jobs, so the threads cannot change even the rounding."""
    first = next(jobs)
    totals, deals = first.run(), first.deals  # compiles here, where Ctrl-C can reach it
    yield totals, deals
    for part, more in _in_order(jobs, threads):
        totals, deals = totals + part, deals + more
        yield totals, deals


def _in_order(jobs: Iterator[Job], threads: int) -> Iterator[tuple[Totals, int]]:
    head = list(itertools.islice(jobs, 2))
    if threads == 1 or len(head) < 2:
        yield from ((job.run(), job.deals) for job in itertools.chain(head, jobs))
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    waiting: collections.deque[tuple[Future[Totals], int]] = collections.deque()
    try:
        for job in itertools.chain(head, jobs):
            waiting.append((pool.submit(job.run), job.deals))
            if len(waiting) > 2 * threads:
                future, deals = waiting.popleft()
                yield future.result(), deals
        yield from ((future.result(), deals) for future, deals in waiting)
    finally:
        pool.shutdown(cancel_futures=True)


def thread_count(threads: int | None) -> int:
    """The number asked for, or else one for each core that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _duration(seconds: float) -> str:
    for size, unit in ((365 * 86400, "years"), (86400, "days"), (3600, "hours"), (60, "minutes")):
        if seconds >= 2 * size:
            count = seconds / size
            return f"{count:,.0f} {unit}" if count < 1e6 else f"10^{math.log10(count):.0f} {unit}"
    return f"{seconds:.3g} s"
