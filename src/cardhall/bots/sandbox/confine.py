"""What a process does to itself before it runs a confined bot. None of it can be undone."""

import ctypes
import os
import resource
import signal
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from landlock import FSAccess, Ruleset, plumbing

from cardhall.bots.process.scratch import MAX_BYTES
from cardhall.bots.process.watchdog import MAX_THREADS
from cardhall.bots.sandbox import system_calls

_SET_PARENT_DEATH_SIGNAL = 1
_MAX_OPEN_FILES = 256
_SCOPES_SINCE, _SIGNAL_SCOPE = 6, 2  # Landlock's version in Linux 6.12
_READ_FILE = FSAccess.READ_FILE | FSAccess.EXECUTE
_WRITE = FSAccess.READ_FILE | FSAccess.WRITE_FILE | FSAccess.TRUNCATE
_SCRATCH = _WRITE | FSAccess.READ_DIR | FSAccess.MAKE_DIR | FSAccess.MAKE_REG | FSAccess.REFER
_SCRATCH |= FSAccess.REMOVE_DIR | FSAccess.REMOVE_FILE


def confine(readable: Iterable[str], listable: Iterable[str], scratch: str | None) -> None:
    """From now on, read only these files and folders, and write only to the scratch folder."""
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))
    ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
    # The kernel counts all of a user's threads. This holds back a flood until the watchdog looks.
    threads = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    could_signal = _can_signal_parent()
    _restrict_files(readable, listable, scratch)
    _limit(resource.RLIMIT_NPROC, threads + 2 * MAX_THREADS)
    _limit(resource.RLIMIT_FSIZE, MAX_BYTES)
    _limit(resource.RLIMIT_NOFILE, _MAX_OPEN_FILES)
    _limit(resource.RLIMIT_CORE, 0)
    system_calls.restrict(signals_are_scoped=could_signal and not _can_signal_parent())


def _can_signal_parent() -> bool:
    try:
        os.kill(os.getppid(), 0)
    except PermissionError:
        return False
    return True


def _new_rules() -> Any:
    """Where the kernel can, they also keep signals within the confined processes."""
    rules = Ruleset()
    if plumbing.landlock_abi_version() >= _SCOPES_SINCE:  # the library has no name for this yet
        handled = (ctypes.c_uint64 * 3)(rules.restrict_rules, 0, _SIGNAL_SCOPE)
        pointer = ctypes.cast(handled, ctypes.POINTER(plumbing.RulesetAttr))
        os.close(rules._fd)
        vars(rules)["_fd"] = plumbing.get_create_ruleset()(pointer, ctypes.sizeof(handled), 0)
    return rules


def _restrict_files(readable: Iterable[str], listable: Iterable[str], scratch: str | None) -> None:
    ctypes.set_errno(0)  # the library takes any errno for a failure, even an old one
    rules = _new_rules()
    known = FSAccess.all()  # older kernels lack some rights, which `system_calls` makes up for
    for path in readable:
        try:
            is_folder = stat.S_ISDIR(os.stat(path).st_mode)  # noqa: PTH116
        except OSError:
            continue
        rules.allow(path, rules=_READ_FILE | FSAccess.READ_DIR if is_folder else _READ_FILE)
    rules.allow(*listable, rules=FSAccess.READ_DIR)
    rules.allow(os.devnull, rules=_WRITE & known)
    if scratch:
        rules.allow(scratch, rules=_SCRATCH & known)
    rules.apply()
    os.close(rules._fd)


def _limit(kind: int, most: int) -> None:
    hard = resource.getrlimit(kind)[1]
    most = most if hard == resource.RLIM_INFINITY else min(most, hard)
    resource.setrlimit(kind, (most, most))


def main() -> None:
    """A trial: exits with 0 only if this system really confines, yet grants the files sent."""
    granted = [*map(os.fsdecode, sys.stdin.buffer.read().split(b"\0")[:-1])]
    confine(granted, (), None)
    for path in granted:
        try:
            os.close(os.open(path, os.O_RDONLY))
        except PermissionError:
            sys.exit(f"unreadable: {path}")
    for attempt in (lambda: Path(__file__).open("rb"), lambda: os.getpgid(0)):  # noqa: SIM115
        try:
            attempt()
        except PermissionError:
            continue
        sys.exit("the kernel accepts the rules but does not enforce them")
    os._exit(0)
