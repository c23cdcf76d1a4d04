"""A worker process, which plays the blocks that it is sent.

Both directions carry pickles, each after its length; the worker's first is its process id. Two
numbers are shared in memory: the deadline of the move being played, by which a stuck bot is told
from a long block, and how much of the block is done.
"""

import array
import contextlib
import faulthandler
import math
import mmap
import os
import pickle
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, NoReturn

from cardhall.arena.execution.block_runner import BlockRunner
from cardhall.arena.plan import Plan
from cardhall.bots.outages import Halt
from cardhall.bots.process.pool import POOL
from cardhall.bots.process.services import private_streams
from cardhall.bots.process.tree import adopt_orphans, end_children
from cardhall.jit.compile_watch import watch_compiler
from cardhall.support.errors import CardhallError

LENGTH_BYTES = 8
DEADLINE, SHARE_DONE = range(2)


def framed(payload: bytes) -> bytes:
    return len(payload).to_bytes(LENGTH_BYTES, "little") + payload


def shared_numbers(folder: Path, first: Sequence[float] = ()) -> Any:
    """Two numbers in a file of this folder. Whoever comes first gives their values."""
    with (folder / "clock").open("w+b" if first else "r+b", buffering=0) as file:
        file.write(array.array("d", first))
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("d")


def _excuse_compiling(deadline: Any) -> None:
    left = math.inf

    def pause() -> None:
        nonlocal left
        left, deadline[0] = deadline[0] - perf_counter(), math.inf

    def resume() -> None:
        deadline[0] = perf_counter() + left

    watch_compiler(pause, resume)


def main(plan: Plan | None = None) -> NoReturn:
    """A forked worker is given its plan. Any other reads it first."""
    try:
        _serve(plan)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)  # a forked copy must never return into its parent's code


def _serve(plan: Plan | None) -> None:
    requests, replies = private_streams()
    adopt_orphans()
    faulthandler.disable()  # a crash is told when its block is played again
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr = open(2, "w", 1, "utf-8", "replace", closefd=False)  # noqa: SIM115

    def receive() -> Any:
        length = int.from_bytes(requests.read(LENGTH_BYTES), "little")
        return pickle.loads(requests.read(length)) if length else None

    def send(answer: object) -> None:
        sys.stderr.flush()
        replies.write(framed(pickle.dumps(answer)))
        replies.flush()

    def tick(share: float) -> None:
        shared[SHARE_DONE] = share

    POOL.temporary_folder = folder = receive()
    shared = shared_numbers(folder)
    send(os.getpid())
    _excuse_compiling(shared)
    with contextlib.closing(BlockRunner(plan or receive(), shared)) as runner:
        while request := receive():
            blocks, isolate = request
            try:
                for block in blocks:
                    send(runner.play(block, tick, isolate=isolate))
                    tick(0)
            except CardhallError as error:
                send(error if isinstance(error, Halt) else CardhallError(str(error)))
    POOL.stop_all()
    end_children()
