"""Telling the failure of a service that a bot needs from a failure of the bot."""

import contextlib
from typing import Any, Literal, TypeAlias

from cardhall.support.errors import CardhallError

HaltCause: TypeAlias = Literal["outage", "refused", "budget"]
"""A service is away, and may come back; it will not serve this bot; or the bot has spent enough."""

# By name, as any library may be behind a bot. Most raise theirs from one of the first three.
_UNREACHABLE = {"ConnectionError", "TimeoutError", "gaierror"}
_UNREACHABLE |= {"Outage", "TransportError", "APIConnectionError", "ClientConnectionError"}
_STATUSES: dict[int, HaltCause] = dict.fromkeys([408, 429, *range(500, 600)], "outage")
_STATUSES |= dict.fromkeys([401, 402, 403], "refused")
_LONGEST_CHAIN = 10


class Outage(Exception):
    """A bot raises this when a service that it needs is away. A run then waits, and asks again.

    >>> failures = [Outage("the model is loading")]
    >>> def act(view):
    ...     if failures:
    ...         raise failures.pop()
    ...     return "call"
    >>> cardhall.match("holdem", [act, "call"], deals=1).bots[0].faults["crash"]
    0
    """


class Halt(CardhallError):
    """A run cannot go on for now, through no bad play."""

    def __init__(self, reason: str, cause: HaltCause = "outage") -> None:
        super().__init__(reason)
        self.cause = cause


def halt_for(error: BaseException | None) -> tuple[HaltCause | None, float]:
    """What an exception says of a service, if anything, and how many seconds it asks to wait."""
    for _ in range(_LONGEST_CHAIN):
        if error is None or isinstance(error, BrokenPipeError):  # which is a program's, near by
            break
        with contextlib.suppress(Exception):  # a user's exception may have any attributes
            if cause := _STATUSES.get(_status(error)):
                return cause, _retry_after(error)
        if not _UNREACHABLE.isdisjoint(kind.__name__ for kind in type(error).__mro__):
            return "outage", 0.0
        error = error.__cause__ or error.__context__
    return None, 0.0


def _status(error: BaseException) -> Any:
    reply = getattr(error, "response", None)
    holder = error if reply is None else reply
    return getattr(holder, "status_code", None) or getattr(holder, "status", None)


def _retry_after(error: Any) -> float:
    with contextlib.suppress(AttributeError, TypeError, ValueError):
        return max(0.0, float(getattr(error, "response", error).headers.get("retry-after")))
    return 0.0
