"""The system calls that a confined bot may make. Any other fails with "Operation not permitted".

Landlock decides which files it can open. This list keeps it from all that Landlock leaves alone:
the network, other processes, files' modes and dates, and memory that would outlast it.
"""

import errno
import functools
import mmap
import os
from typing import Any

import pyseccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

_FILES = """
    access chdir close close_range copy_file_range creat dup dup2 dup3 faccessat faccessat2
    fchdir fdatasync fstat fstatfs fsync ftruncate getcwd getdents getdents64 link linkat
    lseek lstat mkdir mkdirat newfstatat pipe pipe2 pread64 preadv pwrite64 pwritev
    read readlink readlinkat readv rename renameat renameat2 rmdir sendfile stat statfs statx umask
    unlink unlinkat write writev"""
_MEMORY = "brk get_mempolicy membarrier mprotect mremap msync munmap"
_WAITING = """
    clock_nanosleep epoll_create epoll_create1 epoll_ctl epoll_pwait epoll_pwait2 epoll_wait eventfd
    eventfd2 nanosleep pause poll ppoll pselect6 sched_yield select wait4 waitid"""
_TIME = """
    alarm clock_getres clock_gettime getitimer gettimeofday setitimer time timer_create timer_delete
    timer_gettime timer_settime timerfd_create timerfd_gettime timerfd_settime times"""
_ITSELF = """
    arch_prctl capget execve exit exit_group fork getcpu getegid geteuid getgid getgroups getpgrp
    getpid getppid getrandom getresgid getresuid getrlimit getrusage gettid getuid restart_syscall
    rseq rt_sigaction rt_sigpending rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait
    sched_get_priority_max sched_get_priority_min sched_getaffinity set_robust_list set_tid_address
    sigaltstack signalfd4 sysinfo uname vfork"""
_SOCKET_PAIRS = "getpeername getsockname getsockopt recvfrom recvmsg sendto shutdown"
# Libraries fall back from these when they seem not to exist. A filter cannot read the arguments
# of some, and the flags of the last two can probe or empty the page cache.
_ABSENT = "clone3 fallocate io_uring_setup memfd_create openat2 pidfd_open preadv2 pwritev2"

_INT = 0xFFFFFFFF
_NAMESPACES_OR_PARENT = 0x7E028000  # flags of clone
_FUTEX_PRIVATE, _FUTEX_OPERATIONS, _FUTEX_WAITS = 128, 14, (0, 9)
_UNIX, _STREAM, _SOCKET_TYPE = 1, 1, 0xF
# Advice about a process's own memory, and that which would push a file out of the page cache.
_ADVICE, _EVICTING_ADVICE = (0, 1, 2, 3, 4, 8, *range(10, 20), 22, 23), (20, 21)
# DUPFD, GETFD, SETFD, GETFL, SETFL, GETLK, OFD_GETLK, DUPFD_CLOEXEC. SETOWN would signal others.
_FCNTL = (0, 1, 2, 3, 4, 5, 36, 1030)
_LOCKS = (6, 7, 37, 38)
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
_IOCTL = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
# GET_DUMPABLE, SET_NAME, GET_NAME, CAPBSET_READ, SVE_GET_VL, SET_VMA
_PRCTL = (3, 15, 16, 23, 51, 0x53564D41)


def _is(place: int, value: int) -> Any:
    return Arg(place, MASKED_EQ, _INT, value & _INT)


@functools.cache
def prepare() -> Any:
    """The filter but for the rules that name the process. A forker makes it once for all."""
    rules = pyseccomp.SyscallFilter(ERRNO(errno.EPERM))
    rules.set_attr(pyseccomp.Attr.ACT_BADARCH, pyseccomp.KILL_PROCESS)

    def add(action: int, name: str, *arguments: Any) -> None:
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(action, name, *arguments)

    for name in f"{_FILES} {_MEMORY} {_WAITING} {_TIME} {_ITSELF} {_SOCKET_PAIRS}".split():
        add(ALLOW, name)
    for name in _ABSENT.split():
        add(ERRNO(errno.ENOSYS), name)
    for name, place, values in (("fcntl", 1, _FCNTL), ("ioctl", 1, _IOCTL), ("prctl", 0, _PRCTL)):
        for value in values:
            add(ALLOW, name, _is(place, value))
    # A bot that could drop its file's pages from the cache could write its cards in them.
    add(ERRNO(0), "fadvise64")
    for value in (*_ADVICE, *_EVICTING_ADVICE):
        add(ALLOW if value in _ADVICE else ERRNO(0), "madvise", _is(2, value))
    # A lock seems to succeed, as SQLite needs, but cannot carry a message to a partner.
    add(ERRNO(0), "flock")
    for value in _LOCKS:
        add(ERRNO(0), "fcntl", _is(1, value))
    # Nor can waking those who wait on a page of a file that both have mapped.
    add(ALLOW, "futex", Arg(1, MASKED_EQ, _FUTEX_PRIVATE, _FUTEX_PRIVATE))
    for operation in range(_FUTEX_OPERATIONS):
        action = ALLOW if operation in _FUTEX_WAITS else ERRNO(0)
        add(action, "futex", Arg(1, MASKED_EQ, 2 * _FUTEX_PRIVATE - 1, operation))
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file be truncated by opening it for reading.
        add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for flag in (mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):  # memory with both escapes the count
        add(ALLOW, "mmap", Arg(3, MASKED_EQ, flag, 0))
    add(ALLOW, "clone", Arg(0, MASKED_EQ, _NAMESPACES_OR_PARENT, 0))
    # A datagram socket could write to any socket that has a path.
    add(ALLOW, "socketpair", _is(0, _UNIX), Arg(1, MASKED_EQ, _SOCKET_TYPE, _STREAM))
    add(ALLOW, "prlimit64", _is(0, 0), Arg(2, EQ, 0))
    add(ALLOW, "sched_setaffinity", _is(0, 0))
    return rules


def restrict(*, signals_are_scoped: bool) -> None:
    """For this process, which leads its own group, and all that it starts.

    Unless Landlock keeps its signals among its own processes, it cannot single out a child.
    """
    rules, pid = prepare(), os.getpid()
    if signals_are_scoped:
        rules.add_rule(ALLOW, "kill")
        rules.add_rule(ALLOW, "tgkill")
    else:
        for target in (pid, -pid, 0):
            rules.add_rule(ALLOW, "kill", _is(0, target))
        rules.add_rule(ALLOW, "tgkill", _is(0, pid))
    rules.load()
