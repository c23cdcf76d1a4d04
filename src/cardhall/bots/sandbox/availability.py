"""Whether this system can confine bots, and whether these bots can be confined."""

import functools
import os
import platform
import subprocess
import sys
from collections.abc import Iterable

from cardhall.bots.loading.entry import Entry
from cardhall.bots.process.services import python_command
from cardhall.support.errors import CardhallError, printable

_WAY_PAST = "If you trust every bot, add --no-sandbox"


def require_sandbox(entries: Iterable[Entry] = ()) -> None:
    """Raise a CardhallError that says why, unless these bots can be confined in full."""
    files = (path for entry in entries for path in entry.named_files() if os.access(path, os.R_OK))
    one_a_device = {path.stat().st_dev: str(path.resolve()) for path in files}
    if obstacle := _obstacle(*one_a_device.values()):
        raise CardhallError(f"cannot confine the bots: {obstacle}. {_WAY_PAST}")


def require_confinable(entry: Entry) -> None:
    if entry.spec is None or entry.spec.kind not in ("built-in", "file", "cmd"):
        raise CardhallError(
            f"cannot confine {printable(entry.name)}: the sandbox takes a file, a folder or a "
            f"cmd: program. {_WAY_PAST}"
        )


@functools.cache
def _obstacle(*files: str) -> str | None:
    if sys.platform != "linux":
        return "the sandbox needs Linux; use a Linux machine, a virtual machine or WSL 2"
    if platform.machine() not in ("x86_64", "aarch64") or sys.maxsize < 2**32:
        return "the sandbox needs a 64-bit Python on x86-64 or ARM"
    command = python_command("cardhall.bots.sandbox.confine")
    listed = b"".join(os.fsencode(file) + b"\0" for file in files)
    trial = subprocess.run(command, input=listed, capture_output=True)
    if trial.returncode == 0:
        return None
    said = trial.stderr.decode(errors="replace").strip()
    if file := said.partition("unreadable: ")[2]:
        return (
            f"Landlock cannot give a bot its own file {printable(file)} on that file system; "
            "move the bots to a Linux one, such as your home folder in place of WSL's /mnt/c"
        )
    if "Unable to find libseccomp" in said:
        return "libseccomp is missing; install the package libseccomp2 or libseccomp"
    if "ModuleNotFoundError" in said:
        return "a library is missing; run: pip install landlock pyseccomp"
    if "landlock" in said.lower():
        return (
            "this kernel does not offer Landlock; it takes Linux 5.13 or newer (RHEL 9.6 or "
            "newer), with landlock in the lsm= boot option, and no container that blocks it"
        )
    cause = printable(said.splitlines()[-1]) if said else f"status {trial.returncode}"
    return f"a trial of the sandbox failed ({cause}); it needs Landlock and seccomp filters"
