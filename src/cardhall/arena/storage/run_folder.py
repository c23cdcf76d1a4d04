"""A run on disk, which survives a kill or a full disk.

`run.json` says what was asked for. `blocks.jsonl` gets a line for each finished block, after that
block's hands are in the log, with the log's length. Resuming reads those lines and cuts both
files back to the last whole one. `unfinished/` has the hands of slow blocks that are under way, and
`usage.jsonl` a line for each answer of a language model.
"""

import contextlib
import json
import logging
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

from cardhall.arena.outcome import Outcome
from cardhall.arena.plan import Block
from cardhall.bots.generic.language_model import Request
from cardhall.records.log import LOG_NAME
from cardhall.support.errors import CardhallError, other_version, printable
from cardhall.support.files import explaining, open_text, write_atomically
from cardhall.support.seeds import checked_seed

VERSION = 1
_RUN, _BLOCKS, _RESULT, _SEED = "run.json", "blocks.jsonl", "result.json", ".seed"
UNFINISHED, _USAGE = "unfinished", "usage.jsonl"
_log = logging.getLogger("cardhall.runs")


def stamped(kind: str, content: Mapping[str, Any]) -> str:
    """A JSON file's text, with its format and version."""
    return json.dumps({"format": f"cardhall-{kind}", "version": VERSION, **content}) + "\n"


def read_stamped(path: Path, kind: str) -> dict[str, Any]:
    name = printable(str(path))
    with open_text(path) as file:
        try:
            content = json.load(file)
        except (ValueError, RecursionError) as error:
            raise CardhallError(f"{name} is damaged: {error}") from None
    if not isinstance(content, dict) or content.pop("format", None) != f"cardhall-{kind}":
        raise CardhallError(f"{name} is not a Cardhall {kind}")
    if (version := content.pop("version", None)) != VERSION:
        raise other_version(name, version, VERSION)
    return content


def result_file(result: Mapping[str, Any]) -> dict[str, str]:
    return {_RESULT: stamped("result", result)}


def read_result(folder: Path) -> dict[str, Any]:
    if not (folder / _RESULT).exists() and (folder / _RUN).exists():
        raise CardhallError(
            f"the run in {printable(str(folder))} has not ended; if it was killed, "
            "repeat its command with --resume"
        )
    return read_stamped(folder / _RESULT, "result")


def unfinished_name(block: Block, rotation: int) -> str:
    entries, forfeited = (
        "_".join(map(str, each)) for each in (block.entries, sorted(block.forfeited))
    )
    return f"{block.number}-{entries}-{forfeited}-{rotation}.jsonl"


@contextlib.contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Around adding to a run."""
    try:
        yield
    except OSError as error:
        raise CardhallError(
            f"cannot write to {printable(str(folder))}: {error.strerror or error}; nothing "
            "finished is lost, so make room and repeat the command with --resume"
        ) from error


class RunFolder(contextlib.ExitStack):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path, self._name = path, printable(str(path))
        self._log: BinaryIO | None = None
        with explaining("write", path):
            path.mkdir(parents=True, exist_ok=True)
            self._blocks = self.enter_context((path / _BLOCKS).open("ab+", buffering=0))
        if not lock(self._blocks):
            self.close()
            raise CardhallError(f"another run is writing to {self._name}")

    @property
    def holds_work(self) -> bool:
        log = self._path / LOG_NAME
        foreign = log.exists() and not (self._path / _RUN).exists()
        return foreign or self.unfinished_hands > 0 or os.fstat(self._blocks.fileno()).st_size > 0

    @property
    def unfinished_hands(self) -> int:
        """How many are saved beyond the finished blocks."""
        files = (self._path / UNFINISHED).glob("*.jsonl")
        return sum(max(file.read_bytes().count(b"\n") - 1, 0) for file in files)

    def requests(self, bot: str) -> Iterator[Request]:
        """Those of a language model so far."""
        with contextlib.suppress(FileNotFoundError), (self._path / _USAGE).open("rb") as lines:
            for line in lines:
                with contextlib.suppress(ValueError, KeyError, TypeError):  # one that was torn
                    if (found := json.loads(line))["bot"] == bot:
                        yield Request(*(found[key] for key in Request._fields))

    def add_request(self, bot: str, request: Request) -> None:
        with writing(self._path), (self._path / _USAGE).open("ab") as file:
            file.write(stamped("usage", {"bot": bot, **request._asdict()}).encode())

    def stored(self) -> tuple[dict[str, Any], int] | None:
        """The description and the seed of the run that is here."""
        if not (self._path / _RUN).exists():
            return None
        description = read_stamped(self._path / _RUN, "run")
        seed = description.pop("seed", None)
        if seed is None:
            seed = read_stamped(self._path / _SEED, "seed").get("seed")
        return description, checked_seed(seed)

    def start(self, description: Mapping[str, Any], seed: int, *, secret: bool) -> None:
        with explaining("write", self._path):
            (self._path / LOG_NAME).unlink(missing_ok=True)
            (self._path / _USAGE).unlink(missing_ok=True)
            if secret:
                (self._path / _SEED).touch(0o600)
                with (self._path / _SEED).open("wb", buffering=0) as file:
                    _write(file, stamped("seed", {"seed": seed}).encode())
                    os.fsync(file.fileno())  # before run.json, which is of no use without it
        shown = {**description, "seed": None if secret else seed}
        write_atomically(self._path / _RUN, stamped("run", shown))

    def recover(self, header: str | None) -> Iterator[Outcome]:
        """The outcomes so far. Once they are all taken, the files are ready for more."""
        kept = log_size = 0
        with explaining("write", self._path):
            (self._path / _RESULT).unlink(missing_ok=True)
            if header is not None:
                self._log = self.enter_context((self._path / LOG_NAME).open("ab", buffering=0))
            logged = os.fstat(self._log.fileno()).st_size if self._log else 0
            # Through the same descriptor, because closing another would drop the lock.
            with open(self._blocks.fileno(), "rb", closefd=False) as lines:
                lines.seek(0)
                for line in lines:
                    try:
                        entry = json.loads(line)
                        outcome, size = Outcome.from_dict(entry), int(entry["log"])
                    except (ValueError, KeyError, TypeError):
                        break  # all after it is played again
                    if size > logged or not line.endswith(b"\n"):
                        break
                    kept, log_size = kept + len(line), size
                    self._drop_unfinished(outcome.block)
                    yield outcome
            self._blocks.truncate(kept)
            if self._log:
                self._log.truncate(log_size)
                _write(self._log, b"" if log_size else str(header).encode())

    def append(self, outcome: Outcome) -> None:
        with writing(self._path):
            size = 0
            if self._log:
                _write(self._log, outcome.log)
                size = os.fstat(self._log.fileno()).st_size
            _write(self._blocks, json.dumps({**outcome.to_dict(), "log": size}).encode() + b"\n")
            self._drop_unfinished(outcome.block)

    def _drop_unfinished(self, block: Block) -> None:
        entries = "_".join(map(str, block.entries))
        for file in (self._path / UNFINISHED).glob(f"{block.number}-{entries}-*"):
            file.unlink()

    def finish(self, files: Mapping[str, str], *, for_good: bool) -> None:
        if for_good:
            shutil.rmtree(self._path / UNFINISHED, ignore_errors=True)
        write_atomically(self._path / _RESULT, files[_RESULT])
        handouts = {name: text for name, text in files.items() if name != _RESULT}
        write_handouts(self._path, handouts, "repeat the command with --resume")


def write_handouts(folder: Path, files: Mapping[str, str], remedy: str) -> None:
    """Windows cannot replace a file that is open in Excel. That costs a warning, not the rest."""
    for name, text in files.items():
        try:
            with explaining("write", folder / name):
                (folder / name).parent.mkdir(exist_ok=True)
            write_atomically(folder / name, text)
        except CardhallError as error:
            _log.warning("%s. If it is open in another program, close it and %s.", error, remedy)


def _write(file: BinaryIO, data: bytes) -> None:
    left = memoryview(data)
    while left:
        left = left[file.write(left) :]


def lock(file: BinaryIO) -> bool:
    """The system drops the lock when its holder dies, however that happens."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(2**40)  # past any real content, which a lock would make unreadable
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # a file system without locks
    return True
