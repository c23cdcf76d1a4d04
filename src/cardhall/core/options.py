"""Options of games and tables. Each reads a Python value, or the text of `-o key=value`."""

import contextlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from cardhall.support.errors import CardhallError, quoted, unknown, whole_number


@dataclass(frozen=True)
class Option:
    """An option of a game: its `default`, and a line of `help`."""

    default: Any
    help: str

    def read(self, name: str, value: Any) -> Any:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """Enough to draw a form field."""
        return {"kind": type(self).__name__.lower(), **vars(self)}


@dataclass(frozen=True)
class Number(Option):
    """An option that is a whole number from `low` to `high`.

    >>> Number(2, "How many play.", 2, 10).read("seats", "6")
    6
    """

    low: int
    high: int

    def read(self, name: str, value: Any) -> Any:
        if isinstance(value, str) and len(value) < 40:
            with contextlib.suppress(ValueError):
                value = int(value)
        return whole_number(name, value, self.low, self.high)


@dataclass(frozen=True)
class Numbers(Number):
    """One number, or several: `(1, 2)`, `1,2` or `1/2`."""

    def read(self, name: str, value: Any) -> Any:
        if isinstance(value, str):
            parts = number_texts(name, value)
            value = parts if len(parts) > 1 else parts[0]
        if isinstance(value, str) or not isinstance(value, Iterable):
            return super().read(name, value)
        low, high = self.low, self.high
        return tuple(
            [
                item if type(item) is int and low <= item <= high else Number.read(self, name, item)
                for item in value
            ]
        )


def number_texts(name: str, text: str) -> list[str]:
    """The numbers of a list. A comma may part them, or part the thousands of one."""
    parts: list[str] = []
    for word in re.split(r"\s*/\s*|\s*,\s+|\s+,\s*|\s+", text.strip("()[] ")):
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", word):
            if ",0" in word:  # nobody writes a seat's chips as 000 or 050
                word = word.replace(",", "")
            elif word[1] == ",":
                raise CardhallError(
                    f"{name}: {quoted(word)} has two readings; write {word.replace(',', '')} "
                    f"for one number, or {word.replace(',', '/')} for several"
                )
        parts += word.split(",")
    return parts


@dataclass(frozen=True)
class Choice(Option):
    choices: tuple[str, ...]

    def read(self, name: str, value: Any) -> Any:
        for choice in self.choices:
            if _squeezed(choice) == _squeezed(str(value)):
                return choice
        raise unknown(name, value, self.choices)


@dataclass(frozen=True)
class Flag(Option):
    """An option that is on or off.

    >>> Flag(False, "Whether jokers are in.").read("jokers", "on")
    True
    """

    def read(self, name: str, value: Any) -> Any:
        word = _squeezed(str(value))
        if word in ("on", "true", "yes", "1"):
            return True
        if word in ("off", "false", "no", "0"):
            return False
        raise CardhallError(f"{name} must be on or off, not {quoted(value)}")


def _squeezed(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.lower())


def read_options(
    owner: str, accepted: Mapping[str, Option], given: Mapping[str, Any]
) -> dict[str, Any]:
    """Every option's value: the given one, checked, or its default."""
    values = {name: option.default for name, option in accepted.items()}
    for key, value in given.items():
        name = key.strip().lower().replace("-", "_")
        if name not in accepted:
            raise unknown(f"{owner} option", key, accepted)
        values[name] = accepted[name].read(name, value)
    return values


def as_typed(value: Any) -> str:
    """An option's value as `-o` takes it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "on" if value else "off"
    if not isinstance(value, tuple):
        return str(value)
    text = ",".join(map(str, value))
    return text.replace(",", "/") if re.fullmatch(r"\d(,\d{3})+", text) else text
