"""Refusing a spot that would not fit in memory, before any is taken."""

import psutil

from cardhall.support.errors import CardhallError

_ALWAYS_FITS = 50_000_000
_SHARE_OF_FREE = 0.9
_CUTS = (
    "use fewer sizes (on the river first), cap the raises, narrow the ranges, "
    "or start on a later street"
)


def check_memory(
    needed: int, limit: int | None, *, what: str = "this spot", cuts: str = _CUTS
) -> None:
    """Refuse more bytes than the limit, or than the machine has free."""
    room, reason = limit, "the limit is"
    if needed > _ALWAYS_FITS:
        free = int(psutil.virtual_memory().available * _SHARE_OF_FREE)
        if room is None or free < room:
            room, reason = free, "this machine has room for"
    if room is not None and needed > room:
        raise CardhallError(
            f"{what} needs {bytes_text(needed)} of memory, and {reason} {bytes_text(room)}; {cuts}"
        )


def bytes_text(count: int) -> str:
    """Such as "290 MB" or "1.29 GB"."""
    size, unit = (count / 1e9, "GB") if count >= 1e9 else (count / 1e6, "MB")
    return f"{size:,.0f} {unit}" if size >= 100 else f"{size:.3g} {unit}"
