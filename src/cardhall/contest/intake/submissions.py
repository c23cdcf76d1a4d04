"""Sorting what an organiser hands over into one submission for each entrant.

Only a path that the organiser names can hold several. Whatever lies deeper is one entrant's.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from cardhall.contest.folder import digest
from cardhall.contest.intake.finding import is_main, python_bots, why_no_bot
from cardhall.contest.intake.platforms import Label, read_label, second_user, with_original_names
from cardhall.contest.intake.uploads import File, Lister
from cardhall.contest.roster import is_anonymous, squeezed

Account: TypeAlias = tuple[str, str, str]
Children: TypeAlias = Mapping[str, list[File]]

# So many bots side by side, with no bot.py, are a class's. A student's zip may well hold two.
_CLASS_IN_A_FOLDER, _CLASS_IN_A_ZIP = 2, 3


@dataclass(frozen=True)
class Submission:
    name: str
    files: list[File]
    account: Account | None = None
    late: bool = False
    uploads: Sequence[int] = ()
    """Canvas's numbers for its files."""
    source: str = ""
    """A digest of the path of the folder that it lay in."""
    named: bool = False
    """Whether the organiser gave its name."""


@dataclass(frozen=True)
class Batch:
    submissions: list[Submission]
    bundle: Path | None = None
    """The zip or folder that they came in, if that might be one entrant's instead."""


class Sorter:
    def __init__(self, lister: Lister, known: Set[str], *, each: bool) -> None:
        """`known` has the numbers of Canvas's users. With `each`, no path is one entrant's."""
        self._lister, self._known, self._each = lister, known, each

    def batches(self, paths: Sequence[Path]) -> Iterator[Batch]:
        labelled: list[File] = []
        for path in paths:
            files = self._lister.on_disk(path)
            if files and read_label(files[0].parts[0]):
                labelled += files
            elif files and path.is_dir():
                yield self._batch(path, files[0].parts[0], _inside(files), _CLASS_IN_A_FOLDER)
            elif files and files[0].suffix == ".zip":
                opened = self._lister.in_zip(files[0], path)
                yield self._batch(path, path.stem, _unwrapped(opened), _CLASS_IN_A_ZIP)
            elif files:
                name = path.absolute().parent.name if is_main(files[0]) else path.stem
                yield Batch(_from(path.parent, [Submission(name, files)]))
        yield Batch([*self._each_of(_children(labelled))])

    def _batch(self, path: Path, name: str, files: list[File], least: int) -> Batch:
        has_main = any(len(file.parts) == 1 and is_main(file) for file in files)
        if self._each or (not has_main and (_is_a_download(files) or _is_a_class(files, least))):
            found = [*self._each_of(_children(files))]
            return Batch(
                _from(path, found) if path.is_dir() else found, None if self._each else path
            )
        return Batch(_from(path.parent, [*self._one(name, files)]))

    def _one(self, name: str, files: list[File]) -> Iterator[Submission]:
        top = _unwrapped(files)
        labels = filter(None, map(read_label, _children(top)))
        if _is_a_download(top) and all(squeezed(name) != squeezed(x.account[1]) for x in labels):
            self._lister.leave_out(
                files,
                "it lies in what may be a platform's download or one entrant's files; add that zip "
                "or folder by itself, with --each for a download or --name for an entrant",
            )
        elif files:
            yield Submission(name, files)

    def _each_of(self, children: Children) -> Iterator[Submission]:
        labels = {name: label for name in children if (label := read_label(name, self._known))}
        for name, files in children.items():
            first = files[0]
            if name in labels:
                continue
            if len(first.parts) > 1 or len(files) > 1:
                loose = [each for each in files if not each.parts[1:]]
                self._lister.leave_out(loose, "its name is repeated")
                yield from self._one(name, _inside([each for each in files if each.parts[1:]]))
            elif first.suffix == ".zip":
                yield from self._one(name[:-4], self._lister.in_zip(first))
            elif first.suffix == ".py":
                yield Submission(name[:-3], files)
            else:
                self._lister.leave_out(files, why_no_bot(first))
        yield from self._students(labels, children)

    def _students(self, labels: Mapping[str, Label], children: Children) -> Iterator[Submission]:
        known = {*self._known, *(label.account[2] for label in labels.values())}
        students: dict[Account, list[str]] = defaultdict(list)
        for name, label in labels.items():
            if other := second_user(label, known):
                reason = f"its name fits Canvas's user {other} too; add it with --name"
                self._lister.leave_out(children[name], reason)
            else:
                students[label.account].append(name)
        for account, names in students.items():
            platform, who, number = account
            files = []
            for name in names:
                own = (labels[name].file,) if labels[name].file else ()
                files += [f._replace(parts=own + f.parts[1:] or (name,)) for f in children[name]]
            yield Submission(
                f"{who} {number}" if platform == "moodle" and is_anonymous(who) else who,
                with_original_names(files) if platform == "canvas" else files,
                account,
                late=any(labels[name].late for name in names),
                uploads=sorted(labels[name].upload for name in names if labels[name].upload),
            )


def _from(folder: Path, found: Sequence[Submission]) -> list[Submission]:
    return [replace(each, source=digest(str(folder.resolve()))) for each in found]


def _inside(files: Sequence[File]) -> list[File]:
    return [file._replace(parts=file.parts[1:]) for file in files]


def _children(files: Sequence[File]) -> Children:
    found = defaultdict(list)
    for file in files:
        found[file.parts[0]].append(file)
    return found


def _unwrapped(files: list[File]) -> list[File]:
    """Zipping a folder puts its name before every path."""
    wrapped = len(_children(files)) == 1 and all(file.parts[1:] for file in files)
    return _inside(files) if wrapped and not _is_a_download(files) else files


def _is_a_download(files: Sequence[File]) -> bool:
    children = _children(files)
    return 2 * sum(map(bool, map(read_label, children))) > len(children)


def _is_a_class(files: Sequence[File], least: int) -> bool:
    zips = {file.parts[0] for file in files if file.suffix == ".zip"}
    bots = {file.parts[0] for file in [*filter(is_main, files), *python_bots(files)]}
    labelled = {file.parts[0] for file in files if read_label(file.parts[0])}
    loose_zips = [file for file in files if file.suffix == ".zip" and len(file.parts) == 1]
    only_zips = not bots and len(loose_zips) >= least - 1
    return len(zips | bots | labelled) >= least or only_zips
