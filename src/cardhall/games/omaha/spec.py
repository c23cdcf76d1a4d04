"""Omaha's parts beyond the rules."""

from dataclasses import replace
from pathlib import Path

from cardhall.poker_parts.variants.spec import VARIANT_SPEC

SPEC = replace(
    VARIANT_SPEC,
    trained_options=(
        {"seats": 6},
        {"seats": 2, "hi_lo": True},
        {"seats": 6},
        {"seats": 6, "hi_lo": True},
        {"seats": 2},
        {"seats": 4, "cards": 5, "stack": 60, "betting": "no-limit"},
        {"seats": 6},
        {"seats": 7, "cards": 6, "hi_lo": True, "betting": "limit"},
    ),
    browser_table=Path(__file__).parent / "web",
)
