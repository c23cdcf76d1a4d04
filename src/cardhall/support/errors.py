"""How Cardhall refuses its users' input."""

import difflib
import numbers
from collections.abc import Iterable
from typing import Any


class CardhallError(ValueError):
    """A refusal of a user's input. The message names the cause and the place."""


class IllegalAction(CardhallError):
    """An action that the rules do not allow now. The state is unchanged."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during long work. `result` is what the work so far gives."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def quoted(value: object, limit: int = 60) -> str:
    """A user's value, short and free of control characters, to go in a message."""
    try:
        text = repr(value)
    except Exception:  # a bot may return anything, even an object whose repr fails
        text = f"<{type(value).__name__}>"
    return printable(text if len(text) <= limit else text[: limit - 1] + "…")


def printable(text: str) -> str:
    """Text that cannot move a terminal's cursor or change its colours."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def unknown(what: str, given: object, choices: Iterable[str]) -> CardhallError:
    """The refusal of a name that is not one of the choices."""
    names = list(choices)
    close = difflib.get_close_matches(str(given)[:100].lower(), names, n=1)
    hint = f" (did you mean {close[0]}?)" if close else ""
    listing = f"choose from {', '.join(names)}" if names else "there are none"
    return CardhallError(f"unknown {what} {quoted(given)}{hint}; {listing}")


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`, or a refusal that names it."""
    if type(value) is int and low <= value <= high:
        return value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        number = int(value)
        if low <= number <= high:
            return number
    raise CardhallError(
        f"{name} must be a whole number from {low:,} to {high:,}, not {quoted(value)}"
    )


def checked_number(name: str, value: Any, low: float, high: float) -> float:
    """`value` as a float from `low` to `high`, or a refusal that names it."""
    real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if real and low <= value <= high:
        return float(value)
    raise CardhallError(f"{name} must be a number from {low:g} to {high:g}, not {quoted(value)}")


def other_version(what: str, found: object, known: int) -> CardhallError:
    """The refusal of a stored file whose format is not one that this release reads."""
    return CardhallError(
        f"{what} has format version {quoted(found)}, and this Cardhall reads version {known}; "
        "upgrade Cardhall"
    )
