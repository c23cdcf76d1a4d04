"""Policies, checkpoints, solutions and charts: a zip of `header.json` and arrays. No pickles."""

import contextlib
import functools
import hashlib
import io
import json
import lzma
import math
import tokenize
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from cardhall.support.errors import CardhallError, other_version, printable, quoted
from cardhall.support.files import explaining, replacing

MAX_BYTES = 2 << 30
"""Of all the arrays in a file that is read at once, unpacked."""

Kind: TypeAlias = Literal["policy", "checkpoint", "solution", "chart"]
Arrays: TypeAlias = Mapping[str, NDArray[Any]]


class _Format(NamedTuple):
    version: int
    written_by: str
    compression: int
    fields: Mapping[str, type]
    """What every header has."""


_TRAINED = {"game": str, "rules": int, "options": dict, "method": str, "iterations": int}
_FORMATS: dict[Kind, _Format] = {
    "policy": _Format(1, "cardhall train", zipfile.ZIP_DEFLATED, _TRAINED),
    "checkpoint": _Format(1, "cardhall train", zipfile.ZIP_STORED, _TRAINED),
    "solution": _Format(2, "cardhall solve --out", zipfile.ZIP_DEFLATED, {}),
    "chart": _Format(1, "cardhall preflop --out", zipfile.ZIP_DEFLATED, {}),
}
_HEADER = "header.json"
_MAX_HEADER_BYTES = 64 << 20  # a solution's header holds its locks
_MAX_MEMBERS = 64
# What zipfile, its codecs, JSON and NumPy's header parser raise on bytes that make no sense.
_NONSENSE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, tokenize.TokenError, OSError, EOFError),
    *(ValueError, TypeError, KeyError, SyntaxError, RuntimeError, OverflowError),
)


@dataclass(frozen=True)
class Archive:
    path: Path
    header: Mapping[str, Any]
    arrays: Arrays

    def refusal(self, cause: str) -> CardhallError:
        return CardhallError(f"{printable(str(self.path))}: {cause}")

    def require(self, holds: Any, what: str) -> None:
        if not holds:
            raise self.refusal(f"the file is damaged ({what})")

    def array(self, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
        """A read-only array of this type and shape, where None stands for any length."""
        self.require(name in self.arrays, f"it has no {name}")
        found = self.arrays[name]
        fits = found.dtype == dtype and found.ndim == len(shape)
        fits = fits and all(want in (None, n) for want, n in zip(shape, found.shape, strict=True))
        self.require(fits, f"{name} has the wrong type or size")
        return found

    def numbers(self, name: str, dtype: DTypeLike, size: int) -> NDArray[Any]:
        found = self.array(name, dtype, size)
        self.require(np.isfinite(found).all(), f"{name} holds what is not a number")
        return found

    def digest(self) -> str:
        """Names the contents, whichever compressor packed them."""
        digest = hashlib.sha256()
        for name in sorted(self.arrays):
            digest.update(self.arrays[name].tobytes())
        return digest.hexdigest()[:12]


@functools.cache
def file_digest(path: Path) -> str:
    """Names a file that never changes, without the cost of unpacking it."""
    with explaining("read", path):
        return hashlib.sha256(path.read_bytes()).hexdigest()[:12]


def write_archive(path: Path, kind: Kind, header: Mapping[str, Any], arrays: Arrays) -> None:
    with writing_archive(path, kind, header) as archive:
        for name, array in arrays.items():
            with archive.open(_member(f"{name}.npy", kind), "w") as stored:
                np.lib.format.write_array(stored, array, version=(1, 0), allow_pickle=False)


def read_archive(path: Path, kind: Kind) -> Archive:
    with reading_archive(path, kind) as (header, archive):
        members = archive.infolist()
        if len(members) > _MAX_MEMBERS or sum(each.file_size for each in members) > MAX_BYTES:
            raise CardhallError(f"a {kind} holds at most {_MAX_MEMBERS} arrays and 2 GB, unpacked")
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        arrays = {name.removesuffix(".npy"): _parse_array(archive.read(name)) for name in names}
    return Archive(path, header, arrays)


@contextlib.contextmanager
def writing_archive(path: Path, kind: Kind, header: Mapping[str, Any]) -> Iterator[zipfile.ZipFile]:
    """The same contents give the same bytes, and a kill leaves the previous file whole."""
    marks = {"format": f"cardhall-{kind}", "version": _FORMATS[kind].version}
    with replacing(path) as file, zipfile.ZipFile(file.buffer, "w") as archive:
        archive.writestr(_member(_HEADER, kind), json.dumps({**marks, **header}, indent=1))
        yield archive


@contextlib.contextmanager
def reading_archive(path: Path, kind: Kind) -> Iterator[tuple[dict[str, Any], zipfile.ZipFile]]:
    """The header and the open file. Whatever goes wrong meanwhile is refused with its name."""
    name = printable(str(path))
    with explaining("read", path), path.open("rb") as file:
        try:
            if file.read(2) != b"PK":
                raise _other_file(kind)
            with zipfile.ZipFile(file) as archive:
                yield _read_header(archive, kind), archive
        except CardhallError as error:
            raise CardhallError(f"{name}: {error}") from None
        except _NONSENSE as error:
            cut = isinstance(error, EOFError) or "not a zip file" in str(error)
            cause = "it is cut short" if cut else printable(str(error))[:100]
            raise CardhallError(f"{name}: the file is damaged ({cause})") from error


def _member(name: str, kind: Kind) -> zipfile.ZipInfo:
    info = zipfile.ZipInfo(name)
    info.create_system = 3  # as on Unix, so that every system writes the same bytes
    info.compress_type = _FORMATS[kind].compression
    return info


def _other_file(kind: Kind) -> CardhallError:
    return CardhallError(f"this is not a {kind} file; `{_FORMATS[kind].written_by}` writes them")


def _read_header(archive: zipfile.ZipFile, kind: Kind) -> dict[str, Any]:
    header, expected = None, _FORMATS[kind]
    if _HEADER in archive.namelist() and archive.getinfo(_HEADER).file_size <= _MAX_HEADER_BYTES:
        header = json.loads(archive.read(_HEADER))
    if not isinstance(header, dict):
        raise _other_file(kind)
    if (found := header.get("format")) != f"cardhall-{kind}":
        raise CardhallError(f"this is not a {kind} file: its format is {quoted(found)}")
    if header.get("version") not in range(1, expected.version + 1):
        raise other_version(f"this {kind}", header.get("version"), expected.version)
    for name, wanted in expected.fields.items():
        if type(header.get(name)) is not wanted:
            raise ValueError(f"the header's {name} is {quoted(header.get(name))}")
    return header


def _parse_array(data: bytes) -> NDArray[Any]:
    """Unlike `np.load`, this never allocates what a header claims."""
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, by_column, dtype = np.lib.format.read_array_header_1_0(stream)
    if by_column or math.prod(shape) * dtype.itemsize != len(data) - stream.tell():
        raise ValueError("an array has the wrong size")
    return np.frombuffer(data, dtype, offset=stream.tell()).reshape(shape)
