"""Playing blocks on Dask distributed. A worker that dies has its blocks played by another."""

import contextlib
import dataclasses
import pickle
import tempfile
import threading
import time
import uuid
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from cardhall.arena.execution.block_runner import BlockRunner, Tick
from cardhall.arena.execution.bundles import pack_all, unpack
from cardhall.arena.execution.executors import in_order
from cardhall.arena.execution.worker_slot import WorkerSlot
from cardhall.arena.outcome import Outcome
from cardhall.arena.plan import Block, Plan, is_built_in
from cardhall.bots.process.shipping import shipped
from cardhall.bots.sandbox.availability import require_sandbox
from cardhall.support.clusters import Scheduler

_IDLE_SECONDS = 60

# On a Dask worker: what each thread has unpacked, by run.
_CONTEXTS: dict[tuple[str, int], "WorkerContext"] = {}


class Cluster:
    def __init__(self, plan: Plan, address: str) -> None:
        parcel = shipped((plan, pack_all(plan)), "the bots", plan.entries)
        self._scheduler = Scheduler(address)
        self._client, self._run = self._scheduler.client, uuid.uuid4().hex
        # As a task, unlike scattered data, the parcel outlives the worker that holds it.
        self._parcel = self._client.submit(bytes, parcel, pure=False)

    def play(self, blocks: Iterator[Block], tick: Tick) -> Generator[Outcome, None, None]:
        def submit(some: list[Block]) -> Any:
            work = pickle.dumps(some)
            return self._client.submit(_play, self._run, self._parcel, work, pure=False)

        def waiting() -> None:
            tick(0)
            self._scheduler.check_for_workers()

        with self._scheduler.explaining():
            yield from in_order(blocks, submit, 4 * self._scheduler.threads, waiting)

    def close(self) -> None:
        with contextlib.suppress(Exception):  # the scheduler may be gone; idle contexts expire
            self._client.run(_leave, self._run, on_error="ignore")
        self._client.close()


class WorkerContext:
    """One thread's copy of a run: the bots' files, and who plays."""

    def __init__(self, parcel: bytes) -> None:
        plan, bundles = pickle.loads(parcel)
        if plan.sandbox:
            require_sandbox()
        self._folder = tempfile.TemporaryDirectory(prefix="cardhall-bots-")
        entries = tuple(
            unpack(entry, bundle, Path(self._folder.name, str(number)))
            for number, (entry, bundle) in enumerate(zip(plan.entries, bundles, strict=True))
        )
        plan = dataclasses.replace(plan, entries=entries)
        # Users' code stays out of Dask's own process, whose threads share the global generators.
        self._player = (BlockRunner if all(map(is_built_in, entries)) else WorkerSlot)(plan)
        self.cancelled, self.busy = threading.Event(), threading.Lock()
        self.used = time.monotonic()

    def play(self, blocks: list[Block]) -> list[Outcome]:
        try:
            if isinstance(self._player, WorkerSlot):
                return self._player.play(blocks, self.cancelled)
            return [self._player.play(block) for block in blocks]
        finally:
            self.used = time.monotonic()

    def close(self) -> None:
        self.cancelled.set()
        with self.busy:
            self._player.close()
            self._folder.cleanup()


def _play(run: str, parcel: bytes, blocks: bytes) -> list[Outcome]:
    key = (run, threading.get_ident())
    if key not in _CONTEXTS:
        _CONTEXTS[key] = WorkerContext(parcel)
        threading.Thread(target=_expire, args=(key,), daemon=True).start()
    context = _CONTEXTS[key]
    with context.busy:
        return context.play(pickle.loads(blocks))


def _expire(key: tuple[str, int]) -> None:
    """Clear up after a run whose owner was killed."""
    while (context := _CONTEXTS.get(key)) and not context.cancelled.wait(_IDLE_SECONDS):
        idle = not context.busy.locked() and time.monotonic() - context.used > _IDLE_SECONDS
        if idle and _CONTEXTS.pop(key, None) is context:
            context.close()


def _leave(run: str) -> None:
    for key in [key for key in _CONTEXTS if key[0] == run]:
        if context := _CONTEXTS.pop(key, None):
            context.close()
