"""The outside formats of poker hands, in the order in which a file is tried against them."""

import re

from cardhall.poker_histories.sites.detect import is_history
from cardhall.records.formats import Format

_HERE = "cardhall.poker_histories"
_STARTS_TOML = re.compile(r"""\s*(?:#|\[ *["']?\w|["']?[\w.-]+["']? *=)""")
_FIELD = re.compile(r"""(?im)^[ \t]*["']?(?:variant|actions|starting_stacks)["']?[ \t]*=""")


def _is_phh(head: str) -> bool:
    """Some sites' histories also start with a `#`, and other programs' settings are TOML too."""
    return bool(_STARTS_TOML.match(head) and _FIELD.search(head))


PHH = Format(
    "phh",
    "PHH",
    recognise=_is_phh,
    read=f"{_HERE}.phh.read:read_phh",
    write=f"{_HERE}.phh.write:write_phh",
    suffix=".phhs",
    single_suffix=".phh",
)
SITES = Format(
    "sites",
    "a poker site's history",
    recognise=is_history,
    read=f"{_HERE}.sites.read:read_site_history",
)
