"""A small process that holds others to their caps, and ends them when their owner is gone.

It learns of that from the end of its input, which comes however the owner dies.
"""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from cardhall.bots.process import scratch
from cardhall.bots.process.services import OWN_GROUP, python_command
from cardhall.bots.process.tree import LISTS_CHILDREN, Children, ProcessTree, children_now

MAX_PROCESSES, MAX_THREADS = 16, 256
"""Of a confined bot."""
_INTERVAL = 0.05
_THOROUGH_INTERVAL = 0.25  # for the checks that cost more
_SCAN_SHARE = 0.005  # of one core, where a scan reads every process on the machine
_IDLE_INTERVAL, _IDLE_CHECKS = 1.0, 2  # so that a class of idle bots costs next to nothing


class Caps(NamedTuple):
    """What a process may use."""

    memory: int = 0
    """In bytes, with its descendants. 0 for no cap."""
    measured: int | None = None
    """The one process whose memory counts, if not all."""
    folder: str | None = None
    """A folder that is removed when the process ends."""
    confined: bool = False
    """Whether its processes, its threads and that folder's content are capped too."""


class Watchdog:
    """The owner's end of the connection."""

    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            python_command(__name__), stdin=pipe, stdout=pipe, bufsize=0, **OWN_GROUP
        )
        assert self.process.stdin and self.process.stdout
        self._orders, self._answers = self.process.stdin, self.process.stdout
        self._lock = threading.Lock()

    def watch(self, pid: int, caps: Caps) -> bool:
        """Set a process's caps, and note its descendants. False if the watchdog is gone."""
        return self._ask("watch", pid, caps) is not None

    def set_idle(self, pid: int, idle: bool) -> None:
        """An idle process is checked less often."""
        self._ask("idle", pid, idle)

    def end(self, pid: int) -> str:
        """End a process with its descendants. Returns how it had passed a cap, if it had."""
        answer = self._ask("end", pid)
        if answer is None:  # somebody has killed the watchdog
            ProcessTree(pid).kill()
        return answer or ""

    def _ask(self, order: str, *about: Any) -> str | None:
        with self._lock:
            try:
                self._orders.write(json.dumps([order, *about]).encode() + b"\n")
                return "" if order == "idle" else str(json.loads(self._answers.readline()))
            except (OSError, ValueError):
                return None
            except BaseException:
                self.disown()  # the answer is unread, so every later one would be out of step
                raise

    @property
    def alive(self) -> bool:
        return not self._orders.closed and self.process.poll() is None

    def disown(self) -> None:
        self._orders.close()
        self._answers.close()

    def dismiss(self) -> None:
        self.disown()
        self.process.wait()


class _Watched(ProcessTree):
    caps = Caps()
    excess = ""
    idle = False
    checked = 0.0

    def enforce(self, children: Children | None) -> None:
        """With `children`, the check is thorough."""
        self.checked = time.monotonic()
        if children or (self.caps.confined and LISTS_CHILDREN):
            self.refresh(children or children_now())
        if not self.excess and (excess := self._excess(thorough=bool(children))):
            self.excess = excess
            self.kill()

    def _excess(self, *, thorough: bool) -> str:
        caps = self.caps
        if caps.memory and self._memory() > caps.memory:
            return f"it used more than {caps.memory // 2**20:,} MB of memory"
        if not caps.confined:
            return ""
        if len(self.members) > MAX_PROCESSES:
            return f"it ran more than {MAX_PROCESSES} processes"
        if self.total(psutil.Process.num_threads) > MAX_THREADS:
            return f"it ran more than {MAX_THREADS} threads"
        if thorough and scratch.is_overfull(str(caps.folder), self.total(scratch.unnamed_bytes)):
            most = f"{scratch.MAX_BYTES // 2**20} MB or {scratch.MAX_FILES:,} files"
            return f"it kept more than {most} in its scratch folder"
        return ""

    def _memory(self) -> int:
        measured = self.caps.measured
        total = self.total(lambda each: each.memory_info().rss * (measured in (None, each.pid)))
        is_family = measured is None and len(self.members) > 1 and sys.platform == "linux"
        return self.total(_own_share) if is_family and total > self.caps.memory else total

    def end(self) -> None:
        self.kill()
        if self.caps.folder:
            scratch.remove(Path(self.caps.folder))


def _own_share(process: psutil.Process) -> int:
    """With the pages that forks share divided among them, which is slow to work out."""
    try:
        return int(process.memory_full_info().pss)
    except psutil.AccessDenied:
        return int(process.memory_info().rss)


def _enforce_caps(trees: dict[int, _Watched], lock: threading.Lock) -> None:
    next_scan = 0.0
    while True:
        time.sleep(_INTERVAL)
        with lock:
            children, now = None, time.monotonic()
            if trees and now >= next_scan:
                start, children = time.thread_time(), children_now()
                next_scan = now + max(
                    _THOROUGH_INTERVAL, (time.thread_time() - start) / _SCAN_SHARE
                )
            due = [tree for tree in trees.values() if now - tree.checked > _IDLE_INTERVAL]
            for tree in sorted(due, key=lambda tree: tree.checked)[:_IDLE_CHECKS]:
                tree.enforce(children_now() if LISTS_CHILDREN else children)
            for tree in trees.values():
                if not tree.idle:
                    tree.enforce(children)


def _obey(trees: dict[int, _Watched], order: str, pid: int, detail: Any = None) -> str:
    tree = trees.get(pid) or trees.setdefault(pid, _Watched(pid))
    if order == "end":
        trees.pop(pid).end()
        return tree.excess
    if order == "idle":
        tree.idle = detail
    else:
        tree.caps = Caps(*detail)
        tree.refresh(children_now())
    return ""


def main() -> None:
    trees: dict[int, _Watched] = {}
    lock = threading.Lock()
    threading.Thread(target=_enforce_caps, args=(trees, lock), daemon=True).start()
    with contextlib.suppress(OSError, ValueError):
        for line in sys.stdin:
            order, *about = json.loads(line)
            with lock:
                answer = _obey(trees, order, *about)
            if order != "idle":
                os.write(1, json.dumps(answer).encode() + b"\n")
    with lock:
        for tree in trees.values():
            tree.end()
