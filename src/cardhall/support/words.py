"""Small pieces of what Cardhall tells a person."""

import sys

from cardhall.support.errors import printable


def plural(count: int, noun: str) -> str:
    """A count with its noun.

    >>> plural(1, "hand"), plural(2000, "hand")
    ('1 hand', '2,000 hands')
    """
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def say(line: str) -> None:
    """A notice or a warning, which stays out of a command's result."""
    print(printable(line), file=sys.stderr, flush=True)
