"""A process with all its descendants: finding, measuring and ending them."""

import contextlib
import ctypes
import os
import signal
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import TypeAlias

import psutil

Children: TypeAlias = Callable[[int], Iterable[int]]

LISTS_CHILDREN = Path("/proc/thread-self/children").exists()
"""Whether a process's children can be found without reading every process on the machine."""
_SET_CHILD_SUBREAPER = 36
_MAX_SWEEPS = 100
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def adopt_orphans(on: bool = True) -> None:
    """On Linux, keep descendants whose parents have gone, so that `setsid` is no way out."""
    if _prctl:
        _prctl(_SET_CHILD_SUBREAPER, int(on), 0, 0, 0)


def children_now() -> Children:
    """What gives the ids of a process's children."""
    if LISTS_CHILDREN:
        return _listed_children
    children = defaultdict(list)
    for process in psutil.process_iter(["ppid"]):
        children[process.info["ppid"]].append(process.pid)
    return children.__getitem__


def _listed_children(pid: int) -> list[int]:
    found: list[int] = []
    with contextlib.suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
            with contextlib.suppress(OSError):
                found += map(int, Path(f"/proc/{pid}/task/{thread}/children").read_bytes().split())
    return found


class ProcessTree:
    """A process and its descendants, which are remembered in case they are orphaned."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.members: list[psutil.Process] = []
        with contextlib.suppress(psutil.Error):
            self.members.append(psutil.Process(pid))

    def refresh(self, children: Children) -> None:
        self.members = [member for member in self.members if member.is_running()]
        known = {member.pid for member in self.members}
        for member in self.members:  # the list grows, which takes in grandchildren
            for pid in set(children(member.pid)) - known:
                # On Windows, an orphan names as its parent a number that may have been reused.
                with contextlib.suppress(psutil.Error):
                    if (child := psutil.Process(pid)).create_time() >= member.create_time():
                        self.members.append(child)
                        known.add(pid)

    def total(self, measure: Callable[[psutil.Process], int]) -> int:
        total = 0
        for member in self.members:
            with contextlib.suppress(psutil.Error, OSError):
                total += measure(member)
        return total

    def kill(self) -> None:
        self._signal_group("SIGSTOP")
        self._kill_descendants()  # first, while their orphans still come to the root
        self._signal_group("SIGKILL")
        _kill(self.members)

    def _kill_descendants(self) -> None:
        killed: set[int] = {self.pid}
        for _ in range(_MAX_SWEEPS):
            self.refresh(children_now())
            if not (left := [member for member in self.members if member.pid not in killed]):
                return
            _kill(left)
            killed.update(member.pid for member in left)

    def _signal_group(self, name: str) -> None:
        ours = any(each.pid == self.pid and each.is_running() for each in self.members)
        if sys.platform != "win32" and (ours or not psutil.pid_exists(self.pid)):
            with contextlib.suppress(OSError):
                os.killpg(self.pid, signal.Signals[name])


def _kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def signal_descendant(root: int, pid: object, number: object) -> None:
    """For a bot, which may name any process and any number. Only its own are signalled."""
    tree = ProcessTree(root)
    tree.refresh(children_now())
    for member in tree.members[1:]:
        if member.pid == pid and type(number) is int and 0 < number < signal.NSIG:
            with contextlib.suppress(psutil.Error):
                member.send_signal(number)


def own_children() -> set[int]:
    return set(children_now()(os.getpid()))


def end_children(spared: Collection[int] = ()) -> set[int]:
    """End this process's children, with their descendants. Returns the children's ids."""
    children = own_children().difference(spared)
    for pid in children:
        ProcessTree(pid).kill()
    return children
