"""Short deck's parts beyond the rules."""

from dataclasses import replace
from pathlib import Path

from cardhall.poker_parts.variants.spec import VARIANT_SPEC

SPEC = replace(
    VARIANT_SPEC,
    trained_options=({"seats": 6},),
    browser_table=Path(__file__).parent / "web",
)
