"""Carrying out a plan: handing out blocks, and recording what comes back."""

import contextlib
import dataclasses
import functools
import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from cardhall.arena.execution.executors import Executor, InProcess, Workers
from cardhall.arena.execution.lanes import ThreadLanes
from cardhall.arena.plan import MAX_BLOCK, Plan, is_built_in, is_model, is_remote
from cardhall.arena.results.accumulator import Result, ResultAccumulator
from cardhall.arena.settings import RunSettings
from cardhall.arena.storage.description import describe, difference
from cardhall.arena.storage.origin import note_origin
from cardhall.arena.storage.run_folder import UNFINISHED, RunFolder
from cardhall.bots.outages import Halt
from cardhall.bots.sandbox.availability import require_confinable, require_sandbox
from cardhall.records.log import header_line
from cardhall.support.errors import CardhallError, Interrupted, printable, whole_number
from cardhall.support.words import plural

MAX_JOBS, MAX_CONCURRENCY = 256, 1000
_log = logging.getLogger("cardhall.runs")


def run(
    plan: Plan,
    accumulator_type: Callable[[Plan], ResultAccumulator[Result]],
    settings: RunSettings,
) -> Result:
    """Of the settings, only those count here that cannot change a result."""
    start, jobs = time.monotonic(), whole_number("jobs", settings.jobs, 1, MAX_JOBS)
    lanes = _lanes(plan, settings)
    out, resume, cluster = settings.out, settings.resume, settings.cluster
    progress = settings.progress or (lambda done, total: None)
    if resume and out is None:
        raise CardhallError("to resume, name the run's folder with --out")
    if plan.sandbox:
        for entry in plan.entries:
            require_confinable(entry)
        if not cluster:
            require_sandbox(plan.entries)
    if out is not None:
        place = Path(out).absolute()
        unfinished = None if cluster else place / UNFINISHED
        hidden = (*plan.out_of_reach, place)
        plan = dataclasses.replace(plan, out_of_reach=hidden, unfinished=unfinished)
    with contextlib.ExitStack() as stack:
        folder = header = None
        if out is not None:
            folder = stack.enter_context(RunFolder(Path(out)))
            plan, header = _start_or_resume(folder, printable(str(out)), plan, resume)
            if plan.log:
                note_origin(Path(out), plan)
            for entry in filter(is_model, plan.entries):
                keep = functools.partial(folder.add_request, entry.name)
                entry.model.keep_account(folder.requests(entry.name), keep)
        accumulator = accumulator_type(plan)
        for outcome in folder.recover(header) if folder else ():
            accumulator.add(outcome)
        try:
            if not accumulator.stopped and next(accumulator.pending(), None):
                executor = ThreadLanes(plan, lanes) if lanes else _executor(plan, jobs, cluster)
                with contextlib.closing(executor):
                    _play(executor, accumulator, folder, progress)
        except KeyboardInterrupt:
            accumulator.stopped = "interrupted"
        except Halt as halt:
            if halt.cause == "refused" and not accumulator.progress(0):
                raise
            accumulator.halt(halt)
        may_go_on = accumulator.stopped not in (None, "fault", "decided")
        if folder and may_go_on and (hands := folder.unfinished_hands):
            saved = f"The run's folder {UNFINISHED}/ has {plural(hands, 'more hand')}"
            accumulator.stop_notes.append(f"{saved}; `replay` reads it, and --resume counts it.")
        result = accumulator.result(time.monotonic() - start)
        if folder:
            folder.finish(accumulator.files(result), for_good=not may_go_on)
    if accumulator.stopped == "interrupted":
        raise Interrupted(result)
    return result


def _start_or_resume(
    folder: RunFolder, name: str, plan: Plan, resume: bool
) -> tuple[Plan, str | None]:
    """Start a run or take one up. Returns the plan with the stored seed, and the log's header."""
    description, stored = describe(plan), folder.stored() if resume else None
    secret = plan.kind == "tournament" and not plan.seed_is_given
    if stored:
        then, seed = stored
        if plan.seed_is_given and seed != plan.seed:
            raise CardhallError(f"cannot resume {name}: it was started with another seed")
        if not plan.block_is_given and then.get("learning") is False:
            # An earlier release chose other blocks, and the finished ones must fit.
            size = whole_number(f"the block of {name}", then.get("block"), 1, MAX_BLOCK)
            plan, description["block"] = dataclasses.replace(plan, block_size=size), size
        if change := difference(then, description):
            raise CardhallError(f"cannot resume {name}: {change}")
        plan = dataclasses.replace(plan, seed=seed)
    elif folder.holds_work:
        raise CardhallError(f"{name} holds a run already; add --resume, or choose another folder")
    else:
        folder.start(description, plan.seed, secret=secret)
    bots = {bot["name"]: bot["resolved"] for bot in description["bots"]}
    about = {"bots": bots, "seed": None if secret else plan.seed}
    about |= {"deals_per_unit": plan.deals_per_unit(), "rotations": plan.rotations}
    about |= {key: description[key] for key in ("table", "until-decided") if description[key]}
    return plan, header_line(plan.game, **about) if plan.log else None


def _lanes(plan: Plan, settings: RunSettings) -> int:
    """How many threads play. None do, unless there is a bot to wait for."""
    count = whole_number("concurrency", settings.concurrency, 1, MAX_CONCURRENCY)
    # A model's tokens are counted in one process, and lanes can keep a clock there.
    if all(map(is_built_in, plan.entries)) or not (count > 1 or any(map(is_model, plan.entries))):
        return 0
    if settings.cluster:
        raise CardhallError("neither --concurrency nor llm: goes with --cluster")
    if count > 1 and any(entry.spec and entry.spec.kind == "acpc" for entry in plan.entries):
        raise CardhallError("an ACPC player plays one hand at a time; leave out --concurrency")
    if plan.kind == "match" and plan.block_size > 1 and plan.blocks * plan.rotations < count:
        _log.warning(
            "Only %d hands can be in play, as each start of the bots plays its own in order. "
            "A smaller --block gives more starts.",
            plan.blocks * plan.rotations,
        )
    return count


def _executor(plan: Plan, jobs: int, cluster: str | None) -> Executor:
    remote = any(map(is_remote, plan.entries))
    if cluster and remote:
        raise CardhallError("a remote bot cannot use a cluster; see --concurrency")
    if cluster:
        from cardhall.arena.execution.cluster import Cluster

        return Cluster(plan, cluster)
    jobs = 1 if remote else min(jobs, plan.blocks if plan.kind == "match" else jobs)
    return Workers(plan, jobs) if jobs > 1 or plan.needs_supervisor else InProcess(plan)


def _play(
    executor: Executor,
    accumulator: ResultAccumulator[Any],
    folder: RunFolder | None,
    progress: Callable[[float, float], None],
) -> None:
    def tick(under_way: float) -> None:
        progress(
            min(accumulator.progress(under_way), accumulator.plan.deals), accumulator.plan.deals
        )

    tick(0)
    while not accumulator.stopped and next(accumulator.pending(), None):
        forfeits = len(accumulator.forfeits)
        with contextlib.closing(executor.play(accumulator.pending(), tick)) as outcomes:
            for outcome in outcomes:
                with _without_interruption():
                    accumulator.add(outcome)
                    if folder:
                        folder.append(outcome)
                tick(0)
                # Blocks under way were handed out before the forfeit, so they are played again.
                if accumulator.stopped or len(accumulator.forfeits) > forfeits:
                    break


@contextlib.contextmanager
def _without_interruption() -> Iterator[None]:
    """Put Ctrl-C off until the books are whole."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    caught = []
    usual = signal.signal(signal.SIGINT, lambda *_: caught.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if caught:
        signal.raise_signal(signal.SIGINT)
