"""Refusing a spot that would not fit in memory, before any is taken."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from cardhall.support.errors import CardhallError

_ALWAYS_FITS = 50_000_000
_SHARE_OF_FREE = 0.9
_CODE_AND_THREADS = 300_000_000  # of address space, which is yet to be taken
_CUTS = "use fewer sizes, cap the raises, or narrow the ranges"
_ROOT = Path("/")
# For each version of Linux's control groups: the folder, the limit, the use, and what can be freed.
_GROUPS = {
    "": ("sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"),
    "memory": (
        "sys/fs/cgroup/memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        "total_inactive_file",
    ),
}


class TooLarge(CardhallError):
    """`problem` is the message without its advice, and `room` the bytes that there are."""

    problem: str
    room: int
    smaller: tuple[dict[str, Any], int] | None = None
    """Options that would fit, and their bytes."""


def check_memory(
    needed: int, limit: int | None, *, what: str = "this spot", cuts: str = _CUTS
) -> None:
    """Refuse more bytes than the limit, or than this process can get."""
    rooms = {} if limit is None else {"the limit is": limit}
    if needed > _ALWAYS_FITS:
        rooms |= free_memory()
    if rooms and needed > rooms[reason := min(rooms, key=rooms.__getitem__)]:
        room = rooms[reason]
        problem = f"{what} needs {bytes_text(needed)} of memory, and {reason} {bytes_text(room)}"
        refusal = TooLarge(f"{problem}; {cuts}")
        refusal.problem, refusal.room = problem, room
        raise refusal


@contextlib.contextmanager
def taking_memory(needed: int, limit: int | None) -> Iterator[None]:
    """The same, and a refusal too if the system then says no."""
    check_memory(needed, limit)
    try:
        yield
    except MemoryError:
        raise CardhallError(f"the system refused this spot {bytes_text(needed)}; {_CUTS}") from None


def free_memory() -> dict[str, int]:
    """The bytes that each of the system's limits leaves, by the words for that limit."""
    free = {"this machine has room for": psutil.virtual_memory().available}
    if sys.platform == "linux":
        if left := list(_left_in_groups()):
            free["this container has room for"] = min(left)
        process = psutil.Process()
        used = process.memory_info()
        for flag, kind, taken in (
            ("-v", psutil.RLIMIT_AS, used.vms),
            ("-d", psutil.RLIMIT_DATA, used.data),
        ):
            if (most := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                free[f"`ulimit {flag}` leaves room for"] = most - taken - _CODE_AND_THREADS
    return {words: max(int(count * _SHARE_OF_FREE), 0) for words, count in free.items()}


def _left_in_groups() -> Iterator[int]:
    """Of this process's control group, and of those above it, where they have a limit."""
    listing = _ROOT / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else ():
        _, controllers, own = line.split(":", 2)
        if controllers not in _GROUPS:
            continue
        top, limit, use, freeable = _GROUPS[controllers]
        for group in (Path(own), *Path(own).parents):
            folder = _ROOT / top / group.relative_to("/")
            with contextlib.suppress(OSError, ValueError):  # hidden from here, or "max"
                left = int((folder / limit).read_text()) - int((folder / use).read_text())
                counts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield left + int(counts.get(freeable, 0))


def bytes_text(count: int) -> str:
    """Such as "290 MB" or "1.29 GB"."""
    size, unit = (count / 1e9, "GB") if count >= 1e9 else (count / 1e6, "MB")
    return f"{size:,.0f} {unit}" if size >= 100 else f"{size:.3g} {unit}"
