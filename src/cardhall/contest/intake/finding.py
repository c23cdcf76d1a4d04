"""Finding the bot among the files of one submission."""

import contextlib
import re
from collections.abc import Sequence

from cardhall.contest.folder import COMMAND_FILE
from cardhall.contest.intake.uploads import MAX_ENTRY_BYTES, MAX_ENTRY_FILES, File, Lister
from cardhall.support.errors import CardhallError, printable

MAIN_FILES = (COMMAND_FILE, "bot.py")
_ZIPS_WITHIN_ZIPS = 2
_MAX_SCANNED_BYTES = 2_000_000
# Not parsed, so that a bot with a typo is still found, and its author is told of the typo.
_DEFINES_A_BOT = re.compile(
    rb"^[ \t]*def[ \t]+act\b|^(?:act|bot)[ \t]*=|^from .* import .*\bact\b", re.MULTILINE
)
_IMPORTS = re.compile(rb"^[ \t]*(?:import|from)[ \t]+\.?(\w+)", re.MULTILINE)
_ADVICE = {
    ".ipynb": "a notebook cannot enter; export it as bot.py",
    **dict.fromkeys([".rar", ".7z", ".tar", ".gz", ".tgz"], "of archives, only a zip is opened"),
}


def why_no_bot(file: File) -> str:
    usual = f"there is no bot: that takes a .py file, or a {COMMAND_FILE} for another language"
    return _ADVICE.get(file.suffix, usual)


def python_bots(files: Sequence[File]) -> list[File]:
    """The Python files that have an `act`, but for those that another of them imports."""
    bots, imported = [], set()
    for file in files:
        if file.suffix == ".py" and file.size <= _MAX_SCANNED_BYTES:
            with contextlib.suppress(CardhallError):
                source = file.read().replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
                if _DEFINES_A_BOT.search(source):
                    bots.append(file)
                    imported |= {name.decode() for name in _IMPORTS.findall(source)} - {_top(file)}
    return [file for file in bots if _top(file) not in imported] or bots


def _top(file: File) -> str:
    return file.parts[-1].rpartition(".")[0]


def is_main(file: File) -> bool:
    return file.parts[-1].lower() in MAIN_FILES


def find_bot(files: list[File], entrant: str, lister: Lister) -> tuple[File, list[File]] | None:
    """The bot's main file and all in its folder, with paths from there. The rest is left out."""
    for _ in range(_ZIPS_WITHIN_ZIPS):
        if not _too_large(files) and not any(map(is_main, files)) and not python_bots(files):
            files = _with_zips_opened(files, lister)
    if why := _too_large(files):
        lister.leave_out(files, why)
        return None
    found = [*filter(is_main, files)] or python_bots(files)
    found = found or [file for file in files if file.suffix == ".py"]
    if not found:
        for file in files:
            lister.leave_out([file], why_no_bot(file))
        return None
    depth = min(len(file.parts) for file in found)
    found = [file for file in found if len(file.parts) == depth]
    if len({file.parts[:-1] for file in found}) == 1:
        found = [file for file in found if file.parts[-1].lower() == COMMAND_FILE] or found
        own = [file for file in found if _top(file).partition("_")[0].lower() == entrant.lower()]
        found = own or found
    if len(found) > 1:
        names = printable(", ".join("/".join(file.parts) for file in found[:4]))
        lister.leave_out(files, f"the bot could be any of {names}; keep one, and call it bot.py")
        return None
    home = found[0].parts[:-1]
    lister.leave_out(
        (file for file in files if file.parts[: depth - 1] != home),
        "it is outside the folder that holds the bot",
    )
    inside = [file for file in files if file.parts[: depth - 1] == home]
    main, *rest = (file._replace(parts=file.parts[depth - 1 :]) for file in [found[0], *inside])
    return main, rest


def _too_large(files: Sequence[File]) -> str | None:
    if len(files) > MAX_ENTRY_FILES:
        return f"an entry has at most {MAX_ENTRY_FILES:,} files, and this has {len(files):,}"
    if sum(file.size for file in files) > MAX_ENTRY_BYTES:
        return f"an entry has at most {MAX_ENTRY_BYTES // 10**6} MB, unpacked"
    return None


def _with_zips_opened(files: Sequence[File], lister: Lister) -> list[File]:
    """A lone zip is opened where it lies, and each of several in a folder of its own."""
    zips = [file for file in files if file.suffix == ".zip"]
    opened = [file for file in files if file.suffix != ".zip"]
    for place, file in enumerate(zips):
        if _too_large(opened):
            return opened + zips[place:]
        home = file.parts if zips[1:] else file.parts[:-1]
        opened += [each._replace(parts=home + each.parts) for each in lister.in_zip(file)]
    return opened
