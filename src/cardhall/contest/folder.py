"""A contest on disk, and the entries in it.

Whatever is stored or changed appears whole, by one rename. So a kill loses nothing.
"""

import contextlib
import hashlib
import json
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from cardhall.arena.storage.run_folder import lock, read_stamped, stamped
from cardhall.bots.loading.entry import Entry
from cardhall.bots.spec import command_words
from cardhall.contest.settings import read_settings
from cardhall.support.errors import CardhallError, printable
from cardhall.support.files import explaining, open_text, write_atomically

COMMAND_FILE = "command.txt"
"""In an entry in any other language: the command line that starts it."""
RECORD, FILES = "submission.json", "files"
SECRET = ".secret"

Model = TypeVar("Model", bound=BaseModel)


class Record(BaseModel):
    """What is known of one version of an entry."""

    name: str
    pseudonym: str = ""
    main: str
    """The bot's Python file, or its command file."""
    account: tuple[str, str, str] | None = None
    """The learning platform, and the entrant's name and number there."""
    uploads: list[int] = []
    """Canvas's numbers for its files."""
    source: str = ""
    """A digest of the path of the folder that it was added from."""
    added: str = ""
    late: bool = False
    unused: list[tuple[str, str]] = []
    """The files that came with it but were left out, each with the reason."""


class Secret(BaseModel):
    secret: str


@dataclass(frozen=True)
class Version:
    """One submission of an entry."""

    id: str
    number: int
    record: Record
    files: Path

    def digest(self) -> str:
        """Taken from the files as they are, so that an organiser's repair counts as a change."""
        found = [self.record.main]
        with explaining("read", self.files):
            for path in sorted(self.files.rglob("*"), key=Path.as_posix):
                relative = path.relative_to(self.files)
                if path.is_file() and {"__pycache__", ".DS_Store"}.isdisjoint(relative.parts):
                    found += [relative.as_posix(), hashlib.sha256(path.read_bytes()).hexdigest()]
        return digest(found)

    def bot(self) -> Entry:
        main = self.files / self.record.main
        if main.name.lower() != COMMAND_FILE:
            return Entry(main, self.id, folder=self.files)
        with open_text(main) as file:
            lines = [line.strip() for line in file.read(10_000).splitlines()]
        commands = [line for line in lines if line and not line.startswith("#")]
        if len(commands) != 1:
            raise CardhallError(f"{main.name} must hold one command line, such as: node bot.js")
        command_words(commands[0])  # refuses an open quote now, for this entry alone
        return Entry(f"cmd:{commands[0]}", self.id, folder=self.files)


class ContestFolder:
    def __init__(self, path: str | Path) -> None:
        self.shown = Path(path)
        self.path = self.shown.absolute()
        self.settings, self.game = read_settings(self.shown)

    @contextlib.contextmanager
    def locked(self, part: str) -> Iterator[Path]:
        """One process at a time may write to `entries`, and one to `rounds`."""
        folder = self.path / part
        with explaining("write", folder):
            folder.mkdir(exist_ok=True)
            file = (folder / ".lock").open("ab")
        with file:
            if not lock(file):
                raise CardhallError(f"another command is writing to {printable(str(folder))}")
            yield folder

    def secret(self) -> str:
        """What is mixed into a seed, so that guessing the seed tells an entrant no deal."""
        path = self.path / SECRET
        if not path.exists() or not path.stat().st_size:
            with explaining("write", path):
                path.touch(0o600)
                path.write_text(stamped("secret", {"secret": secrets.token_hex(16)}))
        return read_model(path, "secret", Secret).secret

    def entries(self, *, withdrawn: bool = False) -> dict[str, Version]:
        """The latest version of each, by id. A folder whose name starts with _ is withdrawn."""
        found = {}
        for home in sorted(self.path.glob("entries/[!.]*" if withdrawn else "entries/[!._]*")):
            if numbers := numbered(home):
                latest = home / str(numbers[-1])
                record = read_model(latest / RECORD, "submission", Record)
                found[home.name] = Version(home.name, numbers[-1], record, latest / FILES)
        return found

    def strays(self) -> list[str]:
        """What someone has put among the entries by hand, and which therefore does not play."""
        paths = sorted(self.path.glob("entries/[!._]*"))
        return [printable(path.name) for path in paths if not numbered(path)]


def numbered(folder: Path) -> list[int]:
    names = (path.name for path in folder.glob("[1-9]*") if path.is_dir())
    return sorted(int(name) for name in names if name.isascii() and name.isdigit())


def digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def read_model(path: Path, kind: str, model: type[Model]) -> Model:
    try:
        return model.model_validate(read_stamped(path, kind))
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise CardhallError(printable(f"{path} is damaged at {place}")) from None


def write_model(path: Path, kind: str, model: BaseModel) -> None:
    with explaining("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, stamped(kind, model.model_dump()))
